"""Seeded runs of random commands and play, sent to two instances by turns of chance."""

from collections import Counter
from random import Random

import pytest

from tests.api.scenes import win
from tests.audit.history import contents, export, import_into, rebuild, verify
from tests.client import numbered, ok
from tests.finance.test_days import MOVEMENTS

STEPS = 450
PLAYERS = ["an", "An", "binh", "chi"]
OWNED = ("wallet", "stack", "held")


class Room:
    def __init__(self, services, seed):
        self.services, self.rng = services, Random(seed)
        self.seen = Counter()
        self.ids, self.waiting, self.tables = ["none"], ["none"], {}
        self.last_entry = 1

    def step(self, number):
        rng, service = self.rng, self.rng.choice(self.services)
        api = service.client("admin", rng.choice(("lan", "mai")))
        if rng.random() < 0.4:
            return self._play(service.client("admin", "host"))
        path, body = self._command()
        reply = api.post(path, json={"id": f"c{number}", **body})
        answer = self._note(body["type"], reply)
        if "entry" in answer:
            self.last_entry = answer["entry"]
            (self.ids if answer["status"] == "posted" else self.waiting).append(answer["id"])
        assert api.post(path, json={"id": f"c{number}", **body}).status_code == reply.status_code
        return None

    def _command(self):
        rng = self.rng
        who, amount = {"player": rng.choice(PLAYERS)}, rng.choice((1, 7_000, 40_000, 150_000))
        why, debt = {"reason": "x"}, {"allow_debt": rng.random() < 0.3}
        waits = {"transfer": rng.choice(self.waiting[-3:])}
        named = rng.choice(
            [{"transfer": rng.choice(self.ids[-9:])}, {"entry": rng.randint(1, self.last_entry)}]
            + [{"table": table, "round": rng.randint(1, 3)} for table in list(self.tables)[-2:]]
        )
        transfers = [
            *[("deposit", who | {"amount": amount, "reference": f"FT{rng.randrange(200)}"})] * 4,
            *[("withdrawal", who | {"amount": amount, "pending": rng.random() < 0.7})] * 2,
            *[("confirm", waits), ("cancel", waits)],
            ("adjustment", who | why | debt | {"amount": rng.choice((1, -1)) * amount}),
            ("bonus", who | why | {"amount": amount}),
            ("opening", {"player": f"new{rng.randrange(9)}", "amount": rng.choice((1, 0, -1))}),
            ("payout", why | {"amount": rng.choice((1, 900))}),
            *[("reversal", named | why | debt)] * 3,
        ]
        controls = [
            *[("unfreeze", who | why)] * 4,
            *[("open", who), ("freeze", who | why), ("reject", waits)],
            *[("approve", waits)] * 3,
            ("close", {"player": f"new{rng.randrange(9)}"} | why),
            ("exclude", {"player": f"new{rng.randrange(9)}"}),
            (
                "limit",
                who | {"kind": "deposit", "period": "day", "amount": rng.choice((10**7, None))},
            ),
            ("allow", who | {"host": "hall", "amount": amount}),
            ("review", why | {"entry": rng.randint(1, self.last_entry)}),
            ("policy", {"policy": {"approval_over": rng.choice(({}, {"VND": 50_000}))}}),
        ]
        is_control = rng.random() < 0.35
        kind, fields = rng.choice(controls if is_control else transfers)
        return "/v1/controls" if is_control else "/v1/transfers", {"type": kind, **fields}

    def _play(self, api):
        rng, who = self.rng, {"player": self.rng.choice(PLAYERS)}
        table = next(reversed(self.tables), None)
        if table is None or not self.tables[table]:
            table, self.tables[f"t{len(self.tables)}"] = f"t{len(self.tables)}", 1
        deal, *claim = win(who["player"], rng.choice((["xuong"], ["chi", "bach_thu"])))
        events = rng.choice(
            [[{"type": "join", "buy_in": 20_000} | who]] * 8
            + [[deal, {"type": "nhai", "card": "2m"} | who, *claim]] * 10
            + [[{"type": "leave"} | who], [{"type": "close"}]]
        )
        if self.tables[table] == 1:
            events = [{"type": "open", "game": "chan", "stake": 1_000}]
        kind = "table " + events[-1]["type"]
        if "stacks" in (
            answer := self._note(kind, api.events(table, numbered(events, self.tables[table])))
        ):
            self.tables[table] = answer["next_seq"] * (kind != "table close")

    def _note(self, kind, reply):
        assert reply.status_code in (200, 202, 403, 422), reply.text
        self.seen[kind] += reply.is_success
        return reply.json()


@pytest.mark.parametrize("seed", [1])
def test_money_is_conserved_the_reports_tie_and_verify_agrees(postgres, database, serve, seed):
    room = Room([serve(database), serve(database)], seed)
    for number in range(STEPS):
        room.step(number)
    assert len(+room.seen) >= 23, room.seen

    api, totals = room.services[0].api, Counter()
    for entry in api.every("/v1/entries", limit=1_000):
        assert sum(posting["amount"] for posting in entry["postings"]) == 0
        for posting in entry["postings"]:
            totals[posting["account"]] += posting["amount"]
            totals[posting.get("player"), posting["account"]] += posting["amount"]
    trial = api.read("/v1/reports/trial-balance")["accounts"]
    assert trial == {account: totals[account] for account in trial}
    for held in api.every("/v1/balances"):
        expected = [totals[held["player"], account] for account in OWNED]
        assert [held["wallet"], held["in_play"], held["held"]] == expected
    daily = ok(api.get("/v1/reports/daily?from=2020-01-01"))
    assert daily["total"]["closing"] == sum(trial[account] for account in OWNED)
    for line in [daily["total"], *daily["items"]]:
        assert line["opening"] + sum(line[name] for name in MOVEMENTS) == line["closing"]

    assert verify(database).differences == []
    before, copy = contents(database), postgres.database()
    rebuild(database)
    import_into(copy, export(database))
    assert contents(database) == contents(copy) == before
