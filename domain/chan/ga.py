"""Nuôi gà: who feeds the pot, and with how many points."""

from domain.chan.cards import CHI_CHI
from domain.chan.state import ChanTable
from domain.ledger.postings import Posting
from domain.table.pot import collect

ANTE_POINTS = 2
CHIU_POINTS = 1
# For the first nhái of a run, the second, and every later one.
NHAI_POINTS = (1, 2, 4)


def for_deal(table: ChanTable, players: list[str]) -> list[Posting]:
    """After a drawn round, everyone dealt in pays an ante."""
    return _feed(table, players, ANTE_POINTS, "ante") if table.ante_due else []


def for_chiu(table: ChanTable, actor: str, card: str, put_down_by: str | None) -> list[Posting]:
    """Whoever put the card down pays. For a card from the nọc, everyone does."""
    payers = _everyone(table, actor) if put_down_by is None else [put_down_by]
    return _feed(table, payers, _doubled_for_chi_chi(CHIU_POINTS, card), "chiu")


def for_nhai(table: ChanTable, actor: str, card: str, run: int) -> list[Posting]:
    points = NHAI_POINTS[min(run, len(NHAI_POINTS)) - 1]
    return _feed(table, _everyone(table, actor), _doubled_for_chi_chi(points, card), "nhai")


def _everyone(table: ChanTable, actor: str) -> list[str]:
    return [player for player in table.dealt if table.rules.actor_pays or player != actor]


def _doubled_for_chi_chi(points: int, card: str) -> int:
    return 2 * points if card == CHI_CHI else points


def _feed(table: ChanTable, payers: list[str], points: int, cause: str) -> list[Posting]:
    return collect(table, payers, points, cause) if table.rules.nuoi_ga else []
