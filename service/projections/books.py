"""The journal's working set: its head, and the balances and totals that are in use."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct

from domain.ledger.entries import Entry, RefusedTransfer
from domain.ledger.postings import Account
from service.projections.chain import link
from service.projections.records import encode
from service.projections.rollups import roll_up
from service.store.journal import ACCOUNTS
from service.store.rows import Head, MoneyRows

_TICK = timedelta(microseconds=1)


class Holdings(Struct, gc=False):
    wallet: int = 0
    in_play: int = 0
    is_new: bool = True


class Books:
    """A player or currency that is not here counts as new, so load those that are not."""

    def __init__(self, head: Head) -> None:
        self.head = head
        self.zone = ZoneInfo(head.zone)
        # By player and currency.
        self.holdings: dict[tuple[str, str], Holdings] = {}
        self.totals: dict[str, dict[Account, int]] = {}

    def enter(self, entry: Entry, now: datetime, rows: MoneyRows) -> None:
        """Give an entry the next number, and a time of its own that never runs backwards."""
        entry.entry = self.head.entry + 1
        entry.recorded_at = max(now, self.head.recorded_at + _TICK)
        self.follow(entry, encode(entry), rows)

    def follow(self, entry: Entry, record: bytes, rows: MoneyRows) -> None:
        """Link a numbered entry into the chain, and project it."""
        head, number, currency = self.head, entry.entry, entry.currency
        head.entry, head.recorded_at = number, entry.recorded_at
        head.hash = link(head.hash, record)
        totals = self.totals.get(currency)
        if totals is None:
            totals = self.totals[currency] = dict.fromkeys(ACCOUNTS, 0)
        touched: dict[str, Holdings] = {}
        for posting in entry.postings:
            totals[posting.account] += posting.amount
            if (player := posting.player) is None:
                continue
            held = self.holdings.get((player, currency))
            if held is None:
                held = self.holdings[player, currency] = Holdings()
            touched[player] = held
            if posting.account == "wallet":
                held.wallet += posting.amount
            else:
                held.in_play += posting.amount
        for player, held in touched.items():
            if held.is_new:
                rows.players.append((player, currency))
                held.is_new = False
            rows.balances.append((number, held.wallet, held.in_play, currency, player))
        rows.entries.append(
            (
                number,
                entry.recorded_at,
                entry.round,
                entry.undoes,
                *totals.values(),
                currency,
                entry.game,
                entry.table,
                entry.transfer.id if entry.transfer else None,
                ",".join(entry.flags) or None,
                head.hash,
                record,
            )
        )
        roll_up(entry, entry.recorded_at.astimezone(self.zone).date(), rows)

    def follow_refusal(self, refused: RefusedTransfer, record: bytes, rows: MoneyRows) -> None:
        head = self.head
        head.refusals += 1
        head.hash = link(head.hash, record)
        rows.refusals.append((head.refusals, head.entry, refused.transfer.id, head.hash, record))
