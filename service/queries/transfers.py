"""What became of a transfer, and the transfers that wait."""

from bisect import bisect_right
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from typing import Annotated, get_args

from msgspec import Meta, Struct

from domain.ledger.entries import Waiting
from domain.ledger.money import Currency, Ordinal
from domain.ledger.needs import Needs
from domain.ledger.transfers import MAX_TRANSFERS
from service.projections.records import decode_entry
from service.queries.paging import Order, Page, PageQuery, not_found, page
from service.queries.transfer_views import TransferView as TransferView
from service.queries.transfer_views import view_of
from service.store.connection import Connection, Database, one_snapshot
from service.store.log import journal
from service.store.log.store import reading
from service.store.reads import waiting
from service.store.reads.waiting import WaitingFilter
from service.writing.prefetch import open_journal, prefetch

# With the parts of batches. Each is decided again to be shown, so a page ends before it has more.
MAX_PER_PAGE = 3 * MAX_TRANSFERS


class TransfersQuery(PageQuery, kw_only=True):
    status: Annotated[Waiting, Meta(description="By default, both.")] | None = None
    currency: Currency | None = None
    order: Order = "oldest_first"


class Queue(Struct, gc=False):
    count: int = 0
    oldest: timedelta = timedelta(0)


async def transfer(database: Database, transfer_id: str) -> TransferView:
    if (found := await find(database, transfer_id)) is None:
        raise not_found(f"transfer {transfer_id}")
    return found


async def find(database: Database, transfer_id: str) -> TransferView | None:
    async def read(connection: Connection) -> list[TransferView]:
        async with one_snapshot(connection):
            return await _views(connection, [transfer_id])

    return next(iter(await database.run(read)), None)


async def transfers(database: Database, query: TransfersQuery) -> Page[TransferView]:
    """Those that wait. A batch is one."""
    last_seen, newest_first = query.position(Ordinal), query.order == "newest_first"
    wanted = WaitingFilter(status=query.status, currency=query.currency)
    if last_seen is not None and newest_first:
        wanted.through = last_seen - 1
    else:
        wanted.after = last_seen

    async def read(connection: Connection) -> Page[TransferView]:
        async with one_snapshot(connection):
            found = await waiting.records(connection, wanted, query.limit + 1, newest_first)
            firsts = [decode_entry(record) for record in found]
            so_far = accumulate(first.part.count if first.part else 1 for first in firsts)
            fitting = bisect_right(list(so_far), MAX_PER_PAGE)
            listed = page(firsts, min(query.limit, fitting), lambda first: first.entry)
            views = await _views(connection, [first.new_ids[0] for first in listed.items])
            return Page(views, listed.next)

    return await database.run(read)


async def queues(database: Database) -> dict[Waiting, Queue]:
    found = {status: Queue(n, age) for status, n, age in await database.run(waiting.queues)}
    return {status: found.get(status, Queue()) for status in get_args(Waiting)}


async def _views(connection: Connection, ids: list[str]) -> list[TransferView]:
    """Of those ids that are a transfer's or a batch's."""

    def ask(needs: Needs) -> None:
        for transfer_id in ids:
            needs.add_outcome(transfer_id)

    now = datetime.now(UTC)
    as_it_is = await open_journal(reading(connection), await journal.head(connection))
    await prefetch(reading(connection), as_it_is, now, ask)
    return [view for each in ids if (view := view_of(each, as_it_is.books, now))]
