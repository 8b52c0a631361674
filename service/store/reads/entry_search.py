"""Finding entries by several filters at once, led by whichever index has the fewest."""

from typing import Generic, TypeVar

from msgspec import Struct

from service.store.connection import Connection
from service.store.filters import Filters
from service.store.log import journal
from service.store.log.journal import EntryFilter, StoredEntry
from service.store.reads import posting_groups
from service.store.reads.balances import StoredChange
from service.store.reads.posting_groups import PostingFilter

R = TypeVar("R")

# How many numbers a search takes from each index, once its first read has not been enough.
LOOK_AHEAD = 4_000


class Chunk(Struct, Generic[R]):
    rows: list[R]
    # The entry to go on from, or None if the range has no more.
    reached: int | None
    # How many entries had to be grouped to find them.
    grouped: int = 0


class Owner(Struct):
    """Only the entries that post to this player, and perhaps the controls of their account."""

    player: str
    with_controls: bool = False


async def candidates(
    connection: Connection,
    wanted: EntryFilter,
    postings: PostingFilter,
    owner: Owner | None,
    limit: int,
    newest_first: bool,
) -> Chunk[int]:
    """Among the next `limit` entries of one index, the numbers of those that may match."""
    numbers = await _of_the_rarest(connection, wanted, owner, limit, newest_first)
    reached = numbers[-1] if len(numbers) == limit else None
    # Whether the index has seen to every column that is asked about.
    columns = wanted.indexed().keys()
    is_exact = columns <= {"currency"} if owner else len(columns) < 2
    is_own = owner is not None or wanted.table is not None
    if is_own and len(numbers) >= LOOK_AHEAD and not (is_exact and postings == PostingFilter()):
        numbers = await posting_groups.not_ruled_out(connection, wanted, postings, numbers)
    if numbers and not is_exact:
        numbers = await journal.matching(connection, numbers, wanted)
    return Chunk(sorted(numbers, reverse=newest_first), reached)


async def _of_the_rarest(
    connection: Connection,
    wanted: EntryFilter,
    owner: Owner | None,
    count: int,
    newest_first: bool,
) -> list[int]:
    """Takes the first numbers from each index that applies, and keeps those that go furthest."""
    values, indexed = Filters(), wanted.indexed()
    within = f"entry > {values.value(wanted.after)} and entry <= {values.value(wanted.through)}"
    limit = values.value(count)

    def first(source: str, *order: str) -> str:
        by = journal.ordered(order or ["entry"], newest_first)
        return f"select entry from {source} and {within} order by {by} limit {limit}"

    lists = []
    if owner is not None:
        indexed = {name: index for name, index in indexed.items() if name == "table"}
        player, currency = values.value(owner.player), values.value(wanted.currency)
        touched = "player_transfers" if wanted.only_transfers else "balances"
        controls = f"accounts where {values.value(owner.with_controls)} and by_control"
        lists.append(f"""
            select b.entry from players p, lateral (
                {first(f"{touched} where player = p.player and currency = p.currency")}
            ) b where p.player = {player} and p.currency = coalesce({currency}, p.currency)
            union all ({first(f"{controls} and player = {player}")})
            order by {journal.ordered(["entry"], newest_first)} limit {limit}
        """)
    for name, index in indexed.items():
        lists.append(first(f"entries where {wanted.condition(name, values)}", *index.order))
    sql = f"select {', '.join(f'array({each})' for each in lists)}"
    [row] = await connection.fetch(sql, *values.values)
    found: list[list[int]] = list(row)
    if len(shortest := min(found, key=len)) < count:
        return shortest
    return min(found, key=lambda numbers: numbers[-1] if newest_first else -numbers[-1])


async def changes_at(
    connection: Connection, player: str, currency: str, entries: list[StoredEntry]
) -> list[StoredChange]:
    """Those of these entries that touched the player."""
    sql = """
        select entry, wallet, in_play, held from balances
        where player = $1 and currency = $2 and entry between $3 and $4 and entry = any($5)
    """
    numbers = [row.entry for row in entries]
    rows = await connection.fetch(sql, player, currency, min(numbers), max(numbers), numbers)
    found = {row["entry"]: row for row in rows}
    return [StoredChange._make((*found[n], record)) for n, _, record in entries if n in found]
