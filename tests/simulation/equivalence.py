"""A request of many equals its dry run, and equals the same one at a time on a copy."""

from functools import partial

from tests.simulation.database import MemoryDatabase
from tests.simulation.world import Instance, encoded, is_temporary, post_commands, post_parts

REQUESTS = 12


async def check(world, hosts, desk):
    """With no faults, but with the caches that the run has left."""
    rng, database = world.rng, world.database
    copy = Instance(world, MemoryDatabase(database.now, database.commits))
    for _ in range(REQUESTS):
        host = rng.choice(hosts)
        parts = host.next_parts(rng.randint(2, 25))
        post = partial(post_parts, host.caller, live=True)
        host.hear(parts, await _compare(world, copy, post, encoded(parts), stops=False))
        caller, commands = desk.next_commands(12)
        if caller.role != "dashboard":
            await _compare(world, copy, partial(post_commands, caller), commands, stops=True)


async def _compare(world, copy, post, requests, stops):
    instance = world.rng.choice(world.instances)
    # Any other instance would hear of a freeze only within seconds.
    instance.room.expire()
    tried = await post(requests, instance.writer, dry_run=True)
    together = await post(requests, instance.writer)
    apart = []
    for request in requests:
        apart += await post([request], copy.writer)
        if stops and isinstance(apart[-1], Exception):
            break
    assert not any(map(is_temporary, tried + together)), f"no answer to {requests}"
    assert _plain(tried, "next_seq") == _plain(together, "next_seq"), "the dry run differs"
    # A refusal's `next_seq` is as of the end of its request.
    assert _plain(together) == _plain(apart), "one at a time differs"
    return together


def _plain(outcomes, *more):
    fields = ("code", "field", "seq", *more)
    return [
        [getattr(outcome, name) for name in fields] if isinstance(outcome, Exception) else outcome
        for outcome in outcomes
    ]
