"""Styles and scripts: ours, and Swagger UI's from the package that comes with the service."""

from functools import cache
from hashlib import sha256
from importlib.metadata import distribution
from pathlib import Path

from litestar import Response, get

from domain.refusal import Refusal
from service.console.pages import AnyRequest, Page, render
from service.console.templating import FOLDER

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_SWAGGER = Path(str(distribution("swagger-ui-py").locate_file("swagger_ui/static")))

# A request only ever picks from these, and never names a path on the disk.
_FILES = {
    f"/{path.relative_to(folder)}": path
    for folder in FOLDER.glob("**/static")
    for path in folder.rglob("*")
    if path.suffix in _MEDIA_TYPES
} | {f"/{name}": _SWAGGER / name for name in ("swagger-ui-bundle.js", "swagger-ui.css")}


@get("/docs")
async def docs(request: AnyRequest) -> Page:
    return render(request, "swagger.html", languages=("en",))


@get("/static/{name:path}")
async def static(request: AnyRequest, name: str) -> Response[bytes]:
    """A browser asks each time whether its copy is current, so an upgrade shows at once."""
    if name not in _FILES:
        raise Refusal("not_found", "there is no such file; check the address")
    content, etag = _read(name)
    is_current = etag in request.headers.get("if-none-match", "")
    return Response(
        b"" if is_current else content,
        status_code=304 if is_current else 200,
        media_type=_MEDIA_TYPES[_FILES[name].suffix],
        headers={"ETag": etag, "Cache-Control": "no-cache"},
    )


@cache
def _read(name: str) -> tuple[bytes, str]:
    content = _FILES[name].read_bytes()
    return content, f'"{sha256(content).hexdigest()[:32]}"'
