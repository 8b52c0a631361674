"""Recording how far a chain's log goes, before the server is told."""

import os
import zlib
from time import monotonic

from service.localdb.backup import wal
from service.localdb.backup.folder import Chain
from service.localdb.backup.wal import SEGMENT_BYTES, Mark
from service.localdb.files import sync, write_durably

# The log itself is flushed before each acknowledgement. The mark is only needed to notice damage
# to it, so a second flush for each commit is not worth its time. A power cut can leave it this old.
_SYNC_EVERY_S = 1


class Marker:
    def __init__(self, chain: Chain, mark: Mark) -> None:
        self.mark = mark
        self._wal, self._file = chain.wal, chain.acknowledged
        self._synced_at = monotonic()

    def advance(self, flushed: int) -> None:
        """Every file is opened by name, so this fails if the folder was unmounted or deleted.

        pg_receivewal would not notice that, and would go on writing to the file that it has open.
        """
        if not self.mark.position:  # a new chain starts at the beginning of a segment
            self.mark = self.mark._replace(position=flushed - flushed % SEGMENT_BYTES)
        segment = self.mark.segment
        while self.mark.position < flushed:
            self._read_towards(flushed)
        descriptor = os.open(self._file, os.O_WRONLY)
        try:
            os.write(descriptor, self.mark.encode())
        finally:
            os.close(descriptor)
        if self.mark.segment != segment or monotonic() > self._synced_at + _SYNC_EVERY_S:
            sync(self._file)
            self._synced_at = monotonic()

    def _read_towards(self, flushed: int) -> None:
        timeline, position, checksum = self.mark
        segment, start = divmod(position, SEGMENT_BYTES)
        end = min(SEGMENT_BYTES, flushed - position + start)
        name = wal.segment_name(timeline, segment)
        checksum = zlib.crc32(wal.read(self._wal, name, start, end), checksum if start else 0)
        mark = Mark(timeline, position + end - start, checksum)
        if end == SEGMENT_BYTES:
            write_durably(self._wal / f"{name}{wal.CHECKSUM}", mark.encode())
        self.mark = mark
