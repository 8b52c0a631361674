"""Judging stored events again, by today's rules. A difference is news, not tampering."""

from msgspec import Struct

from domain.refusal import Refusal
from domain.table.events import Event, Join
from domain.table.facts import Facts, Wanted
from domain.table.ruling import Ruling
from service.audit.differences import difference
from service.projections.records import codec
from service.projections.stream import Stream
from service.store.scratch import Scratch

MAX_LISTED = 1_000


class RulingDifference(Struct, gc=False):
    """The first event of a round that today's rules would rule otherwise."""

    table: str
    round: int | None
    seq: int
    type: str
    how: str


class Judge:
    def __init__(self, scratch: Scratch) -> None:
        self.dissents: list[RulingDifference] = []
        self.dissent_count = 0
        self._scratch = scratch
        self._no_facts = Facts()
        self._visitors: set[str] = set()
        self._last_dissent: tuple[str, int] | None = None

    def change_table(self) -> None:
        self._visitors.clear()
        self._scratch.forget_versions()

    def hear(self, stream: Stream, event: Event, stored: Ruling | None) -> None:
        """Before the event is folded."""
        facts = self._no_facts
        while True:
            try:
                today = stream.game.decide(stream.table, event, facts)
            except Wanted as wanted:
                if facts is self._no_facts:
                    facts = Facts()
                self._recall(stream, wanted, stored, facts)
                continue
            except Refusal as refusal:
                self._dissent(stream, event, stored, f"it would be refused: {refusal.detail}")
                return
            if today != stored and (how := difference(stored, today, "ruling")):
                self._dissent(stream, event, stored, how)
            return

    def note(self, event: Event, ruling: Ruling, record: bytes) -> None:
        """Remember what a later event of the table may ask about."""
        if isinstance(event, Join):
            self._visitors.add(event.player)
        if ruling.result is not None:
            self._scratch.add_version(event.seq, ruling.result.round, record)

    def _recall(self, stream: Stream, wanted: Wanted, stored: Ruling | None, facts: Facts) -> None:
        key = wanted.key
        if isinstance(key, int) and wanted.kind == "round":
            facts.rounds[key] = self._scratch.latest_version(key)
        elif isinstance(key, int):
            facts.rulings[key] = codec(stream.game).ruling(self._scratch.version(key), key)
        elif wanted.kind == "visit":
            facts.visits[key] = key in self._visitors
        else:
            # Taken to hold what was drawn from it. The journal will show whether it did.
            postings = stored.postings if stored else []
            facts.wallets[key] = -sum(p.amount for p in postings if p.account == "wallet")

    def _dissent(self, stream: Stream, event: Event, stored: Ruling | None, how: str) -> None:
        table = stream.table
        # Once the rules part ways in a round, the rest of it is bound to differ too.
        where = (stream.id, table.dealt_seq or event.seq)
        if where == self._last_dissent:
            return
        self._last_dissent = where
        self.dissent_count += 1
        if len(self.dissents) < MAX_LISTED:
            number = stored.result.round if stored and stored.result else table.round_in_progress
            self.dissents.append(RulingDifference(stream.id, number, event.seq, event.type, how))
