"""Who is feeding whom."""

from litestar import get
from litestar.di import NamedDependency

from service.api.calls import Call, Requires
from service.queries.reports.collusion.report import CollusionQuery, CollusionReport, collusion


@get("/v1/reports/collusion", guards=[Requires("read reports")])
async def get_collusion_report(
    call: NamedDependency[Call], params: NamedDependency[CollusionQuery]
) -> CollusionReport:
    """Ordered pairs of players, the most suspicious first, and short stacks that leave debts.

    By default, over the last 30 days. A high score is a reason to look at the rounds, not proof.
    """
    return await collusion(call.database, params)


HANDLERS = (get_collusion_report,)
