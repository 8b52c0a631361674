"""Who may do what."""

from typing import Literal, get_args

from msgspec import Struct

from domain.ledger import batches, controls, transfers
from domain.ledger.command import Poster
from domain.ledger.entries import Command
from domain.refusal import Refusal
from domain.table.events import Event

Role = Literal["game", "cashier", "finance", "auditor", "dashboard", "scorekeeper", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)

# Each reads on from "this role may not …".
Right = Literal[
    "score hands",
    "post events",
    "host tables",
    "rescue tables",
    "post transfers",
    "deposit or withdraw",
    "adjust or reverse",
    "move the house's money",
    "post controls",
    "set up accounts",
    "grant allowances",
    "restrict accounts",
    "approve or review",
    "set the policy",
    "reconcile",
    "read tables",
    "read balances",
    "read statements",
    "read standings",
    "read the journal",
    "read accounts",
    "read reports",
    "read metrics",
    "read the policy",
    "read files",
    "read the keys",
    "read a player's rounds",
]

HELD_BY: dict[Right, tuple[Role, ...]] = {
    "score hands": ROLES,
    "post events": ("game", "scorekeeper", "finance", "admin"),
    "host tables": ("game", "scorekeeper", "admin"),
    "rescue tables": ("finance", "admin"),
    "post transfers": ("cashier", "finance", "admin"),
    "deposit or withdraw": ("cashier", "admin"),
    "adjust or reverse": ("finance", "admin"),
    "move the house's money": ("finance", "admin"),
    "post controls": ("cashier", "finance", "admin"),
    "set up accounts": ("cashier", "finance", "admin"),
    "grant allowances": ("cashier", "admin"),
    "restrict accounts": ("finance", "admin"),
    "approve or review": ("finance", "admin"),
    "set the policy": ("admin",),
    "reconcile": ("finance", "admin"),
    "read tables": ("game", "scorekeeper", "finance", "auditor", "dashboard", "admin"),
    "read balances": ("game", "cashier", "finance", "auditor", "dashboard", "admin"),
    "read statements": ("cashier", "finance", "auditor", "dashboard", "admin"),
    "read standings": ("finance", "auditor", "dashboard", "admin"),
    "read the journal": ("finance", "auditor", "dashboard", "admin"),
    "read accounts": ("cashier", "finance", "auditor", "admin"),
    "read reports": ("finance", "auditor", "admin"),
    "read the policy": ("game", "cashier", "finance", "auditor", "admin"),
    "read metrics": ("finance", "auditor", "dashboard", "admin"),
    "read files": ("finance", "auditor", "admin"),
    "read the keys": ("auditor", "admin"),
    "read a player's rounds": ("game", "finance", "auditor", "dashboard", "admin"),
}

# Nobody may post a type that is not here.
RIGHT_TO_POST: dict[type[Command], Right] = {
    transfers.Deposit: "deposit or withdraw",
    transfers.Withdrawal: "deposit or withdraw",
    transfers.Confirm: "deposit or withdraw",
    transfers.Cancel: "deposit or withdraw",
    transfers.Adjustment: "adjust or reverse",
    transfers.Reversal: "adjust or reverse",
    transfers.Bonus: "move the house's money",
    transfers.Opening: "move the house's money",
    transfers.OpeningFile: "move the house's money",
    transfers.Payout: "move the house's money",
    transfers.Send: "post transfers",
    transfers.TransferBatch: "post transfers",
    controls.OpenAccount: "set up accounts",
    controls.Exclude: "set up accounts",
    controls.SetLimit: "set up accounts",
    controls.Allow: "grant allowances",
    controls.Freeze: "restrict accounts",
    controls.Unfreeze: "restrict accounts",
    controls.CloseAccount: "restrict accounts",
    controls.Approve: "approve or review",
    controls.Reject: "approve or review",
    controls.Review: "approve or review",
    controls.SetPolicy: "set the policy",
}


class Caller(Struct, frozen=True, gc=False):
    key_id: int
    name: str
    role: Role
    # For a game key: it needs no allowances.
    any_wallet: bool = False

    @property
    def poster(self) -> Poster:
        needs_allowance = self.role == "game" and not self.any_wallet
        return Poster(
            self.name, self.key_id, self.role in HELD_BY["restrict accounts"], needs_allowance
        )

    def may(self, right: Right) -> bool:
        return self.role in HELD_BY[right]

    def require(self, right: Right) -> None:
        if self.role not in HELD_BY[right]:
            roles = " or ".join(HELD_BY[right])
            detail = f"this {self.role} key may not {right}; use a key of {roles}"
            raise Refusal("forbidden", detail)

    @property
    def table_prefix(self) -> str | None:
        """A scorekeeper has only the score-only tables whose ids go on from this."""
        return f"{self.name}." if self.role == "scorekeeper" else None

    def require_table(self, table_id: str, *, score_only: bool = True) -> None:
        prefix = self.table_prefix
        if prefix and not (score_only and table_id.startswith(prefix) and table_id != prefix):
            raise Refusal(
                "forbidden",
                f"this scorekeeper key is for score-only tables whose id starts with '{prefix}' "
                "and is longer than that",
            )

    def hosts(self, opened_by: str) -> bool:
        """Only the host may see live cards. Keys of other roles may have the host's name."""
        return opened_by == self.name and self.role in HELD_BY["host tables"]

    def require_rescuing(self, events: list[Event]) -> None:
        """Anyone but the host could learn a live round's cards from what gets refused."""
        if not (self.may("rescue tables") and all(event.rescues for event in events)):
            raise Refusal(
                "forbidden",
                "only a game, scorekeeper or admin key with the name that opened a table may "
                "post to it; finance and admin keys may post void and close to any, and "
                "round_result once a win is claimed",
            )

    def require_command(self, command: Command) -> None:
        self.require(RIGHT_TO_POST[type(command)])
        if type(command) is transfers.TransferBatch:
            batches.check_each(command, self.require_command)
