"""The servers under test, each a process of its own with a database of its own."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from importlib import import_module
from pathlib import Path
from urllib.parse import urlencode

from tests.rig import Service, environment

LEDGER = "chan-ledger"
EARLIER = "earlier checkout"
PEERS = ("library", "eventsourcing", "plain", "textbook")
SENDERS = 16


class Spoiled(Exception):
    """The run cannot be counted."""


class Server:
    key = "none"
    cookie = None

    @property
    def address(self):
        return self.url.removeprefix("http://")

    def connect(self):
        return closing(HTTPConnection(self.address, timeout=600))

    def ask(self, connection, path, body=None):
        """The reply's body, which must tell of no refusal."""
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"}
        if self.cookie:
            headers["Cookie"] = self.cookie
        connection.request("GET" if body is None else "POST", path, body, headers)
        reply = connection.getresponse()
        content = reply.read()
        if reply.status != 200 or (body and b'"error":' in content):
            raise Spoiled(f"{self.name} answered {path} with {reply.status}: {content[:500]!r}")
        return content

    def post_all(self, requests):
        """Send (path, body) pairs, in no particular order."""

        def send(share):
            with self.connect() as connection:
                for path, body in share:
                    self.ask(connection, path, body)

        with ThreadPoolExecutor(SENDERS) as threads:
            list(threads.map(send, [requests[n::SENDERS] for n in range(SENDERS)]))

    def stored_events(self, prefix="t"):
        """At the tables whose ids start so. Those that wrk plays at start with t."""
        return int(self.database.sql(self.counting.format(prefix))[0][0])


class Ledger(Server, Service):
    counting = "select coalesce(sum(next_seq - seq), 0) from appends where table_id like '{}%'"

    def __init__(self, database, log_file, workers=1, name=LEDGER):
        self.name = name
        self.key = self.make_key(database)
        Service.__init__(self, database, log_file, "--workers", workers)
        self.read("/readyz")

    def make_key(self, database):
        return database.key(name="bench")

    def read(self, path):
        with self.connect() as connection:
            return json.loads(self.ask(connection, path))

    def sign_in(self):
        """To the console, whose pages take only its cookie."""
        with self.connect() as connection:
            connection.request("POST", "/", urlencode({"key": self.key}))
            self.cookie = connection.getresponse().headers["Set-Cookie"].partition(";")[0]


def command_of(checkout):
    """`chan-ledger`, as another checkout of this project has it."""
    first = f"import sys; sys.path.insert(0, {str(checkout)!r})"
    return sys.executable, "-c", f"{first}; from service.cli import main; main()"


class EarlierLedger(Ledger):
    """Another checkout of this project, run on this one's libraries, with a schema of its own."""

    def __init__(self, database, log_file, checkout):
        self.command = command_of(checkout)
        super().__init__(database, log_file, name=EARLIER)

    def make_key(self, database):
        create = [*self.command, "keys", "create", "--name", "bench", "--role", "admin"]
        return subprocess.check_output(
            create, env=environment(database_url=database.url), text=True
        ).strip()


class Peer(Server):
    def __init__(self, database, name, *pool_size):
        self.name = name
        self.database = database
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            descriptor = listener.fileno()
            arguments = map(str, (name, database.url, descriptor, *pool_size))
            self.process = subprocess.Popen(
                [sys.executable, "-m", "tests.bench.peers", *arguments],
                cwd=Path(__file__).parents[2],
                pass_fds=[descriptor],
            )
        # Any answer shows that it has started.
        with self.connect() as connection:
            connection.request("GET", "/")
            connection.getresponse().read()

    @property
    def counting(self):
        return import_module(f"tests.bench.peers.{self.name}").STORED

    def stop(self):
        self.process.terminate()
        self.process.wait()
