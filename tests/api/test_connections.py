"""HTTP alone, under an application of a few lines, on a clock faster than the service's."""

import asyncio
from http.client import HTTPResponse
from io import BytesIO
from types import SimpleNamespace

import pytest
from uvicorn.server import ServerState

from service.web.http import connection, limits, transport

KEEP_ALIVE_S = 0.3
GET = b"GET / HTTP/1.1\r\nhost: ledger\r\n\r\n"
POST = b"POST /echo HTTP/1.1\r\nhost: ledger\r\n"
LARGE = POST + b"x: " + b"y" * 100_000


async def echo(exchange):
    body, has_more = b"", True
    while has_more:
        message = await exchange.receive()
        body, has_more = body + message["body"], message["more_body"]
    exchange.respond(200, b"", body + exchange.headers.get(b"x-say", b""))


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
        writers = []

        async def another():
            reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
            writers.append(writer)
            return SimpleNamespace(
                reader=reader,
                send=writer.write,
                end=writer.write_eof,
                let=let,
                server=state,
                another=another,
            )

        yield await another()
        let.set()
        for writer in writers:
            writer.close()
        await until(lambda: not (state.tasks or state.connections))
    assert not connection._held.holders


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)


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
    line.send(b"POST / HTTP/1.1\r\nhost: a\r\ncontent-length: %d\r\n\r\n%b" % (len(body), body))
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
    await until(lambda: any(each._queue for each in line.server.connections))
    for each in line.server.connections:
        each.shutdown()
    line.let.set()
    assert await replies(line) == [(200, b"done")] * 2


async def test_chunks_framing_is_not_counted_as_a_head(line):
    line.send(last(POST) + b"transfer-encoding: chunked\r\n\r\n")
    line.send(b"2\r\na\n\r\n" * 80_000 + b"0\r\n\r\n")
    assert await replies(line) == [(200, b"a\n" * 80_000)]


async def test_a_long_pipeline_is_answered_whole_and_parsed_only_as_it_is_served(line):
    line.send(GET * 5_000 + last(POST) + b"content-length: 1\r\n\r\na")
    await until(lambda: any(each._queue for each in line.server.connections))
    await asyncio.sleep(0.05)
    assert all(len(each._queue) < 100 for each in line.server.connections)
    line.let.set()
    assert await replies(line) == [(200, b"done")] * 5_000 + [(200, b"a")]


async def test_waiting_in_a_pipeline_is_not_being_slow(line, monkeypatch):
    line.send(GET + last(POST) + b"content-length: 100000\r\n\r\n" + bytes(100_000))
    await until(lambda: any(len(each._queue) == 2 for each in line.server.connections))
    with monkeypatch.context() as for_a_moment:
        for_a_moment.setattr(connection, "REQUEST_TIMEOUT_S", 0.02)
        await asyncio.sleep(0.03)
        for each in line.server.connections:
            each._check_timeouts()
    line.let.set()
    assert await replies(line) == [(200, b"done"), (200, bytes(100_000))]


@pytest.mark.parametrize(
    ("stranger", "statuses"),
    [(LARGE + b"\r\n\r\n", {200}), (LARGE, {200, 503}), (GET * 3_000, {200, 503})],
    ids=["idle", "unfinished", "pipelined"],
)
async def test_strangers_cannot_use_up_the_room_for_large_heads(
    line, monkeypatch, stranger, statuses
):
    monkeypatch.setattr(limits, "MAX_HELD_INPUT_BYTES", 350_000)
    monkeypatch.setattr(connection, "REQUEST_TIMEOUT_S", 60)
    strangers = [await line.another() for _ in range(6)]
    for each in strangers:
        each.send(stranger)
        await asyncio.sleep(0.02)
    line = await line.another()
    line.send(last(LARGE) + b"y" * 100_000 + b"\r\n\r\n")
    assert await replies(line) == [(200, b"")]

    line.let.set()
    for each in strangers:
        each.send(b"\r\n\r\n")
        each.end()
    assert {status for each in strangers for status, _ in await replies(each)} == statuses


