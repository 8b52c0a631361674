"""The results, as Markdown."""

import os
import platform
import re
from pathlib import Path

import psutil

from tests.bench.figures import number


def machine(lab):
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    version = lab.cluster.sql("show server_version")[0][0].split()[0]
    return (
        f"{os.cpu_count()} cores of {model[1] if model else platform.machine()} and "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, shared by wrk, the server and "
        f"PostgreSQL {version}; {platform.system()}, Python {platform.python_version()}. "
        f"Each rate is the median of {lab.options.runs} × {lab.options.seconds} s, interleaved. "
        f"The load average was {os.getloadavg()[0]:.1f} at the start."
    )


def figures_table(figures):
    head = ("Figure", "chan-ledger", "Beside", "Ratio", "Target", "Verdict")
    return _table(head, map(_row, figures))


def timings_table(timings):
    head = ("Work", "Server", "Requests/s", "Slowest to fastest run", "p50 ms", "p99 ms")
    rows = [
        (
            *(title, str(name), number(middle.rate)),
            " to ".join(number(end(run.rate for run in runs)) for end in (min, max)),
            *map(number, (middle.p50_ms, middle.p99_ms)),
            *map(number, (middle.app_us, middle.postgres_us, middle.wrk_us)),
        )
        for title, name, middle, runs in timings
    ]
    return _table((*head, "Server CPU µs", "PostgreSQL CPU µs", "wrk CPU µs"), rows)


def _row(figure):
    beside = ratio = target = verdict = ""
    if figure.beside:
        beside = f"{figure.beside}: {_amount(figure.theirs, figure.unit)}"
        ratio = f"{figure.ratio:.2f}×"
    if figure.target:
        limit = _amount(figure.target.limit, "×" if figure.beside else figure.unit)
        target, verdict = f"{figure.target.words} {limit}", "met" if figure.is_met else "**missed**"
    return figure.what, _amount(figure.value, figure.unit), beside, ratio, target, verdict


def _amount(value, unit):
    return number(value) + (unit if unit[0] in "/×%" else f" {unit}")


def _table(head, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])
