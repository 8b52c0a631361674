"""Detecting a pooler that shares one server session between clients.

The ledger's durability rests on session settings, and on warnings that reach the right client.
"""

from collections.abc import Awaitable, Callable

from service.settings import SetupError
from service.store.connection.driver import Connection

# On a busy pooler, other clients can hide the sharing in one round by chance.
ROUNDS = 16


async def is_pooled(connection: Connection) -> bool:
    """A pooler makes up the process id that a client gets when it connects."""
    return connection.get_server_pid() != await _backend_pid(connection)


async def check_session_mode(
    connection: Connection, connect: Callable[[], Awaitable[Connection]]
) -> None:
    """In session mode, each of two clients keeps one server process, and they are different."""
    other = await connect()
    try:
        ours, theirs = set(), set()
        for _ in range(ROUNDS):
            # Twice, or a pooler that alternates between two sessions would look like session mode.
            ours |= {await _backend_pid(connection), await _backend_pid(connection)}
            theirs.add(await _backend_pid(other))
            if len(ours) > 1 or len(theirs) > 1 or ours == theirs:
                raise SetupError(
                    "CHAN_LEDGER_DATABASE_URL leads to a pooler in transaction or statement mode, "
                    "where a crash could lose money; set pool_mode = session for this database, "
                    "or connect to PostgreSQL directly"
                )
    finally:
        other.terminate()


async def _backend_pid(connection: Connection) -> int:
    # Unnamed, so that it works in every mode and leaves nothing in a shared session.
    statement = await connection.prepare("select pg_backend_pid()", name="")
    pid: int = await statement.fetchval()
    return pid
