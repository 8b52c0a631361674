"""What a dashboard's or a scorekeeper's key can make the service hold, under a cap on memory."""

import asyncio
import socket
from collections import Counter
from contextlib import ExitStack, contextmanager

import asyncpg
import pytest

from domain.table.events import MAX_POT_SHARES
from service.api.spreadsheets.download import MAX_DOWNLOADS
from service.web.quotas import MAX_REQUESTS
from tests.api.scenes import Table
from tests.client import numbered, ok, refused, unique
from tests.faults.crowd import allow_files, crowd, head_of
from tests.faults.memory import capped_service, needs_a_cap
from tests.finance.reading import FEED, dawdling, following, take
from tests.rig import wait_until

pytestmark = needs_a_cap

SPARE_BYTES = 150 * 2**20
WAITING_FOR_A_LOCK = "select from pg_locks where not granted offset 1"
NOTE = "ừ" * 500


@pytest.fixture(scope="module")
def capped(databases, tmp_path_factory):
    with capped_service(databases.database(), tmp_path_factory, SPARE_BYTES) as service:
        deposits = [
            {"id": f"d{n}", "type": "deposit", "player": "ừ" * 64, "amount": 1, "reason": NOTE}
            for n in range(3_000)
        ]
        for first in range(0, len(deposits), 500):
            ok(service.api.post("/v1/transfers/many", json={"transfers": deposits[first:][:500]}))
        yield service


def get(path, key):
    return f"GET {path} HTTP/1.1\r\nhost: ledger\r\nauthorization: Bearer {key}\r\n\r\n".encode()


@contextmanager
def never_reading(client, path, count):
    """Connections with a small window. Gives the status that each is answered with."""
    allow_files(count + 500)
    with ExitStack() as stack:
        readers = [stack.enter_context(socket.socket()) for _ in range(count)]
        for reader in readers:
            reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4_096)
            reader.settimeout(60)
            reader.connect((client.base_url.host, client.base_url.port))
            reader.sendall(get(path, client.key))
        yield Counter(int(reader.recv(12)[-3:]) for reader in readers)


def test_unread_replies_are_bounded_and_shut_out_no_other_role(service):
    dashboard, path = service.client("dashboard"), "/v1/entries?limit=1000"
    with never_reading(dashboard, path, 60) as statuses:
        assert statuses.keys() == {200, 503}
        refused(dashboard.get(path), 503, "overloaded")
        assert dashboard.read("/v1/entries", limit=1)["items"]
        assert len(ok(service.client("finance").get(path))["items"]) == 1_000
    wait_until(lambda: dashboard.get(path).status_code == 200)


def test_a_write_whose_reply_is_dropped_does_not_say_that_nothing_was_stored(service):
    cashier, player = service.client("cashier"), unique("an")
    deposits = [
        {"id": f"{player}-{n}", "type": "deposit", "player": player, "amount": 1}
        for n in range(500)
    ]
    statement = f"/v1/players/{'%E1%BB%AB' * 64}/statement?limit=1000"
    with never_reading(cashier, statement, 14):
        reply = cashier.post("/v1/transfers/many", json={"transfers": deposits})
        refused(reply, 503, "reply_dropped")
    assert cashier.balance(player)["wallet"] == 500


def test_a_thousand_stalled_feeds_fit_and_leave_room_for_finance(service):
    with never_reading(service.client("dashboard"), FEED, 1_001) as statuses:
        assert statuses == {200: 1_000, 503: 1}
        # It takes turns with them to catch up, so they are all stalled by the time that it has.
        with following(service.client("finance")) as lines:
            assert [entry["entry"] for entry in take(lines, 3_000)] == list(range(1, 3_001))


def test_stalled_downloads_do_not_shut_out_finance(service):
    dashboard, path = service.client("dashboard"), "/v1/entries?format=csv"
    with ExitStack() as readers:
        for _ in range(MAX_DOWNLOADS):
            assert readers.enter_context(dawdling(dashboard, path)).status == 200
        refused(dashboard.get(path), 503, "overloaded")
        assert service.client("finance").get("/v1/reports/fees?format=csv").status_code == 200


async def test_reads_that_pile_up_do_not_shut_out_finance_or_an_undo(service):
    table = Table(service.api, "capsa")
    places = [dict.fromkeys(("front", "middle", "back"), place) for place in (1, 2)]
    hands = {player: {"places": p} for player, p in zip(table.players, places, strict=True)}
    table.post({"type": "showdown", "hands": hands})
    finance, dashboard, extra = service.client("finance"), service.client("dashboard"), 20
    reads = [get("/v1/tables?limit=1", dashboard.key)] * (MAX_REQUESTS["dashboard"] + extra)
    # A lock makes the first reads slow, and they hold their connections meanwhile.
    reads[:10] = [get(f"{table.path}/pot", dashboard.key)] * 10
    blocker = await asyncpg.connect(service.database.url)
    await blocker.execute("begin; lock pot_moves")
    async with crowd(service.url, len(reads)) as send:
        answers = send(reads[:10])
        await asyncio.to_thread(wait_until, lambda: service.database.sql(WAITING_FOR_A_LOCK))
        answers += send(reads[10:])
        assert (await next(asyncio.as_completed(answers))).body["code"] == "overloaded"
        await asyncio.to_thread(finance.read, f"{table.path}/rounds")
        ok(await asyncio.to_thread(table.offer, {"type": "undo"}, dry_run=True))
        assert not any(answer.done() for answer in answers[:10])
        await blocker.close()


async def test_a_dashboards_unfinished_bodies_leave_room_for_a_games(service):
    head = head_of("/v1/chan/score", service.client("dashboard").key, 4 * 2**20)
    async with crowd(service.url, 40) as send:
        answers = asyncio.as_completed(send([head + b" " * 2**20] * 40))
        assert {(await next(answers)).status for _ in range(8)} == {503}
        large = b'{"called": []}'.ljust(4 * 2**20)
        ok(await asyncio.to_thread(service.client("game").post, "/v1/chan/score", content=large))


async def test_players_rotated_through_a_pot_that_nobody_wins_fit_in_memory(service):
    """Five requests at once, each with a part for every round, and the longest ids."""
    club, draw = service.client("scorekeeper", "club"), [{"type": "deal"}, {"type": "round_result"}]

    def rotate(table, players):
        events = [
            {"type": "open", "game": "chan", "stake": 1_000, "score_only": True},
            {"type": "join", "player": "an"},
        ]
        for number in range(2_000):
            player = {"player": f"{number % players:ừ>64}"}
            events += [{"type": "join", **player}, *draw, {"type": "leave", **player}]
        events = numbered(events)
        parts = [{"table": table, "events": events[n : n + 4]} for n in range(0, len(events), 4)]
        return club.post("/v1/events", json={"tables": parts})

    def rotated(number):
        """A scorekeeper's large bodies are let in a few at a time."""
        players = 2_000 if number else MAX_POT_SHARES - 2
        reply = wait_until(
            lambda: (r := rotate(f"club.{number}", players)).status_code != 503 and r
        )
        return [part["error"]["code"] for part in ok(reply)["tables"] if "error" in part]

    just_under, *over = await asyncio.gather(*(asyncio.to_thread(rotated, n) for n in range(5)))
    assert just_under == []
    assert [errors[0] for errors in over] == ["pot_full"] * 4
