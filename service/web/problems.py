"""Every error is an RFC 9457 problem, with a stable code."""

from http import HTTPStatus
from typing import Any

import structlog
from litestar import Request, Response
from litestar.exceptions import HTTPException

from domain.refusal import Failure, Refusal
from service import metrics
from service.contract.problems import REFUSED, STATUS_OF, Problem
from service.web.state import state_of

MEDIA_TYPE = "application/problem+json"

# Python 3.13 renamed these two, and a reply must not depend on the interpreter.
_TITLE_OF = {413: "Request Entity Too Large", 422: "Unprocessable Entity"}
_HEADERS_OF = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}

log = structlog.get_logger()


def problem(refusal: Failure) -> Problem:
    status = HTTPStatus(STATUS_OF.get(refusal.code, REFUSED))
    metrics.PROBLEMS.labels(refusal.code).inc()
    return Problem(
        "about:blank",
        _TITLE_OF.get(status, status.phrase),
        status.value,
        refusal.code,
        refusal.detail,
        refusal.field,
        refusal.seq,
        refusal.next_seq,
    )


def problem_for(request: Request[Any, Any, Any], error: Exception) -> Problem:
    """Only the code is logged: a detail may name a card that its host alone may see."""
    state = state_of(request.scope)
    if isinstance(error, Failure):
        refusal = error
    elif isinstance(error, HTTPException) and error.status_code < 500:
        refusal = _from_litestar(error)
    else:
        log.error("unexpected error", request_id=state.id, exc_info=error)
        refusal = Failure(
            "internal_error",
            f"the ledger had an internal error; it is safe to send this again, and request "
            f"{state.id} in its log has the details",
        )
    state.code = refusal.code
    return problem(refusal)


def problem_response(request: Request[Any, Any, Any], error: Exception) -> Response[Problem]:
    """Litestar's handler for every exception."""
    body = problem_for(request, error)
    headers = error.headers if isinstance(error, HTTPException) else _HEADERS_OF.get(body.status)
    return Response(body, status_code=body.status, media_type=MEDIA_TYPE, headers=headers)


def _from_litestar(error: HTTPException) -> Refusal:
    if error.status_code == 404:
        return Refusal("not_found", "there is no such route; /docs lists them all")
    if error.status_code == 405:
        return Refusal("method_not_allowed", "this route takes only the methods in `Allow`")
    if error.status_code == 403:
        return Refusal("forbidden", error.detail)
    return Refusal("invalid_request", error.detail)
