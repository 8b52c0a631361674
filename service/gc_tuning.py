"""Python's garbage collector, set for a process that holds many objects and makes no cycles."""

import gc


def tune_gc() -> None:
    """Walking the same tables and rows again and again would be most of the p99.

    A pause grows with its generation, so the middle one is kept small, and the oldest is rare.
    """
    gc.freeze()
    gc.set_threshold(20_000, 2, 1_000)
