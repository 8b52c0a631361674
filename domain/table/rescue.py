"""What finance may do at a table whose game server has gone."""

from domain.refusal import Refusal
from domain.table.events import Event, Void
from domain.table.ruling import Ruling
from domain.table.state import Table


def check_rescue(table: Table, event: Event) -> None:
    """The rules pay a winner who is cut off, so a claimed round is settled, and not voided."""
    if event.settles_claim and not table.is_claimed:
        raise Refusal(
            "forbidden", "only the table's host may settle a round that nobody has claimed; void it"
        )
    if isinstance(event, Void) and table.is_claimed and not event.cancel_win:
        raise Refusal(
            "round_is_claimed",
            "a player has claimed this round; post round_result to settle it, or add "
            '"cancel_win": true to cancel the win and void the round',
        )


def flag_rescue(event: Event, ruling: Ruling) -> None:
    if event.settles_claim:
        ruling.flags = [*ruling.flags, "rescue"]
