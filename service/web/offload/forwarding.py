"""Which requests go to the child, and passing its answers on."""

import asyncio
import re
from contextlib import closing, suppress
from typing import Any
from urllib.parse import unquote_to_bytes

from litestar.types import ASGIApp, Receive, Send

from domain.refusal import Failure
from service import currencies, metrics
from service.access.roles import Caller
from service.web.auth import credential
from service.web.offload.messages import Link, Read
from service.web.offload.process import ReadProcess
from service.web.quotas import admit, begin_read, release
from service.web.state import RequestState, state_of
from service.web.streaming import until_gone

# In a journal of up to so many entries, no read costs as much as starting the child.
SMALL_JOURNAL = 2_000

# Files, and what only this process knows. A handler says so with `public`, `raw` or `local`.
_STATIC = "/static/"
_LOCAL = frozenset({"public", "raw", "local"})
# These wait for the child to start. Other reads are served here meanwhile.
_LONG = re.compile(rb"/reports/|[?&]format=(csv|xlsx)")
_SCOPE = (
    *("type", "asgi", "http_version", "server", "client", "scheme", "method", "root_path"),
    *("path", "raw_path", "query_string", "headers"),
)


def forwarding(app: ASGIApp, process: ReadProcess) -> ASGIApp:
    """Litestar's middleware, so that a refusal here is shown as the route's own would be."""

    async def serve(scope: Any, receive: Receive, send: Send) -> None:
        state = state_of(scope)
        if _is_for_child(scope, state) and (caller := await _caller(state)):
            admit(state, caller)
            if await process.is_ready(wait=_is_long(scope)):
                await begin_read(state)
                if link := await process.connect():
                    with closing(link):
                        if await _forward(link, scope, receive, send):
                            return
            # The child has not started or has died, and a read is safe to try again.
            release(state)
        await app(scope, receive, send)

    return serve


def _is_for_child(scope: Any, state: RequestState) -> bool:
    return (
        scope["method"] == "GET"
        and state.ledger.room.last_entry > SMALL_JOURNAL
        and not state.ledger.database.is_down
        and _LOCAL.isdisjoint(scope["route_handler"].opt)
        and not scope["path"].startswith(_STATIC)
    )


def _is_long(scope: Any) -> bool:
    return bool(
        _LONG.search(unquote_to_bytes(b"%b?%b" % (scope["raw_path"], scope["query_string"])))
    )


async def _caller(state: RequestState) -> Caller | None:
    """Only this process knows at once of a sign-out. Without a key, the route says what to do."""
    with suppress(Failure):
        return await state.ledger.keyring.caller(credential("GET", state.headers))
    return None


async def _forward(link: Link, scope: Any, receive: Receive, send: Send) -> bool:
    """False if nothing was answered. If the child stops later, the connection is broken."""
    state = state_of(scope)
    sent = {name: scope[name] for name in _SCOPE}
    trust = state.ledger.keyring.trust_of(credential("GET", state.headers))
    await link.send(Read(sent, state.id, state.headers, state.is_head, trust, currencies.learned()))
    if (start := await link.receive()) is None or (body := await link.receive()) is None:
        return False
    state.caller, state.about, state.code = start.pop("noted")
    if state.code:
        metrics.PROBLEMS.labels(state.code).inc()
    if body.get("more_body"):
        await _stream(link, [start, body], receive, send)
    else:
        # Now, since a slow reader could keep it for long.
        link.close()
        await send(start)
        await send(body)
    return True


async def _stream(link: Link, first: list[Any], receive: Receive, send: Send) -> None:
    gone = asyncio.create_task(until_gone(receive))
    gone.add_done_callback(lambda _: link.end_output())
    try:
        for message in first:
            await send(message)
        while message := await link.receive():
            await send(message)
    finally:
        gone.cancel()
