"""The web application: the API, and whatever pages are served beside it."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any

from litestar import Litestar
from litestar.config.cors import CORSConfig
from litestar.datastructures import State
from litestar.types import ControllerRouterHandler, ExceptionHandler

from service.api.document import document
from service.api.edge import Edge
from service.api.operation import operation, routes
from service.api.problems import problem_response
from service.api.routes import health, journal, players, reports, scoring, tables, writes
from service.wiring import Ledger

OPERATIONS = {
    "Writing": writes.OPERATIONS,
    "Players": players.OPERATIONS,
    "Tables": tables.OPERATIONS,
    "Journal": journal.OPERATIONS,
    "Reports": reports.OPERATIONS,
    "Scoring": scoring.OPERATIONS,
    "Health": health.OPERATIONS,
}

_document = cache(lambda: document(OPERATIONS))


@operation("GET", "/openapi.json", None)
async def _get_document(ledger: Ledger) -> dict[str, Any]:
    return _document()


def create_app(
    ledger: Ledger,
    pages: Sequence[ControllerRouterHandler] = (),
    on_error: ExceptionHandler = problem_response,
) -> Edge:
    app = Litestar(
        [*routes([_get_document, *chain(*OPERATIONS.values())], ledger), *pages],
        cors_config=_cors(ledger.settings.allowed_origins),
        exception_handlers={Exception: on_error},
        lifespan=[ledger.running()],
        logging_config=None,
        openapi_config=None,
        state=State({"ledger": ledger}),
    )
    return Edge(app, ledger)


def _cors(origins: list[str]) -> CORSConfig | None:
    """Never with credentials: another origin must bring a key, and cannot ride on the cookie."""
    if not origins:
        return None
    return CORSConfig(
        allow_origins=origins,
        allow_methods=["GET", "POST"],
        allow_headers=["Authorization", "Content-Type", "Last-Event-ID", "X-Request-ID"],
        expose_headers=["Content-Disposition", "Retry-After", "X-Request-ID"],
    )
