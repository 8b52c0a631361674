"""Every page, and the files that they load."""

from litestar import Router
from litestar.datastructures import CacheControlHeader
from litestar.di import Provide
from litestar.static_files import create_static_files_router
from litestar.types import ControllerRouterHandler

from service.console import sign_in, swagger
from service.console.errors import error_page
from service.console.scorekeeper import views as scorekeeper
from service.console.templating import FOLDER
from service.console.views import actions, journal, players, reports, search, tables
from service.console.visits import visit_of

HANDLERS: list[ControllerRouterHandler] = [
    sign_in.front_door,
    sign_in.sign_in,
    sign_in.sign_out,
    swagger.docs,
    swagger.asset,
    *actions.HANDLERS,
    *journal.HANDLERS,
    *players.HANDLERS,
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
    create_static_files_router(
        "/static",
        directories=[*sorted(FOLDER.glob("**/static"))],
        cache_control=CacheControlHeader(max_age=300),
    ),
]
