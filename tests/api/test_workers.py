"""Under `--workers`, a table's events go to the worker that caches it. Callers cannot tell."""

from contextlib import ExitStack, contextmanager
from itertools import cycle, islice

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from service.web.offload.forwarding import SMALL_JOURNAL
from tests.api.scenes import Table, win
from tests.api.test_parts import OPEN, outline, part, post
from tests.audit.history import verify
from tests.client import Client, numbered, ok, refused, unique
from tests.rig import Service, wait_until

# Enough that each worker owns some.
TABLES = 24


@pytest.fixture(scope="module")
def service(postgres, tmp_path_factory):
    log_file = tmp_path_factory.mktemp("workers") / "serve.log"
    service = Service(postgres.database(), log_file, "--workers", 2)
    yield service
    assert service.stop() == 0
    assert '"level":"error"' not in service.log


@pytest.fixture
def both(service):
    """A connection to each worker, once the two have found each other."""
    found = {}
    with ExitStack() as stack:

        def has_both():
            api = stack.enter_context(Client(service.url, service.api.key))
            found.setdefault(api.get("/healthz").headers["x-request-id"].split("-")[0], api)
            return len(found) == 2

        wait_until(has_both)
        wait_until(lambda: loads_of_play(list(found.values())) == 0)
        yield list(found.values())


def loads(api):
    families = text_string_to_metric_families(api.get("/metrics").text)
    [jobs] = [family for family in families if family.name == "chan_ledger_batched_jobs"]
    return sum(sample.value for sample in jobs.samples if sample.labels["lane"] == "loads")


def loads_of_play(connections):
    """How often tables had to be read, while their rounds came to each worker by turns."""
    tables = [Table(connections[0], score_only=True) for _ in range(8)]
    for table in tables:
        table.post(*win(table.an))
    before = loads(connections[0])
    for api in islice(cycle(connections), 3):
        for table in tables:
            table.api = api
            table.post(*win(table.an))
    return loads(connections[0]) - before


def test_either_worker_gives_the_same_answers(both):
    for table in [Table(both[0]) for _ in range(6)]:
        events = numbered(win(table.an), table.next_seq)
        tried = [ok(api.events(table.id, events, dry_run=True, live=True)) for api in both]
        first, again = [ok(api.events(table.id, events, live=True)) for api in both]
        assert tried == [first, first]
        assert again == first | {"duplicates": len(events)}
        late = numbered([{"type": "deal"}], 99)
        one, other = [refused(api.events(table.id, late), 409, "seq_gap") for api in both]
        assert one == other and one["next_seq"] == first["next_seq"]
        for api in both:
            refused(api.events(table.id, [{"seq": "x"}]), 400, "invalid_request")


def test_a_forwarded_request_has_its_callers_rights(service, both):
    stranger = {"Authorization": f"Bearer {service.client('game', 'stranger').key}"}
    for table in [Table(both[0]) for _ in range(6)]:
        body = {"events": numbered([{"type": "deal"}], table.next_seq)}
        for api in both:
            refused(api.post(f"{table.path}/events", json=body, headers=stranger), 403, "forbidden")


def test_the_parts_of_a_request_are_answered_in_order(both):
    tables = [Table(both[0]) for _ in range(TABLES)]
    parts = [part(t.id, win(t.an), seq) for seq in (4, 99, 8) for t in tables]
    replies = post(both[1], *parts, {"table": "bad", "events": 5})
    assert [reply["table"] for reply in replies[:-1]] == [each["table"] for each in parts]
    expected = [outcome for outcome in [(8, 0), "seq_gap", (12, 0)] for _ in tables]
    assert outline(replies) == [*expected, "invalid_request"]


def test_a_buy_in_gets_what_the_parts_before_it_left_and_not_those_after(both):
    api, an = both[0], unique("an")
    api.deposit(an, TABLES * 20_000)
    join, leave = {"type": "join", "player": an}, {"type": "leave", "player": an}
    tables = [unique("table") for _ in range(TABLES)]
    post(api, *(part(table, [OPEN, join | {"buy_in": 20_000}]) for table in tables))
    leaving = [part(table, [leave], 3) for table in tables]
    half = TABLES // 2

    replies = post(both[1], *leaving[:half], part(unique("new"), [OPEN, join]), *leaving[half:])

    assert replies[half]["stacks"] == {an: half * 20_000}
    assert api.balance(an)["wallet"] == half * 20_000


def test_too_many_events_are_refused_whole(both):
    tables = [Table(both[0]) for _ in range(6)]
    noted = [part(t.id, [{"type": "disconnect", "player": t.an}] * 1_700, 4) for t in tables]
    refused(both[0].post("/v1/events", json={"tables": noted}), 413, "too_many_events")
    assert {both[0].read(table.path)["next_seq"] for table in tables} == {4}


@pytest.mark.parametrize("is_killed", [True, False])
def test_a_worker_serves_the_tables_of_one_that_stops(service, both, is_killed):
    api = both[0]
    tables = [Table(api) for _ in range(TABLES)]
    parts = [part(table.id, win(table.an), 4) for table in tables]
    port = api.get("/healthz").extensions["network_stream"].get_extra_info("client_addr")[1]
    supervisor = psutil.Process(service.process.pid)
    [other] = [
        worker
        for worker in supervisor.children()
        if (ports := {c.raddr.port for c in worker.net_connections("tcp") if c.raddr})
        and port not in ports
    ]
    with suspended(supervisor), suspended(other):
        if is_killed:
            other.kill()
        else:
            assert set(outline(post(api, *parts))) == {(8, 0), "reply_dropped"}
        assert {next_seq for next_seq, _ in outline(post(api, *parts))} == {8}
    assert {table.totals()[0] for table in tables} == {119_000}
    assert verify(service.database).differences == []


def test_only_the_workers_hold_the_port(service):
    def grandchildren():
        ok(service.api.get("/v1/reports/fees"))
        workers = psutil.Process(service.process.pid).children()
        return [child for worker in workers for child in worker.children()]

    deposit = {"type": "deposit", "player": unique("an"), "amount": 1}
    for _ in range(SMALL_JOURNAL // 1_000 + 1):
        deposits = [deposit | {"id": unique("d")} for _ in range(1_000)]
        ok(service.api.post("/v1/transfers/many", json={"transfers": deposits}))
    held = [each for child in wait_until(grandchildren) for each in child.net_connections("tcp")]
    assert psutil.CONN_LISTEN not in {each.status for each in held}


@contextmanager
def suspended(process):
    process.suspend()
    try:
        yield
    finally:
        process.resume()
