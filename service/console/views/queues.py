"""The transfers that wait: withdrawals for the bank, and large sums for a second name."""

from collections.abc import Sequence

from litestar import get

from domain.ledger.entries import Waiting
from service.console.pages import HtmlResponse
from service.console.views.filters import paging
from service.console.visits import Visit
from service.queries import transfers
from service.queries.transfers import TransfersQuery, TransferView


@get("/withdrawals")
async def withdrawals(visit: Visit) -> HtmlResponse:
    visit.caller.require("read accounts")
    return await _queue(visit, "pending")


@get("/approvals")
async def approvals(visit: Visit) -> HtmlResponse:
    visit.caller.require("read reports")
    return await _queue(visit, "awaiting_approval")


async def _queue(visit: Visit, waits: Waiting) -> HtmlResponse:
    query = TransfersQuery(status=waits, **paging(visit))
    listed = await transfers.transfers(visit.database, query)
    await learn_players_of(visit, listed.items)
    return visit.page(
        "queue.html",
        waits=waits,
        listed=listed,
        queues=await transfers.queues(visit.database),
    )


async def learn_players_of(visit: Visit, waiting: Sequence[TransferView]) -> None:
    """Whoever pays or approves must see that an account has been frozen in the meantime."""
    parts = [part for each in waiting for part in each.parts or [each]]
    players = {p.player for each in parts for p in each.postings + each.proposed if p.player}
    await visit.learn_names(players)


HANDLERS = (withdrawals, approvals)
