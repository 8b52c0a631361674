"""One table's stream: its state, its hash chain, and the rows that follow from each ruling."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from domain.games import GAMES
from domain.ledger.entries import Entry
from domain.ledger.postings import Reason
from domain.table.entries import entry_for
from domain.table.events import Event, Join, Open
from domain.table.game import Game
from domain.table.ruling import Ruling
from domain.table.standings import banked
from domain.table.state import Table
from service.projections.chain import GENESIS, link
from service.projections.records import Append, Snapshot, codec, encode
from service.store.log.streams import StoredTable
from service.store.rows import AppendRow, PlayRows, PotMoveRow, RoundRow, SnapshotRow, TableRow

# A table is saved after every so many rounds, or sooner after so many events. Saving it after each
# round would spend much of the disk on copies of its rules and seats.
SNAPSHOT_ROUNDS = 4
SNAPSHOT_EVENTS = 200


class PotMove(Struct, gc=False):
    """Money into (+) or out of (-) the pot, and whose it was."""

    seq: int
    round: int | None
    reason: Reason
    cause: str | None
    players: dict[str, int]
    balance: int


class Stream:
    __slots__ = ("game", "hash", "id", "opened_by", "saved_seq", "table")

    def __init__(
        self, table_id: str, game: Game, opened_by: str, table: Table, chain: bytes = GENESIS
    ) -> None:
        self.id = table_id
        self.game = game
        self.opened_by = opened_by
        self.table = table
        self.hash = chain
        self.saved_seq = table.next_seq

    @classmethod
    def opening(cls, table_id: str, opened_by: str, event: Open) -> "Stream":
        """A stream with nothing in it yet, not even its `open`."""
        game = GAMES[event.game]
        return cls(table_id, game, opened_by, game.new_table(event))

    @classmethod
    def at_start_of(cls, table_id: str, stored: StoredTable) -> "Stream":
        """Ready to replay the stored appends."""
        game = GAMES[stored.game]
        if stored.snapshot is not None:
            saved = codec(game).snapshot.decode(stored.snapshot)
            return cls(table_id, game, stored.opened_by, saved.table, saved.hash)
        _, record = stored.appends[0]
        opened = codec(game).append.decode(record).events[0]
        if not isinstance(opened, Open):
            raise ValueError(f"table {table_id} does not start with its open")
        return cls.opening(table_id, stored.opened_by, opened)

    @classmethod
    def at_end_of(cls, table_id: str, stored: StoredTable) -> "Stream":
        stream = cls.at_start_of(table_id, stored)
        for _ in stream.replay(stored):
            pass
        return stream

    def replay(self, stored: StoredTable) -> Iterator[tuple[Event, Ruling | None]]:
        """Fold stored events by their stored rulings, yielding each once it is folded."""
        decode = codec(self.game).append.decode
        for chain, record in stored.appends:
            append, self.hash = decode(record), chain
            for event in append.events:
                ruling = append.rulings.get(event.seq)
                self.game.evolve(self.table, event, ruling)
                yield event, ruling
            if self._is_due_a_snapshot(append):
                self.saved_seq = self.table.next_seq

    def apply(
        self, append: Append[Event, Ruling], event: Event, ruling: Ruling, rows: PlayRows
    ) -> Entry | None:
        """Fold an event that has a ruling, project it, and return the entry that it calls for."""
        table = self.table
        if isinstance(event, Join):
            rows.add_player((self.id, event.player), None)
        elif isinstance(event, Open):
            for player in event.carried_pot:
                rows.add_player((self.id, player), None)
        if ruling.gone or ruling.replaces:
            for player, net in banked(table, ruling).items():
                rows.add_player((self.id, player), net)
        first_seq = table.dealt_seq or event.seq
        self.game.evolve(table, event, ruling)
        if ruling.result is not None:
            version = (self.id, ruling.result.round, event.seq, first_seq, append.events[0].seq)
            rows.rounds.append(RoundRow(*version, *self._checked_amounts()))
        self._project_pot(event, ruling, rows)
        entry = entry_for(table, event, ruling, append.recorded_at, append.posted_by)
        if entry is not None:
            entry.table, entry.game, entry.key = self.id, self.game.name, append.key
        return entry

    def seal(self, append: Append[Event, Ruling], record: bytes, rows: PlayRows) -> None:
        """Link an append, all of whose events have been folded, into the chain."""
        self.seal_as(link(self.hash, record), append, record, rows)

    def seal_as(
        self, chain: bytes, append: Append[Event, Ruling], record: bytes, rows: PlayRows
    ) -> None:
        """For a caller that has already computed the append's hash."""
        table = self.table
        seq = append.events[0].seq
        self.hash = chain
        rows.appends.append(
            AppendRow(self.id, seq, table.next_seq, append.recorded_at, self.hash, record)
        )
        if table.dealt and seq > 1:
            return
        if seq == 1 or table.closed:
            self._project_table(append.recorded_at, rows)
        if self._is_due_a_snapshot(append):
            self._save(rows)

    def _is_due_a_snapshot(self, append: Append[Event, Ruling]) -> bool:
        table = self.table
        if table.dealt:
            return False
        last = append.rulings.get(table.next_seq - 1)
        if last is not None and last.result is not None and table.rounds % SNAPSHOT_ROUNDS == 0:
            return True
        return table.next_seq - self.saved_seq >= SNAPSHOT_EVENTS

    def _save(self, rows: PlayRows) -> None:
        self.saved_seq = self.table.next_seq
        state = encode(Snapshot(self.hash, self.table))
        rows.snapshots.append(SnapshotRow(self.id, self.saved_seq, state))

    def _checked_amounts(self) -> tuple[int | None, int | None]:
        """The lowest stack and the pot, which the database will not let be negative."""
        table = self.table
        if table.score_only:
            return None, None
        return min([seat.stack for seat in table.seats.values()] or [0]), sum(table.pot.values())

    def _project_table(self, now: datetime, rows: PlayRows) -> None:
        table = self.table
        terms = (self.game.name, table.stake, table.currency, table.score_only, self.opened_by)
        rows.add_table(TableRow(self.id, *terms, now, table.closed))

    def _project_pot(self, event: Event, ruling: Ruling, rows: PlayRows) -> None:
        for pot in ruling.postings:
            if pot.account == "pot":
                table = self.table
                players = {
                    posting.player: -posting.amount
                    for posting in ruling.postings
                    if posting.reason == pot.reason and posting.player is not None
                }
                number = ruling.result.round if ruling.result else table.round_in_progress
                balance = sum(table.pot.values())
                move = PotMove(event.seq, number, pot.reason, pot.cause, players, balance)
                rows.pot_moves.append(PotMoveRow(self.id, event.seq, encode(move)))
                return
