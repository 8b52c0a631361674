"""Lists come in pages. A cursor is the key of the last row, so new rows never shift a page."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from domain.refusal import Refusal

T = TypeVar("T")

Limit = Annotated[int, Meta(ge=1, le=1_000)]
Order = Literal["oldest_first", "newest_first"]
Moment = Annotated[datetime, Meta(tz=True, description="RFC 3339, with an offset.")]
# PostgreSQL takes no NUL in text, and no id has one.
Key = Annotated[str, Meta(pattern=r"^[^\x00]*$", max_length=256)]


class Query(Struct, kw_only=True, forbid_unknown_fields=True, rename={"from_": "from"}):
    """The parameters of a read."""


class PageQuery(Query, kw_only=True):
    limit: Limit = 100
    cursor: Annotated[str, Meta(description="The `next` of the page before.")] | None = None

    def position(self, kind: Any) -> Any:
        """The key that the cursor holds, checked against its type, or None on the first page."""
        return None if self.cursor is None else key_of(self.cursor, kind)


class Page(Struct, Generic[T]):
    items: list[T]
    next: str | None


def page(rows: list[T], limit: int, key: Callable[[T], object]) -> Page[T]:
    """Give it one row more than `limit`, if there is one."""
    if len(rows) <= limit:
        return Page(rows, None)
    return Page(rows[:limit], cursor_of(key(rows[limit - 1])))


def cursor_of(key: object) -> str:
    return urlsafe_b64encode(msgspec.json.encode(key)).decode().rstrip("=")


def key_of(cursor: str, kind: Any) -> Any:
    try:
        return msgspec.json.decode(urlsafe_b64decode(f"{cursor}=="), type=kind)
    except (ValueError, msgspec.DecodeError, RecursionError):
        detail = "this is not a cursor of this list; pass the last page's `next` unchanged"
        raise Refusal("invalid_request", detail, field="cursor") from None


def not_found(what: str, cure: str = "check the id") -> Refusal:
    return Refusal("not_found", f"there is no {what}; {cure}")
