"""A pack: a run of one table's appends, as one Zstandard frame of their records.

The records repeat each other, so they take far less room together. Their hashes take none, since
they follow from the one before the pack.
"""

from datetime import datetime
from hashlib import sha256

from msgspec import DecodeError, Struct
from msgspec.json import Decoder
from zstandard import ZstdCompressor, ZstdDecompressor, ZstdError

from service.store.rows import AppendRow, Hash, Row

# Neither may be shared between threads.
_compress = ZstdCompressor(level=9, write_checksum=True).compress
_decompress = ZstdDecompressor().decompress


class PackRow(Row):
    table, key_width = "packs", 2
    table_id: str
    seq: int
    next_seq: int
    appended_at: datetime
    previous: Hash
    hash: Hash
    records: bytes


class DamagedPack(Exception):
    def __init__(self, pack: PackRow) -> None:
        super().__init__(
            f"table {pack.table_id!r}, seq {pack.seq} to {pack.next_seq - 1}: "
            "the records do not match their chain"
        )


class _Event(Struct, gc=False):
    seq: int


class _Outline(Struct, gc=False):
    table: str
    recorded_at: datetime
    events: list[_Event]


_decode_outline = Decoder(_Outline).decode


def pack(previous: bytes, appends: list[AppendRow]) -> PackRow:
    """Raises unless the pack gives back these very appends, each with its stored hash."""
    first, last = appends[0], appends[-1]
    frame = _compress(b"\n".join([append.record for append in appends]))
    made = PackRow(
        first.table_id, first.seq, last.next_seq, last.appended_at, previous, last.hash, frame
    )
    if unpack(made) != appends:
        raise DamagedPack(made)
    return made


def unpack(pack: PackRow) -> list[AppendRow]:
    """Raises unless they are the appends that its columns say, and lead to its hash."""
    appends, chain = [], pack.previous
    try:
        for record in _decompress(pack.records, allow_extra_data=False).split(b"\n"):
            outline, chain = _decode_outline(record), sha256(chain + record).digest()
            seq, next_seq = outline.events[0].seq, outline.events[-1].seq + 1
            appends.append(
                AppendRow(outline.table, seq, next_seq, outline.recorded_at, chain, record)
            )
    except (ZstdError, DecodeError, UnicodeDecodeError, IndexError, MemoryError, OverflowError):
        raise DamagedPack(pack) from None
    first, last = appends[0], appends[-1]
    found = (first.table_id, first.seq, last.next_seq, last.appended_at, last.hash)
    if found != (pack.table_id, pack.seq, pack.next_seq, pack.appended_at, pack.hash):
        raise DamagedPack(pack)
    return appends
