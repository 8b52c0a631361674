"""JSON Schemas for the document. msgspec writes them, and the games are spliced in here."""

import re
from collections.abc import Iterable
from typing import Any, get_args, get_type_hints

import msgspec

from domain.games import GAMES
from domain.table.game import Game
from service.api.openapi.portability import (
    Schema,
    merge_untagged_unions,
    merged,
    name_of,
    reference,
)
from service.api.routes.writes import TableProblem
from service.contract.problems import Problem

_REFERENCE = re.compile(r"#/components/schemas/(\w+)")


def schemas(kinds: Iterable[Any]) -> tuple[dict[Any, Schema], dict[str, Schema]]:
    """Each type's schema, and the components that they refer to."""
    variants = [_variants(game) for game in GAMES.values()]
    wanted = [*kinds, Problem, TableProblem, *(k for of in variants for k in of.values())]
    found, components = msgspec.json.schema_components(
        wanted, ref_template=reference("{name}")["$ref"]
    )
    schema_of = dict(zip(wanted, found, strict=True))
    for game, of_game in zip(GAMES, variants, strict=True):
        union = schema_of[of_game["Event"]]
        components[f"{game.title()}Event"] = {
            "oneOf": union["anyOf"],
            "discriminator": union["discriminator"],
        }
        schema_of[of_game["Event"]] = reference(f"{game.title()}Event")
    components["Event"] = {"anyOf": [schema_of[of_game["Event"]] for of_game in variants]}
    components["Result"] = {"anyOf": [schema_of[game.result] for game in GAMES.values()]}
    for component in components.values():
        for field in component.get("properties", {}).values():
            _suit_generators(field)
    _lock_rules(components)
    _flatten_rounds(components)
    _flatten_events(components)
    merge_untagged_unions(components, components)
    return schema_of, components


def in_use(components: dict[str, Schema], by: object) -> dict[str, Schema]:
    """Without the base classes that only the service sees."""
    used: dict[str, Schema] = {}
    while names := set(_REFERENCE.findall(str((by, used)))) - used.keys():
        used |= {name: components[name] for name in names}
    return dict(sorted(used.items()))


def _variants(game: Game) -> dict[str, Any]:
    """What a game puts in the place of each class that the service knows only by its base."""
    return {
        "Event": game.event,
        "Rules": get_type_hints(game.table)["rules"],
        "Result": game.result,
        "Ruling": game.ruling,
        "Working": get_args(get_type_hints(game.ruling)["working"])[0],
    }


def _suit_generators(field: Schema) -> None:
    """openapi-typescript makes a field with a `default` required. Python's takes no tuples."""
    if (default := field.pop("default", None)) not in (None, [], {}):
        said = f"By default, `{msgspec.json.encode(default).decode()}`."
        field["description"] = f"{field.get('description', '')} {said}".strip()
    if items := field.pop("prefixItems", None):
        field["items"] = items[0] if items.count(items[0]) == len(items) else {"anyOf": items}


def _lock_rules(components: dict[str, Schema]) -> None:
    """A table shows every rule of its game."""
    locked = []
    for game in GAMES.values():
        rules, name = (
            components[_variants(game)["Rules"].__name__],
            f"{game.name.title()}TableRules",
        )
        components[name] = rules | {"title": name, "required": list(rules["properties"])}
        locked.append(reference(name))
    components["TableView"]["properties"]["rules"] = {"anyOf": locked}


def _flatten_rounds(components: dict[str, Schema]) -> None:
    view = components["RoundView"]
    del view["properties"]["result"]
    view["required"].remove("result")
    names = []
    for game in GAMES.values():
        result, name = components[game.result.__name__], f"{game.name.title()}Round"
        working = reference(_variants(game)["Working"].__name__)
        components[name] = view | {
            "title": name,
            "properties": result["properties"] | view["properties"] | {"working": working},
            "required": result["required"] + view["required"],
        }
        names.append(name)
    components["RoundView"] = {"anyOf": [reference(name) for name in names]}


def _flatten_events(components: dict[str, Schema]) -> None:
    """One schema for each `type`, whatever the game, so that a client can choose by it alone."""
    view = components["EventView"]
    added = {k: v for k, v in view["properties"].items() if k not in ("event", "ruling", "type")}
    by_type: dict[str, list[Schema]] = {}
    for name, game in GAMES.items():
        ruling = {"ruling": reference(game.ruling.__name__)}
        for tag, target in components[f"{name.title()}Event"]["discriminator"]["mapping"].items():
            event = components[name_of(target)]
            by_type.setdefault(tag, []).append(event | {"properties": event["properties"] | ruling})
    by_type["hidden"] = [{"properties": {"type": {"enum": ["hidden"]}}}]
    mapping = {}
    for tag, events in by_type.items():
        name, event = f"{tag.title().replace('_', '')}EventView", merged(events)
        # Not every key may read a reason.
        always = [field for field in event["required"] if field != "reason"]
        components[name] = event | {
            "title": name,
            "properties": event["properties"] | added,
            "required": list(dict.fromkeys(view["required"] + always)),
        }
        mapping[tag] = reference(name)["$ref"]
    components["EventView"] = {
        "description": view["description"],
        "oneOf": [{"$ref": target} for target in mapping.values()],
        "discriminator": {"propertyName": "type", "mapping": mapping},
    }
