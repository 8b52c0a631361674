"""Connecting to PostgreSQL on terms that keep the ledger's promises."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import cycle
from typing import TYPE_CHECKING, TypeAlias
from urllib.parse import parse_qsl, urlencode, urlsplit

import asyncpg
from asyncpg.connect_utils import SessionAttribute

from domain.refusal import Refusal
from service.settings import SetupError

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.Connection[asyncpg.Record]
else:
    Connection = asyncpg.Connection

Record: TypeAlias = asyncpg.Record

CONNECT_TIMEOUT_S = 3
IS_CITUS = "to_regclass('pg_dist_partition') is not null"

# The server is gone, is no longer the primary, or has dropped the connection.
LOST = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.AdminShutdownError,
    asyncpg.CrashShutdownError,
    asyncpg.CannotConnectNowError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.TargetServerAttributeNotMatched,
    # What asyncpg raises between a session's last words and the closing of its socket.
    asyncpg.InternalClientError,
)
# The server is there, and cannot do this now.
BUSY = (
    asyncpg.LockNotAvailableError,
    asyncpg.QueryCanceledError,
    asyncpg.InsufficientResourcesError,
)

# Compiling a query costs more than any of ours takes to run.
_SETTINGS = """
    select set_config('jit', 'off', false),
           set_config('default_transaction_isolation', 'read committed', false),
           (select set_config('synchronous_commit', 'on', false)
            where current_setting('synchronous_commit') <> 'remote_apply'),
           current_setting('fsync') as fsync,
           current_setting('server_encoding') as encoding,
           current_setting('server_version_num')::int as version
"""


class Unavailable(Refusal):
    """The database did not answer. A write may or may not have been stored."""

    def __init__(self) -> None:
        super().__init__(
            "database_unavailable",
            "the database is not answering; send the same request again in a moment",
        )


class Conflict(Refusal):
    """Another writer got there first. Nothing was stored."""

    def __init__(self) -> None:
        super().__init__(
            "contended", "other writers kept getting there first; send the same request again"
        )


class Servers:
    """The servers that a URL names, of which one at a time takes writes.

    asyncpg can go through them itself, but one that never answers uses up the time for them all,
    and one that hangs up ends the search.
    """

    def __init__(self, url: str) -> None:
        self._urls = _one_for_each_server(url)

    async def connect(self) -> Connection:
        """Whichever answered last is asked first."""
        failures = []
        for url in self._urls:
            try:
                connection = await _connect(url)
            except (*LOST, asyncpg.PostgresError) as failure:
                failures.append(failure)
            else:
                self._urls = [url, *(other for other in self._urls if other != url)]
                return connection
        # A wrong password says more than a standby's refusal does.
        raise min(failures, key=lambda failure: isinstance(failure, LOST))


def _one_for_each_server(url: str) -> list[str]:
    """Hosts may be listed after the `@`, or as `host=` with one `port=` or one for each."""
    parts = urlsplit(url)
    user, at, hosts = parts.netloc.rpartition("@")
    if "," in hosts:
        return [parts._replace(netloc=user + at + host).geturl() for host in hosts.split(",")]
    query = dict(parse_qsl(parts.query))
    if hosts or "," not in query.get("host", ""):
        return [url]
    ports = cycle(query.get("port", "").split(","))
    queries = (query | {"host": host, "port": next(ports)} for host in query["host"].split(","))
    return [parts._replace(query=urlencode(one)).geturl() for one in queries]


async def _connect(url: str) -> Connection:
    connection: Connection = await asyncpg.connect(
        url,
        timeout=CONNECT_TIMEOUT_S,
        target_session_attrs=SessionAttribute.read_write,
        server_settings={"application_name": "chan-ledger"},
    )
    try:
        [server] = await connection.fetch(_SETTINGS, timeout=CONNECT_TIMEOUT_S)
        if server["fsync"] != "on":
            raise SetupError("PostgreSQL has fsync off, so a crash could lose money; turn it on")
        if server["encoding"] != "UTF8":
            raise SetupError(f"the database's encoding is {server['encoding']}; use a UTF8 one")
        if server["version"] < 15_00_00:
            raise SetupError("this PostgreSQL is too old; use version 15 or later")
    except BaseException:
        connection.terminate()
        raise
    return connection


@asynccontextmanager
async def connected(url: str) -> AsyncIterator[Connection]:
    """One connection for a command, which reports the database's failures in plain words."""
    try:
        connection = await Servers(url).connect()
    except (*LOST, asyncpg.PostgresError, ValueError) as error:
        raise SetupError(
            f"cannot connect to PostgreSQL ({str(error) or 'no answer'}); "
            "check CHAN_LEDGER_DATABASE_URL, and that the server is running"
        ) from error
    try:
        yield connection
    except asyncpg.UndefinedTableError as error:
        raise SetupError("this database holds no ledger; run `chan-ledger migrate`") from error
    except asyncpg.PostgresError as error:
        raise SetupError(f"PostgreSQL says: {error}") from error
    except (asyncpg.InterfaceError, OSError) as error:
        if not connection.is_closed():
            raise
        raise SetupError("the connection to PostgreSQL was lost; run the command again") from error
    finally:
        connection.terminate()
