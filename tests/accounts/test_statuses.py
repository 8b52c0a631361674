"""Freezes, exclusions and closed accounts."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from tests.accounts.given import flags, holds, join
from tests.api.scenes import Table, win
from tests.audit.history import verify
from tests.client import numbered, ok, refused, unique
from tests.rig import wait_until


def later(**time):
    return (datetime.now(UTC) + timedelta(**time)).isoformat()


def test_no_money_leaves_a_frozen_account_but_by_finance(api, an):
    ok(api.transfer("withdrawal", id=f"w-{an}", player=an, amount=10, pending=True))
    ok(api.control("freeze", player=an, reason="A suspect"))

    refused(api.transfer("withdrawal", player=an, amount=1), 422, "account_frozen")
    refused(join(api, an), 422, "account_frozen")
    api.deposit(an, 5)
    ok(api.transfer("adjustment", player=an, amount=-5, reason="A mistake"))
    assert flags(api, ok(api.transfer("confirm", transfer=f"w-{an}"))) == ["paid_while_frozen"]

    ok(api.control("unfreeze", player=an, reason="Cleared"))
    ok(api.transfer("withdrawal", player=an, amount=99_990))


def test_an_excluded_player_only_withdraws_and_is_never_let_back_sooner(api, an):
    ok(api.control("exclude", player=an, until=later(days=7)))

    refused(api.transfer("deposit", player=an, amount=1), 422, "account_excluded")
    refused(api.transfer("bonus", player=an, amount=1, reason="Back"), 422, "account_excluded")
    refused(join(api, an), 422, "account_excluded")
    ok(api.transfer("withdrawal", player=an, amount=1))
    refused(api.control("exclude", player=an, until=later(days=6)), 422, "exclusion_stands")
    ok(api.control("exclude", player=an))
    refused(api.control("exclude", player=an, until=later(days=9_000)), 422, "exclusion_stands")


def test_an_exclusion_ends_by_itself_at_the_tables_too(api):
    table = Table(api)
    ok(api.control("exclude", player=table.an, until=later(seconds=1)))
    wait_until(lambda: table.offer({"type": "deal"}).is_success)
    api.deposit(table.an, 1)


@pytest.mark.parametrize(
    "ending", [win, lambda _: [{"type": "deal"}, {"type": "void", "reason": "x"}]]
)
def test_a_restricted_player_is_kicked_when_the_round_ends_on_any_instance(api, twin, ending):
    table = Table(twin.api)
    deal, *rest = ending(table.an)
    table.post(deal)
    ok(api.control("freeze", player=table.an, reason="A suspect"))

    wait_until(lambda: ok(table.offer(*rest, dry_run=True))["rounds"][0]["kicked"])
    reply = table.post(*rest)

    assert (reply["rounds"][0]["kicked"], list(reply["stacks"])) == ([table.an], [table.binh])
    assert holds(api, table.an) == (100_000 + reply["rounds"][0]["net"][table.an], 0, 0)


@pytest.mark.parametrize("game", ["chan", "capsa"])
def test_between_rounds_they_are_dealt_no_other_until_they_leave(api, game):
    table = Table(api, game)
    ok(api.control("exclude", player=table.an))

    refused(table.offer({"type": "deal"}), 422, "account_excluded")
    refused(
        table.offer({"type": "top_up", "player": table.an, "amount": 1}), 422, "account_excluded"
    )
    if game == "capsa":
        hands = {
            p: {"places": dict.fromkeys(("front", "middle", "back"), 1)} for p in table.players
        }
        refused(table.offer({"type": "showdown", "hands": hands}), 422, "account_excluded")
    table.post({"type": "leave", "player": table.an})
    assert holds(api, table.an) == (100_000, 0, 0)


def test_no_correction_takes_from_a_frozen_stack(api):
    table = Table(api, "capsa")
    places = [{"places": dict.fromkeys(("front", "middle", "back"), n)} for n in (1, 2)]
    table.post({"type": "showdown", "hands": dict(zip(table.players, places, strict=True))})
    ok(api.control("freeze", player=table.an, reason="A suspect"))

    refused(table.offer({"type": "delete_round", "round": 1}), 422, "account_frozen")


def test_only_an_empty_account_closes_and_only_finance_opens_it_again(shared, api, an):
    refused(api.control("close", player=an, reason="Asked"), 422, "account_not_empty")
    ok(api.transfer("withdrawal", player=an, amount=100_000))
    ok(api.control("freeze", player=an, reason="A suspect"))
    ok(api.control("close", player=an, reason="Asked"))

    refused(api.transfer("deposit", player=an, amount=1), 422, "account_closed")
    refused(api.control("unfreeze", player=an, reason="x"), 422, "account_closed")
    refused(shared.client("cashier").control("open", player=an), 422, "account_closed")
    ok(api.transfer("adjustment", player=an, amount=1, reason="A refund"))
    ok(shared.client("finance").control("open", player=an))
    refused(api.transfer("withdrawal", player=an, amount=1), 422, "account_frozen")


def test_a_share_of_a_pot_keeps_an_account_open(api, an):
    table = unique("table")
    opening = {"type": "open", "game": "chan", "stake": 1_000, "pot": {an: 100_000}}
    assert ok(api.events(table, numbered([opening])))["pot"] == 100_000

    assert (
        "pot"
        in refused(api.control("close", player=an, reason="x"), 422, "account_not_empty")["detail"]
    )
    ok(api.events(table, numbered([{"type": "close"}], 2)))
    assert holds(api, an) == (100_000, 0, 0)


@pytest.mark.parametrize("cuts", [[0, 2], [0, 1, 2]], ids=["together", "apart"])
def test_a_leave_by_someone_who_only_has_a_share_of_the_pot_does_nothing(room, cuts):
    table, lan = unique("table"), unique("lan")
    room.api.deposit(lan, 9_000)
    opening = {"type": "open", "game": "chan", "stake": 1_000, "pot": {lan: 9_000}}
    events = numbered([opening, {"type": "leave", "player": lan}])

    for start, end in pairwise(cuts):
        assert ok(room.api.events(table, events[start:end]))["pot"] == 9_000
    assert verify(room.database).differences == []


def test_a_control_of_a_mistyped_id_is_refused(api):
    refused(api.control("freeze", player=unique("nobody"), reason="x"), 422, "unknown_player")


def test_a_control_is_safe_to_send_again_and_to_try(api, an):
    freeze = {"id": unique("f"), "player": an, "reason": "A suspect"}
    ok(api.post("/v1/controls?dry_run=true", json={"type": "freeze", **freeze}))
    ok(api.transfer("withdrawal", player=an, amount=1))
    first = ok(api.control("freeze", **freeze))
    ok(api.control("unfreeze", player=an, reason="Cleared"))

    assert ok(api.control("freeze", **freeze)) == first | {"duplicate": True, "postings": []}
    ok(api.transfer("withdrawal", player=an, amount=1))


@pytest.mark.parametrize(
    ("kind", "fields", "roles"),
    [
        ("open", {}, "cashier finance"),
        ("exclude", {}, "cashier finance"),
        ("limit", {"kind": "loss", "period": "day", "amount": 1}, "cashier finance"),
        ("allow", {"host": "hall", "amount": 1}, "cashier"),
        ("freeze", {"reason": "x"}, "finance"),
        ("unfreeze", {"reason": "x"}, "finance"),
        ("close", {"reason": "x"}, "finance"),
    ],
)
def test_each_control_is_for_its_roles(shared, an, kind, fields, roles):
    body = {"id": "tried", "type": kind, "player": an, **fields}
    for role in ("cashier", "finance", "game", "dashboard"):
        reply = shared.client(role).post("/v1/controls?dry_run=true", json=body)
        assert (reply.status_code != 403) == (role in roles)
