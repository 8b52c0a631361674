"""A year of a room's life, decided by the ledger's own rules and stored a day at a time.

The API dates everything now, so this goes beneath it. What it stores passes `verify`.
"""

from collections import deque
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random

import msgspec

from domain.games import GAMES
from domain.ledger.command import Poster
from domain.ledger.entries import Command
from domain.ledger.reversals import as_booked
from domain.table.facts import Facts
from service.access.keys import create_key
from service.projections.background.catalogue import PROJECTIONS
from service.projections.background.runner import catch_up
from service.projections.inline.stream import Stream
from service.projections.records import Append, codec, encode
from service.store.log import journal as stored
from service.store.log.store import reading
from service.store.log.writes import write_both
from service.writing.batch import Batch
from service.writing.commands import CommandsJob, CommandsRequest
from service.writing.prefetch import open_journal, prefetch
from tests.bench.evenings import DEPOSIT, NAMES, STEM, recording, stem

DAYS = 365
ROUNDS_A_DAY = 3
DAYS_A_TABLE = 4
# What a table's day comes to, with the styles mixed as they are here.
EVENTS_A_DAY = 55
STYLES = ("chan-refereed", "chan-reported", "chan-refereed", "capsa")
# Tables that few others are like, by how rare they are.
RARE_CURRENCY, RARE_BPS = "USD", 150
RARITIES = {
    499: {"currency": RARE_CURRENCY},
    211: {"rules": {"fees": [{"from_stake": 0, "bps": RARE_BPS}]}},
}
LONG_TABLE = "hlong"
KEYS = {"bench": "admin", "game-server": "game", "finance": "finance"}
CASHIER, HOST, FINANCE = (
    Poster(name, number, role != "game") for number, (name, role) in enumerate(KEYS.items(), 1)
)


def table_id(number):
    return f"h{stem(number).decode()}"


