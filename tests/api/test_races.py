"""Two instances on one database, with requests that arrive together."""

from collections import Counter

import pytest

from tests.api.scenes import Table, win
from tests.client import numbered, ok, refused, unique


def codes(replies):
    return Counter(reply.json().get("code", "ok") for reply in replies)


async def test_one_seq_with_two_bodies_forks_no_table(api, at_once):
    tables = [Table(api, score_only=n % 2 == 0) for n in range(10)]

    replies = await at_once(
        (f"{table.path}/events", {"events": numbered(win(player), 4)})
        for table in tables
        for player in table.players
    )

    assert codes(replies) == {"ok": 10, "seq_conflict": 10}
    stacks = [reply.json()["stacks"] for reply in replies if reply.is_success]
    assert [api.read(table.path)["stacks"] for table in tables] == stacks


async def test_one_wallet_cannot_be_staked_at_eight_tables(api, at_once):
    player = unique("an")
    api.deposit(player, 100_000)
    opening = {"type": "open", "game": "chan", "stake": 1_000}
    events = numbered([opening, {"type": "join", "player": player, "buy_in": 40_000}])

    replies = await at_once(
        (f"/v1/tables/{unique('t')}/events", {"events": events}) for _ in range(8)
    )

    assert codes(replies) == {"ok": 2, "insufficient_funds": 6}
    balance = api.balance(player)
    assert (balance["wallet"], balance["in_play"]) == (20_000, 80_000)


async def test_a_hundred_tables_settle_at_once_into_one_journal(api, at_once):
    api.declare("RACE")
    an, binh, start = unique("an"), unique("binh"), api.read("/v1/checkpoint")["entry"]
    for player in (an, binh):
        api.deposit(player, 5_000_000, currency="RACE")
    opening = {"type": "open", "game": "chan", "stake": 1_000, "currency": "RACE"}
    joins = [{"type": "join", "player": player, "buy_in": 50_000} for player in (an, binh)]
    paths = [f"/v1/tables/{unique('t')}/events" for _ in range(100)]
    await at_once((path, {"events": numbered([opening, *joins])}) for path in paths)

    replies = await at_once((path, {"events": numbered(win(an), 4)}) for path in paths[::-1])

    assert codes(replies) == {"ok": 100}
    assert api.balance(an, currency="RACE")["total"] == 5_000_000 + 100 * 19_000
    assert api.read("/v1/reports/trial-balance", currency="RACE")["accounts"]["fees"] == 100_000
    entries = api.every("/v1/entries", after=start)
    assert [entry["entry"] for entry in entries] == list(range(start + 1, start + 303))


def test_an_instance_whose_cache_is_behind_never_answers_from_it(api, twin):
    table = Table(api)
    ok(twin.api.events(table.id, numbered([{"type": "deal"}], 4)))

    # At seq 4 the first instance's own state would refuse this as `no_round`.
    problem = refused(table.offer({"type": "round_result"}), 409, "seq_conflict")
    table.next_seq = problem["next_seq"]

    assert table.post({"type": "round_result"})["rounds"][0]["outcome"] == "draw"


@pytest.mark.parametrize(("control", "code"), [("freeze", "frozen"), ("exclude", "excluded")])
def test_no_correction_takes_from_a_player_just_restricted_elsewhere(api, twin, control, code):
    table = Table(api, "capsa")
    places = [{"places": dict.fromkeys(("front", "middle", "back"), n)} for n in (1, 2)]
    won, lost = (dict(zip(table.players, order, strict=True)) for order in (places, places[::-1]))
    table.post({"type": "showdown", "hands": lost}, {"type": "showdown", "hands": won})

    ok(twin.api.control(control, player=table.an, reason="Asked for"))

    amend = {"type": "amend_round", "round": 2, "hands": lost}
    for correction in (amend, {"type": "delete_round", "round": 2}, {"type": "undo"}):
        refused(table.offer(correction), 422, f"account_{code}")
    table.post({"type": "amend_round", "round": 1, "hands": won})
