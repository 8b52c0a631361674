"""Reading transfers and funds."""

from litestar import get
from litestar.di import NamedDependency
from litestar.params import FromPath

from domain.text import Id
from service.api.calls import Call, Requires
from service.queries import funds, transfers
from service.queries.funds import FundBalance, FundsQuery
from service.queries.paging import Page
from service.queries.transfers import TransfersQuery, TransferView


@get("/v1/transfers", guards=[Requires("read accounts")])
async def list_transfers(
    call: NamedDependency[Call], params: NamedDependency[TransfersQuery]
) -> Page[TransferView]:
    """The withdrawals that are pending, and the transfers that await approval.

    A batch is one item, and a page of large ones ends early.
    """
    return await transfers.transfers(call.database, params)


@get("/v1/transfers/{transfer:str}", guards=[Requires("read accounts")])
async def get_transfer(call: NamedDependency[Call], transfer: FromPath[Id]) -> TransferView:
    """A transfer or a batch, and what became of it."""
    return await transfers.transfer(call.database, transfer)


@get("/v1/funds", guards=[Requires("read balances")])
async def list_funds(
    call: NamedDependency[Call], params: NamedDependency[FundsQuery]
) -> Page[FundBalance]:
    """Each fund's balance in each currency that it has had. One that has had none shows 0."""
    return await funds.funds(call.database, params)


HANDLERS = (list_transfers, get_transfer, list_funds)
