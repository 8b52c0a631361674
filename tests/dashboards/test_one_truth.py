"""The views, the series, the reports and the raw entries all agree."""

import json
import re
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from itertools import product
from typing import get_args

import pytest

from service.queries.reports.days import Figures
from service.queries.series import OF_TABLES, Metric
from tests.audit.history import verify
from tests.client import refused
from tests.dashboards.conftest import DAYS, ZONE
from tests.dashboards.manual import ROOT, queries

TODAY = datetime.now(ZONE).date()
FIRST, UNTIL = TODAY - timedelta(days=DAYS + 2), TODAY + timedelta(days=3)


def postings(entries, currency="VND"):
    return [(e, p) for e in entries if e["currency"] == currency for p in e["postings"]]


def sums(pairs):
    found = Counter()
    for key, amount in pairs:
        found[key] += amount
    return found


@pytest.fixture(scope="module")
def tables(months):
    return {table["table"]: table for table in months.service.api.every("/v1/tables")}


@pytest.fixture(scope="module")
def versions(months):
    """Each entry that adds a round to its players' stats or takes one away, with those players."""
    api, seated, stands, found = months.service.api, {}, {}, []
    for table in {e["table"] for e in months.entries if e.get("round")}:
        for played in api.every(f"/v1/tables/{table}/rounds"):
            if played["outcome"] != "void":
                seated[table, played["round"]] = list(played["net"])
    for entry in months.entries:
        key = entry.get("table"), entry.get("round")
        is_first = entry["type"] in ("showdown", "round_result") and key not in stands
        if key in seated and (is_first or entry.get("undoes")):
            now = entry["type"] != "reversal" and outcome_at(api, entry) != "deleted"
            found.append((entry, now - stands.get(key, False), seated[key]))
            stands[key] = now
    return found


def outcome_at(api, entry):
    if not entry.get("undoes"):
        return None
    path = f"/v1/tables/{entry['table']}/events"
    [event] = api.read(path, after=entry["seq"] - 1, limit=1)["items"]
    return re.search(r'"outcome": "(\w+)"', json.dumps(event))[1]


def test_the_history_has_some_of_everything_and_verifies(months):
    types = {entry["type"] for entry in months.entries}
    assert types >= {"amend_round", "delete_round", "undo", "reversal", "void", "correct_clock"}
    assert verify(months.service.database).checkpoint.entry == len(months.entries)
    last = len(months.entries)
    assert months.sql("table progress") == [{"entry": last, "last_entry": last}]


def test_the_postings_are_the_journals(months, tables):
    expected = [
        {"entry": e["entry"], "day": str(e["at"].date()), "currency": e["currency"]}
        | {name: p.get(name) for name in ("account", "player", "fund", "reason", "amount")}
        | {"table_id": e.get("table"), "game": e.get("game"), "round": e.get("round")}
        | {"stake": tables[e["table"]]["stake"] if e.get("table") else None}
        for e in months.entries
        for p in e["postings"]
    ]
    columns = ", ".join(expected[0])
    assert months.sql(f"select {columns} from postings order by entry, line") == expected


def test_the_rounds_are_the_tables_own_less_those_that_were_taken_back(months, tables):
    api = months.service.api
    reversed_ = {
        (e["table"], e["round"])
        for e in months.entries
        if e["type"] == "reversal" and e.get("round")
    }
    expected = [
        {"table_id": table, "round": r["round"], "outcome": r["outcome"], "fee": r["fee"]}
        | {name: tables[table][name] for name in ("game", "stake", "currency")}
        for table in sorted(tables)
        for r in api.every(f"/v1/tables/{table}/rounds")
        if r["outcome"] not in ("void", "deleted") and (table, r["round"]) not in reversed_
    ]
    found = months.sql(f"select {', '.join(expected[0])} from rounds order by table_id, round")
    assert found == expected and reversed_
    fees = sum(row["fee"] for row in found if row["currency"] == "VND")
    assert fees == api.read("/v1/reports/fees")["total"]


def test_the_payments_are_what_became_of_the_transfers(months):
    api, names = months.service.api, ("entry", "type", "status", "player", "amount", "provider")
    ids = [e["transfer"] for e in months.entries if e["type"] in ("deposit", "withdrawal")]
    expected = [
        {n: view[n] for n in names} for view in (api.read(f"/v1/transfers/{i}") for i in ids)
    ]
    assert months.sql(f"select {', '.join(names)} from payments order by entry") == expected
    assert len({row["status"] for row in expected}) == 5


def test_balances_open_tables_and_currencies_are_the_apis(months, tables):
    names = ("player", "wallet", "in_play", "held")
    expected = [{n: row[n] for n in names} for row in months.service.api.every("/v1/balances")]
    sql = f"select {', '.join(names)} from balances where currency = 'VND' order by player"
    assert months.sql(sql) == expected
    still_open = {row["table_id"] for row in months.sql("table open_tables")}
    assert still_open == {name for name in tables if tables[name]["status"] == "open"} != set()
    assert months.sql("select decimals from currencies order by currency") == [
        {"decimals": 2},
        {"decimals": 0},
    ]


