"""Posting the rows of opening balances that are queued, in the background.

The queue is in the database, so any instance finishes a file that another took in or left.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from functools import partial

import msgspec
import structlog

from domain.ledger.transfers import Opening, OpeningFile
from domain.refusal import Refusal
from service.access.roles import Caller
from service.batcher import give_way
from service.contract.problems import STATUS_OF
from service.finance.opening_views import FileStatus, OpeningRow
from service.finance.remarks import remark
from service.store import opening_files
from service.store.connection import Record
from service.store.opening_files import EndedChunk
from service.wiring import Ledger

LOOK_EVERY_S = 2
# Other instances leave a file alone for this long. If two do post it, each row counts once.
LEASE = timedelta(seconds=2)

_woken = asyncio.Event()
_rows = msgspec.json.Decoder(list[OpeningRow])


def status_of(file: Record) -> FileStatus:
    if file["is_rejected"]:
        return "rejected"
    if file["waits"]:
        return "awaiting_approval"
    return "posting" if file["has_rows"] else "posted"


def wake() -> None:
    _woken.set()


@asynccontextmanager
async def running(ledger: Ledger) -> AsyncIterator[None]:
    watch = asyncio.create_task(_watch(ledger))
    try:
        yield
    finally:
        watch.cancel()


async def enter(ledger: Ledger, file: Record) -> str:
    """Post the transfer that stands for the file, and return its status.

    If its id is taken by a transfer of another sum, this is refused: that approval is not ours.
    """
    transfer = OpeningFile(file["id"], file["count"], file["amount"], file["currency"])
    return (await ledger.writer.post_command(_uploader(file), transfer)).status


async def _watch(ledger: Ledger) -> None:
    while True:
        with suppress(TimeoutError):
            await asyncio.wait_for(_woken.wait(), LOOK_EVERY_S)
        _woken.clear()
        try:
            if not ledger.database.is_down:
                for file in await ledger.database.read(opening_files.unfinished):
                    await _finish(ledger, file)
        except Exception as error:
            # The rows stay queued for the next turn.
            if not (isinstance(error, Refusal) and _is_passing(error)):
                structlog.get_logger().exception("opening balances could not be posted")


async def _finish(ledger: Ledger, file: Record) -> None:
    read, file_id = ledger.database.read, file["id"]
    if status_of(file) == "awaiting_approval":
        return
    try:
        if await enter(ledger, file) != "posted":
            return
    except Refusal as refusal:
        if _is_passing(refusal):
            raise
        await read(partial(opening_files.drop_chunks, file_id=file_id))
        return
    if not await read(partial(opening_files.claim, file_id=file_id, lease=LEASE)):
        return
    while chunk := await read(partial(opening_files.first_chunk, file_id=file_id)):
        rows = _rows.decode(chunk["record"])
        refused = await _post(ledger, file, chunk["attempts"], rows)
        opened = [row for row in rows if row.row not in refused]
        names = {row.player: row.name for row in opened if row.name}
        ended = EndedChunk(file_id, chunk["number"], len(opened), names, refused)
        await read(partial(opening_files.end_chunk, chunk=ended, lease=LEASE))
        await give_way()


async def _post(
    ledger: Ledger, file: Record, attempt: int, rows: list[OpeningRow]
) -> dict[int, bytes]:
    """Returns why, for each row that is refused."""
    file_id, refused = file["id"], {}
    while rows:
        openings = [
            Opening(f"{file_id}-{attempt}-{row.row}", row.player, row.amount, file["currency"])
            for row in rows
        ]
        replies, refusal = await ledger.writer.post_commands(
            _uploader(file), openings, file=file_id
        )
        if refusal is None:
            break
        if _is_passing(refusal):
            raise refusal
        row, *rows = rows[len(replies) :]
        why = remark("refused_later", player=row.player, code=refusal.code)
        refused[row.row] = msgspec.json.encode(why.at(row.row))
    return refused


def _uploader(file: Record) -> Caller:
    return Caller(file["key_id"], file["uploaded_by"], "finance")


def _is_passing(refusal: Refusal) -> bool:
    return STATUS_OF.get(refusal.code) == 503
