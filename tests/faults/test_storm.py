"""`SOAK_FAULTS` sets how many faults there are, and `SOAK_SEED` which."""

import os

import psutil
import pytest

from tests.faults import faults
from tests.faults.storm import storm_over

FAULTS = int(os.environ.get("SOAK_FAULTS", 14))
SEED = int(os.environ.get("SOAK_SEED", 1))
# Whichever bot sees the damage first. A mere error from the service would not count.
CAUGHT = "two answers|booked twice|acknowledged|the fold says|lost|was refused|shared wallet"


async def test_nothing_is_lost_or_done_twice_whatever_fails(ledger, node, tmp_path):
    async with storm_over(ledger, [node], tmp_path, SEED) as storm:
        await storm.suffer(*faults.dealt(storm.rng, FAULTS))


async def test_nor_at_an_instance_that_is_alone_and_takes_no_lock(ledger, node, tmp_path):
    kinds = [faults.cut_before_commit, faults.cut_after_commit, faults.commit_arrives_late]
    async with storm_over(ledger, [node], tmp_path, SEED, instance_count=1) as storm:
        await storm.suffer(*faults.dealt(storm.rng, FAULTS // 5, [*kinds, faults.crash_postgres]))


async def test_nor_when_workers_pass_tables_to_each_other(ledger, node, tmp_path):
    kinds = [kill_a_worker, faults.cut_after_commit, faults.commit_arrives_late]
    kinds += [faults.cut_before_commit, faults.end_every_session]
    async with storm_over(ledger, [node], tmp_path, SEED, instance_count=1, workers=2) as storm:
        await storm.suffer(*kinds, *storm.rng.choices(kinds, [1, 6, 6, 6, 2], k=FAULTS // 5))


async def kill_a_worker(storm):
    """With a commit on its way, which is that worker's or the other's."""
    instance, commit = await faults.at_a_commit(storm)
    children = psutil.Process(instance.process.pid).children()
    storm.rng.choice([child for child in children if child.net_connections("tcp")]).kill()
    await commit.deliver_unheard()
    commit.cut()


async def test_the_storm_notices_a_ledger_that_forgets_transfer_ids(ledger, node, tmp_path):
    sabotage(ledger, "entries", "new.transfer_id = null")
    with pytest.raises(AssertionError, match=CAUGHT):
        async with storm_over(ledger, [node], tmp_path) as storm:
            await storm.suffer(*[faults.cut_after_commit] * 3)


@pytest.fixture
def slow_to_flush(node):
    """Or else the log would often be flushed anyway, in the moment before the crash."""
    node.change("wal_writer_delay", "10s")
    yield
    node.change("wal_writer_delay", "200ms")


@pytest.mark.usefixtures("slow_to_flush")
async def test_the_storm_notices_commits_that_are_not_durable(ledger, node, tmp_path):
    for log in ("appends", "journal_head"):
        sabotage(ledger, log, "perform set_config('synchronous_commit', 'off', true)")
    with pytest.raises(AssertionError, match=CAUGHT):
        async with storm_over(ledger, [node], tmp_path) as storm:
            await storm.suffer(*[faults.crash_postgres] * 2)


def sabotage(ledger, table, statement):
    ledger.sql(
        f"""create function spoil_{table}() returns trigger language plpgsql
            as $$ begin {statement}; return new; end $$""",
        f"""create trigger spoil before insert or update on {table}
            for each row execute function spoil_{table}()""",
    )
