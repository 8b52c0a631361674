"""Refusals in the reader's language: what is wrong, and what to do about it.

A sentence's blanks are filled from the refusal's `values`. Where those name a `currency`, each
integer is money. A code may have several sentences: the first whose blanks can be filled is used,
since a refusal that was stored comes back without its values.
"""

from collections.abc import Mapping
from contextlib import suppress

from domain.refusal import Refusal
from service.console.formats import Formats
from service.console.languages import N_

_BUSY = N_("The ledger did not answer. Try again in a moment: this form never posts twice.")

WORDINGS: dict[str, list[str]] = {
    "already_undone": [
        N_("This entry has already been taken back. To change more, adjust the wallet.")
    ],
    "backward_days": [N_("The last day was before the first, so the two have been swapped.")],
    "contended": [_BUSY],
    "database_unavailable": [_BUSY],
    "forbidden": [N_("Your key may not do this. Ask someone whose key may.")],
    "id_conflict": [
        N_("This form has already been sent with other details. Open a new one from the menu.")
    ],
    "insufficient_funds": [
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
    "no_round": [N_("The round has ended, so there is nothing to void. The table stays open.")],
    "not_reversible": [N_("This entry cannot be reversed. Adjust the wallet instead.")],
    "overloaded": [_BUSY],
    "seq_conflict": [
        N_("The table has moved on since you opened this form. Look at it again before you go on.")
    ],
    "table_closed": [N_("The table is already closed. There is nothing more to do.")],
    "too_much_money": [N_("This is more money than the ledger can hold. Check the amount.")],
    "unreadable_filter": [N_("“%(typed)s” could not be read, so it was left out. Check it.")],
}


def in_words(
    refusal: Refusal, own: Mapping[str, str] | None, messages: Mapping[str, str], formats: Formats
) -> str | None:
    """`own` is a page's own sentences by code, which come first."""
    currency = refusal.values.get("currency")

    def written(value: str | int) -> str:
        if isinstance(value, str):
            return value
        return formats.money(value, str(currency)) if currency else formats.number(value)

    values = {name: written(value) for name, value in refusal.values.items()}
    first = [own[refusal.code]] if own and refusal.code in own else []
    for english in first + WORDINGS.get(refusal.code, []):
        with suppress(KeyError):
            return messages.get(english, english) % values
    return None
