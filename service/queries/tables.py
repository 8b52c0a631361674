"""Tables, as callers see them. Reads go to the database, never to the writer's cache."""

import asyncio
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from domain.games import GAMES
from domain.ledger.money import Currency, Ordinal
from domain.table.rules import Rules
from domain.table.standings import standings
from domain.text import Id
from service.access.roles import Caller
from service.projections.inline.stream import PotMove, Stream
from service.queries.paging import Key, Order, Page, PageQuery, not_found, page
from service.store.connection import Connection, Database, Record, one_snapshot
from service.store.log import streams
from service.store.log.streams import END, Span, StoredTable
from service.store.reads import table_search

STALE_AFTER = timedelta(minutes=10)
MAX_IDLE_SECONDS = 10**9

Status = Literal["open", "closed"]
IdleSeconds = Annotated[
    int, Meta(ge=0, le=MAX_IDLE_SECONDS, description="Only tables with no event for this long.")
]
if TYPE_CHECKING:
    GameName = str
else:
    GameName = Literal[tuple(GAMES)]


class TablesQuery(PageQuery, kw_only=True):
    game: GameName | None = None
    status: Status | None = None
    currency: Currency | None = None
    score_only: bool | None = None
    player: Annotated[Id, Meta(description="Tables where they sit, or once sat.")] | None = None
    prefix: Annotated[Id, Meta(description="Only ids that start with this.")] | None = None
    opened_by: Annotated[Id, Meta(description="The name of the tables' host.")] | None = None
    idle_seconds: IdleSeconds | None = None
    stale: Annotated[bool, Meta(description="Funded, open and silent for ten minutes.")] = False


class OrderedQuery(PageQuery, kw_only=True):
    order: Order = "oldest_first"


class _Terms(Struct, kw_only=True):
    table: str
    game: str
    stake: int
    currency: str
    score_only: bool
    status: Status
    next_seq: int
    opened_by: str
    opened_at: datetime
    phase: Annotated[str | None, Meta(description="Of the round in progress, if there is one.")]


class TableSummary(_Terms, kw_only=True):
    last_event_at: datetime


class SeatView(Struct):
    seat: int
    player: str
    stack: int
    in_round: bool
    leaving: bool


class TableView(_Terms, kw_only=True):
    rules: Rules
    fee_bps: int
    seats: list[SeatView]
    stacks: dict[str, int]
    pot: int
    standings: Annotated[dict[str, int], Meta(description="Total net of all who have played.")]
    rounds: Annotated[int, Meta(description="How many rounds have ended.")]
    bao: list[str]


class PotView(Struct):
    table: str
    balance: int
    contributors: Annotated[dict[str, int], Meta(description="Who has how much in it now.")]
    items: list[PotMove]
    next: str | None


async def list_tables(database: Database, caller: Caller, query: TablesQuery) -> Page[TableSummary]:
    now, idle = datetime.now(UTC), query.idle_seconds
    wanted = table_search.TableFilter(
        after=query.position(Key),
        prefix=query.prefix,
        game=query.game,
        currency=query.currency,
        closed=None if query.status is None else query.status == "closed",
        score_only=query.score_only,
        player=query.player,
        opened_by=query.opened_by,
        idle_since=None if idle is None else now - timedelta(seconds=idle),
        silent_since=now - STALE_AFTER if query.stale else None,
        kept_by=caller.table_prefix,
    )
    rows = await database.run(lambda c: table_search.tables(c, wanted, query.limit + 1))
    phases = await _phases(database, [row for row in rows[: query.limit] if row["maybe_in_round"]])
    summaries = [
        TableSummary(
            table=row["table_id"],
            game=row["game"],
            stake=row["stake"],
            currency=row["currency"],
            score_only=row["score_only"],
            status="closed" if row["closed"] else "open",
            next_seq=row["next_seq"],
            opened_by=row["opened_by"],
            opened_at=row["opened_at"],
            phase=phases.get(row["table_id"]),
            last_event_at=row["last_event_at"],
        )
        for row in rows
    ]
    return page(summaries, query.limit, lambda summary: summary.table)


async def _phases(database: Database, rows: list[Record]) -> dict[str, str | None]:
    """Each table is folded as far as its row's `next_seq`, since no write stores a phase."""
    wanted = [Span(row["table_id"], 1, row["next_seq"], row["next_seq"] - 1) for row in rows]
    found = await database.run(lambda c: streams.spans(c, wanted)) if wanted else []
    phases = {}
    for span, stored in zip(wanted, found, strict=True):
        phases[span.table_id] = _folded(span.table_id, stored).table.phase
        # Writes go on between the tables of a long page.
        await asyncio.sleep(0)
    return phases


async def table_view(database: Database, caller: Caller, table_id: str) -> TableView:
    async def read(connection: Connection) -> tuple[Record, Stream, dict[str, int]]:
        async with one_snapshot(connection):
            row = await readable_table(connection, caller, table_id)
            bank = await streams.banked(connection, table_id)
            return row, await current(connection, table_id), bank

    row, stream, bank = await database.run(read)
    table = stream.table
    return TableView(
        table=table_id,
        game=stream.game.name,
        stake=table.stake,
        currency=table.currency,
        score_only=table.score_only,
        status="closed" if table.closed else "open",
        next_seq=table.next_seq,
        opened_by=stream.opened_by,
        opened_at=row["opened_at"],
        rules=table.rules,
        fee_bps=table.fee_bps,
        seats=[
            SeatView(seat.number, player, seat.stack, player in table.dealt, seat.leaving)
            for player, seat in table.seats.items()
        ],
        stacks=table.stacks,
        pot=sum(table.pot.values()),
        standings=standings(table, bank),
        rounds=table.rounds,
        phase=table.phase,
        bao=table.bao,
    )


async def pot_view(
    database: Database, caller: Caller, table_id: str, query: OrderedQuery
) -> PotView:
    after, newest_first = query.position(Ordinal), query.order == "newest_first"

    async def read(connection: Connection) -> tuple[Stream, list[bytes]]:
        async with one_snapshot(connection):
            await readable_table(connection, caller, table_id)
            moves = await streams.pot_moves(
                connection, table_id, after, query.limit + 1, newest_first
            )
            return await current(connection, table_id), moves

    stream, records = await database.run(read)
    moves = [msgspec.json.decode(record, type=PotMove) for record in records]
    listed, pot = page(moves, query.limit, lambda move: move.seq), stream.table.pot
    return PotView(table_id, sum(pot.values()), pot, listed.items, listed.next)


async def readable_table(connection: Connection, caller: Caller, table_id: str) -> Record:
    caller.require_table(table_id)
    row = await table_search.table(connection, table_id)
    if row is None:
        raise not_found(f"table {table_id}")
    caller.require_table(table_id, score_only=row["score_only"])
    return row


async def current(connection: Connection, table_id: str) -> Stream:
    [stored] = await streams.spans(connection, [Span(table_id, 1, END, END)])
    return _folded(table_id, stored)


def _folded(table_id: str, stored: StoredTable | None) -> Stream:
    if stored is None:
        raise not_found(f"table {table_id}")
    return Stream.at_end_of(table_id, stored)
