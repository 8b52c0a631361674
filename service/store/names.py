"""Players' display names, which are kept outside the log so that they can be erased."""

from collections.abc import Collection, Mapping

from domain.text import words_of
from service.store.connection import Connection, Record
from service.store.rows import spaced
from service.store.statements import execute, insert

_NAMES = insert(
    "names", "player text, name text", "on conflict (player) do update set name = excluded.name"
)
_WORDS = insert("name_words", "word text, player text, words text")


async def set_names(connection: Connection, names: Mapping[str, str | None]) -> None:
    """None erases a name. The caller has checked each name, and that its player exists."""
    given = sorted((player, name) for player, name in names.items() if name is not None)
    rows = []
    for player, name in given:
        words = list(dict.fromkeys(words_of(f"{name} {player}")))
        rows += [(word, player, spaced(words)) for word in words]
    async with connection.transaction():
        # Only whoever holds the lock on a name's row changes its words.
        erased = await connection.fetch(
            "delete from names where player = any($1) returning player",
            [player for player, name in names.items() if name is None],
        )
        await execute(connection, {_NAMES: given})
        changed = [row[0] for row in (*erased, *given)]
        await connection.execute("delete from name_words where player = any($1)", changed)
        await execute(connection, {_WORDS: rows})


async def names_of(connection: Connection, players: Collection[str]) -> dict[str, str]:
    sql = "select player, name from names where player = any($1)"
    return {row["player"]: row["name"] for row in await connection.fetch(sql, list(players))}


async def page(connection: Connection, after: str, limit: int) -> list[Record]:
    """Each `player` and `name`, in order of id."""
    sql = "select player, name from names where player > $1 order by player limit $2"
    return await connection.fetch(sql, after, limit)
