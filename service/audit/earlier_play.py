"""The play that an earlier check has proved, for a replay that goes on from there."""

from collections.abc import Mapping

from service.projections.inline.stream import Stream
from service.store.log import added, streams
from service.store.log.blocking import Blocking
from service.store.log.streams import Span, StoredTable


class EarlierPlay:
    def __init__(self, database: Blocking, next_seqs: Mapping[str, int]) -> None:
        self._database = database
        self._next_seqs = next_seqs
        self._loaded: dict[str, StoredTable | None] = {}

    def __contains__(self, table_id: object) -> bool:
        return table_id in self._next_seqs

    def load(self, table_ids: list[str]) -> None:
        """Those that `stream` will be asked for next, in one query."""
        seqs = self._next_seqs
        wanted = [Span(table_id, 1, seqs[table_id], seqs[table_id] - 1) for table_id in table_ids]
        found = self._database.wait(streams.spans(self._database.connection, wanted))
        self._loaded = dict(zip(table_ids, found, strict=True))

    def stream(self, table_id: str) -> Stream:
        if (stored := self._loaded[table_id]) is None:
            raise LookupError(table_id)
        return Stream.at_end_of(table_id, stored)

    def latest_seq(self, table_id: str, number: int) -> int:
        connection, before = self._database.connection, self._next_seqs[table_id]
        return self._database.wait(added.latest_version(connection, table_id, number, before))

    def record(self, table_id: str, seq: int) -> bytes:
        [found] = self._database.wait(
            streams.records(self._database.connection, table_id, seq, seq)
        )
        return found

    def has_visited(self, table_id: str, player: str) -> bool:
        """A later visit counts too, which can only let a stored event pass."""
        connection = self._database.connection
        return bool(self._database.wait(streams.visits(connection, [(table_id, player)])))
