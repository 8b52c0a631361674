"""The path parameters, query and body that a handler takes, as its annotations declare them."""

from codecs import BOM_UTF8
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import msgspec
from litestar.handlers import HTTPRouteHandler
from msgspec import Meta, Struct

from service.api.cursors import read_page_query
from service.api.parameters import Parameter, QueryReader, check_path
from service.contract.decoding import decode, refuse_repeated_fields
from service.queries.paging import PageQuery, Query
from service.web.state import state_of

_SUMS_IN_EVENTS = (b'"stake"', b'"buy_in"', b'"amount"')


class Inputs:
    def __init__(self, function: Callable[..., Any], path: str) -> None:
        hints = get_type_hints(function, include_extras=True)
        types = {name: _without_markers(hint) for name, hint in hints.items()}
        self.path = {name: kind for name, kind in types.items() if f"{{{name}:" in path}
        # The second of each pair is a raw handler's name for it.
        self.query = types.get("params", types.get("query"))
        self.body = types.get("data", types.get("body"))
        self.reply = types["return"]
        self._path = [Parameter(name, kind) for name, kind in self.path.items()]
        self._body = msgspec.json.Decoder(self.body or Any)
        self._is_list = issubclass(self.query or Query, PageQuery)
        self._takes_events = path.endswith("/events")

    def decode_url(self, scope: Any) -> tuple[dict[str, Any], Struct]:
        if scope["raw_path"].find(b"%") >= 0:
            check_path(scope["raw_path"])
        path = {p.name: p.one(scope["path_params"][p.name]) for p in self._path}
        reader = _query_reader(self.query or Query, state_of(scope).ledger.zone)
        if self._is_list:
            return path, read_page_query(reader, scope)
        return path, reader.read(scope["query_string"])

    def decode_body(self, body: bytes) -> Any:
        body = body.removeprefix(BOM_UTF8)
        decoded = decode(self._body, body)
        # The check parses the body again, which is too slow for every move of every game.
        if not self._takes_events or max(map(body.find, _SUMS_IN_EVENTS)) >= 0:
            refuse_repeated_fields(body)
        return decoded


def inputs_of(handler: HTTPRouteHandler) -> Inputs:
    [path] = handler.paths
    return _inputs(function_of(handler), path)


def function_of(handler: HTTPRouteHandler) -> Callable[..., Any]:
    function: Callable[..., Any] = handler.opt.get("raw", handler.fn)
    return function


_inputs = cache(Inputs)
_query_reader = cache(QueryReader)


def _without_markers(hint: Any) -> Any:
    """The type alone, without Litestar's `FromPath`, `JSONBody` or `NamedDependency`."""
    if get_origin(hint) is not Annotated:
        return hint
    kind, *notes = get_args(hint)
    constraints = [note for note in notes if isinstance(note, Meta)]
    return Annotated[kind, *constraints] if constraints else kind
