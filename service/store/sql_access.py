"""The role that BI tools sign in as. It reads the `reporting` views, and nothing else."""

import hmac
import secrets
from base64 import b64encode
from contextlib import suppress
from hashlib import pbkdf2_hmac, sha256
from urllib.parse import quote, urlencode

import asyncpg

from service.settings import SetupError
from service.store.connection import Connection
from service.store.connection.conninfo import read_parameters

ROLE = "chan_ledger_reporting"
MAX_CONNECTIONS = 10

# A query's locks would hold up a migration, and its snapshot keeps dead rows from being cleared.
_SETTINGS = {
    "search_path": "reporting",
    "default_transaction_read_only": "on",
    "statement_timeout": "30s",
    "idle_in_transaction_session_timeout": "10s",
    "max_parallel_workers_per_gather": "0",
    # Compiling takes longer than these queries do.
    "jit": "off",
}
# Only a superuser may set it. Without it, one careless sort could fill the disk.
_TEMP_FILE_LIMIT = "1GB"
_SCRAM_ROUNDS = 4_096
# What a URL says of the server, as against who signs in.
_OF_THE_SERVER = ("sslmode", "sslrootcert")


async def grant(connection: Connection) -> str:
    """Make the role if need be, and give it a new password, which is returned."""
    password = secrets.token_urlsafe(24)
    sql = """
        select quote_ident(current_database()), to_regrole($1) is not null,
               current_setting('is_superuser')::boolean,
               (select quote_literal(name) from pg_timezone_names, journal_head
                where name = time_zone)
    """
    [(database, exists, is_superuser, zone)] = await connection.fetch(sql, ROLE)
    settings = _SETTINGS | ({"temp_file_limit": _TEMP_FILE_LIMIT} if is_superuser else {})
    statements = [
        f"{'alter' if exists else 'create'} role {ROLE} login connection limit {MAX_CONNECTIONS}"
        f" password '{_verifier(password)}'",
        *(f"alter role {ROLE} set {name} = '{value}'" for name, value in settings.items()),
        # So that its `current_date` and its hours are the ledger's.
        f"alter role {ROLE} in database {database} set timezone = {zone or 'default'}",
        f"grant connect on database {database} to {ROLE}",
        f"grant usage on schema reporting to {ROLE}",
        f"grant select on all tables in schema reporting to {ROLE}",
        f"alter default privileges in schema reporting grant select on tables to {ROLE}",
        # So that the owner may end its sessions.
        *([] if is_superuser else [f"grant {ROLE} to current_user"]),
    ]
    try:
        await connection.execute(";".join(statements))
    except asyncpg.InsufficientPrivilegeError as error:
        raise SetupError(
            f"PostgreSQL says: {error}; run this as a superuser, or as the ledger's owner after "
            "`alter role OWNER createrole`"
        ) from error
    return password


async def remove_password(connection: Connection) -> bool:
    """A restore may bring back one that was replaced. False if there is no such role."""
    if exists := await connection.fetchval("select to_regrole($1) is not null", ROLE):
        # Whoever may not do this is told to have it replaced.
        with suppress(asyncpg.InsufficientPrivilegeError):
            await connection.execute(f"alter role {ROLE} password null")
    return bool(exists)


async def end_sessions(connection: Connection) -> None:
    """Before a migration. It would wait for their locks, and every write would wait for it."""
    sql = """
        select pg_terminate_backend(pid) from pg_stat_activity
        where usename = $1 and datname = current_database() and pg_has_role(usesysid, 'usage')
    """
    await connection.execute(sql, ROLE)


def url_of(server: str, database: str, password: str) -> str:
    """The role's, on the server of a connection string.

    >>> url_of("host=db port=6432 user=owner password=x sslmode=require", "sổ", "pw")
    'postgresql://chan_ledger_reporting:pw@db:6432/s%E1%BB%95?sslmode=require'
    """
    given = read_parameters(server)
    query = {name: given[name] for name in _OF_THE_SERVER if name in given}
    host, port = given.get("host") or given.get("hostaddr", ""), given.get("port", "5432")
    address = f"{host}:{port}"
    # A socket's folder, an IPv6 address or several hosts.
    if not host or set(host) & set("/:,"):
        address, query = "", {"host": host, "port": port} | query
    after = f"?{urlencode(query, quote_via=quote)}" if query else ""
    return f"postgresql://{ROLE}:{password}@{address}/{quote(database, safe='')}{after}"


async def database_name(connection: Connection) -> str:
    name: str = await connection.fetchval("select current_database()")
    return name


def _verifier(password: str) -> str:
    """As PostgreSQL stores it (RFC 5802), so that no server log can hold the password itself."""
    salt = secrets.token_bytes(16)
    salted = pbkdf2_hmac("sha256", password.encode(), salt, _SCRAM_ROUNDS)
    client, server = (
        hmac.digest(salted, name, "sha256") for name in (b"Client Key", b"Server Key")
    )
    parts = [b64encode(part).decode() for part in (salt, sha256(client).digest(), server)]
    return "SCRAM-SHA-256${}:{}${}:{}".format(_SCRAM_ROUNDS, *parts)
