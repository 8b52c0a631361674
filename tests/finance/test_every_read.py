"""Whatever happens in a room, every read and report agrees with a plain sum of the postings."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import groupby
from zoneinfo import ZoneInfo

import msgspec
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from domain.table.events import Event
from service.settings import Settings
from service.simulate.evening import STYLES, Evening
from tests.client import ok, unique
from tests.finance import plain_sums
from tests.finance.reading import own_currency

ZONE = ZoneInfo(Settings().zone)
GAMES = ["chan", "capsa"]

picks = st.integers(0, 10_000)


def day_of(entry):
    return datetime.fromisoformat(entry["recorded_at"]).astimezone(ZONE).date().isoformat()


def part(reply, expected):
    return {name: reply[name] for name in expected}


class Room(RuleBasedStateMachine):
    def __init__(self, api, seen):
        super().__init__()
        self.api, self.seen = api, seen
        self.currency, self.journal = own_currency(self.api), []
        self.regular = unique("regular")
        self.evenings, self.games = {}, {}

    def read(self, path, **query):
        return self.api.read(f"/v1/{path}", currency=self.currency, **query)

    def every(self, path, **query):
        return self.api.every(f"/v1/{path}", currency=self.currency, **query)

    def catch_up(self):
        self.journal += self.every(
            "entries", after=self.journal[-1]["entry"] if self.journal else 0
        )

    @property
    def players(self):
        return sorted({line.get("player") for line in plain_sums.postings(self.journal)} - {None})

    def open(self, style, seed):
        """One player sits at every table."""
        table = unique("table")
        players = [self.regular, *(f"{table}-{n}" for n in range(4))]
        evening = Evening(table, style, seed, mischief=0.5, players=players, currency=self.currency)
        self.evenings[style], self.games[table] = evening, evening.style.game.name
        self.post(style, evening.open())

    def post(self, style, recorded):
        """The bots know nothing of finance or of other tables, so the ledger may refuse them."""
        table = self.evenings[style].table_id
        for are_events, run in groupby(recorded, lambda item: isinstance(item, Event)):
            if are_events:
                replies = [self.api.events(table, list(run))]
            else:
                bodies = map(msgspec.json.encode, run)
                replies = [self.api.post("/v1/transfers", content=body) for body in bodies]
            assert {reply.status_code for reply in replies} <= {200, 422}
            if are_events and replies[0].status_code == 422:
                self.abandon(style)
                break
        self.catch_up()

    def abandon(self, style):
        table = self.evenings.pop(style).table_id
        reply = self.api.get(f"/v1/tables/{table}")
        if reply.status_code == 404:
            del self.games[table]
            return
        view = ok(reply)
        ending = [{"type": "void", "reason": "abandoned"}] * bool(view["phase"]) + [
            {"type": "close"}
        ]
        ok(
            self.api.events(
                table, [{"seq": n, **e} for n, e in enumerate(ending, view["next_seq"])]
            )
        )

    @initialize(seed=picks)
    def start(self, seed):
        self.api.deposit(self.regular, 1, currency=self.currency)
        self.api.deposit(self.regular, 999, currency=own_currency(self.api))
        for style in ("chan-reported", "capsa"):
            self.play(style, seed, 4)

    @rule(style=st.sampled_from(list(STYLES)), seed=picks, rounds=st.integers(1, 4))
    def play(self, style, seed, rounds):
        if style not in self.evenings:
            self.open(style, seed)
        for _ in range(rounds):
            if style in self.evenings:
                self.post(style, self.evenings[style].round())

    @rule(style=st.sampled_from(list(STYLES)))
    def close(self, style):
        if style in self.evenings:
            self.abandon(style)
            self.catch_up()

    @rule(kind=st.sampled_from(["deposit", "withdrawal", "adjustment"]), who=picks, amount=picks)
    def transfer(self, kind, who, amount):
        player = self.players[who % len(self.players)]
        amount = (amount - 5_000 if kind == "adjustment" else amount) or 1
        fields = {
            "player": player,
            "amount": amount,
            "currency": self.currency,
            "reason": "by hand",
        }
        assert self.api.transfer(kind, **fields).status_code in (200, 422)
        self.catch_up()

    @rule(which=picks, of_a_round=st.booleans())
    def reverse(self, which, of_a_round):
        entries = [e for e in self.journal if ("round" in e) == of_a_round] or self.journal
        entry = entries[which % len(entries)]
        for line in plain_sums.postings([entry], account=["stack"]):
            if line["amount"] > 0:
                self.api.deposit(line["player"], line["amount"], currency=self.currency)
        reply = self.api.transfer("reversal", entry=entry["entry"], reason="in error")
        assert reply.status_code in (200, 422)
        self.seen["reversed round"] += reply.status_code == 200 and "round" in entry
        self.catch_up()

    @rule(which=picks, early=st.booleans())
    def past_balances_are_sums_up_to_that_moment(self, which, early):
        n = which % len(self.journal)
        as_of = datetime.fromisoformat(self.journal[n]["recorded_at"]) - timedelta(
            microseconds=early
        )
        self.check_balances(self.journal[: n + 1 - early], as_of=as_of.isoformat())

    @rule(who=picks, ends=st.tuples(picks, picks), limit=st.integers(3, 30))
    def a_statement_is_the_postings_between_its_ends(self, who, ends, limit):
        player = self.players[who % len(self.players)]
        first, last = sorted(end % len(self.journal) for end in ends)
        times = {
            "from_": self.journal[first]["recorded_at"],
            "to": self.journal[last]["recorded_at"],
        }
        self.check_statement(player, self.journal[:first], self.journal[first:last], limit, **times)

    def teardown(self):
        if not self.journal:
            return
        assert all(plain_sums.total([entry]) == 0 for entry in self.journal)
        self.check_balances(self.journal)
        self.check_statement(self.regular, [], self.journal, 25)
        self.check_days()
        self.check_standings()
        flagged = [(e["entry"], flag) for e in self.journal for flag in sorted(e.get("flags", []))]
        # Other tests' changes of policy have no currency, and so are listed for every one.
        listed = [x for x in self.every("reports/exceptions") if x["currency"] != "XXX"]
        assert [(x["entry"], x["kind"]) for x in listed] == flagged
        self.seen.update(flag for _, flag in flagged)

    def check_balances(self, entries, **when):
        trial = self.read("reports/trial-balance", **when)
        assert (trial["accounts"], trial["total"]) == (plain_sums.trial_balance(entries), 0)
        listed = self.every("balances", **when)
        assert [line["player"] for line in listed] == self.players
        for line in [*listed, self.read(f"players/{self.regular}/balance", **when)]:
            expected = plain_sums.balance(entries, line["player"])
            assert part(line, expected) == expected

    def check_statement(self, player, before, during, limit, **times):
        path, names = (
            f"players/{player}/statement",
            ("entry", "account", "reason", "amount", "balance"),
        )
        lines = self.every(path, limit=limit, **times)
        assert [tuple(map(x.get, names)) for x in lines] == plain_sums.statement(
            before, during, player
        )
        assert self.every(path, limit=limit, order="newest_first", **times) == lines[::-1]
        ends = part(plain_sums.figures(before, during, [player]), ["opening", "closing"])
        assert part(self.read(path, **times), ends) == ends
        theirs = [entry for entry in during if plain_sums.postings([entry], player=[player])]
        assert self.every("entries", player=player, limit=limit, **times) == theirs

    def check_days(self):
        for day in {day_of(entry) for entry in self.journal}:
            before = [entry for entry in self.journal if day_of(entry) < day]
            during = [entry for entry in self.journal if day_of(entry) == day]
            total = self.read("reports/daily", day=day)["total"]
            assert total == plain_sums.figures(before, during, self.players)
            for line in self.every("reports/daily", day=day, limit=5):
                player = line.pop("player")
                assert line == plain_sums.figures(before, during, [player])
            for name in plain_sums.REASONS_IN:
                behind = self.every(f"players/{self.regular}/statement", day=day, movement=name)
                expected = plain_sums.figures(before, during, [self.regular])[name]
                assert sum(line["amount"] for line in behind) == expected
        fees = {(x["day"], x["game"], x["bps"]): x["fees"] for x in self.every("reports/fees")}
        assert fees == plain_sums.fees(self.journal, day_of)

    def check_standings(self):
        rounds = {table: self.api.every(f"/v1/tables/{table}/rounds") for table in self.games}
        for games, only in [(GAMES, {}), *(([game], {"game": game}) for game in GAMES)]:
            played = [x for table, of in rounds.items() if self.games[table] in games for x in of]
            expected = [
                {
                    "player": p,
                    **plain_sums.play(played, p),
                    "net": plain_sums.net(self.journal, p, games),
                }
                for p in self.players
            ]
            ranked = sorted(
                (x for x in expected if x["rounds"] or x["net"]), key=lambda x: -x["net"]
            )
            for days in ({}, {"from": "2000-01-01"}, {"to": "9999-12-31"}):
                assert self.read("leaderboard", **only, **days)["items"] == ranked
            regular = expected[self.players.index(self.regular)]
            assert part(self.read(f"players/{self.regular}/stats", **only), regular) == regular


def test_every_read_agrees_with_a_plain_sum_of_the_postings(api):
    seen = Counter()
    quick = settings(
        max_examples=10,
        stateful_step_count=16,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Room(api, seen), settings=quick)
    assert all(seen[kind] for kind in ("correction", "reversal", "reversed round", "void")), seen