def test_each_day_is_the_daily_reports_and_the_general_ledgers(months):
    api, figures = months.service.api, ("player", *Figures.__struct_fields__)
    ledger = ("account", "opening", "debit", "credit", "closing")
    by_day = defaultdict(lambda: defaultdict(list))
    for view, names in (("player_days", figures), ("account_days", ledger)):
        sql = f"select day, {', '.join(names)} from {view} where currency = 'VND' order by 2"
        for row in months.sql(sql):
            by_day[row.pop("day")][view].append(row)
    assert len(by_day) > DAYS - 10
    for day, views in by_day.items():
        accounts = api.read("/v1/reports/general-ledger", day=day)["items"]
        assert views["account_days"] == sorted(accounts, key=lambda line: line["account"])
        players = api.every("/v1/reports/daily", day=day, active=True)
        # The view also has those who only played a round in which no money moved.
        still = [row for row in views["player_days"] if row not in players]
        assert [row for row in views["player_days"] if row not in still] == players
        assert all(row in api.every("/v1/reports/daily", day=day) for row in still)


def start_of(step, at):
    if step == "hour":
        return at.replace(minute=0, second=0, microsecond=0).timestamp()
    days_in = {"day": 0, "week": at.weekday(), "month": at.day - 1}[step]
    return datetime.combine(
        at.date() - timedelta(days=days_in), datetime.min.time(), ZONE
    ).timestamp()


def plain_series(entries, versions, tables, metric, step, by, first, until):
    def key(entry):
        return start_of(step, entry["at"]), by and tables[entry["table"]][by]

    def counts(entry):
        return entry["currency"] == "VND" and first <= entry["at"].date() < until

    versions = [version for version in versions if counts(version[0])]
    if metric == "rounds":
        return sums((key(entry), change) for entry, change, _ in versions)
    if metric == "players":
        rounds = sums(((key(e), p), change) for e, change, players in versions for p in players)
        return Counter(place for (place, _), count in rounds.items() if count > 0)
    reason = {"fees": "fee", "bonuses": "bonus"}.get(metric, metric[:-1])
    sign = 1 if metric in ("deposits", "bonuses") else -1
    return sums(
        (key(e), sign * p["amount"])
        for e, p in postings(entries)
        if counts(e) and p["reason"] == reason and p.get("player")
    )


@pytest.mark.parametrize("step", ["hour", "day", "week", "month"])
@pytest.mark.parametrize(
    "days",
    [(FIRST, UNTIL), (FIRST + timedelta(days=20), TODAY - timedelta(days=9))],
    ids=["all", "some"],
)
def test_each_series_is_what_the_entries_add_up_to(months, versions, tables, step, days):
    api, within = months.service.client("dashboard"), {"from": days[0], "to": days[1]}
    metrics = [(m, None) for m in get_args(Metric) if m != "owed"]
    for metric, by in [*metrics, *product(OF_TABLES, ("game", "stake"))]:
        items = api.read(
            "/v1/series", metric=metric, step=step, **within, **{"by": by} if by else {}
        )["items"]
        places = [
            (datetime.fromisoformat(item["start"]).timestamp(), item["group"]) for item in items
        ]
        expected = plain_series(months.entries, versions, tables, metric, step, by, *days)
        assert sums(zip(places, [item["value"] for item in items], strict=True)) == expected, (
            metric,
            by,
        )
        assert places == sorted(set(places)) and any(expected.values())
        if step == "day" and not by:
            assert len(items) == (days[1] - days[0]).days


def test_the_series_are_the_reports_figures(months):
    api = months.service.api

    def by_week(metric):
        within = {"from": FIRST, "to": UNTIL}
        return api.read("/v1/series", metric=metric, step="week", **within)["items"]

    metrics = ("owed", "fees", "deposits", "withdrawals", "bonuses")
    for points in zip(*map(by_week, metrics), strict=True):
        monday = date.fromisoformat(points[0]["start"][:10])
        week = {"from": max(monday, FIRST), "to": min(monday + timedelta(days=7), UNTIL)}
        total = api.read("/v1/reports/daily", **week)["total"]
        assert [point["value"] for point in points] == [
            api.read("/v1/reports/general-ledger", **week)["owed"]["closing"],
            api.read("/v1/reports/fees", **week)["total"],
            *(total["deposits"], -total["withdrawals"], total["bonuses"]),
        ]


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"metric": "profit"}, "metric"),
        ({"step": "minute"}, "step"),
        ({"from": "yesterday"}, "from"),
        ({"to": "2025-01-01"}, "to"),
        ({"by": "player"}, "by"),
        ({"metric": "deposits", "by": "game"}, "by"),
        ({"currency": "đồng"}, "currency"),
        ({"step": "hour", "to": "2027-02-21T17:00:01+10:30"}, "step"),
        ({"step": "month", "from": "0001-01-01", "to": "9999-12-31"}, "step"),
    ],
)
def test_a_series_that_makes_no_sense_names_its_field(months, query, field):
    usual = {"metric": "fees", "step": "day", "from": "2026-01-01", "to": "2026-02-01"}
    reply = months.service.api.get("/v1/series", params=usual | query)
    assert refused(reply, 400, "invalid_request")["field"] == field


