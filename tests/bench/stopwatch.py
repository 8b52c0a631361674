"""Timing requests one at a time, as a single caller meets them."""

from itertools import repeat
from statistics import median
from time import perf_counter

PATIENCE_S = 0.3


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


def repeated_ms(server, path, body=None):
    """The first may compile a template, so it counts only if it is too slow to send again."""
    first = median_ms(server, [(path, body)])
    return first if first > 2_000 else median_ms(server, repeat((path, body), 200), PATIENCE_S)
