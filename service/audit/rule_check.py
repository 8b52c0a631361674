"""Deciding stored events again, by today's rules. A difference is news, not tampering."""

from msgspec import Struct

from domain.ledger.books import MissingFact
from domain.refusal import Refusal
from domain.table.events import Event, Join, Open
from domain.table.facts import Facts
from domain.table.ruling import Ruling
from service.audit.differences import difference
from service.audit.earlier_play import EarlierPlay
from service.projections.inline.stream import Stream
from service.projections.records import codec
from service.store.log.round_versions import RoundVersions


class RulingDifference(Struct, gc=False):
    """The first event of a round that today's rules would rule otherwise."""

    table: str
    round: int | None
    seq: int
    type: str
    how: str


class RuleCheck:
    def __init__(self, earlier: EarlierPlay | None) -> None:
        self._earlier = earlier
        self.differences: list[RulingDifference] = []
        self._versions = RoundVersions()
        self._no_facts = Facts()
        self._visitors: set[str] = set()
        self._last_place: tuple[str, int] | None = None

    def change_table(self) -> None:
        self._visitors.clear()
        self._versions.clear()

    def close(self) -> None:
        self._versions.close()

    def recheck(self, stream: Stream, event: Event, stored: Ruling | None) -> None:
        """Before the event is folded."""
        facts = self._no_facts
        if stored and (stored.restricted or stored.flags or stored.house_fees is not None):
            # What the journal and the key said at the time is known only from the ruling.
            facts = Facts()
            facts.restricted = dict.fromkeys(stored.restricted, "frozen")
            facts.house_fees, facts.is_rescue = stored.house_fees, "rescue" in stored.flags
        while True:
            try:
                today = stream.game.decide(stream.table, event, facts)
            except MissingFact as missing:
                if facts is self._no_facts:
                    facts = Facts()
                self._load_fact(stream, missing, stored, facts)
                continue
            except Refusal as refusal:
                self._note_difference(
                    stream, event, stored, f"it would be refused: {refusal.detail}"
                )
                return
            if today != stored and (how := difference(stored, today, "ruling")):
                self._note_difference(stream, event, stored, how)
            return

    def note(self, event: Event, ruling: Ruling, record: bytes) -> None:
        """Remember what a later event of the table may ask about."""
        if isinstance(event, Join):
            self._visitors.add(event.player)
        elif isinstance(event, Open):
            self._visitors.update(event.carried_pot)
        if ruling.result is not None:
            self._versions.add(event.seq, ruling.result.round, record)

    def _load_fact(
        self, stream: Stream, missing: MissingFact, stored: Ruling | None, facts: Facts
    ) -> None:
        key, versions = missing.key, self._versions
        earlier = self._earlier if self._earlier and stream.id in self._earlier else None
        if isinstance(key, int) and missing.kind == "round":
            seq = versions.latest_seq(key) or (earlier and earlier.latest_seq(stream.id, key))
            if not seq:
                raise missing
            facts.rounds[key] = seq
        elif isinstance(key, int):
            record = versions.record(key) or (earlier and earlier.record(stream.id, key))
            if not record:
                raise missing
            facts.rulings[key] = codec(stream.game).ruling(record, key)
        elif missing.kind == "visit":
            facts.visits[key] = key in self._visitors or bool(
                earlier and earlier.has_visited(stream.id, key)
            )
        else:
            # Taken to hold what was drawn from it. The journal will show whether it did.
            postings = stored.postings if stored else []
            facts.wallets[key] = -sum(
                p.amount for p in postings if (p.account, p.player) == ("wallet", key)
            )

    def _note_difference(
        self, stream: Stream, event: Event, stored: Ruling | None, how: str
    ) -> None:
        table = stream.table
        # Once the rules part ways in a round, the rest of it is bound to differ too.
        where = (stream.id, table.dealt_seq or event.seq)
        if where == self._last_place:
            return
        self._last_place = where
        number = stored.result.round if stored and stored.result else table.round_in_progress
        self.differences.append(RulingDifference(stream.id, number, event.seq, event.type, how))
