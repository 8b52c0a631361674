"""Checking a restored database. It looks only at the journal's end, so any size takes as long."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from service.audit.links import AuditError, Checkpoint
from service.projections.chain import GENESIS, link
from service.store.connection import Connection
from service.store.log import tail


class End(NamedTuple):
    checkpoint: Checkpoint
    recorded_at: datetime | None


async def check_head(connection: Connection, checkpoints: Collection[Checkpoint]) -> End:
    """The head must be the journal's last link, and that must follow from the one before it."""
    head = await tail.head(connection)
    last = await tail.last_links(connection, 2)
    before = last[1].hash if len(last) > 1 else GENESIS
    found = (last[0].entry, link(before, last[0].record)) if last else (0, GENESIS)
    if found != (head.entry, head.hash):
        raise AuditError(f"the journal's head, at entry {head.entry}, does not match its log")
    for entry, wanted in checkpoints:
        if entry > head.entry:
            raise AuditError(
                f"the checkpoint is at entry {entry}, and the backup ends at entry {head.entry}"
            )
        if await _hash_of(connection, entry) != wanted:
            raise AuditError(
                f"entry {entry} does not have the checkpoint's hash, so the history up to it was "
                "rewritten, or the checkpoint is from another ledger"
            )
    checkpoint = Checkpoint(head.entry, await _hash_of(connection, head.entry))
    return End(checkpoint, head.recorded_at if head.entry else None)


async def _hash_of(connection: Connection, entry: int) -> str:
    return (await tail.hash_of(connection, entry) or GENESIS).hex()
