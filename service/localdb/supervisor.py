"""Restarting the server or its keeper if one is killed, since no service manager knows of them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import structlog

from service.localdb import keeper
from service.localdb.errors import ClusterError
from service.localdb.locks import locked
from service.localdb.server import Server

_WATCH_EVERY_S = 1


@contextmanager
def supervised(server: Server) -> Iterator[None]:
    done = threading.Event()

    def watch() -> None:
        while not done.wait(_WATCH_EVERY_S):
            try:
                restart_if_killed(server)
            except (ClusterError, OSError) as error:
                structlog.get_logger().error("cannot restart PostgreSQL", cause=str(error))

    watcher = threading.Thread(target=watch, name="postgres-watcher", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def restart_if_killed(server: Server) -> None:
    home = server.home
    # The data folder is being deleted. A start would leave files that stand in a restore's way.
    if not all(lock.exists() for lock in (home.control_lock, home.server_lock, home.keeper_lock)):
        return
    with locked(home.control_lock):
        if server.has_crashed():
            server.start()
        keeper.start(home)
