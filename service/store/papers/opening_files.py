"""Files of opening balances, and their rows while they wait to be posted."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from service.store.connection import Connection, Record
from service.store.log.compression import unpack
from service.store.papers.names import name_from_file

# A transfer that was approved has two entries. The second says that it was, and the first waited.
_FILES = """
    select f.*, e.entry, exists (select from waiting where entry = e.entry) as waits,
           exists (select from entries where ends = e.entry and transfer_id <> f.id)
           or exists (select from refusals where transfer_id = f.id) as is_rejected,
           exists (select from opening_chunks where file = f.id) as has_rows
    from opening_files f left join entries e on e.transfer_id = f.id and e.ends is null
"""
_PASTS = """
    select w.player, e.record, exists (select from entries where undoes = e.entry),
           (select state from accounts where player = w.player order by entry desc limit 1)
    from unnest($1::text[]) as w(player)
    left join lateral (
        select entry, record from entries where entry = (
            select entry from balances where player = w.player and currency = $2
            order by entry limit 1
        ) offset 0
    ) e on true
    where exists (select from players where player = w.player)
"""
_ADD_FILE = """
    insert into opening_files
        (id, currency, count, total, amount, name, sha256, key_id, uploaded_by, opened)
    values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
    on conflict (id) do update set attempts = opening_files.attempts + 1, opened = excluded.opened
    where not exists (select from opening_chunks where file = excluded.id)
    returning id
"""
# Only whoever deletes the chunk counts it, so two instances may post the same file.
_END_CHUNK = """
    with ended as (delete from opening_chunks where file = $1 and number = $2 returning file),
    refused as (
        insert into opening_refusals
        select file, row, record from ended, unnest($4::int[], $5::bytea[]) as r(row, record)
        on conflict do nothing
    )
    update opening_files set opened = opened + $3, claimed_until = now() + $6
    from ended where id = file returning id
"""


class EndedChunk(NamedTuple):
    file: str
    number: int
    opened: int
    names: dict[str, str]
    # Why, by row.
    refused: dict[int, bytes]


async def pasts(
    connection: Connection, players: Sequence[str], currency: str
) -> list[tuple[str, bytes | None, bool, bytes | None]]:
    """For each known player: their first entry, whether it was reversed, and their account."""
    rows = await connection.fetch(_PASTS, players, currency)
    return [
        (player, frame and unpack(frame), undone, state) for player, frame, undone, state in rows
    ]


async def folding_to(connection: Connection, folded: Sequence[str]) -> set[str]:
    """The players whose ids are one of these, without their case and accents."""
    sql = """
        select p.player from unnest($1::text[]) as w(id),
        lateral (select player from player_words where word = w.id and is_whole offset 0) p
    """
    return {player for (player,) in await connection.fetch(sql, folded)}


async def add(connection: Connection, file: Sequence[object], chunks: Iterable[bytes]) -> None:
    """If rows of the same file are waiting already, those stand."""
    async with connection.transaction():
        await connection.execute("select pg_advisory_xact_lock(hashtext($1))", file[0])
        if file_id := await connection.fetchval(_ADD_FILE, *file):
            await connection.execute("delete from opening_refusals where file = $1", file_id)
            records = ((file_id, number, chunk) for number, chunk in enumerate(chunks))
            await connection.copy_records_to_table("opening_chunks", records=records)


async def one(connection: Connection, file_id: str) -> Record | None:
    return await connection.fetchrow(f"{_FILES} where f.id = $1", file_id)


async def latest(
    connection: Connection, before: tuple[datetime, str] | None, limit: int
) -> list[Record]:
    sql = f"""
        {_FILES} where $1::timestamptz is null or (f.uploaded_at, f.id) < ($1, $2)
        order by f.uploaded_at desc, f.id desc limit $3
    """
    return await connection.fetch(sql, *(before or (None, None)), limit)


async def unfinished(connection: Connection) -> list[Record]:
    return await connection.fetch(f"select * from ({_FILES}) files where has_rows")


async def refusals(connection: Connection, file_id: str, limit: int) -> list[bytes]:
    sql = "select record from opening_refusals where file = $1 order by row limit $2"
    return [record for (record,) in await connection.fetch(sql, file_id, limit)]


async def claim(connection: Connection, file_id: str, lease: timedelta) -> bool:
    sql = """
        update opening_files set claimed_until = now() + $2
        where id = $1 and claimed_until < now() returning id
    """
    return bool(await connection.fetch(sql, file_id, lease))


async def next_chunk(connection: Connection, file_id: str, after: int) -> Record | None:
    sql = """
        select number, record, (select attempts from opening_files where id = $1)
        from opening_chunks where file = $1 and number > $2 order by number limit 1
    """
    return await connection.fetchrow(sql, file_id, after)


async def end_chunk(connection: Connection, chunk: EndedChunk, lease: timedelta) -> None:
    file_id, number, opened, names, refused = chunk
    async with connection.transaction():
        arguments = (file_id, number, opened, list(refused), list(refused.values()), lease)
        if await connection.fetch(_END_CHUNK, *arguments) and names:
            await name_from_file(connection, names, file_id)


async def drop_chunks(connection: Connection, file_id: str) -> None:
    await connection.execute("delete from opening_chunks where file = $1", file_id)
