"""Every background projection. A new one also needs a migration, with its tables and its name."""

from service.projections.background.collusion.evidence import COLLUSION
from service.projections.background.posting_groups import POSTING_GROUPS
from service.projections.background.projection import Projection, Summary
from service.projections.background.reporting import ACTIVE_PLAYERS, REPORTING
from service.projections.background.rollups import DAYS, MONTHS, STANDINGS

PROJECTIONS = (DAYS, STANDINGS, POSTING_GROUPS, REPORTING)
SUMMARIES = (MONTHS, ACTIVE_PLAYERS, COLLUSION)
ALL: tuple[Projection | Summary, ...] = (*PROJECTIONS, *SUMMARIES)
