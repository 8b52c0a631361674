from datetime import timedelta
from functools import partial
from types import SimpleNamespace

import pytest

from service.access.keys import create_key
from service.simulate.evening import STYLES, Evening
from tests.client import Client, ok
from tests.deploy.programs import grant
from tests.rig import Database, Service


@pytest.fixture(scope="session")
def deployed(postgres, tmp_path_factory):
    """A service that runs as deploy/role.sql's role, after an evening of every style."""
    owner = postgres.database()
    grant(owner)
    grant(owner)
    limited = Database(owner.url.replace("//postgres@", "//chan_ledger_service@"))
    service = Service(limited, tmp_path_factory.mktemp("deployed") / "serve.log")
    try:
        key = owner.run(partial(create_key, name="admin", role="admin", lasts=timedelta(days=1)))
        with Client(service.url, key) as api:
            for style in STYLES:
                bots = Evening(style, style, seed=2, mischief=0.5)
                rounds = [bots.open(), *(bots.round() for _ in range(12)), bots.close()]
                api.play(style, [item for recorded in rounds for item in recorded])
            api.transfer("withdrawal", player="nobody", amount=1)
            gift = ok(api.transfer("adjustment", player="an", amount=1, reason="A gift"))
            api.deposit("rich", 9, provider="bank", reference="FT1")
            api.transfer("withdrawal", player="rich", amount=1, pending=True)
            api.transfer("withdrawal", id="w", player="rich", amount=1, pending=True)
            ok(api.transfer("cancel", transfer="w"))
            ok(api.post("/v1/players/rich/profile", json={"name": "Phú"}))
            ok(api.control("freeze", player="rich", reason="A suspect"))
            ok(api.control("policy", policy={"funds": {"cup": {}}, "gifts": True}))
            ends = {"from": {"player": "an"}, "to": {"player": "rich"}}
            ok(api.transfer("send", **ends, amount=1, reason="Lì xì"))
            ok(api.transfer("payout", amount=1, to_fund="cup", reason="A jackpot"))
            with Client(service.url, owner.key("finance")) as finance:
                ok(finance.control("review", entry=gift["entry"], reason="Agreed"))
            yield SimpleNamespace(owner=owner, limited=limited, service=service, api=api)
    finally:
        service.stop()
    assert '"level":"error"' not in service.log
