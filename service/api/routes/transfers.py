"""Reading transfers."""

from litestar import get
from litestar.di import NamedDependency
from litestar.params import FromPath

from domain.text import Id
from service.api.calls import Call, Requires
from service.queries import transfers
from service.queries.paging import Page
from service.queries.transfers import TransfersQuery, TransferView


@get("/v1/transfers", guards=[Requires("read accounts")])
async def list_transfers(
    call: NamedDependency[Call], params: NamedDependency[TransfersQuery]
) -> Page[TransferView]:
    """The withdrawals that are pending, and the transfers that await approval."""
    return await transfers.transfers(call.database, params)


@get("/v1/transfers/{transfer:str}", guards=[Requires("read accounts")])
async def get_transfer(call: NamedDependency[Call], transfer: FromPath[Id]) -> TransferView:
    """A transfer, and what became of it."""
    return await transfers.transfer(call.database, transfer)


HANDLERS = (list_transfers, get_transfer)
