"""A forgotten setting or a mistyped folder changes no ledger, and loses no backup."""

import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from service.cli import audit, clock, keys, migrate, recovery
from tests.client import ok
from tests.deploy.programs import run

READERS = [
    (keys.keys, "list"),
    (keys.keys, "revoke", "1"),
    (audit.verify,),
    (audit.rebuild,),
    (audit.export, "-"),
]
FIRST_RELEASE = Path(__file__).parents[1] / "released" / "1.0.0"
OTHERS = [
    (keys.keys, "create", "--name", "hanoi", "--role", "game"),
    (audit.import_, FIRST_RELEASE / "ledger.jsonl"),
    (recovery.recovery, "start"),
    (clock.correct_clock,),
]


def invoke(database, command, *arguments, zone=None):
    env = {"CHAN_LEDGER_DATABASE_URL": database.url, "CHAN_LEDGER_ZONE": zone}
    return CliRunner().invoke(command, list(map(str, arguments)), env=env)


@pytest.mark.parametrize("command", READERS)
def test_a_mistyped_data_folder_is_not_made_into_a_ledger(tmp_path, command):
    env = {"CHAN_LEDGER_DATABASE_URL": None, "CHAN_LEDGER_DATA_DIR": str(tmp_path / "typo")}
    done = CliRunner().invoke(command[0], command[1:], env=env)
    assert "there is no ledger in" in str(done.exception)
    assert not (tmp_path / "typo").exists()


def test_an_empty_database_is_not_made_into_a_ledger_until_migrate(postgres):
    database = postgres.database(migrated=False)
    for command in READERS:
        assert "holds no ledger" in str(invoke(database, *command).exception)
    assert database.sql("select from pg_tables where tablename = 'journal_head'") == []
    assert invoke(database, migrate.migrate).exit_code == 0
    assert invoke(database, keys.keys, "list").exit_code == 0


@pytest.mark.skipif("TEST_ON_CITUS" in os.environ, reason="the dump is of a plain PostgreSQL")
def test_only_migrate_and_serve_touch_the_ledger_of_an_earlier_release(postgres):
    database = postgres.database(migrated=False)
    run("psql", "--no-psqlrc", database.url, "-f", FIRST_RELEASE / "ledger.sql")
    for command in READERS + OTHERS:
        assert "from an older version" in str(invoke(database, *command).exception)
    assert len(database.sql("select from _pogo_migration")) == 1


def test_no_command_touches_the_ledger_of_a_later_release(database):
    database.sql("insert into _pogo_migration values ('hash', '9999_later', now(), 'public')")
    for command in READERS + OTHERS:
        assert "a newer version" in str(invoke(database, *command).exception)


def test_the_stored_zone_stands_unless_another_is_given(database, serve):
    assert invoke(database, audit.rebuild, zone="Asia/Tokyo").exit_code == 0
    api = serve(database).api
    api.deposit("an", 5)
    assert invoke(database, audit.rebuild).exit_code == 0
    assert database.sql("select time_zone from journal_head")[0][0] == "Asia/Tokyo"
    assert ok(api.get("/v1/reports/daily"))["zone"] == "Asia/Tokyo"


def test_an_export_replaces_a_longer_one_only_by_force(shared, database, tmp_path):
    backup = tmp_path / "backup.jsonl"
    shared.api.deposit("kept-in-a-backup", 5)
    for source in (database, database, shared.database):
        assert invoke(source, audit.export, backup).exit_code == 0
    whole = backup.read_bytes()
    for kept in (whole, whole.replace(b"\n", b"\r\n") + b"\r\n", whole[:-30]):
        backup.write_bytes(kept)
        done = invoke(database, audit.export, backup)
        assert (done.exit_code, "--force" in done.stderr) == (1, True)
        assert (backup.read_bytes(), list(tmp_path.iterdir())) == (kept, [backup])
    assert invoke(database, audit.export, backup, "--force").exit_code == 0
    assert len(backup.read_bytes().splitlines()) == 2
