"""The service worker and the manifest, with which a phone installs the app and opens it offline."""

import json
from functools import cache
from hashlib import sha256
from pathlib import Path

from litestar import Response, get

from service.console.templating import FOLDER

_HERE = Path(__file__).parent
_HEADERS = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}

_MANIFEST = {
    "name": "Capsa Susun",
    "short_name": "Capsa",
    "start_url": "/scorekeeper",
    # The sign-in is at the root, and must open inside the app, whose cookies may be its own.
    "scope": "/",
    "display": "standalone",
    "background_color": "#f5f3ed",
    "theme_color": "#14342b",
    "icons": [
        {
            "src": "/static/scorekeeper/icon.png",
            "sizes": "512x512",
            "type": "image/png",
            "purpose": "any maskable",
        }
    ],
}


@get("/scorekeeper/manifest.json")
async def manifest() -> Response[bytes]:
    content = json.dumps(_MANIFEST).encode()
    return Response(content, media_type="application/manifest+json", headers=_HEADERS)


@get("/scorekeeper/worker.js")
async def worker() -> Response[str]:
    """Its scope is the whole site, so that it sees a sign-out from any page."""
    headers = _HEADERS | {
        "Content-Security-Policy": "default-src 'none'; connect-src 'self'",
        "Service-Worker-Allowed": "/",
    }
    return Response(_worker_script(), media_type="text/javascript", headers=headers)


@cache
def _worker_script() -> str:
    files = {f"/static/{name}": FOLDER / "static" / name for name in ("frame.css", "icon.svg")}
    for path in sorted((_HERE / "static/scorekeeper").iterdir()):
        files[f"/static/scorekeeper/{path.name}"] = path
    version = sha256(b"".join(path.read_bytes() for path in files.values())).hexdigest()[:16]
    constants = f'const VERSION = "{version}";\nconst FILES = {json.dumps(list(files))};\n\n'
    return constants + (_HERE / "worker.js").read_text(encoding="utf-8")
