"""The journal's server-sent events, across broken connections and instances."""

import asyncio
import random
from collections.abc import AsyncGenerator
from contextlib import suppress

import aiohttp

from chan_ledger_client.errors import LedgerError, unexpected
from chan_ledger_client.failures import NETWORK_ERRORS
from chan_ledger_client.replies import EntryView
from chan_ledger_client.transport import Instance, Transport, decode

LONGEST_PAUSE_S = 0.5


async def follow(
    transport: Transport, after: int | EntryView, currency: str | None
) -> AsyncGenerator[EntryView]:
    last, start = (None, after) if isinstance(after, int) else (after, 0)

    async def connect(instance: Instance) -> tuple[Instance, aiohttp.ClientResponse]:
        # The last entry comes again, to show that no restore has given its number to another.
        query = {"after": last.entry - 1 if last else start, "currency": currency}
        return instance, await transport.stream(instance, "/v1/entries/stream", query)

    while True:
        instance, response = await transport.retry(connect)
        async with response:
            if response.content_type != "text/event-stream":
                raise unexpected("it is not a stream of events")
            unfinished, repeated = b"", last
            while chunk := await _next_chunk(response):
                *lines, unfinished = (unfinished + chunk).split(b"\n")
                for line in lines:
                    if line.startswith(b"data:"):
                        entry = decode(line.removeprefix(b"data:"), EntryView)
                        if not repeated:
                            yield (last := entry)
                        elif entry.hash != repeated.hash:
                            raise LedgerError(
                                "restored",
                                f"a restore has lost entry {repeated.entry}; read again from the "
                                "last restored entry",
                            )
                        repeated = None
        transport.move_on_from(instance)
        await asyncio.sleep(random.uniform(0, LONGEST_PAUSE_S))


async def _next_chunk(response: aiohttp.ClientResponse) -> bytes:
    """Empty once the stream has ended or broken."""
    with suppress(*NETWORK_ERRORS):
        return await response.content.readany()
    return b""
