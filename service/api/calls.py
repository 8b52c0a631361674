"""What the API's handlers are given: who is calling, and the URL and body, strictly decoded.

    @post("/v1/things/{thing:str}", guards=[Requires("post transfers")], status_code=200)
    async def post_thing(
        call: NamedDependency[Call],
        thing: FromPath[Id],
        params: NamedDependency[ThingQuery],
        data: JSONBody[Thing],
    ) -> ThingReply:

Litestar's own decoding would take `"5"` for 5 and ignore an unknown parameter, so `api_router`
puts ours in its place. Path parameters are all declared as `str` for the same reason.
"""

from collections.abc import Sequence
from typing import Any

from litestar import Request, Response, Router
from litestar.connection import ASGIConnection
from litestar.di import NamedDependency, Provide
from litestar.handlers import BaseRouteHandler, HTTPRouteHandler
from msgspec import Struct

from service.access.roles import Caller, Right
from service.api.cursors import with_whole_cursor
from service.api.inputs import inputs_of
from service.store.connection import Database
from service.web.auth import credential
from service.web.bodies import read_body
from service.web.problems import problem_response
from service.web.quotas import admit, begin_read
from service.web.state import state_of
from service.wiring import Ledger

# The parameters that say whose data is read, for the log. They hold ids, and never search text.
_SUBJECTS = ("player", "as_player", "opponent", "table", "transfer")


class Call(Struct, gc=False):
    ledger: Ledger
    caller: Caller
    # So that a long response can check its key again.
    credential: bytes
    headers: dict[bytes, bytes]

    @property
    def database(self) -> Database:
        return self.ledger.database


class Requires(Struct, frozen=True):
    """A guard: the request must have a key whose role holds this right."""

    right: Right
    # For a handler that needs no database: accept a known key while the database is down.
    even_if_down: bool = False

    async def __call__(
        self, connection: ASGIConnection[Any, Any, Any, Any], handler: BaseRouteHandler
    ) -> None:
        scope: Any = connection.scope
        await self.authorize(scope)
        if scope["method"] == "GET" and not self.even_if_down:
            await begin_read(state_of(scope))

    async def authorize(self, scope: Any) -> Call:
        state = state_of(scope)
        ledger, headers = state.ledger, state.headers
        hashed = state.credential = credential(scope["method"], headers)
        caller = await ledger.keyring.caller(hashed, even_if_down=self.even_if_down)
        admit(state, caller)
        caller.require(self.right)
        return Call(ledger, caller, hashed, headers)


class ApiRequest(Request[Any, Any, Any]):
    """Litestar fills a handler's `data` from these two methods."""

    async def body(self) -> bytes:
        state = state_of(self.scope)
        body = await read_body(state, self.receive)
        state.data = inputs_of(self.route_handler).decode_body(body)
        return body

    async def json(self) -> Any:
        return state_of(self.scope).data


class ApiResponse(Response[Any]):
    def to_asgi_response(self, app: Any, request: Request[Any, Any, Any], **options: Any) -> Any:
        self.content = with_whole_cursor(self.content, state_of(request.scope))
        return super().to_asgi_response(app, request, **options)


def api_router(handlers: Sequence[HTTPRouteHandler]) -> Router:
    for handler in handlers:
        if right_of(handler) is None and not handler.opt.get("public"):
            raise TypeError(f"{handler} needs a `Requires` guard, or `public=True`")
    return Router(
        "/",
        route_handlers=handlers,
        request_class=ApiRequest,
        response_class=ApiResponse,
        exception_handlers={Exception: problem_response},
        before_request=_decode_url,
        dependencies={"call": Provide(_provide_call), "params": Provide(_provide_params)},
    )


def right_of(handler: HTTPRouteHandler) -> Right | None:
    return next((g.right for g in handler.guards or () if isinstance(g, Requires)), None)


async def _decode_url(request: Request[Any, Any, Any]) -> None:
    """It runs for every handler, so that one with no `params` refuses any that it is sent."""
    scope = request.scope
    if request.method != "OPTIONS" and "raw" not in request.route_handler.opt:
        inputs = inputs_of(request.route_handler)
        state = state_of(scope)
        scope["path_params"], state.params = inputs.decode_url(scope)
        state.about = {n: ids for n in _SUBJECTS if (ids := getattr(state.params, n, None))}


async def _provide_call(request: Request[Any, Any, Any]) -> Any:
    """A public route has none."""
    state = state_of(request.scope)
    return state.caller and Call(state.ledger, state.caller, state.credential, state.headers)


async def _provide_params(request: Request[Any, Any, Any], call: NamedDependency[Any]) -> Any:
    """It takes `call` because Litestar starts a task for each of two unrelated dependencies."""
    return state_of(request.scope).params
