"""Callers that retry as docs/integration.md says, and hold every answer to a fold of their own."""

import asyncio
from collections import Counter
from itertools import count, groupby
from random import Random
from typing import get_args

import httpx
import msgspec

from domain.ledger.controls import Control
from domain.table.events import Event
from service.simulate.evening import Evening
from service.simulate.host import Host

ROUNDS_A_TABLE = 6
# Short, so that a retry often races the request that it gave up on.
PATIENCE_S = 2
PAUSE_S = 0.05
CONTROLS = {kind.__struct_config__.tag for kind in get_args(Control)}


class Callers:
    """What all the bots share: the way to the instances, and all that has been acknowledged."""

    def __init__(self, instances, key, approver=None):
        # A key of another name.
        self.approver = approver
        self.instances = instances
        self.key = key
        self.http = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {key}"}, trust_env=False, verify=False, timeout=60
        )
        self.tables = []
        # By id: its entry, or None if it was refused.
        self.transfers = {}
        self.tally = Counter()
        self.is_closing = False

    async def ask(self, rng, path, body=None, patience_s=PATIENCE_S, key=None):
        """Until some instance gives an answer that settles it."""
        method, content = ("GET", None) if body is None else ("POST", msgspec.json.encode(body))
        while True:
            url = rng.choice(self.instances).url + path
            try:
                reply = await self.http.request(
                    method,
                    url,
                    content=content,
                    timeout=patience_s,
                    headers={"Authorization": f"Bearer {key or self.key}"},
                )
            except httpx.TransportError:
                self.tally["unanswered"] += 1
            else:
                if reply.status_code not in (408, 503):
                    assert reply.status_code < 500, reply.text
                    return reply.json()
                assert reply.status_code == 408 or reply.headers["retry-after"]
                self.tally[reply.json()["code"]] += 1
            await asyncio.sleep(PAUSE_S)

    async def transfer(self, rng, transfer, key=None):
        """Or a control."""
        transfer = msgspec.to_builtins(transfer)
        path = "/v1/controls" if transfer["type"] in CONTROLS else "/v1/transfers"
        reply = await self.ask(rng, path, transfer, key=key)
        self.note_transfer(transfer["id"], reply)
        return reply

    def note_transfer(self, transfer_id, reply):
        entry = reply.get("entry")
        assert self.transfers.setdefault(transfer_id, entry) == entry, (
            f"{transfer_id} got two answers: entry {self.transfers[transfer_id]}, and then {reply}"
        )
        self.tally["writes"] += 1
        self.tally["duplicates"] += bool(reply.get("duplicate"))


class Table:
    """One table's evening, folded in memory one step behind the bots that make it up."""

    def __init__(self, callers, table_id, style, rng):
        self.id = table_id
        self.events = []
        # The postings that each event must have made, by `seq`.
        self.postings = {}
        self._callers = callers
        self._rng = rng
        self._evening = Evening(table_id, style, rng.getrandbits(32), mischief=0.3)
        self._fold = Host(self._evening.style.game, Random(0))
        self._sent = []

    async def play(self):
        await self._post(self._evening.open())
        for _ in range(ROUNDS_A_TABLE):
            if self._callers.is_closing:
                return
            await self._post(self._evening.round())
            await self._send(*self._rng.choice(self._sent))  # a very late retry
            await self.check_reads(self._rng.choice(list(self._fold.wallets)))
        await self._post(self._evening.close())

    async def check_reads(self, *players):
        table, ask = self._fold.table, self._callers.ask
        view = await ask(self._rng, f"/v1/tables/{self.id}")
        self._agree(view, self._state())
        for player in players or self._fold.wallets:
            held = await ask(self._rng, f"/v1/players/{player}/balance")
            wallet, in_play = self._fold.wallets[player], table.stacks.get(player, 0)
            self._agree(held, {"wallet": wallet, "in_play": in_play})

    async def _post(self, recorded):
        for are_events, run in groupby(recorded, lambda item: isinstance(item, Event)):
            run = list(run)
            while are_events and run:
                size = self._rng.choice((1, 2, 5, 20, 50))
                await self._post_events(run[:size])
                del run[:size]
            for transfer in run:
                self._fold.transfer(transfer)
                reply = await self._callers.transfer(self._rng, transfer)
                assert "entry" in reply, f"{transfer} was refused: {reply}"

    async def _post_events(self, events):
        results = {}
        for event in events:
            fields = msgspec.structs.asdict(event)
            del fields["seq"], fields["at"]
            if ruling := self._fold.post(type(event), **fields):
                if ruling.postings:
                    self.postings[event.seq] = [_plain(posting) for posting in ruling.postings]
                if ruling.result:
                    results[ruling.result.round] = ruling.result
        self._fold.take()
        self.events += _plain(events)
        self._sent.append((events, self._state() | {"rounds": _plain(list(results.values()))}))
        # Now and then a hasty game server asks twice at once.
        copies = 2 if self._rng.random() < 0.1 else 1
        await asyncio.gather(*(self._send(*self._sent[-1]) for _ in range(copies)))

    async def _send(self, events, expected):
        ask = self._callers.ask
        if self._rng.random() < 0.8:
            reply = await ask(self._rng, f"/v1/tables/{self.id}/events", {"events": events})
        else:
            body, reply = {"tables": [{"table": self.id, "events": events}]}, None
            while reply is None or reply.get("error", {}).get("status") == 503:
                await asyncio.sleep(PAUSE_S if reply else 0)
                [reply] = (await ask(self._rng, "/v1/events", body))["tables"]
        self._agree(reply, expected)
        assert reply["duplicates"] in (0, len(events)), f"half a request was stored: {reply}"
        self._callers.tally["writes"] += 1
        self._callers.tally["duplicates"] += bool(reply["duplicates"])

    def _state(self):
        table = self._fold.table
        pot = sum(table.pot.values())
        return _plain(
            {"next_seq": table.next_seq, "stacks": table.stacks, "pot": pot, "bao": table.bao}
        )

    def _agree(self, answer, expected):
        assert expected.items() <= answer.items(), (
            f"at {self.id} the ledger says {answer}, and the fold says {expected}"
        )


