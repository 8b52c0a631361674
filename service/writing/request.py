"""A request for tables, and its parts. Events are decoded once their table's game is known."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec import DecodeError, Raw, Struct
from msgspec.json import Decoder

from domain.games import GAMES
from domain.ledger.entries import Entry
from domain.ledger.money import Ordinal
from domain.refusal import Failure, Refusal
from domain.table.events import Event, Need, Open
from domain.table.game import Game
from service.access.roles import Caller
from service.contract.decoding import decode
from service.contract.replies import TableReply
from service.projections.records import codec
from service.writing.admission import first_slice

MAX_EVENTS = 10_000

_IN_EVENT = re.compile(r"(?s)\[(\d+)\]\.?(.*)")


class _Numbered(Struct, gc=False):
    seq: Ordinal


class _Named(Struct, gc=False):
    type: Any = None
    game: Any = None
    rules: Any = None


_numbers = Decoder(list[_Numbered])
_names = Decoder(list[_Named])


class TablesRequest:
    __slots__ = ("answers", "caller", "costs", "dry_run", "live", "parts")

    def __init__(
        self, caller: Caller, parts: Sequence[tuple[str, Raw]], dry_run: bool, live: bool
    ) -> None:
        self.caller = caller
        # Each one's table and events.
        self.parts = parts
        self.dry_run = dry_run
        self.live = live
        # Each event, and each hand in one, is a JSON object. They are counted without decoding.
        self.costs = [bytes(events).count(b"{") or 1 for _, events in parts]
        # Of the first so many parts. These are final.
        self.answers: list[TableReply | Failure] = []
        if sum(self.costs) > MAX_EVENTS:
            self._check_count()

    def next_slice(self) -> Sequence[tuple[str, Raw]]:
        """A dry run stores nothing for a second slice to build on, so it has only one."""
        if self.dry_run or len(self.parts) == 1:
            return self.parts
        start = len(self.answers)
        return self.parts[start : start + first_slice(self.costs[start:])]

    def update_next_seqs(self) -> None:
        """A refusal says where its table stands after the whole request."""
        next_seqs: dict[str, int] = {}
        for (table_id, _), answer in reversed([*zip(self.parts, self.answers, strict=False)]):
            if answer.next_seq is not None:
                next_seqs[table_id] = max(answer.next_seq, next_seqs.get(table_id, 1))
                if isinstance(answer, Refusal):
                    answer.next_seq = next_seqs[table_id]

    def _check_count(self) -> None:
        count = 0
        for _, events in self.parts:
            with suppress(Refusal):
                count += len(decode(_numbers, events))
        if count > MAX_EVENTS:
            detail = f"a request may have at most {MAX_EVENTS:,} events, not {count:,}; split it"
            raise Refusal("too_many_events", detail, field="events")


class Part:
    """It stands or falls alone. Each attempt at a request makes its parts anew."""

    __slots__ = ("entries", "events", "first_seq", "game", "needs", "next_seq", "outcome", "raw")

    def __init__(self, raw: Raw) -> None:
        self.raw = raw
        # The game whose events these are.
        self.game: Game | None = None
        self.events: list[Event] = []
        self.needs: set[Need | None] = set()
        self.outcome: TableReply | Refusal | None = None
        # The new ones that it calls for, if it is accepted.
        self.entries: Sequence[Entry] = ()

    def number(self, likely_game: Game | None) -> None:
        """Find where it starts and ends. Where the game is known, one decoding does it all."""
        if likely_game is not None:
            try:  # noqa: SIM105
                self._take(codec(likely_game).events.decode(self.raw), likely_game)
            except (DecodeError, ValueError, RecursionError):
                pass  # `decode` says what is wrong, once the table has been checked.
        numbered = self.events or self._numbers()
        self.first_seq = numbered[0].seq
        self.next_seq = self.first_seq + len(numbered)

    def decode(self, game: Game) -> None:
        if game is self.game:
            return
        try:
            self._take(decode(codec(game).events, self.raw), game)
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

    def _take(self, events: list[Event], game: Game) -> None:
        self.events, self.game, self.needs = events, game, {event.needs for event in events}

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
