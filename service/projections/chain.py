"""The hash chains: one for each table's appends, and one for the journal."""

from hashlib import sha256

GENESIS = bytes(32)


def link(previous: bytes, record: bytes) -> bytes:
    """Always over the JSON as it was first written, never a re-encoding."""
    return sha256(previous + record).digest()
