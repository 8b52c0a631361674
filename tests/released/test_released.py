"""What a release has stored opens, whole, in every later one.

Each folder holds one ledger as that release left it: a SQL dump, an export, and what it answered.
Never change them. A release with a new stored format adds a folder.

An answer with a `role` was given to the key `clk_example_ROLE`, which the dump knows. An answer to
a dry run is how that release would have gone on with a round. One that is `not_exported` is of
keys or papers that the release's export left out.
"""

import hashlib
import json
import os
import re
import time
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

import asyncpg
import pytest

from service.store.migrate import MIGRATIONS, migrate, migration_names
from tests.client import Client, numbered, ok, part_of, refused
from tests.deploy.programs import run
from tests.rig import wait_until

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/ledger.sql"))

# A released migration is never edited. Change the schema with a new one, and pin that here.
CHECKSUMS = {
    "0001_ledger.sql": "7a20bbe121a7d766eb201579d5ff634b65c48116d52394839e097d75e1cb7f9c",
    "0002_accounts.sql": "11a34dbb7f6a98ed49fff962e87156dc29d46e46e9ce986f014e066c6cd5aa91",
    "0003_search_and_currencies.py": (
        "d41d98f399c4813dfed19c192c185f2949d0cc0b3c038c46ec79e5980d1fed03"
    ),
    "0004_working_papers.sql": "1fa8597dde56d27b11504267976ff4ce77df39376bca3614a2a6738870ae344c",
    "0005_collusion.sql": "35eac10190d035226bffac397476763123e10305e64fc079dae093ab75286f0d",
    "0006_recovery.sql": "675c9c971653f9b54a97c7c0443b8227d03e8ce1bc2f3cd706c1aad3b7643714",
    "0007_names.sql": "8ddd1511d3ef9b6579111d1e31bb4960a5126521df214e7f0cf0572b8aaf161f",
    "0008_account_days.py": "f7fbccd84b8af57e5aa66a15d8299a238762ca161e746dd58d85377f74bb476e",
    "0009_read_caches.sql": "cd6f83e0eb8c31cf2fce4acd633fb49c7203e75763dcb6e57ea319863e127da5",
    "0010_shorter_commits.sql": "2d95df201ace36d852e107e574182d2ed0b30fae9096fa6f6a647d3d9ef5b638",
    "0011_reconciling.sql": "e099c4a2cc1abe0b28f1b6968b468088852cd5656bdd978ef10d8c16a733ad57",
    "0012_keys_and_names.sql": "b8370c6ba2e646039de054840a5c968f18d598faa135cdf04b10d9793bde8b0f",
    "0013_funds.sql": "8abfe958f3b9e9d40507c2a92ddecbaf9e194d9cafb50198206c087ebd29ef3e",
    "0014_projections.sql": "fbe00831596c5af69fc7d6fa738eef711e2841ee3b030a8fe066e4484578c1b8",
    "0015_reporting.sql": "35a24141aa03b784ee521bc56df4766cd88261a01882a0e12c6405d0726adf98",
    "0016_packs.sql": "df24f31cc94bf59cb02fd50ef39c52da1b38d6c1bbd85839dfe34858399c5cbe",
    "0017_checks.sql": "38ea2523533c65eb4ee09751e691446da48472b763cefc2d2230349a8e2f72d3",
}


def test_no_released_migration_has_changed():
    released = [MIGRATIONS / name for name in CHECKSUMS]
    found = {p.name: hashlib.sha256(p.read_bytes()).hexdigest() for p in released}

    assert found == CHECKSUMS


def succeeds(command):
    assert command.returncode == 0, command.stdout + command.stderr
    return command.stdout


def loaded(postgres, release):
    if os.environ.get("TEST_ON_CITUS"):
        pytest.skip("the dump is of a plain PostgreSQL")
    database = postgres.database(migrated=False)
    run("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", database.url, "-f", release / "ledger.sql")
    return database


def from_dump(postgres, release):
    database = loaded(postgres, release)
    succeeds(database.command("migrate"))
    return database


def from_export(postgres, release):
    database = postgres.database()
    succeeds(database.command("import", release / "ledger.jsonl"))
    return database


def verifies(database, sealed, breaches):
    report = succeeds(database.command("verify", "--checkpoint", "{entry}:{hash}".format(**sealed)))
    assert "give a different result" not in report
    assert re.findall(r"(?m)^  entry (\d+) \((\w+)\)", report) == breaches


def answers_as_it_did(answers, service, has_its_keys):
    previews = [answer for answer in answers if answer["path"].endswith("?dry_run=true")]
    for_real = [answer | {"path": answer["path"].partition("?")[0]} for answer in previews]
    with Client(service.url) as client:
        for answer in answers + for_real:
            role = answer.get("role")
            key = (
                f"clk_example_{role}"
                if role and has_its_keys
                else service.client(role or "admin").key
            )
            client.headers["Authorization"] = f"Bearer {key}"
            reply = client.request(answer["method"], answer["path"], json=answer.get("body")).json()
            if "general-ledger" in answer["path"] and "funds" not in str(answer["reply"]):
                assert set(reply["items"].pop().values()) == {"funds", 0}  # a later account
            assert part_of(reply, answer["reply"]) == answer["reply"], answer["path"]


def close_every_table(api):
    for table in api.read("/v1/tables", status="open")["items"]:
        in_round = api.read(f"/v1/tables/{quote(table['table'])}")["phase"]
        ending = [{"type": "void", "reason": "upgraded"}] * bool(in_round) + [{"type": "close"}]
        ok(api.events(table["table"], numbered(ending, table["next_seq"])))


