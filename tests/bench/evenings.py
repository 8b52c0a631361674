"""A pool of evenings that bots play once, to be replayed at any number of tables."""

from functools import cache
from itertools import count

import msgspec

from domain.table.events import Event, Open
from service.simulate.evening import Evening

POOL = 40
# Stands for a number of as many digits, so that putting one in changes no Content-Length.
STEM = b"@@@@@@"
NAMES = ("an", "binh", "chi", "dung")
# Enough for the bots' deep stack, at one table after another.
DEPOSIT = 4 * 10**9


class Recording:
    """Sound play at a funded table, with the default rules and fees. Each event is JSON."""

    def __init__(self, style, seed):
        players = [name + STEM.decode() for name in NAMES]
        self._evening = Evening("t", style, seed, mischief=0, players=players)
        self.opening = _encoded(self._evening.open())
        self._rounds = []

    def round(self, index):
        while len(self._rounds) <= index:
            self._rounds.append(_encoded(self._evening.round()))
        return self._rounds[index]

    def rounds(self):
        return map(self.round, count())


def _encoded(recorded):
    return [msgspec.json.encode(_as_sent(item)) for item in recorded if isinstance(item, Event)]


def _as_sent(event):
    """An open names only what is not the default, as a game server's would."""
    if not isinstance(event, Open):
        return event
    sent, usual = msgspec.to_builtins(event), msgspec.to_builtins(type(event.rules)())
    sent["rules"] = {name: rule for name, rule in sent["rules"].items() if rule != usual.get(name)}
    return {name: value for name, value in sent.items() if value}


def recording(style, number):
    return _recording(style, number % POOL)


_recording = cache(Recording)


def stem(number):
    """Scattered, as real ids are, so that no index is only ever written at its end."""
    return b"%06d" % (number * 618_033 % 10**6)


def players(stem):
    return [name + stem.decode() for name in NAMES]


def deposits(stem):
    for player in players(stem):
        deposit = {"id": f"d-{player}", "type": "deposit", "player": player, "amount": DEPOSIT}
        yield "/v1/transfers", msgspec.json.encode(deposit)


def one_table(table, events):
    return f"/v1/tables/{table.decode()}/events", b'{"events":[%b]}' % b",".join(events)


def many_tables(parts):
    """`parts` are (table, events, the stem of its players)."""
    encoded = [
        b'{"table":"%b","events":[%b]}' % (table, b",".join(events).replace(STEM, seated))
        for table, events, seated in parts
    ]
    return "/v1/events", b'{"tables":[%b]}' % b",".join(encoded)


def in_batches(parts, size=20):
    return [many_tables(parts[start : start + size]) for start in range(0, len(parts), size)]
