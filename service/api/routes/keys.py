"""Who has access."""

from litestar import get
from litestar.di import NamedDependency

from service.api.calls import Call, Requires
from service.queries.keys import KeyView, keys
from service.queries.paging import Page, PageQuery


@get("/v1/keys", guards=[Requires("read the keys")])
async def list_keys(
    call: NamedDependency[Call], params: NamedDependency[PageQuery]
) -> Page[KeyView]:
    """Every key, oldest first, with those that have expired or been revoked."""
    return await keys(call.database, params)


HANDLERS = (list_keys,)
