"""Every action that is one transfer or control. Its page is `/NAME`, and `commands.py` runs it."""

from typing import Literal, NamedTuple

from domain.ledger import controls, transfers
from domain.ledger.entries import Command
from service.access.roles import RIGHT_TO_POST, Right
from service.console.actions.inputs import Input
from service.console.languages import N_
from service.console.words import WORDS


class Action(NamedTuple):
    command: type[Command]
    # What the address names. The command's other fields are typed.
    subject: Literal["player", "transfer", "entry", "house"]
    title: str
    about: str
    inputs: tuple[Input, ...]
    # The list to go back to, for those who work through one.
    queue: str | None = None

    @property
    def right(self) -> Right:
        return RIGHT_TO_POST[self.command]


REASON = Input(
    "reason",
    N_("Reason"),
    "note",
    hint=N_("The reason stays in the log for good, with your key's name."),
)
ANY_REASON = REASON._replace(required=False)
_AMOUNT = Input("amount", N_("Amount"), "amount")
_SIGNED = _AMOUNT._replace(kind="signed_amount")
_REFERENCE = Input("reference", N_("Reference"), "note", required=False)
_PAYMENT = (
    _AMOUNT,
    Input("provider", N_("Provider"), "note", required=False),
    _REFERENCE,
    Input("at", N_("The provider's time"), "moment", required=False),
)
_DEBT = Input(
    "allow_debt",
    N_("A wallet may go below zero"),
    "check",
    hint=N_("For a chargeback, or a cheat who has withdrawn. Whatever comes in repays the debt."),
)

ACTIONS = {
    "open": Action(
        controls.OpenAccount,
        "house",
        N_("Open an account"),
        N_("Opening moves no money. A closed account keeps its freeze, exclusion and limits."),
        (
            Input("player", N_("Player"), "id", hint=N_("The id is kept for good. Use no name.")),
            Input("currency", N_("Currency"), "code"),
            ANY_REASON,
        ),
    ),
    "freeze": Action(
        controls.Freeze,
        "player",
        N_("Freeze the account"),
        N_("No money can leave it, and the player loses any seat. Money may still come in."),
        (REASON,),
    ),
    "unfreeze": Action(
        controls.Unfreeze,
        "player",
        N_("Unfreeze the account"),
        N_("The player can withdraw and play again."),
        (REASON,),
    ),
    "exclude": Action(
        controls.Exclude,
        "player",
        N_("Record a self-exclusion"),
        N_("The player can only withdraw. Nobody can shorten an exclusion, or end it early."),
        (
            Input("until", N_("Last day"), "last_day", False, N_("With no day, it never ends.")),
            ANY_REASON,
        ),
    ),
    "limit": Action(
        controls.SetLimit,
        "player",
        N_("Set a limit"),
        N_("A tighter limit holds at once. A looser one, or none, holds after 24 hours."),
        (
            Input("kind", N_("Kind"), "choice", options=WORDS["limit"]),
            Input("period", N_("Period"), "choice", options=WORDS["period"]),
            Input("amount", N_("Amount"), "amount_or_zero", False, N_("Leave it empty for none.")),
            ANY_REASON,
        ),
    ),
    "close": Action(
        controls.CloseAccount,
        "player",
        N_("Close the account"),
        N_("Every balance must be zero. Only finance can open the account again."),
        (REASON,),
    ),
    "allow": Action(
        controls.Allow,
        "player",
        N_("Grant an allowance"),
        N_("A game server may bring this much to its tables. It replaces the last allowance."),
        (
            Input("host", N_("Name of the game key"), "id"),
            _AMOUNT._replace(kind="amount_or_zero"),
            Input("expires_at", N_("Ends"), "moment", False, N_("If empty, in one hour.")),
            ANY_REASON,
        ),
    ),
    "deposit": Action(
        transfers.Deposit,
        "player",
        N_("Take a deposit"),
        N_("With a provider and a reference, it can be matched to the provider's statement."),
        (*_PAYMENT, ANY_REASON),
    ),
    "withdraw": Action(
        transfers.Withdrawal,
        "player",
        N_("Make a withdrawal"),
        N_("A pending withdrawal holds the money until it is confirmed or cancelled."),
        (*_PAYMENT, Input("pending", N_("The bank has not paid yet"), "check"), ANY_REASON),
    ),
    "confirm": Action(
        transfers.Confirm,
        "transfer",
        N_("Mark as paid"),
        N_("Do this only when the bank has paid. The held money leaves the room."),
        (_REFERENCE, ANY_REASON),
        queue="/withdrawals",
    ),
    "cancel": Action(
        transfers.Cancel,
        "transfer",
        N_("Cancel the withdrawal"),
        N_("Do this only if the bank will not pay. The held money goes back to the wallet."),
        (ANY_REASON,),
        queue="/withdrawals",
    ),
    "adjust": Action(
        transfers.Adjustment,
        "player",
        N_("Adjust the wallet"),
        N_("An adjustment corrects an error, and is listed among the exceptions."),
        (_SIGNED, _DEBT, REASON),
    ),
    "bonus": Action(
        transfers.Bonus,
        "player",
        N_("Give a bonus"),
        N_("The house pays it from its promotions account."),
        (_AMOUNT, REASON),
    ),
    "carry-over": Action(
        transfers.Opening,
        "player",
        N_("Carry a balance over"),
        N_("A balance from another system must be the account's first money."),
        (_SIGNED, ANY_REASON),
    ),
    "payout": Action(
        transfers.Payout,
        "house",
        N_("Pay out fees"),
        N_("The house takes out its revenue, up to the fees that it holds."),
        (
            _AMOUNT,
            Input("to_fund", N_("Move the fees into this fund"), "id", required=False),
            Input("from_fund", N_("Pay out this fund, and not the fees"), "id", required=False),
            REASON,
        ),
    ),
    "reverse": Action(
        transfers.Reversal,
        "entry",
        N_("Reverse"),
        N_(
            "A reversal posts the mirror image of an entry, once only. A round is settled back "
            "through the players' wallets, and the table's own record stands."
        ),
        (_DEBT, REASON),
    ),
    "approve": Action(
        controls.Approve,
        "transfer",
        N_("Approve"),
        N_("The transfer is checked again and posted, with both of your names."),
        (ANY_REASON,),
        queue="/approvals",
    ),
    "reject": Action(
        controls.Reject,
        "transfer",
        N_("Reject"),
        N_("The transfer will never be posted."),
        (ANY_REASON,),
        queue="/approvals",
    ),
    "review": Action(
        controls.Review,
        "entry",
        N_("Mark as reviewed"),
        N_("Say what you found. The entry leaves the open exceptions."),
        (REASON,),
        queue="/reports/exceptions",
    ),
}
