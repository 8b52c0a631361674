"""The database is restored to an earlier time while an instance runs, with its caches full."""

import pytest

from tests.api.scenes import Table, win
from tests.client import numbered, ok, refused, unique
from tests.deploy.programs import run
from tests.rig import serving, wait_until

DEAL = {"type": "deal"}


@pytest.fixture(scope="module")
def instances(postgres, tmp_path_factory):
    database = postgres.database()
    with serving(database, tmp_path_factory) as one, serving(database, tmp_path_factory) as other:
        yield one, other
    verified = database.command("verify")
    assert verified.returncode == 0, verified.stderr
    assert database.command("rebuild").returncode == 0


@pytest.fixture
def api(instances):
    return instances[0].api


@pytest.fixture
def rival(instances):
    """Of the same name, at the other instance."""
    return instances[1].api


@pytest.fixture
def back_up(instances, api, rival, tmp_path):
    """`restore = back_up()`, and later `restore()`."""
    url, dump = instances[0].database.url, tmp_path / "ledger.dump"

    def take():
        run("pg_dump", "--format=custom", "--no-sync", "--file", dump, url)
        return lambda: run("pg_restore", "--clean", "--dbname", url, dump)

    return take


def once_it_is_back(send):
    """Only a 503 may be in the way."""
    [reply] = wait_until(lambda: [r for r in [send()] if r.status_code != 503])
    return reply


def test_nothing_is_appended_to_what_a_restore_has_removed(api, rival, back_up):
    play, money, forked, refusing = tables = [Table(api) for _ in range(4)]
    money.post(DEAL)
    restore = back_up()
    lost = {table: table.next_seq for table in tables}
    play.post(DEAL)
    money.post(*win(money.an)[1:-1])
    forked.post(DEAL, *win(forked.an)[1:-1])
    refusing.post(DEAL)

    restore()

    other_winner = numbered([DEAL, *win(forked.binh)[1:-1]], lost[forked])
    ok(once_it_is_back(lambda: rival.events(forked.id, other_winner)))
    for table, event in [
        (play, {"type": "u", "player": play.an}),
        (money, {"type": "round_result"}),
        (refusing, DEAL),
    ]:
        problem = refused(once_it_is_back(lambda: table.offer(event)), 409, "seq_gap")  # noqa: B023
        assert problem["next_seq"] == lost[table]
    assert money.totals() == [100_000, 100_000]
    # The `seq` is the one that this instance expects, and the events before it are not.
    [result] = forked.post({"type": "round_result"})["rounds"]
    assert result["net"] == {forked.binh: 19_000, forked.an: -20_000}
    money.next_seq = lost[money]
    money.post(*win(money.an)[1:])
    assert money.totals() == [119_000, 80_000]


@pytest.mark.parametrize("others_write_first", [False, True])
def test_wallets_and_freezes_are_as_the_restore_left_them(api, rival, back_up, others_write_first):
    rich, table = unique("rich"), Table(api)
    frozen_before, frozen_after = unique("before"), table.an
    for player in (rich, frozen_before):
        api.deposit(player, 10)
    ok(api.control("freeze", player=frozen_before, reason="A suspect"))
    restore = back_up()
    api.deposit(rich, 1_000)
    ok(api.control("unfreeze", player=frozen_before, reason="Cleared"))
    ok(api.control("freeze", player=frozen_after, reason="A suspect"))
    ok(api.transfer("withdrawal", player=frozen_before, amount=1))
    refused(table.offer(DEAL), 422, "account_frozen")

    restore()

    # So that the journal is longer than this instance remembers it.
    for _ in range(6 * others_write_first):
        ok(once_it_is_back(lambda: rival.transfer("deposit", player=unique("x"), amount=1)))
    too_much = once_it_is_back(lambda: api.transfer("withdrawal", player=rich, amount=11))
    refused(too_much, 422, "insufficient_funds")
    refused(api.transfer("withdrawal", player=frozen_before, amount=1), 422, "account_frozen")
    wait_until(lambda: table.offer(DEAL).is_success)
    assert api.balance(rich)["wallet"] == 10


def test_a_caller_is_told_to_retry_while_the_tables_are_missing(instances, api):
    database = instances[0].database
    api.deposit("an", 1)
    database.sql("alter table entries rename to away")
    try:
        refused(api.transfer("deposit", player="an", amount=1), 503, "database_unavailable")
    finally:
        database.sql("alter table away rename to entries")
    ok(once_it_is_back(lambda: api.transfer("deposit", player="an", amount=1)))
