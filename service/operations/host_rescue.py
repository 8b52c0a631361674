"""Rescuing all the tables of a game server that has died."""

from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from domain.ledger.postings import net_of
from domain.refusal import Failure, Refusal
from domain.table.events import Void
from domain.text import Id, Note, check_not_blank, read_id, read_note
from service.access.roles import Caller
from service.operations.rescue import rescue_of
from service.pacing import yield_to_writes
from service.projections.inline.stream import Stream
from service.queries.tables import MAX_IDLE_SECONDS, STALE_AFTER
from service.store.connection import Connection, Database
from service.store.log import streams
from service.store.log.streams import Span, StoredTable
from service.store.reads import table_search
from service.writing.request import MAX_EVENTS
from service.writing.writer import Writer

# A table takes two events at most.
TABLES_AT_ONCE = MAX_EVENTS // 2
_FOLDED_AT_ONCE = 50
USUAL_IDLE_S = int(STALE_AFTER.total_seconds())


class HostRescue(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """The open tables of one host that have been silent for long enough."""

    opened_by: Annotated[Id, Meta(description="The name of the dead server's key.")]
    reason: Note
    idle_seconds: Annotated[
        int, Meta(ge=1, le=MAX_IDLE_SECONDS, description="A live server may share the name.")
    ] = USUAL_IDLE_S
    silent_since: (
        Annotated[
            datetime,
            Meta(tz=True, description="From a preview, so that no table outside it is rescued."),
        ]
        | None
    ) = None

    def __post_init__(self) -> None:
        self.opened_by, self.reason = read_id(self.opened_by, "opened_by"), read_note(self.reason)


class RescuedTable(Struct, gc=False):
    table: str
    currency: str
    round: Annotated[
        Literal["settled", "voided"] | None, Meta(description="What became of the round in play.")
    ]
    net: Annotated[dict[str, int], Meta(description="Of a round that was settled.")]
    returned: Annotated[dict[str, int], Meta(description="What went to each wallet.")]
    auto_call: Annotated[str | None, Meta(description="Why its win was paid as xuông.")] = None


class TableLeft(Struct, gc=False):
    """`seq_conflict` says that the table moved during the call."""

    table: str
    code: str
    detail: str


class HostRescued(Struct):
    silent_since: Annotated[datetime, Meta(description="No table had an event after this time.")]
    tables: list[RescuedTable] = []
    left: list[TableLeft] = []


async def rescue_host(
    database: Database, writer: Writer, caller: Caller, asked: HostRescue, *, dry_run: bool
) -> HostRescued:
    """A table that moves is no longer silent, so the same `silent_since` can only find fewer."""
    caller.require("rescue tables")
    check_not_blank(asked.reason)
    since = datetime.now(UTC) - timedelta(seconds=asked.idle_seconds)
    done = HostRescued(min(since, asked.silent_since or since))
    wanted = table_search.TableFilter(
        opened_by=asked.opened_by, closed=False, idle_since=done.silent_since
    )
    while found := await database.run(partial(_silent_tables, wanted=wanted)):
        plans, parts = [], []
        for count, (table_id, stored) in enumerate(found, start=1):
            try:
                plan, events = _plan(Stream.at_end_of(table_id, stored), asked.reason)
            except Refusal as refusal:
                done.left.append(TableLeft(table_id, refusal.code, refusal.detail))
            else:
                plans.append(plan)
                parts.append((table_id, events))
            if count % _FOLDED_AT_ONCE == 0:
                await yield_to_writes()
        answers = await writer.post_tables(caller, parts, dry_run=dry_run)
        for plan, answer in zip(plans, answers, strict=True):
            if not isinstance(answer, Failure):
                if plan.round == "settled":
                    result = answer.rounds[0]
                    plan.net, plan.auto_call = result.net, getattr(result, "auto_call", None)
                done.tables.append(plan)
            elif answer.seq is None:
                # It is not about this table: the database is away, or the clock is wrong.
                raise answer
            else:
                done.left.append(TableLeft(plan.table, answer.code, answer.detail))
        if len(found) < TABLES_AT_ONCE:
            break
        wanted.after = found[-1][0]
    return done


async def _silent_tables(
    connection: Connection, wanted: table_search.TableFilter
) -> list[tuple[str, StoredTable]]:
    """Each as it was when it was found silent, so that a later event conflicts with the rescue."""
    rows = await table_search.tables(connection, wanted, TABLES_AT_ONCE)
    spans = [Span(row["table_id"], 1, row["next_seq"], row["next_seq"] - 1) for row in rows]
    logs = await streams.spans(connection, spans) if spans else []
    return [(span.table_id, log) for span, log in zip(spans, logs, strict=True) if log]


def _plan(stream: Stream, reason: str) -> tuple[RescuedTable, Raw]:
    rescue = rescue_of(stream, reason, keep_open=False)
    to_wallets = [posting for posting in rescue.postings if posting.account == "wallet"]
    returned = {} if stream.table.score_only else net_of(to_wallets)
    plan = RescuedTable(stream.id, stream.table.currency, None, {}, returned)
    if len(rescue.events) > 1:
        plan.round = "voided" if isinstance(rescue.events[0], Void) else "settled"
    return plan, Raw(msgspec.json.encode(rescue.events))
