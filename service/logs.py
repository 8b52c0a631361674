"""Logs go to standard error: JSON lines, or readable ones on a terminal."""

import asyncio
import atexit
import fcntl
import logging
import multiprocessing
import os
import select
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from types import SimpleNamespace
from typing import Any

import msgspec
import structlog
from structlog.typing import EventDict, Processor

MAX_UNWRITTEN_BYTES = 4 * 2**20
# The logger of this name has a line for each request. Those wait a moment, to be written together.
REQUESTS = "requests"
GATHER_S = 0.01
RETRY_S = 0.1
EXIT_WAIT_S = 1

_METHODS = ("debug", "info", "warning", "error", "critical", "exception")
_encode = msgspec.json.Encoder(enc_hook=repr).encode


def configure(level: str) -> None:
    on_terminal = sys.stderr.isatty()
    # Plain tracebacks, because rich ones print locals, which may hold a player's cards.
    readable = structlog.dev.ConsoleRenderer(
        exception_formatter=structlog.dev.plain_traceback, repr_native_str=True
    )
    as_text: list[Processor] = [lambda *line: readable(*line).encode(errors="replace")]
    as_json: list[Processor] = [_json]
    structlog.configure(
        processors=[_stamp, *(as_text if on_terminal else as_json)],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=_logger,
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_FromLibraries()], force=True)


def _logger(name: str | None = None) -> SimpleNamespace:
    write = _stderr.write_soon if name == REQUESTS else _stderr.write
    return SimpleNamespace(**dict.fromkeys(_METHODS, write))


def _stamp(logger: Any, level: str, line: EventDict) -> EventDict:
    line["level"] = level
    line["timestamp"] = datetime.now(UTC)
    return line


def _json(logger: Any, level: str, line: EventDict) -> bytes:
    if "exc_info" in line:
        line = structlog.processors.format_exc_info(logger, level, line)
    return _encode(line)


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
        self._dropped = 0
        self._lock = threading.RLock()
        # The loop that will call `flush`, if one has been asked to.
        self._flusher: asyncio.AbstractEventLoop | None = None

    def write(self, line: bytes) -> None:
        self._add(line)
        self.flush()

    def write_soon(self, line: bytes) -> None:
        self._add(line)
        self._flush_after(GATHER_S)

    def flush(self, wait_s: float = 0) -> None:
        with self._lock, suppress(OSError), self._among_workers():
            # A pipe that is ready takes this much whole, and without blocking.
            while self._unwritten and select.select([], [self._descriptor], [], wait_s)[1]:
                end = self._unwritten.rfind(b"\n", 0, select.PIPE_BUF) + 1 or select.PIPE_BUF
                del self._unwritten[: os.write(self._descriptor, self._unwritten[:end])]
        if self._unwritten:
            self._flush_after(RETRY_S)
        elif self._dropped:
            dropped, self._dropped = self._dropped, 0
            structlog.get_logger().warning("log lines dropped", count=dropped)
            self.flush(wait_s)

    def _add(self, line: bytes) -> None:
        with self._lock:
            if len(self._unwritten) < MAX_UNWRITTEN_BYTES:
                self._unwritten += line + b"\n"
            else:
                self._dropped += 1

    def _flush_after(self, delay_s: float) -> None:
        """In a thread with no event loop, the lines wait for the next line or for the exit."""
        if self._flusher is None or not self._flusher.is_running():
            with suppress(RuntimeError):
                self._flusher = asyncio.get_running_loop()
                self._flusher.call_later(delay_s, self._flush_when_due)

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
atexit.register(_stderr.flush, EXIT_WAIT_S)
