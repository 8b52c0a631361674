"""`/docs`: Swagger UI over the API's document, from assets that are installed with the service."""

from importlib.metadata import distribution

from litestar import get
from litestar.response import File

from domain.refusal import Refusal
from service.console.pages import AnyRequest, Page, render

_FOLDER = distribution("swagger-ui-py").locate_file("swagger_ui/static")
_ASSETS = {"swagger-ui-bundle.js": "text/javascript", "swagger-ui.css": "text/css"}


@get("/docs")
async def docs(request: AnyRequest) -> Page:
    return render(request, "swagger.html", languages=("en",))


@get("/docs/{name:str}")
async def asset(name: str) -> File:
    if name not in _ASSETS:
        raise Refusal("not_found", "there is no such file; /docs lists the API's routes")
    return File(
        f"{_FOLDER}/{name}",
        filename=name,
        media_type=_ASSETS[name],
        content_disposition_type="inline",
        headers={"Cache-Control": "max-age=3600"},
    )
