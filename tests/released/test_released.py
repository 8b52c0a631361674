"""What a release has stored opens, whole, in every later one.

Each folder holds one ledger as that release left it: a SQL dump, an export, and what it answered.
Never change them. A release with a new stored format adds a folder.
"""

import hashlib
import json
import os
from pathlib import Path

import pytest

from service.store.migrate import MIGRATIONS
from tests.client import numbered, ok, part_of
from tests.deploy.programs import run

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/ledger.sql"))

# A released migration is never edited. Change the schema with a new one, and pin that here.
CHECKSUMS = {
    "0001_ledger.sql": "7a20bbe121a7d766eb201579d5ff634b65c48116d52394839e097d75e1cb7f9c",
}


def test_no_released_migration_has_changed():
    released = [MIGRATIONS / name for name in CHECKSUMS]
    found = {p.name: hashlib.sha256(p.read_bytes()).hexdigest() for p in released}

    assert found == CHECKSUMS


def succeeds(command):
    assert command.returncode == 0, command.stdout + command.stderr
    return command.stdout


def from_dump(postgres, release):
    if os.environ.get("TEST_ON_CITUS"):
        pytest.skip("the dump is of a plain PostgreSQL")
    database = postgres.database(migrated=False)
    run("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", database.url, "-f", release / "ledger.sql")
    succeeds(database.command("migrate"))
    return database


def from_export(postgres, release):
    database = postgres.database()
    succeeds(database.command("import", release / "ledger.jsonl"))
    return database


@pytest.mark.parametrize("opened", [from_dump, from_export])
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_released_ledger_verifies_answers_as_it_did_and_plays_on(
    postgres, serve, release, opened
):
    answers = list(map(json.loads, (release / "answers.jsonl").read_bytes().splitlines()))
    [sealed] = [answer["reply"] for answer in answers if answer["path"] == "/v1/checkpoint"]
    verify = ("verify", "--checkpoint", "{entry}:{hash}".format(**sealed))
    database = opened(postgres, release)
    succeeds(database.command(*verify))
    api = serve(database).api

    for answer in answers:
        reply = api.request(answer["method"], answer["path"], json=answer.get("body")).json()
        assert part_of(reply, answer["reply"]) == answer["reply"], answer["path"]

    live = api.read("/v1/tables", status="open")["items"]
    for table in (table for table in live if api.read(f"/v1/tables/{table['table']}")["phase"]):
        ending = [{"type": "void", "reason": "upgraded"}, {"type": "close"}]
        ok(api.events(table["table"], numbered(ending, table["next_seq"])))
    assert api.read("/v1/checkpoint")["entry"] > sealed["entry"]
    succeeds(database.command(*verify))
