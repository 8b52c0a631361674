"""Sending a log's lines to the service, and keeping count of what it has stored."""

import time
from collections.abc import Iterable
from typing import TypeVar

import httpx
import msgspec
from msgspec import Raw, Struct

from service.cli.batches import EventLine, Events, TransferLine, Transfers, parts_of
from service.cli.lines import BadLine

T = TypeVar("T")

ATTEMPTS = 8
FIRST_PAUSE_S = 0.25
LONGEST_PAUSE_S = 10

_TRY_AGAIN = (502, 503, 504)


class Unsent(Exception):
    """The service cannot be used, through no fault of the line's."""


class _Problem(Struct):
    code: str
    detail: str
    status: int = 0
    field: str | None = None

    def of(self, line: TransferLine | EventLine) -> BadLine:
        at_fault = f"{self.code}, {self.field}" if self.field else self.code
        return BadLine(line.number, f"{self.detail} ({at_fault})")


class _TransferReply(Struct):
    duplicate: bool


class _TransfersReply(Struct):
    transfers: list[_TransferReply]
    error: _Problem | None = None


class _TableReply(Struct):
    duplicates: int = 0
    error: _Problem | None = None


class _EventsReply(Struct):
    tables: list[_TableReply]


class Sender:
    def __init__(self, client: httpx.Client) -> None:
        self._client = client
        self._has_answered = False
        self.transfers = 0
        self.events = 0
        self.duplicates = 0
        # The lines of the latest request, by whether the service is known to hold them.
        self.stored: list[int] = []
        self.unconfirmed: set[int] = set()

    def send(self, batch: Transfers | Events) -> None:
        self.stored, self.unconfirmed = [], {line.number for line in batch.lines}
        if isinstance(batch, Transfers):
            self._send_transfers(batch.lines)
        else:
            self._send_events(batch.lines)

    def _send_transfers(self, transfers: list[TransferLine]) -> None:
        body = msgspec.json.encode({"transfers": [Raw(line.body) for line in transfers]})
        reply = self._request("v1/transfers/many", body, _TransfersReply)
        if isinstance(reply, _Problem):
            if len(transfers) == 1:
                reply.field = (reply.field or "").partition(".")[2]
                raise reply.of(transfers[0])
            # A malformed one fails them all. Halving stores all that comes before it.
            self._send_transfers(transfers[: len(transfers) // 2])
            self._send_transfers(transfers[len(transfers) // 2 :])
            return
        self._confirm(transfers[: len(reply.transfers)])
        duplicates = sum(answer.duplicate for answer in reply.transfers)
        self.duplicates += duplicates
        self.transfers += len(reply.transfers) - duplicates
        if reply.error:
            raise reply.error.of(transfers[len(reply.transfers)])

    def _confirm(self, lines: Iterable[TransferLine | EventLine]) -> None:
        numbers = [line.number for line in lines]
        self.stored += numbers
        self.unconfirmed.difference_update(numbers)

    def _send_events(self, events: list[EventLine]) -> None:
        attempt = 0
        while problems := self._offer(events):
            events = [event for event in events if event.number in self.unconfirmed]
            if passing := [problem for problem in problems if problem.status in _TRY_AGAIN]:
                _pause(attempt := attempt + 1, passing[0].detail)
            elif len(events) == 1:
                raise problems[0].of(events[0])
            else:
                # A part is all or nothing. Halving stores all that comes before the first culprit.
                self._send_events(events[: len(events) // 2])
                self._send_events(events[len(events) // 2 :])
                return

    def _offer(self, events: list[EventLine]) -> list[_Problem]:
        """Post them in one request, and return why any of its parts failed."""
        parts = parts_of(events)
        tables = [{"table": p[0].table, "events": [Raw(e.body) for e in p]} for p in parts]
        reply = self._request("v1/events", msgspec.json.encode({"tables": tables}), _EventsReply)
        if isinstance(reply, _Problem):
            return [reply]
        problems = []
        for part, answer in zip(parts, reply.tables, strict=True):
            if answer.error:
                problems.append(answer.error)
                continue
            self._confirm(part)
            self.duplicates += answer.duplicates
            self.events += len(part) - answer.duplicates
        return problems

    def _request(self, path: str, body: bytes, shape: type[T]) -> T | _Problem:
        response = self._post(path, body)
        try:
            if response.is_success:
                return msgspec.json.decode(response.content, type=shape)
            problem = msgspec.json.decode(response.content, type=_Problem)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise Unsent(
                f"the answer ({response.status_code}) is not a ledger's; check --url"
            ) from None
        if response.status_code == 401:
            raise Unsent(f"the service refuses CHAN_LEDGER_KEY: {problem.detail}")
        if response.status_code in (404, 405):
            raise Unsent(f"there is no /{path} at this address; check --url")
        if response.is_server_error:
            raise Unsent(f"the service failed: {problem.detail}")
        return problem

    def _post(self, path: str, body: bytes) -> httpx.Response:
        """Sending again is safe, since a transfer's id and an event's seq take effect once."""
        attempt = 0
        while True:
            attempt += 1
            try:
                response = self._client.post(path, content=body)
            except httpx.RequestError as error:
                if isinstance(error, httpx.ConnectError) and not self._has_answered:
                    raise Unsent(
                        f"cannot connect ({error}); start `chan-ledger serve`, or check --url"
                    ) from None
                _pause(attempt, str(error) or "no answer")
                continue
            self._has_answered = True
            if response.status_code not in _TRY_AGAIN:
                return response
            asked = response.headers.get("Retry-After", "")
            _pause(
                attempt, f"status {response.status_code}", int(asked) if asked.isdecimal() else 0
            )


def _pause(attempt: int, cause: str, asked_s: int = 0) -> None:
    if attempt >= ATTEMPTS:
        raise Unsent(f"the service is still unavailable after {ATTEMPTS} tries ({cause})")
    time.sleep(min(max(asked_s, FIRST_PAUSE_S * 2 ** (attempt - 1)), LONGEST_PAUSE_S))
