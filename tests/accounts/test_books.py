"""Every report, on a ledger with held money, debts, bonuses, payouts, controls and waits."""

from datetime import UTC, datetime, timedelta

import pytest

from domain.ledger.accounts import ACCOUNTS
from domain.ledger.transfers import Withdrawal
from service.projections.background.rollups import MOVEMENT_OF
from service.simulate.evening import Evening
from service.store.rows import MOVEMENTS
from tests.client import ok, part_of
from tests.finance.past import deposit, transfer_entry, write_past
from tests.finance.plain_sums import postings, total
from tests.finance.reading import download
from tests.rig import serving

PAST, LATER = "2020-03-01", "2020-03-02"


@pytest.fixture(scope="module")
def books(postgres, tmp_path_factory):
    def pending(name, when):
        return transfer_entry(Withdrawal(name, "an", 100, pending=True), when, "cashier")

    past = [
        deposit(f"{PAST}T10:00+07:00", "an", 9_000),
        pending("old", datetime.fromisoformat(f"{PAST}T23:00+07:00")),
        pending("older", datetime.fromisoformat(f"{PAST}T23:30+07:00")),
        pending("recent", datetime.now(UTC) - timedelta(hours=23)),
    ]
    with serving(write_past(postgres.database(), past), tmp_path_factory) as service:
        api, evening = service.api, Evening("t", "chan-reported", seed=1)
        ok(api.transfer("opening", player="binh", amount=-700))
        api.play("t", evening.open() + [item for _ in range(8) for item in evening.round()])
        ok(api.transfer("bonus", player="binh", amount=200, reason="Tết"))
        ok(api.transfer("opening", player="chi", amount=4_000))
        ok(api.transfer("withdrawal", id="paid", player="chi", amount=900, pending=True))
        ok(api.control("freeze", player="chi", reason="a complaint"))
        ok(api.transfer("confirm", transfer="paid"))
        ok(api.transfer("payout", id="payout", amount=10, reason="rent"))
        ok(api.transfer("reversal", transfer="payout", reason="too soon"))
        ok(api.transfer("payout", amount=20, reason="rent"))
        ok(api.control("open", player="Ân"))
        ok(api.control("policy", policy={"approval_over": {"VND": 1}}))
        api.transfer("adjustment", player="an", amount=77, reason="waits")
        api.transfer("adjustment", id="approved", player="an", amount=5, reason="goodwill")
        ok(service.client("finance").control("approve", transfer="approved"))
        ok(api.control("policy", policy={"approval_over": None}))
        yield service


@pytest.mark.parametrize("days", [{}, {"day": PAST}, {"from_": LATER}])
def test_the_general_ledger_is_the_postings_and_ties_to_the_trial_balance(books, days):
    api = books.api
    ledger = api.read("/v1/reports/general-ledger", **days)
    before, during = (
        api.every("/v1/entries", through=ledger["after"]),
        api.every("/v1/entries", **days),
    )

    def line(account):
        amounts = [posting["amount"] for posting in postings(during, account=[account])]
        return {
            "account": account,
            "opening": total(before, account=[account]),
            "debit": -sum(amount for amount in amounts if amount < 0),
            "credit": sum(amount for amount in amounts if amount > 0),
            "closing": total(before + during, account=[account]),
        }

    assert ledger["items"] == list(map(line, ACCOUNTS))
    assert ledger["debit"] == ledger["credit"] > 0
    trial = api.read("/v1/reports/trial-balance", as_of=during[-1]["recorded_at"])["accounts"]
    assert {x["account"]: x["closing"] for x in ledger["items"]} == trial
    rows = download(api, "/v1/reports/general-ledger", "csv", **days)
    assert [int(row["credit"]) for row in rows[:-2]] == [
        *(x["credit"] for x in ledger["items"]),
        ledger["credit"],
    ]


def test_debts_stand_apart_and_the_balances_tie(books):
    api = books.api
    ledger, trial = (api.read(f"/v1/reports/{r}") for r in ("general-ledger", "trial-balance"))
    *rows, last = download(api, "/v1/balances", "xlsx")

    assert ledger["debts"] == {"opening": 0, "closing": 500}
    in_credit = sum(max(0, row["total"].value) for row in rows)
    assert ledger["owed"]["closing"] == in_credit + trial["accounts"]["pot"]
    for column, account in {"wallet": "wallet", "in_play": "stack", "held": "held"}.items():
        assert last[column].value == trial["accounts"][account]
    assert last["held"].value == 300
    listed = download(api, "/v1/reports/trial-balance", "csv")
    assert {x["account"]: int(x["balance"]) for x in listed} == trial["accounts"] | {"total": 0}


