"""Forwarding parts to another worker."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NoReturn

from msgspec import Raw, msgpack

from domain.refusal import Failure, Refusal, TemporaryFailure
from service.access.roles import Caller
from service.contract.problems import STATUS_OF
from service.routing.channel import HEARTBEAT_S, Channel
from service.routing.messages import Answered, Forwarded, Refused

RECONNECT_S = 0.25
SILENT_S = 4 * HEARTBEAT_S

_Answers = list[bytes | Refused] | None
_NO_ANSWER = Refused("reply_dropped", "a worker stopped answering; send the same request again")

_decoder = msgpack.Decoder(list[Answered])


class Peer:
    def __init__(self, address: Path) -> None:
        self._address = address
        self._channel: Channel[Forwarded, Answered] | None = None
        self._numbers = count()
        # Each request's answers, and how many parts it has.
        self._waiting: dict[int, tuple[asyncio.Future[_Answers], int]] = {}
        self._loop = asyncio.get_running_loop()

    async def post(
        self, caller: Caller, parts: Sequence[tuple[str, Raw]], live: bool
    ) -> list[Raw | Failure] | None:
        """None leaves the parts to the caller. A worker that has died may have stored them."""
        if self._channel is None:
            return None
        future: asyncio.Future[_Answers] = self._loop.create_future()
        self._waiting[number := next(self._numbers)] = future, len(parts)
        sent = [(table_id, memoryview(events)) for table_id, events in parts]
        self._channel.send(Forwarded(number, caller, sent, live))
        answers = await future
        return None if answers is None else list(map(_as_received, answers))

    async def stay_connected(self) -> NoReturn:
        while True:
            with suppress(OSError):
                reader, writer = await asyncio.open_unix_connection(self._address)
                await self._use(Channel(reader, writer, _decoder))
            await asyncio.sleep(RECONNECT_S)

    async def _use(self, channel: Channel[Forwarded, Answered]) -> None:
        """From its first heartbeat, until it closes or falls silent."""
        try:
            async with asyncio.timeout(None) as silence:
                async for replies in channel.received():
                    self._channel = channel
                    silence.reschedule(self._loop.time() + SILENT_S)
                    for reply in replies:
                        self._settle(reply.number, reply.answers)
        except TimeoutError:
            # It may yet wake and store these parts, so no other answer to them would be final.
            for number, (_, size) in list(self._waiting.items()):
                self._settle(number, [_NO_ANSWER] * size)
        finally:
            self._channel = None
            channel.close()
            for number in list(self._waiting):
                self._settle(number, None)

    def _settle(self, number: int, answers: _Answers) -> None:
        future, _ = self._waiting.pop(number)
        if not future.cancelled():
            future.set_result(answers)


def _as_received(answer: bytes | Refused) -> Raw | Failure:
    if isinstance(answer, bytes):
        return Raw(answer)
    kind = TemporaryFailure if STATUS_OF.get(answer.code) == 503 else Refusal
    return kind(
        answer.code, answer.detail, field=answer.field, seq=answer.seq, next_seq=answer.next_seq
    )
