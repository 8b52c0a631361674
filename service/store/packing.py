"""The log's records lie on disk as Zstandard frames. All above the store sees only their JSON.

PostgreSQL compresses no row under 2 kB, which leaves out every entry.
"""

from zstandard import ZstdCompressor, ZstdDecompressor, ZstdError

# A shorter record, such as one move, would gain little. It stays JSON, and no frame starts with {.
SHORTEST_PACKED = 300

# Higher levels gain under 1% on these records. Neither of the two may be shared between threads.
_compress = ZstdCompressor(level=1).compress
_decompress = ZstdDecompressor().decompress


def pack(record: bytes) -> bytes:
    return record if len(record) < SHORTEST_PACKED else _compress(record)


def unpack(stored: bytes) -> bytes:
    return stored if stored.startswith(b"{") else _decompress(stored)


def unpack_for_audit(stored: bytes) -> bytes:
    """A damaged frame reads as `null`, which fails its hash and so is named in its turn."""
    try:
        return unpack(stored)
    except (ZstdError, MemoryError):
        return b"null"
