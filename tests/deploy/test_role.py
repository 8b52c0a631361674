"""deploy/role.sql: enough to serve with, and too little to rewrite history."""

from datetime import date
from functools import partial

import asyncpg
import pytest

from service.store.reads import collusion, posting_groups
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
    # The collusion report does this once a day has finished.
    for basis in ("first", "changed"):
        day = {"day": date(2026, 1, 1), "basis": basis, "players": [b""], "pairs": [b""]}
        deployed.limited.run(partial(collusion.keep, currency="VND", **day))
    take_files(deployed.api)
    tables = deployed.owner.sql("select tablename from pg_tables where schemaname = 'public'")
    empty = [name for (name,) in tables if not deployed.limited.sql(f"table {name} limit 1")]
    # Only the owner writes the first. The test of a recovery has the role write the second.
    # One statement empties the third, and would fill the fourth if a row were refused.
    # The last two need a long past, and the next test gives them one.
    # Only the owner makes packs.
    assert set(empty) - {"packs"} == {
        "clock_corrections",
        "provisional_refusals",
        "opening_chunks",
        "opening_refusals",
        "posting_groups",
        "standings_before",
    }


def test_the_role_can_keep_what_reads_work_out(deployed):
    async def keep(connection):
        async with connection.transaction():
            await posting_groups.keep(connection, only_transfers=True, blocks={10**9: {}})
            await connection.execute("insert into standings_before table standings_before")
            await connection.execute("delete from standings_before")

    deployed.limited.run(keep)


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
