"""Who changed a name, and who is restricted."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

from tests.browser.given import signed_in
from tests.client import ok, refused, unique
from tests.files.samples import as_csv
from tests.rig import wait_until


def test_an_erased_name_stays_erased_and_the_history_says_who_erased_it(shared):
    finance, till = shared.client("finance"), shared.client("cashier", "till")
    an, binh = unique("an"), unique("binh")

    def send_file(currency):
        rows = [["Player", "Balance", "Name"], [an, 5, "Văn An"], [binh, 5, f"Bình {currency}"]]
        query = {"currency": currency}
        return ok(finance.post("/v1/opening-files", content=as_csv(rows), params=query))["id"]

    def rename(name):
        ok(till.post(f"/v1/players/{an}/profile", json={"name": name}))

    first = send_file("VND")
    rename(None)
    rename(None)
    send_file("USD")

    account = finance.read(f"/v1/players/{an}")
    assert (account["name"], finance.read(f"/v1/players/{binh}")["name"]) == (None, "Bình USD")
    assert [(x["change"], x["posted_by"], x["file"]) for x in account["name_history"]] == [
        ("erased", "till", None),
        ("set", "finance", first),
    ]
    with closing(signed_in(shared)) as visitor:
        page = visitor.get("/player", params={"id": an}).text
    assert page.index("Name erased") < page.index("· till") < page.index("Name set")
    assert "Văn An" not in page + str(shared.database.sql("select * from name_changes"))
    rename("An Mới")
    assert finance.read(f"/v1/players/{an}")["name"] == "An Mới"


def test_players_are_listed_under_each_restriction_that_holds_now(shared):
    api, word = shared.api, unique("group").replace("-", "")
    both, thawed, lapsed, closed = players = [f"{word}-{n}" for n in range(4)]
    for player in players:
        ok(api.control("open", player=player))
    for player in (both, thawed):
        ok(api.control("freeze", player=player, reason="a suspect"))
    ok(api.control("unfreeze", player=thawed, reason="cleared"))
    ok(api.control("exclude", player=both))
    ok(api.control("close", player=closed, reason="left"))
    soon = datetime.now(UTC) + timedelta(seconds=2)
    ok(api.control("exclude", player=lapsed, until=soon.isoformat()))

    def listed(status, **query):
        found = shared.client("auditor").every("/v1/players", status=status, limit=1, **query)
        return [each["player"] for each in found if each["player"] in players]

    wait_until(lambda: listed("excluded", q=word) == [both])
    assert (listed("excluded"), listed("frozen"), listed("closed")) == ([both], [both], [closed])
    assert refused(api.get("/v1/players?status=gone"), 400, "invalid_request")["field"] == "status"
