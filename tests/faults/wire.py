"""A line to PostgreSQL, from an instance or a coordinator, on which to lie in wait for a commit."""

import asyncio
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.nodes import PORT

SOCKET = f".s.PGSQL.{PORT}"
# The first byte of a message from the client.
PARSE, BIND, QUERY = b"P", b"B", b"Q"

PLAY_COMMIT = ("play commit",)
MONEY_COMMIT = ("locked commit", "unlocked commit")


class Caught:
    """A message that has been held back, and the connection that it was on."""

    def __init__(self, message, client, server):
        self.message = message
        self.done = asyncio.Event()
        self.answered = asyncio.Event()
        self.is_muted = False
        self._client = client
        self._server = server

    def deliver(self):
        self._server.write(self.message)

    async def deliver_unheard(self):
        """PostgreSQL acts on it, and its answer goes nowhere."""
        self.is_muted = True
        self.deliver()
        await self.answered.wait()

    def cut_client(self):
        self._client.close()

    def cut(self):
        self._client.close()
        self._server.close()
        self.done.set()

    def let_go(self):
        self.deliver()
        self.done.set()


class Wire:
    def __init__(self, node):
        self.folder = Path(tempfile.mkdtemp(prefix="chan-ledger-wire-", dir="/tmp"))
        self._node = node
        self._trap = None
        self._connections = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_unix_server(self._accept, self.folder / SOCKET)
        for path in (self.folder, self.folder / SOCKET):  # a coordinator never runs as root
            shutil.chown(path, self._node.folder.stat().st_uid)
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)
        shutil.rmtree(self.folder)

    def catch(self, *moments):
        """Hold back the next message that is one of these, in `_Session`'s words."""
        self._trap = moments, asyncio.get_running_loop().create_future()
        return self._trap[1]

    def _accept(self, *client):
        connection = asyncio.create_task(self._connect(*client))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)

    async def _connect(self, from_client, client):
        server = answers = caught = None

        async def answer():
            with suppress(OSError):
                while message := await from_server.read(1 << 16):
                    if caught and caught.is_muted:
                        caught.answered.set()
                    elif not client.is_closing():
                        client.write(message)
            client.close()

        try:
            from_server, server = await asyncio.open_unix_connection(self._node.folder / SOCKET)
            answers, session = asyncio.create_task(answer()), _Session()
            while message := await from_client.read(1 << 20):
                moment = session.moment_of(message)
                if self._trap and moment in self._trap[0] and not self._trap[1].done():
                    caught = Caught(message, client, server)
                    answers.add_done_callback(lambda _, caught=caught: caught.answered.set())
                    self._trap[1].set_result(caught)
                    await caught.done.wait()
                elif not server.is_closing():
                    server.write(message)
        except OSError:
            pass
        finally:
            client.close()
            if server:
                server.close()
                answers.cancel()


class _Session:
    """Follows just enough of PostgreSQL's protocol to know what a message will do."""

    def __init__(self):
        self._statements = {}
        self._in_transaction = False
        self._holds_head = False

    def moment_of(self, message):
        kind, (first, second, *_) = message[:1], [*message[5:].split(b"\0", 2), b""]
        if kind == PARSE:
            self._statements[first] = second
            return "money prepare" if self._holds_head else None
        if kind == QUERY and first.startswith(b"COMMIT PREPARED"):
            return "second phase"
        if kind == QUERY and first.startswith((b"BEGIN", b"COMMIT", b"ROLLBACK")):
            held, self._holds_head = self._holds_head, False
            self._in_transaction = first.startswith(b"BEGIN")
            return "locked commit" if held and first.startswith(b"COMMIT") else None
        if kind == QUERY and first.startswith(b"PREPARE TRANSACTION"):
            return "first phase"
        if kind != BIND:
            return None
        sql = self._statements.get(second, b"")
        if self._holds_head:
            return "money query"
        if self._in_transaction:
            self._holds_head = b"journal_head for update" in sql
        elif b"update journal_head" in sql:
            return "unlocked commit"
        elif b"insert into appends" in sql:
            return "play commit"
        return None
