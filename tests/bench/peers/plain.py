"""Litestar and asyncpg: a transaction a request, a row an event, and balances with one fee account.

It knows no rules, so every call wins the same amount. Each request is one prepared statement,
which holds the fee account for no round trip.
"""

from contextlib import asynccontextmanager

import asyncpg

from tests.bench.peers.wire import read_event, write_routes

POOL = 16
PAYMENT, FEE = 2_000, 300

SCHEMA = """
create table events (
    table_id text, seq bigint, recorded_at timestamptz not null default now(), body bytea not null,
    primary key (table_id, seq)
);
create table stacks (
    table_id text, player text, amount bigint not null check (amount >= 0),
    primary key (table_id, player)
) with (fillfactor = 50);
create table fees (amount bigint not null) with (fillfactor = 10);
insert into fees values (0);
"""
APPEND = """
insert into events (table_id, seq, body) select * from unnest($1::text[], $2::bigint[], $3::bytea[])
"""
SEAT = f"""
with appended as ({APPEND})
insert into stacks select * from unnest($4::text[], $5::text[], $6::bigint[])
"""
# The fee account is updated last, since it waits for the count of those who paid.
SETTLE = f"""
with appended as ({APPEND}), paid as (
    update stacks
    set amount = amount + case when player = any($5) then {3 * PAYMENT - FEE} else -{PAYMENT} end
    where table_id = any($4) returning 1
)
update fees set amount = amount + (select count(*) / 4 * {FEE} from paid)
"""
STORED = "select count(*) from events where table_id like '{}%'"


def application(url, pool_size=POOL):
    pool = None

    async def leave_as_it_is(connection):
        """asyncpg would otherwise spend a round trip on each release."""

    @asynccontextmanager
    async def running(app):
        nonlocal pool
        async with asyncpg.create_pool(
            url, min_size=pool_size, max_size=pool_size, reset=leave_as_it_is
        ) as pool:
            await pool.execute(SCHEMA)
            yield

    async def store(parts):
        tables, seqs, bodies, joins, wins = [], [], [], [], []
        for part in parts:
            for raw in part.events:
                event = read_event(raw)
                tables.append(part.table)
                seqs.append(event.seq)
                bodies.append(bytes(raw))
                if event.type == "join":
                    joins.append((part.table, event.player, event.buy_in))
                elif event.type == "xuong":
                    wins.append((part.table, event.player))
        statement = SEAT if joins else SETTLE if wins else APPEND
        await pool.execute(statement, tables, seqs, bodies, *zip(*joins or wins, strict=True))

    return {"route_handlers": write_routes(store), "lifespan": [running]}
