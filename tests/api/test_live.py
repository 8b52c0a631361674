"""The live round, and finding the tables that a game server has to carry on."""

import pytest

from service.access.roles import ROLES
from tests.api.scenes import Table, win
from tests.client import ok, refused, unique
from tests.domain.chan.given import filled


@pytest.fixture
def host(shared):
    return shared.client("game", unique("host"))


def dealt(host, cashier):
    table = Table(host, cashier=cashier)
    hands = filled(**{table.an: "2m", table.binh: ""})
    table.post({"type": "deal", "hands": hands, "noc": ["3m", "3c", "2c"]})
    return table


def test_a_round_is_played_from_its_moves_alone(host, api):
    table = dealt(host, api)

    while moves := (live := host.read(f"{table.path}/live"))["moves"]:
        assert live["next_seq"] == table.next_seq
        table.post(moves[-1]["event"])

    assert (live["noc_left"], live["phase"]) == (0, "playing")
    table.post({"type": "round_result"})
    deal = api.read(f"{table.path}/events", after=3)["items"][0]
    assert deal["noc"] == ["3m", "3c", "2c"]


def test_only_the_host_reads_it_or_the_noc(shared, api):
    name = unique("host")
    table = dealt(shared.client("game", name), api)

    for other in [*map(shared.client, ROLES), shared.client("finance", name)]:
        refused(other.get(f"{table.path}/live"), 403, "forbidden")
        assert "noc" not in other.get(f"{table.path}/events").text
    refused(table.api.get("/v1/tables/no-such-table/live"), 404, "not_found")


def test_a_game_with_no_referee_gives_its_phase(host):
    table = Table(host, "capsa", score_only=True)
    table.post({"type": "deal"})

    assert host.read(f"{table.path}/live") == {"next_seq": 5, "phase": "dealt"}


def test_a_host_finds_its_tables_with_their_phases(shared, api):
    name = unique("host")
    host = shared.client("game", name)
    idle, ended, claimed, closed = (Table(host, score_only=True) for _ in range(4))
    playing = dealt(host, api)
    ended.post(*win(ended.an))
    claimed.post(*win(claimed.an) * 5, *win(claimed.an)[:2])
    closed.post({"type": "close"})

    listed = api.every("/v1/tables", opened_by=name, limit=2)

    phases = {idle: None, ended: None, closed: None, claimed: "claimed", playing: "playing"}
    assert {row["table"]: row["phase"] for row in listed} == {t.id: p for t, p in phases.items()}
    assert api.every("/v1/tables", opened_by=name, idle_seconds=0) == listed
    assert ok(api.get(f"/v1/tables?opened_by={name}&idle_seconds=600"))["items"] == []
