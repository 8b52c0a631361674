"""Forwarding parts to another worker."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NoReturn

from msgspec import Raw, msgpack

from domain.refusal import Refusal
from service.access.roles import Caller
from service.routing.channel import Channel
from service.routing.messages import Answered, Forwarded, Refused

RECONNECT_S = 0.25

_decoder = msgpack.Decoder(list[Answered])


class Peer:
    """It needs no timeout. The supervisor kills a worker that freezes, which ends the channel."""

    def __init__(self, address: Path) -> None:
        self._address = address
        self._channel: Channel[Forwarded, Answered] | None = None
        self._numbers = count()
        self._waiting: dict[int, asyncio.Future[list[bytes | Refused] | None]] = {}
        self._loop = asyncio.get_running_loop()

    async def post(
        self, caller: Caller, parts: Sequence[tuple[str, Raw]], live: bool
    ) -> list[Raw | Refusal] | None:
        """None if the worker gave no answer. It may have stored the parts even so."""
        if self._channel is None:
            return None
        number = next(self._numbers)
        self._waiting[number] = future = self._loop.create_future()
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
        self._channel = channel
        try:
            async for replies in channel.received():
                for reply in replies:
                    self._settle(reply.number, reply.answers)
        finally:
            self._channel = None
            channel.close()
            for number in list(self._waiting):
                self._settle(number, None)

    def _settle(self, number: int, answers: list[bytes | Refused] | None) -> None:
        if not (future := self._waiting.pop(number)).cancelled():
            future.set_result(answers)


def _as_received(answer: bytes | Refused) -> Raw | Refusal:
    if isinstance(answer, bytes):
        return Raw(answer)
    return Refusal(
        answer.code, answer.detail, field=answer.field, seq=answer.seq, next_seq=answer.next_seq
    )
