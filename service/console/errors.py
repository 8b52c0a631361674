"""What the API would answer as a problem, as a page."""

from service.api.problems import problem_for
from service.console.languages import CONSOLE_LANGUAGES, EVERY_LANGUAGE
from service.console.pages import AnyRequest, Page, here, redirect, render
from service.console.templating import url


def error_page(request: AnyRequest, error: Exception) -> Page:
    problem = problem_for(request, error)
    if problem.status == 401:
        return redirect(url("/", next=here(request) if request.method == "GET" else None))
    caller = request.scope["state"].get("caller")
    in_the_console = caller is not None and caller.role != "scorekeeper"
    languages = CONSOLE_LANGUAGES if in_the_console else EVERY_LANGUAGE
    return render(
        request, "error.html", status=problem.status, languages=languages, problem=problem
    )
