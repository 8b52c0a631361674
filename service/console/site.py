"""Every page, and the files that they load."""

from litestar import Router
from litestar.di import Provide
from litestar.types import ControllerRouterHandler

from service.console import files, sign_in
from service.console.actions import adjust, host_rescue, rescue, reverse
from service.console.errors import error_page
from service.console.scorekeeper import views as scorekeeper
from service.console.views import (
    collusion,
    journal,
    opening,
    players,
    reconciling,
    reports,
    search,
    tables,
)
from service.console.visits import visit_of

HANDLERS: list[ControllerRouterHandler] = [
    sign_in.front_door,
    sign_in.sign_in,
    sign_in.sign_out,
    files.docs,
    files.static,
    adjust.adjust,
    rescue.rescue,
    host_rescue.rescue_server,
    reverse.reverse,
    collusion.pairs,
    *journal.HANDLERS,
    *opening.HANDLERS,
    *players.HANDLERS,
    *reconciling.HANDLERS,
    *reports.HANDLERS,
    *scorekeeper.HANDLERS,
    *tables.HANDLERS,
    search.search,
]

PAGES = [
    Router(
        "/",
        route_handlers=HANDLERS,
        dependencies={"visit": Provide(visit_of)},
        exception_handlers={Exception: error_page},
    ),
]
