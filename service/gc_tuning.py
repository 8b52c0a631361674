"""Python's garbage collector, set for a process that holds many objects and makes no cycles."""

import gc


def tune_gc(young_objects: int = 20_000) -> None:
    """Walking the same tables and rows again and again would be most of the p99.

    A pause grows with its generation, so the middle one is kept small, and the oldest is rare.
    Work that makes fewer than `young_objects` frees them before the collector has looked at them.
    """
    gc.freeze()
    gc.set_threshold(young_objects, 2, 1_000)
