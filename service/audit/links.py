"""The links of the log's chains, whether they come from the database or from an export."""

from typing import NamedTuple, TypeVar

from msgspec import Raw, Struct

from domain.refusal import Refusal
from service.store.log.scan import DAMAGED_PACK

# Links are read, checked and written this many at a time.
PAGE = 1_000


class AuditError(Exception):
    """The message names the first thing wrong."""


# With what decoding and folding raise on a record that the ledger cannot have written.
FAULTS = (
    AuditError,
    Refusal,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    RecursionError,
)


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


L = TypeVar("L", bound=Link)

# Each link comes after its line in an export. That is 0 for a link from the database.
LinkPage = list[tuple[int, L]]


def without_lines(links: list[L]) -> LinkPage[L]:
    return [(0, link) for link in links]


class Broken(AuditError):
    """Something is wrong with the log itself, at this link."""

    def __init__(self, link: Link, cause: str) -> None:
        super().__init__(f"{link}: {cause}")


def fault_at(line: int, link: Link, error: Exception) -> AuditError:
    """What to report for one of `FAULTS`, raised while this link was followed."""
    if isinstance(error, Refusal):
        error = Broken(link, f"it breaks the ledger's rules: {error.detail}")
    elif not isinstance(error, AuditError):
        error = Broken(link, f"its record cannot be replayed ({error!r})")
    return AuditError(f"line {line}: {error}" if line and isinstance(error, Broken) else str(error))


def check_hash(link: Link, computed: bytes) -> None:
    if link.hash != computed.hex():
        if bytes(link.record).startswith(DAMAGED_PACK):
            raise Broken(link, "the pack that starts here is damaged, or is in another's place")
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


def rewritten(found: Checkpoint) -> AuditError:
    return AuditError(
        f"entry {found.entry}: its hash is {found.hash}, not the checkpoint's, so the history up "
        "to it was rewritten, or the checkpoint is from another ledger"
    )
