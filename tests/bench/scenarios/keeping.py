"""Keeping years of history: compaction, the disk as games are played, and the daily check."""

from datetime import UTC, datetime, timedelta
from functools import partial
from statistics import median
from time import monotonic

from service.access.keys import create_key
from service.operations.compaction import compact
from service.store.citus import PLAY
from service.store.migrate import migrate
from tests.bench import history, year
from tests.bench.figures import Figure, at_least, at_most
from tests.bench.lab import say

ROUNDS_A_TABLE = 12
EVENTS_A_TABLE = 420
DAYS = 20
SIZES = """
    select relname::text, pg_total_relation_size(oid) from pg_class
    where relkind = 'r' and relnamespace = 'public'::regnamespace
"""


class MoveByMove(year.Sitting):
    def _post(self, batch, run):
        for event in run:
            super()._post(batch, [event])


class RefereedRoom(year.Room):
    """Each move is a request, each table lasts an evening, and `each_night` follows each day."""

    def __init__(self, tables, each_night=None):
        super().__init__(tables)
        self._each_night = each_night

    async def _day(self, connection, batch, is_first, is_last):
        if self._each_night and not is_first:
            await self._each_night(connection, self.events)
        await super()._day(connection, batch, is_first, is_last)

    def _seat(self, table, style, rounds_a_day, days, terms):
        days = days if table == year.LONG_TABLE else 1
        sitting = super()._seat(table, "chan-refereed", ROUNDS_A_TABLE, days, terms)
        sitting.__class__ = MoveByMove
        return sitting


def packing(lab):
    """The disk with one move a request, before and after `compact`, and its speed."""
    tables = (lab.options.events or history.USUAL_EVENTS) // (DAYS * EVENTS_A_TABLE)
    with lab.database() as database:
        events = _live(database, RefereedRoom(tables))
        yield from _bytes_an_event("Never compacted", dict(database.sql(SIZES)), events)
        wall_s, cpu_s = lab.command(database, "compact", "--older-than", "0")
        title = f"`compact`, {events:,} events"
        yield Figure(f"{title}, by the clock", events / wall_s, "events/s", at_least(50_000))
        yield Figure(f"{title}, of one core", events / cpu_s, "events/s")
        with lab.serving(database) as ledger:
            paths = [f"/v1/tables/{year.table_id(n)}/rounds/6" for n in range(min(tables, 50))]
            times = [_ms(partial(ledger.read, path)) for path in paths]
        yield Figure("A packed round's first read", median(times), "ms", at_most(50))

    nights = []

    async def compact_and_measure(connection, events):
        await compact(connection, timedelta(0), lambda appends: None)
        nights.append((events, dict(await connection.fetch(SIZES))))

    with lab.database() as database:
        _live(database, RefereedRoom(tables, compact_and_measure))
    (early, before), (late, after) = nights[DAYS // 4], nights[-1]
    growth = {name: size - before[name] for name, size in after.items()}
    yield from _bytes_an_event("Growth, compacted each day", growth, late - early, 40, 210)


def daily(lab):
    """`verify --state` after a day has been added to a year, beside a full check."""
    size, state = lab.options.events or history.USUAL_EVENTS, lab.scratch / "state.json"
    full_s = []

    class Room(year.Room):
        async def _day(self, connection, batch, is_first, is_last):
            if is_last:
                full_s.append(lab.command(database, "verify", "--state", state)[0])
            await super()._day(connection, batch, is_first, is_last)

    with lab.database() as database:
        events = _live(database, Room(size // (year.DAYS * year.EVENTS_A_DAY)), year.DAYS)
        day_s, _ = lab.command(database, "verify", "--state", state)
    state.unlink()
    title = f"`verify --state`, a day after {events:,} events"
    yield Figure(title, day_s, "s", at_most(0.02), "a full check", full_s[0])


def _live(database, room, days=DAYS):
    async def live(connection):
        await migrate(connection)
        for name, role in year.KEYS.items():
            await create_key(connection, name, role, role == "game")
        await room.live(connection, days, datetime.now(UTC))

    database.run(live)
    database.sql("vacuum analyze")
    return room.events


def _bytes_an_event(title, sizes, events, play_target=None, whole_target=None):
    largest = sorted(sizes.items(), key=lambda item: -item[1])[:12]
    say("  " + ", ".join(f"{name} {size / events:.1f}" for name, size in largest))
    for part, size, target in [
        ("play", sum(sizes[name] for name in PLAY), play_target),
        ("the whole ledger", sum(sizes.values()), whole_target),
    ]:
        yield Figure(
            f"{title}: {part}", size / events, "bytes an event", target and at_most(target)
        )


def _ms(work):
    started = monotonic()
    work()
    return 1000 * (monotonic() - started)
