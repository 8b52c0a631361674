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
from domain.refusal import Refusal, TemporaryFailure
from service.access.roles import Caller
from service.finance.opening_views import ROWS_IN_A_CHUNK, FileStatus
from service.finance.reading.shown import PlayerRow
from service.finance.remarks import remark
from service.pacing import is_busy, yield_to_writes
from service.store.connection import Record
from service.store.papers import opening_files
from service.store.papers.opening_files import EndedChunk
from service.wiring import Ledger

LOOK_EVERY_S = 2
FEWEST_ROWS = 12
# Other instances leave a file alone for this long. If two do post it, each row counts once.
LEASE = timedelta(seconds=2)

_woken = asyncio.Event()
_rows = msgspec.json.Decoder(list[PlayerRow])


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
                for file in await ledger.database.run(opening_files.unfinished):
                    await _finish(ledger, file)
        except Exception as error:
            # The rows stay queued for the next turn.
            if not isinstance(error, TemporaryFailure):
                structlog.get_logger().exception("opening balances could not be posted")


async def _finish(ledger: Ledger, file: Record) -> None:
    read, file_id = ledger.database.run, file["id"]
    if status_of(file) == "awaiting_approval":
        return
    try:
        if await enter(ledger, file) != "posted":
            return
    except Refusal:
        await read(partial(opening_files.drop_chunks, file_id=file_id))
        return
    if await read(partial(opening_files.claim, file_id=file_id, lease=LEASE)):
        await _Poster(ledger, file).post_all()


class _Poster:
    def __init__(self, ledger: Ledger, file: Record) -> None:
        self._ledger, self._file = ledger, file
        self._rows_at_once = FEWEST_ROWS

    async def post_all(self) -> None:
        """While one chunk is posted, the names of the one before it are stored."""
        ended: EndedChunk | None = None
        while True:
            posted, stored = await asyncio.gather(
                self._post_chunk(ended.number if ended else -1),
                self._end(ended),
                return_exceptions=True,
            )
            if isinstance(posted, BaseException):
                raise posted
            if stored is not None:
                raise stored
            if (ended := posted) is None:
                return

    async def _post_chunk(self, after: int) -> EndedChunk | None:
        file_id = self._file["id"]
        read = partial(opening_files.next_chunk, file_id=file_id, after=after)
        if (chunk := await self._ledger.database.run(read)) is None:
            return None
        rows, refused, at = _rows.decode(chunk["record"]), {}, 0
        while at < len(rows):
            posted, refusal = await self._post(
                rows[at : at + self._rows_at_once], chunk["attempts"]
            )
            at += posted
            if refusal is not None:
                why = remark("refused_later", player=rows[at].player, code=refusal.code)
                refused[rows[at].row] = msgspec.json.encode(why.at(rows[at].row))
                at += 1
            await self._share_the_writer()
        names = {row.player: row.name for row in rows if row.name and row.row not in refused}
        return EndedChunk(file_id, chunk["number"], len(rows) - len(refused), names, refused)

    async def _post(self, rows: list[PlayerRow], attempt: int) -> tuple[int, Refusal | None]:
        """How many were posted, and why the next was not."""
        file_id, currency = self._file["id"], self._file["currency"]
        openings = [
            Opening(f"{file_id}-{attempt}-{row.row}", row.player, row.amount, currency)
            for row in rows
        ]
        replies, refusal = await self._ledger.writer.post_commands(
            _uploader(self._file), openings, file=file_id
        )
        return len(replies), refusal

    async def _share_the_writer(self) -> None:
        """Other writes wait for our rows. So post few while there are any, and then slowly more."""
        if is_busy():
            self._rows_at_once = FEWEST_ROWS
            await yield_to_writes()
        else:
            self._rows_at_once = min(self._rows_at_once * 5 // 4, ROWS_IN_A_CHUNK)

    async def _end(self, chunk: EndedChunk | None) -> None:
        if chunk is not None:
            await self._ledger.database.run(
                partial(opening_files.end_chunk, chunk=chunk, lease=LEASE)
            )


def _uploader(file: Record) -> Caller:
    return Caller(file["key_id"], file["uploaded_by"], "finance")
