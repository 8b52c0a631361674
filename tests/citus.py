"""A Citus coordinator and two workers. `TEST_ON_CITUS=1` puts every test's ledger on them."""

import subprocess
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from uuid import uuid4

import pytest

from service.localdb.programs import find_programs
from service.store.citus import spread
from service.store.migrate import migrate
from tests.nodes import PORT, Node, url_of
from tests.rig import Database, Postgres

SETTINGS = {
    "shared_preload_libraries": "citus",
    "max_connections": 600,
    "max_prepared_transactions": 600,
    # Citus keeps one for each database.
    "max_worker_processes": 300,
    "citus.recover_2pc_interval": "1s",
    "citus.node_conninfo": "sslmode=disable",
}


@cache
def is_installed():
    pg_config = find_programs().folder / "pg_config"
    if not pg_config.exists():
        return False
    share = subprocess.run([pg_config, "--sharedir"], capture_output=True, text=True).stdout
    return Path(share.strip(), "extension", "citus.control").exists()


class Citus(Postgres):
    def __init__(self, coordinator, workers):
        super().__init__(coordinator.url)
        self.coordinator = coordinator
        self.workers = workers

    def database(self, migrated=True):
        """Its nodes know each other. If it is migrated, its play is spread too."""
        database = super().database(migrated=False)
        name = database.name
        for worker in self.workers:
            worker.sql(f"create database {name}")
            Database(url_of(worker.folder, database=name)).sql("create extension citus")
        database.sql(
            "create extension citus",
            f"select citus_set_coordinator_host('{self.coordinator.folder}', {PORT})",
            *(f"select citus_add_node('{worker.folder}', {PORT})" for worker in self.workers),
        )
        if migrated:
            database.run(migrate)
            database.run(spread)
        return _SpreadDatabase(database.url, [self.coordinator, *self.workers])


class _SpreadDatabase(Database):
    def __init__(self, url, nodes):
        super().__init__(url)
        self._nodes = nodes

    def copy(self):
        source, name = self.name, f"copy_{uuid4().hex}"
        for node in self._nodes:
            # Citus keeps sessions of its own, and a template may have none.
            node.sql(
                "set citus.enable_ddl_propagation = off",
                f"alter database {source} allow_connections false",
                f"""select pg_terminate_backend(pid, 5000) from pg_stat_activity
                    where datname = '{source}'""",
                f"create database {name} template {source}",
                f"alter database {source} allow_connections true",
            )
        return _SpreadDatabase(url_of(self._nodes[0].folder, database=name), self._nodes)

    def drop(self):
        """Citus keeps processes busy for every database that there is."""
        name = self.name
        for node in self._nodes:
            node.sql(f"drop database {name} with (force)")


@contextmanager
def citus_cluster():
    if not is_installed():
        pytest.skip("the Citus extension is not installed")
    with ExitStack() as stack:
        coordinator = stack.enter_context(Node(**SETTINGS))
        workers = [stack.enter_context(Node(copy_of=coordinator)) for _ in range(2)]
        for node in (coordinator, *workers):
            node.configure(**{"citus.local_hostname": node.folder})
            node.start()
        yield Citus(coordinator, workers)
