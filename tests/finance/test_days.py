"""Reports on a ledger with a past, in a zone whose clocks change at midnight."""

import pytest

from tests.client import refused
from tests.finance.past import adjustment, buy_in, deposit, win, write_past
from tests.finance.reading import download
from tests.rig import serving

# In 2024 Havana skipped from 00:00 to 01:00 on 10 March, and went back from 01:00 on 3 November.
ZONE = "America/Havana"
DAILY, FEES = "/v1/reports/daily", "/v1/reports/fees"
MOVEMENTS = [
    "deposits",
    "withdrawals",
    "won",
    "lost",
    "pot",
    "fees",
    "adjustments",
    "bonuses",
    "carried_over",
    "sent",
]


@pytest.fixture(scope="module")
def api(postgres, tmp_path_factory):
    past = [
        deposit("2024-03-09T12:00:00-05:00", "an", 100_000),
        deposit("2024-03-09T12:00:01-05:00", "binh", 50_000),
        buy_in("2024-03-09T23:00:00-05:00", "an", 60_000),
        buy_in("2024-03-09T23:00:01-05:00", "binh", 50_000),
        win("2024-03-09T23:59:59.999999-05:00", "an", "binh", 2_000),
        win("2024-03-10T01:00:00-04:00", "binh", "an", 4_000),
        win("2024-03-10T12:00:00-04:00", "binh", "an", 1_000, bps=300),
        win("2024-03-10T23:59:59.999999-04:00", "binh", "an", 1_000, game="capsa", bps=100),
        deposit("2024-03-11T00:00:00-04:00", "chi", 7),
        deposit("2024-03-11T00:00:01-04:00", "chi", 5, currency="MYR"),
        adjustment("2024-11-02T23:59:59-04:00", "chi", 1, "before"),
        adjustment("2024-11-03T00:30:00-04:00", "chi", 10, "the first half past midnight"),
        adjustment("2024-11-03T00:30:00-05:00", "chi", 100, "the second"),
        adjustment("2024-11-03T23:30:00-05:00", "chi", 1_000, "the 25th hour"),
        adjustment("2024-11-04T00:00:00-05:00", "chi", 10_000, "after"),
    ]
    database = write_past(postgres.database(), past, ZONE)
    with serving(database, tmp_path_factory, zone=ZONE) as service:
        yield service.api


def by_player(report):
    return {line["player"]: line for line in report["items"]}


def test_a_day_ends_at_its_last_microsecond_with_money_still_in_play(api):
    report = api.read(DAILY, day="2024-03-09")
    assert (report["zone"], report["after"], report["through"]) == (ZONE, 0, 5)
    assert report["total"] == {
        **dict.fromkeys(MOVEMENTS, 0),
        "opening": 0,
        "deposits": 150_000,
        "won": 2_000,
        "lost": -2_000,
        "fees": -100,
        "closing": 149_900,
        "opening_in_play": 0,
        "closing_in_play": 109_900,
    }


def test_a_day_with_no_midnight_starts_when_the_clocks_go_forward(api):
    binh = by_player(api.read(DAILY, day="2024-03-10"))["binh"]
    assert (binh["opening"], binh["won"], binh["fees"]) == (48_000, 6_000, -240)
    assert (binh["opening_in_play"], binh["closing"]) == (48_000, 53_760)


def test_a_day_with_two_midnights_has_twenty_five_hours(api):
    assert api.read(DAILY, day="2024-11-03")["total"]["adjustments"] == 1_110
    statement = api.read("/v1/players/chi/statement", day="2024-11-03")
    assert (statement["opening"], statement["closing"]) == (8, 1_118)
    found = api.read("/v1/reports/exceptions", from_="2024-11-03", to="2024-11-04")["items"]
    assert [finding["amount"] for finding in found] == [10, 100, 1_000]


