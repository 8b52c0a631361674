"""`chan-ledger keys` and `chan-ledger migrate`."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from click.testing import CliRunner
from pogo_core.util.sql import ensure_pogo_sync

from service.cli.keys import keys
from service.settings import SetupError
from service.store.migrate import MIGRATIONS, migrate, migration_names
from tests.client import Client, refused, unique
from tests.rig import wait_until


def test_a_key_works_from_when_it_is_made_until_it_is_revoked(shared):
    def run(*arguments):
        env = {"CHAN_LEDGER_DATABASE_URL": shared.database.url}
        return CliRunner().invoke(keys, arguments, env=env, catch_exceptions=False)

    def listed():
        return next(line.split() for line in run("list").stdout.splitlines() if name in line)

    name = unique("till")
    [key] = run("create", "--name", name, "--role", "Cashier").stdout.splitlines()
    with Client(shared.url, key) as client:
        client.deposit(name, 5)
        key_id, _, role, _, revoked, *_ = listed()
        assert (role, revoked) == ("cashier", "-")
        assert key not in run("list").stdout
        assert run("revoke", key_id).exit_code == 0
        assert listed()[4] != "-"
        wait_until(lambda: client.get("/v1/balances").status_code != 200)
        refused(client.get("/v1/balances"), 401, "unauthorized")
    assert "there is no key 999999" in run("revoke", "999999").stderr


@pytest.mark.parametrize(
    ("name", "role", "cure"), [("bàn 1", "game", "letters, digits"), ("a", "boss", "scorekeeper")]
)
def test_a_bad_name_or_role_makes_no_key(shared, name, role, cure):
    run = shared.database.command("keys", "create", "--name", name, "--role", role)
    assert (run.returncode != 0, run.stdout) == (True, "")
    assert cure in run.stderr
    assert "Traceback" not in run.stderr


def test_a_key_can_be_made_before_the_first_start(postgres):
    database = postgres.database(migrated=False)
    run = database.command("keys", "create", "--name", "first", "--role", "admin")
    assert run.stdout.startswith("clk_")
    assert [row["name"] for row in database.sql("table api_keys")] == ["first"]


def test_of_two_migrations_at_once_one_does_the_work(postgres):
    database = postgres.database(migrated=False)
    with ThreadPoolExecutor(2) as threads:
        runs = list(threads.map(database.command, ["migrate"] * 2))
    assert [run.returncode for run in runs] == [0, 0]
    applied = sorted(run.stdout.count("Applied") for run in runs)
    assert applied == [0, len(migration_names())]


def test_migrations_are_ascii_since_pogo_reads_them_in_the_locales_encoding():
    assert all(path.read_bytes().isascii() for path in MIGRATIONS.glob("*.sql"))


def test_each_migration_depends_on_the_one_before():
    """Or pogo would apply them in the order of the folder, which differs between machines."""
    for before, path in pairwise(sorted(MIGRATIONS.glob("0*.*"))):
        assert re.search(r"depends\w*\W+(\w+)", path.read_text())[1] == before.stem


def test_a_role_that_may_not_migrate_is_told_who_may(postgres):
    database, role = postgres.database(migrated=False), unique("guest")
    database.sql(f'create role "{role}"')

    async def migrate_as_guest(connection):
        await ensure_pogo_sync(connection)
        await connection.execute(f'grant all on all tables in schema public to "{role}"')
        await connection.execute(f'set role "{role}"')
        await migrate(connection)

    with pytest.raises(SetupError, match="as the database's owner"):
        database.run(migrate_as_guest)


def test_an_older_version_will_not_touch_a_newer_schema(database):
    database.sql("insert into _pogo_migration values ('hash', '9999_later', now(), 'public')")
    run = database.command("migrate")
    assert run.returncode == 1
    assert "9999_later" in run.stderr
