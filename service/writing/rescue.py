"""Rescuing an abandoned table: voiding its round, closing it, or both."""

import msgspec
from msgspec import Raw, Struct

from domain.ledger.postings import Posting
from domain.table.events import Close, Event, Void
from domain.table.facts import Facts
from service.access.roles import Caller
from service.queries.tables import current
from service.store.connection import Database
from service.writing.request import Post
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
    """Stores nothing. A dry run's reply has no postings, so they are folded here."""
    caller.require("rescue tables")
    stream = await database.read(lambda connection: current(connection, table_id))
    table, rescue = stream.table, Rescue([], [])
    kinds: list[type[Void | Close]] = [Void] if table.dealt else []
    for kind in kinds if keep_open and kinds else [*kinds, Close]:
        event = kind(table.next_seq, reason)
        ruling = stream.game.decide(table, event, Facts())
        stream.game.evolve(table, event, ruling)
        rescue.events.append(event)
        rescue.postings += ruling.postings if ruling else []
    await writer.post(Post(caller, table_id, Raw(msgspec.json.encode(rescue.events)), True))
    return rescue
