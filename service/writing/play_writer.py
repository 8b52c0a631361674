"""Committing the plans that move no money. Most events are such, and they share no lock."""

from service import metrics
from service.store.log.store import Store
from service.store.rows import PlayRows
from service.writing.plan import Plan


async def commit_play(store: Store, plans: list[Plan]) -> list[None]:
    rows = PlayRows()
    for plan in plans:
        for part, _ in plan.parts:
            rows.add(part.rows)
    await store.commit_play(rows)
    metrics.EVENTS.inc(rows.event_count)
    return [None] * len(plans)
