"""What the API would answer as a problem, as a page."""

from typing import Any

from service.api.problems import problem_for
from service.console.languages import CONSOLE_LANGUAGES, EVERY_LANGUAGE
from service.console.pages import AnyRequest, Page, here, redirect, render
from service.console.templating import url


def error_page(request: AnyRequest, error: Exception) -> Page:
    problem = problem_for(request, error)
    if problem.status == 401:
        return redirect(url("/", next=here(request) if request.method == "GET" else None))
    caller = request.scope["state"].get("caller")
    frame: dict[str, Any]
    if caller is None or caller.role == "scorekeeper":
        frame = {"may": None, "languages": EVERY_LANGUAGE}
    else:
        frame = {"may": caller.may, "languages": CONSOLE_LANGUAGES}
    return render(request, "error.html", status=problem.status, problem=problem, **frame)
