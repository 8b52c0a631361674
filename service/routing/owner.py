"""Serving the parts that other workers forward to this one."""

import asyncio
from contextlib import suppress

from msgspec import Raw, json, msgpack

from domain.refusal import Failure
from service.contract.replies import TableReply
from service.routing.channel import Channel
from service.routing.messages import Answered, Forwarded, Refused
from service.writing.writer import Writer

_decoder = msgpack.Decoder(list[Forwarded])
_encode = json.Encoder().encode


class Owner:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._channels: set[Channel[Answered, Forwarded]] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_closing = False

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._channels.add(channel := Channel[Answered, Forwarded](reader, writer, _decoder))
        loop = asyncio.get_running_loop()
        heartbeats = loop.create_task(channel.send_heartbeats())
        try:
            async for requests in channel.received():
                for request in requests:
                    self._tasks.add(task := loop.create_task(self._answer(channel, request)))
                    task.add_done_callback(self._tasks.discard)
        finally:
            heartbeats.cancel()
            self._channels.discard(channel)
            channel.close()

    async def close(self) -> None:
        """What has begun is answered first."""
        self._is_closing = True
        await asyncio.gather(*self._tasks)
        for channel in self._channels:
            channel.close()

    async def _answer(self, channel: Channel[Answered, Forwarded], request: Forwarded) -> None:
        answers = None
        # The sender then tries for itself, and reports the error if it meets it too.
        with suppress(Exception):
            if not self._is_closing:
                parts = [(table_id, Raw(events)) for table_id, events in request.parts]
                found = await self._writer.post_tables(request.caller, parts, live=request.live)
                answers = list(map(_to_send, found))
        channel.send(Answered(request.number, answers))


def _to_send(answer: TableReply | Failure) -> bytes | Refused:
    if isinstance(answer, Failure):
        return Refused(answer.code, answer.detail, answer.field, answer.seq, answer.next_seq)
    return _encode(answer)
