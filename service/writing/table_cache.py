"""Live tables, kept between requests so that a write needs no read."""

from collections import OrderedDict

from domain.table.game import Game
from service.projections.inline.stream import Stream
from service.store.log.store import Store


class TableCache:
    """Holds committed states only. One may be behind, which the caller's `seq` will show."""

    def __init__(self, store: Store, size: int) -> None:
        self._store = store
        self._size = size
        self._streams: OrderedDict[str, Stream] = OrderedDict()
        self._generation = store.generation

    def game_of(self, table_id: str) -> Game | None:
        stream = self._streams.get(table_id)
        return stream.game if stream else None

    def take(self, table_id: str, seq: int) -> Stream | None:
        """The table, unless it is past `seq`. It is the caller's until it is put back."""
        if self._generation != self._store.generation:
            self._generation = self._store.generation
            self._streams.clear()
        stream = self._streams.get(table_id)
        if stream is None or stream.table.next_seq > seq:
            return None
        del self._streams[table_id]
        return stream

    def put(self, stream: Stream) -> None:
        if not stream.table.closed:
            self._streams[stream.id] = stream
            if len(self._streams) > self._size:
                self._streams.popitem(last=False)

    def forget(self, table_id: str) -> None:
        self._streams.pop(table_id, None)
