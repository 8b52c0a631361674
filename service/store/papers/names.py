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
