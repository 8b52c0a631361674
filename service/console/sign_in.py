"""The front door: a key is exchanged for a session, and is never seen again."""

import re

from litestar import post, route

from domain.refusal import Refusal
from service.console.languages import EVERY_LANGUAGE
from service.console.pages import AnyRequest, HtmlResponse, is_secure, redirect, render
from service.console.views.overview import overview
from service.console.visits import Visit, read_form, visit_of
from service.web.auth import SESSION_COOKIE
from service.web.state import state_of

# A path of this site: `//host` and `/\host` would lead a browser away from it.
_OWN_PAGE = re.compile(r"(/[a-z][a-z-]*)+(\?[\w%&=+.~-]*)?", re.ASCII)


@route("/", http_method=["GET", "HEAD"])
async def front_door(request: AnyRequest) -> HtmlResponse:
    try:
        visit = await visit_of(request)
    except Refusal as refusal:
        if refusal.code != "unauthorized":
            raise
        return _form(request)
    if visit.caller.role == "scorekeeper":
        return redirect("/scorekeeper")
    return await overview(visit)


@post("/")
async def sign_in(request: AnyRequest) -> HtmlResponse:
    _check_same_origin(request)
    key = (await read_form(request)).get("key", "").strip()
    try:
        caller, session, lasts = await request.app.state.ledger.keyring.sign_in(key)
    except Refusal as refusal:
        if refusal.code != "unauthorized":
            raise
        return _form(request, status=401)
    state_of(request.scope).caller = caller
    wanted = request.query_params.get("next", "")
    page = redirect(wanted if _OWN_PAGE.fullmatch(wanted) else "/")
    page.set_cookie(
        SESSION_COOKIE,
        session,
        max_age=int(lasts.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=is_secure(request),
    )
    return page


@post("/sign-out")
async def sign_out(visit: Visit) -> HtmlResponse:
    await visit.form()
    await visit.ledger.keyring.sign_out(visit.session)
    page = redirect("/")
    page.set_cookie(SESSION_COOKIE, "", max_age=0, httponly=True)
    return page


def _form(request: AnyRequest, status: int = 200) -> HtmlResponse:
    return render(
        request, "sign_in.html", status=status, languages=EVERY_LANGUAGE, refused=status != 200
    )


def _check_same_origin(request: AnyRequest) -> None:
    """There is no session yet to hang a token on. Over plain HTTP a browser sends only Origin."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        is_own = site in ("same-origin", "none")
    else:
        origin = headers.get("origin")
        is_own = origin is None or origin.partition("://")[2] == headers.get("host")
    if not is_own:
        raise Refusal("forbidden", "that form came from another site; sign in on this page")
