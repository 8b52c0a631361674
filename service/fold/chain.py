"""The hash chains: one for each table's appends, and one for the journal."""

from hashlib import sha256

HASH_BYTES = 32
GENESIS = bytes(HASH_BYTES)


def link(previous: bytes, record: bytes) -> bytes:
    """Always over the stored bytes, never a re-encoding."""
    return sha256(previous + record).digest()
