"""Probes and metrics."""

from typing import Literal

from litestar.response.base import ASGIResponse
from msgspec import Struct
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from service import metrics
from service.api.operation import Call, operation
from service.store.connection import Unavailable
from service.wiring import Ledger


class Health(Struct):
    status: Literal["ok"]


@operation("GET", "/healthz", None)
async def get_health(ledger: Ledger) -> Health:
    """Whether the process is alive."""
    return Health("ok")


@operation("GET", "/readyz", None)
async def get_readiness(ledger: Ledger) -> Health:
    """Whether the database answers and takes writes."""
    if not await ledger.is_ready():
        raise Unavailable
    return Health("ok")


@operation(
    "GET", "/metrics", "read metrics", reply=None, other_media=["text/plain"], even_if_down=True
)
async def get_metrics(call: Call) -> ASGIResponse:
    """Prometheus metrics, summed over every worker."""
    return ASGIResponse(
        body=metrics.exposition(), headers={"content-type": CONTENT_TYPE_PLAIN_0_0_4}
    )


OPERATIONS = (get_health, get_readiness, get_metrics)
