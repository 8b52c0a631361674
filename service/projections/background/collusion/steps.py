"""Long work on the event loop, cut into steps of a few milliseconds."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from typing import TypeVar

from service.pacing import yield_to_writes

T = TypeVar("T")


async def in_steps(
    items: Iterable[T], most: int, weigh: Callable[[T], int] = lambda _: 1
) -> AsyncIterator[list[T]]:
    """Runs of items that weigh about `most`, with a pause for other requests after each."""
    step: list[T] = []
    weight = 0
    for item in items:
        step.append(item)
        weight += weigh(item)
        if weight >= most:
            yield step
            await pause()
            step, weight = [], 0
    if step:
        yield step
        await pause()


async def pause() -> None:
    await asyncio.sleep(0)
    await yield_to_writes()
