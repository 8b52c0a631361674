"""Turning a template into a response, in the visitor's language."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from litestar import MediaType, Request, Response

from service.console.languages import CONSOLE_LANGUAGES, EVERY_LANGUAGE, LANGUAGE_COOKIE, choose
from service.console.templating import environment, url
from service.web.auth import csrf_token
from service.web.state import state_of

AnyRequest: TypeAlias = Request[Any, Any, Any]
HtmlResponse: TypeAlias = Response[str]

YEAR_S = 365 * 24 * 3600
# A proxy takes a reply whose headers pass 4 KiB for a fault of the server.
MAX_LOCATION = 3_000

# Parameters that ask for something once, and that no link repeats.
_ONCE = ("lang", "format", "posted")

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' blob: data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def render(
    request: AnyRequest,
    template: str,
    /,
    *,
    status: int = 200,
    languages: Sequence[str] = CONSOLE_LANGUAGES,
    **context: Any,
) -> HtmlResponse:
    """`?lang=` on any page switches the language, and a cookie remembers it."""
    switched, language = request.query_params.get("lang"), language_of(request, languages)
    state = state_of(request.scope)
    frame = {
        "caller": state.caller,
        "csrf": csrf_token(state.session) if state.caller else None,
        "languages": languages,
        "here": lambda **changed: here(request, **changed),
    }
    jinja = environment(language, request.app.state.ledger.zone)
    html = jinja.get_template(template).render(frame | context)
    page = Response(html, status_code=status, media_type=MediaType.HTML, headers=HEADERS)
    if switched in EVERY_LANGUAGE:
        page.set_cookie(
            LANGUAGE_COOKIE, switched, max_age=YEAR_S, httponly=True, secure=is_secure(request)
        )
    return page


def language_of(request: AnyRequest, offered: Sequence[str] = CONSOLE_LANGUAGES) -> str:
    chosen = request.query_params.get("lang") or request.cookies.get(LANGUAGE_COOKIE)
    return choose(offered, chosen, request.headers.get("accept-language", ""))


def here(request: AnyRequest, /, **changed: object) -> str:
    """This page's address, with some of its query changed."""
    query = {name: value for name, value in request.query_params.items() if name not in _ONCE}
    query |= state_of(request.scope).read_as or {}
    return url("/" + request.scope["path"].lstrip("/"), **query | changed)


def redirect(address: str) -> HtmlResponse:
    if len(address) > MAX_LOCATION:
        address = address.partition("?")[0]
    headers = HEADERS | {"Location": address}
    return Response("", status_code=303, media_type=MediaType.HTML, headers=headers)


def is_secure(request: AnyRequest) -> bool:
    """TLS ends at a proxy, so ask it and the browser. A lie can only make a cookie stricter."""
    told = (request.headers.get(name, "") for name in ("origin", "x-forwarded-proto"))
    return any(each.startswith("https") for each in told)
