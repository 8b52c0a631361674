"""Finding tables."""

from datetime import datetime

from msgspec import Struct

from service.store.connection import Connection, Record
from service.store.filters import Filters
from service.store.log import appends

_NEXT_SEQ = appends.of_last("next_seq", "t.table_id")
_LAST_AT = appends.of_last("appended_at", "t.table_id")


class TableFilter(Struct, kw_only=True):
    after: str | None = None
    prefix: str | None = None
    game: str | None = None
    currency: str | None = None
    closed: bool | None = None
    score_only: bool | None = None
    player: str | None = None
    opened_by: str | None = None
    # With no event since this time.
    idle_since: datetime | None = None
    # Funded, open, and with no event since this time.
    silent_since: datetime | None = None
    # Score-only, with an id that goes on from this.
    kept_by: str | None = None


async def table(connection: Connection, table_id: str) -> Record | None:
    return await connection.fetchrow("select * from tables where table_id = $1", table_id)


async def tables(connection: Connection, wanted: TableFilter, limit: int) -> list[Record]:
    """In order of id, each with its `next_seq` and the time of its `last_event_at`.

    `maybe_in_round` is false if the table is closed, or its last event ended a round.
    """
    where = Filters()
    where.add("t.table_id > {}", wanted.after)
    where.add("t.table_id ^@ {}", wanted.prefix)
    where.add("t.score_only and t.table_id > {0} and t.table_id ^@ {0}", wanted.kept_by)
    where.add("t.game = {}", wanted.game)
    where.add("t.currency = {}", wanted.currency)
    where.add("t.score_only = {}", wanted.score_only)
    where.add(
        "exists (select from table_players p where p.table_id = t.table_id and p.player = {})",
        wanted.player,
    )
    where.add("t.opened_by = {}", wanted.opened_by)
    # Most tables are closed, and `opened_at` rules one out without a look at its events.
    where.add(f"(not t.closed or t.opened_at <= {{0}}) and {_LAST_AT} <= {{0}}", wanted.idle_since)
    where.add(f"not t.closed and not t.score_only and {_LAST_AT} <= {{}}", wanted.silent_since)
    if wanted.closed is not None:
        where.conditions.append("t.closed" if wanted.closed else "not t.closed")
    sql = f"""
        select t.*, {_NEXT_SEQ} as next_seq, {_LAST_AT} as last_event_at,
               not t.closed and {_NEXT_SEQ} - 1 is distinct from r.seq as maybe_in_round
        from tables t
        left join lateral (select seq from rounds where table_id = t.table_id
                           order by round desc, seq desc limit 1) r on true
        where {where} order by t.table_id limit {where.value(limit)}
    """
    return await connection.fetch(sql, *where.values)
