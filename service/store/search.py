"""Finding players by the starts of their words. Each query reads one stretch of one index."""

from typing import Literal

from service.store.connection import Connection

Index = Literal["player_words", "name_words"]

# Enough to tell a rare word from a common one.
_COUNTED = 10_000
# Of a search's longest words.
_COMPARED = 4
# A plain range, so that the plan is the same whatever is searched for.
_STARTS_WITH = "word >= {0} and word < {0} || chr(1114111)"


async def players(connection: Connection, index: Index, starts: list[str], limit: int) -> list[str]:
    """Those who have a word with each of these starts. A player may come more than once.

    A whole word comes before the longer words that start with it.
    """
    rarest = await _rarest(connection, index, starts)
    sql = f"""
        select player from {index} where {_STARTS_WITH.format("$1")} and words || '' like all($2)
        order by word, player limit $3
    """
    # A word has only letters and digits, so none of it is a wildcard.
    others = [f"% {start}%" for start in starts if start != rarest]
    return [player for (player,) in await connection.fetch(sql, rarest, others, limit)]


async def _rarest(connection: Connection, index: Index, starts: list[str]) -> str:
    if len(starts) == 1:
        return starts[0]
    sql = f"""
        select start from unnest($1::text[]) as w(start) order by (
            select count(*) from (
                select from {index} where {_STARTS_WITH.format("start")}
                order by word limit {_COUNTED}
            ) counted
        ), length(start) desc, start limit 1
    """
    return str(await connection.fetchval(sql, sorted(starts, key=len)[-_COMPARED:]))
