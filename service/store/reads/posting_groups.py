"""A bitmap index of the journal's postings, with their sums, a block of entries at a time."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from service.store.bulk_insert import execute, insert
from service.store.connection import Connection
from service.store.filters import Filters
from service.store.log.journal import EntryFilter

# Block 0 is entries 1 to 1,024.
BLOCK = 1_024


class PostingFilter(Struct):
    """What no column of `entries` tells."""

    fee_bps: int | None = None
    account: str | None = None
    side: str | None = None
    movement: str | None = None


class Kind(NamedTuple):
    """What the postings of a group share. An entry with no postings has only the first four."""

    currency: str | None = None
    game: str | None = None
    fee_bps: int | None = None
    key: int | None = None
    account: str | None = None
    side: str | None = None
    movement: str | None = None
    is_players: bool | None = None


class Group(Struct, gc=False):
    total: int = 0
    # A bit for each entry, with the block's first as the lowest.
    entries: int = 0


_GROUPS = insert(
    "posting_groups",
    "only_transfers boolean, block bigint, n integer, currency text, game text, fee_bps integer,"
    " key_id bigint, account text, side text, movement text, is_players boolean, total numeric,"
    " entries varbit",
    "on conflict do nothing",
)


async def keep(
    connection: Connection, only_transfers: bool, blocks: Mapping[int, Mapping[Kind, Group]]
) -> None:
    """Entries never change, so two readers that group one block at once write the same rows."""
    rows = [
        (only_transfers, block, n, *kind, str(group.total), f"{group.entries:0{BLOCK}b}")
        for block in sorted(blocks)
        for n, (kind, group) in enumerate([(Kind(), Group()), *blocks[block].items()])
    ]
    await execute(connection, {_GROUPS: rows})


async def done_among(connection: Connection, only_transfers: bool, blocks: range) -> set[int]:
    sql = """
        select block from unnest($2::bigint[]) as b(block), lateral (
            select from posting_groups where (only_transfers, block, n) = ($1, b.block, 0) limit 1
        ) marked
    """
    return {block for (block,) in await connection.fetch(sql, only_transfers, list(blocks))}


async def matches(
    connection: Connection, wanted: EntryFilter, postings: PostingFilter, blocks: range
) -> dict[int, int]:
    """For each of these blocks that is done, the bits of the entries that match."""
    where = _matching(wanted, postings)
    sql = f"""
        select block, bit_or(entries) from posting_groups
        where {_among(where, wanted, blocks)} and (n = 0 or {where}) group by block
    """
    return {block: bits.to_int() for block, bits in await connection.fetch(sql, *where.values)}


async def not_ruled_out(
    connection: Connection, wanted: EntryFilter, postings: PostingFilter, numbers: list[int]
) -> list[int]:
    """Those of these entries that match, or whose blocks are not done."""
    blocks = range((min(numbers) - 1) // BLOCK, (max(numbers) - 1) // BLOCK + 1)
    bits = await matches(connection, wanted, postings, blocks)
    return [n for n in numbers if bits.get((n - 1) // BLOCK, ~0) >> (n - 1) % BLOCK & 1]


async def totals(
    connection: Connection, wanted: EntryFilter, postings: PostingFilter, blocks: range
) -> tuple[set[int], dict[str, int]]:
    """The blocks that are done, and their sums by currency. With no account, only players'."""
    where = _matching(wanted, postings)
    where.add("is_players = {}", None if postings.account else True)
    sql = f"""
        select currency, sum(total), array_agg(block) filter (where n = 0) from posting_groups
        where {_among(where, wanted, blocks)} and (n = 0 or {where}) group by currency
    """
    rows = await connection.fetch(sql, *where.values)
    done = {block for _, _, marked in rows for block in marked or ()}
    return done, {currency: int(total) for currency, total, _ in rows if currency}


def _matching(wanted: EntryFilter, postings: PostingFilter) -> Filters:
    where = Filters()
    where.add("currency = {}", wanted.currency)
    where.add("game = {}", wanted.game)
    where.add("key_id = {}", wanted.key)
    for name in postings.__struct_fields__:
        where.add(f"{name} = {{}}", getattr(postings, name))
    return where


def _among(where: Filters, wanted: EntryFilter, blocks: range) -> str:
    first, last = (where.value(block) for block in sorted((blocks[0], blocks[-1])))
    kept_as = where.value(wanted.only_transfers)
    return f"only_transfers = {kept_as} and block between {first} and {last}"
