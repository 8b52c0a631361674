"""The web application: the API, and whatever pages are served beside it."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import chain
from typing import Any

from litestar import Litestar, get
from litestar.config.cors import CORSConfig
from litestar.datastructures import State
from litestar.types import ControllerRouterHandler, ExceptionHandler

from service.api.calls import api_router
from service.api.openapi.document import document
from service.api.raw import RawEndpoint
from service.api.routes import (
    collusion,
    files,
    health,
    journal,
    keys,
    players,
    policy,
    reports,
    scoring,
    series,
    tables,
    transfers,
    writes,
)
from service.finance import opening_queue
from service.operations.readiness import Obstacles
from service.web.edge import Edge
from service.web.offload.forwarding import forwarding
from service.web.offload.process import ReadProcess
from service.web.problems import problem_response
from service.wiring import Ledger

# By their heading in the OpenAPI document.
HANDLERS = {
    "Writing": writes.HANDLERS,
    "Players": players.HANDLERS,
    "Transfers": transfers.HANDLERS,
    "Tables": tables.HANDLERS,
    "Journal": journal.HANDLERS,
    "Reports": (*reports.HANDLERS, *series.HANDLERS, *collusion.HANDLERS),
    "Files": files.HANDLERS,
    "Scoring": scoring.HANDLERS,
    "Policy": policy.HANDLERS,
    "Keys": keys.HANDLERS,
    "Health": health.HANDLERS,
}

_document = cache(lambda: document(HANDLERS))


@get("/openapi.json", public=True)
async def get_document() -> dict[str, Any]:
    return _document()


def create_app(
    ledger: Ledger,
    pages: Sequence[ControllerRouterHandler] = (),
    on_error: "ExceptionHandler[Exception]" = problem_response,
    reads: ReadProcess | None = None,
) -> Edge:
    app = routes_of(
        ledger,
        pages,
        on_error,
        cors_config=_cors(ledger.settings.allowed_origins),
        lifespan=[
            ledger.running(),
            opening_queue.running(ledger),
            *([reads.running()] if reads else []),
        ],
        middleware=[partial(forwarding, process=reads)] if reads else [],
    )
    raw = [RawEndpoint(handler) for handler in chain(*HANDLERS.values()) if "raw" in handler.opt]
    return Edge(app, raw, ledger)


def routes_of(
    ledger: Ledger,
    pages: Sequence[ControllerRouterHandler],
    on_error: "ExceptionHandler[Exception]",
    **options: Any,
) -> Litestar:
    return Litestar(
        [api_router([get_document, *chain(*HANDLERS.values())]), *pages],
        exception_handlers={Exception: on_error},
        logging_config=None,
        openapi_config=None,
        state=State({"ledger": ledger, "obstacles": Obstacles(ledger.database, ledger.settings)}),
        **options,
    )


def _cors(origins: list[str]) -> CORSConfig | None:
    """Never with credentials: another origin must bring a key, and cannot use the cookie."""
    if not origins:
        return None
    return CORSConfig(
        allow_origins=origins,
        allow_methods=["GET", "POST"],
        allow_headers=["Authorization", "Content-Type", "Last-Event-ID", "X-Request-ID"],
        expose_headers=["Content-Disposition", "Retry-After", "X-Request-ID"],
    )
