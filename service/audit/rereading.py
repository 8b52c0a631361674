"""Reading a share of the older log again at each daily check, to find damage that came later.

The records have been replayed before, so it is enough that they still lead to their hashes.
"""

from collections.abc import Mapping

from msgspec import Raw, Struct
from msgspec.json import Decoder
from msgspec.structs import replace

from service.audit.links import PAGE, AppendLink, AuditError, EntryLink, check_hash, check_place
from service.audit.reader import Reader, ends_before
from service.projections.chain import GENESIS, link
from service.store.connection import Connection
from service.store.log import scan
from service.store.log.scan import Cursor, Position

# One pass over the whole log takes at most this many checks.
CHECKS_A_PASS = 30
_MOST_SEALS = 10_000


class Pass(Struct):
    """How far the present pass has come, and the hash of each chain there."""

    checks: int = 0
    position: Position = Position(0, 0)
    journal_hash: str = GENESIS.hex()
    # None once all of the play has been read.
    cursor: Cursor | None = Cursor("", 0, 0)
    table_hash: str = GENESIS.hex()
    events: int = 0


class _Seal(Struct, gc=False):
    """The part of an entry that seals its table."""

    entry: int
    table: str = ""
    seq: int = 0
    append: str | None = None


_decode_seal = Decoder(_Seal).decode


async def reread(connection: Connection, done: Pass, end: Position, events: int) -> Pass:
    """`done`, moved on in a log that has been checked up to `end` and has that many events.

    It reads at least a page of each kind, so a small log is read again sooner.
    """
    done = replace(done, checks=done.checks + 1)
    share = done.checks / CHECKS_A_PASS
    while done.cursor:
        await _reread_play(connection, done, done.cursor)
        if share < 1 and done.events >= share * events:
            break
    reader, seals = Reader(connection, end, done.position), dict[str, _Seal]()
    while await _reread_journal(reader, done, seals):
        if share < 1 and sum(done.position) >= share * sum(end):
            break
        if len(seals) >= _MOST_SEALS:
            await _check_seals(connection, seals)
            seals.clear()
    await _check_seals(connection, seals)
    return Pass() if share >= 1 or (done.position == end and not done.cursor) else done


async def _reread_play(connection: Connection, done: Pass, after: Cursor) -> None:
    rows, has_more = await scan.appends(connection, after, scan.LAST_TABLE, PAGE)
    (table_id, _, next_seq), chain = after, bytes.fromhex(done.table_hash)
    for row in rows:
        if row.table_id != table_id:
            table_id, next_seq, chain = row.table_id, 1, GENESIS
        chain = link(chain, row.record)
        if row.seq != next_seq or row.hash != chain:
            found = AppendLink(table_id, row.seq, hash=row.hash.hex(), record=Raw(row.record))
            check_place(found, "seq", row.seq, next_seq)
            check_hash(found, chain)
        next_seq = row.next_seq
        done.events += next_seq - row.seq
    done.cursor = Cursor(table_id, rows[-1].seq, next_seq) if has_more and rows else None
    done.table_hash = chain.hex()


async def _reread_journal(reader: Reader, done: Pass, seals: dict[str, _Seal]) -> bool:
    """A page, if there is one. `seals` gets each table's latest, which covers those before it."""
    chain, links = bytes.fromhex(done.journal_hash), await reader.journal()
    for each in links:
        check_hash(each, chain := link(chain, bytes(each.record)))
        if isinstance(each, EntryLink) and (seal := _decode_seal(each.record)).append:
            seals[seal.table] = seal
    done.position, done.journal_hash = reader.position, chain.hex()
    return bool(links)


async def _check_seals(connection: Connection, seals: Mapping[str, _Seal]) -> None:
    """A table that was cut short, or hashed again after an edit, is a sound chain by itself."""
    ends = await ends_before(connection, {table: seal.seq + 1 for table, seal in seals.items()})
    for table_id, seal in seals.items():
        if ends[table_id][1] != seal.append:
            raise AuditError(
                f"table {table_id!r}, seq {seal.seq}: entry {seal.entry} seals another hash here, "
                "so the table was cut short or rewritten"
            )
