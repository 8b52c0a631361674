"""The links of the log's chains, whether they come from the database or from an export."""

from typing import NamedTuple

from msgspec import Raw, Struct

# Links are read, checked and written this many at a time.
PAGE = 1_000


class AuditError(Exception):
    """The message names the first thing wrong."""


class Checkpoint(NamedTuple):
    entry: int
    hash: str


class Link(Struct, tag_field="kind", kw_only=True, forbid_unknown_fields=True, gc=False):
    """As JSON, this is a line of an export."""

    hash: str
    record: Raw


class AppendLink(Link, tag="append"):
    table: str
    seq: int

    def __str__(self) -> str:
        return f"table {self.table!r}, seq {self.seq}"


class EntryLink(Link, tag="entry"):
    entry: int

    def __str__(self) -> str:
        return f"entry {self.entry}"


class RefusalLink(Link, tag="refusal"):
    number: int

    def __str__(self) -> str:
        return f"refused transfer {self.number}"


class Broken(AuditError):
    """Something is wrong with the log itself, at this link."""

    def __init__(self, link: Link, cause: str) -> None:
        super().__init__(f"{link}: {cause}")


def check_hash(link: Link, computed: bytes) -> None:
    if link.hash != computed.hex():
        raise Broken(
            link,
            "it does not match its hash, so it was edited, reformatted or moved, "
            "or the record before it was removed",
        )


def check_place(link: Link, what: str, found: int, expected: int) -> None:
    if found != expected:
        raise Broken(
            link, f"{what} {expected} should come here, so something was removed, added or moved"
        )
