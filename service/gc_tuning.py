"""Python's garbage collector, set for a process that holds many objects and makes no cycles."""

import gc


def tune_gc() -> None:
    """Walking the same tables and rows again and again would be most of the p99."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
