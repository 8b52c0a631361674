"""Live tables, kept between requests so that a write needs no read."""

from collections import OrderedDict

from service.projections.inline.stream import Stream
from service.store.log.store import Store


class TableCache:
    """Holds committed states only. One may be behind, which the caller's `seq` will show."""

    def __init__(self, store: Store, size: int) -> None:
        self._store = store
        self._size = size
        self._streams: OrderedDict[str, Stream] = OrderedDict()
        self._generation = store.generation

    def take(self, table_id: str) -> Stream | None:
        """It is the caller's until it is put back."""
        if self._generation != self._store.generation:
            self._generation = self._store.generation
            self._streams.clear()
        return self._streams.pop(table_id, None)

    def put(self, stream: Stream) -> None:
        if not stream.table.closed:
            self._streams[stream.id] = stream
            if len(self._streams) > self._size:
                self._streams.popitem(last=False)
