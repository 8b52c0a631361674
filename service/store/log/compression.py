"""The log's records lie on disk as Zstandard frames. All above the store sees only their JSON.

PostgreSQL compresses no row under 2 kB, which leaves out every entry.
"""

from msgspec import DecodeError, Raw, json
from zstandard import ZstdCompressor, ZstdDecompressor, ZstdError

# A shorter record, such as a deposit, would gain little. It stays JSON, and no frame starts with {.
SHORTEST_PACKED = 450

# A longer one, such as a refereed round, is worth twice the time for a frame a fifth smaller.
LONG = 1_500

# None of these may be shared between threads.
_compress_fast = ZstdCompressor(level=-1, write_checksum=True).compress
_compress_well = ZstdCompressor(level=1, write_checksum=True).compress
_decompress = ZstdDecompressor().decompress
_check_json = json.Decoder(Raw).decode


def pack(record: bytes) -> bytes:
    if len(record) < SHORTEST_PACKED:
        return record
    return _compress_fast(record) if len(record) < LONG else _compress_well(record)


def unpack(stored: bytes) -> bytes:
    return stored if stored.startswith(b"{") else _decompress(stored, allow_extra_data=False)


def unpack_for_audit(stored: bytes) -> bytes:
    """A damaged record is evidence. It reads as a JSON string of its hex, which fails its hash."""
    try:
        record = unpack(stored)
        if record is stored:
            # It has no checksum, and an export must be able to hold it.
            _check_json(record.decode())
        return record
    except (ZstdError, DecodeError, UnicodeDecodeError, MemoryError, OverflowError):
        return f'"{stored.hex()}"'.encode()
