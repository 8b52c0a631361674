"""Connections to PostgreSQL: the pool, the checks on a server, and failover."""

from service.store.connection.command import connected
from service.store.connection.database import Database, ManagedConnection
from service.store.connection.driver import IS_CITUS, Connection, Record, one_snapshot
from service.store.connection.errors import Conflict, Unavailable

__all__ = [
    "IS_CITUS",
    "Conflict",
    "Connection",
    "Database",
    "ManagedConnection",
    "Record",
    "Unavailable",
    "connected",
    "one_snapshot",
]
