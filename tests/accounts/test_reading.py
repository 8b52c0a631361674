"""Reading accounts and transfers, and who may see what."""

import json

from prometheus_client.parser import text_string_to_metric_families

from tests.accounts.given import join
from tests.client import ok, part_of, refused, unique
from tests.finance.reading import download, following, head_of, own_currency, take


def test_a_player_has_a_status_limits_allowances_and_a_history(api, an, hall):
    limit = {"player": an, "kind": "deposit", "period": "month"}
    ok(api.control("limit", **limit, amount=150_000))
    ok(api.control("limit", **limit, amount=900_000))
    ok(api.control("limit", player=an, kind="loss", period="month", amount=70, currency="MYR"))
    ok(api.control("allow", player=an, host="hall", amount=50_000))
    ok(join(hall, an, buy_in=20_000))
    ok(api.control("exclude", player=an))
    ok(api.control("freeze", player=an, reason="a complaint"))

    account = api.read(f"/v1/players/{an}", limit=4)
    rest = api.read(f"/v1/players/{an}", cursor=account["next"])

    expected = {
        "status": "frozen",
        "restrictions": ["frozen", "excluded"],
        "limits": [
            {"kind": "deposit", "amount": 150_000, "left": 50_000, "changes_to": 900_000},
            {"kind": "loss", "currency": "MYR", "left": 70, "changes_at": None},
        ],
        "allowances": [{"host": "hall", "amount": 30_000}],
    }
    assert part_of(account, expected) == expected
    history = account["history"] + rest["history"]
    assert [x["type"] for x in history] == ["freeze", "exclude", "allow", *["limit"] * 3]
    assert (history[0]["reason"], history[0]["posted_by"]) == ("a complaint", "admin")
    theirs = api.every("/v1/entries", player=an, order="newest_first", limit=2)
    assert [x for x in theirs if "control" in x] == history
    refused(api.get(f"/v1/players/{unique('nobody')}"), 404, "not_found")


def test_a_transfer_has_each_status_in_turn(room):
    api, other, coin = room.api, room.client("finance"), own_currency(room.api)
    ok(api.control("policy", policy={"approval_over": {coin: 10}}))
    money = {"player": unique("an"), "currency": coin}

    def post(kind, **fields):
        return api.transfer(kind, **fields).json()["id"]

    def read(transfer):
        return room.client("cashier").read(f"/v1/transfers/{transfer}")

    def waiting(**query):
        return [x["id"] for x in api.every("/v1/transfers", currency=coin, limit=2, **query)]

    deposit = post("deposit", **money, amount=100, provider="momo", reference="M1")
    paid, cancelled, returned = (post("withdrawal", **money, amount=5, pending=True) for _ in "123")
    approved, rejected = (post("bonus", **money, amount=11, reason="Tết") for _ in "12")
    api.transfer("withdrawal", id="too-much", **money, amount=1_000)
    assert waiting(status="pending") == [paid, cancelled, returned]
    assert waiting(status="awaiting_approval") == [approved, rejected]
    assert waiting(order="newest_first") == [rejected, approved, returned, cancelled, paid]
    assert [read(each)["status"] for each in (paid, approved)] == ["pending", "awaiting_approval"]
    assert api.read(f"/v1/entries/{read(approved)['entry']}")["proposed"][0]["amount"] == 11
    families = text_string_to_metric_families(api.get("/metrics").text)
    served = {(s.name, s.labels.get("status")): s.value for f in families for s in f.samples}
    assert served["chan_ledger_waiting", "pending"] == 3
    assert 0 < served["chan_ledger_waiting_oldest_seconds", "awaiting_approval"] < 600

    confirm = post("confirm", transfer=paid, reference="FT1")
    post("cancel", transfer=cancelled)
    post("confirm", transfer=returned)
    post("reversal", transfer=returned, reason="the bank sent it back")
    approval = ok(other.control("approve", transfer=approved))["id"]
    ok(other.control("reject", transfer=rejected))

    expected = {
        deposit: {"status": "posted", "amount": 100, "provider": "momo", "reference": "M1"},
        paid: {"status": "confirmed", "reference": "FT1"},
        confirm: {"status": "posted", "amount": 5, **money},
        cancelled: {"status": "cancelled"},
        returned: {"status": "reversed"},
        approved: {"status": "posted", "posted_by": "admin", "approved_by": "finance"},
        rejected: {"status": "rejected", "postings": []},
        "too-much": {"status": "refused", "refusal": {"code": "insufficient_funds"}},
    }
    assert {each: part_of(read(each), shown) for each, shown in expected.items()} == expected
    assert waiting() == []
    post("reversal", transfer=deposit, reason="a chargeback", allow_debt=True)
    [reversal] = waiting()
    ok(other.control("approve", transfer=reversal))
    assert read(deposit)["status"] == "reversed"
    for unknown in ("never-posted", approval):
        refused(api.get(f"/v1/transfers/{unknown}"), 404, "not_found")


