"""Reading what decisions about money look back on. Each function is one query for a whole batch."""

from collections.abc import Collection

from service.store.connection import Connection, Record
from service.store.log.compression import unpack

_COMMANDS = """
    select record, false from entries
    where transfer_id = any($1::text[]) and batch_id is distinct from transfer_id
    union all
    (select distinct on (batch_id) record, false from entries
     where batch_id = any($1) order by batch_id, entry)
    union all
    select record, true from refusals where transfer_id = any($1)
"""
_ENTRIES = """
    select record, (select record from entries where ends = e.entry),
           (select entry from entries where undoes = e.entry)
    from entries e where entry = any($1)
"""
_AWAY_FROM_ROUNDS = (
    "(select record from entries where table_id = w.id and round is null"
    " order by table_id {0}, round {0}, entry {0} limit 1)"
)
_TABLES = f"""
    select w.id, (select max(round) from entries where table_id = w.id),
           {_AWAY_FROM_ROUNDS.format("asc")}, {_AWAY_FROM_ROUNDS.format("desc")}
    from unnest($1::text[]) as w(id)
"""
# `offset 0` keeps a subquery to one index lookup for each key. Without it, a plan that was made
# while the table was small reads all of it.
_ROUNDS = """
    select record from unnest($1::text[], $2::bigint[]) as w(id, number),
    lateral (select entry, record from entries
             where table_id = w.id and round = w.number offset 0) e
    order by entry
"""
_RECEIPTS = """
    select w.receipt, p.entry from unnest($1::text[]) as w(receipt),
    lateral (select entry from payments where receipt = w.receipt offset 0) p
    where not exists (select from entries where undoes = p.entry offset 0)
"""
_MOVED_ALONE = """
    select w.name, w.currency,
           (select coalesce(sum(amount), 0) from moved_alone
            where posted_by = w.name and currency = w.currency and entry > $3)
    from unnest($1::text[], $2::text[]) as w(name, currency)
"""
_TRANSFERS_OF = """
    select w.player, w.currency, (select record from entries where entry = t.entry)
    from unnest($1::text[], $2::text[]) as w(player, currency),
    lateral (select entry from player_transfers
             where player = w.player and currency = w.currency and entry > $3 offset 0) t
"""
_OF_EVENTS = """
    select w.id, e.seq, e.entry
    from unnest($1::text[], $2::bigint[], $3::bigint[], $4::bigint[]) as w(id, number, first, last),
    lateral (
        select seq, entry from entries
        where table_id = w.id and round = w.number and seq between w.first and w.last
        union all
        select seq, entry from entries
        where table_id = w.id and round is null and w.number is null
        and seq between w.first and w.last
    ) e
"""


async def commands(connection: Connection, ids: Collection[str]) -> list[tuple[bytes, bool]]:
    """The records under these ids, and whether each is a refusal. Of a batch, only its first."""
    rows = await connection.fetch(_COMMANDS, list(ids))
    return [(unpack(frame), refused) for frame, refused in rows]


async def entries(
    connection: Connection, numbers: Collection[int]
) -> list[tuple[bytes, bytes | None, int | None]]:
    """Each entry's record, the record that ended its wait, and the entry that undid it."""
    rows = await connection.fetch(_ENTRIES, list(numbers))
    return [(unpack(frame), ending and unpack(ending), undoer) for frame, ending, undoer in rows]


async def tables(
    connection: Connection, ids: Collection[str]
) -> list[tuple[str, int, list[bytes]]]:
    """Each table's last round, and its first and last entries that belong to no round."""
    rows = await connection.fetch(_TABLES, list(ids))
    return [(t, last or 0, [unpack(f) for f in frames if f]) for t, last, *frames in rows]


async def rounds(connection: Connection, wanted: Collection[tuple[str, int]]) -> list[bytes]:
    rows = await connection.fetch(_ROUNDS, *zip(*wanted, strict=True))
    return [unpack(frame) for (frame,) in rows]


async def receipts(connection: Connection, wanted: Collection[str]) -> list[Record]:
    """Each receipt for which a deposit stands, with its entry."""
    return await connection.fetch(_RECEIPTS, list(wanted))


async def moved_alone(
    connection: Connection, wanted: Collection[tuple[str, str]], after: int
) -> list[Record]:
    return await connection.fetch(_MOVED_ALONE, *zip(*wanted, strict=True), after)


async def transfers_of(
    connection: Connection, wanted: Collection[tuple[str, str]], after: int
) -> list[tuple[str, str, bytes]]:
    """For each player and currency, the records of their transfers after an entry."""
    rows = await connection.fetch(_TRANSFERS_OF, *zip(*wanted, strict=True), after)
    return [(player, currency, unpack(frame)) for player, currency, frame in rows]


async def entries_of_events(
    connection: Connection, wanted: list[tuple[str, int | None, int, int]]
) -> list[Record]:
    """For each table, round (or none), first `seq` and last: each table, `seq` and entry."""
    return await connection.fetch(_OF_EVENTS, *zip(*wanted, strict=True))
