"""A request for tables, and its parts. Events are decoded once their table's game is known."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec import DecodeError, Raw, Struct
from msgspec.json import Decoder

from domain.games import GAMES
from domain.ledger.entries import Entry
from domain.ledger.money import Ordinal
from domain.refusal import Refusal
from domain.table.events import Event, Open
from domain.table.game import Game
from domain.table.ruling import Result
from service.access.roles import Caller
from service.contract.decoding import decode
from service.contract.replies import TableReply
from service.projections.records import codec
from service.store.rows import PlayRows

MAX_EVENTS = 10_000
# A body this long could hold too many events, so they are counted before they are decoded.
_COUNT_FIRST_BYTES = 200_000

_IN_EVENT = re.compile(r"(?s)\[(\d+)\]\.?(.*)")


class _Numbered(Struct, gc=False):
    seq: Ordinal


class _Named(Struct, gc=False):
    type: Any = None
    game: Any = None
    rules: Any = None


_numbers = Decoder(list[_Numbered])
_names = Decoder(list[_Named])


def check_count(events: int) -> None:
    if events > MAX_EVENTS:
        raise Refusal(
            "too_many_events",
            f"a request may have at most {MAX_EVENTS:,} events, not {events:,}; split it",
            field="events",
        )


def gap(seq: int, expected: int) -> Refusal:
    return Refusal(
        "seq_gap",
        f"seq {seq} was sent, but the next seq must be {expected}; "
        "number the events in order, with no gaps, "
        "and send them again from next_seq",
        seq=seq,
        next_seq=expected,
    )


class TableRequest(Struct, gc=False):
    caller: Caller
    # Each part's table and events.
    parts: Sequence[tuple[str, Raw]]
    dry_run: bool
    live: bool
    # Each part's, once it is final.
    answers: list[TableReply | Refusal | None]


class Part:
    """It stands or falls alone. Each attempt at a request makes its parts anew."""

    __slots__ = (
        "count",
        "done",
        "duplicates",
        "entries",
        "events",
        "first_seq",
        "game",
        "outcome",
        "place",
        "raw",
        "results",
        "rows",
        "stored_rounds",
        "table_id",
    )

    def __init__(self, place: int, table_id: str, raw: Raw) -> None:
        self.place = place
        self.table_id = table_id
        self.raw = raw
        self.first_seq = self.count = 0
        # The game whose events these are.
        self.game: Game | None = None
        self.events: list[Event] = []
        # How many of the events have been replayed or folded, and how many were stored already.
        self.done = self.duplicates = 0
        # The rounds of the entries that those made. None stands for entries of no round.
        self.stored_rounds: list[int | None] = []
        self.results: dict[int, Result] = {}
        self.rows = PlayRows()
        self.entries: list[Entry] = []
        self.outcome: TableReply | Refusal | None = None

    def number(self, likely_game: Game | None) -> None:
        """Find the first `seq` and the count. Where the game is known, one decoding does it all."""
        if likely_game is not None and len(self.raw) < _COUNT_FIRST_BYTES:
            try:
                self.events = codec(likely_game).events.decode(self.raw)
                self.game = likely_game
            except (DecodeError, ValueError, RecursionError):
                pass  # `decode` says what is wrong, once the table has been checked.
        numbered = self.events or self._numbers()
        self.first_seq, self.count = numbered[0].seq, len(numbered)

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

    def names_fees(self) -> bool:
        """Whether its open gives fees. The decoded event cannot tell those from the defaults."""
        rules = decode(_names, self.raw)[0].rules
        return isinstance(rules, dict) and "fees" in rules

    def opening(self) -> Open:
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
            detail = f"table {self.table_id} does not exist; its first event must be open"
            raise Refusal("not_open", detail, seq=1, next_seq=1)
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