def test_the_manuals_queries_give_what_the_entries_do(months, versions, tables):
    api, since = months.service.api, datetime.now(ZONE).date() - timedelta(days=29)
    found = [[tuple(row.values()) for row in months.sql(sql)] for sql in queries().values()]
    by_hour, by_game, owed, losers, providers, retention, lifetime, large, idle = found
    every = postings(months.entries)
    recent = [(e, p) for e, p in every if e["at"].date() >= since]
    assert all(found)

    rounds = defaultdict(list)
    for entry, change, players in versions:
        rounds[entry["table"], entry["round"]].append((entry, change, players))
    taken = sums(
        ((e["table"], e["round"]), p["amount"]) for e, p in every if p["account"] == "fees"
    )
    hours = defaultdict(lambda: [0, set()])
    for key, ((entry, _, players), *_) in rounds.items():
        stands = sum(change for _, change, _ in rounds[key])
        if stands and entry["currency"] == "VND" and entry["at"].date() >= since:
            hour = hours[start_of("hour", entry["at"]), tables[key[0]]["stake"]]
            hour[0] += taken[key]
            hour[1].update(players)
    assert [(datetime.fromisoformat(at).timestamp(), *rest) for at, *rest in by_hour] == sorted(
        (*key, fees, len(players)) for key, (fees, players) in hours.items()
    )

    lines = api.every("/v1/reports/fees", **{"from": since})
    assert {row[:2]: row[2] for row in by_game} == sums(
        ((x["day"], x["game"]), x["fees"]) for x in lines
    )
    for day, amount in owed[::7]:
        ledger = api.read("/v1/reports/general-ledger", day=day)
        assert amount == ledger["owed"]["closing"] - ledger["debts"]["closing"]
    board = api.read("/v1/leaderboard", order="asc", limit=20, **{"from": since})["items"]
    assert losers == [(x["player"], x["net"], x["rounds"]) for x in board if x["net"] < 0]

    made = [
        api.read(f"/v1/transfers/{e['transfer']}") | {"day": str(e["at"].date())}
        for e, p in recent
        if e["type"] in ("deposit", "withdrawal") and p["account"] == "wallet"
    ]
    made = [x for x in made if x["status"] not in ("cancelled", "reversed")]
    deposits = [x for x in made if x["type"] == "deposit"]
    assert {name: amount for name, _, amount in providers} == sums(
        (x["provider"], x["amount"]) for x in deposits
    )
    daily = sums(((x["day"], x["player"], x["type"]), x["amount"]) for x in made)
    assert large == sorted((*key, amount) for key, amount in daily.items() if amount > 20_000_000)

    played = sums(
        ((p, str(e["at"].date().replace(day=1))), n)
        for e, n, players in versions
        if e["currency"] == "VND"
        for p in players
    )
    active = {key for key, n in played.items() if n > 0}
    first = {player: min(m for p, m in active if p == player) for player, _ in active}
    assert {row[:2]: row[2] for row in retention} == Counter((first[p], m) for p, m in active)
    paid = sums(
        (p["player"], -p["amount"]) for _, p in every if p["reason"] == "fee" and p.get("player")
    )
    assert lifetime == sorted(paid.items(), key=lambda x: (-x[1], x[0]))[:20]
    month = api.every("/v1/reports/daily", **{"from": since})
    assert {row[0] for row in idle} == {
        x["player"]
        for x in month
        if min(x["deposits"], -x["withdrawals"]) > 5 * abs(x["won"] - x["lost"])
    }


def test_the_business_dashboard_is_made_of_the_manuals_queries(months):
    panels = json.loads((ROOT / "deploy/monitoring/business.json").read_text())["panels"]
    assert [panel["title"] for panel in panels] == list(queries())
    chosen = "day between $__timeFrom()::timestamptz::date and $__timeTo()::timestamptz::date"
    for panel, sql in zip(panels, queries().values(), strict=True):
        filled = panel["targets"][0]["rawSql"].replace("${currency:sqlstring}", "'VND'")
        assert " ".join(sql.split()) in filled.replace(chosen, "day > current_date - 30")
        for macro, day in (("$__timeFrom()", FIRST), ("$__timeTo()", UNTIL)):
            filled = filled.replace(macro, f"'{day}T00:00:00Z'")
        assert months.sql(filled)
