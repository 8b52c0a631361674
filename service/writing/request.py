"""One table's part of a request. Its events are decoded once the table's game is known."""

import asyncio
import re
from typing import Any

from msgspec import Raw, Struct
from msgspec.json import Decoder

from domain.games import GAMES
from domain.ledger.money import Ordinal
from domain.refusal import Refusal
from domain.table.events import Event, Open
from domain.table.game import Game
from service.access.roles import Caller
from service.contract.decoding import decode
from service.projections.records import codec

MAX_EVENTS = 10_000

_IN_EVENT = re.compile(r"(?s)\[(\d+)\]\.?(.*)")


class _Numbered(Struct, gc=False):
    seq: Ordinal


class _Named(Struct, gc=False):
    type: Any = None
    game: Any = None


_numbers = Decoder(list[_Numbered])
_names = Decoder(list[_Named])


def check_count(events: int) -> None:
    if events > MAX_EVENTS:
        raise Refusal(
            "too_many_events",
            f"a request takes at most {MAX_EVENTS:,} events, not {events:,}; split it",
            field="events",
        )


class Post:
    __slots__ = (
        "after",
        "caller",
        "count",
        "dry_run",
        "first_seq",
        "follower",
        "queued",
        "raw",
        "table_id",
    )

    def __init__(self, caller: Caller, table_id: str, raw: Raw, dry_run: bool) -> None:
        self.caller = caller
        self.table_id = table_id
        self.raw = raw
        self.dry_run = dry_run
        # In a request of many tables, each part is queued after the one before it.
        self.after: asyncio.Future[None] | None = None
        self.queued: asyncio.Future[None] | None = None
        # What the next request for the same table waits on, if one has come.
        self.follower: asyncio.Event | None = None
        try:
            numbered = decode(_numbers, raw)
        except Refusal as refusal:
            refusal.field = f"events{refusal.field or ''}"
            refusal.detail = f"{refusal.field}: {refusal.detail}"
            raise
        if not numbered:
            raise Refusal("invalid_request", "events is empty; send one at least", field="events")
        self.first_seq, self.count = numbered[0].seq, len(numbered)

    def events(self, game: Game) -> list[Event]:
        try:
            return decode(codec(game).events, self.raw)
        except Refusal as refusal:
            if found := _IN_EVENT.fullmatch(refusal.field or ""):
                refusal.seq = _numbers.decode(self.raw)[int(found[1])].seq
                refusal.field = found[2] or None
                if refusal.field == "type":
                    types = ", ".join(str(kind.__struct_config__.tag) for kind in game.steps)
                    refusal.detail = f"a {game.name} table takes these types of event: {types}"
                refusal.detail = f"{refusal.field or 'event'}: {refusal.detail}"
            raise

    def opening(self) -> tuple[Open, list[Event]]:
        """The events of a table that does not exist yet."""
        first = decode(_names, self.raw)[0]
        game = GAMES.get(first.game) if isinstance(first.game, str) else None
        if first.type == "open" and game is None:
            detail = f"game must be one of {', '.join(GAMES)}"
            raise Refusal("invalid_request", detail, seq=self.first_seq, field="game")
        events = self.events(game) if game else self._events_of_any_game()
        if self.first_seq != 1:
            raise gap(self.first_seq, 1)
        if not isinstance(events[0], Open):
            detail = f"table {self.table_id} does not exist; its first event must be open"
            raise Refusal("not_open", detail, seq=1, next_seq=1)
        return events[0], events

    def _events_of_any_game(self) -> list[Event]:
        refusals = []
        for game in GAMES.values():
            try:
                return self.events(game)
            except Refusal as refusal:
                refusals.append(refusal)
        raise min(refusals, key=lambda refusal: refusal.field == "type")

    def let_next_go(self) -> None:
        if self.queued is not None and not self.queued.done():
            self.queued.set_result(None)


def gap(seq: int, expected: int) -> Refusal:
    return Refusal(
        "seq_gap",
        f"seq {seq} comes where {expected} should; number the events in order, with no holes, "
        "and send them again from next_seq",
        seq=seq,
        next_seq=expected,
    )
