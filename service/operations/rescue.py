"""Rescuing an abandoned table: ending its round, closing it, or both."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from domain.ledger.postings import Posting
from domain.table.events import Close, Event, Void
from domain.table.facts import Facts
from service.access.roles import Caller
from service.projections.inline.stream import Stream
from service.queries.tables import current
from service.store.connection import Database
from service.writing.writer import Writer


class Rescue(Struct):
    """The events are numbered, so posting them twice, or after the table has moved, is harmless."""

    events: list[Event]
    postings: list[Posting]


async def plan_rescue(
    database: Database,
    writer: Writer,
    caller: Caller,
    table_id: str,
    reason: str,
    *,
    keep_open: bool,
) -> Rescue:
    """Stores nothing."""
    caller.require("rescue tables")
    stream = await database.run(lambda connection: current(connection, table_id))
    rescue = rescue_of(stream, reason, keep_open=keep_open)
    await writer.post_table(caller, table_id, Raw(msgspec.json.encode(rescue.events)), dry_run=True)
    return rescue


def rescue_of(stream: Stream, reason: str, *, keep_open: bool) -> Rescue:
    """A claimed round is settled, and any other is voided. It moves the stream on."""
    game, table, rescue = stream.game, stream.table, Rescue([], [])
    if table.is_claimed:
        [settle] = [kind for kind in game.steps if kind.settles_claim]
        # With no close to follow, only the settlement can carry the reason.
        said: dict[str, Any] = {"reason": reason} if keep_open else {}
        rescue.events.append(settle(table.next_seq, **said))
    elif table.dealt:
        rescue.events.append(Void(table.next_seq, reason))
    if not (keep_open and rescue.events):
        rescue.events.append(Close(table.next_seq + len(rescue.events), reason))
    for event in rescue.events:
        ruling = game.decide(table, event, Facts())
        game.evolve(table, event, ruling)
        rescue.postings += ruling.postings if ruling else []
    return rescue
