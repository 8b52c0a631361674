"""The journal's index: a bitmap and a sum for each kind of posting, in each block of entries."""

from service.projections.background.projection import Booked, Projection
from service.projections.background.rollups import MOVEMENT_OF
from service.store.background import Rows, Table
from service.store.reads.entry_search import BLOCK

# A key has no nulls, so these stand for none.
_NO_RATE, _NO_KEY = -1, 0

GROUPS = Table(
    "posting_groups",
    "block bigint, day date, currency text, game text, fee_bps integer, key_id bigint,"
    " account text, side text, movement text",
    "total numeric, entries varbit",
    sums=True,
)


def side_of(amount: int) -> str:
    return "credit" if amount > 0 else "debit"


def _group(booked: Booked, rows: Rows) -> None:
    entry, groups = booked.entry, rows[GROUPS]
    block, place = divmod(entry.entry - 1, BLOCK)
    rate = _NO_RATE if entry.fee_bps is None else entry.fee_bps
    shared = (block, booked.day, entry.currency, entry.game or "", rate, entry.key or _NO_KEY)
    bit = 1 << place
    if not entry.postings:
        groups[*shared, "", "", ""][1] |= bit
    for p in entry.postings:
        group = groups[*shared, p.account, side_of(p.amount), MOVEMENT_OF.get(p.reason, "")]
        group[0] += p.amount
        group[1] |= bit


POSTING_GROUPS = Projection("posting_groups", 1, (GROUPS,), _group)
