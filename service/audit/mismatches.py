"""Naming the first row of a projection that is not what the log gives."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from operator import eq
from typing import Any

from msgspec import DecodeError
from msgspec.json import Decoder, decode

from service.audit.differences import difference
from service.audit.links import AuditError
from service.projections.inline.stream import PotMove, Stream
from service.projections.records import Snapshot, codec, decode_account, decode_policy
from service.store.connection import Record
from service.store.projections import APPENDS, ENTRIES, REFUSALS, SNAPSHOTS, Projection
from service.store.rows import Values

_REBUILD = "`chan-ledger rebuild` makes it again from the log"
# The log's own tables take no update, not even from a rebuild.
_RESTORE = "export the ledger, and import it into an empty database"

_DECODERS: dict[str, Callable[[bytes], object]] = {
    "accounts": decode_account,
    "policies": decode_policy,
    "pot_moves": Decoder(PotMove).decode,
}


class Mismatch(AuditError):
    pass


def compare(
    projection: Projection, expected: Sequence[Values], stored: Sequence[Record | Values]
) -> None:
    """Raises for the lowest key at which they differ."""
    if len(expected) == len(stored) and all(map(eq, stored, expected)):
        return
    should_be, found = _by_key(projection, expected), _by_key(projection, map(tuple, stored))
    if should_be == found:
        return
    keys = [k for k in should_be.keys() | found.keys() if should_be.get(k) != found.get(k)]
    # Stored JSON is compared by value, so that a field added since then is no difference.
    if decode_last := _DECODERS.get(projection.name):
        keys = [k for k in keys if not _same_values(decode_last, should_be.get(k), found.get(k))]
    if not keys:
        return
    key = min(keys)
    if key not in found:
        cause = "the row is missing"
    elif key not in should_be:
        cause = "nothing in the log explains the row"
    else:
        named = _named(projection, found[key]), _named(projection, should_be[key])
        cause = difference(*named) or "the row is not written as the ledger writes it"
    raise mismatch(projection, key, cause)


def compare_snapshot(stream: Stream, state: bytes) -> None:
    """By value, so that a field added since it was saved is no difference."""
    key = (stream.id, stream.table.next_seq)
    try:
        saved = codec(stream.game).snapshot.decode(state)
    except (DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise mismatch(SNAPSHOTS, key, f"it cannot be read ({error})") from None
    expected = Snapshot(stream.hash, stream.table)
    if saved != expected or list(saved.table.seats) != list(stream.table.seats):
        cause = difference(saved, expected, "state") or "its seats are out of order"
        raise mismatch(SNAPSHOTS, key, cause)


def mismatch(projection: Projection, key: Values, cause: str) -> Mismatch:
    where = "".join(f", {name} {_shown(v)}" for name, v in zip(projection.key, key, strict=True))
    cure = _RESTORE if projection in (APPENDS, ENTRIES, REFUSALS) else _REBUILD
    return Mismatch(f"{projection.name}{where}: {cause}; {cure}")


def _same_values(
    decode_last: Callable[[bytes], object], a: Values | None, b: Values | None
) -> bool:
    with suppress(DecodeError, UnicodeDecodeError, RecursionError):
        return bool(a and b and a[:-1] == b[:-1] and decode_last(a[-1]) == decode_last(b[-1]))
    return False


def _by_key(projection: Projection, rows: Iterable[Values]) -> dict[Values, Values]:
    width = len(projection.key)
    return {row[:width]: row[width:] for row in rows}


def _named(projection: Projection, values: Values) -> dict[str, Any]:
    return {
        name: value.hex() if name == "hash" else _readable(value)
        for name, value in zip(projection.values, values, strict=True)
    }


def _readable(value: Any) -> Any:
    if isinstance(value, Decimal):
        return int(value) if value.is_finite() and value == int(value) else str(value)
    if isinstance(value, bytes):
        with suppress(DecodeError, UnicodeDecodeError, RecursionError):
            return decode(value)
    return value


def _shown(value: Any) -> str:
    return repr(value) if isinstance(value, str) else str(value)
