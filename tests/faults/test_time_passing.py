"""What needs time to pass, with the clocks of the database and the service moved together."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.api.scenes import Table
from tests.browser.given import signed_in
from tests.client import Client, numbered, ok, refused
from tests.faults.test_clocks import ZONE, FakeClock
from tests.nodes import Node
from tests.rig import Postgres


@pytest.fixture
def later(serve):
    """`later(**span)` is the service, started again that long after the beginning."""
    with Node() as node:
        clock, services = FakeClock(node.folder / "clock"), []
        with clock.starting():
            node.start()
        database = Postgres(node.url).database()

        def start(**span):
            if services:
                services[-1].stop()
            clock.set(timedelta(**span))
            with clock.starting():
                services.append(serve(database))
            return services[-1]

        yield start
        services[-1].stop()


def test_a_session_a_limit_an_exclusion_and_a_month_all_end(later):
    service, now = later(), datetime.now(UTC)
    api, cookies = service.api, signed_in(service).cookies
    Table(api).post({"type": "deal"}, {"type": "round_result"})
    for player in ("an", "binh"):
        api.deposit(player, 50_000)
    for amount in (10, 900):
        ok(api.control("limit", player="an", kind="deposit", period="day", amount=amount))
    ok(api.control("exclude", player="binh", until=(now + timedelta(days=1)).isoformat()))
    sealed, day = api.read("/v1/checkpoint"), datetime.now(ZONE).date()
    last = (day.replace(day=28) + timedelta(days=4)).replace(day=1) - timedelta(days=1)
    month = {"first": day.replace(day=1), "last": last}
    assert "has not ended" in signed_in(service).get("/reports/general-ledger", params=month).text

    def is_signed_in(service):
        with Client(service.url) as visitor:
            visitor.cookies = cookies
            return visitor.get("/players").status_code == 200

    def sit(api):
        events = [{"type": "open", "game": "chan", "stake": 1}, {"type": "join", "player": "binh"}]
        return api.events("again", numbered(events))

    service = later(hours=11, minutes=50)
    assert is_signed_in(service)
    refused(service.api.transfer("deposit", player="an", amount=500), 422, "limit_reached")
    refused(sit(service.api), 422, "account_excluded")

    service = later(days=32)
    finance = signed_in(service)
    assert not is_signed_in(service)
    service.api.deposit("an", 900)
    ok(sit(service.api))
    assert service.api.read("/v1/players", status="excluded")["items"] == []
    assert "Excluded" not in finance.get("/player?id=binh").text
    books = finance.get("/reports/general-ledger", params=month).text
    assert f"{sealed['entry']}:{sealed['hash']}" in books
    assert finance.get("/checkpoint", params={"last": last}).json() == sealed
    assert "300,000" in books and "300,900" not in books
