"""A cursor as callers see it: a position, and the list and filter that it is a position in.

A cursor carries its filter, so `?cursor=` alone gives the next page of the same list. With another
list or filter it is refused. A filter that is too long for a URL to hold twice must be sent again.
"""

from hashlib import blake2b
from typing import Any
from urllib.parse import urlencode

import msgspec
from msgspec.structs import replace

from domain.refusal import Refusal
from service.api.parameters import QueryReader
from service.queries.paging import PageQuery, cursor_of, key_of
from service.web.state import RequestState, state_of

MAX_CARRIED_BYTES = 1_024

# These may change from one page to the next.
_NOT_FILTERS = ("cursor", "limit", "format")


def read_page_query(reader: QueryReader, scope: Any) -> PageQuery:
    """Its `cursor` is the position alone. What the next cursor needs is left in the state."""
    given = reader.split(scope["query_string"])
    if "cursor" in given:
        cursor = reader.value("cursor", given["cursor"])
        position, _, tail = cursor.partition(".")
        expected, carried = key_of(tail, tuple[str, str])
        given = reader.split(carried.encode()) | given | {"cursor": [position]}
    query: Any = reader.build(given)
    digest = _digest(scope["path"], query)
    if "cursor" in given and digest != expected:
        detail = (
            "this cursor belongs to another list or filter; send the first page's parameters again"
        )
        raise Refusal("invalid_request", detail, field="cursor")
    filters = urlencode({k: v for k, v in given.items() if k not in _NOT_FILTERS}, doseq=True)
    state_of(scope).listing = digest, filters if len(filters) <= MAX_CARRIED_BYTES else ""
    return query  # type: ignore[no-any-return]


def with_whole_cursor(reply: Any, state: RequestState) -> Any:
    if state.listing and getattr(reply, "next", None):
        return replace(reply, next=f"{reply.next}.{cursor_of(state.listing)}")
    return reply


def _digest(path: str, query: PageQuery) -> str:
    """Of the values and not their text, so that a default may be given or left out."""
    filters = {k: v for k, v in msgspec.structs.asdict(query).items() if k not in _NOT_FILTERS}
    return blake2b(msgspec.json.encode([path, filters]), digest_size=6).hexdigest()
