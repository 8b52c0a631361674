"""The OpenAPI document, made from the handlers."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from types import UnionType
from typing import Any, Union, get_args, get_origin

import msgspec
from litestar import MediaType, Response
from litestar.handlers import HTTPRouteHandler

from service.access.roles import HELD_BY
from service.api.calls import right_of
from service.api.inputs import Inputs, function_of, inputs_of
from service.api.openapi.portability import Schema, make_portable, reference
from service.api.openapi.schemas import in_use, schemas
from service.api.spreadsheets import download
from service.web import uploads
from service.web.problems import MEDIA_TYPE

_ABOUT = """\
Game servers post what happens at a table, and the ledger turns it into scores and double-entry \
postings. Money is an integer count of a currency's smallest unit. Every write is safe to send \
again. Errors are RFC 9457 problems with a stable `code`."""

_PROBLEMS = {
    400: ("invalid_request", "Malformed: the problem's `field` says where."),
    401: ("unauthorized", "The key is missing, unknown or revoked."),
    403: ("forbidden", "The key's role may not do this."),
    404: ("not_found", "There is no such thing."),
    409: ("seq_conflict", "The `seq` or `id` clashes with what is stored."),
    413: ("body_too_large", "Over 4 MiB, or over 10,000 events."),
    422: ("insufficient_funds", "The rules or the balances refuse it."),
    503: ("database_unavailable", "Send the same request again after `Retry-After` seconds."),
}


def document(tagged: Mapping[str, Sequence[HTTPRouteHandler]]) -> dict[str, Any]:
    handlers = [(tag, handler) for tag, listed in tagged.items() for handler in listed]
    schema_of, components = schemas({k: None for _, handler in handlers for k in _kinds(handler)})
    paths: dict[str, dict[str, Any]] = {}
    for tag, handler in handlers:
        [path], [method] = handler.paths, handler.http_methods
        paths.setdefault(path.replace(":str}", "}"), {})[method.lower()] = {
            "tags": [tag],
            **_describe(handler, schema_of),
        }
    problems = {str(status): _problem(status) for status in _PROBLEMS}
    whole = {
        "openapi": "3.1.0",
        "info": {"title": "chan-ledger", "version": version("chan-ledger"), "description": _ABOUT},
        "paths": paths,
        "security": [{"key": []}],
        "components": {
            "schemas": in_use(components, by=(paths, problems)),
            "responses": problems,
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    }
    make_portable(whole)
    return whole


def _kinds(handler: HTTPRouteHandler) -> Iterator[Any]:
    inputs = inputs_of(handler)
    yield from _replies(handler).values()
    yield inputs.body
    yield from inputs.path.values()
    yield from (field.type for field in _query_fields(inputs))


def _query_fields(inputs: Inputs) -> Sequence[msgspec.structs.FieldInfo]:
    return msgspec.structs.fields(inputs.query) if inputs.query else ()


def _returns(handler: HTTPRouteHandler) -> tuple[Any, ...]:
    reply = inputs_of(handler).reply
    return get_args(reply) if get_origin(reply) in (Union, UnionType) else (reply,)


def _replies(handler: HTTPRouteHandler) -> dict[int, Any]:
    """The JSON of each status: the first type that the handler returns, or its `responses`."""
    first = _returns(handler)[0]
    if get_origin(first) is Response:
        [first] = get_args(first)
    is_json = handler.media_type in (None, "", MediaType.JSON) and first is not download.Download
    declared = {status: spec.data_container for status, spec in (handler.responses or {}).items()}
    return {handler.status_code: first if is_json else None} | declared


def _describe(handler: HTTPRouteHandler, schema_of: dict[Any, Schema]) -> dict[str, Any]:
    function, inputs, right = function_of(handler), inputs_of(handler), right_of(handler)
    summary, _, more = (inspect.getdoc(function) or "").partition("\n\n")
    roles = f"Roles: {', '.join(HELD_BY[right])}." if right else "Open to all."
    described: dict[str, Any] = {
        "operationId": function.__name__,
        "summary": summary.rstrip("."),
        "description": f"{more}\n\n{roles}".strip(),
        "parameters": list(_parameters(inputs, schema_of)),
        "responses": {
            **dict(_successes(handler, schema_of)),
            **{str(s): {"$ref": f"#/components/responses/{s}"} for s in _statuses(handler)},
        },
    }
    if right is None:
        described["security"] = []
    if inputs.body is not None:
        examples = handler.opt.get("examples", {})
        body = {
            "schema": schema_of[inputs.body],
            "examples": {name: {"value": value} for name, value in examples.items()},
        }
        described["requestBody"] = {"required": True, "content": {"application/json": body}}
    elif "upload" in handler.opt:
        file = {"schema": {"type": "string", "format": "binary"}}
        described["requestBody"] = {"required": True, "content": {uploads.MEDIA_TYPE: file}}
    return described


def _successes(
    handler: HTTPRouteHandler, schema_of: dict[Any, Schema]
) -> Iterator[tuple[str, dict[str, Any]]]:
    for status, reply in _replies(handler).items():
        content: dict[str, Any] = {}
        if reply is not None:
            content["application/json"] = {"schema": schema_of[reply]}
        if download.Download in _returns(handler):
            content |= {media_type: {} for media_type in download.MEDIA_TYPES}
        is_usual = status == handler.status_code
        about = "Done." if is_usual else (handler.responses or {})[status].description
        yield str(status), {"description": about, "content": content or {handler.media_type: {}}}


def _parameters(inputs: Inputs, schema_of: dict[Any, Schema]) -> Iterator[dict[str, Any]]:
    for name, kind in inputs.path.items():
        yield {"name": name, "in": "path", "required": True, "schema": schema_of[kind]}
    for field in _query_fields(inputs):
        # A query has no null: a parameter that is left out stands for it.
        schema = schema_of[field.type]
        [schema] = [each for each in schema.get("anyOf", [schema]) if each.get("type") != "null"]
        if field.default not in (None, msgspec.NODEFAULT):
            schema = schema | {"default": field.default}
        about = {"description": schema["description"]} if "description" in schema else {}
        required = {"required": True} if field.required else {}
        yield {"name": field.encode_name, "in": "query", "schema": schema, **about, **required}


def _statuses(handler: HTTPRouteHandler) -> list[int]:
    inputs, statuses = inputs_of(handler), [400, 503]
    if right_of(handler) is not None:
        statuses += [401, 403]
    if inputs.path:
        statuses.append(404)
    if "POST" in handler.http_methods:
        statuses += [409, 413, 422]
    return sorted(statuses)


def _problem(status: int) -> dict[str, Any]:
    code, meaning = _PROBLEMS[status]
    example = {"type": "about:blank", "title": "…", "status": status, "code": code, "detail": "…"}
    content = {"schema": reference("Problem"), "example": example}
    return {"description": meaning, "content": {MEDIA_TYPE: content}}
