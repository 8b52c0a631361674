"""Some weeks of evenings for an empty ledger, so that the demo's charts have something to show.

The API dates everything now. So they go through a writer of their own, whose clocks are set back.
"""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import closing
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import count, groupby
from random import Random
from typing import Any, cast

from msgspec import Raw
from msgspec.json import encode

from domain.ledger.transfers import Bonus, Deposit, Transfer
from domain.table.events import Event
from service.access.keys import Keyring, key_hash
from service.access.roles import Caller, Role
from service.projections.background.periods import ONE_DAY, start_of
from service.simulate.evening import Evening
from service.simulate.room import NAMES, REGULARS_A_TABLE
from service.store.connection import Database
from service.store.log import journal
from service.store.log.store import C, PostgresStore, Read, T
from service.writing.clock import Clock
from service.writing.room import RoomState
from service.writing.writer import Writer

DAYS = 30
BONUS = 200_000
STAKES = (20_000, 50_000)
# Sittings start at these hours. The later ones are taken first, and a weekend has more of them.
HOURS = (10, 13, 15, 17, 19, 20, 21, 22)


class _SetBack(Clock):
    by = timedelta()

    def now(self) -> datetime:
        return super().now() - self.by

    def steady(self) -> float:
        return super().steady() - self.by.total_seconds()


class _SetBackStore(PostgresStore):
    """The database's time is the clock's."""

    def __init__(self, database: Database, clock: _SetBack) -> None:
        super().__init__(database)
        self._clock = clock

    async def read(self, work: Callable[[Read], Awaitable[T]]) -> T:
        return await super().read(lambda read: work(self._set_back(read)))

    async def commit_locked(self, decide: Callable[[Read], Awaitable[C]]) -> C:
        return await super().commit_locked(lambda read: decide(self._set_back(read)))

    async def commit_unlocked(
        self, decide: Callable[[Read], Awaitable[C]], expected: bytes, now: datetime
    ) -> C:
        return await self.commit_locked(decide)

    def _set_back(self, read: Read) -> Read:
        async def reading(query: Any, *arguments: Any, **named: Any) -> Any:
            found = await read(query, *arguments, **named)
            is_timed = query in (journal.status, journal.lock_head)
            return (found[0], self._clock.now(), found[2]) if is_timed else found

        return cast(Read, reading)


class Backdater:
    """For a ledger that nothing else writes to. Times must not go back."""

    def __init__(self, database: Database, keys: Mapping[Role, str]) -> None:
        self._keyring, self._keys, self._clock = Keyring(database), keys, _SetBack()
        store = _SetBackStore(database, self._clock)
        self._writer = Writer(store, self._clock, RoomState(store, self._clock), 1)

    async def post(self, at: datetime, table_id: str, recorded: Sequence[Transfer | Event]) -> None:
        self._clock.by = datetime.now(UTC) - at
        for are_events, run in groupby(recorded, lambda item: isinstance(item, Event)):
            if are_events:
                events = Raw(encode(list(run)))
                await self._writer.post_table(await self._caller("game"), table_id, events)
            else:
                for transfer in cast(Iterable[Transfer], run):
                    caller = await self._caller("finance" if transfer.needs_approval else "cashier")
                    await self._writer.post_command(caller, transfer)

    async def _caller(self, role: Role) -> Caller:
        return await self._keyring.caller(key_hash(self._keys[role].encode()))


async def write_past(url: str, keys: Mapping[Role, str], zone: tzinfo, seed: int) -> None:
    rng, numbers, today = Random(seed), count(1), datetime.now(zone).date()
    with closing(Database(url)) as database:
        backdater, wallets = Backdater(database, keys), dict[str, int]()
        for days_ago in range(DAYS, -1, -1):
            day = today - days_ago * ONE_DAY
            sittings = 2 + (DAYS - days_ago) // 10 + 2 * (day.weekday() >= 5) + rng.randint(0, 1)
            for hour in HOURS[-sittings:]:
                start = start_of(day, zone) + timedelta(hours=hour, minutes=rng.randrange(50))
                if start < datetime.now(UTC) - timedelta(minutes=1):
                    table_id = f"evening-{next(numbers)}"
                    await backdater.post(start, table_id, _sitting(table_id, rng, wallets))


def _sitting(table_id: str, rng: Random, wallets: dict[str, int]) -> list[Transfer | Event]:
    players, style = rng.sample(NAMES, REGULARS_A_TABLE), rng.choice(("chan-reported", "capsa"))
    evening = Evening(table_id, style, rng.getrandbits(32), mischief=0.01, players=players)
    for player in players:
        if wallets.get(player):
            evening.host.transfer(Deposit("brought-forward", player, wallets[player]))
    evening.host.take()
    recorded = evening.open(rng.choice(STAKES))
    for _ in range(rng.randint(12, 18)):
        recorded += evening.round()
    recorded += evening.close()
    if rng.random() < 0.4:
        recorded += evening.cash_out()
    wallets |= evening.host.wallets
    if rng.random() < 0.3:
        recorded.append(Bonus(f"{table_id}-bonus", players[0], BONUS, "For a regular"))
        wallets[players[0]] = wallets.get(players[0], 0) + BONUS
    return recorded
