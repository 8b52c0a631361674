"""What a `join` with no `buy_in` brings under a loss limit."""

from tests.accounts.given import OPEN, holds, join
from tests.accounts.test_limits import limit
from tests.client import numbered, ok, refused, unique


def test_it_brings_what_the_tightest_limit_leaves(api, an):
    limit(api, an, "loss", 70_000, "month")
    limit(api, an, "loss", 60_000, "week")
    ok(join(api, an, buy_in=20_000))

    assert ok(join(api, an))["stacks"] == {an: 40_000}
    refused(join(api, an), 422, "limit_reached")
    assert holds(api, an) == (40_000, 60_000, 0)


def test_a_limit_too_small_to_sit_down_is_named(api, an):
    limit(api, an, "loss", 14_999)
    refused(join(api, an), 422, "limit_reached")


def test_the_allowance_and_the_requests_earlier_events_count_too(api, hall, an):
    limit(api, an, "loss", 50_000)
    ok(api.control("allow", player=an, host="hall", amount=80_000))
    sit, leave = {"type": "join", "player": an}, {"type": "leave", "player": an}

    reply = hall.events(unique("table"), numbered([OPEN | {"pot": {an: 5_000}}, sit]))
    assert ok(reply)["stacks"] == {an: 45_000}
    reply = hall.events(ok(reply)["table"], [leave | {"seq": 3}, sit | {"seq": 4}])
    assert ok(reply)["stacks"] == {an: 30_000}
