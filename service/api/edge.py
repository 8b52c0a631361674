"""What every request passes through: an id, admission, one log line and one measurement."""

import re
import secrets
from collections.abc import Callable
from functools import cache
from itertools import count
from time import perf_counter
from typing import Any

import structlog
from litestar import Litestar, Request
from litestar.exceptions import HTTPException
from litestar.types import ASGIApp, Receive, Send
from litestar.utils import normalize_path

from service import metrics
from service.api.operation import IS_OPERATION
from service.api.problems import problem_response
from service.batcher import overloaded
from service.wiring import Ledger

MAX_IN_FLIGHT = 4_096

_PLAIN_ID = re.compile(rb"[\w.:-]{1,64}")
_METHODS = frozenset({"GET", "HEAD", "POST", "OPTIONS"})
_PROBES = frozenset({"/healthz", "/readyz"})


class Edge:
    """Outside Litestar, because its own logging and metrics cost more than a write does."""

    def __init__(self, app: Litestar, ledger: Ledger) -> None:
        self._app = app
        self._find = app.asgi_router.handle_routing
        self._ledger = ledger
        self._in_flight = 0
        self._ids = map(f"{secrets.token_hex(6)}-{{:x}}".format, count(1))
        self._log = structlog.get_logger().bind()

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
            await self._way_in(scope, headers)(scope, receive, send_with_id)
        except Exception as error:
            if status:
                raise
            request: Request[Any, Any, Any] = Request(scope)
            response = problem_response(request, error).to_asgi_response(None, request)
            await response(scope, receive, send_with_id)
        finally:
            self._in_flight -= 1
            seconds, method = perf_counter() - started, scope["method"]
            known = method if method in _METHODS else "other"
            _timer(known, scope.get("path_template", "none"), status)(seconds)
            if status != 200 or path not in _PROBES:
                self._log.info(
                    "request",
                    request_id=request_id,
                    method=method,
                    path=path,
                    status=status,
                    ms=int(seconds * 1e4) / 10,
                    key=state.get("key"),
                    code=state.get("code"),
                )

    def _way_in(self, scope: Any, headers: dict[bytes, bytes]) -> ASGIApp:
        """Litestar's router leads straight to an operation, unless a browser may need CORS.

        The layers that it puts around its router would add a tenth to the cost of a move. They
        also check `Host`, which no operation reads.
        """
        if b"origin" in headers:
            return self._app
        try:
            answer, route, _, scope["path_params"], scope["path_template"] = self._find(
                normalize_path(scope["path"]), scope["method"]
            )
        except HTTPException:
            return self._app
        return answer if IS_OPERATION in route.opt else self._app


@cache
def _timer(method: str, route: str, status: int) -> Callable[[float], None]:
    return metrics.REQUESTS.labels(method, route, status).observe
