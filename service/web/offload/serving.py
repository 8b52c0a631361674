"""The child's side: answering each link that comes through its standard input."""

import asyncio
import os
import socket
import sys
from contextlib import closing
from typing import Any, NoReturn

import structlog
from litestar import Litestar

from service import currencies
from service.web.offload.messages import HEARTBEAT_S, Link, Noted, Read, link_of
from service.web.quotas import end_read, release
from service.web.state import KEY, RequestState
from service.wiring import Ledger

log = structlog.get_logger()


class Links:
    def __init__(self) -> None:
        self._input = socket.socket(fileno=sys.stdin.fileno())
        self._input.setblocking(False)
        self._arrived: asyncio.Queue[int] = asyncio.Queue()
        asyncio.get_running_loop().add_reader(self._input, self._take)

    async def accept(self) -> Link:
        return await link_of(socket.socket(fileno=await self._arrived.get()))

    def _take(self) -> None:
        said, descriptors, _, _ = socket.recv_fds(self._input, 1, 1)
        if not said:
            os._exit(0)  # the worker has ended
        for descriptor in descriptors:
            self._arrived.put_nowait(descriptor)


async def serve(links: Links, app: Litestar, ledger: Ledger) -> None:
    async with asyncio.TaskGroup() as tasks:
        await ledger.is_ready()
        tasks.create_task(ledger.watch())
        tasks.create_task(_send_heartbeats())
        while True:
            tasks.create_task(_answer(await links.accept(), app, ledger))


async def _send_heartbeats() -> NoReturn:
    while True:
        print(flush=True)
        await asyncio.sleep(HEARTBEAT_S)


async def _answer(link: Link, app: Litestar, ledger: Ledger) -> None:
    with closing(link):
        # If this process cannot reach the database, the worker may yet.
        if (read := await link.receive()) is not None and not ledger.database.is_down:
            await _run(link, read, app, ledger)


async def _run(link: Link, read: Read, app: Litestar, ledger: Ledger) -> None:
    ledger.keyring.adopt(read.trust)
    currencies.learn(read.decimals)
    state = RequestState(ledger, read.id, read.headers, read.is_head)
    scope: Any = read.scope | {KEY: state}

    async def receive() -> Any:
        await link.receive()
        return {"type": "http.disconnect"}

    async def send(message: Any) -> None:
        if message["type"] == "http.response.start":
            end_read(state)
            message = message | {"noted": Noted(state.caller, state.about, state.code)}
        await link.send(message)

    try:
        await app(scope, receive, send)
    except Exception as error:
        log.error("unexpected error", request_id=state.id, exc_info=error)
    finally:
        end_read(state)
        release(state)
