"""The child process that serves a worker's reads. `service.web.offload` starts it."""

from contextlib import closing

import uvloop

from service import logs
from service.api.app import routes_of
from service.children import begin_as_child
from service.console.errors import page_or_problem
from service.console.site import PAGES
from service.web.offload.serving import Links, serve
from service.wiring import Ledger


async def _main() -> None:
    links = Links()
    with closing(await links.accept()) as link:
        if (setup := await link.receive()) is None:
            return
    url, settings = setup
    logs.configure(settings.log_level)
    ledger = Ledger(url, settings)
    app = routes_of(ledger, PAGES, page_or_problem)
    begin_as_child()
    await serve(links, app, ledger)


if __name__ == "__main__":
    uvloop.run(_main())
