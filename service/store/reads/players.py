"""Reading players' accounts."""

from collections.abc import Collection

from domain.text import fold
from service.store.connection import Connection, Record
from service.store.log.journal import StoredEntry, unpacked

_ACCOUNTS = """
    select w.player, exists (select from players where player = w.player offset 0),
           (select state from accounts where player = w.player order by entry desc limit 1)
    from unnest($1::text[]) as w(player)
"""
# The hash shows whether the entry that the caller last saw is still in the journal.
_STATUSES = """
    select entry, player, state, (select hash from entries where entry = a.entry) as hash
    from accounts a where sets_status and entry >= $1 order by entry
"""
_SAT_AT = """
    select p.player, p.table_id from table_players p join tables t using (table_id)
    where p.player = any($1) and not t.closed and not t.score_only
"""


async def ids(connection: Connection, after: str, limit: int) -> list[str]:
    sql = "select distinct player from players where player > $1 order by player limit $2"
    return [player for (player,) in await connection.fetch(sql, after, limit)]


async def accounts(connection: Connection, players: Collection[str]) -> list[Record]:
    """Each player, whether they have an account, and its state if any control has set one."""
    return await connection.fetch(_ACCOUNTS, list(players))


async def controls(
    connection: Connection, player: str, before: int, limit: int
) -> list[StoredEntry]:
    """Newest first."""
    sql = """
        select entry, hash, record from entries where entry = any(array(
            select entry from accounts where by_control and player = $1 and entry < $2
            order by entry desc limit $3
        ))
        order by entry desc
    """
    return unpacked(await connection.fetch(sql, player, before, limit))


async def statuses_from(connection: Connection, entry: int) -> list[Record]:
    return await connection.fetch(_STATUSES, entry)


async def latest_statuses(connection: Connection, after: str, limit: int) -> list[Record]:
    """In order of id, each player who has ever been restricted, and their account since then."""
    sql = """
        select player, (select state from accounts where sets_status and player = a.player
                        order by entry desc limit 1)
        from (select distinct player from accounts where sets_status and player > $1
              order by player limit $2) a
        order by player
    """
    return await connection.fetch(sql, after, limit)


async def folded_ids(connection: Connection, folded: Collection[str]) -> set[str]:
    """Those that some player's id folds to."""
    sql = "select distinct word from player_words where is_whole and word = any($1)"
    return {word for (word,) in await connection.fetch(sql, list(folded))}


async def resembling(connection: Connection, player: str) -> list[str]:
    """A few of the other ids that fold to the same text."""
    sql = """
        select distinct player from player_words where is_whole and word = $1 and player <> $2
        order by player limit 10
    """
    return [other for (other,) in await connection.fetch(sql, fold(player), player)]


async def wallets_of(connection: Connection, players: Collection[str]) -> list[Record]:
    sql = "select player, currency from players where player = any($1)"
    return await connection.fetch(sql, list(players))


async def open_tables_of(connection: Connection, players: Collection[str]) -> list[Record]:
    """Each player, with each open funded table where they have sat or put money in the pot."""
    return await connection.fetch(_SAT_AT, list(players))
