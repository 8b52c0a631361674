"""The protocol alone, on a clock a hundred times faster than the service's."""

import asyncio

import pytest
import uvicorn
from uvicorn.server import ServerState

from service.api import protocol

KEEP_ALIVE_S = 0.3
GET = b"GET / HTTP/1.1\r\nhost: ledger\r\n\r\n"


@pytest.fixture
async def line(monkeypatch):
    """A connection to an application that answers once it is let."""
    monkeypatch.setattr(protocol, "REQUEST_TIMEOUT_S", 0.1)
    let = asyncio.Event()

    async def app(scope, receive, send):
        await let.wait()
        headers = [(b"content-length", b"4")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": b"done"})

    config = uvicorn.Config(app, log_config=None, ws="none", timeout_keep_alive=KEEP_ALIVE_S)
    async with await asyncio.get_running_loop().create_server(
        lambda: protocol.BoundedProtocol(config, ServerState(), {}), "127.0.0.1", 0
    ) as server:
        reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
        yield reader, writer, let
        writer.close()


@pytest.mark.parametrize("requests", [1, 3])
async def test_a_connection_outlasts_a_slow_answer_and_is_closed_once_idle(line, requests):
    reader, writer, let = line
    writer.write(GET * requests)
    await asyncio.sleep(3 * KEEP_ALIVE_S)
    let.set()

    until_closed = await asyncio.wait_for(reader.read(), 60)

    assert until_closed.count(b"done") == requests
    assert until_closed.endswith(b"done")
