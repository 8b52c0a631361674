"""The things that go wrong. Each takes the storm, and leaves everything running again."""

import asyncio
import signal
from contextlib import suppress
from datetime import timedelta

from service.operations import compaction
from service.store.connection import connected
from service.web.edge import MAX_IN_FLIGHT
from tests.client import unique
from tests.faults.bots import PAUSE_S
from tests.faults.crowd import crowd, request
from tests.faults.wire import MONEY_COMMIT, PLAY_COMMIT


async def at_a_commit(storm):
    instance = storm.rng.choice(storm.instances)
    moments = storm.rng.choice((PLAY_COMMIT, MONEY_COMMIT))
    return instance, await instance.wire.catch(*moments)


async def cut_before_commit(storm):
    _, commit = await at_a_commit(storm)
    commit.cut()


async def cut_after_commit(storm):
    _, commit = await at_a_commit(storm)
    await commit.deliver_unheard()
    commit.cut()


async def commit_arrives_late(storm):
    """The instance has given up, and the retries race the commit."""
    _, commit = await at_a_commit(storm)
    commit.cut_client()
    await asyncio.sleep(storm.rng.uniform(0, 0.2))
    await commit.deliver_unheard()
    commit.cut()


async def end_every_session(storm):
    sql = """select pg_terminate_backend(pid) from pg_stat_activity
             where application_name like 'chan-ledger%'"""
    await asyncio.to_thread(storm.nodes[0].sql, sql)


async def kill_instance(storm):
    instance, commit = await at_a_commit(storm)
    if storm.rng.random() < 0.5:
        await commit.deliver_unheard()
    instance.process.kill()
    commit.cut()
    await instance.stop()
    await instance.start()


async def stop_instance(storm):
    instance = storm.rng.choice(storm.instances)
    assert await instance.stop() == 0
    await instance.start()


async def compact(storm):
    """While a commit is late. It packs every finished round, unless it is cut off first."""
    _, commit = await at_a_commit(storm)
    commit.cut_client()
    with suppress(TimeoutError):
        async with asyncio.timeout(storm.rng.choice((0.02, 2))), connected(storm.database.url) as c:
            assert not (await compaction.compact(c, timedelta(0), lambda appends: None)).damage
    await commit.deliver_unheard()
    commit.cut()


async def crash_postgres(storm):
    await asyncio.to_thread(storm.nodes[0].crash)
    await asyncio.to_thread(storm.nodes[0].start)


async def freeze_holding_the_head(storm, moment=None):
    """It stays frozen until the other instance has moved money."""
    frozen, other = storm.rng.sample(storm.instances, 2)
    moment = moment or storm.rng.choice(("money query", "locked commit"))
    caught = await frozen.wire.catch(moment)
    frozen.process.send_signal(signal.SIGSTOP)
    try:
        if moment == "locked commit":
            await _deposit_at(other, storm.callers)
            caught.let_go()
        else:
            caught.let_go()
            await _deposit_at(other, storm.callers)
    finally:
        frozen.process.send_signal(signal.SIGCONT)


async def fill_the_queue(storm):
    """Behind a stalled commit, a crowd sends the same few deposits until it is turned away."""
    callers, instance = storm.callers, storm.rng.choice(storm.instances)
    deposits = [_deposit() for _ in range(20)] * (MAX_IN_FLIGHT // 20 + 5)
    requests = [request("/v1/transfers", callers.key, deposit) for deposit in deposits]
    async with crowd(instance.url, len(requests)) as send:
        commit = await instance.wire.catch(*MONEY_COMMIT)
        answers = send(requests)
        await asyncio.wait(answers, return_when="FIRST_COMPLETED")
        commit.let_go()
        for deposit, answer in zip(deposits, await asyncio.gather(*answers), strict=True):
            if answer.status == 200:
                callers.note_transfer(deposit["id"], answer.body)
            else:
                assert answer.status in (408, 503), answer
                callers.tally[answer.body["code"]] += 1
    for deposit in deposits[:20]:
        await callers.transfer(storm.rng, deposit)


def _deposit():
    return {"id": unique("tip"), "type": "deposit", "player": "khach", "amount": 1}


async def _deposit_at(instance, callers):
    deposit, url = _deposit(), instance.url + "/v1/transfers"
    while (reply := await callers.http.post(url, json=deposit)).status_code == 503:
        callers.tally[reply.json()["code"]] += 1
        await asyncio.sleep(PAUSE_S)
    callers.note_transfer(deposit["id"], reply.raise_for_status().json())


# How many of each there are in a hundred. Those that take seconds to get over are the rarest.
SHARES = {
    cut_before_commit: 23,
    cut_after_commit: 24,
    commit_arrives_late: 23,
    compact: 9,
    end_every_session: 8,
    crash_postgres: 6,
    kill_instance: 3,
    stop_instance: 1,
    freeze_holding_the_head: 2,
    fill_the_queue: 1,
}


def dealt(rng, number, kinds=tuple(SHARES)):
    """One of every kind, and then the rest by their shares."""
    faults = [*kinds, *rng.choices(kinds, [SHARES[k] for k in kinds], k=number - len(kinds))]
    rng.shuffle(faults)
    return faults
