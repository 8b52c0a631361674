"""The plain design as it is usually written: a default pool, BEGIN and COMMIT, and `executemany`.

No target is set against it. It shows how much of plain's speed comes from tuning.
"""

from contextlib import asynccontextmanager

import asyncpg

from tests.bench.peers import plain
from tests.bench.peers.plain import FEE, PAYMENT
from tests.bench.peers.wire import read_event, write_routes

STORED = plain.STORED
APPEND = "insert into events (table_id, seq, body) values ($1, $2, $3)"
PAY = f"""
update stacks
set amount = amount + case when player = $2 then {3 * PAYMENT - FEE} else -{PAYMENT} end
where table_id = $1
"""


def application(url, pool_size=plain.POOL):
    pool = None

    @asynccontextmanager
    async def running(app):
        nonlocal pool
        async with asyncpg.create_pool(url, min_size=pool_size, max_size=pool_size) as pool:
            await pool.execute(plain.SCHEMA)
            yield

    async def store(parts):
        events = [(p.table, read_event(raw), bytes(raw)) for p in parts for raw in p.events]
        async with pool.acquire() as connection, connection.transaction():
            await connection.executemany(APPEND, [(t, e.seq, body) for t, e, body in events])
            for table, event, _ in events:
                if event.type == "join":
                    seat = (table, event.player, event.buy_in)
                    await connection.execute("insert into stacks values ($1, $2, $3)", *seat)
                elif event.type == "xuong":
                    await connection.execute(PAY, table, event.player)
                    await connection.execute("update fees set amount = amount + $1", FEE)

    return {"route_handlers": write_routes(store), "lifespan": [running]}
