"""Probes and metrics."""

import asyncio
from typing import Literal

from litestar import Response, get
from litestar.datastructures import State
from msgspec import Struct
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from service import metrics
from service.api.calls import Requires
from service.queries.transfers import queues
from service.store.connection import Database, Unavailable

QUEUES_WAIT_S = 2

# Scrapes have no share of the reads, since they must answer while the database is down.
_one_scrape = asyncio.Lock()


class Health(Struct):
    status: Literal["ok"]


@get("/healthz", public=True)
async def get_health() -> Health:
    """Whether the process is alive."""
    return Health("ok")


@get("/readyz", public=True)
async def get_readiness(state: State) -> Health:
    """Whether the database answers and takes writes."""
    if not await state.ledger.is_ready():
        raise Unavailable
    state.ledger.room.clock.require_right()
    return Health("ok")


@get("/metrics", guards=[Requires("read metrics", even_if_down=True)], media_type="text/plain")
async def get_metrics(state: State) -> Response[bytes]:
    """Prometheus metrics, summed over every worker."""
    text = metrics.exposition() + await _waiting(state.ledger.database)
    return Response(text, headers={"content-type": CONTENT_TYPE_PLAIN_0_0_4})


async def _waiting(database: Database) -> bytes:
    try:
        async with asyncio.timeout(QUEUES_WAIT_S), _one_scrape:
            found = await queues(database)
    except (TimeoutError, Unavailable):
        return b""
    return metrics.waiting_exposition(
        (status, queue.count, queue.oldest.total_seconds()) for status, queue in found.items()
    )


HANDLERS = (get_health, get_readiness, get_metrics)