@pytest.mark.parametrize("month, days", [("03", range(8, 14)), ("11", range(1, 7))])
def test_each_day_adds_up_and_opens_where_the_last_one_closed(api, month, days):
    closed = None
    for day in days:
        report = api.read(DAILY, day=f"2024-{month}-{day:02}")
        for line in (report["total"], *report["items"]):
            assert line["opening"] + sum(line[name] for name in MOVEMENTS) == line["closing"]
        for name, total in report["total"].items():
            assert total == sum(line[name] for line in report["items"])
        assert closed in (None, report["total"]["opening"])
        closed = report["total"]["closing"]


def test_on_an_empty_day_players_keep_their_balances(api):
    lines = api.every(DAILY, day="2024-06-01", limit=1)
    assert {line["player"]: line["closing"] for line in lines} == {
        "an": 95_900,
        "binh": 53_760,
        "chi": 7,
    }
    assert not any(line[name] for line in lines for name in MOVEMENTS)


def test_a_player_is_listed_from_the_day_of_their_first_entry(api):
    assert list(by_player(api.read(DAILY, day="2024-03-10"))) == ["an", "binh"]
    assert list(by_player(api.read(DAILY, day="2024-03-11"))) == ["an", "binh", "chi"]


@pytest.mark.parametrize("only", [{"active": True}, {"player": "chi"}, {"prefix": "c"}])
def test_listing_fewer_players_leaves_the_total_whole(api, only):
    report = api.read(DAILY, day="2024-03-11", **only)
    assert list(by_player(report)) == ["chi"]
    assert report["total"] == api.read(DAILY, day="2024-03-11")["total"]


def test_a_range_of_days_leaves_out_its_to(api):
    assert api.read(DAILY, from_="2024-03-09", to="2024-03-11")["total"]["deposits"] == 150_000
    assert api.read(DAILY, from_="2024-03-10")["total"]["deposits"] == 7
    assert api.read(DAILY, to="2024-03-12", currency="MYR")["total"]["closing"] == 5


def test_fees_are_by_day_game_and_rate_and_each_leads_to_its_entries(api):
    lines = api.every(FEES, limit=1)
    assert [tuple(line.values()) for line in lines] == [
        ("2024-03-09", "chan", 500, 100),
        ("2024-03-10", "capsa", 100, 10),
        ("2024-03-10", "chan", 300, 30),
        ("2024-03-10", "chan", 500, 200),
    ]
    assert api.read(FEES, day="2024-03-10", game="chan", limit=1)["total"] == 230
    for line in lines:
        [entry] = api.every("/v1/entries", day=line["day"], game=line["game"], fee_bps=line["bps"])
        assert entry["postings"][-1]["amount"] == line["fees"]


def test_spreadsheets_give_times_in_the_ledgers_zone(api):
    path = "/v1/players/chi/statement"
    assert [row["recorded_at"] for row in download(api, path, "csv", day="2024-11-03")][1:3] == [
        "2024-11-03T00:30:00.000000-04:00",
        "2024-11-03T00:30:00.000000-05:00",
    ]
    last = download(api, path, "xlsx", day="2024-11-03")[-2]["recorded_at"]
    assert last.is_date
    assert last.value.isoformat() == "2024-11-03T23:30:00"


@pytest.mark.parametrize("path", [DAILY, FEES, "/v1/reports/exceptions", "/v1/entries"])
@pytest.mark.parametrize("extension", ["json", "csv", "xlsx"])
def test_the_ends_of_the_calendar_are_days_like_any_other(api, path, extension):
    for name in ("day", "from", "to"):
        for day in ("0001-01-01", "9999-12-31"):
            assert api.get(path, params={name: day, "format": extension}).status_code == 200


@pytest.mark.parametrize(
    "query, field",
    [
        ({"day": "2024-03-09", "to": "2024-03-10"}, "day"),
        ({"from": "2024-03-10", "to": "2024-03-09"}, "to"),
        ({"day": "2024-02-30"}, "day"),
        ({"format": "pdf"}, "format"),
        ({"cursor": "WzFd"}, "cursor"),
    ],
)
def test_a_report_that_makes_no_sense_is_refused_by_name(api, query, field):
    for path in (DAILY, FEES):
        assert refused(api.get(path, params=query), 400, "invalid_request")["field"] == field
