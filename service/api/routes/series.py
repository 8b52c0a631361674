"""Figures over time, for dashboards."""

from litestar import get
from litestar.di import NamedDependency

from service.api.calls import Call, Requires
from service.queries.series import Series, SeriesQuery, series


@get("/v1/series", guards=[Requires("read standings")])
async def get_series(call: NamedDependency[Call], params: NamedDependency[SeriesQuery]) -> Series:
    """One figure by hour, day, week or month, of at most 10,000 points.

    As in the reports, a correction or a reversal counts when it is made. `players` are those with
    a settled round in the step, and `owed` is the general ledger's figure at the step's end.
    """
    return await series(call.database, params)


HANDLERS = (get_series,)
