"""Styles and scripts: ours, and Swagger UI's from the package that comes with the service."""

import re
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from litestar import Request, Response, get
from litestar.datastructures import CacheControlHeader
from litestar.exceptions import NotFoundException
from litestar.static_files import create_static_files_router
from litestar.types import ASGIApp, Receive, Send

from service.console.pages import AnyRequest, HtmlResponse, render
from service.console.templating import FOLDER
from service.web.state import state_of

_SWAGGER = Path(str(distribution("swagger-ui-py").locate_file("swagger_ui/static")))
# Not the pages in Swagger UI's folder, nor a name for which the file system would raise an error.
_SERVED = re.compile(r"/static(/[\w-]{1,64}){1,4}\.(css|js|svg|png|webmanifest)", re.ASCII)


@get("/docs")
async def docs(request: AnyRequest) -> HtmlResponse:
    return render(request, "swagger.html", languages=("en",))


async def _check_name(request: Request[Any, Any, Any]) -> None:
    if not _SERVED.fullmatch(request.scope["path"]):
        raise NotFoundException


def _not_modified(app: ASGIApp) -> ASGIApp:
    """Litestar gives a file an `ETag`, but does not look at `If-None-Match`."""

    async def respond(scope: Any, receive: Receive, send: Send) -> None:
        cached, is_current = state_of(scope).headers.get(b"if-none-match", b""), False

        async def send_unless_current(message: Any) -> None:
            nonlocal is_current
            etag = dict(message.get("headers", ())).get(b"etag")
            if etag and etag in cached:
                is_current = True
                empty = Response(None, status_code=304, headers={"ETag": etag.decode()})
                await empty.to_asgi_response(None, Request(scope))(scope, receive, send)
            elif not is_current:
                await send(message)

        await app(scope, receive, send_unless_current)

    return respond


static = create_static_files_router(
    "/static",
    directories=[*FOLDER.glob("**/static"), _SWAGGER],
    # A browser asks each time whether its copy is current, so an upgrade shows at once.
    cache_control=CacheControlHeader(no_cache=True),
    before_request=_check_name,
    middleware=[_not_modified],
)
