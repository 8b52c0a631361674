"""Real databases and real `chan-ledger` processes, for tests to use."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from itertools import count
from pathlib import Path
from uuid import uuid4

import asyncpg

from service.access.keys import create_key
from service.store.connection import connected
from service.store.migrate import migrate
from tests.client import Client

COMMAND = str(Path(sys.executable).with_name("chan-ledger"))
# For the rest of a transaction, and on Citus's workers too.
TRIGGERS_OFF = (
    "set local citus.propagate_set_commands = 'local'",
    "set local session_replication_role = replica",
)


def wait_until(condition, seconds=60):
    """The time allowed is only a guard against hanging."""
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.02)
    return outcome


def folder_in_memory():
    """If there is a large one. PostgreSQL flushes a thousand files for each new or dropped
    database, and no test cuts the power, so only a soak waits for a real disk.
    """
    memory = Path("/dev/shm")
    if "SOAK_FAULTS" in os.environ or not memory.is_dir():
        return None
    runs_programs = not os.statvfs(memory).f_flag & os.ST_NOEXEC
    return memory if runs_programs and shutil.disk_usage(memory).free > 8e9 else None


def environment(**settings):
    """This process's, with none of the developer's own ledger settings."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("CHAN_LEDGER_")}
    return inherited | {f"CHAN_LEDGER_{k.upper()}": str(v) for k, v in settings.items()}


def run_command(*arguments, stdin=None, **settings):
    return subprocess.run(
        [COMMAND, *map(str, arguments)],
        env=environment(**settings),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=120,
    )


def _outside_any_loop(work):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


class Database:
    def __init__(self, url):
        self.url = url

    def run(self, work):
        """Await `work(connection)`."""

        async def session():
            async with connected(self.url) as connection:
                return await work(connection)

        return _outside_any_loop(session())

    def sql(self, *statements):
        """The last statement's rows. PostgreSQL's errors are raised as they are."""

        async def session():
            connection = await asyncpg.connect(self.url)
            try:
                return [await connection.fetch(statement) for statement in statements][-1]
            finally:
                await connection.close()

        return _outside_any_loop(session())

    @property
    def name(self):
        return self.sql("select current_database()")[0][0]

    def copy(self):
        source, name = self.name, f"copy_{uuid4().hex}"
        self.sql(f"create database {name} template {source}")
        return Database(self.url.replace(f"/{source}?", f"/{name}?"))

    def drop(self):
        name = self.name
        server = Database(self.url.replace(f"/{name}?", "/postgres?"))
        server.sql(f"drop database {name} with (force)")

    def key(self, role="admin", name=None, allowances=False):
        """Unless it is to need `allowances`, a game key may take any wallet."""
        any_wallet = role == "game" and not allowances
        return self.run(lambda connection: create_key(connection, name or role, role, any_wallet))

    def command(self, *arguments, **settings):
        return run_command(*arguments, database_url=self.url, **settings)


class Postgres:
    """A server, on which each test can have a database of its own."""

    def __init__(self, url):
        self._url = url
        self._numbers = count(1)

    def database(self, migrated=True):
        name = f"ledger_{next(self._numbers)}"
        template = self._migrated if migrated else "template1"
        Database(self._url).sql(f"create database {name} template {template}")
        return Database(self._url.replace("/postgres?", f"/{name}?"))

    @cached_property
    def _migrated(self):
        """The name of a ledger to copy, which is quicker than migrating each."""
        template = self.database(migrated=False)
        template.run(migrate)
        return template.name


class Service:
    """`chan-ledger serve`, on a free port."""

    command = (COMMAND,)

    def __init__(self, database, log_file, *arguments, **settings):
        self.database = database
        self._log_file = log_file
        self._clients = {}
        with log_file.open("wb") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", "0", *map(str, arguments)],
                env=environment(**({"database_url": database.url} if database else {}), **settings),
                stderr=log,
            )
        self.url = wait_until(self._address)

    def client(self, role="admin", name=None):
        """With a key of its own, whose name is the role's unless one is given."""
        if (role, name) not in self._clients:
            self._clients[role, name] = Client(self.url, self.database.key(role, name))
        return self._clients[role, name]

    @property
    def api(self):
        return self.client()

    @property
    def log(self):
        return self._log_file.read_text()

    def stop(self):
        for client in self._clients.values():
            client.close()
        self.process.terminate()
        try:
            return self.process.wait(60)
        finally:
            self.process.kill()

    def _address(self):
        assert self.process.poll() is None, self.log
        whole_lines = self.log.split("\n")[:-1]
        return next((json.loads(line)["url"] for line in whole_lines if '"serving"' in line), None)


@contextmanager
def serving(database, tmp_path_factory, **settings):
    """A service for a fixture that outlives one test. It must log no error."""
    service = Service(database, tmp_path_factory.mktemp("service") / "serve.log", **settings)
    try:
        yield service
    finally:
        service.stop()
    assert '"level":"error"' not in service.log
