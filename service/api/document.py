"""The OpenAPI document, drawn from the same declarations as the routes."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import msgspec

from service.access.roles import HELD_BY
from service.api.operation import Operation
from service.api.problems import MEDIA_TYPE
from service.api.schemas import Schema, in_use, reference, schemas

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


def document(tagged: Mapping[str, Sequence[Operation]]) -> dict[str, Any]:
    operations = [(tag, declared) for tag, listed in tagged.items() for declared in listed]
    schema_of, components = schemas({k: None for _, op in operations for k in _kinds(op)})
    paths: dict[str, dict[str, Any]] = {}
    for tag, declared in operations:
        paths.setdefault(declared.path, {})[declared.method.lower()] = {
            "tags": [tag],
            **_describe(declared, schema_of),
        }
    problems = {str(status): _problem(status) for status in _PROBLEMS}
    return {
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


def _kinds(declared: Operation) -> Iterator[Any]:
    yield declared.reply
    yield declared.takes.get("body")
    yield from declared.path_parameters.values()
    yield from (field.type for field in _query_fields(declared))


def _query_fields(declared: Operation) -> Sequence[msgspec.structs.FieldInfo]:
    return msgspec.structs.fields(declared.takes["query"]) if "query" in declared.takes else ()


def _describe(declared: Operation, schema_of: dict[Any, Schema]) -> dict[str, Any]:
    summary, _, more = (inspect.getdoc(declared.handler) or "").partition("\n\n")
    roles = f"Roles: {', '.join(HELD_BY[declared.right])}." if declared.right else "Open to all."
    content: dict[str, Any] = {media: {} for media in declared.other_media}
    if declared.reply is not None:
        content = {"application/json": {"schema": schema_of[declared.reply]}, **content}
    described: dict[str, Any] = {
        "operationId": declared.handler.__name__,
        "summary": summary.rstrip("."),
        "description": f"{more}\n\n{roles}".strip(),
        "parameters": list(_parameters(declared, schema_of)),
        "responses": {
            "200": {"description": "Done.", "content": content},
            **{str(s): {"$ref": f"#/components/responses/{s}"} for s in _statuses(declared)},
        },
    }
    if declared.right is None:
        described["security"] = []
    if "body" in declared.takes:
        body = {
            "schema": schema_of[declared.takes["body"]],
            "examples": {name: {"value": value} for name, value in declared.examples.items()},
        }
        described["requestBody"] = {"required": True, "content": {"application/json": body}}
    return described


def _parameters(declared: Operation, schema_of: dict[Any, Schema]) -> Iterator[dict[str, Any]]:
    for name, kind in declared.path_parameters.items():
        yield {"name": name, "in": "path", "required": True, "schema": schema_of[kind]}
    for field in _query_fields(declared):
        # A query has no null: a parameter that is left out stands for it.
        schema = schema_of[field.type]
        [schema] = [each for each in schema.get("anyOf", [schema]) if each.get("type") != "null"]
        if field.default not in (None, msgspec.NODEFAULT):
            schema = schema | {"default": field.default}
        about = {"description": schema["description"]} if "description" in schema else {}
        yield {"name": field.encode_name, "in": "query", "schema": schema, **about}


def _statuses(declared: Operation) -> list[int]:
    statuses = [400, 503]
    if declared.right is not None:
        statuses += [401, 403]
    if declared.path_parameters:
        statuses.append(404)
    if "body" in declared.takes:
        statuses += [409, 413, 422]
    return sorted(statuses)


def _problem(status: int) -> dict[str, Any]:
    code, meaning = _PROBLEMS[status]
    example = {"type": "about:blank", "title": "…", "status": status, "code": code, "detail": "…"}
    content = {"schema": reference("Problem"), "example": example}
    return {"description": meaning, "content": {MEDIA_TYPE: content}}
