"""One connection for a command, which reports the database's failures in plain words."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import asyncpg

from service.settings import SetupError
from service.store.connection.driver import Connection
from service.store.connection.errors import CONNECT_FAILURES
from service.store.connection.servers import Servers


@asynccontextmanager
async def connected(url: str) -> AsyncIterator[Connection]:
    messages: list[asyncpg.PostgresLogMessage] = []

    async def listen(connection: Connection) -> Connection:
        connection.add_log_listener(lambda _, message: messages.append(message))
        return connection

    try:
        connection = await Servers(url).connect(listen)
    except CONNECT_FAILURES as error:
        raise SetupError(
            f"cannot connect to PostgreSQL ({str(error) or 'no answer'}); check "
            "CHAN_LEDGER_DATABASE_URL, and that the server is running and has a free connection"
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
    # The warning has no code of its own, and its text is in the server's language.
    if any(message.server_source_function == "SyncRepWaitForLSN" for message in messages):
        raise SetupError(
            "the primary has stored this, but its standby has not confirmed it, so a failover "
            "could lose it; check the result once the standby is back"
        )
