"""Timing requests one at a time, as a single caller meets them."""

from itertools import repeat
from statistics import median
from time import perf_counter

PATIENCE_S = 0.3
# Enough for PostgreSQL to turn to its generic plan, which it may do after five.
REPEATS = 20


def median_ms(server, requests, patience_s=float("inf")):
    """Of (path, body) pairs, sent until they or the patience run out."""
    taken = []
    with server.connect() as connection:
        for path, body in requests:
            started = perf_counter()
            server.ask(connection, path, body)
            taken.append(perf_counter() - started)
            if sum(taken) > patience_s:
                break
    return median(taken) * 1e3


def first_and_repeated_ms(server, path, body=None):
    """The first may find the caches cold, or compile a template. A slow one is not sent again."""
    first = median_ms(server, [(path, body)])
    if first > 2_000:
        return first, first
    return first, median_ms(server, repeat((path, body), REPEATS), PATIENCE_S)


def repeated_ms(server, path, body=None):
    return first_and_repeated_ms(server, path, body)[1]