def test_a_dashboard_learns_nothing_of_a_control_but_that_it_exists(shared):
    api, dashboard, coin = shared.api, shared.client("dashboard"), own_currency(shared.api)
    cashier, player, after = shared.client("cashier", "secret-name"), unique("an"), head_of(api)
    opened = ok(cashier.control("open", id=unique("secret"), player=player, currency=coin))
    ok(cashier.control("open", player=player.upper(), reason="secret"))
    money = {"player": player, "amount": 5, "currency": coin}
    ok(api.transfer("deposit", **money, provider="secret", reference=unique("secret")))
    pending = ok(api.transfer("withdrawal", **money, pending=True))
    ok(api.control("freeze", player=player, reason="secret"))
    ok(api.transfer("confirm", transfer=pending["id"], reference="secret"))
    in_full = api.every("/v1/entries", after=after)

    seen = dashboard.every("/v1/entries", after=after)

    assert [x["type"] for x in seen] == [
        *("control", "control", "deposit", "withdrawal", "control", "confirm")
    ]
    place = {name: in_full[0][name] for name in ("entry", "recorded_at", "hash")}
    blank = {"currency": "XXX", "type": "control", "posted_by": "", "postings": []}
    assert seen[0] == dashboard.read(f"/v1/entries/{after + 1}") == place | blank | {"hidden": True}
    assert in_full[-1]["flags"] == ["paid_while_frozen"]
    for shown in (seen, download(dashboard, "/v1/entries", "csv", after=after)):
        assert not [w for w in ("secret", "fro", "freeze", "lookalike") if w in json.dumps(shown)]
    assert download(api, "/v1/entries", "csv", after=after)[0]["player"] == player
    filters = {"transfer": opened["id"], "key": in_full[0]["key"], "player": player}
    for query in (*({name: value} for name, value in filters.items()), {"currency": coin}):
        assert api.every("/v1/entries", after=after, **query)[0] == in_full[0]
        assert all(x["postings"] for x in dashboard.every("/v1/entries", after=after, **query))
    assert dashboard.every("/v1/entries", currency="XXX") == []
    with following(dashboard, after=after) as lines:
        assert take(lines, 6) == seen
    with following(api, after=after) as lines:
        assert take(lines, 6) == in_full
    with following(dashboard, after=after, currency=coin) as lines:
        assert take(lines, 1) == [seen[2]]
        ok(api.control("open", player=unique("binh"), currency=coin))
        api.deposit(player, 1, currency=coin)
        assert [x["type"] for x in take(lines, 3)] == ["withdrawal", "confirm", "deposit"]


def test_two_keys_of_one_name_are_told_apart(shared, an, hall):
    ok(shared.api.control("allow", player=an, host="hall", amount=20_000))
    mine = ok(join(hall, an))
    other = ok(join(shared.client("game", "hall"), an, buy_in=20_000))

    [key] = {x["key"] for x in hall.every(f"/v1/tables/{mine['table']}/events")}

    assert hall.every(f"/v1/tables/{other['table']}/events")[0]["key"] != key
    for query in ({"player": an}, {"after": mine["entries"][0] - 1}):
        assert [x["entry"] for x in shared.api.every("/v1/entries", key=key, **query)] == mine[
            "entries"
        ]
