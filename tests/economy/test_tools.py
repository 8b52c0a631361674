"""Batches and sends in the client, `post`, the collusion report, an audit and a recovery."""

import json
from contextlib import closing

import pytest

from chan_ledger_client import BlockingLedger, writes
from service.audit.links import AuditError
from tests.api.scenes import Table, win
from tests.audit import history
from tests.browser.given import signed_in
from tests.client import numbered, ok, refused, unique
from tests.economy.given import Room, bonus, failed, post, posted, send, transfer
from tests.rig import run_command, serving, wait_until


def test_the_client_sends_a_batch_whole(room, an):
    def paying(amount):
        ends = {"from_": writes.Party(player=an), "to": writes.Party(**room.cup)}
        return writes.Send(id=unique("s"), amount=amount, reason="Entry", **ends)

    with BlockingLedger(room.service.url, room.api.key) as ledger:
        [refusal] = ledger.transfer_many([paying(5), paying(10**6)], batch=unique("b"))
        answers = ledger.transfer_many([paying(5), paying(6)], batch=(batch := unique("b")))
        reversal = ledger.transfer(transfer("reversal", transfer=batch), dry_run=True)
        [fund] = ledger.funds(**room.cup)

    assert (refusal.code, [each.status for each in answers]) == (
        "insufficient_funds",
        ["posted"] * 2,
    )
    assert (fund.balance, [part.postings[0].amount for part in reversal.parts]) == (11, [6, 5])


def test_post_never_splits_a_batch_and_stops_for_its_approval(room, an):
    lan, batch = room.new_name(over=100), unique("b")
    lines = [
        send(an, room.cup, 5),
        {"batch": batch, "transfers": [bonus(an, 1) for _ in range(600)]},
        send(an, room.cup, 100_595),
    ]

    def run():
        log = "\n".join(map(json.dumps, lines))
        return run_command("post", "-", "--url", room.service.url, stdin=log, key=lan.key)

    first = run()
    assert (first.returncode, room.holds(an)) == (1, 99_995)
    assert "600 transfers, from line 2" in first.stdout and "line 3" in first.stderr
    ok(room.api.control("approve", transfer=batch))
    assert run().stdout == "Stored 1 transfer and 0 events; 601 already there.\n"


def test_gifts_are_evidence_until_they_are_reversed(room, api, an):
    room.set(gifts=True)
    api.deposit(boss := unique("boss"), 100_000)
    seats = [{"type": "join", "player": player, "buy_in": 50_000} for player in (an, boss)]
    rounds = [event for _ in range(10) for event in win(boss, ["xuong"])]
    ok(
        api.events(
            unique("t"),
            numbered([{"type": "open", "game": "chan", "stake": 1_000}, *seats, *rounds]),
        )
    )
    small, large, undone = (ok(room.send(boss, an, n))["entry"] for n in (5, 9_000, 70))
    ok(api.transfer("reversal", entry=undone, reason="x"))

    report = api.read("/v1/reports/collusion", player=an)

    gifts = {"giver": boss, "receiver": an, "times": 2, "amount": 9_005, "entries": [large, small]}
    assert report["gifts"] == [gifts]
    assert [(i["loser"], i["given"], i["given_back"]) for i in report["items"]] == [(an, 0, 9_005)]
    assert api.read("/v1/reports/collusion", to="2020-01-01")["gifts"] == []
    with closing(signed_in(room.service)) as console:
        assert "₫9,005" in console.get("/reports/collusion").text


def test_a_recovery_settles_a_batch_by_its_id(fresh):
    room, api = Room(fresh), fresh.api
    api.deposit("an", 100)
    ok(api.control("freeze", player="an", reason="Came back too early"))
    assert fresh.database.command("recovery", "start").returncode == 0
    ids = [str(key_id) for (key_id,) in fresh.database.sql("select id from api_keys")]
    assert fresh.database.command("keys", "resume", *ids).returncode == 0
    wait_until(lambda: api.get("/v1/checkpoint").is_success)
    paid = [send("an", room.tax, 20), transfer("withdrawal", player="an", amount=180)]
    never = [bonus("an", 1), send("an", room.cup, 1)]
    failed(api.batch(*paid, batch="paid"), "account_frozen")
    failed(api.batch(*never, batch="never"), "account_frozen")

    assert (
        "is not waiting"
        in fresh.database.command("recovery", "end", "--no-log", "--post", paid[0]["id"]).stderr
    )
    ended = fresh.database.command(
        "recovery", "end", "--no-log", "--post", "paid", "--refuse", "never"
    )

    assert ended.returncode == 0, ended.stderr
    assert (room.holds("an"), room.holds(room.tax)) == (-100, 20)
    assert all(each["duplicate"] for each in posted(api.batch(*paid, batch="paid")))
    failed(api.batch(*never, batch="never"), "account_frozen")
    refused(post(api, never[0]), 409, "id_conflict")
    history.verify(fresh.database)


def test_verify_takes_an_entrys_word_for_coins_and_lookalikes(fresh):
    """The log has neither ISO's list, nor the ids that were taken before each part."""
    room, table = Room(fresh), Table(fresh.api)
    table.post(*win(table.an))
    ok(room.send(room.shop, "an", 5, "XU"))
    room.set(coins={"VND": 0})
    openings = [transfer("opening", player=player, amount=5) for player in ("An", "binh", "BINH")]
    posted(room.api.batch(*openings))

    history.verify(fresh.database)


def cut_short(links):
    del links[-1]


def with_a_part_gone(links):
    del links[-2]


def at_two_times(links):
    links[-1]["record"]["recorded_at"] = "2999-01-01T00:00:00Z"


def from_an_empty_fund(links):
    record = links[-1]["record"]
    record["transfer"]["amount"] = record["postings"][1]["amount"] = 6
    record["postings"][0]["amount"] = -6


def by_an_earlier_edition(links):
    del links[-1]["record"]["edition"]


@pytest.fixture(scope="module")
def export(postgres, tmp_path_factory):
    with serving(postgres.database(), tmp_path_factory) as service:
        room = Room(service)
        posted(service.api.batch(bonus("an", 5), send("an", room.cup, 5), send(room.cup, "an", 5)))
    return history.export(service.database)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (cut_short, "the rest of the last approval or batch"),
        (with_a_part_gone, "entry 4: batch .* is not whole"),
        (at_two_times, "entry 5: its time is not that of its batch"),
        (from_an_empty_fund, "holds 5 VND, but this needs 6"),
        (by_an_earlier_edition, "entry 5: .*edition"),
    ],
)
def test_a_forged_batch_is_named_though_its_hashes_are_good(export, change, fault):
    with pytest.raises(AuditError, match=fault):
        history.verify_export(history.forged(export, change))
