"""Reading what finance's reports are made of."""

from collections.abc import Collection
from datetime import date

from msgspec import Struct

from domain.ledger.accounts import ACCOUNTS, Account
from domain.ledger.entries import NO_CURRENCY
from service.store.connection import Connection, Record
from service.store.filters import Filters
from service.store.log.compression import unpack
from service.store.rows import EVERYONE, MOVEMENTS

_MOVED = ", ".join(f"coalesce(sum({name}), 0) as {name}" for name in MOVEMENTS)
_CREDITS = ", ".join(f"coalesce(sum({account}), 0)" for account in ACCOUNTS)
# A filter on whether the entry `e` has been reviewed.
IS_REVIEWED = "exists (select from reviews where reviewed = e.entry) = {}"


class Days(Struct):
    """`first` up to, and not with, `until`: the entries after `after`, through `through`."""

    currency: str
    first: date
    until: date
    after: int
    through: int

    def filters(self) -> Filters:
        where = Filters()
        where.add("currency = {}", self.currency)
        where.add("day >= {}", self.first)
        where.add("day < {}", self.until)
        return where


class PlayerFilter(Struct, kw_only=True):
    after: str
    player: str | None
    prefix: str | None
    only_active: bool


async def everyones_movements(connection: Connection, days: Days) -> Record:
    where = days.filters()
    where.add("player = {}", EVERYONE)
    [row] = await connection.fetch(f"select {_MOVED} from player_days where {where}", *where.values)
    return row


async def credited(connection: Connection, days: Days) -> dict[Account, int]:
    where = days.filters()
    sql = f"select {_CREDITS} from account_days where {where}"
    [row] = await connection.fetch(sql, *where.values)
    return dict(zip(ACCOUNTS, map(int, row), strict=True))


async def players_days(
    connection: Connection, days: Days, wanted: PlayerFilter, limit: int
) -> list[Record]:
    """Each `player` who had an account by the end: their balances at both ends, and movements."""
    where = Filters()
    where.add("p.currency = {}", days.currency)
    where.add("p.player > {}", wanted.after)
    where.add("p.player = {}", wanted.player)
    where.add("p.player >= {0} and p.player ^@ {0}", wanted.prefix)
    if wanted.only_active:
        where.conditions.append(f"closing.entry > {where.value(days.after)}")
    # An account that a control opened has no balance until its first money.
    where.add("(closing.entry is not null or p.entry between 1 and {})", days.through)
    theirs = "player = p.player and currency = p.currency"

    def balance_at(entry: int) -> str:
        return f"""
            select entry, wallet + in_play + held as total, in_play from balances
            where {theirs} and entry <= {where.value(entry)} order by entry desc limit 1
        """

    sql = f"""
        select p.player, coalesce(opening.total, 0) as opening, moved.*, p.total as closing,
               coalesce(opening.in_play, 0) as opening_in_play, p.in_play as closing_in_play
        from (
            select p.player, p.currency, coalesce(closing.total, 0) as total,
                   coalesce(closing.in_play, 0) as in_play
            from players p left join lateral ({balance_at(days.through)}) closing on true
            where {where} order by p.player limit {where.value(limit)}
        ) p
        left join lateral ({balance_at(days.after)}) opening on true
        cross join lateral (
            select {_MOVED} from player_days where {theirs}
            and day >= {where.value(days.first)} and day < {where.value(days.until)}
        ) moved
        order by p.player
    """
    return await connection.fetch(sql, *where.values)


async def fees(
    connection: Connection,
    days: Days,
    game: str | None,
    after: tuple[date, str, int] | None,
    limit: int,
) -> tuple[int, list[Record]]:
    """The total, and each `day`, `game`, `bps` and `fees` after that key."""
    where = days.filters()
    where.add("game = {}", game)
    total = await connection.fetchval(
        f"select sum(fees) from fee_days where {where}", *where.values
    )
    if after is not None:
        where.conditions.append(f"(day, game, bps) > ({', '.join(map(where.value, after))})")
    sql = f"""
        select day, game, bps, fees from fee_days
        where {where} order by day, game, bps limit {where.value(limit)}
    """
    return int(total or 0), await connection.fetch(sql, *where.values)


async def flagged(
    connection: Connection,
    currency: str,
    flags: Collection[str],
    is_reviewed: bool | None,
    after: int,
    through: int,
    limit: int,
    newest_first: bool,
) -> list[bytes]:
    """The records of the entries that have any of these flags, and this currency or none."""
    where = Filters()
    where.add("flags is not null and flags && {}", list(flags))
    # `|| ''` hides the index by currency, which would lead through every entry that has no flag.
    where.add("currency || '' = any({})", [currency, NO_CURRENCY])
    where.add("entry > {}", after)
    where.add("entry <= {}", through)
    where.add(IS_REVIEWED, is_reviewed)
    sql = f"""
        select record from entries e where {where}
        order by entry {"desc" if newest_first else ""} limit {where.value(limit)}
    """
    return [unpack(frame) for (frame,) in await connection.fetch(sql, *where.values)]


async def reviews(connection: Connection, entries: Collection[int]) -> list[tuple[int, bytes]]:
    """Each review of these entries, oldest first: the entry that it reviewed, and its record."""
    sql = """
        select reviewed, (select record from entries where entry = r.entry)
        from reviews r where reviewed = any($1) order by entry
    """
    return [(entry, unpack(frame)) for entry, frame in await connection.fetch(sql, list(entries))]


async def policies_around(connection: Connection, entry: int) -> list[bytes]:
    """The policy that an entry set, and the one before it."""
    sql = "select policy from policies where entry <= $1 order by entry desc limit 2"
    return [policy for (policy,) in await connection.fetch(sql, entry)]


async def undoings(connection: Connection, entries: Collection[int]) -> dict[int, int]:
    """For each of these entries that was taken back, the entry that did it."""
    sql = "select undoes, entry from entries where undoes = any($1)"
    return {row["undoes"]: row["entry"] for row in await connection.fetch(sql, list(entries))}
