"""The few routes whose speed matters most: the writes, and the read of a balance.

Litestar's router, guards and dependencies together cost more than a move does. So `Edge` sends
these routes' requests straight to a `RawEndpoint`, which uses the same guard and decoding. Each is
a Litestar handler too, for a request that needs CORS or has an unusual path.
"""

import re
from collections.abc import Awaitable, Callable
from typing import Any, Literal

import msgspec
from litestar import Request, Response, route
from litestar.di import NamedDependency
from litestar.handlers import HTTPRouteHandler

from service.access.roles import Right
from service.api.calls import Call, Requires
from service.api.inputs import function_of, inputs_of
from service.web.bodies import SMALL_BODY_BYTES, read_body
from service.web.http.exchange import Exchange
from service.web.sending import PIECE_BYTES, BoundedSend
from service.web.state import state_of

Function = Callable[..., Awaitable[Any]]

_encode = msgspec.json.Encoder().encode


def raw(
    method: Literal["GET", "POST"], path: str, right: Right, **options: Any
) -> Callable[[Function], HTTPRouteHandler]:
    """For `function(call, <path parameters>, query, body)`. The options are those of `route`.

    The function returns the reply, or `Response(reply, status_code=202)`.
    """

    def declare(function: Function) -> HTTPRouteHandler:
        @route(
            path,
            http_method=method,
            guards=[Requires(right)],
            status_code=200,
            raw=function,
            **options,
        )
        async def handler(request: Request[Any, Any, Any], call: NamedDependency[Call]) -> Any:
            scope = request.scope
            body = await read_body(state_of(scope), request.receive) if method == "POST" else b""
            return await endpoint.run(call, scope, body)

        endpoint = RawEndpoint(handler)
        return handler

    return declare


class RawEndpoint:
    def __init__(self, handler: HTTPRouteHandler) -> None:
        [method], [path] = handler.http_methods, handler.paths
        self.method: str = method
        self.template = path.replace(":str}", "}")
        self.match = re.compile(re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", self.template)).fullmatch
        [guard] = handler.guards or ()
        assert isinstance(guard, Requires)
        self._authorize = guard.authorize
        self._function: Callable[..., Awaitable[Any]] = function_of(handler)
        self._inputs = inputs_of(handler)

    async def serve(self, exchange: Exchange) -> None:
        scope, sent = exchange.scope, b""
        call = await self._authorize(scope)
        if self._inputs.body is not None:
            arrived = exchange.whole_body(SMALL_BODY_BYTES)
            sent = arrived or await read_body(state_of(scope), exchange.receive)
        status, reply = 200, await self.run(call, scope, sent)
        if type(reply) is Response:
            status, reply = reply.status_code or 200, reply.content
        if len(body := _encode(reply)) <= PIECE_BYTES:
            exchange.respond(status, b"content-type: application/json\r\n", body)
            return
        send = BoundedSend(scope, exchange.send)
        headers = ((b"content-type", b"application/json"), (b"content-length", b"%d" % len(body)))
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    def run(self, call: Call, scope: Any, body: bytes) -> Awaitable[Any]:
        inputs = self._inputs
        path, query = inputs.decode_url(scope)
        if inputs.body is None:
            return self._function(call, *path.values(), query)
        return self._function(call, *path.values(), query, inputs.decode_body(body))
