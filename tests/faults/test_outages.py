"""One instance, and a database that is away, frozen or unsafe."""

import asyncio
from contextlib import closing

import pytest

from service.store.connection import Conflict, Database
from tests.client import ok, refused, unique
from tests.faults import faults
from tests.faults.storm import storm_over
from tests.nodes import Node
from tests.rig import Service, wait_until

OPEN = {"seq": 1, "type": "open", "game": "capsa", "stake": 1000}


@pytest.fixture(scope="module")
def service(databases, tmp_path_factory):
    service = Service(databases.database(), tmp_path_factory.mktemp("outages") / "serve.log")
    yield service
    service.stop()
    assert '"level":"error"' not in service.log


@pytest.mark.parametrize(
    ("leave", "come_back"), [(Node.crash, Node.start), (Node.freeze, Node.thaw)]
)
def test_the_answer_is_503_until_the_database_is_back(service, node, leave, come_back):
    api, an, table = service.api, unique("an"), unique("t")
    deposit = {"id": unique("d"), "type": "deposit", "player": an, "amount": 5}
    api.deposit(an, 100)
    leave(node)
    try:
        replies = [api.post("/v1/transfers", json=deposit), api.get("/readyz")]
        replies += [api.events(table, [OPEN]), api.get(f"/v1/players/{an}/balance")]
        for reply in replies:
            refused(reply, 503, "database_unavailable")
            assert reply.headers["retry-after"] == "1"
        ok(api.get("/healthz"))
        assert "database_up 0" in api.get("/metrics").text
    finally:
        come_back(node)
    wait_until(lambda: api.get("/readyz").is_success)
    ok(api.post("/v1/transfers", json=deposit))
    ok(api.events(table, [OPEN]))
    assert api.balance(an)["wallet"] == 105


def test_the_service_will_not_start_where_fsync_is_off(node, ledger):
    node.change("fsync", "off")
    try:
        done = ledger.command("serve", "--port", 0)
    finally:
        node.change("fsync", "on")
    assert done.returncode != 0
    assert "fsync off" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_running_service_stops_when_fsync_is_turned_off(service, node):
    api = service.api
    wait_until(lambda: api.get("/readyz").is_success)
    node.change("fsync", "off")
    try:
        refused(api.get("/readyz"), 503, "database_unavailable")
        refused(api.transfer("deposit", player="an", amount=1), 503, "database_unavailable")
    finally:
        node.change("fsync", "on")
    wait_until(lambda: api.get("/readyz").is_success)


def test_commits_are_synchronous_whatever_the_database_prefers(ledger):
    ledger.sql(f"alter database {ledger.name} set synchronous_commit = off")
    assert ledger.run(lambda connection: connection.fetchval("show synchronous_commit")) == "on"


async def test_a_serialization_failure_is_a_conflict_and_keeps_the_session(ledger):
    def backend_pid(connection):
        return connection.fetchval("select pg_backend_pid()")

    with closing(Database(ledger.url)) as database:
        connection = database.connection()
        before = await connection.run(backend_pid), database.generation
        with pytest.raises(Conflict):
            await connection.run(lambda c: c.execute("do $$ begin raise sqlstate '40001'; end $$"))
        assert (await connection.run(backend_pid), database.generation) == before


async def test_an_instance_frozen_halfway_through_a_statement_does_not_stop_all_money(
    ledger, node, tmp_path
):
    """PostgreSQL does not count such a session as idle, and would never end it."""

    async def freeze_after_preparing(storm):
        # On a new connection, every statement has to be prepared.
        await asyncio.gather(
            faults.freeze_holding_the_head(storm, "money prepare"), faults.end_every_session(storm)
        )

    async with storm_over(ledger, [node], tmp_path) as storm:
        await storm.suffer(freeze_after_preparing)
