"""Game servers and scorekeepers. They know a table only by its replies, so they are often wrong."""

from functools import cache
from itertools import count

from msgspec import to_builtins

from service.simulate.evening import Evening
from tests.simulation.people import PLAYERS, some_amount

CUOC = (["xuong"], ["thong"], ["chi", "tom"], ["chi", "thap_thanh", "bach_dinh"])
ROWS = ("front", "middle", "back")


class Table:
    def __init__(self, rng, table_id, score_only):
        self.rng = rng
        self.id = table_id
        self.next_seq = 1
        self.is_over = False
        self._game = rng.choice(["chan", "capsa"])
        self._score_only = score_only
        self._seated = []
        self._rounds = 0
        self._is_recorded = score_only and rng.random() < 0.5
        # The events that it will send next, not yet numbered.
        self._script = list(_refereed(rng.randrange(3))) if self._is_recorded else [self._open()]

    def take(self, most):
        """Its next part, which it takes to be accepted until it hears otherwise."""
        self._script = self._script or self._improvise()
        events, self._script = self._script[:most], self._script[most:]
        first, self.next_seq = self.next_seq, self.next_seq + len(events)
        return self.id, [event | {"seq": seq} for seq, event in enumerate(events, first)]

    def hear(self, events, outcome):
        if not isinstance(outcome, Exception):
            self._seated = list(outcome.stacks)
            self._rounds = max([self._rounds, *(result.round for result in outcome.rounds)])
            self.is_over |= events[-1]["type"] == "close"
            return
        self.next_seq, self._script = outcome.next_seq or 1, []
        self.is_over |= self._is_recorded or self.next_seq == 1 or outcome.code == "table_closed"
        if outcome.code == "round_in_progress":
            self._script = [{"type": "void", "reason": "Out of step"}]
        elif outcome.values.get("player") in self._seated and outcome.code.startswith("account"):
            self._script = [{"type": "leave", "player": outcome.values["player"]}]

    def _open(self):
        rng = self.rng
        event = {"type": "open", "game": self._game, "stake": 1_000, "score_only": self._score_only}
        if self._game == "chan" and not self._score_only and rng.random() < 0.2:
            event["pot"] = {rng.choice(PLAYERS): 2_000}
        if rng.random() < 0.1:
            event["rules"] = {"fees": [{"from_stake": 0, "bps": rng.choice([0, 250])}]}
        return event

    def _improvise(self):
        rng, seated, roll = self.rng, self._seated, self.rng.random()
        if roll < 0.03:
            return [{"type": "close"}]
        if len(seated) < 2 or roll < 0.1:
            buy_in = None if self._score_only or rng.random() < 0.05 else 15_000 + some_amount(rng)
            return [{"type": "join", "player": rng.choice(PLAYERS), "buy_in": buy_in}]
        if roll < 0.15:
            return [{"type": "leave", "player": rng.choice([*seated, rng.choice(PLAYERS)])}]
        if roll < 0.2 and not self._score_only:
            return [{"type": "top_up", "player": rng.choice(seated), "amount": some_amount(rng)}]
        script = self._chan() if self._game == "chan" else self._capsa()
        return script + self._improvise() if rng.random() < 0.2 else script

    def _chan(self):
        rng, seated = self.rng, self._seated
        script = [{"type": "deal"}]
        for _ in range(rng.randrange(20)):
            move = {"type": "nhai", "card": "2m"} if rng.random() < 0.06 else {"type": "disconnect"}
            script.append(move | {"player": rng.choice(seated)})
        if (roll := rng.random()) < 0.1:
            return [*script, {"type": "void", "reason": "A misdeal"}]
        if roll < 0.55:
            claim = {"player": rng.choice(seated), "cuoc": rng.choice(CUOC)}
            script += [{"type": "u", **claim}, {"type": "xuong", **claim}]
        return [*script, {"type": "round_result"}]

    def _capsa(self):
        rng, roll = self.rng, self.rng.random()
        hands = {p: {"places": {row: rng.randint(1, 2) for row in ROWS}} for p in self._seated}
        number = max(1, self._rounds - rng.randrange(3))
        if roll < 0.2:
            return [{"type": "amend_round", "round": number, "hands": hands}]
        if roll < 0.25:
            return [{"type": "delete_round", "round": number}]
        if roll < 0.35:
            return [{"type": "undo"}] * rng.randint(1, 3)
        return [*[{"type": "deal"}] * rng.randrange(2), {"type": "showdown", "hands": hands}]


class Host:
    def __init__(self, rng, caller, name):
        self.caller = caller
        self._rng = rng
        self._ids = (f"{caller.name}.{name}-{number}" for number in count())
        self._tables = [self._new_table() for _ in range(3)]

    def next_parts(self, many):
        rng = self._rng
        self._tables = [self._new_table() if table.is_over else table for table in self._tables]
        if not many:
            return [rng.choice(self._tables).take(rng.choice([1, 1, 1, 1, 1, 3, 200]))]
        parts = [rng.choice(self._tables).take(rng.choice([1, 2, 20])) for _ in range(many)]
        while rng.random() < 0.5:
            parts.insert(rng.randint(1, len(parts)), self._muddled(*rng.choice(parts)))
        return parts

    def hear(self, parts, outcomes):
        tables = {table.id: table for table in self._tables}
        for (table_id, events), outcome in zip(parts, outcomes, strict=True):
            tables[table_id].hear(events, outcome)

    def _new_table(self):
        score_only = self.caller.role == "scorekeeper" or self._rng.random() < 0.1
        return Table(self._rng, next(self._ids), score_only)

    def _muddled(self, table_id, events):
        """The same again, some of it, or with an event that is wrong or has the wrong number."""
        rng, after = self._rng, events[-1]["seq"] + 1
        stranger = {"type": "leave", "player": "nobody"}
        return table_id, rng.choice(
            [
                events,
                events[rng.randrange(len(events)) :],
                events[: rng.randint(1, len(events))],
                [*events, stranger | {"seq": after}],
                [stranger | {"seq": rng.randint(1, after + 2)}],
            ]
        )


@cache
def _refereed(seed):
    evening = Evening("recorded", "chan-refereed", seed, score_only=True)
    return to_builtins(evening.open() + evening.round() + evening.round() + evening.close())
