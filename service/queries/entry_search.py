"""Finding rare entries, and adding up many, without reading the whole journal.

A write pays for no index of postings. Each full block of entries has its postings grouped once: by
an idle worker, or by the first read that needs it. Reads then skip from match to match.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import aclosing
from functools import partial
from itertools import takewhile
from time import monotonic

from msgspec.structs import replace

from domain.ledger.entries import Entry
from service.batcher import yield_to_writes
from service.projections.background.rollups import MOVEMENT_OF
from service.projections.records import decode_entry
from service.queries.ranges import SHORT_READ
from service.queries.scanning import Chunks, beyond, walk
from service.store.connection import Connection, Database
from service.store.log import journal
from service.store.log.journal import EntryFilter, StoredEntry
from service.store.reads import posting_groups
from service.store.reads.entry_search import LOOK_AHEAD, Chunk, Owner, candidates
from service.store.reads.posting_groups import BLOCK, Group, Kind, PostingFilter

# Most filters fill their page within so many reads, and so have nothing grouped for them.
PLAIN_READS = 2
# How many blocks' bitmaps one read fetches: at first, and at most.
FEW_BLOCKS, MANY_BLOCKS = 16, 2_048
# Transfers are few, so those of several blocks are grouped together.
TRANSFER_BLOCKS = 32


def side_of(amount: int) -> str:
    return "credit" if amount > 0 else "debit"


class Search:
    """`wanted` gives both ends of its range."""

    def __init__(
        self,
        database: Database,
        wanted: EntryFilter,
        postings: PostingFilter,
        owner: Owner | None,
        newest_first: bool,
    ) -> None:
        self._database = database
        self._wanted = wanted
        self._postings = postings
        self._owner = owner
        self._newest_first = newest_first
        # Groups know nothing of these, whose own entries are few.
        self._has_groups = not (owner or wanted.table or wanted.transfer)

    async def chunks(self, size: int) -> Chunks[StoredEntry]:
        """Every entry that matches, in order, among some that do not."""
        wanted, reads = self._wanted, 0
        is_exact = self._postings == PostingFilter() and len(wanted.indexed()) < 2
        async for chunk in self._plainly(wanted, size):
            yield chunk
            if chunk.reached is None:
                return
            if (reads := reads + 1) == PLAIN_READS and self._has_groups and not is_exact:
                wanted = beyond(wanted, chunk.reached, self._newest_first)
                break
        else:
            return
        full = (await self._database.run(journal.head)).entry // BLOCK * BLOCK
        in_full_blocks = replace(wanted, through=min(wanted.through or 0, full))
        in_the_last = replace(wanted, after=max(wanted.after or 0, full))
        parts = [self._by_groups(in_full_blocks, size), self._plainly(in_the_last, SHORT_READ)]
        for part in reversed(parts) if self._newest_first else parts:
            async for chunk in part:
                yield chunk

    async def totals(self, deadline: float) -> tuple[dict[str, int], list["Search"]] | None:
        """The sums of the range's whole blocks, and the searches that cover the rest of it.

        None if the blocks could not all be grouped in time. Those that were stay so.
        """
        wanted = self._wanted
        blocks = range(-(-(wanted.after or 0) // BLOCK), (wanted.through or 0) // BLOCK)
        if not (blocks and self._has_groups):
            return {}, [self]
        read = partial(posting_groups.totals, wanted=wanted, postings=self._postings, blocks=blocks)
        while True:
            done, sums = await self._database.run(read)
            if len(done) == len(blocks):
                break
            for place, block in enumerate(blocks):
                if block not in done:
                    if monotonic() > deadline:
                        return None
                    run = first_run(wanted.only_transfers, blocks[place:], done)
                    await group_blocks(self._database, wanted.only_transfers, run)
                    done.update(run)
        edges = (
            replace(wanted, through=blocks.start * BLOCK),
            replace(wanted, after=blocks.stop * BLOCK),
        )
        return sums, [Search(self._database, edge, self._postings, None, False) for edge in edges]

    async def _plainly(self, wanted: EntryFilter, size: int) -> Chunks[StoredEntry]:
        database, owner, newest_first = self._database, self._owner, self._newest_first
        if wanted.transfer or (self._has_groups and len(wanted.indexed()) < 2):
            in_order = partial(_next_entries, newest_first=newest_first)
            async for chunk in walk(database, in_order, wanted, (size, SHORT_READ), newest_first):
                yield chunk
            return
        read = partial(candidates, postings=self._postings, owner=owner, newest_first=newest_first)
        async for found in walk(database, read, wanted, (size, LOOK_AHEAD), newest_first):
            numbers = found.rows
            while len(numbers) > SHORT_READ:
                yield Chunk(await self._fetch(numbers[:SHORT_READ]), numbers[SHORT_READ - 1])
                del numbers[:SHORT_READ]
            yield Chunk(await self._fetch(numbers), found.reached)

    async def _by_groups(self, wanted: EntryFilter, size: int) -> Chunks[StoredEntry]:
        entries = range((wanted.after or 0) + 1, (wanted.through or 0) + 1)
        step, size = -1 if self._newest_first else 1, min(size, SHORT_READ)
        left = range((entries.start - 1) // BLOCK, (entries.stop - 2) // BLOCK + 1)[::step]
        numbers: list[int] = []
        width = FEW_BLOCKS
        while left and entries:
            blocks, left, width = left[:width], left[width:], min(width * 8, MANY_BLOCKS)
            matches = await self._matches(blocks)
            for place, block in enumerate(blocks):
                grouped = 0
                if block not in matches:
                    run = first_run(wanted.only_transfers, blocks[place:], matches)
                    grouped = await group_blocks(self._database, wanted.only_transfers, run)
                    matches |= await self._matches(run)
                if bits := matches[block]:
                    numbers += [n for n in _numbers(block, bits) if n in entries][::step]
                while len(numbers) >= size:
                    yield Chunk(await self._fetch(numbers[:size]), numbers[size - 1])
                    del numbers[:size]
                if grouped:
                    reached = block * BLOCK + (1 if self._newest_first else BLOCK)
                    yield Chunk(await self._fetch(numbers), reached, grouped)
                    numbers = []
        yield Chunk(await self._fetch(numbers), None)

    async def _matches(self, blocks: range) -> dict[int, int]:
        return await self._database.run(
            lambda c: posting_groups.matches(c, self._wanted, self._postings, blocks)
        )

    async def _fetch(self, numbers: Sequence[int]) -> list[StoredEntry]:
        if not numbers:
            return []
        await yield_to_writes()
        return await self._database.run(lambda c: journal.numbered(c, numbers, self._newest_first))


def first_run(only_transfers: bool, blocks: range, done: Container[int]) -> range:
    """The first of these blocks, and any that are worth grouping with it."""
    most = blocks[: TRANSFER_BLOCKS if only_transfers else 1]
    return most[: len(list(takewhile(lambda block: block not in done, most)))]


async def group_blocks(database: Database, only_transfers: bool, blocks: range) -> int:
    """Returns how many entries that was."""
    count = 0
    groups: dict[int, dict[Kind, Group]] = {block: defaultdict(Group) for block in blocks}
    whole = EntryFilter(
        after=min(blocks) * BLOCK,
        through=(max(blocks) + 1) * BLOCK,
        only_transfers=only_transfers,
    )
    everything = Search(database, whole, PostingFilter(), None, newest_first=False)
    async with aclosing(everything.chunks(SHORT_READ)) as chunks:
        async for chunk in chunks:
            count += len(chunk.rows)
            for row in chunk.rows:
                block, place = divmod(row.entry - 1, BLOCK)
                _add(groups[block], decode_entry(row.record), 1 << place)
    await database.run(lambda c: posting_groups.keep(c, only_transfers, groups))
    return count


async def _next_entries(
    connection: Connection, wanted: EntryFilter, limit: int, newest_first: bool
) -> Chunk[StoredEntry]:
    rows = await journal.entries(connection, wanted, limit, newest_first)
    return Chunk(rows, rows[-1].entry if len(rows) == limit else None)


def _add(groups: dict[Kind, Group], entry: Entry, bit: int) -> None:
    shared = (entry.currency, entry.game, entry.fee_bps, entry.key)
    if not entry.postings:
        groups[Kind(*shared)].entries |= bit
    for p in entry.postings:
        kind = Kind(
            *shared, p.account, side_of(p.amount), MOVEMENT_OF.get(p.reason), bool(p.player)
        )
        group = groups[kind]
        group.total += p.amount
        group.entries |= bit


def _numbers(block: int, bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield block * BLOCK + lowest.bit_length()
        bits ^= lowest
