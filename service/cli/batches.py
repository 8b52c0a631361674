"""Cutting a log into requests that give the same result as its lines would, one by one."""

from collections.abc import Iterable, Iterator
from typing import Any, get_args

import msgspec
from msgspec import Raw, Struct, field

from domain.ledger.controls import Control
from domain.ledger.transfers import Transfer
from service.cli.lines import BadLine

# Half of what the service takes in one request.
BATCH_EVENTS = 5_000
BATCH_TRANSFERS = 500
BATCH_BYTES = 2 * 2**20

_READS_A_WALLET = ("join", "top_up")
_MOVES_NO_MONEY = ("eat", "discard", "pass")
_CONTROLS = [kind.__struct_config__.tag for kind in get_args(Control)]
_MAY_AWAIT_APPROVAL = [k.__struct_config__.tag for k in get_args(Transfer) if k.needs_approval]


class BatchFields(Struct, forbid_unknown_fields=True, gc=False):
    batch: str
    transfers: list[Raw]


class TransferLine(Struct, gc=False):
    number: int
    body: bytes
    may_await_approval: bool = False
    # It may need the money of the lines before it, and also have to wait itself.
    goes_alone: bool = False
    batch: BatchFields | None = None


class ControlLine(Struct, gc=False):
    number: int
    body: bytes


class EventLine(Struct, gc=False):
    number: int
    body: bytes
    table: str
    seq: int
    type: str

    @property
    def reads_a_wallet(self) -> bool:
        return self.type in _READS_A_WALLET


Line = TransferLine | ControlLine | EventLine


class _Kind(Struct, gc=False):
    type: Any = None
    entry: Any = None
    from_: Any = field(name="from", default=None)


class _Heading(Struct, gc=False):
    table: str
    seq: int
    type: str


# Values stay as they were written, for the service to judge.
_fields = msgspec.json.Decoder(dict[str, Raw])
_kind = msgspec.json.Decoder(_Kind)
_batch = msgspec.json.Decoder(BatchFields)
_heading = msgspec.json.Decoder(_Heading)


class Transfers:
    def __init__(self) -> None:
        self.lines: list[TransferLine] = []
        self._bytes = 0

    def takes(self, line: Line) -> bool:
        """The service carries on past a transfer that awaits approval, so those go apart."""
        return (
            isinstance(line, TransferLine)
            and not (line.goes_alone or self.lines[0].goes_alone)
            and line.may_await_approval == self.lines[0].may_await_approval
            and len(self.lines) < BATCH_TRANSFERS
            and self._bytes + len(line.body) <= BATCH_BYTES
        )

    def add(self, line: TransferLine) -> None:
        self.lines.append(line)
        self._bytes += len(line.body)


class Controls:
    """The service takes one in a request."""

    def __init__(self) -> None:
        self.lines: list[ControlLine] = []

    def takes(self, line: Line) -> bool:
        return False

    def add(self, line: ControlLine) -> None:
        self.lines.append(line)


class Events:
    def __init__(self) -> None:
        self.lines: list[EventLine] = []
        self._next_seqs: dict[str, int] = {}
        self._bytes = 0
        self._reads_a_wallet = False

    def takes(self, event: Line) -> bool:
        """The service carries on past a table that fails, so nothing after it may depend on it.

        Later events of the same table fail with it, as long as they are numbered on from it. Other
        tables can only feel it through a wallet, so a batch that reads one keeps to one table.
        """
        if not isinstance(event, EventLine):
            return False
        is_one_table = len(self._next_seqs) == 1 and event.table in self._next_seqs
        return (
            len(self.lines) < BATCH_EVENTS
            and self._bytes + len(event.body) <= BATCH_BYTES
            and self._next_seqs.get(event.table, event.seq) == event.seq
            and (is_one_table or not (self._reads_a_wallet or event.reads_a_wallet))
        )

    def add(self, event: EventLine) -> None:
        self.lines.append(event)
        self._next_seqs[event.table] = event.seq + 1
        self._bytes += len(event.body) + len(event.table.encode())
        self._reads_a_wallet |= event.reads_a_wallet


Batch = Transfers | Controls | Events
_BATCH_OF = {TransferLine: Transfers, ControlLine: Controls, EventLine: Events}


def batches(lines: Iterable[tuple[int, str]]) -> Iterator[Batch]:
    """A bad line is raised only after all that comes before it has been yielded."""
    batch: Any = None
    bad = None
    try:
        for number, text in lines:
            line = _parse(number, text)
            if not (batch and batch.takes(line)):
                if batch is not None:
                    yield batch
                batch = _BATCH_OF[type(line)]()
            batch.add(line)
    except BadLine as error:
        bad = error
    if batch is not None:
        yield batch
    if bad:
        raise bad


def parts_of(events: list[EventLine]) -> list[list[EventLine]]:
    """Runs of one table's events, as few as will keep the journal's entries in the lines' order."""
    parts: list[list[EventLine]] = []
    latest: dict[str, list[EventLine]] = {}
    for event in events:
        part = latest.get(event.table)
        if part is None or not (part is parts[-1] or event.type in _MOVES_NO_MONEY):
            part = latest[event.table] = []
            parts.append(part)
        part.append(event)
    return parts


def _parse(number: int, text: str) -> Line:
    try:
        fields = _fields.decode(text)
        if "batch" in fields:
            return TransferLine(number, text.encode(), goes_alone=True, batch=_batch.decode(text))
        if "seq" not in fields:
            kind = _kind.decode(text)
            if "table" not in fields or kind.type == "reversal":
                return _transfer_or_control(number, text.encode(), kind)
        heading = _heading.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadLine(
            number,
            f"{error}; write one JSON object a line: a transfer, a control, a batch with all its "
            "transfers, or an event with its table and seq",
        ) from None
    del fields["table"]
    body = msgspec.json.encode(fields)
    return EventLine(number, body, heading.table, heading.seq, heading.type)


def _transfer_or_control(number: int, body: bytes, kind: _Kind) -> TransferLine | ControlLine:
    if kind.type in _CONTROLS:
        return ControlLine(number, body)
    if kind.type == "reversal" and kind.entry is not None:
        raise BadLine(
            number,
            "an entry's number depends on what else the ledger holds, so a file may not reverse "
            'by "entry"; name the "transfer" by its id, or the "table" and "round"',
        )
    if kind.type == "send":
        return TransferLine(
            number, body, goes_alone=isinstance(kind.from_, dict) and "fund" in kind.from_
        )
    return TransferLine(number, body, kind.type in _MAY_AWAIT_APPROVAL)
