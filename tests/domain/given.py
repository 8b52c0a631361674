"""A table in memory, for tests that say: given these events, when this one, then that ruling."""

from functools import cache
from typing import Union

import msgspec

from domain.ledger.books import MissingFact
from domain.table.facts import Facts
from domain.table.standings import banked, standings


@cache
def _events_of(game):
    return Union[tuple(game.steps)]  # noqa: UP007


class Sitting:
    """Folds events given as dicts, and checks that the stored form of each leads the same way."""

    def __init__(self, game, wallets=None):
        self.game = game
        self.table = self.replayed = None
        self.facts = Facts()
        self.facts.wallets = dict(wallets or {})
        self.bank = {}
        self.log = []

    def post(self, type, **fields):  # noqa: A002
        """Returns the ruling. A trailing underscore spells a keyword: `with_`, `from_`."""
        seq = self.table.next_seq if self.table else 1
        body = {"seq": seq, "type": type} | {k.rstrip("_"): v for k, v in fields.items()}
        event = self._stored(body, _events_of(self.game))
        if self.table is None:
            self.table, self.replayed = self.game.new_table(event), self.game.new_table(event)
        ruling = self._decide(event)
        if ruling:
            assert sum(posting.amount for posting in ruling.postings) == 0
            self.facts.note(seq, self._stored(ruling, self.game.ruling))
            for player, net in banked(self.table, ruling).items():
                self.bank[player] = self.bank.get(player, 0) + net
        self.game.evolve(self.table, event, ruling)
        self.log.append((event, ruling))
        self._replay(event, ruling)
        return ruling

    @property
    def standings(self):
        return standings(self.table, self.bank)

    def _decide(self, event):
        while True:
            try:
                return self.game.decide(self.table, event, self.facts)
            except MissingFact as wanted:
                known = {"wallet": self.facts.wallets, "visit": self.facts.visits}[wanted.kind]
                known[wanted.key] = 0

    def _replay(self, event, ruling):
        stored = self._stored(event, _events_of(self.game))
        assert stored == event
        self.game.evolve(self.replayed, stored, self._stored(ruling, self.game.ruling | None))
        if not self.table.dealt:
            self.replayed = self._stored(self.replayed, self.game.table)
            assert self.replayed == self.table

    @staticmethod
    def _stored(value, kind):
        return msgspec.json.decode(msgspec.json.encode(value), type=kind)
