"""A proxy in front of a real service, which notes each request and spoils those it is told to."""

import asyncio
import json
import socket
from collections import deque
from contextlib import asynccontextmanager, contextmanager

import aiohttp
from aiohttp import web

AWAY = {"status": 503, "code": "database_unavailable", "detail": "not answering"}


class Relay:
    def __init__(self, target, session):
        self.requests = []
        # Each takes the place of one POST, and is given a function that passes it on.
        self.mishaps = deque()
        # If set, it answers every request.
        self.instead = None
        self._target = target
        self._session = session

    @property
    def posted(self):
        """The tables in each request to /v1/events."""
        bodies = (json.loads(body) for path, body in self.requests if path == "/v1/events")
        return [[part["table"] for part in body["tables"]] for body in bodies]

    async def handle(self, request):
        body = await request.read()
        self.requests.append((request.path, body))

        async def forward(body=body):
            url = self._target + request.raw_path
            headers = {"Authorization": request.headers["Authorization"]}
            async with self._session.request(request.method, url, data=body, headers=headers) as r:
                content = await r.read()
            return web.Response(status=r.status, body=content, content_type=r.content_type)

        if self.instead:
            return await self.instead(request)
        if request.method == "POST" and self.mishaps:
            return await self.mishaps.popleft()(request, forward)
        return await forward()


@asynccontextmanager
async def relay_to(target):
    async with aiohttp.ClientSession() as session:
        relay, app = Relay(target, session), web.Application(client_max_size=2**23)
        app.router.add_route("*", "/{path:.*}", relay.handle)
        await (runner := web.AppRunner(app, shutdown_timeout=0.01)).setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        relay.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        try:
            yield relay
        finally:
            await runner.cleanup()


@contextmanager
def deaf_url():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{deaf.getsockname()[1]}"


async def reply_is_lost(request, forward):
    await forward()
    return await request_is_lost(request, forward)


async def request_is_lost(request, _):
    request.transport.abort()
    return web.Response()


def answers(status, **response):
    async def mishap(*_):
        return web.Response(status=status, **response)

    return mishap


def database_is_away(**headers):
    problem = {"text": json.dumps(AWAY), "content_type": "application/problem+json"}
    return answers(503, headers=headers, **problem)


async def first_part_is_away(request, forward):
    first, *rest = (await request.json())["tables"]
    replies = json.loads((await forward(json.dumps({"tables": rest}))).body)["tables"]
    return web.json_response({"tables": [{"table": first["table"], "error": AWAY}, *replies]})


class Held:
    """The request is stored, and its reply waits for `release`."""

    def __init__(self):
        self.stored, self.release = asyncio.Event(), asyncio.Event()

    async def __call__(self, request, forward):
        response = await forward()
        self.stored.set()
        await self.release.wait()
        return response
