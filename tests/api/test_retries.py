"""A write takes effect once."""

import random
import unicodedata

import pytest

from domain.table.events import Event
from service.simulate.evening import STYLES, Evening
from tests.api.scenes import Table, win
from tests.client import numbered, ok, refused, unique
from tests.rig import serving


def test_a_late_retry_gets_the_reply_of_its_own_time(api):
    table = Table(api)
    events = numbered(win(table.an), table.next_seq)
    first = table.post(*win(table.an))
    table.post(*win(table.binh), {"type": "close"})

    assert ok(api.events(table.id, events)) == first | {"duplicates": 4}


def test_a_retry_may_carry_new_events_too(api):
    table = Table(api)
    events = numbered(win(table.an), table.next_seq)
    ok(api.events(table.id, events[:2]))

    reply = ok(api.events(table.id, events))

    assert (reply["duplicates"], reply["next_seq"]) == (2, 8)
    assert table.totals() == [119_000, 80_000]


def test_a_retry_is_compared_by_meaning(api):
    table, player = unique("table"), unicodedata.normalize("NFD", "bình")
    opening = {"type": "open", "game": "chan", "stake": 1, "score_only": True}
    joins = [
        {"type": "join", "player": p, "at": "2027-01-01T07:00:00+07:00"} for p in ("an", player)
    ]
    ok(api.events(table, numbered([opening, *joins, *win("an", ["Bạch Thủ"])])))

    opening |= {"currency": "VND", "rules": {"kick_multiple": 15}}
    joins = [{"type": "join", "player": p, "at": "2027-01-01T00:00:00Z"} for p in ("an", "bình")]
    again = ok(api.events(table, numbered([opening, *joins, *win("an", ["bach_thu"])])))

    assert again["duplicates"] == 7


def test_a_stored_seq_with_other_content_is_a_conflict(api):
    table = Table(api)
    table.post(*win(table.an))

    problem = refused(api.events(table.id, numbered(win(table.binh), 4)), 409, "seq_conflict")

    assert (problem["seq"], problem["next_seq"]) == (5, 8)


@pytest.mark.parametrize("seqs", [[5], [4, 6], [4, 4], [3, 5], [2**53 - 1]])
def test_a_hole_is_a_gap(api, seqs):
    table = Table(api)
    joined = {"type": "join", "player": table.binh}
    events = [{"seq": seq, **(joined if seq == 3 else {"type": "deal"})} for seq in seqs]

    assert refused(api.events(table.id, events), 409, "seq_gap")["next_seq"] == 4


def test_a_refused_event_takes_its_whole_request_with_it(api):
    table = Table(api)

    problem = refused(table.offer(*win(table.an), {"type": "round_result"}), 422, "no_round")

    assert (problem["seq"], problem["next_seq"]) == (8, 4)
    assert table.totals() == [100_000, 100_000]
    assert table.post(*win(table.binh))["stacks"][table.binh] == 119_000


def test_a_transfer_is_paid_once_and_its_id_is_its_own(api):
    deposit = {"id": unique("d"), "type": "deposit", "player": unique("an"), "amount": 5}
    first = ok(api.post("/v1/transfers", json=deposit))

    again = ok(api.post("/v1/transfers", json=deposit | {"currency": "VND"}))

    assert again == first | {"duplicate": True}
    refused(api.post("/v1/transfers", json=deposit | {"amount": 6}), 409, "id_conflict")
    assert api.balance(deposit["player"])["total"] == 5


def test_a_refused_withdrawal_cannot_pay_out_on_a_late_retry(api):
    player = unique("an")
    withdrawal = {"id": unique("w"), "type": "withdrawal", "player": player, "amount": 5}
    first = refused(api.post("/v1/transfers", json=withdrawal), 422, "insufficient_funds")
    api.deposit(player, 5)

    assert refused(api.post("/v1/transfers", json=withdrawal), 422, "insufficient_funds") == first
    assert api.balance(player)["total"] == 5


@pytest.fixture(scope="module")
def forgetful(postgres, tmp_path_factory):
    with serving(postgres.database(), tmp_path_factory, cached_tables=0) as service:
        yield service.api


@pytest.mark.parametrize("style", STYLES)
def test_cutting_a_stream_anywhere_with_the_cache_dropped_changes_nothing(api, forgetful, style):
    table, rng = f"cut-{style}", random.Random(0)
    evening = Evening(table, style, 0, mischief=0.6, timed=True)
    recorded = evening.open() + [item for _ in range(6) for item in evening.round()]
    api.play(table, recorded)

    at, answered = 0, []
    while at < len(recorded):
        piece = recorded[at : (at := at + rng.randint(1, 12))]
        replies = forgetful.play(table, piece)
        if all(isinstance(item, Event) for item in piece):
            answered.append((piece, *replies))

    assert _history(forgetful, table) == _history(api, table)
    for player, wallet in evening.host.wallets.items():
        assert forgetful.balance(player)["wallet"] == api.balance(player)["wallet"] == wallet
    for piece, reply in answered:
        again = reply | {"duplicates": len(piece)}
        assert ok(forgetful.events(table, piece)) == again
        # The other ledger has numbered its entries otherwise.
        assert ok(api.events(table, piece)) | {"entries": reply["entries"]} == again


def _history(api, table):
    """All that is known of a table, but for when it was posted and in which entries."""

    def timeless(found):
        if isinstance(found, dict):
            moving = ("recorded_at", "opened_at", "entry", "hash", "undoes")
            return {key: timeless(value) for key, value in found.items() if key not in moving}
        return list(map(timeless, found)) if isinstance(found, list) else found

    path = f"/v1/tables/{table}"
    lists = [api.every(f"{path}/{part}") for part in ("events", "rounds", "pot")]
    return timeless([api.read(path), *lists])
