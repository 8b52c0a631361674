"""An operation of the API: a typed function, from which both its route and its document follow.

Litestar routes to each as a plain ASGI application. Its typed handlers cost several times as much,
and would take `"5"` for 5.
"""

from codecs import BOM_UTF8
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_type_hints

import msgspec
from litestar import route
from litestar.handlers import HTTPRouteHandler
from litestar.response.base import ASGIResponse
from litestar.types import Receive
from msgspec import Struct

from service.access.roles import Caller, Right
from service.api.auth import credential
from service.api.bodies import BodyReader
from service.api.parameters import Parameter, QueryReader, check_path
from service.contract.decoding import decode
from service.queries.paging import Query
from service.store.connection import Database
from service.wiring import Ledger

Method = Literal["GET", "POST"]
Handler = Callable[..., Awaitable[Any]]

IS_OPERATION = "is_operation"

_encode = msgspec.json.Encoder().encode
_JSON = (b"content-type", b"application/json")


class Call(Struct, gc=False):
    ledger: Ledger
    caller: Caller
    # For a long answer to ask the keyring again.
    credential: bytes
    headers: dict[bytes, bytes]

    @property
    def database(self) -> Database:
        return self.ledger.database


@dataclass(frozen=True)
class Operation:
    """`handler(call, <path parameters>, query=…, body=…)` returns a body, or a whole response."""

    method: Method
    path: str
    # None opens it to anyone, and its handler gets the ledger in place of a call.
    right: Right | None
    handler: Handler
    # For the document, where the handler's own annotation is not the body that callers see.
    reply: Any
    other_media: Sequence[str]
    examples: dict[str, Any]
    # Answer a key that is already known even while the database cannot confirm it.
    even_if_down: bool

    @property
    def takes(self) -> dict[str, Any]:
        hints = get_type_hints(self.handler, include_extras=True)
        del hints["return"]
        return dict(list(hints.items())[1:])

    @property
    def path_parameters(self) -> dict[str, Any]:
        return {name: kind for name, kind in self.takes.items() if f"{{{name}}}" in self.path}


def operation(
    method: Method,
    path: str,
    right: Right | None,
    *,
    reply: Any = ...,
    other_media: Sequence[str] = (),
    examples: dict[str, Any] | None = None,
    even_if_down: bool = False,
) -> Callable[[Handler], Operation]:
    def declare(handler: Handler) -> Operation:
        shown = get_type_hints(handler, include_extras=True)["return"] if reply is ... else reply
        return Operation(
            method, path, right, handler, shown, other_media, examples or {}, even_if_down
        )

    return declare


def routes(operations: Iterable[Operation], ledger: Ledger) -> list[HTTPRouteHandler]:
    intake = BodyReader()
    return [_route(declared, _Endpoint(declared, ledger, intake)) for declared in operations]


def _route(declared: Operation, endpoint: "_Endpoint") -> HTTPRouteHandler:
    """The endpoint answers as the route's middleware, since `@asgi` takes no path parameters."""

    async def never_reached() -> None: ...

    return route(
        declared.path.replace("}", ":str}"),
        http_method=declared.method,
        middleware=[lambda app: endpoint.answer],
        opt={IS_OPERATION: True},
    )(never_reached)


class _Endpoint:
    def __init__(self, declared: Operation, ledger: Ledger, intake: BodyReader) -> None:
        takes = declared.takes
        self._declared = declared
        self._ledger = ledger
        self._intake = intake
        self._path = [Parameter(*named, ledger.zone) for named in declared.path_parameters.items()]
        self._query = QueryReader(takes.get("query", Query), ledger.zone)
        self._takes_query = "query" in takes
        self._body = msgspec.json.Decoder(takes["body"]) if "body" in takes else None

    async def answer(self, scope: Any, receive: Receive, send: Any) -> None:
        declared, ledger, state = self._declared, self._ledger, scope["state"]
        headers = state["headers"]
        call: Call | Ledger = ledger
        if declared.right is not None:
            hashed = credential(declared.method, headers)
            caller = await ledger.keyring.caller(hashed, even_if_down=declared.even_if_down)
            state["key"] = caller.name
            caller.require(declared.right)
            call = Call(ledger, caller, hashed, headers)
        if b"%" in scope["raw_path"]:
            check_path(scope["raw_path"])
        arguments = {p.name: p.one(scope["path_params"][p.name]) for p in self._path}
        query = self._query.read(scope["query_string"])
        if self._takes_query:
            arguments["query"] = query
        if self._body is None:
            reply = await declared.handler(call, **arguments)
        else:
            body = await self._intake.take(receive, headers)
            try:
                given = decode(self._body, body.removeprefix(BOM_UTF8))
                reply = await declared.handler(call, body=given, **arguments)
            finally:
                self._intake.release(body)
        if isinstance(reply, ASGIResponse):
            await reply(scope, receive, send)
            return
        encoded = _encode(reply)
        length = (b"content-length", b"%d" % len(encoded))
        await send({"type": "http.response.start", "status": 200, "headers": (_JSON, length)})
        await send({"type": "http.response.body", "body": encoded})
