"""What the API would answer as a problem, as a page."""

from typing import Any

from litestar import Response

from service.console.languages import CONSOLE_LANGUAGES, EVERY_LANGUAGE
from service.console.pages import AnyRequest, HtmlResponse, here, redirect, render
from service.console.templating import url
from service.web.problems import problem_for, problem_response
from service.web.state import state_of


def page_or_problem(request: AnyRequest, error: Exception) -> Response[Any]:
    """For errors outside any page, such as a mistyped address. The API only ever answers JSON."""
    is_browser = "text/html" in request.headers.get("accept", "")
    if is_browser and not request.scope["path"].startswith("/v1/"):
        return error_page(request, error)
    return problem_response(request, error)


def error_page(request: AnyRequest, error: Exception) -> HtmlResponse:
    problem = problem_for(request, error)
    if problem.status == 401:
        return redirect(url("/", next=here(request) if request.method == "GET" else None))
    caller = state_of(request.scope).caller
    frame: dict[str, Any]
    if caller is None or caller.role == "scorekeeper":
        frame = {"may": None, "languages": EVERY_LANGUAGE}
    else:
        frame = {"may": caller.may, "languages": CONSOLE_LANGUAGES}
    return render(request, "error.html", status=problem.status, problem=problem, **frame)