class Sitting:
    """A table that plays a recording, with other players in its seats."""

    def __init__(self, table, played, stems, rounds_a_day, days, terms):
        self.table, self.stems, self.stream = table, stems, None
        self.players = [name + each.decode() for name, each in zip(NAMES, stems, strict=True)]
        self.days_left = days
        self._rounds, self._rounds_a_day = played.rounds(), rounds_a_day
        opening = msgspec.json.decode(played.opening[0]) | terms
        self.currency = opening["currency"]
        self._game = GAMES[opening["game"]]
        self._opening = [encode(opening), *played.opening[1:]]

    def play_a_day(self, batch, stop_midway):
        """Returns how many events that was."""
        runs = [next(self._rounds) for _ in range(self._rounds_a_day)]
        if self.stream is None:
            runs.insert(0, self._opening)
        if stop_midway:
            runs[-1] = runs[-1][: (len(runs[-1]) + 1) // 2]
        for run in runs:
            self._post(batch, run)
        self.days_left -= 1
        if self.days_left or stop_midway:
            return sum(map(len, runs))
        self._post(batch, [b'{"type":"close","seq":%d}' % self.stream.table.next_seq])
        return sum(map(len, runs)) + 1

    def _post(self, batch, run):
        text = b"[%b]" % b",".join(run)
        for name, player in zip(NAMES, self.players, strict=True):
            text = text.replace(name.encode() + STEM, player.encode())
        events = codec(self._game).events.decode(text)
        stream = self.stream = self.stream or Stream.opening(self.table, HOST.name, events[0])
        facts, entries = Facts(), []
        facts.use_books(batch.context(HOST))
        facts.visits = dict.fromkeys(self.players, False)
        append = Append(self.table, batch.now, HOST.name, events, {}, HOST.key)
        for event in events:
            if (ruling := self._game.decide(stream.table, event, facts)) is None:
                self._game.evolve(stream.table, event, None)
                continue
            append.rulings[event.seq] = ruling
            if entry := stream.apply(append, event, ruling, batch.play):
                entries.append(entry)
        stream.seal(append, encode(append), batch.play)
        for entry in entries:
            entry.append = stream.hash.hex()
            batch.enter(as_booked(entry, batch.books))


class Room:
    """Twice as many regulars as there are seats, who meet in ever new fours."""

    def __init__(self, tables):
        self.events = 0
        self._tables, self._rng = tables, Random(0)
        self._numbers, self._ids = count(), count()
        self._idle = [deque(map(stem, range(2 * tables + 1))) for _ in NAMES]
        self._players = [name + s.decode() for s in self._idle[0] for name in NAMES]
        self._sittings = []
        self._pending = None

    async def live(self, connection, days, end):
        journal = await open_journal(reading(connection), await stored.head(connection))
        for days_ago in range(days, 0, -1):
            batch = Batch(journal, end - timedelta(days=days_ago))
            await self._day(connection, batch, is_first=days_ago == days, is_last=days_ago == 1)
            await write_both(connection, batch.play, batch.money, journal.head, is_citus=False)
            await catch_up(connection, PROJECTIONS)
            journal.books.forget_history()

    async def _day(self, connection, batch, is_first, is_last):
        if is_first:
            await _post(connection, batch, CASHIER, map(_first_deposit, self._players))
            self._seat(LONG_TABLE, "chan-reported", self._tables // 10 + 1, DAYS + 1, {})
        else:
            await _post(connection, batch, CASHIER, self._payments())
            await _post(connection, batch, FINANCE, self._corrections())
        await _post(connection, batch, CASHIER, list(self._open_tables(is_first)))

        def ask(needs):
            for sitting in self._sittings:
                needs.add_wallet(None, sitting.currency)
                for player in sitting.players:
                    needs.add_player(player, sitting.currency)
                if sitting.days_left == 1:
                    pot = sitting.stream.table.pot if sitting.stream else {}
                    needs.add_close(sitting.table, sum(pot.values()))

        await prefetch(reading(connection), batch.journal, batch.now, ask)
        for sitting in self._sittings:
            batch.now += timedelta(days=1) / (len(self._sittings) + 1)
            self.events += sitting.play_a_day(batch, stop_midway=is_last)
            if not sitting.days_left:
                for idle, each in zip(self._idle, sitting.stems, strict=True):
                    idle.insert(self._rng.randint(0, len(idle)), each)
        self._sittings = [sitting for sitting in self._sittings if sitting.days_left]

    def _open_tables(self, is_first):
        """Yields the deposits that they need."""
        while len(self._sittings) <= self._tables:
            number = next(self._numbers)
            terms = next((t for rare, t in RARITIES.items() if number % rare == rare % 10), {})
            # So that they do not all close on the same day.
            days = DAYS_A_TABLE - (number // len(STYLES) % DAYS_A_TABLE if is_first else 0)
            style = STYLES[number % len(STYLES)]
            sitting = self._seat(table_id(number), style, ROUNDS_A_DAY, days, terms)
            for player in sitting.players if "currency" in terms else ():
                yield self._command("deposit", player=player, amount=DEPOSIT, **terms)

    def _seat(self, table, style, rounds_a_day, days, terms):
        played = recording(style, self._rng.getrandbits(16))
        stems = [idle.popleft() for idle in self._idle]
        self._sittings.append(Sitting(table, played, stems, rounds_a_day, days, terms))
        return self._sittings[-1]

    def _payments(self):
        for player in self._rng.sample(self._players, self._tables // 10 + 1):
            kind = self._rng.choice(("deposit", "deposit", "withdrawal"))
            paid = {"provider": "VCB", "reference": f"FT{next(self._ids)}"}
            yield self._command(kind, player=player, amount=500_000, **paid)
        if self._pending:
            yield self._command("confirm", transfer=self._pending["id"])
        self._pending = self._command("withdrawal", player=player, amount=1_000, pending=True)
        yield self._pending

    def _corrections(self):
        player, reason = self._rng.choice(self._players), "As agreed with the player"
        kind = self._rng.choice(("adjustment", "bonus"))
        yield self._command(kind, player=player, amount=50_000, reason=reason)
        for kind in ("freeze", "unfreeze"):
            yield self._command(kind, player=player, reason=reason)
        capsa = [s.stream for s in self._sittings if s.stream.game.name == "capsa"]
        for stream in capsa[-1:]:
            yield self._command(
                "reversal", table=stream.id, round=stream.table.rounds, reason=reason
            )

    def _command(self, kind, **fields):
        return {"id": f"y-{next(self._ids)}", "type": kind, **fields}


def _first_deposit(player):
    return {"id": f"d-{player}", "type": "deposit", "player": player, "amount": DEPOSIT}


async def _post(connection, batch, poster, commands):
    # As a dry run, it is not cut into slices.
    request = CommandsRequest(
        msgspec.convert(list(commands), list[Command]), poster, None, dry_run=True
    )
    job = CommandsJob(request)
    await prefetch(reading(connection), batch.journal, batch.now, job.add_needs)
    job.book(batch)
    assert len(job.replies) == len(job.commands), job.refusal


async def fill(connection, events, days=DAYS):
    """Into an empty ledger, up to the present. Returns how many events it really came to."""
    for name, role in KEYS.items():
        await create_key(connection, name, role, role == "game")
    room = Room(max(len(STYLES), events // (days * EVENTS_A_DAY)))
    await room.live(connection, days, datetime.now(UTC))
    await catch_up(connection)
    return room.events
