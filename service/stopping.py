"""Ending a background task."""

import asyncio

CANCEL_AGAIN_S = 1


async def stop(task: asyncio.Task[None]) -> None:
    """One cancellation can be lost, and a service that waited for it would never exit.

    Before Python 3.12, `wait_for` drops one that comes together with its result. A rollback that
    fails puts its own error in the cancellation's place.
    """
    while task.cancel():
        await asyncio.wait([task], timeout=CANCEL_AGAIN_S)
