"""On two instances, each race has one winner, and nobody sees half a batch."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from service.projections.background.runner import SHORT_PAGE
from service.store.log.journal import end_of_batch
from tests.client import ok, unique
from tests.economy.given import bonus, posted, send
from tests.rig import serving

TRIES = 8


@pytest.fixture(scope="module")
def other(service, tmp_path_factory):
    with serving(service.database, tmp_path_factory) as second:
        yield second.api


def race(*calls):
    with ThreadPoolExecutor(len(calls)) as threads:
        replies = [threads.submit(call) for call in calls]
    answers = [reply.result().json() for reply in replies]
    return [answer.get("error", answer).get("code", "ok") for answer in answers]


def test_a_batch_against_a_freeze(room, api, other):
    for _ in range(TRIES):
        api.deposit(player := unique("an"), 100)
        parts = [send(room.shop, player, 5, "XU"), send(player, room.shop, 50)]

        outcome = race(
            lambda parts=parts: api.batch(*parts),
            lambda player=player: other.control("freeze", player=player, reason="x"),
        )

        types = [entry["type"] for entry in api.every("/v1/entries", player=player)]
        assert (outcome, types) in [
            (["ok", "ok"], ["deposit", "send", "send", "freeze"]),
            (["account_frozen", "ok"], ["deposit", "freeze"]),
        ]


def test_two_batches_on_one_fund(room, api, other, an):
    for _ in range(TRIES):
        ok(room.send(an, room.cup, 100))

        def prizes(client):
            return lambda: client.batch(send(room.cup, an, 40), send(room.cup, an, 60))

        assert sorted(race(prizes(api), prizes(other))) == ["insufficient_funds", "ok"]
        assert (room.holds(room.cup), room.holds(an)) == (0, 100_000)


def test_an_approval_against_a_rejection(room, api, other, an):
    lan, approved = room.new_name(over=0), 0
    for turn in range(TRIES):
        posted(
            lan.batch(bonus(an, 1), bonus(an, 2), batch=(batch := unique("b"))), "awaiting_approval"
        )
        first, second = (api, other) if turn % 2 else (other, api)

        outcome = race(
            lambda by=first, batch=batch: by.control("approve", transfer=batch),
            lambda by=second, batch=batch: by.control("reject", transfer=batch),
        )

        assert sorted(outcome) == ["not_awaiting_approval", "ok"]
        approved += outcome[0] == "ok"
        assert room.holds(an) == 100_000 + 3 * approved


def test_no_balance_or_report_shows_half_a_batch(room, api, other, an):
    """Each batch is longer than a step of the reports' projection, and ends where it began."""
    half = SHORT_PAGE * 3 // 4
    batches = [
        [send(*ends, 1) for ends in ((an, room.cup), (room.cup, an)) for _ in range(half)]
        for _ in range(4)
    ]
    seen = set()
    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(lambda: [posted(api.batch(*parts)) for parts in batches])
        while True:
            is_done = writing.done()
            [day] = other.read("/v1/reports/daily", player=an)["items"]
            [fund] = other.every("/v1/funds", **room.cup)
            seen.add((other.balance(an)["wallet"], day["closing"], day["sent"], fund["balance"]))
            if is_done:
                break
    assert writing.result() and seen == {(100_000, 100_000, 0, 0)}


def test_a_projections_step_goes_on_to_the_end_of_a_batch(room, api, an):
    database = room.service.database
    first, _, last = (each["entry"] for each in posted(api.batch(*(bonus(an, 1) for _ in "123"))))

    ends = [database.run(partial(end_of_batch, entry=n)) for n in (first - 1, first, last)]

    assert ends == [first - 1, last, last]
