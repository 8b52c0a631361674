"""Long work and commits share one event loop. Commits go first."""

import asyncio

MAX_YIELD_S = 0.02

# The task of each batcher that is at work.
batches: set[asyncio.Task[None]] = set()


def is_busy() -> bool:
    return not all(task.done() for task in batches)


async def yield_to_writes() -> None:
    """For long work to call between its steps. It waits a moment if any batch is running.

    A commit takes several turns of the event loop, and would wait for one step at each of them.
    """
    if batches:
        await asyncio.wait(batches, timeout=MAX_YIELD_S)
    else:
        # So that a write which has just arrived can start one.
        await asyncio.sleep(0)
