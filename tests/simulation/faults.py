"""What goes wrong. To add a fault, or any other step of the operator's, list it in `FAULTS`."""

import asyncio

from tests.simulation.history import compact


async def restart_an_instance(world):
    number = world.rng.randrange(len(world.instances))
    world.instances[number].store.is_killed = True
    world.instances[number] = world.new_instance()


async def empty_the_caches(world):
    world.rng.choice(world.instances).store.generation += 1


async def restore_an_older_database(world):
    """An idle instance may not even notice."""
    world.restore(max(1, len(world.database.commits) - world.rng.randint(1, 60)))
    if world.rng.random() < 0.5:
        await empty_the_caches(world)


async def let_hours_pass(world):
    world.slept_s += world.rng.choice([1, 5, 13, 25]) * 3_600


async def set_a_clock_wrong(world):
    clock = world.rng.choice([world.database_clock, world.rng.choice(world.instances).clock])
    clock.ahead_s = world.rng.choice([-1, 1, 1]) * world.rng.choice([1, 10, 3_000_000, 3_000_000])
    await asyncio.sleep(world.rng.uniform(0, 3))
    clock.ahead_s = 0


async def lose_many_messages(world):
    usual, world.network.failure_rate = world.network.failure_rate, 0.2
    await asyncio.sleep(1)
    world.network.failure_rate = usual


FAULTS = [
    restart_an_instance,
    empty_the_caches,
    restore_an_older_database,
    let_hours_pass,
    set_a_clock_wrong,
    lose_many_messages,
    compact,
]
