"""Players' display names, which are kept outside the log so that they can be erased."""

from collections.abc import Collection, Mapping

from domain.text import words_of
from service.store.bulk_insert import execute, insert
from service.store.connection import Connection, Record
from service.store.rows import other_words

_NAMES = insert(
    "names", "player text, name text", "on conflict (player) do update set name = excluded.name"
)
_WORDS = insert("name_words", "word text, player text, others text")
_AT_ONCE = 5_000
# Those whose latest change was an erasure.
_ERASED = """
    select player from unnest($1::text[]) as w(player) where 'erased' = (
        select change from name_changes where player = w.player order by number desc limit 1
    )
"""
_RECORD = """
    insert into name_changes (player, number, recorded_at, change, posted_by, key_id, file)
    select player, 1 + (select count(*) from name_changes where player = w.player),
           clock_timestamp(), $2, $3, $4, $5
    from unnest($1::text[]) as w(player)
"""


async def rename(
    connection: Connection, player: str, name: str | None, posted_by: str, key_id: int
) -> None:
    """None erases the name. That is recorded even if there is none yet, so that none is given."""
    async with connection.transaction():
        erased, before = await _locked(connection, [player])
        if player not in erased if name is None else name != before.get(player):
            await set_names(connection, {player: name})
            change = "erased" if name is None else "set"
            await connection.execute(_RECORD, [player], change, posted_by, key_id, None)


async def name_from_file(connection: Connection, names: Mapping[str, str], file_id: str) -> None:
    """A file comes from a system that may never have heard of an erasure, so it cannot undo one."""
    async with connection.transaction():
        erased, before = await _locked(connection, list(names))
        new = {p: name for p, name in names.items() if p not in erased and name != before.get(p)}
        await set_names(connection, new)
        sql = "select uploaded_by, key_id from opening_files where id = $1"
        [uploader] = await connection.fetch(sql, file_id)
        await connection.execute(_RECORD, list(new), "set", *uploader, file_id)


async def _locked(connection: Connection, players: list[str]) -> tuple[set[str], dict[str, str]]:
    """Whose name was erased, and the others' names. An erased name has no row to lock."""
    await connection.execute("select pg_advisory_xact_lock(hashtext('names'))")
    erased = {player for (player,) in await connection.fetch(_ERASED, players)}
    return erased, await names_of(connection, players)


async def changes(connection: Connection, player: str, limit: int) -> list[Record]:
    """Newest first."""
    sql = """
        select change, recorded_at, posted_by, key_id, file from name_changes
        where player = $1 order by number desc limit $2
    """
    return await connection.fetch(sql, player, limit)


async def set_names(connection: Connection, names: Mapping[str, str | None]) -> None:
    """None erases a name. The caller has read each with `read_name`, and its player exists."""
    ids = sorted(names)
    async with connection.transaction():
        for start in range(0, len(ids), _AT_ONCE):
            await _set(connection, {p: names[p] for p in ids[start : start + _AT_ONCE]})


async def _set(connection: Connection, names: Mapping[str, str | None]) -> None:
    given = [(player, name) for player, name in names.items() if name is not None]
    rows = []
    for player, name in given:
        words = list(dict.fromkeys(words_of(f"{name} {player}")))
        rows += [(word, player, other_words(words, word)) for word in words]
    # Only whoever holds the lock on a name's row changes its words.
    erased = await connection.fetch(
        "delete from names where player = any($1) returning player",
        [player for player, name in names.items() if name is None],
    )
    await execute(connection, {_NAMES: given})
    changed = [player for (player,) in erased] + [player for player, _ in given]
    await connection.execute("delete from name_words where player = any($1)", changed)
    await execute(connection, {_WORDS: rows})


async def names_of(connection: Connection, players: Collection[str]) -> dict[str, str]:
    sql = "select player, name from names where player = any($1)"
    return {row["player"]: row["name"] for row in await connection.fetch(sql, list(players))}


async def page(connection: Connection, through: int, after: str, limit: int) -> list[Record]:
    """Each `player` and `name` in order of id, but for accounts that a later entry made."""
    sql = """
        select player, name from names n where player > $2
        and coalesce((select min(entry) from players where player = n.player), 0) <= $1
        order by player limit $3
    """
    return await connection.fetch(sql, through, after, limit)
