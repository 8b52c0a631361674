"""deploy/role.sql: enough to serve with, and too little to rewrite history."""

import asyncpg
import pytest

from service.projections.background.catalogue import SUMMARIES
from service.projections.background.runner import catch_up
from tests.client import Client, ok


def take_files(api):
    ok(api.post("/v1/opening-files", content="Player,Balance,Name\nold,5,An"))
    api.deposit("old", 5, provider="old bank", reference="A")
    statement = "Reference,Amount\nA,5\nB,7"
    run = ok(api.post("/v1/reconciliations?provider=old bank", content=statement))
    note = {"item": 1, "status": "explained", "note": "Interest"}
    ok(api.post(f"/v1/reconciliations/{run['id']}/notes", json=note))


def test_the_role_has_written_to_every_table_of_the_ledger(deployed):
    with Client(deployed.service.url) as browser:
        browser.post("/", data={"key": deployed.api.key})
    take_files(deployed.api)
    deployed.limited.run(catch_up)
    tables = deployed.owner.sql("select tablename from pg_tables where schemaname = 'public'")
    empty = [name for (name,) in tables if not deployed.limited.sql(f"table {name} limit 1")]
    # Only the owner writes the first. The test of a recovery has the role write the second.
    # One statement empties the third, and would fill the fourth if a row were refused.
    # The last three need a finished day, and the next test tries them.
    # Only the owner makes packs.
    assert set(empty) - {"packs"} == {
        "clock_corrections",
        "provisional_refusals",
        "opening_chunks",
        "opening_refusals",
        "player_months",
        "active_players",
        "collusion_days",
    }


def test_the_role_can_make_every_projection_again(deployed):
    deployed.owner.sql("update projections set version = 0")
    deployed.limited.run(catch_up)
    assert deployed.limited.sql("select from projections where version = 0") == []
    for table in (table for summary in SUMMARIES for table in summary.tables):
        deployed.limited.sql(f"insert into {table.name} table {table.name}")


def test_the_role_can_verify_the_ledger(deployed):
    run = deployed.limited.command("verify")
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("log", ["appends", "packs", "entries", "refusals"])
def test_the_role_cannot_alter_the_log_or_its_triggers(deployed, log):
    for statement in (
        f"update {log} set hash = ''",
        f"delete from {log}",
        f"truncate {log}",
        f"drop table {log}",
        f"alter table {log} rename to old",
        f"alter table {log} disable trigger all",
        f"drop trigger append_only on {log}",
        f"create trigger t before insert on {log} execute function refuse_change()",
        f"create temporary table {log} ()",
    ):
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            deployed.limited.sql(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "set session_replication_role = replica",
        "drop function refuse_change cascade",
        "create table mine ()",
        "insert into api_keys (name, role, key_hash) values ('me', 'admin', '')",
        "update api_keys set revoked_at = null",
        "delete from _pogo_migration",
    ],
)
def test_the_role_cannot_alter_the_schema_or_the_keys(deployed, statement):
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        deployed.limited.sql(statement)
