"""What a process and its children have used."""

from contextlib import suppress
from itertools import chain

import psutil


def family(pid):
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def cpu_seconds(*pids):
    """By process. Children that have ended count towards their parent."""
    used = {}
    for process in chain(*map(family, pids)):
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            used[process.pid] = sum(times[:4])
    return used


def resident_mb(pid):
    return sum(process.memory_info().rss for process in family(pid)) / 1e6
