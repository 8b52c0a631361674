"""The database's failures, grouped by what a caller should do about them."""

import asyncpg

from domain.refusal import TemporaryFailure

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
    # asyncpg raises this after a session's fatal error, until its socket has closed.
    asyncpg.InternalClientError,
    # A pooler has moved the connection to another session.
    asyncpg.InvalidSQLStatementNameError,
    asyncpg.DuplicatePreparedStatementError,
)
# The server is there, and cannot do this now.
BUSY = (
    asyncpg.LockNotAvailableError,
    asyncpg.QueryCanceledError,
    asyncpg.InsufficientResourcesError,
    # A restore has dropped the tables, and not yet made them again.
    asyncpg.UndefinedTableError,
)
# A concurrent transaction won. The second class includes SQLSTATE 40001 and deadlocks.
CONFLICTS = (asyncpg.UniqueViolationError, asyncpg.TransactionRollbackError)
# All that an attempt to connect can raise because of the server or the network.
CONNECT_FAILURES = (*LOST, asyncpg.PostgresError, asyncpg.InterfaceError)


class Unavailable(TemporaryFailure):
    """The database did not answer. A write may or may not have been stored."""

    def __init__(self, cause: str = "the database is not answering") -> None:
        super().__init__(
            "database_unavailable", f"{cause}; send the same request again in a moment"
        )


class Conflict(TemporaryFailure):
    """Another transaction changed what this write relied on. Nothing was stored, so retry it."""

    def __init__(self) -> None:
        super().__init__(
            "contended", "other instances repeatedly wrote first; send the same request again"
        )
