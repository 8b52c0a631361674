"""Connections to PostgreSQL: the pool, the checks on a server, and failover."""

from service.store.connection.connect import (
    IS_CITUS,
    Conflict,
    Connection,
    Record,
    Unavailable,
    connected,
)
from service.store.connection.database import Database, one_snapshot

__all__ = [
    "IS_CITUS",
    "Conflict",
    "Connection",
    "Database",
    "Record",
    "Unavailable",
    "connected",
    "one_snapshot",
]
