"""The worker's memory cap."""

import resource
from collections.abc import Iterator
from contextlib import contextmanager

MAX_BYTES = 3 * 2**30
# While a file is read. A cell in a sheet's far corner would take gigabytes for a few bytes.
BYTES_FOR_ANY_FILE = 400 * 2**20
BYTES_FOR_EACH_BYTE = 150


def cap(limit: int = MAX_BYTES) -> None:
    # Not the address space, of which each thread reserves much that it never uses.
    _, hard = resource.getrlimit(resource.RLIMIT_DATA)
    soft = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
    resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


@contextmanager
def capped_for(file: bytes) -> Iterator[None]:
    cap(min(MAX_BYTES, BYTES_FOR_ANY_FILE + BYTES_FOR_EACH_BYTE * len(file)))
    try:
        yield
    finally:
        cap()
