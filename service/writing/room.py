"""What every instance must know of the room within seconds, though no request brings it."""

from datetime import datetime
from math import inf
from zoneinfo import ZoneInfo

from domain.ledger.players import PlayerAccount, Restriction
from domain.refusal import TemporaryFailure
from service import currencies, metrics
from service.batcher import Batcher
from service.projections.records import decode_account, decode_policy
from service.store.log import journal
from service.store.log.store import Read, Store
from service.store.reads import currencies as stored_currencies
from service.store.reads import players
from service.writing.clock import Clock, ClockCheck

# The service refreshes it every second, so a write seldom has to wait for that.
GOOD_FOR_S = 2


class RoomState:
    def __init__(self, store: Store, clock: Clock) -> None:
        # Who may not play, and why.
        self.restricted: dict[str, Restriction] = {}
        self.clock = ClockCheck(clock)
        # An import or a rebuild may change it.
        self.zone: ZoneInfo | None = None
        self.last_entry = 0
        self._store = store
        self._clock = clock
        self._batcher: Batcher[None, None] = Batcher("room", self._refresh_once)
        self._good_until = -inf
        self._expiries = 0
        self._generation = -1
        self._accounts: dict[str, PlayerAccount] = {}
        # The number and hash of the last entry that set a status, and the next end of an exclusion.
        self._last_seen: tuple[int, bytes] | None = None
        self._next_change: datetime | None = None

    @property
    def is_stale(self) -> bool:
        return self._clock.steady() > self._good_until or self._generation != self._store.generation

    def expire(self) -> None:
        self._good_until = -inf
        self._expiries += 1

    async def refresh(self) -> None:
        await self._batcher.submit(None)

    async def _refresh_once(self, askers: list[None]) -> list[None]:
        started, expiries, generation = self._clock.steady(), self._expiries, self._store.generation
        await self._store.read(self._read)
        if expiries == self._expiries:
            self._good_until, self._generation = started + GOOD_FOR_S, generation
        return askers

    async def _read(self, read: Read) -> None:
        asked = self._clock.now()
        head, now, self._store.is_citus = await read(journal.status)
        self.zone, self.last_entry = ZoneInfo(head.zone), head.entry
        metrics.IN_RECOVERY.set(head.last_restored is not None)
        try:
            self.clock.check(asked, now, head.recorded_at)
        except TemporaryFailure:
            # Play that moves no money goes on. No exclusion may end by a wrong clock.
            now = min(now, asked, head.recorded_at)
        await self._read_statuses(read, now)
        terms = await read(stored_currencies.terms)
        coins = decode_policy(terms["policy"]).coins if terms["policy"] else {}
        currencies.learn(coins | dict(zip(terms["currencies"], terms["decimals"], strict=True)))

    async def _read_statuses(self, read: Read, now: datetime) -> None:
        rows = await read(players.statuses_from, self._last_seen[0] if self._last_seen else 0)
        seen = [(row["entry"], row["hash"]) for row in rows]
        if self._last_seen and self._last_seen not in seen:
            # The journal has been restored to an earlier time.
            self._accounts, self._last_seen, self._next_change = {}, None, now
            await self._read_statuses(read, now)
            return
        if (seen[-1] if seen else None) == self._last_seen and not (
            self._next_change and self._next_change <= now
        ):
            return
        self._last_seen = seen[-1] if seen else None
        accounts = self._accounts | {row["player"]: decode_account(row["state"]) for row in rows}
        found = {player: account.restrictions(now) for player, account in accounts.items()}
        self.restricted = {player: why[0] for player, why in found.items() if why}
        self._accounts = {player: accounts[player] for player in self.restricted}
        ends = [account.excluded_until for account in self._accounts.values()]
        self._next_change = min([end for end in ends if end and end > now], default=None)
