"""HTTP alone, under an application of a few lines, on a clock faster than the service's."""

import asyncio
from http.client import HTTPResponse
from io import BytesIO
from types import SimpleNamespace

import pytest
from uvicorn.server import ServerState

from service.web.http import connection

KEEP_ALIVE_S = 0.3
GET = b"GET / HTTP/1.1\r\nhost: ledger\r\n\r\n"
POST = b"POST /echo HTTP/1.1\r\nhost: ledger\r\n"


async def echo(exchange):
    body, has_more = b"", True
    while has_more:
        message = await exchange.receive()
        body, has_more = body + message["body"], message["more_body"]
    exchange.respond(200, b"", body + exchange.scope["state"]["headers"].get(b"x-say", b""))


async def stream(exchange, ends=True, headers=()):
    await exchange.send({"type": "http.response.start", "status": 200, "headers": headers})
    for piece in (b"one", b"", b"two"):
        await exchange.send({"type": "http.response.body", "body": piece, "more_body": True})
    if ends:
        await exchange.send({"type": "http.response.body"})


async def split(exchange):
    with pytest.raises(ValueError):
        await stream(exchange, headers=[(b"location", b"/\r\nset-cookie: a=b")])
    exchange.respond(500, b"", b"")


@pytest.fixture
async def line(monkeypatch):
    """A connection. `/` answers once it is let, and never reads a body."""
    monkeypatch.setattr(connection, "KEEP_ALIVE_S", KEEP_ALIVE_S)
    monkeypatch.setattr(connection, "REQUEST_TIMEOUT_S", 2)
    let, state = asyncio.Event(), ServerState()

    async def done(exchange):
        await let.wait()
        exchange.respond(200, b"", b"done")

    routes = {"/echo": echo, "/stream": stream, "/split": split}
    routes["/broken"] = lambda exchange: stream(exchange, ends=False)
    app = {"serve": lambda e: routes.get(e.scope["path"], done)(e), "stop": lambda: None}
    async with await asyncio.get_running_loop().create_server(
        lambda: connection.Connection(state, app), "127.0.0.1", 0
    ) as server:
        reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
        yield SimpleNamespace(
            reader=reader, send=writer.write, end=writer.write_eof, let=let, server=state
        )
        writer.close()
        await asyncio.wait_for(asyncio.gather(*state.tasks), 60)
    assert not state.connections


class Unclosed(BytesIO):
    def close(self):
        pass


async def replies(line):
    """The status and body of each, until the server closes the connection."""
    received, found = Unclosed(await asyncio.wait_for(line.reader.read(), 60)), []
    while received.tell() < len(received.getvalue()):
        reply = HTTPResponse(SimpleNamespace(makefile=lambda mode: received))
        reply.begin()
        found.append((reply.status, reply.read()))
    return found


def last(request):
    return request.replace(b"host:", b"connection: close\r\nhost:")


async def test_a_connection_outlasts_a_slow_answer_and_is_closed_once_idle(line):
    line.send(GET * 3)
    await asyncio.sleep(2 + KEEP_ALIVE_S)
    line.let.set()
    assert await replies(line) == [(200, b"done")] * 3


async def test_pipelined_requests_are_answered_in_order_however_they_are_cut(line):
    sent = POST + b"content-length: 2\r\n\r\nab" + GET.replace(b"/ ", b"/stream ")
    sent += last(POST) + b"transfer-encoding: chunked\r\n\r\n1\r\nc\r\n1\r\nd\r\n0\r\n\r\n"
    for start in range(0, len(sent), 7):
        line.send(sent[start : start + 7])
        await asyncio.sleep(0.001)
    assert await replies(line) == [(200, b"ab"), (200, b"onetwo"), (200, b"cd")]


async def test_a_body_that_is_not_read_is_not_taken_for_a_request(line):
    line.let.set()
    body = GET * 20_000
    line.send(b"POST / HTTP/1.1\r\ncontent-length: %d\r\n\r\n%b" % (len(body), body))
    line.send(last(POST) + b"content-length: %d\r\n\r\n%b" % (len(body), body))
    assert await replies(line) == [(200, b"done"), (200, body)]


async def test_a_trailer_is_not_a_header(line):
    line.send(last(POST) + b"transfer-encoding: chunked\r\n\r\n1\r\na\r\n0\r\nx-say: b\r\n\r\n")
    assert await replies(line) == [(200, b"a")]


async def test_a_client_that_asks_is_told_to_send_its_body(line):
    line.send(last(POST) + b"Expect: 100-Continue\r\ncontent-length: 1\r\n\r\n")
    assert await line.reader.readuntil(b"\r\n\r\n") == b"HTTP/1.1 100 Continue\r\n\r\n"
    line.send(b"a")
    assert await replies(line) == [(200, b"a")]


@pytest.mark.parametrize("is_slow", [False, True])
async def test_a_client_that_has_finished_sending_still_gets_its_answers(line, is_slow):
    line.send(POST + b"content-length: 1\r\n\r\na" + GET)
    line.end()
    await asyncio.sleep(0.05 * is_slow)
    line.let.set()
    assert await replies(line) == [(200, b"a"), (200, b"done")]


async def test_http_1_0_gets_one_answer(line):
    line.let.set()
    line.send(GET.replace(b"1.1", b"1.0") * 2)
    assert await replies(line) == [(200, b"done")]


async def test_a_response_that_is_cut_short_does_not_look_whole(line):
    line.send(GET.replace(b"/ ", b"/broken "))
    assert (await line.reader.read()).endswith(b"3\r\ntwo\r\n")


async def test_a_header_cannot_add_another(line):
    line.send(last(GET).replace(b"/ ", b"/split "))
    assert await replies(line) == [(500, b"")]


async def test_shutting_down_answers_what_was_accepted(line):
    line.send(GET * 2)
    while not any(each._queue for each in line.server.connections):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    for each in line.server.connections:
        each.shutdown()
    line.let.set()
    assert await replies(line) == [(200, b"done")] * 2
