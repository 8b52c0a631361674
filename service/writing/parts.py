"""One table's events in a request. They are decoded once the table's game is known."""

import re
from collections.abc import Iterator
from contextlib import suppress
from operator import attrgetter
from typing import Any

from msgspec import DecodeError, Raw, Struct, field
from msgspec.json import Decoder, encode

from domain.games import GAMES
from domain.ledger.entries import Entry
from domain.ledger.money import Ordinal
from domain.refusal import Refusal
from domain.table.events import Event, Need, Open
from domain.table.game import Game
from domain.table.ruling import Result, Ruling
from service.contract.decoding import decode
from service.contract.replies import TableReply
from service.projections.records import codec
from service.store.rows import PlayRows
from service.writing.admission import STEP_COST

_IN_EVENT = re.compile(r"(?s)\[(\d+)\]\.?(.*)")
# `Part.decode` says what is wrong, once the table has been checked.
_MALFORMED = (DecodeError, ValueError, RecursionError)


class _Numbered(Struct, gc=False):
    seq: Ordinal


class _Named(Struct, gc=False):
    type: Any = None
    game: Any = None
    rules: Any = None


_numbers = Decoder(list[_Numbered])
_names = Decoder(list[_Named])
_undecoded = Decoder(list[Raw])
_needs = attrgetter("needs")


class Part(Struct, eq=False):
    """It stands or falls alone. Each attempt at a request makes its parts anew."""

    raw: Raw
    first_seq: int = 0
    next_seq: int = 0
    # The game whose events these are.
    game: Game | None = None
    events: list[Event] = []
    outcome: TableReply | Refusal | None = None
    # The latest result of each round that it settles or corrects.
    results: dict[int, Result] = {}
    # What its new events call for.
    rows: PlayRows = field(default_factory=PlayRows)
    entries: list[Entry] = []

    def decode_ahead(self) -> Iterator[None]:
        """In steps, as the first game that fits. If its table plays another, it is done again."""
        # Only events are limited in number. An array of anything else may have millions.
        if not count_events(self.raw):
            return
        yield
        undecoded = _undecoded.decode(self.raw)
        for game in GAMES.values():
            with suppress(*_MALFORMED):
                events: list[Event] = []
                for start in range(0, len(undecoded), STEP_COST):
                    yield
                    events += codec(game).events.decode(
                        encode(undecoded[start : start + STEP_COST])
                    )
                self.events, self.game = events, game
                return

    def number(self, likely_game: Game | None) -> None:
        """Find where it starts and ends. Where the game is known, one decoding does it all."""
        if likely_game is not None and likely_game is not self.game:
            try:
                self.events = codec(likely_game).events.decode(self.raw)
                self.game = likely_game
            except _MALFORMED:
                pass
        numbered = self.events or self._numbers()
        self.first_seq = numbered[0].seq
        self.next_seq = self.first_seq + len(numbered)

    def needs(self) -> Iterator[Need | None]:
        return map(_needs, self.events)

    def decode(self, game: Game) -> None:
        if game is self.game:
            return
        try:
            self.events, self.game = decode(codec(game).events, self.raw), game
        except Refusal as refusal:
            if found := _IN_EVENT.fullmatch(refusal.field or ""):
                refusal.seq = self._numbers()[int(found[1])].seq
                refusal.field = found[2] or None
                if refusal.field == "type":
                    types = ", ".join(str(kind.__struct_config__.tag) for kind in game.steps)
                    refusal.detail = f"a {game.name} table takes these types of event: {types}"
                refusal.detail = f"{refusal.field or 'event'}: {refusal.detail}"
            raise

    def note(self, ruling: Ruling) -> None:
        if ruling.result is not None:
            self.results[ruling.result.round] = ruling.result

    def names_fees(self) -> bool:
        """Whether its open gives fees. The decoded event cannot tell those from the defaults."""
        rules = decode(_names, self.raw)[0].rules
        return isinstance(rules, dict) and "fees" in rules

    def opening(self, table_id: str) -> Open:
        """Decode the events of a table that does not exist yet."""
        first = decode(_names, self.raw)[0]
        game = GAMES.get(first.game) if isinstance(first.game, str) else None
        if first.type == "open" and game is None:
            detail = f"game must be one of {', '.join(GAMES)}"
            raise Refusal("invalid_request", detail, seq=self.first_seq, field="game")
        if game is None:
            self._decode_as_any_game()
        else:
            self.decode(game)
        if self.first_seq != 1:
            raise gap(self.first_seq, 1)
        if not isinstance(self.events[0], Open):
            detail = f"table {table_id} does not exist; its first event must be open"
            raise Refusal("not_open", detail, seq=1)
        return self.events[0]

    def _numbers(self) -> list[_Numbered]:
        try:
            numbered = decode(_numbers, self.raw)
        except Refusal as refusal:
            refusal.field = f"events{refusal.field or ''}"
            refusal.detail = f"{refusal.field}: {refusal.detail}"
            raise
        if not numbered:
            raise Refusal(
                "invalid_request", "events is empty; send at least one event", field="events"
            )
        return numbered

    def _decode_as_any_game(self) -> None:
        refusals = []
        for game in GAMES.values():
            try:
                return self.decode(game)
            except Refusal as refusal:
                refusals.append(refusal)
        raise min(refusals, key=lambda refusal: refusal.field == "type")


def gap(seq: int, expected: int) -> Refusal:
    return Refusal(
        "seq_gap",
        f"seq {seq} was sent, but the next seq must be {expected}; "
        "number the events in order, with no gaps, and send them again from next_seq",
        seq=seq,
    )


def count_events(raw: Raw) -> int:
    """None at all, if they are malformed."""
    try:
        return len(decode(_numbers, raw))
    except Refusal:
        return 0
