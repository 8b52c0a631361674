"""Changes to the OpenAPI document, so that clients generated from it read every value rightly."""

from collections.abc import Iterator
from typing import Any

from domain.games import GAMES

Schema = dict[str, Any]

_NULL = {"type": "null"}


def reference(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def name_of(target: str) -> str:
    return target.rpartition("/")[2]


def make_portable(document: object) -> None:
    for part in _parts(document):
        if part.get("type") == "integer":
            part["format"] = "int64"  # or Java, Go and C# clients hold it in 32 bits
        if "enum" in part and all(isinstance(value, str) for value in part["enum"]):
            part.setdefault("type", "string")
        if isinstance(pattern := part.get("pattern"), str):
            part["pattern"] = pattern.replace(r"\Z", "$")  # only Python needs `\Z` for the end


def merge_untagged_unions(within: object, components: dict[str, Schema]) -> None:
    """A choice of objects that no value tells apart becomes one object with the fields of all.

    A Java client tries each choice in turn, and ignores missing and unknown fields. It would read
    a Chắn table's rules as Capsa's.
    """
    for part in list(_parts(within)):
        keyword = "oneOf" if "oneOf" in part else "anyOf"
        choices = [choice for choice in part.get(keyword, ()) if choice != _NULL]
        names = [name_of(choice["$ref"]) for choice in choices if "$ref" in choice]
        objects = [components[name] for name in names if "properties" in components[name]]
        if len(objects) == len(choices) > 1 and not _are_tagged(objects):
            name = _merged_name(names)
            components[name] = {"title": name, **merged(objects)}
            merge_untagged_unions(components[name], components)
            is_nullable = _NULL in part.pop(keyword)
            part |= {"anyOf": [reference(name), _NULL]} if is_nullable else reference(name)


def merged(objects: list[Schema]) -> Schema:
    forms: dict[str, list[Schema]] = {}
    for each in objects:
        for key, field in each["properties"].items():
            forms.setdefault(key, []).append(field)
    return {
        "type": "object",
        "properties": {key: _any_of(fields) for key, fields in forms.items()},
        "required": [key for key in forms if all(key in o.get("required", ()) for o in objects)],
    }


def _any_of(fields: list[Schema]) -> Schema:
    choices: list[Schema] = []
    for field in fields:
        for choice in field.get("anyOf", [field]):
            if _bare(choice) not in choices:
                choices.append(_bare(choice))
    if all(_bare(field) == _bare(fields[0]) for field in fields):
        return fields[0]
    if all("enum" in choice for choice in choices):
        return {"enum": list(dict.fromkeys(value for c in choices for value in c["enum"]))}
    return {"anyOf": choices}


def _bare(field: Schema) -> Schema:
    return {key: value for key, value in field.items() if key != "description"}


def _are_tagged(objects: list[Schema]) -> bool:
    """Whether they all have one field whose values differ from each to each."""
    for key in merged(objects)["required"]:
        enums = [each["properties"][key].get("enum", ()) for each in objects]
        values = [value for enum in enums for value in enum]
        if all(enums) and len(values) == len(set(values)):
            return True
    return False


def _merged_name(names: list[str]) -> str:
    for game in GAMES:
        names = [name.removeprefix(game.title()) for name in names]
    return f"Any{names[0]}" if len(set(names)) == 1 else "Or".join(names)


def _parts(value: object) -> Iterator[Schema]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _parts(each)
