"""An error as callers get it, and the status of each code."""

from typing import Annotated

from msgspec import Meta, Struct

from domain.refusal import TemporaryFailure

# Any other code is something that the rules or the balances refuse.
REFUSED = 422
STATUS_OF = {
    "invalid_json": 400,
    "invalid_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "too_slow": 408,
    "id_conflict": 409,
    "seq_conflict": 409,
    "seq_gap": 409,
    "body_too_large": 413,
    "too_many_events": 413,
    "headers_too_large": 431,
    "internal_error": 500,
    "clock_wrong": 503,
    "contended": 503,
    "database_unavailable": 503,
    "log_unavailable": 503,
    "overloaded": 503,
    "reply_dropped": 503,
}


class Problem(Struct, omit_defaults=True, gc=False):
    """Why a request was not carried out."""

    type: str
    title: str
    status: int
    code: Annotated[str, Meta(description="Stable: programs may branch on it.")]
    detail: Annotated[str, Meta(description="The cause and the cure, for people.")]
    field: str | None = None
    seq: Annotated[int, Meta(description="The event at fault.")] | None = None
    next_seq: Annotated[int, Meta(description="The `seq` that the table expects.")] | None = None


def overloaded() -> TemporaryFailure:
    detail = "the ledger is too busy; send the same request again in a moment"
    return TemporaryFailure("overloaded", detail)
