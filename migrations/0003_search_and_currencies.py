"""Index the ids of the players that there are, and fix the decimals of the currencies in use"""

from asyncpg import Connection

from domain.text import fold, words_of
from service.currencies import published_decimals

__depends__ = ["0002_accounts"]

PAGE = 20_000

_PLAYERS = "select distinct player from players where player > $1 order by player limit $2"
# XXX marks an entry with no money, unless a player holds it. A table may have no entry yet.
_CURRENCIES = """
    select currency from entries where currency <> 'XXX'
    union select currency from players
    union select currency from tables where not score_only
"""
_FIX = "insert into currencies select * from unnest($1::text[], $2::int[]) on conflict do nothing"


async def apply(connection: Connection) -> None:
    after = ""
    while ids := [player for (player,) in await connection.fetch(_PLAYERS, after, PAGE)]:
        rows = [row for player in ids for row in _word_rows(player)]
        await connection.copy_records_to_table("player_words", records=rows)
        after = ids[-1]
    codes = sorted(code for (code,) in await connection.fetch(_CURRENCIES))
    await connection.execute(_FIX, codes, list(map(published_decimals, codes)))


def _word_rows(player: str) -> list[tuple[str, str, bool, int, str]]:
    whole = fold(player)
    words = words_of(whole)
    return [
        (word, player, word == whole, 0, "".join(f" {other}" for other in words if other != word))
        for word in dict.fromkeys([whole, *words])
    ]


async def rollback(connection: Connection) -> None:
    """The tables go with the migration that made them."""
