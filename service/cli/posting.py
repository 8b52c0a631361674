"""Which of a log's lines are stored, and which is to blame for a refusal."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from msgspec import Raw

from chan_ledger_client import BlockingLedger, Refused
from service.cli.batches import (
    Batch,
    ControlLine,
    Controls,
    EventLine,
    Line,
    TransferLine,
    Transfers,
    parts_of,
)
from service.cli.lines import BadLine

L = TypeVar("L", bound=Line)

# These refuse the key or the address, whatever the line.
_NO_FAULT_OF_A_LINE = (401, 404, 405)


class AwaitsApproval(Exception):
    """The line could depend on money that has not moved, and a refusal would use up its id."""

    def __init__(self, number: int) -> None:
        super().__init__(f"line {number} and those after it were not sent")


class Posting:
    def __init__(self, ledger: BlockingLedger) -> None:
        self._ledger = ledger
        self.transfers = 0
        self.controls = 0
        self.events = 0
        self.duplicates = 0
        # The lines whose transfers await approval.
        self.awaiting: list[int] = []
        # The lines of the latest batch, by whether the service is known to hold them.
        self.stored: list[int] = []
        self.unconfirmed: set[int] = set()

    def send(self, batch: Batch) -> None:
        if self.awaiting and not (
            isinstance(batch, Transfers) and batch.lines[0].may_await_approval
        ):
            raise AwaitsApproval(batch.lines[0].number)
        self.stored, self.unconfirmed = [], {line.number for line in batch.lines}
        if isinstance(batch, Transfers):
            self._send_until_refused(batch.lines, self._send_transfers)
        elif isinstance(batch, Controls):
            self._send_until_refused(batch.lines, self._send_controls)
        else:
            self._send_until_refused(batch.lines, self._send_events)

    def _send_until_refused(self, lines: list[L], send: Callable[[list[L]], None]) -> None:
        """One bad line can fail many. Halving stores all that come before the first."""
        try:
            send(lines)
        except Refused as refused:
            if refused.status in _NO_FAULT_OF_A_LINE:
                raise
            if len(lines) == 1:
                raise _blamed(lines[0], refused) from None
            left = [line for line in lines if line.number in self.unconfirmed]
            for half in filter(None, (left[: len(left) // 2], left[len(left) // 2 :])):
                self._send_until_refused(half, send)

    def _send_transfers(self, lines: list[TransferLine]) -> None:
        if batch := lines[0].batch:
            answers = self._ledger.transfer_many(batch.transfers, batch=batch.batch)
            lines = lines * len(answers)
        else:
            answers = self._ledger.transfer_many([Raw(line.body) for line in lines])
        for line, answer in zip(lines, answers, strict=False):
            if isinstance(answer, Refused):
                raise _blamed(line, answer)
            if answer.status == "awaiting_approval":
                self._confirm([line], 0)
                self.awaiting.append(line.number)
            else:
                self._confirm([line], answer.duplicate)
                self.transfers += not answer.duplicate

    def _send_controls(self, lines: list[ControlLine]) -> None:
        for line in lines:
            answer = self._ledger.control(Raw(line.body))
            self._confirm([line], answer.duplicate)
            self.controls += not answer.duplicate

    def _send_events(self, lines: list[EventLine]) -> None:
        parts = parts_of(lines)
        answers = self._ledger.post_many((p[0].table, [Raw(e.body) for e in p]) for p in parts)
        for part, answer in zip(parts, answers, strict=True):
            if not isinstance(answer, Refused):
                self._confirm(part, answer.duplicates)
                self.events += len(part) - answer.duplicates
        for answer in answers:
            if isinstance(answer, Refused):
                raise answer

    def _confirm(self, lines: Iterable[Line], duplicates: int) -> None:
        numbers = [line.number for line in lines]
        self.stored += numbers
        self.unconfirmed.difference_update(numbers)
        self.duplicates += duplicates


def _blamed(line: Line, refused: Refused) -> BadLine:
    field = refused.field or ""
    if not getattr(line, "batch", None):
        field = field.removeprefix("transfers[0]").lstrip(".")
    at_fault = f"{refused.code}, {field}" if field else refused.code
    return BadLine(line.number, f"{refused.detail} ({at_fault})")