def each_pot_contribution_comes_back_once(api):
    """1.0.0 has reversed one round at each of these tables, and returned nothing from the pot."""
    for table, rounds in {"won-winner": (1, 2), "won-feeder": (2, 3), "unwon": (2,)}.items():
        for number in rounds:
            ok(api.transfer("reversal", table=table, round=number, reason="played in error"))
        next_seq = api.read(f"/v1/tables/{table}")["next_seq"]
        ok(api.events(table, [{"seq": next_seq, "type": "close"}]))
        # What went into the winning round itself stays where 1.0.0's reversal left it.
        kept = 1000 if table == "won-winner" else 0
        wallets = [api.balance(f"{table}-{seat}")["wallet"] for seat in "ab"]
        assert wallets == [500_000 - kept, 500_000], table


def old_ids_and_coins_go_on_working(api):
    for currency in ("CHIP", "GOLD", "BGN"):
        api.deposit(" an ", 1, currency=currency)
    ok(api.transfer("reversal", transfer="blank", reason="had no reason"))
    ok(api.control("freeze", player="bi\u200bnh", reason="under review"))
    assert api.read("/v1/policy")["coins"] == {"BGN": 2, "CHIP": 0, "GOLD": 0}
    assert api.read("/v1/players", q="binh")["items"][0]["player"] == "bi\u200bnh"
    assert api.transfer("deposit", player=" new ", amount=1).status_code == 400


def what_waited_can_be_ended(api):
    """A table has amended the round that `r-stale` would reverse."""
    waiting = {each["id"]: each["cannot_be_approved"] for each in api.every("/v1/transfers")}
    assert waiting["r-stale"]["code"] == "proposal_changed" and waiting["b-waiting"] is None
    refused(api.control("approve", transfer="r-stale"), 422, "proposal_changed")
    ok(api.control("approve", transfer="b-waiting"))
    ok(api.transfer("confirm", transfer="w-pending"))
    assert api.balance("em")["total"] == 1_180_000 + 7_000 - 20_000


def a_batch_and_a_file_that_waited_can_be_approved(api):
    before, [file, _] = api.balance("an")["total"], api.every("/v1/opening-files")
    for waiting in ("may", file["id"]):
        ok(api.control("approve", transfer=waiting))
    assert api.balance("an")["total"] == before + 1_500_000
    wait_until(lambda: api.read(f"/v1/opening-files/{file['id']}")["status"] == "posted")
    assert api.balance("khanh")["total"] == 9_000_000


# What the release accepted, and a later check would refuse.
BREACHES = {"2.0.0-edge-cases": [("12", "proposal_changed"), ("19", "account_excluded")]}
FURTHER_STEPS = {
    "3.0.0": [a_batch_and_a_file_that_waited_can_be_approved],
    "2.0.0-edge-cases": [what_waited_can_be_ended],
    "1.0.0-edge-cases": [each_pot_contribution_comes_back_once, old_ids_and_coins_go_on_working],
}


@pytest.mark.parametrize("opened", [from_dump, from_export])
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_released_ledger_verifies_answers_as_it_did_and_plays_on(
    postgres, serve, release, opened
):
    answers = list(map(json.loads, (release / "answers.jsonl").read_bytes().splitlines()))
    [sealed] = [answer["reply"] for answer in answers if answer["path"] == "/v1/checkpoint"]
    database = opened(postgres, release)
    service = serve(database)

    if opened is from_export:
        answers = [answer for answer in answers if not answer.get("not_exported")]
    answers_as_it_did(answers, service, has_its_keys=opened is from_dump)
    for step in FURTHER_STEPS.get(release.name, []):
        step(service.api)
    close_every_table(service.api)

    assert service.api.read("/v1/checkpoint")["entry"] > sealed["entry"]
    wait_until(lambda: database.sql("select from reporting.progress where entry = last_entry"))
    verifies(database, sealed, BREACHES.get(release.name, []))


# Only the names that the earlier release reads matter here.
EARLIER_QUERIES = {
    "1.0.0 locks the journal": "select rebuilds from journal_head",
    "1.0.0 finds a key": "select hash from api_keys",
    "1.0.0 exports": "select zone from journal_head",
    "2.0.0 locks the journal": "select restored_through from journal_head",
    "2.0.0 stores an event": "select recorded_at from appends",
    "2.0.0 finds a key": "select expires_at from sessions join api_keys on id = key_id",
}


@pytest.mark.parametrize("work", EARLIER_QUERIES)
def test_an_earlier_release_that_still_runs_can_do_nothing(shared, work):
    with pytest.raises((asyncpg.UndefinedColumnError, asyncpg.AmbiguousColumnError)):
        shared.database.sql(EARLIER_QUERIES[work])


def test_a_migration_outlasts_the_two_seconds_for_which_2_0_0_trusts_a_key(postgres):
    database = loaded(postgres, Path(__file__).parent / "2.0.0")

    began = time.monotonic()
    database.run(migrate)

    assert time.monotonic() - began >= 2


def test_each_migration_depends_on_the_one_before_it():
    names = sorted(migration_names())
    for before, name in pairwise(names):
        [file] = MIGRATIONS.glob(f"{name}.*")
        assert re.search(rf"(?m)depends_*\W+{before}\W*$", file.read_text()), name
