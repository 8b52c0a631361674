"""Opening balances and reconciling a statement."""

import subprocess
from contextlib import suppress
from datetime import timedelta
from itertools import count
from time import perf_counter

import psutil
from msgspec.json import encode

from tests.bench.figures import Figure, at_most
from tests.bench.servers import Spoiled
from tests.bench.usage import cpu_seconds, resident_mb
from tests.files.samples import as_csv, as_xlsx, payments, vietcombank, with_breaks
from tests.rig import COMMAND, environment

BALANCES, ROWS, BAD_ROWS = 50_000, 100_000, 1_000_000
TRANSFERS_AT_ONCE = 500

_files = count(1)


def files(lab):
    """open-balances and reconcile."""
    with lab.ledger() as ledger:
        for size in (BALANCES // 10, BALANCES):
            found = _run(lab, ledger, balances(size), "open-balances")
            yield from _figures(f"`open-balances`, {size:,} rows", found, size == BALANCES)
        bad = b"Player,Balance\n" + b"".join(b"p%d,x\n" % n for n in range(BAD_ROWS))
        found = _run(lab, ledger, bad, "open-balances", status=1)
        yield from _figures(f"`open-balances`, {BAD_ROWS:,} bad rows", found, False)
        for size in (ROWS // 10, ROWS):
            rows = statement(ledger, f"bank{size}", size)
            for form, data in (("CSV", as_csv(rows)), ("xlsx", as_xlsx(rows))):
                found = _run(lab, ledger, data, "reconcile", "--provider", f"bank{size}", status=1)
                yield from _figures(f"`reconcile`, {size:,} rows of {form}", found, size == ROWS)


def balances(size):
    stem = next(_files)
    rows = ([f"old{stem}-{n}", f"Nguyễn Văn {n}", f"{n * 1_000:,}"] for n in range(size))
    return as_csv([["Mã người chơi", "Họ tên", "Số dư"], *rows])


def statement(ledger, provider, size):
    """Its payments are posted first."""
    real = payments(size, every=timedelta(days=30) / size)
    transfers = [
        {"id": f"{provider}-{n}", "type": "deposit" if p.amount > 0 else "withdrawal"}
        | {"player": f"{provider}-{n // 100}", "amount": abs(p.amount), "provider": provider}
        | {"reference": p.reference, "at": p.at}
        for n, p in enumerate(real)
    ]
    ledger.post_all(
        [
            ("/v1/transfers/many", encode({"transfers": transfers[at : at + TRANSFERS_AT_ONCE]}))
            for at in range(0, size, TRANSFERS_AT_ONCE)
        ]
    )
    ledger.database.sql("vacuum analyze")
    return list(vietcombank(with_breaks(real)[0]))


def _run(lab, ledger, data, command, *arguments, status=0):
    """Seconds by the clock, and the CPU and most memory of the service with its worker."""
    (file := lab.scratch / "upload").write_bytes(data)
    started, cpu_s, most_mb = perf_counter(), sum(cpu_seconds(ledger.process.pid).values()), 0
    with subprocess.Popen(
        [COMMAND, command, file, "--url", ledger.url, *arguments],
        env=environment(key=ledger.key),
        stdout=subprocess.DEVNULL,
    ) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess, subprocess.TimeoutExpired):
                most_mb = max(most_mb, resident_mb(ledger.process.pid))
                process.wait(0.05)
    if process.returncode != status:
        raise Spoiled(f"{command} ended with {process.returncode}")
    return perf_counter() - started, sum(cpu_seconds(ledger.process.pid).values()) - cpu_s, most_mb


def _figures(title, found, has_target):
    wall_s, cpu_s, most_mb = found
    yield Figure(title, wall_s, "s", at_most(10) if has_target else None)
    yield Figure(f"{title}, the service's CPU", cpu_s, "s")
    yield Figure(f"{title}, memory", most_mb, "MB", at_most(500) if has_target else None)
