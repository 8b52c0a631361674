"""Who is feeding whom."""

from litestar import get

from domain.collusion.signs import Sign
from domain.text import Id
from service.console.languages import N_
from service.console.pages import HtmlResponse
from service.console.views.filters import PAGE_SIZE
from service.console.views.reports import scope_of
from service.console.visits import Visit
from service.queries.reports.collusion.report import USUAL_DAYS, CollusionQuery, collusion

SIGNS: dict[Sign, str] = {
    "bao": N_("Báo, paying for the table"),
    "wrong_call": N_("Wrong call or ù"),
    "bo_u": N_("Ruled as bỏ ù"),
    "fed_chiu_u": N_("Put down the card for a chíu ù"),
    "win_let_go": N_("Let a win go"),
    "foul": N_("Fouled the hand"),
}
# About one honest pair in a thousand reaches this score.
HIGH_SCORE = 3


@get("/reports/collusion")
async def pairs(visit: Visit) -> HtmlResponse:
    scope = await scope_of(visit, usually=USUAL_DAYS, player=Id, opponent=Id)
    narrowed = scope["narrowed"]
    narrowed["opponent"] = narrowed["player"] and narrowed["opponent"]
    query = CollusionQuery(
        currency=scope["currency"],
        limit=PAGE_SIZE,
        **narrowed,
        **scope["days"].moments(visit.ledger.zone),
    )
    report = await collusion(visit.database, query)
    await visit.learn_names(p for pair in report.items for p in (pair.loser, pair.winner))
    await visit.learn_names(short.player for short in report.short_stacks)
    await visit.learn_names(p for gifts in report.gifts for p in (gifts.giver, gifts.receiver))
    return visit.page(
        "reports/collusion.html", report=report, signs=SIGNS, high_score=HIGH_SCORE, **scope
    )
