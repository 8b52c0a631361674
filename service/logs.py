"""Logs go to standard error: JSON lines, or readable ones on a terminal."""

import asyncio
import atexit
import fcntl
import logging
import multiprocessing
import os
import select
import stat
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from types import SimpleNamespace
from typing import Any

import msgspec
import structlog
from msgspec import UNSET, UnsetType
from structlog.typing import EventDict

MAX_UNWRITTEN_BYTES = 4 * 2**20
# Requests' lines wait so long, to be rendered and written together.
GATHER_S = 0.01
RETRY_S = 0.1
EXIT_WAIT_S = 1
RECORD_WAIT_S = 2

_METHODS = ("debug", "info", "warning", "error", "critical", "exception")
_encoder = msgspec.json.Encoder(enc_hook=repr)
# Plain tracebacks, because rich ones print locals, which may hold a player's cards.
_readable = structlog.dev.ConsoleRenderer(
    exception_formatter=structlog.dev.plain_traceback, repr_native_str=True
)


class RequestLine(msgspec.Struct, gc=False):
    request_id: str
    method: str
    path: str
    status: int
    ms: float
    key: str | None
    key_id: int | None
    code: str | None
    timestamp: datetime
    address: str | None
    # What proxies say of the caller. A caller can put false addresses before the true ones.
    forwarded_for: list[str] | UnsetType = UNSET
    trace_id: str | UnsetType = UNSET
    # The ids that the query asked about, by their kind.
    about: dict[str, object] | UnsetType = UNSET
    event: str = "request"
    level: str = "info"


_requests: list[RequestLine] = []


def request(line: RequestLine) -> None:
    if not _requests:
        asyncio.get_running_loop().call_later(GATHER_S, _log_requests)
    _requests.append(line)


async def record(event: str, **fields: object) -> bool:
    """For a line that programs depend on: JSON, at any log level. True once it is written."""
    line = _stamp(None, "warning", {**fields, "event": event})
    return await _stderr.deliver(_as_json(None, "warning", line))


def flush() -> None:
    """For a process that is ending. A worker ends by a signal, and so runs no exit handler."""
    _log_requests()
    _stderr.flush(EXIT_WAIT_S)


def _log_requests() -> None:
    """One call to structlog for each line would cost more than a move's rules."""
    if lines := _requests.copy():
        _requests.clear()
        structlog.get_logger().info("requests", lines=lines)


def configure(level: str) -> None:
    structlog.configure(
        processors=[_stamp, _as_text if sys.stderr.isatty() else _as_json],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda: SimpleNamespace(**dict.fromkeys(_METHODS, _stderr.write)),
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_FromLibraries()], force=True)


def _stamp(logger: Any, level: str, line: EventDict) -> EventDict:
    line["level"] = level
    line["timestamp"] = datetime.now(UTC)
    return line


def _as_json(logger: Any, level: str, line: EventDict) -> bytes:
    if "exc_info" in line:
        line = structlog.processors.format_exc_info(logger, level, line)
    return _encoder.encode_lines(line.get("lines", [line]))


def _as_text(logger: Any, level: str, line: EventDict) -> bytes:
    lines = msgspec.to_builtins(line["lines"]) if "lines" in line else [line]
    text = "".join([f"{_readable(logger, level, each)}\n" for each in lines])
    return text.encode(errors="replace")


class _FromLibraries(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        structlog.get_logger().log(
            record.levelno, record.getMessage(), logger=record.name, exc_info=record.exc_info
        )


class _Output:
    """It never waits and never raises, so a full or unread log cannot stop the service.

    Lines that cannot be written wait, up to a limit. Further lines are dropped, and the log says
    how many when it can be written again.
    """

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._unwritten = bytearray()
        self._accepted = 0
        self._dropped = 0
        self._lock = threading.RLock()
        # The loop that will call `flush`, if one has been asked to.
        self._flusher: asyncio.AbstractEventLoop | None = None

    def write(self, lines: bytes) -> int | None:
        """Returns where the lines end in the log, or None if they are dropped."""
        end = None
        with self._lock:
            if len(self._unwritten) < MAX_UNWRITTEN_BYTES:
                self._unwritten += lines
                end = self._accepted = self._accepted + len(lines)
            else:
                self._dropped += lines.count(b"\n")
        self.flush()
        return end

    async def deliver(self, lines: bytes) -> bool:
        """Whether they have left the process and, if the log is a file, reached the disk."""
        if (end := self.write(lines)) is None:
            return False
        try:
            async with asyncio.timeout(RECORD_WAIT_S):
                while self._accepted - len(self._unwritten) < end:  # noqa: ASYNC110
                    await asyncio.sleep(GATHER_S)
            if stat.S_ISREG(os.fstat(self._descriptor).st_mode):
                await asyncio.to_thread(os.fsync, self._descriptor)
        except OSError:  # which a timeout is, too
            return False
        return True

    def flush(self, wait_s: float = 0) -> None:
        with self._lock, suppress(OSError), self._among_workers():
            # A pipe that is ready takes this much whole, and without blocking.
            while self._unwritten and select.select([], [self._descriptor], [], wait_s)[1]:
                end = self._unwritten.rfind(b"\n", 0, select.PIPE_BUF) + 1 or select.PIPE_BUF
                del self._unwritten[: os.write(self._descriptor, self._unwritten[:end])]
        if self._unwritten:
            self._flush_later()
        elif self._dropped:
            dropped, self._dropped = self._dropped, 0
            structlog.get_logger().warning("log lines dropped", count=dropped)
            self.flush(wait_s)

    def _flush_later(self) -> None:
        """In a thread with no event loop, the lines wait for the next line or for the exit."""
        if self._flusher is None or not self._flusher.is_running():
            with suppress(RuntimeError):
                self._flusher = asyncio.get_running_loop()
                self._flusher.call_later(RETRY_S, self._flush_when_due)

    def _flush_when_due(self) -> None:
        self._flusher = None
        self.flush()

    @contextmanager
    def _among_workers(self) -> Iterator[None]:
        """Or another worker could fill the pipe between the check and the write."""
        with ExitStack() as stack:
            if multiprocessing.parent_process():
                with suppress(OSError):  # not every kind of file can be locked
                    fcntl.lockf(self._descriptor, fcntl.LOCK_EX)
                    stack.callback(fcntl.lockf, self._descriptor, fcntl.LOCK_UN)
            yield


_stderr = _Output(2)
atexit.register(flush)
