"""Finding players by the starts of their words. Each query reads one range of one index."""

from typing import Literal

from service.store.connection import Connection
from service.store.filters import Filters

Index = Literal["player_words", "name_words"]

# A sample of this many pages shows which words are common.
_SAMPLED_PAGES = 100
# Of a search's longest words.
_COMPARED = 4


async def players(connection: Connection, index: Index, starts: list[str], limit: int) -> list[str]:
    """Those who have a word with each of these starts. A player may come more than once.

    A whole word comes before the longer words that start with it.
    """
    # A start that begins another adds nothing. The rest need a word each.
    starts = [s for s in starts if not any(t != s and t.startswith(s) for t in starts)]
    rarest, where = await _rarest(connection, index, starts), Filters()
    where.add("word >= {0} and word < {0} || chr(1114111)", rarest)
    for start in starts:
        if start != rarest:
            where.add("strpos(others, {}) > 0", f" {start}")
    sql = (
        f"select player from {index} where {where} order by word, player limit {where.value(limit)}"
    )
    return [player for (player,) in await connection.fetch(sql, *where.values)]


async def _rarest(connection: Connection, index: Index, starts: list[str]) -> str:
    if len(starts) == 1:
        return starts[0]
    longest = sorted(starts, key=len, reverse=True)[:_COMPARED]
    counts = ", ".join(f"count(*) filter (where word ^@ ${n + 1})" for n in range(len(longest)))
    pages = f"pg_relation_size('{index}') / current_setting('block_size')::int"
    sql = f"""
        select {counts} from {index}
        tablesample system (100.0 * {_SAMPLED_PAGES} / greatest({pages}, {_SAMPLED_PAGES}))
        repeatable (0)
    """
    [sampled] = await connection.fetch(sql, *longest)
    return longest[list(sampled).index(min(sampled))]
