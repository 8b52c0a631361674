"""The log's records lie on disk as Zstandard frames. All above the store sees only their JSON.

PostgreSQL compresses no row under 2 kB, which leaves out every entry.
"""

from zstandard import ZstdCompressor, ZstdDecompressor, ZstdError

# Higher levels gain under 1% on these records. Neither of the two may be shared between threads.
pack = ZstdCompressor(level=1).compress
unpack = ZstdDecompressor().decompress


def unpack_for_audit(frame: bytes) -> bytes:
    """A damaged frame reads as `null`, which fails its hash and so is named in its turn."""
    try:
        return unpack(frame)
    except (ZstdError, MemoryError):
        return b"null"
