"""The API as a test calls it."""

from itertools import groupby
from urllib.parse import quote
from uuid import uuid4

import httpx
import msgspec

from domain.table.events import Event


def unique(name):
    """An id that no other test of a shared ledger has used."""
    return f"{name}-{uuid4().hex[:8]}"


def numbered(events, first=1):
    return [{"seq": seq, **event} for seq, event in enumerate(events, first)]


def ok(reply):
    assert reply.status_code == 200, reply.text
    return reply.json()


def refused(reply, status, code):
    problem = reply.json()
    assert (reply.status_code, problem.get("code")) == (status, code), reply.text
    assert reply.headers["content-type"].startswith("application/problem+json")
    return problem


def part_of(reply, shown):
    """The reply, with only those fields that `shown` has."""
    if isinstance(reply, dict) and isinstance(shown, dict):
        return {key: part_of(reply[key], shown[key]) for key in shown if key in reply}
    if isinstance(reply, list) and isinstance(shown, list) and len(reply) == len(shown):
        return list(map(part_of, reply, shown))
    return reply


class Client(httpx.Client):
    def __init__(self, url, key=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        super().__init__(base_url=url, headers=headers, timeout=60, trust_env=False, verify=False)
        self.key = key

    def read(self, path, **query):
        """`from_` stands for `from`."""
        return ok(self.get(path, params={k.rstrip("_"): v for k, v in query.items()} or None))

    def every(self, path, **query):
        """The items of all the pages."""
        page = self.read(path, **query)
        items = page["items"]
        while page["next"]:
            page = self.read(path, **query, cursor=page["next"])
            items += page["items"]
        return items

    def events(self, table, events, **query):
        body = msgspec.json.encode({"events": events})
        return self.post(f"/v1/tables/{quote(table, safe='')}/events", content=body, params=query)

    def transfer(self, kind, **fields):
        return self.post("/v1/transfers", json={"id": unique(kind), "type": kind, **fields})

    def batch(self, *transfers, batch=None, **query):
        body = {"batch": batch or unique("batch"), "transfers": transfers}
        return self.post("/v1/transfers/many", json=body, params=query)

    def control(self, kind, /, **fields):
        return self.post("/v1/controls", json={"id": unique(kind), "type": kind, **fields})

    def declare(self, coin, decimals=0):
        """Add a coin to the policy, which takes an admin key."""
        # Those in use stay, whatever is sent.
        coins = dict(list(self.read("/v1/policy")["coins"].items())[:50]) | {coin: decimals}
        ok(self.control("policy", policy={"coins": coins}))
        return coin

    def deposit(self, player, amount, **fields):
        return ok(self.transfer("deposit", player=player, amount=amount, **fields))

    def balance(self, player, **query):
        return self.read(f"/v1/players/{quote(player, safe='')}/balance", **query)

    def play(self, table, recorded):
        """Post what bots recorded, transfers and events in their order. Returns the replies."""
        replies = []
        for are_events, run in groupby(recorded, lambda item: isinstance(item, Event)):
            if are_events:
                replies.append(ok(self.events(table, list(run))))
            else:
                bodies = map(msgspec.json.encode, run)
                replies += [ok(self.post("/v1/transfers", content=body)) for body in bodies]
        return replies
