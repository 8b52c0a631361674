"""Every page, and the files that they load."""

from litestar import Router
from litestar.di import Provide
from litestar.types import ControllerRouterHandler

from service.console import files, sign_in
from service.console.actions import commands, host_rescue, naming, policy, rescue
from service.console.errors import error_page
from service.console.scorekeeper import views as scorekeeper
from service.console.views import (
    collusion,
    funds,
    journal,
    month_close,
    nets,
    opening,
    pay_list,
    players,
    queues,
    reconciling,
    reports,
    search,
    tables,
    trends,
)
from service.console.visits import visit_of

HANDLERS: list[ControllerRouterHandler] = [
    sign_in.front_door,
    sign_in.sign_in,
    sign_in.sign_out,
    files.docs,
    files.static,
    naming.rename,
    rescue.rescue,
    host_rescue.rescue_server,
    collusion.pairs,
    *month_close.HANDLERS,
    *commands.HANDLERS,
    *funds.HANDLERS,
    *journal.HANDLERS,
    *nets.HANDLERS,
    *opening.HANDLERS,
    *pay_list.HANDLERS,
    *players.HANDLERS,
    *policy.HANDLERS,
    *queues.HANDLERS,
    *reconciling.HANDLERS,
    *reports.HANDLERS,
    *scorekeeper.HANDLERS,
    *tables.HANDLERS,
    search.search,
    trends.charts,
]

PAGES = [
    Router(
        "/",
        route_handlers=HANDLERS,
        dependencies={"visit": Provide(visit_of)},
        exception_handlers={Exception: error_page},
    ),
]
