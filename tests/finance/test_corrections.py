"""What finance finds in the exceptions report, and how it puts things right."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from service.queries.reports.findings import KINDS
from service.simulate.evening import Evening
from tests.api.scenes import Table, win
from tests.client import numbered, ok, unique
from tests.finance.past import fall_silent

EXCEPTIONS = "/v1/reports/exceptions"
STOP = {"type": "stop_refereeing", "reason": "a card fell"}

# The tests of accounts, rescues and recovery bring these about.
OF_ACCOUNTS = {"approval_changed", "late_opening", "lookalike", "paid_while_frozen", "rescue"}
OF_ACCOUNTS |= {"stale_withdrawal", "recovered", "clock_corrected"}


def showdown(table):
    first, second = (
        {"places": dict.fromkeys(("front", "middle", "back"), place)} for place in (1, 2)
    )
    return {"type": "showdown", "hands": {table.an: first, table.binh: second}}


def last_entry(table):
    return table.api.every("/v1/entries", table=table.id)[-1]["entry"]


def reversal(client, entry):
    return client.transfer("reversal", entry=entry, reason="settled in error")


def race(*calls):
    with ThreadPoolExecutor(len(calls)) as threads:
        replies = [threads.submit(call) for call in calls]
    return [reply.result().json().get("code", "done") for reply in replies]


def test_of_reversals_raced_across_two_instances_only_one_is_paid(shared, twin):
    clients = [service.client("finance") for service in (shared, twin)] * 3
    for _ in range(5):
        player = unique("an")
        shared.api.deposit(player, 1_000)
        entry = shared.api.deposit(player, 100)["entry"]
        outcomes = race(*(lambda c=client, e=entry: reversal(c, e) for client in clients))
        assert sorted(outcomes) == ["already_undone"] * 5 + ["done"]
        assert shared.api.balance(player)["wallet"] == 1_000


def test_a_round_raced_by_a_reversal_and_a_correction_is_taken_back_once(shared, twin):
    finance = twin.client("finance")
    for turn in range(10):
        table = Table(shared.api, "capsa")
        table.post(showdown(table))
        entry = last_entry(table)
        shared.api.deposit(table.an, 50_000)
        calls = [
            lambda e=entry: reversal(finance, e),
            lambda t=table: t.offer({"type": "delete_round", "round": 1}),
        ]
        outcomes = race(*(calls if turn % 2 else calls[::-1]))
        assert sorted(outcomes) in (["already_undone", "done"], ["done", "round_reversed"])
        assert table.totals() == [150_000, 100_000]


def test_finance_finds_an_abandoned_table_voids_its_round_and_closes_it(shared, api):
    finance, table = shared.client("finance"), Table(shared.client("game"), cashier=api)
    table.post({"type": "deal"})

    def stale(**query):
        found = finance.every(EXCEPTIONS, kind="stale_table", **query)
        return [finding for finding in found if finding["table"] == table.id]

    fall_silent(shared.database, table.id, 9)
    assert not stale()
    fall_silent(shared.database, table.id, 60)
    now = datetime.now(UTC)
    assert not stale(to=(now - timedelta(minutes=55)).isoformat())
    assert not stale(from_=(now + timedelta(hours=1)).isoformat())
    [finding] = stale(from_=(now - timedelta(minutes=5)).isoformat())
    rescue = [{"type": "void", "reason": "the game server is gone"}, {"type": "close"}]
    ok(finance.events(table.id, numbered(rescue, finding["seq"] + 1)))
    assert not stale()
    assert [api.balance(player)["wallet"] for player in table.players] == [100_000] * 2
    void = finance.every(EXCEPTIONS, kind="void")[-1]
    assert (void["table"], void["posted_by"]) == (table.id, "finance")


@pytest.fixture(scope="module")
def troubles(shared):
    """One exception of each kind, or more, and the entry before the first of them."""
    api = shared.api
    after = api.read("/v1/checkpoint")["entry"]
    chan = Table(api, stake=6_000, rules={"fees": [{"from_stake": 0, "bps": 250}]})
    chan.post({"type": "deal"}, {"type": "void", "reason": "misdeal"})
    chan.post(*win(chan.an)[:-1], {"type": "round_result", "expect": {chan.an: 1}})
    capsa = Table(api, "capsa")
    capsa.post(showdown(capsa), {"type": "undo"})
    refereed = Evening(unique("table"), "chan-refereed", seed=1, mischief=0)
    api.play(refereed.table_id, refereed.open())
    deal = next(event for event in refereed.round() if event.type == "deal")
    ok(api.events(refereed.table_id, [deal, {"seq": deal.seq + 1, **STOP}]))
    adjusted = ok(api.transfer("adjustment", player=chan.an, amount=7, reason="goodwill"))
    ok(reversal(api, adjusted["entry"]))
    for table in (chan, capsa):
        fall_silent(shared.database, table.id, 11)
    return after


def test_every_kind_of_exception_is_reported_with_what_is_at_stake(api, troubles):
    found = {finding["kind"]: finding for finding in api.every(EXCEPTIONS, after=troubles)}
    assert set(found) == set(KINDS) - OF_ACCOUNTS
    assert found["shortfall"]["amount"] == 20_000
    assert found["shortfall"]["entry"] == found["mismatch"]["entry"]
    assert found["custom_fees"]["fee_bps"] == 250
    assert found["void"]["reason"] == "misdeal"
    assert (found["adjustment"]["amount"], found["adjustment"]["reason"]) == (7, "goodwill")
    assert found["reversal"]["undoes"] == found["adjustment"]["entry"]
    assert found["reversal"]["net"] == {found["adjustment"]["player"]: -7}


@pytest.mark.parametrize("order", ["oldest_first", "newest_first"])
@pytest.mark.parametrize("limit", [1, 2, 3])
def test_pages_of_exceptions_neither_repeat_nor_skip(api, troubles, order, limit):
    whole = api.read(EXCEPTIONS, after=troubles, order=order)["items"]
    assert api.every(EXCEPTIONS, after=troubles, order=order, limit=limit) == whole
    assert whole[0 if order == "newest_first" else -1]["kind"] == "stale_table"


def test_exceptions_are_filtered_by_kind_and_currency(api, troubles):
    found = api.every(EXCEPTIONS, after=troubles, kind=["shortfall", "void"])
    assert [finding["kind"] for finding in found] == ["void", "shortfall"]
    assert api.every(EXCEPTIONS, after=troubles, currency="NOTHING") == []


def test_a_mismatch_sets_the_whole_round_against_what_was_expected(api):
    table = Table(api)
    deal, *claim, result = win(table.an)
    nhai = {"type": "nhai", "player": table.an, "card": "2m"}
    expected = {table.an: 19_000, table.binh: -20_000}
    table.post(deal, nhai, *claim, result | {"expect": expected})

    finding = api.every(EXCEPTIONS, kind="mismatch")[-1]

    assert finding["expected"] == expected
    assert finding["net"] == {table.an: 18_000, table.binh: -21_000}
