"""What every request passes through: an id, admission, one log line and one measurement."""

import re
import secrets
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count
from time import perf_counter
from typing import Any
from urllib.parse import unquote_to_bytes

import structlog
from litestar import Litestar, Request
from litestar.types import ASGIApp, Receive, Send

from service import logs, metrics
from service.api.problems import problem_response
from service.api.quotas import end_read, release
from service.api.raw import RawEndpoint
from service.api.sending import BoundedSend
from service.batcher import overloaded
from service.wiring import Ledger

MAX_IN_FLIGHT = 4_096

_LONGEST_PATH = 1_024
_PLAIN_ID = re.compile(rb"[\w.:-]{1,64}")
_METHODS = frozenset({"GET", "HEAD", "POST", "OPTIONS"})
_PROBES = frozenset({"/healthz", "/readyz"})


class Edge:
    """Outside Litestar, because its own logging and metrics cost more than a write does."""

    def __init__(self, app: Litestar, raw: Sequence[RawEndpoint], ledger: Ledger) -> None:
        self._app = app
        self._raw = raw
        self._ledger = ledger
        self._in_flight = 0
        self._ids = map(f"{secrets.token_hex(6)}-{{:x}}".format, count(1))
        self._log = structlog.get_logger(logs.REQUESTS).bind()

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        state = scope["state"]
        if scope["type"] == "lifespan":
            state["ledger"] = self._ledger  # the server copies this into each request's state
            await self._app(scope, receive, send)
            return
        started, path, status = perf_counter(), scope["path"], 0
        state["headers"] = headers = dict(scope["headers"])
        given = headers.get(b"x-request-id")
        request_id = given.decode() if given and _PLAIN_ID.fullmatch(given) else next(self._ids)
        state["request_id"] = request_id

        def send_with_id(message: Any) -> Any:
            nonlocal status
            if not status:
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id.encode())]
            return send(message)

        self._in_flight += 1
        try:
            if self._in_flight > MAX_IN_FLIGHT and path not in _PROBES:
                raise overloaded()
            await self._route(scope, headers)(scope, receive, send_with_id)
        except Exception as error:
            if status:
                raise
            request: Request[Any, Any, Any] = Request(scope)
            response = problem_response(request, error).to_asgi_response(None, request)
            await response(scope, receive, send_with_id)
        finally:
            self._in_flight -= 1
            if "held" in state:
                release(state)
            seconds, method = perf_counter() - started, scope["method"]
            known = method if method in _METHODS else "other"
            _timer(known, scope.get("path_template", "none"), status)(seconds)
            if status != 200 or path not in _PROBES:
                caller = state.get("caller")
                self._log.info(
                    "request",
                    request_id=request_id,
                    method=method,
                    path=path[:_LONGEST_PATH],
                    status=status,
                    ms=int(seconds * 1e4) / 10,
                    key=caller and caller.name,
                    key_id=caller and caller.key_id,
                    code=state.get("code"),
                )

    def _route(self, scope: Any, headers: dict[bytes, bytes]) -> ASGIApp:
        """Litestar does CORS, and queues reads. A balance with `as_of` is such a read."""
        method, path = scope["method"], scope["path"]
        if b"origin" not in headers and (method == "POST" or not _is_as_of(scope["query_string"])):
            for endpoint in self._raw:
                if endpoint.method == method and (matched := endpoint.match(path)):
                    scope["path_params"], scope["path_template"] = matched, endpoint.template
                    return endpoint
        return self._through_litestar

    async def _through_litestar(self, scope: Any, receive: Receive, send: Send) -> None:
        state = scope["state"]
        state["is_head"] = scope["method"] == "HEAD"
        # Litestar adds no HEAD to a GET route. The server leaves out the body, by its own scope.
        routed = scope | {"method": "GET"} if state["is_head"] else scope
        try:
            await self._app(routed, receive, BoundedSend(scope, send))
        finally:
            end_read(state)
            scope["path_template"] = routed.get("path_template", "none")


def _is_as_of(query_string: bytes) -> bool:
    return b"as_of" in unquote_to_bytes(query_string)


@cache
def _timer(method: str, route: str, status: int) -> Callable[[float], None]:
    return metrics.REQUESTS.labels(method, route, status).observe
