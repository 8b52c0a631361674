"""The eventsourcing library on PostgreSQL, behind Litestar.

It is used at its fastest: the aggregate recorder alone, which takes no table lock and keeps no
order across tables, with each event's bytes stored as they came. It keeps no balances.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from eventsourcing.persistence import StoredEvent
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict

from tests.bench.peers.wire import read_event, write_routes

POOL = 16
STORED = "select count(*) from stored_events where originator_id like '{}%'"


def application(url, pool_size=POOL):
    return recording(url, pool_size, _as_they_came)


def _as_they_came(part):
    return [
        StoredEvent(part.table, (event := read_event(raw)).seq, event.type, bytes(raw))
        for raw in part.events
    ]


def recording(url, pool_size, stored_events):
    datastore = PostgresDatastore(
        **conninfo_to_dict(url), password="", pool_size=pool_size, originator_id_type="text"
    )
    recorder = PostgresAggregateRecorder(datastore)
    recorder.create_table()
    threads = ThreadPoolExecutor(pool_size)

    async def store(parts):
        stored = [event for part in parts for event in stored_events(part)]
        await asyncio.get_running_loop().run_in_executor(threads, recorder.insert_events, stored)

    return {"route_handlers": write_routes(store), "on_shutdown": [lambda: datastore.close()]}
