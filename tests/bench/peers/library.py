"""What a room would build in place of the ledger: eventsourcing's recorder, and our rules.

`domain/` decides each event on tables in memory, and the recorder stores it with its ruling. There
are no wallets, keys, hashes or retries, and a restart would forget every table.
"""

from collections import defaultdict

from eventsourcing.persistence import StoredEvent
from msgspec import json

from domain.games import GAMES
from domain.table.facts import Facts
from tests.bench.peers.eventsourcing import POOL, STORED, recording

__all__ = ["STORED", "application"]

WALLET = 10**12

_read_game = json.Decoder(dict).decode
_readers = {game: json.Decoder(game.event).decode for game in GAMES.values()}
_encode = json.Encoder().encode


class _Wallets(defaultdict):
    def __contains__(self, player):
        return True


def application(url, pool_size=POOL):
    tables, wallets = {}, _Wallets(lambda: WALLET)

    def decide(part):
        facts = Facts()
        facts.wallets = wallets
        if part.table not in tables:
            game = GAMES[_read_game(part.events[0])["game"]]
            tables[part.table] = game, game.new_table(_readers[game](part.events[0]))
        game, table = tables[part.table]
        for event in map(_readers[game], part.events):
            if (ruling := game.decide(table, event, facts)) is not None:
                facts.note(event.seq, ruling)
            game.evolve(table, event, ruling)
            yield StoredEvent(part.table, event.seq, event.type, _encode((event, ruling)))

    return recording(url, pool_size, decide)
