"""Deposit limits, loss limits and allowances."""

from datetime import UTC, datetime, timedelta

from tests.accounts.given import OPEN, holds, join
from tests.api.scenes import Table, win
from tests.client import numbered, ok, refused, unique
from tests.domain.ledger import Ledger


def limit(api, player, kind, amount, period="month"):
    return ok(api.control("limit", player=player, kind=kind, period=period, amount=amount))


def test_a_deposit_limit_counts_the_periods_deposits_that_stand(api, an):
    limit(api, an, "deposit", 150_000)

    problem = refused(api.transfer("deposit", player=an, amount=50_001), 422, "limit_reached")
    assert "50,000 VND left" in problem["detail"]
    last = api.deposit(an, 50_000)
    ok(api.transfer("withdrawal", player=an, amount=70_000))
    refused(api.transfer("deposit", player=an, amount=1), 422, "limit_reached")
    api.deposit(an, 1, currency="MYR")
    ok(api.transfer("reversal", transfer=last["id"], reason="Bounced"))
    api.deposit(an, 50_000)


def test_a_tighter_limit_holds_at_once_and_a_looser_one_after_a_day():
    ledger = Ledger()
    ledger.post("open", player="an")

    def in_force_after(amount, **wait):
        ledger.post("limit", player="an", kind="loss", period="day", amount=amount)
        ledger.now += timedelta(**wait)
        return [each.at(ledger.now) for each in ledger.books.accounts["an"].limits]

    assert in_force_after(100) == [100]
    assert in_force_after(200, hours=23) == [100]
    assert in_force_after(300, hours=23) == [100]
    assert in_force_after(50, hours=25) == [50]
    assert in_force_after(400, hours=24) == [400]
    assert in_force_after(None, hours=23) == [400]
    assert in_force_after(None, hours=24) == [None]


def test_a_loss_limit_counts_the_net_loss_and_all_that_is_in_play(api):
    table = Table(api)
    table.post(*win(table.an), {"type": "leave", "player": table.binh})
    api.deposit(table.binh, 500_000)
    limit(api, table.binh, "loss", 60_000, "week")

    refused(join(api, table.binh, buy_in=40_001), 422, "limit_reached")
    ok(join(api, table.binh, buy_in=25_000))
    refused(join(api, table.binh, buy_in=15_001), 422, "limit_reached")
    ok(join(api, table.binh, buy_in=15_000))


def test_a_game_key_takes_only_what_the_cashier_has_allowed_it(api, hall, an):
    problem = refused(join(hall, an), 422, "no_allowance")
    assert "allow" in problem["detail"] and "--any-wallet" in problem["detail"]
    ok(api.control("allow", player=an, host="elsewhere", amount=100_000))
    refused(join(hall, an, buy_in=20_000), 422, "no_allowance")

    ok(api.control("allow", player=an, host="hall", amount=90_000))
    ok(api.control("allow", player=an, host="hall", amount=50_000))
    ok(join(hall, an, buy_in=20_000))
    refused(join(hall, an, buy_in=30_001), 422, "no_allowance")
    assert ok(join(hall, an))["stacks"] == {an: 30_000}
    refused(join(hall, an), 422, "no_allowance")
    assert holds(api, an) == (50_000, 50_000, 0)


def test_an_allowance_is_used_up_within_a_request_and_by_a_carried_pot(api, hall, an):
    ok(api.control("allow", player=an, host="hall", amount=40_000))
    sit, leave = {"type": "join", "player": an, "buy_in": 20_000}, {"type": "leave", "player": an}

    for events in ([OPEN, sit, leave, sit, leave, sit], [OPEN | {"pot": {an: 20_001}}, sit]):
        refused(hall.events(unique("table"), numbered(events)), 422, "no_allowance")
    ok(hall.events(unique("table"), numbered([OPEN | {"pot": {an: 20_000}}, sit])))
    refused(join(hall, an), 422, "no_allowance")


def test_an_allowance_expires(api, hall, an):
    gone = (datetime.now(UTC) - timedelta(seconds=1)).isoformat()
    ok(api.control("allow", player=an, host="hall", amount=100_000, expires_at=gone))
    refused(join(hall, an), 422, "no_allowance")


def test_a_new_game_key_takes_after_a_live_one_of_its_name(shared):
    def create(name, *options):
        made = shared.database.command("keys", "create", "--name", name, "--role", "game", *options)
        assert made.returncode == 0, made.stderr

    old, new = unique("old"), unique("new")
    create(old, "--any-wallet")
    create(old)
    create(new)
    keys = shared.database.sql(
        f"select any_wallet from api_keys where name in ('{old}', '{new}') order by id"
    )
    assert [any_wallet for (any_wallet,) in keys] == [True, True, False]
