"""The room's policy."""

from litestar import get
from litestar.di import NamedDependency

from domain.ledger.policy import Policy
from service.api.calls import Call, Requires
from service.queries.policy import policy


@get("/v1/policy", guards=[Requires("read the policy")])
async def get_policy(call: NamedDependency[Call]) -> Policy:
    """The room's coins, fees and limits. The `policy` control changes them."""
    return await policy(call.database)


HANDLERS = (get_policy,)
