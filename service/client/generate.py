"""Write the client's types from the OpenAPI document: `make types`."""

import keyword
import subprocess
import sys
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from service.api.app import HANDLERS
from service.api.openapi.document import document
from service.api.openapi.portability import merged

Schema = dict[str, Any]

PACKAGE = Path(__file__).parent / "chan_ledger_client"

_HEADER = '''"""{about}

Generated from the OpenAPI document by `make types`. Do not edit.
"""

from datetime import datetime
from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType, field
'''
_ANY_GAMES = "It has the fields of every game. Those of another game are None, or empty."
_SCALARS = {"integer": "int", "number": "float", "boolean": "bool", "string": "str", "null": "None"}


class Module(ABC):
    """A class for each object that the roots lead to."""

    about: str

    def __init__(self, schemas: dict[str, Schema], roots: Iterable[Schema]) -> None:
        self.schemas = schemas
        self.classes: dict[str, str] = {}
        self._unfinished: set[str] = set()
        for root in roots:
            self.type_of(root)

    def source(self) -> str:
        return "\n\n".join([_HEADER.format(about=self.about), *self.classes.values()])

    def type_of(self, schema: Schema) -> str:
        return " | ".join(self.union(self.choices(schema)))

    def choices(self, schema: Schema) -> list[Schema]:
        """With references followed and unions opened. An object keeps its name, as `title`."""
        if reference := schema.get("$ref"):
            name = reference.rpartition("/")[2]
            return self.choices(self.schemas[name] | {"title": name})
        if members := schema.get("anyOf") or schema.get("oneOf"):
            return [choice for member in members for choice in self.choices(member)]
        return [schema]

    def union(self, choices: list[Schema]) -> list[str]:
        return _none_last(map(self.plain_type, choices))

    def plain_type(self, schema: Schema) -> str:
        if "properties" in schema:
            name = str(schema["title"])
            if name in self._unfinished:
                return repr(name)
            if name not in self.classes:
                self._unfinished.add(name)
                self.classes[name] = self.class_of(name, schema)
                self._unfinished.remove(name)
            return name
        match schema.get("type"):
            case "array":
                return f"list[{self.type_of(schema.get('items') or {})}]"
            case "object":
                return f"dict[str, {self.type_of(schema.get('additionalProperties') or {})}]"
            case "string" if schema.get("format") == "date-time":
                return "datetime"
            case kind:
                return _SCALARS.get(str(kind), "Any")

    @abstractmethod
    def class_of(self, name: str, schema: Schema) -> str: ...


class Writes(Module):
    about = "Typed events, transfers and controls. What is left unset takes the ledger's default."

    def plain_type(self, schema: Schema) -> str:
        return f"Literal{schema['enum']}" if "enum" in schema else super().plain_type(schema)

    def class_of(self, name: str, schema: Schema) -> str:
        fields, options = [], "kw_only=True"
        for key, value in schema["properties"].items():
            fixed = value["enum"][0] if len(value.get("enum", ())) == 1 else None
            if key == "type" and fixed:
                options += f", tag={fixed!r}"
            elif key == "seq" and "tag" in options:
                continue  # the client numbers events
            elif key in schema.get("required", ()):
                fields.append(_field(key, self.type_of(value), fixed and repr(fixed)))
            else:
                kinds = _none_last([*self.union(self.choices(value)), "UnsetType"])
                fields.append(_field(key, " | ".join(kinds), "UNSET"))
        return _class(name, options, schema, fields)


class Replies(Module):
    """Lenient, so that a newer ledger's reply is still read: an enum is any value of its type."""

    about = "What the ledger answers."

    def choices(self, schema: Schema) -> list[Schema]:
        # msgspec cannot tell objects with no tag apart, so a named union of them is one class.
        choices = super().choices(schema)
        if "title" in schema and len(choices) > 1 and all("properties" in c for c in choices):
            return [merged(choices) | {"title": schema["title"], "description": _ANY_GAMES}]
        return choices

    def union(self, choices: list[Schema]) -> list[str]:
        if sum("properties" in c or c.get("type") == "object" for c in choices) > 1:
            choices = [{"type": "object"} if "properties" in c else c for c in choices]
        return super().union(choices)

    def plain_type(self, schema: Schema) -> str:
        return type(schema["enum"][0]).__name__ if "enum" in schema else super().plain_type(schema)

    def class_of(self, name: str, schema: Schema) -> str:
        fields = []
        for key, value in schema["properties"].items():
            kind = self.type_of(value)
            if key in schema.get("required", ()):
                fields.append(_field(key, kind, None))
            elif kind.endswith(" | None"):
                fields.append(_field(key, kind, "None"))
            elif kind.startswith("list["):
                fields.append(_field(key, kind, "[]"))
            else:
                fields.append(_field(key, f"{kind} | None", "None"))
        return _class(name, "kw_only=True, omit_defaults=True", schema, fields)


def _none_last(kinds: Iterable[str]) -> list[str]:
    return sorted(dict.fromkeys(kinds), key=lambda kind: kind == "None")


def _field(key: str, kind: str, default: str | None) -> str:
    if keyword.iskeyword(key):
        return f"{key}_: {kind} = field(name={key!r}{f', default={default}' if default else ''})"
    return f"{key}: {kind} = {default}" if default else f"{key}: {kind}"


def _class(name: str, options: str, schema: Schema, fields: list[str]) -> str:
    summary = " ".join(schema.get("description", "").partition("\n\n")[0].split())
    about = [f'"""{textwrap.fill(summary, 90)}"""\n'] if summary else []
    body = "\n".join(about + fields) or "pass"
    return f"class {name}(Struct, {options}):\n{textwrap.indent(body, '    ')}\n"


def _tidied(source: str, file: Path) -> str:
    for step in (["check", "--fix-only", "--quiet"], ["format"]):
        command = [sys.executable, "-m", "ruff", *step, "--stdin-filename", str(file), "-"]
        source = subprocess.check_output(command, input=source, encoding="utf-8")
    return source


def sources() -> dict[Path, str]:
    described = document(HANDLERS)
    schemas = described["components"]["schemas"]

    def named(*names: str) -> list[Schema]:
        return [{"$ref": name} for name in names]

    def body_of(path: str) -> Any:
        return described["paths"][path]["post"]["requestBody"]["content"]["application/json"][
            "schema"
        ]

    writes = [*named("Event"), body_of("/v1/transfers"), body_of("/v1/controls")]
    replies = named(
        "TableReply",
        "TransferReply",
        "Balance",
        "FundBalance",
        "EntryView",
        "TableSummary",
        "TableView",
    )
    modules = {"writes.py": Writes(schemas, writes), "replies.py": Replies(schemas, replies)}
    return {PACKAGE / name: _tidied(of.source(), PACKAGE / name) for name, of in modules.items()}


if __name__ == "__main__":
    for path, text in sources().items():
        path.write_text(text, encoding="utf-8")
