"""The cards and hidden faults of a round in progress reach only the name that opened the table."""

import re
from collections import defaultdict

import pytest

from service.access.roles import ROLES
from tests.api.scenes import Table
from tests.client import numbered, refused
from tests.rig import wait_until

SECRET = re.compile(r"\b[2-9][mcs]\b|chichi|vạn|văn|sách|treo")

AN = "2m 2m 3c 3c 4s 4s 5m 5m 6c 6c 2c 2s 7m 7c 8c 8s 9m 9c 3s 7s"
BINH = "2m 2c 3m 3m 4m 4c 5c 5s 6m 6m 6s 7m 7s 8m 8c 9c 9s 9s chichi"


@pytest.fixture
def table(shared):
    """Binh has just eaten a cạ where he held the chắn, which only a win would bring out."""
    table = Table(shared.client("game", "host"), cashier=shared.api)
    an, binh = table.players
    table.post(
        {"type": "deal", "hands": {an: AN.split(), binh: BINH.split()}},
        {"type": "discard", "player": an, "card": "7s"},
        {"type": "eat", "player": binh, "card": "7s", "with": "7m"},
        {"type": "discard", "player": binh, "card": "chichi"},
        {"type": "draw", "player": an, "card": "chichi"},
    )
    return table


def everything_read_by(client, table):
    ids = defaultdict(lambda: 1, table=table.id, player=table.binh)
    paths = [
        path.format_map(ids)
        for path, methods in client.read("/openapi.json")["paths"].items()
        if "get" in methods and "stream" not in path
    ]
    paths += [f"/v1/entries?table={table.id}", f"/v1/tables?player={table.an}"]
    # The unfiltered journal holds other tests' ended rounds, but no card of any.
    return "\n".join(client.get(path).text for path in paths)


@pytest.mark.parametrize("role", ROLES)
def test_no_other_name_reads_them(shared, table, role):
    assert not SECRET.search(everything_read_by(shared.client(role), table))


@pytest.mark.parametrize("role", ["dashboard", "finance"])
def test_the_hosts_name_is_not_enough_without_the_right_to_host(shared, table, role):
    assert not SECRET.search(everything_read_by(shared.client(role, "host"), table))


def test_nobody_else_can_tell_that_a_hidden_fault_was_reported(shared, table):
    table.post({"type": "penalty", "player": table.an, "fault": "an_chon_ca"})

    events = shared.client("finance").read(f"{table.path}/events", after=3)["items"]

    assert [event["type"] for event in events] == ["deal"] + ["hidden"] * 5


def test_nobody_else_reads_why_refereeing_stopped(shared, table):
    table.post({"type": "stop_refereeing", "reason": "an could not eat the chichi"})

    found = shared.api.every("/v1/reports/exceptions", kind="stop_refereeing")

    assert [finding["reason"] for finding in found if finding["table"] == table.id] == [None]


def test_the_host_reads_them_to_recover(table):
    events = table.api.read(f"{table.path}/events", after=3)["items"]

    assert sorted(events[0]["hands"][table.an]) == sorted(AN.split())
    assert events[2]["ruling"]["fault"]["fault"] == "an_treo_tranh"


@pytest.mark.parametrize("dry_run", [False, True])
def test_no_other_name_can_probe_them_with_a_write(shared, table, dry_run):
    for role in ("game", "finance", "admin"):
        for card, seq in [("7s", 5), ("2m", 5), ("7s", 9)]:
            guess = numbered([{"type": "discard", "player": table.an, "card": card}], seq)
            reply = shared.client(role).events(table.id, guess, dry_run=dry_run)
            assert not SECRET.search(refused(reply, 403, "forbidden")["detail"])


def test_a_preview_of_a_rescue_shows_none(shared, table):
    void = numbered([{"type": "void", "reason": "abandoned"}], table.next_seq)

    reply = shared.client("finance").events(table.id, void, dry_run=True)

    assert reply.json()["rounds"][0]["outcome"] == "void"
    assert not SECRET.search(reply.text)


def test_no_log_line_holds_them(shared, table):
    written = len(shared.log)

    problem = table.offer({"type": "eat", "player": table.an, "card": "chichi", "with": "chichi"})
    table.api.get("/v1/tables")

    assert SECRET.search(problem.json()["detail"])
    wait_until(lambda: problem.headers["X-Request-ID"] in shared.log)
    assert not SECRET.search(re.sub(r'"path":"[^"]*"', "", shared.log[written:]))


def test_once_the_round_has_ended_finance_reads_it_all(shared, table):
    table.post({"type": "round_result"})
    finance = shared.client("finance")

    assert "hands" in finance.read(f"{table.path}/events", after=3)["items"][0]
    assert finance.read(f"{table.path}/rounds/1")["faults"] == {table.binh: "an_treo_tranh"}
