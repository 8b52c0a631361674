"""The storm, with the Python client doing all of the bots' numbering and retrying."""

import asyncio
from contextlib import AsyncExitStack, aclosing, suppress
from functools import partial
from urllib.parse import urlsplit

import msgspec

from chan_ledger_client import Ledger, Refused
from chan_ledger_client.replies import Result
from tests.faults import bots, faults, reckoning
from tests.faults import storm as storms
from tests.faults.test_storm import FAULTS, SEED

KINDS = (
    faults.cut_before_commit,
    faults.cut_after_commit,
    faults.commit_arrives_late,
    faults.end_every_session,
    faults.crash_postgres,
    faults.kill_instance,
)


async def pipe(reader, writer):
    with suppress(OSError):
        while chunk := await reader.read(2**16):
            writer.write(chunk)
    writer.close()


async def forward(instance, reader, writer):
    """An instance comes back on another port, so the client is given one that stays."""
    try:
        upstream = await asyncio.open_connection("127.0.0.1", urlsplit(instance().url).port)
    except OSError:
        writer.close()
    else:
        await asyncio.gather(pipe(reader, upstream[1]), pipe(upstream[0], writer))


class ClientCallers(bots.Callers):
    def __init__(self, urls, *arguments):
        super().__init__(*arguments)
        self.every_client = []
        self._urls = urls
        self.restart()

    def restart(self):
        """Two new clients, which know no table. Each starts at another instance."""
        self.ledgers = [
            Ledger(order, self.key, timeout_s=bots.PATIENCE_S, retry_for_s=None)
            for order in (self._urls, self._urls[::-1])
        ]
        self.every_client += self.ledgers

    async def close(self):
        for client in self.every_client:
            await client.close(wait=False)

    async def transfer(self, rng, transfer, key=None):
        if key is not None:  # the approver has no client
            return await super().transfer(rng, transfer, key)
        transfer, ledger = msgspec.to_builtins(transfer), rng.choice(self.ledgers)
        post = ledger.control if transfer["type"] in bots.CONTROLS else ledger.transfer
        try:
            reply = msgspec.to_builtins(await post(transfer))
        except Refused as refused:
            reply = refused.problem
        self.note_transfer(transfer["id"], reply)
        return reply


class ClientTable(bots.Table):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._side = self._rng.randrange(2)
        self._newest_seq = 0

    async def _send(self, events, expected):
        table = self._callers.ledgers[self._side].table(self.id)
        bodies = msgspec.json.decode(msgspec.json.encode(events))
        first, *_ = [body.pop("seq") for body in bodies]
        is_new, self._newest_seq = first > self._newest_seq, max(first, self._newest_seq)
        if is_new and self._rng.random() < 0.2:
            # The caller loses patience, and then cannot know whether the events are stored.
            with suppress(TimeoutError):
                async with asyncio.timeout(self._rng.uniform(0, 0.02)):
                    await table.post(*bodies)
            is_new = False
        reply = await table.post(*bodies, seq=None if is_new else first)
        as_typed = msgspec.convert(expected["rounds"], list[Result])
        self._agree(msgspec.structs.asdict(reply), expected | {"rounds": as_typed})
        self._callers.tally["writes"] += 1
        self._callers.tally["duplicates"] += bool(reply.duplicates)


async def test_the_client_loses_nothing_and_does_nothing_twice(ledger, node, tmp_path, monkeypatch):
    urls, seen = [], []

    async def read_feed():
        async with aclosing(storm.callers.ledgers[0].feed()) as feed:
            async for entry in feed:
                seen.append((entry.entry, entry.hash))

    monkeypatch.setattr(storms, "Callers", partial(ClientCallers, urls))
    monkeypatch.setattr(bots, "Table", ClientTable)
    async with AsyncExitStack() as stack:
        for number in range(2):
            connect = partial(forward, lambda number=number: storm.instances[number])
            server = await asyncio.start_server(connect, "127.0.0.1", 0)
            stack.callback(server.close)
            urls.append(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        async with storms.storm_over(ledger, [node], tmp_path, SEED) as storm:
            stack.push_async_callback(storm.callers.close)
            stack.callback(asyncio.create_task(read_feed()).cancel)
            kinds = KINDS if FAULTS < 100 else tuple(faults.SHARES)
            for fault in faults.dealt(storm.rng, max(FAULTS // 2, len(kinds)), kinds):
                suffering = asyncio.create_task(storm.suffer(fault))
                while not suffering.done():
                    await asyncio.wait([suffering], timeout=5)
                    # Any 503 can move both clients to one instance. A fault that waits for a
                    # commit at the other would then never come.
                    storm.callers.restart()
                await suffering

            journal = await reckoning.every(storm.callers, "/v1/entries")
            while len(seen) < len(journal):
                await storm.progress()
            assert seen[: len(journal)] == [(entry["entry"], entry["hash"]) for entry in journal]
