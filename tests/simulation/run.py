"""One run: the real writer and rules, in one thread, with every choice made from one seed."""

import asyncio
import gc
from unittest.mock import patch

from domain.ledger.controls import SetPolicy
from domain.ledger.policy import PolicyChange
from domain.ledger.transfers import Deposit
from service import logs, pacing
from tests.simulation import checks, controls, dealing, equivalence
from tests.simulation.desk import Desk
from tests.simulation.faults import FAULTS
from tests.simulation.history import check_verify_raises_no_alarm
from tests.simulation.hosts import Host
from tests.simulation.loop import SimulatedLoop
from tests.simulation.people import (
    ADMIN,
    COIN,
    DASHBOARD,
    FINANCE,
    FUNDS,
    GAME,
    HALL,
    PLAYERS,
    SCOREKEEPER,
)
from tests.simulation.world import World

REQUESTS = 2_500
HOSTS = [GAME] * 5 + [HALL, SCOREKEEPER, SCOREKEEPER, ADMIN]
CHECKS = [
    *checks.CHECKS,
    controls.check_none_was_passed,
    dealing.check_nobody_frozen_is_dealt_in,
    check_verify_raises_no_alarm,
]


def simulate(seed, requests=REQUESTS, faults=FAULTS, trace=None):
    """Returns the world as it ended, once every check has passed."""
    loop = SimulatedLoop()
    # The last run's world. See `conftest.py`.
    gc.collect(0)
    try:
        return loop.run_until_complete(_run(seed, requests, faults, trace))
    except Exception as raised:
        error = raised.exceptions[0] if isinstance(raised, ExceptionGroup) else raised
        error.add_note(f"To replay it: SIMULATION_SEED={seed} pytest tests/simulation -k promise")
        raise error from None
    finally:
        # After a failure, some are left.
        for task in asyncio.all_tasks(loop):
            task.cancel()
        loop.run_until_complete(asyncio.sleep(60))
        loop.close()


async def _run(seed, requests, faults, trace):
    world = World(seed)
    world.database.trace = trace
    hosts, desk = [Host(world.rng, caller, n) for n, caller in enumerate(HOSTS)], Desk(world)
    # These two belong to the process, and each run stands for new processes.
    with (
        patch.object(logs, "record", world.record_in_the_log),
        patch.object(pacing, "batches", set()),
    ):
        await _play(world, hosts, desk, requests, faults)
        log = checks.Log(world.database)
        for check in CHECKS:
            check(world, log)
        await equivalence.check(world, hosts, desk)
    return world


async def _play(world, hosts, desk, requests, faults):
    rng = world.rng
    terms = PolicyChange(approval_over={"VND": 200_000}, coins={COIN: 0}, funds=FUNDS, gifts=True)
    policy = SetPolicy("policy", terms)
    await world.post_commands(ADMIN, [policy, *(Deposit(p, p, 600_000) for p in PLAYERS)])

    world.network.delay_s = rng.choice([0.002, 0.02, 0.05])
    world.network.failure_rate = rng.choice([0, 0.002, 0.01])
    world.repeat_rate = rng.choice([0.03, 0.25])
    steps = [(_host, host, n) for n, host in enumerate(hosts)]
    steps += [(_staff, desk), (_staff, desk), (_rescue,), (_suffer, faults)]
    async with world.tasks:
        for step in steps:
            world.tasks.create_task(_keep_at(world, requests, *step))
    await asyncio.gather(*world.network.late)

    world.network.delay_s = world.network.failure_rate = 0
    # No instance is behind on who may play, and no entry is dated ahead.
    world.slept_s += 60


async def _keep_at(world, requests, step, *args):
    while world.requests < requests:
        await step(world, *args)


async def _host(world, host, home):
    rng = world.rng
    parts = host.next_parts(rng.randint(2, 8) if rng.random() < 0.05 else 0)
    home = rng.randrange(6) if rng.random() < world.stray_rate else home
    host.hear(parts, await world.post_parts(host.caller, parts, home))
    await asyncio.sleep(rng.choice([0.01, 0.02, 0.5]))


async def _staff(world, desk):
    rng = world.rng
    await world.post_commands(*desk.next_commands(rng.choice([1, 1, 1, 4])), rng.randrange(6))
    await asyncio.sleep(rng.choice([0, 0.01, 0.5]))


async def _rescue(world):
    """Or an attempt by someone who may not."""
    rng = world.rng
    await asyncio.sleep(rng.uniform(0, 3))
    for last in world.database.rows["appends"][-1:]:
        ending = rng.choice([{"type": "void", "reason": "Abandoned"}, {"type": "round_result"}])
        events = rng.choice([[ending], [ending, {"type": "close"}], [{"type": "close"}]])
        part = last.table_id, [e | {"seq": seq} for seq, e in enumerate(events, last.next_seq)]
        await world.post_parts(rng.choice([*FINANCE, HALL, DASHBOARD]), [part], rng.randrange(6))


async def _suffer(world, faults):
    await asyncio.sleep(world.rng.uniform(0, 5))
    fault = world.rng.choice(faults)
    world.tally[fault.__name__] += 1
    await fault(world)