def test_the_daily_report_and_statements_add_up_and_each_figure_has_its_entries(books):
    api = books.api
    report = api.read("/v1/reports/daily", from_=LATER)

    for figures in (report["total"], *report["items"]):
        assert figures["opening"] + sum(figures[m] for m in MOVEMENTS) == figures["closing"]
    for figure, amount in report["total"].items():
        assert sum(x[figure] for x in report["items"]) == amount
    assert set(MOVEMENT_OF.values()) == set(MOVEMENTS)
    for movement in MOVEMENTS:
        rows = download(
            api, "/v1/entries", "csv", from_=LATER, currency="VND", movement=movement, total="true"
        )
        assert int(rows[-1]["counted"]) == report["total"][movement], movement
    for figures in report["items"]:
        statement = api.read(f"/v1/players/{figures['player']}/statement", from_=LATER)
        assert (statement["opening"], statement["closing"]) == (
            figures["opening"],
            figures["closing"],
        )
    assert report["total"]["fees"] == -api.read("/v1/reports/fees")["total"]
    assert download(api, "/v1/players/an/statement", "csv")[-2]["held"] == "300"


def test_an_account_with_no_money_is_listed_from_its_opening_and_is_not_active(books):
    def listed(**query):
        return [x["player"] for x in books.api.every("/v1/reports/daily", prefix="Â", **query)]

    assert (listed(), listed(active="true"), listed(day=PAST)) == (["Ân"], [], [])


def test_what_awaits_approval_is_in_no_sum(books):
    rows = [row for row in download(books.api, "/v1/entries", "csv") if row["note"] == "waits"]

    assert [(row["amount"], row["proposed"]) for row in rows] == [("", "77"), ("", "-77")]


def test_a_checkpoint_can_be_taken_for_a_time_past(books):
    def at(moment):
        return books.api.read("/v1/checkpoint", as_of=moment)

    assert at(f"{PAST}T23:00:00+07:00") == {
        "entry": 2,
        "hash": books.api.read("/v1/entries/2")["hash"],
    }
    assert at("2000-01-01T00:00:00Z") == {"entry": 0, "hash": "0" * 64}


def test_the_new_exceptions_are_listed_until_they_are_reviewed(books):
    def listed(**query):
        return books.api.every("/v1/reports/exceptions", limit=1, **query)

    found = listed()
    expected = [
        {"kind": "stale_withdrawal", "transfer": "old", "player": "an", "amount": -100},
        {"kind": "stale_withdrawal", "transfer": "older"},
        {"kind": "custom_fees", "table": "t"},
        {"kind": "late_opening", "player": "chi", "amount": 4_000},
        {"kind": "paid_while_frozen", "player": "chi", "amount": -900},
        {"kind": "reversal", "player": None, "reason": "too soon"},
        {"kind": "lookalike", "player": "Ân"},
        {"kind": "adjustment", "amount": 5, "approved_by": "finance"},
        {"kind": "approval_changed", "currency": "XXX"},
    ]
    assert part_of(found, expected) == expected
    assert listed(order="newest_first") == found[::-1]
    assert listed(currency="MYR") == found[-1:]
    assert listed(day=PAST) == []
    assert listed(day="2021-01-01") == found[:2]

    for finding in (found[0], found[-1]):
        ok(books.client("finance").control("review", entry=finding["entry"], reason="agreed"))

    assert listed(status="open") == found[1:-1]
    assert [
        (x["kind"], x["reviewed_by"], x["review_reason"]) for x in listed(status="reviewed")
    ] == [
        ("stale_withdrawal", "finance", "agreed"),
        ("approval_changed", "finance", "agreed"),
    ]
    rows = download(books.api, "/v1/reports/exceptions", "csv")
    assert [row["status"] for row in rows] == ["reviewed", *["open"] * 7, "reviewed"]
    assert rows[0]["amount"] == "-100"