async def host_tables(callers, name, style, rng):
    for number in count(1):
        if callers.is_closing:
            return
        callers.tables.append(table := Table(callers, f"{name}-{number}", style, rng))
        await table.play()


async def race_for_a_wallet(callers, rng):
    """Two cashiers pay out 80 from a wallet of 100, and later both ask again."""

    def post(name, kind, amount):
        transfer = {"id": f"race-{number}-{name}", "type": kind, "player": "chung"}
        return callers.transfer(rng, transfer | {"amount": amount})

    for number in count(1):  # noqa: B007
        if callers.is_closing:
            return
        await post("in", "deposit", 100)
        replies = await asyncio.gather(post("a", "withdrawal", 80), post("b", "withdrawal", 80))
        codes = sorted(reply.get("code", "paid") for reply in replies)
        assert codes == ["insufficient_funds", "paid"], f"the shared wallet paid wrongly: {replies}"
        await post("more", "deposit", 60)
        await asyncio.gather(post("a", "withdrawal", 80), post("b", "withdrawal", 80))
        assert "entry" in await post("out", "withdrawal", 80), "the shared wallet is short"


async def run_the_desk(callers, rng):
    """Each pair races, and must have one winner whatever fails meanwhile."""

    def post(name, kind, /, key=None, **fields):
        return callers.transfer(rng, {"id": f"desk-{number}-{name}", "type": kind, **fields}, key)

    async def one_wins(loser_is, *posts):
        replies = await asyncio.gather(*posts)
        codes = sorted(reply.get("code", "") for reply in replies)
        assert codes == ["", loser_is], f"a race at the desk had two answers or none: {replies}"
        return "code" not in replies[0]

    number = 0
    await post("policy", "policy", policy={"approval_over": {"MYR": 0}})
    while not callers.is_closing:
        number += 1
        who, why = {"player": f"khach-{number}", "currency": "MYR"}, {"reason": "The storm"}
        only_who = {"player": who["player"]}
        await post("opening", "open", **who)
        await post("limit", "limit", **who, kind="deposit", period="month", amount=150)
        await one_wins("limit_reached", *(post(n, "deposit", **who, amount=100) for n in "ab"))
        await post("out", "withdrawal", **who, amount=30, pending=True)
        endings = (
            post(kind, kind, transfer=f"desk-{number}-out") for kind in ("confirm", "cancel")
        )
        is_paid = await one_wins("not_pending", *endings)
        await post("gift", "bonus", **who, **why, amount=7)
        gift = {"transfer": f"desk-{number}-gift", "key": callers.approver}
        await one_wins("not_awaiting_approval", *(post(n, "approve", **gift) for n in "cd"))
        await post("freeze", "freeze", **only_who, **why)
        late = await post("late", "withdrawal", **who, amount=1)
        assert late.get("code") == "account_frozen", f"a freeze was lost: {late}"
        held = await callers.ask(rng, f"/v1/players/{who['player']}/balance?currency=MYR")
        assert (held.get("wallet"), held.get("held")) == (107 - 30 * is_paid, 0), (
            f"money was lost: {held}"
        )


def _plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))
