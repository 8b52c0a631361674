"""The same bytes go to our connection and to h11, cut at random places."""

import asyncio
from contextlib import suppress
from random import Random
from unittest.mock import Mock

import h11
import pytest
from uvicorn.server import ServerState

from service.web.http.connection import Connection
from tests.api import request_streams as streams

SEEDS = range(250)


class Socket:
    """In memory, so that each piece is one read."""

    def __init__(self):
        self.sent, self.is_reading, self.is_closed = b"", True, False

    def write(self, data):
        self.sent += data

    def pause_reading(self):
        self.is_reading = False

    def resume_reading(self):
        self.is_reading = True

    def close(self):
        self.is_closed = True

    def is_closing(self):
        return self.is_closed

    def get_extra_info(self, name):
        return Mock() if name == "socket" else ("127.0.0.1", 80)

    def set_write_buffer_limits(self, high):
        pass

    def write_eof(self):
        pass


def summary(method, target, version, headers, body):
    # We drop an offer to upgrade, and h11 puts a coding in lower case.
    tidy = [
        (n, v.lower() if n == b"transfer-encoding" else v) for n, v in headers if n != b"upgrade"
    ]
    return method, target.removesuffix(b"?"), version, tidy, body


async def by_us(pieces):
    """The requests that arrived whole, and all that was sent back."""
    understood, socket, state = [], Socket(), ServerState()

    async def echo(exchange):
        scope, body, message = exchange.scope, b"", {"more_body": True}
        while message["more_body"]:
            if (message := await exchange.receive())["type"] == "http.disconnect":
                return
            body += message["body"]
        target = b"%b?%b" % (scope["raw_path"], scope["query_string"])
        method, version = scope["method"].encode(), scope["http_version"].encode()
        understood.append(summary(method, target, version, scope["headers"], body))
        await exchange.send({"type": "http.response.start", "status": 200, "headers": []})
        await exchange.send({"type": "http.response.body", "body": body})

    connection = Connection(state, {"serve": echo, "stop": None})
    connection.connection_made(socket)
    for piece in [*pieces, None]:
        await asyncio.sleep(0)
        while not socket.is_reading:  # noqa: ASYNC110
            await asyncio.sleep(0)
        connection.data_received(piece) if piece else connection.eof_received()
    await asyncio.gather(*state.tasks)
    assert socket.is_closed
    connection.connection_lost(None)
    return understood, socket.sent


def by_h11(pieces):
    understood, server, rest = [], h11.Connection(h11.SERVER, 2**20), iter([*pieces, b""])
    with suppress(h11.RemoteProtocolError):
        while not isinstance(event := server.next_event(), h11.ConnectionClosed):
            if event is h11.NEED_DATA:
                server.receive_data(next(rest))
            elif isinstance(event, h11.Request):
                head, body = event, b""
            elif isinstance(event, h11.Data):
                body += event.data
            else:
                understood.append(
                    summary(head.method, head.target, head.http_version, head.headers, body)
                )
                server.send(h11.Response(status_code=204, headers=[]))
                server.send(h11.EndOfMessage())
                if server.our_state is h11.MUST_CLOSE:
                    break
                server.start_next_cycle()
    return understood


def responses_in(sent, methods):
    """Each one's status and body, as h11's client reads them. Nothing may be left over."""
    found = []
    for method in methods:
        if not sent:
            break
        client, body = h11.Connection(h11.CLIENT), b""
        client.send(h11.Request(method=method, target="/", headers=[("host", "ledger")]))
        client.receive_data(sent)
        client.receive_data(b"")
        while not isinstance(event := client.next_event(), h11.EndOfMessage):
            if isinstance(event, h11.Response):
                status = event.status_code
            elif isinstance(event, h11.Data):
                body += event.data
        found.append((status, body))
        sent, _ = client.trailing_data
    return found, sent


@pytest.mark.parametrize("make", [streams.valid, streams.cut_short, streams.with_a_bad_request])
async def test_both_understand_the_same_requests_and_h11_understands_our_answers(make):
    for seed in SEEDS:
        stream = make(rng := Random(seed))
        ours, sent = await by_us(streams.in_pieces(rng, stream))
        assert ours == by_h11(streams.in_pieces(rng, stream)), f"seed {seed}"

        answers, rest = responses_in(sent, [method for method, *_ in ours])
        assert answers == [(200, body * (method != b"HEAD")) for method, *_, body in ours]
        rest = rest.removeprefix(b"HTTP/1.1 100 Continue\r\n\r\n")
        if make is streams.with_a_bad_request and b"connection: close" not in sent.removesuffix(
            rest
        ):
            assert rest.startswith((b"HTTP/1.1 400", b"HTTP/1.1 501")), f"seed {seed}"
        else:
            assert rest == b"", f"seed {seed}"


async def test_in_a_damaged_stream_we_see_no_request_that_h11_reads_otherwise():
    """Either may be stricter than the other, but they must never disagree on a request."""
    for seed in range(4 * len(SEEDS)):
        stream = streams.damaged(rng := Random(seed))
        ours, _ = await by_us(streams.in_pieces(rng, stream))
        assert ours == (await by_us([stream]))[0], f"seed {seed}"
        theirs = by_h11([stream])
        assert ours[: len(theirs)] == theirs[: len(ours)], f"seed {seed}"
