"""Logs go to standard error: JSON lines, or readable ones on a terminal."""

import logging
import sys
from datetime import UTC, datetime
from typing import Any

import msgspec
import structlog
from structlog.typing import EventDict, Processor

_encode = msgspec.json.Encoder(enc_hook=repr).encode


def configure(level: str) -> None:
    on_terminal = sys.stderr.isatty()
    # Plain tracebacks, because rich ones print locals, which may hold a player's cards.
    readable = structlog.dev.ConsoleRenderer(
        exception_formatter=structlog.dev.plain_traceback, repr_native_str=True
    )
    as_json: list[Processor] = [structlog.processors.format_exc_info, _json]
    structlog.configure(
        processors=[_stamp, *([readable] if on_terminal else as_json)],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=(
            structlog.WriteLoggerFactory(sys.stderr)
            if on_terminal
            else structlog.BytesLoggerFactory(sys.stderr.buffer)
        ),
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_FromLibraries()], force=True)


def _stamp(logger: Any, level: str, line: EventDict) -> EventDict:
    line["level"] = level
    line["timestamp"] = datetime.now(UTC)
    return line


def _json(logger: Any, level: str, line: EventDict) -> bytes:
    return _encode(line)


class _FromLibraries(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        structlog.get_logger().log(
            record.levelno, record.getMessage(), logger=record.name, exc_info=record.exc_info
        )
