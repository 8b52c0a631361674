"""What every request passes through: an id, admission, one log line and one measurement."""

import re
import secrets
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import count
from time import perf_counter
from typing import Any, Protocol
from urllib.parse import unquote_to_bytes

from litestar import Litestar, Request
from litestar.types import Receive, Send

from service import logs, metrics
from service.contract.problems import overloaded
from service.web.http.exchange import Exchange
from service.web.problems import problem_response
from service.web.quotas import end_read, release
from service.web.sending import BoundedSend
from service.web.state import KEY, RequestState, state_of
from service.wiring import Ledger

MAX_IN_FLIGHT = 4_096

_LONGEST_PATH = 1_024
_PLAIN_ID = re.compile(rb"[\w.:-]{1,64}")
_HOPS = 4
_ADDRESS = re.compile(r"(?=.*[.:])[0-9A-Fa-f.:\[\]]{2,53}")
# W3C Trace Context: a version, the trace, its parent and flags. Later versions may add fields.
_TRACEPARENT = re.compile(
    rb"(?!ff)[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}(?:-.*)?"
)
_METHODS = frozenset({"GET", "HEAD", "POST", "OPTIONS"})
_PROBES = frozenset({"/healthz", "/readyz"})


class Endpoint(Protocol):
    """A route that is served without Litestar."""

    method: str
    template: str

    @property
    def match(self) -> Callable[[str], re.Match[str] | None]: ...

    async def serve(self, exchange: Exchange) -> None: ...


class Edge:
    """Outside Litestar, because its own logging and metrics cost more than a write does."""

    def __init__(self, app: Litestar, raw: Sequence[Endpoint], ledger: Ledger) -> None:
        self._app = app
        self._raw = raw
        self._ledger = ledger
        self._in_flight = 0
        self._ids = map(f"{secrets.token_hex(6)}-{{:x}}".format, count(1))

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        """The lifespan. The server gives its state to each connection."""
        scope["state"].update(serve=self.serve, stop=self._ledger.stopping.set)
        await self._app(scope, receive, send)

    async def serve(self, exchange: Exchange) -> None:
        started, scope = perf_counter(), exchange.scope
        headers, path = exchange.headers, scope["path"]
        given = headers.get(b"x-request-id")
        request_id = given.decode() if given and _PLAIN_ID.fullmatch(given) else next(self._ids)
        state = scope[KEY] = RequestState(
            self._ledger, request_id, headers, scope["method"] == "HEAD"
        )
        exchange.fields = b"x-request-id: %b\r\n" % request_id.encode()
        self._in_flight += 1
        try:
            if self._in_flight > MAX_IN_FLIGHT and path not in _PROBES:
                raise overloaded()
            await self._route(scope, headers)(exchange)
        except Exception as error:
            request: Request[Any, Any, Any] = Request(scope)
            response = problem_response(request, error).to_asgi_response(None, request)
            if not exchange.status:
                await response(scope, exchange.receive, exchange.send)
        finally:
            self._in_flight -= 1
            if state.held:
                release(state)
            _record(scope, state, exchange.status, perf_counter() - started)

    def _route(
        self, scope: Any, headers: dict[bytes, bytes]
    ) -> Callable[[Exchange], Awaitable[None]]:
        """Litestar does CORS, and queues reads. A balance with `as_of` is such a read."""
        method, path = scope["method"], scope["path"]
        is_plain = b"origin" not in headers
        if is_plain and (method == "POST" or not _is_as_of(scope["query_string"])):
            for endpoint in self._raw:
                if endpoint.method == method and (matched := endpoint.match(path)):
                    scope["path_params"], scope["path_template"] = matched, endpoint.template
                    return endpoint.serve
        return self._through_litestar

    async def _through_litestar(self, exchange: Exchange) -> None:
        scope = exchange.scope
        state = state_of(scope)
        # Litestar adds no HEAD to a GET route. The exchange leaves out the body, by its own scope.
        routed = scope | {"method": "GET"} if state.is_head else scope
        try:
            await self._app(routed, exchange.receive, BoundedSend(scope, exchange.send))
        finally:
            end_read(state)
            scope["path_template"] = routed.get("path_template", "none")


def _record(scope: Any, state: RequestState, status: int, seconds: float) -> None:
    method, path = scope["method"], scope["path"]
    _timer(method, scope.get("path_template", "none"), status)(seconds)
    if status != 200 or path not in _PROBES:
        caller = state.caller
        line = logs.RequestLine(
            state.id,
            method,
            path[:_LONGEST_PATH],
            status,
            int(seconds * 1e4) / 10,
            caller.name if caller else None,
            caller.key_id if caller else None,
            state.code,
            datetime.now(UTC),
            scope["client"] and scope["client"][0],
        )
        if state.about:
            line.about = state.about
        if forwarded := state.headers.get(b"x-forwarded-for"):
            hops = [hop.strip().decode("latin-1") for hop in forwarded.rsplit(b",", _HOPS)[-_HOPS:]]
            line.forwarded_for = list(filter(_ADDRESS.fullmatch, hops))
        parent = state.headers.get(b"traceparent")
        if parent and (trace := _TRACEPARENT.fullmatch(parent)):
            line.trace_id = trace[1].decode()
        logs.request(line)


def _is_as_of(query_string: bytes) -> bool:
    return b"as_of" in unquote_to_bytes(query_string)


@cache
def _timer(method: str, route: str, status: int) -> Callable[[float], None]:
    return metrics.REQUESTS.labels(method if method in _METHODS else "other", route, status).observe
