"""A copy of each restriction in the service's log, which outlives a restore of the database.

What was done in the console has no system that could send it again.
"""

from collections.abc import Iterable
from datetime import datetime

import msgspec
import structlog
from msgspec import Struct
from msgspec.structs import replace

from domain.ledger.controls import CloseAccount, Exclude, Freeze, SetLimit
from service.projections.records import decode_entry
from service.store.rows import MoneyRows

EVENT = "account restricted"

Restricting = Freeze | Exclude | SetLimit | CloseAccount

log = structlog.get_logger()


class Logged(Struct):
    control: Restricting
    posted_by: str
    recorded_at: datetime


def log_restrictions(rows: MoneyRows) -> None:
    """Without their reasons, which are free text. As warnings, so that a quiet log has them too."""
    controls = {row.entry for row in rows.accounts if row.by_control}
    for entry in [decode_entry(row.record) for row in rows.entries if row.entry in controls]:
        if not isinstance(control := entry.control, Restricting):
            continue
        reason = f"Made again after a restore. {entry.posted_by} first posted it as {control.id}"
        logged = Logged(replace(control, reason=reason), entry.posted_by, entry.recorded_at)
        log.warning(EVENT, **msgspec.to_builtins(logged))


def read_restrictions(lines: Iterable[bytes]) -> list[Logged]:
    """A log collector may have put its own text before each line."""
    mark = b'"event":' + msgspec.json.encode(EVENT)
    return [
        msgspec.json.decode(line[line.index(b"{") :], type=Logged) for line in lines if mark in line
    ]
