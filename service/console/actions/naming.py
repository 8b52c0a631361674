"""Setting or erasing a display name. It is kept outside the journal, so it makes no entry."""

import msgspec
from litestar import route

from domain.text import Id
from service.console.actions.flow import Preview, act
from service.console.actions.form import Form
from service.console.pages import HtmlResponse
from service.console.templating import url
from service.console.views.filters import currency_asked
from service.console.visits import Visit
from service.contract.decoding import decode
from service.queries.balances import check_known
from service.queries.names import Profile, set_profile

_profiles = msgspec.json.Decoder(Profile)


@route("/name", http_method=["GET", "POST"])
async def rename(visit: Visit) -> HtmlResponse:
    visit.caller.require("set up accounts")
    player, (currency, _) = visit.needs("player", Id), await currency_asked(visit)
    await check_known(visit.database, player)
    await visit.learn_names([player])

    async def preview(form: Form) -> Preview:
        request = msgspec.json.encode({"name": form.text("name") or None})
        return Preview(request.decode(), details=decode(_profiles, request).name)

    async def confirm(visit: Visit, request: bytes) -> str:
        await set_profile(visit.database, visit.caller, player, decode(_profiles, request))
        return url("/player", id=player, currency=currency)

    initial = {"name": visit.display_names.get(player, "")}
    return await act(
        visit, "actions/name.html", preview, confirm, None, initial, currency=currency, who=player
    )
