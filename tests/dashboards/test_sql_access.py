"""The reporting role reads the views and nothing else, and holds nothing up."""

import socket

import asyncpg
import pytest

from service.projections.background.runner import catch_up
from service.store.migrate import migrate
from tests.audit.history import rebuild
from tests.client import Client
from tests.dashboards.conftest import psql
from tests.finance import past
from tests.nodes import Node, url_of
from tests.rig import Database, run_command, wait_until


def test_the_role_reads_the_views_and_nothing_else(months):
    readable = months.sql("""
        select distinct relnamespace::regnamespace as schema from pg_class
        where has_table_privilege(oid, 'select, insert, update, delete, truncate')
        and relnamespace::regnamespace::text not in ('pg_catalog', 'information_schema')
    """)
    assert readable == [{"schema": "reporting"}]
    for statement in ("table public.entries", "delete from currencies", "create table mine ()"):
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            Database(months.url).sql(
                "set default_transaction_read_only = off", "set search_path = reporting", statement
            )


def test_every_view_and_column_has_a_comment(months):
    comments = months.sql("""
        select relname, obj_description(c.oid) as view, col_description(c.oid, attnum) as its
        from pg_class c join pg_attribute on attrelid = c.oid
        where relnamespace = 'reporting'::regnamespace
    """)
    assert len({row["relname"] for row in comments}) == 10
    assert [row for row in comments if not (row["view"] and row["its"])] == []


async def test_a_transaction_left_open_stops_no_write_rebuild_or_migration(
    fresh, monkeypatch, tmp_path
):
    database = fresh.database
    careless = await asyncpg.connect(database.command("sql-access").stdout.strip())
    await careless.execute("set idle_in_transaction_session_timeout = 0; begin")
    for view in ("postings", "balances", "progress", "open_tables", "player_days"):
        await careless.fetch(f"table {view}")

    fresh.api.deposit("an", 5)
    rebuild(database)
    assert await careless.fetchval("select sum(wallet) from balances") == 5

    (tmp_path / "9999_later.sql").write_text(
        "-- Later\n-- depends:\n\n-- migrate: apply\n\n"
        "alter table balances add column later integer;\n\n-- migrate: rollback\n"
    )
    database.sql("delete from _pogo_migration")
    monkeypatch.setattr("service.store.migrate.MIGRATIONS", tmp_path)
    assert database.run(migrate) == ["9999_later"]
    with pytest.raises((asyncpg.PostgresError, asyncpg.InterfaceError, OSError)):
        await careless.fetch("table progress")


def test_an_owner_who_may_not_make_roles_is_told_the_cure(database):
    database.sql(
        "do $$ begin create role mere_owner login; exception when duplicate_object then end $$"
    )
    database.sql("grant all on all tables in schema public to mere_owner")
    refusal = Database(database.url.replace("//postgres@", "//mere_owner@")).command("sql-access")
    assert (refusal.returncode, "createrole" in refusal.stderr) == (1, True)
    assert database.command("sql-access", "--port", 5439).returncode == 2


@pytest.mark.own_database
def test_an_owner_who_is_no_superuser_gives_access_and_the_views_work_on_a_standby():
    with Node() as primary, Node(copy_of=primary) as standby:
        standby.configure(primary_conninfo=f"host={primary.folder} user=postgres")
        (standby.folder / "standby.signal").touch()
        primary.start().sql("create role own login createrole", "create database room owner own")
        standby.start()
        owner = Database(url_of(primary.folder, database="room").replace("//postgres@", "//own@"))
        owner.run(migrate)
        past.write_past(owner, [past.deposit("2026-03-01T12:00:00Z", "an", 5)]).run(catch_up)
        url = owner.command("sql-access").stdout.strip()
        [(written,)] = primary.sql("select pg_current_wal_lsn()::text")
        wait_until(lambda: standby.sql(f"select where pg_last_wal_replay_lsn() >= '{written}'"))

        on_standby = url.replace(primary.folder.name, standby.folder.name)
        views = [
            v for (v,) in owner.sql("select viewname from pg_views where schemaname = 'reporting'")
        ]
        for view in views:
            assert psql(on_standby, f"table {view}") == psql(url, f"table {view}")
        assert psql(on_standby, "select pg_is_in_recovery(), wallet from balances") == [
            {"pg_is_in_recovery": "t", "wallet": 5}
        ]


def test_a_private_cluster_lets_that_role_alone_in_by_its_latest_password(serve, tmp_path):
    data_dir = tmp_path / "ledger"
    service = serve(None, data_dir=data_dir)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    old = run_command("sql-access", "--port", port, data_dir=data_dir).stdout.strip()
    url = run_command("sql-access", data_dir=data_dir).stdout.strip()
    assert f"@127.0.0.1:{port}/" in url

    key = run_command("keys", "create", "--name", "a", "--role", "admin", data_dir=data_dir).stdout
    with Client(service.url, key.strip()) as api:
        wait_until(lambda: api.get("/readyz").is_success)
        api.deposit("an", 5)
    wait_until(
        lambda: psql(url, "select player, wallet from balances") == [{"player": "an", "wallet": 5}]
    )
    for stranger in (old, url.replace("chan_ledger_reporting", "postgres")):
        with pytest.raises(asyncpg.InvalidAuthorizationSpecificationError):
            Database(stranger).sql("select 1")
