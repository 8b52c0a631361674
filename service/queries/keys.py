"""The API keys, for whoever reviews who has access."""

from datetime import datetime
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct

from domain.ledger.money import Ordinal
from service.access.roles import Role
from service.queries.paging import Page, PageQuery, page
from service.store import keys as stored
from service.store.connection import Database


class KeyView(Struct, gc=False):
    id: Annotated[int, Meta(description="The `key` of the entries and events that it posted.")]
    name: str
    role: Role
    any_wallet: Annotated[bool, Meta(description="A game key that needs no allowances.")]
    created_at: datetime
    expires_at: datetime | None
    revoked_at: Annotated[datetime | None, Meta(description="1970 while a recovery suspends it.")]


async def keys(database: Database, query: PageQuery) -> Page[KeyView]:
    read = partial(stored.listed, after=query.position(Ordinal) or 0, limit=query.limit + 1)
    return page([KeyView(**row) for row in await database.run(read)], query.limit, lambda k: k.id)
