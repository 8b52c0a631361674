"""The OpenAPI document describes what the service really takes and gives."""

import json
import re
import subprocess
import sys

import jsonschema_rs
import msgspec
import pytest

from domain.table.events import Event
from service.simulate.evening import STYLES, Evening
from tests.api.scenes import Table, win
from tests.client import numbered, ok, unique


@pytest.fixture(scope="module")
def document(shared):
    return shared.api.read("/openapi.json")


def closed(schema):
    """The same schema, but refusing any field that it does not name."""
    if isinstance(schema, list):
        return list(map(closed, schema))
    if not isinstance(schema, dict):
        return schema
    more = {"additionalProperties": False} if "properties" in schema else {}
    return more | {key: closed(value) for key, value in schema.items()}


def check(document, content, *bodies):
    components = closed(document["components"])
    schema = content["content"]["application/json"]["schema"] | {"components": components}
    validator = jsonschema_rs.Draft202012Validator(schema)
    for body in bodies:
        validator.validate(body)


SERIES = {"metric": "fees", "step": "month", "from": "2026-01-01", "to": "2100-01-01"}


@pytest.mark.parametrize("style", STYLES)
def test_a_whole_evening_and_every_read_of_it_fit_the_document(api, document, style):
    table = f"documented-{style}"
    evening = Evening(table, style, seed=1, mischief=0.8, timed=True)
    recorded = evening.open() + [item for _ in range(25) for item in evening.round()]
    events = msgspec.to_builtins([item for item in recorded if isinstance(item, Event)])
    replies = api.play(table, recorded)
    posts = {path: methods.get("post") for path, methods in document["paths"].items()}

    one_table, many = posts["/v1/tables/{table}/events"], posts["/v1/events"]
    check(document, one_table["requestBody"], json.loads(json.dumps({"events": events})))
    check(document, one_table["responses"]["200"], *(r for r in replies if "table" in r))
    check(document, posts["/v1/transfers"]["responses"]["200"], *(r for r in replies if "id" in r))
    parts = [{"table": table, "events": events}, {"table": "x", "events": numbered([{}], 9)}]
    check(document, many["responses"]["200"], ok(api.post("/v1/events", json={"tables": parts})))
    deposit = next(reply["id"] for reply in replies if "id" in reply)
    for path, methods in document["paths"].items():
        done = methods.get("get", {}).get("responses", {}).get("200")
        if done and "application/json" in done["content"] and not is_about_a_file(path):
            url = path.format(table=table, player=evening.players[0], transfer=deposit, number=1)
            check(document, done, api.read(url, **SERIES if path == "/v1/series" else {}))


def is_about_a_file(path):
    return path.startswith(("/v1/opening-files", "/v1/reconciliations"))


def test_files_and_every_read_of_them_fit_the_document(api, document):
    paths, player = document["paths"], unique("an")
    data = f"Total,,5\nDate,Player,Amount\n2/3/2026,{player},5\n"
    opened = ok(api.post("/v1/opening-files", content=data))
    run = ok(api.post("/v1/reconciliations", content=data, params={"provider": player}))
    notes = paths["/v1/reconciliations/{run}/notes"]["post"]
    [example] = notes["requestBody"]["content"]["application/json"]["examples"].values()
    noted = ok(api.post(f"/v1/reconciliations/{run['id']}/notes", json=example["value"]))

    check(document, paths["/v1/opening-files"]["post"]["responses"]["200"], opened)
    check(document, paths["/v1/reconciliations"]["post"]["responses"]["200"], run)
    check(document, notes["responses"]["200"], noted)
    for path in filter(is_about_a_file, paths):
        if read := paths[path].get("get"):
            url = path.format(file=opened["id"], run=run["id"])
            check(document, read["responses"]["200"], api.read(url))


def parts_of(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from parts_of(each)


def test_generated_clients_get_64_bit_integers_and_patterns_that_go_can_compile(document):
    parts = list(parts_of(document))
    assert {part.get("format") for part in parts if part.get("type") == "integer"} == {"int64"}
    patterns = {part["pattern"] for part in parts if "pattern" in part}
    assert "^[A-Z]{2,8}$" in patterns
    assert not [pattern for pattern in patterns if re.search(r"\(\?[!=<]|\\Z", pattern)]


def test_each_event_that_is_read_back_has_a_type_of_its_own(shared, document):
    schemas = document["components"]["schemas"]
    mapping = schemas["EventView"]["discriminator"]["mapping"]
    posted = {
        tag
        for game in ("Chan", "Capsa")
        for tag in schemas[f"{game}Event"]["discriminator"]["mapping"]
    }
    assert mapping.keys() == posted | {"hidden"}
    assert {"player", "cuoc", "posted_by"} <= set(schemas["XuongEventView"]["required"])

    table = Table(shared.api)
    table.post(*win(table.an)[:2])
    to_another = shared.client("finance").read(f"{table.path}/events")
    assert [event["type"] for event in to_another["items"][-2:]] == ["deal", "hidden"]
    reply = document["paths"]["/v1/tables/{table}/events"]["get"]["responses"]["200"]
    check(document, reply, to_another)


def test_objects_that_no_value_tells_apart_are_one_schema(document):
    """A generated Java client would take one for the other, or refuse both."""
    schemas = document["components"]["schemas"]

    def fields_of(reference):
        return schemas[reference["$ref"].rpartition("/")[2]]["properties"].keys()

    assert {"stacks", "error"} <= fields_of(schemas["ManyReplies"]["properties"]["tables"]["items"])
    for holder in ("TableView", "OpenEventView"):
        assert {"call_seconds", "overall_point"} <= fields_of(
            schemas[holder]["properties"]["rules"]
        )


def test_every_example_is_accepted(fresh, document):
    posts = {
        path: methods["post"] for path, methods in document["paths"].items() if "post" in methods
    }
    posts = {path: post for path, post in posts.items() if not is_about_a_file(path)}
    for path in sorted(posts, key=lambda path: path != "/v1/transfers"):
        examples = posts[path]["requestBody"]["content"]["application/json"]["examples"]
        assert examples
        for name, example in examples.items():
            check(document, posts[path]["requestBody"], example["value"])
            reply = ok(
                fresh.api.post(path.format(table=name, player="linh"), json=example["value"])
            )
            check(document, posts[path]["responses"]["200"], reply)
            assert "error" not in str(reply)


# Each upload starts a process, so those two routes get one example each.
SCHEMATHESIS = """
generation.max-examples = 8

[[operations]]
include-name = ["POST /v1/opening-files", "POST /v1/reconciliations"]
generation.max-examples = 1
"""


def test_schemathesis_finds_no_5xx_and_no_reply_outside_the_document(fresh, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(SCHEMATHESIS)
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    ran = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{fresh.url}/openapi.json"),
            *("--header", f"Authorization: Bearer {fresh.api.key}"),
            *("--checks", f"{checks},response_schema_conformance"),
            *("--exclude-path", "/v1/entries/stream"),  # it never ends
            *("--phases", "examples,fuzzing", "--seed", "1"),
            *("--generation-database", "none", "--suppress-health-check", "all"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stdout
    assert '"level":"error"' not in fresh.log
