"""Bringing a database up to this version's schema."""

import logging
from pathlib import Path

import asyncpg
from pogo_core.error import BadMigrationError
from pogo_core.util import migrate as pogo
from pogo_core.util import sql as pogo_sql

from service.settings import SetupError
from service.store.citus import check_workers
from service.store.connection import Connection
from service.store.sql_access import end_sessions

MIGRATIONS = Path(__file__).parents[2] / "migrations"

_LOCK = int.from_bytes(b"chanledg")
_QUIET = logging.Logger("pogo", logging.ERROR)


def migration_names() -> set[str]:
    return {path.stem for path in MIGRATIONS.iterdir() if path.suffix in (".sql", ".py")}


async def migrate(connection: Connection) -> list[str]:
    """Apply what is missing, and return its names. Instances that start together take turns."""
    await check_workers(connection)
    async with connection.transaction():
        await connection.execute("select pg_advisory_xact_lock($1)", _LOCK)
        await pogo_sql.ensure_pogo_sync(connection)
        if missing := await _missing(connection):
            await end_sessions(connection)
            try:
                await pogo.apply(connection, MIGRATIONS, schema_name="public", logger=_QUIET)
            except BadMigrationError as error:
                problem = f"{error}: {error.__cause__}; nothing was changed"
                if isinstance(error.__cause__, asyncpg.InsufficientPrivilegeError):
                    problem += ". Run `chan-ledger migrate` as the database's owner"
                raise SetupError(problem) from error
    return missing


async def migrate_if_empty(connection: Connection) -> None:
    """For a command that may come before the first `serve`, and must not upgrade a live ledger."""
    if await connection.fetchval("select to_regclass('journal_head')") is None:
        await migrate(connection)
    await require_up_to_date(connection)


async def require_up_to_date(connection: Connection) -> None:
    """Another release's ledger would be misread, and an export of it could leave things out."""
    if await _missing(connection):
        raise SetupError(
            "this ledger is from an older version of chan-ledger; follow the upgrade steps in "
            "CHANGELOG.md, which include `chan-ledger migrate`"
        )


async def _missing(connection: Connection) -> list[str]:
    known = migration_names()
    applied = await pogo_sql.get_applied_migrations(connection, schema_name="public")
    if newer := applied - known:
        raise SetupError(
            f"a newer version of chan-ledger has migrated this database ({max(newer)}); "
            "upgrade this installation"
        )
    return sorted(known - applied)


async def stored_zone(connection: Connection) -> str:
    zone: str | None = await connection.fetchval("select time_zone from journal_head")
    if zone is None:
        raise SetupError(
            "the journal's head row is missing, so the ledger's time zone is unknown; "
            "set CHAN_LEDGER_ZONE, "
            "and run `chan-ledger rebuild`"
        )
    return zone


async def adopt_zone(connection: Connection, zone: str | None) -> str:
    """Return the ledger's zone. Only a ledger with no entries takes a new one without a rebuild."""
    if zone is not None:
        await connection.execute("update journal_head set time_zone = $1 where entry = 0", zone)
    stored = await stored_zone(connection)
    if zone not in (None, stored):
        raise SetupError(
            f"this ledger's time zone is {stored}, not {zone}; set CHAN_LEDGER_ZONE={stored}, "
            "or run `chan-ledger rebuild` to change it"
        )
    return stored
