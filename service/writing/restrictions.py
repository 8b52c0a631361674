"""A copy of each restriction in the service's log, which outlives a restore of the database.

What was done in the console has no system that could send it again. So no restriction is
acknowledged until its line is written, not even as a duplicate: the first attempt may have
committed and then lost its connection.
"""

from collections.abc import Iterable
from datetime import datetime

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from domain.ledger.controls import CloseAccount, Exclude, Freeze, SetLimit
from domain.ledger.entries import Entry
from domain.refusal import TemporaryFailure
from service import logs

EVENT = "account restricted"

Restricting = Freeze | Exclude | SetLimit | CloseAccount


class Logged(Struct):
    control: Restricting
    posted_by: str
    recorded_at: datetime


async def log_restrictions(entries: Iterable[Entry]) -> None:
    """Without their reasons, which are free text."""
    for entry in entries:
        control = entry.control
        assert isinstance(control, Restricting)
        reason = f"Made again after a restore. {entry.posted_by} first posted it as {control.id}"
        logged = Logged(replace(control, reason=reason), entry.posted_by, entry.recorded_at)
        if not await logs.record(EVENT, **msgspec.to_builtins(logged)):
            raise TemporaryFailure(
                "log_unavailable",
                f"{control.type} {control.id} holds now, but the service cannot write its log, so "
                "a restore would lose it; tell the operator, and send it again with the same id",
            )


def read_restrictions(lines: Iterable[bytes]) -> list[Logged]:
    """A log collector may have put its own text before each line."""
    mark = b'"event":' + msgspec.json.encode(EVENT)
    return [
        msgspec.json.decode(line[line.index(b"{") :], type=Logged) for line in lines if mark in line
    ]
