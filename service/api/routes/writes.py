"""Posting events and transfers."""

from collections.abc import Sequence
from typing import Annotated, Any, cast

from litestar import Response, post
from litestar.di import NamedDependency
from litestar.openapi import ResponseSpec
from litestar.params import JSONBody
from msgspec import Meta, Raw, Struct

from domain.ledger.batches import check_form
from domain.ledger.controls import Approve, Control
from domain.ledger.entries import Command
from domain.ledger.transfers import Transfer, TransferBatch, Transfers
from domain.refusal import Failure, Refusal
from domain.text import Id
from service.api.calls import Call, Requires
from service.api.openapi import examples
from service.api.raw import raw
from service.contract.decoding import checked_id
from service.contract.problems import Problem
from service.contract.replies import TableReply, TransferReply
from service.finance.opening import after_approval
from service.operations.host_rescue import HostRescue, HostRescued, rescue_host
from service.queries.paging import Query
from service.web.problems import problem
from service.writing.request import MAX_EVENTS

# Left as they came until the table's game is known.
Events = Annotated[
    Raw,
    Meta(
        extra_json_schema={
            "type": "array",
            "items": {"$ref": "#/components/schemas/Event"},
            "minItems": 1,
            "maxItems": MAX_EVENTS,
        }
    ),
]


class WriteQuery(Query, kw_only=True):
    dry_run: Annotated[bool, Meta(description="See the reply, and store nothing.")] = False


class EventsWriteQuery(WriteQuery, kw_only=True):
    live: Annotated[bool, Meta(description="Add the live round to each reply, for its host.")] = (
        False
    )


class TableEvents(Struct, forbid_unknown_fields=True, gc=False):
    """One table's events, numbered on from its `next_seq`."""

    events: Events


class TablePart(Struct, forbid_unknown_fields=True, gc=False):
    table: Id
    events: Events


class ManyTables(Struct, forbid_unknown_fields=True, gc=False):
    """Events for many tables. A table may come more than once."""

    tables: Annotated[list[TablePart], Meta(min_length=1, max_length=MAX_EVENTS)]


class TableProblem(Struct, gc=False):
    table: str
    error: Problem


class ManyReplies(Struct, gc=False):
    """An answer for each part of the request, in order."""

    tables: Annotated[
        list[Any],
        Meta(
            extra_json_schema={
                "items": {
                    "oneOf": [
                        {"$ref": "#/components/schemas/TableReply"},
                        {"$ref": "#/components/schemas/TableProblem"},
                    ]
                }
            }
        ),
    ]


class ManyTransfers(Struct, forbid_unknown_fields=True, gc=False):
    transfers: Transfers
    batch: Annotated[Id, Meta(description="An id, which makes them all or nothing.")] | None = None


class ManyTransfersReply(Struct, omit_defaults=True, gc=False):
    """The transfers that were carried out and, if it stopped short, why the next was not."""

    transfers: list[TransferReply]
    error: Problem | None = None


@raw("POST", "/v1/tables/{table:str}/events", "post events", examples=examples.TABLE_EVENTS)
async def post_table_events(
    call: Call, table: Id, query: EventsWriteQuery, body: TableEvents
) -> TableReply:
    """Post a table's events.

    All or nothing. 200 means that the events, their postings and every balance are durable. A
    retry, however late, gets the same reply but for `duplicates`.
    """
    reply = await call.ledger.tables.post_table(
        call.caller, table, body.events, dry_run=query.dry_run, live=query.live
    )
    return cast(TableReply, reply)  # or its JSON


@raw("POST", "/v1/events", "post events", examples=examples.MANY_TABLES)
async def post_events(call: Call, query: EventsWriteQuery, body: ManyTables) -> ManyReplies:
    """Post the events of many tables.

    Each table stands or falls alone, so look for `error` in each part of the reply.
    """
    parts, malformed = [], {}
    for place, part in enumerate(body.tables):
        try:
            parts.append((checked_id(part.table, "table"), part.events))
        except Refusal as refusal:
            malformed[place] = refusal
    answers = list(
        await call.ledger.tables.post_tables(
            call.caller, parts, dry_run=query.dry_run, live=query.live
        )
    )
    for place, refused in malformed.items():
        answers.insert(place, refused)
    return ManyReplies(
        [
            TableProblem(part.table, problem(answer)) if isinstance(answer, Failure) else answer
            for part, answer in zip(body.tables, answers, strict=True)
        ]
    )


@raw(
    "POST",
    "/v1/transfers",
    "post transfers",
    examples=examples.TRANSFERS,
    responses={
        202: ResponseSpec(TransferReply, description="It awaits approval, and has moved nothing.")
    },
)
async def post_transfer(
    call: Call, query: WriteQuery, body: Transfer
) -> TransferReply | Response[TransferReply]:
    """Move money away from the tables.

    The same `id` and content gets the first answer again, even if that was a refusal.
    """
    reply = await call.ledger.writer.post_command(call.caller, body, dry_run=query.dry_run)
    return Response(reply, status_code=202) if reply.status == "awaiting_approval" else reply


@raw("POST", "/v1/transfers/many", "post transfers", examples=examples.MANY_TRANSFERS)
async def post_transfers(call: Call, query: WriteQuery, body: ManyTransfers) -> ManyTransfersReply:
    """Post many transfers, in order.

    It stops at the first that the ledger refuses, and those before it stand, so look for `error`.
    One that awaits approval does not stop it, so look at each `status` too.

    With `batch`, they all post, or all await one approval, or `transfers` is empty and `error`
    names the one that was refused.
    """
    commands: Sequence[Command] = body.transfers
    if body.batch is not None:
        check_form(batch := TransferBatch(checked_id(body.batch, "batch"), body.transfers))
        commands = [batch]
    replies, refusal = await call.ledger.writer.post_commands(
        call.caller, commands, dry_run=query.dry_run
    )
    if body.batch is not None and replies:
        replies = replies[0].parts
    return ManyTransfersReply(replies, problem(refusal) if refusal else None)


@raw("POST", "/v1/controls", "post controls", examples=examples.CONTROLS)
async def post_control(call: Call, query: WriteQuery, body: Control) -> TransferReply:
    """Control an account, approve a transfer, review an exception or set the policy.

    A control is a journal entry with no postings. The same `id` and content gets the first answer
    again. Transfers and controls share their ids.
    """
    reply = await call.ledger.writer.post_command(call.caller, body, dry_run=query.dry_run)
    if isinstance(body, Approve) and not query.dry_run:
        file = await after_approval(call.ledger, body.transfer)
        reply.refused = [str(row) for row in file.refused] if file else []
    return reply


@post("/v1/rescue", guards=[Requires("rescue tables")], status_code=200, examples=examples.RESCUES)
async def post_rescue(
    call: NamedDependency[Call], params: NamedDependency[WriteQuery], data: JSONBody[HostRescue]
) -> HostRescued:
    """Rescue all of a dead game server's tables.

    A claimed round is settled, any other is voided, and each table is closed. To preview it, use
    `dry_run`. Then send the preview's `silent_since`: a table that has moved since is left alone.
    It is safe to send again, and then lists only the tables that were still open.
    """
    return await rescue_host(
        call.database, call.ledger.writer, call.caller, data, dry_run=params.dry_run
    )


HANDLERS = (
    post_table_events,
    post_events,
    post_transfer,
    post_transfers,
    post_control,
    post_rescue,
)
