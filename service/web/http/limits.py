"""How many connections a worker holds, and how much input they may keep in its memory."""

import resource
from functools import cache
from typing import Generic, TypeVar

import structlog

MAX_CONNECTIONS = 16_384
# For the database, the listener, the other workers, uploads and downloads.
RESERVED_FILES = 256
# A connection that keeps more than the small size takes it from one shared allowance. So large
# heads and long pipelines can never shut out a table's moves.
SMALL_INPUT_BYTES = 4 * 1024
MAX_HELD_INPUT_BYTES = 16 * 2**20

Holder = TypeVar("Holder")


class HeldInput(Generic[Holder]):
    def __init__(self) -> None:
        self.holders: dict[Holder, int] = {}
        self._total = 0

    @property
    def is_over_limit(self) -> bool:
        return self._total > MAX_HELD_INPUT_BYTES

    def count(self, holder: Holder, size: int) -> int:
        """Note how much it keeps now, and return how much of that counts."""
        self._total -= self.holders.pop(holder, 0)
        if size <= SMALL_INPUT_BYTES:
            return 0
        self.holders[holder] = size
        self._total += size
        return size


def raise_file_limit() -> None:
    """A process often starts with a soft limit of 1,024 open files, and may raise that itself."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_CONNECTIONS + RESERVED_FILES
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(wanted, hard)), hard))
    if hard < wanted:
        structlog.get_logger().warning(
            "the hard limit on open files lowers the limit on connections",
            open_files=hard,
            connections=max_connections(),
        )


@cache
def max_connections() -> int:
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return min(MAX_CONNECTIONS, max(files - RESERVED_FILES, files // 4))
