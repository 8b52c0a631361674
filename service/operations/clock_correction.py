"""Correcting a journal whose last entries are dated in the future."""

from datetime import datetime
from functools import partial
from typing import NamedTuple

from domain.ledger.controls import CorrectClock, PlayerControl
from domain.ledger.entries import Entry
from domain.ledger.needs import Needs
from domain.refusal import Refusal
from service.operations.operator import Operator, operating
from service.projections.background.runner import rewind
from service.projections.records import decode_entry
from service.projections.redating import Redating
from service.store.connection import Connection
from service.store.log import journal as stored
from service.store.log.journal import EntryFilter
from service.store.log.writes import write_money
from service.store.rows import MoneyRows
from service.writing.clock import TOLERANCE_S

PAGE = 2_000


class Misdated(NamedTuple):
    """The entries after `after`, through `through`, are dated later than `now`."""

    after: int
    through: int
    last_time: datetime
    now: datetime


async def find_misdated(connection: Connection) -> Misdated:
    async with operating(connection, past_the_last_entry=False) as operator:
        return await _misdated(operator)


async def correct_clock(connection: Connection, reason: str) -> Entry:
    async with operating(connection, past_the_last_entry=False) as operator:
        after, through, _, now = await _misdated(operator)
        # Or the correction would itself be dated after the last entry.
        operator.journal.head.recorded_at = datetime.min.replace(tzinfo=now.tzinfo)
        control = CorrectClock(f"correct-clock-{now:%Y%m%dT%H%M%S.%fZ}", after, reason)
        correction, rows = await operator.post(control), MoneyRows()
        redating = Redating(operator.journal, correction, rows)
        while through > after:
            wanted = EntryFilter(after=after, through=through)
            page = await stored.entries(connection, wanted, PAGE, newest_first=True)
            entries = [decode_entry(row.record) for row in page]
            await operator.fetch(partial(_add_accounts, entries))
            for entry in entries:
                redating.move(entry)
            through = entries[-1].entry - 1
        redating.finish()
        await write_money(connection, rows)
        await rewind(connection, correction.recorded_at)
        return correction


async def _misdated(operator: Operator) -> Misdated:
    head, now = operator.journal.head, operator.now
    if (head.recorded_at - now).total_seconds() <= TOLERANCE_S:
        raise Refusal(
            "invalid_request", "no entry is dated in the future, so there is nothing to correct"
        )
    after = await stored.entry_before(operator.connection, now)
    return Misdated(after, head.entry, head.recorded_at, now)


def _add_accounts(entries: list[Entry], needs: Needs) -> None:
    for entry in entries:
        if isinstance(entry.control, PlayerControl):
            needs.add_player(entry.control.player, entry.currency)