async def test_large_heads_that_are_being_served_are_bounded_too(line, monkeypatch):
    monkeypatch.setattr(limits, "MAX_HELD_INPUT_BYTES", 150_000)
    request = last(LARGE).replace(b"/echo", b"/") + b"\r\n\r\n"
    line.send(request)
    await until(lambda: any(each._serving for each in line.server.connections))
    (second := await line.another()).send(request)
    assert [status for status, _ in await replies(second)] == [503]
    line.let.set()
    assert await replies(line) == [(200, b"done")]


async def test_a_connection_too_many_is_refused_if_all_others_are_being_served(line, monkeypatch):
    monkeypatch.setattr(connection, "max_connections", lambda: 1)
    line.send(last(GET))
    await until(lambda: any(each._queue for each in line.server.connections))
    (second := await line.another()).send(GET)
    assert [status for status, _ in await replies(second)] == [503]
    line.let.set()
    assert await replies(line) == [(200, b"done")]


async def test_after_a_refused_expect_nothing_is_taken_for_the_body(line):
    line.let.set()
    line.send(b"POST / HTTP/1.1\r\nhost: a\r\nexpect: 100-continue\r\ncontent-length: 9\r\n\r\n")
    head = await line.reader.readuntil(b"done")
    line.send(GET)
    assert b"connection: close" in head and await replies(line) == []


async def test_http_1_0_gets_no_chunks(line):
    line.send(b"GET /stream HTTP/1.0\r\n\r\n")
    assert (await line.reader.read()).endswith(b"connection: close\r\n\r\nonetwo")


async def test_http_1_0_gets_no_continue(line):
    line.send(b"POST /echo HTTP/1.0\r\nexpect: 100-continue\r\ncontent-length: 1\r\n\r\n")
    await asyncio.sleep(0.05)
    line.send(b"a")
    assert (await line.reader.read()).startswith(b"HTTP/1.1 200")


async def test_a_response_to_http_1_0_that_is_cut_short_ends_in_a_reset(line):
    line.send(b"GET /broken HTTP/1.0\r\n\r\n")
    with pytest.raises(ConnectionResetError):
        await line.reader.read()


async def test_a_client_that_never_closes_is_not_waited_for(line, monkeypatch):
    monkeypatch.setattr(transport, "QUIET_S", 0.05)
    line.send(last(POST) + b"\r\n")
    assert await replies(line) == [(200, b"")]
    await until(lambda: not line.server.connections)


@pytest.mark.parametrize(
    ("head", "status"),
    [
        (b"GET / HTTP/1.1\r\n", 400),
        (b"GET / HTTP/1.0\r\nhost: a\r\nhost: a\r\n", 400),
        (b"GET / HTTP/1.1\r\nhost: a/b\r\n", 400),
        (b"GET http://lan@a/ HTTP/1.1\r\nhost: a\r\n", 400),
        (b"GET / HTTP/2.0\r\nhost: a\r\n", 400),
        (b"POST / HTTP/1.0\r\ntransfer-encoding: chunked\r\n", 400),
        (POST + b"transfer-encoding: chunked\r\ncontent-length: 1\r\n", 400),
        (POST + b"transfer-encoding: gzip\r\n", 400),
        (POST + b"transfer-encoding: gzip, chunked\r\n", 501),
        (b"GET /" + b"x" * 2**16 + b" HTTP/1.1\r\nhost: a\r\n", 414),
        (POST + b"x: y\r\n" * 100, 431),
    ],
    ids=lambda given: str(given)[:60],
)
async def test_a_bad_request_is_refused_after_those_before_it_are_answered(line, head, status):
    line.send(GET + head + b"\r\n" + GET)
    await asyncio.sleep(0.01)
    line.let.set()
    assert [status for status, _ in await replies(line)] == [200, status]


async def test_a_refusal_of_head_has_no_body(line):
    line.send(b"HEAD / HTTP/1.1\r\n\r\n")
    assert (await line.reader.read()).endswith(b"\r\n\r\n")
