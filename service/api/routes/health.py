"""Probes and metrics."""

from typing import Literal

from litestar import Response, get
from litestar.datastructures import State
from msgspec import Struct
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from service import metrics
from service.api.calls import Requires
from service.store.connection import Unavailable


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
async def get_metrics() -> Response[bytes]:
    """Prometheus metrics, summed over every worker."""
    return Response(metrics.exposition(), headers={"content-type": CONTENT_TYPE_PLAIN_0_0_4})


HANDLERS = (get_health, get_readiness, get_metrics)
