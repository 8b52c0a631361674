"""Refusals in the reader's language: what is wrong, and what to do about it.

A sentence's blanks are filled from the refusal's `values`. Where those name a `currency`, each
integer is money. A code may have several sentences: the first whose blanks can be filled is used,
since a refusal that was stored comes back without its values. A code followed by a field is for
refusals of that field alone.
"""

from collections.abc import Mapping
from contextlib import suppress

from domain.refusal import Failure
from service.console.formats import Formats
from service.console.languages import N_

_BUSY = N_("The ledger did not answer. Try again in a moment: this form never posts twice.")

WORDINGS: dict[str, list[str]] = {
    "account_closed": [
        N_("The account of %(player)s is closed. Finance must open it again first.")
    ],
    "account_excluded": [
        N_(
            "%(player)s has excluded themselves. They may withdraw, but may not pay in, get a "
            "bonus or play."
        )
    ],
    "account_frozen": [
        N_("The account of %(player)s is frozen. No money may leave it until finance unfreezes it.")
    ],
    "account_not_empty": [
        N_(
            "%(player)s still has a balance of %(total)s. Bring the wallet, the tables and any "
            "held money to zero first."
        ),
        N_("%(player)s has a share of a table's pot. Wait until it is won, or the table closes."),
    ],
    "against_policy policy.coins": [
        N_("This currency already has its number of decimals, which can never change.")
    ],
    "against_policy policy.fees": [
        N_("A fee would be above the highest fee allowed. Lower the fee, or raise the highest fee.")
    ],
    "against_policy policy.funds": [
        N_("The fund %(fund)s holds %(total)s. Bring it to zero first.")
    ],
    "against_policy currency": [N_("%(code)s can be neither deposited nor withdrawn.")],
    "against_policy": [N_("The room's policy does not allow this. Ask an admin.")],
    "already_undone": [
        N_("This entry has already been taken back. To change more, adjust the wallet.")
    ],
    "backward_days": [N_("The last day was before the first, so the two have been swapped.")],
    "clock_wrong": [
        N_("The ledger's clock is wrong, so it takes no writes. Tell whoever runs the ledger.")
    ],
    "contended": [_BUSY],
    "database_unavailable": [_BUSY],
    "duplicate_reference": [
        N_(
            "Entry #%(entry)s has already credited this reference. Check the reference, or have "
            "finance reverse that entry."
        )
    ],
    "exclusion_stands": [
        N_("The player is already excluded for longer. An exclusion is never shortened.")
    ],
    "forbidden": [N_("Your key may not do this. Ask someone whose key may.")],
    "has_history": [
        N_(
            "%(player)s already has entries in %(currency)s, and an opening balance must come "
            "first. Adjust the wallet instead."
        )
    ],
    "id_conflict": [
        N_("This form has already been sent with other details. Open a new one from the menu.")
    ],
    "insufficient_funds amount": [
        N_("The house has %(available)s in fees, and this takes %(needed)s. Take less.")
    ],
    "insufficient_funds": [
        N_("The fund %(fund)s holds %(available)s, and this takes %(needed)s."),
        N_(
            "The wallet of %(player)s holds %(available)s, and this takes %(needed)s. Money at a "
            "table does not count. Try again once they have left the table or paid in."
        ),
        N_(
            "A wallet does not hold enough for this. Money at a table does not count. Try again "
            "once the player has left the table or paid in."
        ),
    ],
    "invalid_amount": [N_("Check the amount. Write a number above zero, like %(example)s.")],
    "invalid_id": [N_("Check the id. It has 1 to 64 characters, and no “/”.")],
    "invalid_note": [N_("Write 1 to %(longest)s characters of plain text.")],
    "invalid_rate": [N_("Write a percentage from 0 to 100, with at most two decimals.")],
    "invalid_request host": [N_("Write the game key's name: 1 to 60 letters, digits, - and _.")],
    "invalid_request policy.coins": [N_("Write the code in capital letters, such as CHIP.")],
    "invalid_request policy.fees": [N_("Two fees start at the same stake. Keep one of them.")],
    "invalid_request until": [N_("That time has passed, or is too far away. Choose another.")],
    "limit_reached": [
        N_(
            "%(player)s has %(available)s left of their limit, and this takes %(needed)s. Use no "
            "more than is left."
        )
    ],
    "log_unavailable": [
        N_(
            "This holds now, but a restore would lose it, because the ledger cannot write its log. "
            "Tell whoever runs the ledger, and then send this form again."
        )
    ],
    "no_allowance": [
        N_(
            "This game server may bring %(available)s of the money of %(player)s, and this takes "
            "%(needed)s. Ask a cashier for an allowance."
        )
    ],
    "no_round": [N_("The round has ended, so there is nothing to void. The table stays open.")],
    "not_an_exception": [N_("This entry is not an exception, so there is nothing to review.")],
    "not_awaiting_approval": [
        N_("This no longer awaits approval. Someone has already approved or rejected it.")
    ],
    "not_pending": [N_("This withdrawal is not pending. It has already been paid or cancelled.")],
    "not_reversible": [N_("This entry cannot be reversed. Adjust the wallet instead.")],
    "overloaded": [_BUSY],
    "own_exception": [N_("Your key's name caused this exception. Ask a colleague to review it.")],
    "proposal_changed": [
        N_("It would now move other money than was proposed. Reject it, and ask for a new one.")
    ],
    "rejected": [N_("This transfer was rejected. To ask again, start a new form.")],
    "round_reversed": [
        N_(
            "Finance has reversed this round, so it takes no more corrections. Adjust the wallet "
            "instead."
        )
    ],
    "seq_conflict": [
        N_("The table has moved on since you opened this form. Look at it again before you go on.")
    ],
    "table_closed": [N_("The table is already closed. There is nothing more to do.")],
    "too_much_money": [N_("This is more money than the ledger can hold. Check the amount.")],
    "unknown_currency": [
        N_(
            "%(code)s is not a currency, nor one of the room's coins. Check it, or ask an admin to"
            " add the coin."
        )
    ],
    "unknown_entry": [N_("There is no such entry. Check the number.")],
    "unknown_fund": [N_("There is no fund %(fund)s. Check the name, or ask an admin to add it.")],
    "unknown_player": [N_("%(player)s has no account. Check the id, or open an account first.")],
    "unknown_transfer": [N_("There is no such transfer. Check the id.")],
    "unreadable_filter": [N_("“%(typed)s” could not be read, so it was left out. Check it.")],
}


def in_words(
    refusal: Failure, own: Mapping[str, str] | None, messages: Mapping[str, str], formats: Formats
) -> str | None:
    """`own` is a page's own sentences by code, which come first."""
    currency = refusal.values.get("currency")

    def written(name: str, value: str | int) -> str:
        if isinstance(value, str) or name == "entry":
            return str(value)
        return formats.money(value, str(currency)) if currency else formats.number(value)

    values = {name: written(name, value) for name, value in refusal.values.items()}
    first = [own[refusal.code]] if own and refusal.code in own else []
    field = (refusal.field or "").rpartition("].")[2]  # without its place in a batch
    of_field = WORDINGS.get(f"{refusal.code} {field}", [])
    for english in first + of_field + WORDINGS.get(refusal.code, []):
        with suppress(KeyError):
            return messages.get(english, english) % values
    return None
