"""Months of both games, with corrections, reversals, a clock correction and a change of zone."""

import asyncio
import csv
import io
import subprocess
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from random import Random
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest
from msgspec import convert

from domain.ledger.controls import SetPolicy
from domain.ledger.transfers import (
    Bonus,
    Cancel,
    Confirm,
    Deposit,
    Party,
    Reversal,
    Send,
    Withdrawal,
)
from domain.refusal import Refusal
from service.localdb.programs import find_programs
from service.operations.clock_correction import correct_clock
from service.projections.background.runner import catch_up
from service.simulate.evening import STYLES, Evening
from service.simulate.past import Backdater
from service.store.connection import Database
from tests.audit.history import rebuild
from tests.rig import serving

# Its hours start at half past UTC's.
ZONE = ZoneInfo("Australia/Adelaide")
DAYS = 75
PLAYERS = [f"p{n}" for n in range(9)]


async def play(url, keys):
    rng, now, wallets = Random(3), datetime.now(UTC), {}
    # The last few are dated by a clock that has run ahead.
    times = sorted(now - timedelta(days=rng.uniform(0.2, DAYS)) for _ in range(40))
    times += [now + timedelta(days=days) for days in (1, 9, 40)]
    with closing(Database(url)) as database:
        post = Backdater(database, keys).post
        policy = convert(
            {
                "id": "funds",
                "type": "policy",
                "reason": "Why",
                "policy": {"funds": {"jackpot": {}}},
            },
            SetPolicy,
        )
        await post(times[0] - timedelta(hours=1), "", [policy])
        for n, at in enumerate(times):
            table, currency = f"t{n}", "MYR" if n % 7 == 3 else "VND"
            players, style = rng.sample(PLAYERS, 6), [*STYLES, "capsa"][n % 4]
            evening = Evening(table, style, n, mischief=0.5, players=players, currency=currency)
            for player in players:
                if held := wallets.get((player, currency)):
                    evening.host.transfer(Deposit("brought-forward", player, held, currency))
            evening.host.take()
            await post(at, table, evening.open())
            for k in range(1, 6):
                await post(at + timedelta(seconds=k), table, evening.round())
            at += timedelta(seconds=10)
            await post(at, table, evening.close() if n % 10 else [])
            wallets |= {(player, currency): held for player, held in evening.host.wallets.items()}
            await post(at + timedelta(seconds=1), table, payments(n, rng))
            if n % 5 == 1:
                # Of a table whose players never come back, since their bots would lose count.
                await post(at + timedelta(seconds=2), *guests(n))
            if n % 5 in (1, 3):
                reversal = Reversal(
                    f"r{n}", table=f"g{n - n % 5 + 1}", round=n % 5, reason="Why", allow_debt=True
                )
                with suppress(Refusal):
                    await post(at + timedelta(seconds=3), table, [reversal])


def guests(n):
    evening = Evening(f"g{n}", "chan-reported", n, mischief=0)
    steps = [evening.open, *[evening.round] * 3, evening.close, evening.cash_out]
    return f"g{n}", [item for step in steps for item in step()]


def payments(n, rng):
    player, paid = f"payer{n % 3}", {"provider": rng.choice(["VCB", "MoMo"])}
    ending = [Confirm(f"e{n}", f"w{n}"), Cancel(f"e{n}", f"w{n}")][n % 2]
    undone = [f"d{n}b", f"e{n}", f"b{n}"][n % 3]
    made = [
        Deposit(f"d{n}", player, 30_000_000, **paid),
        Deposit(f"d{n}b", player, 1_000 + n, **paid),
        Bonus(f"b{n}", player, 500, "A gift"),
        Send(f"s{n}", from_=Party(player), to=Party(fund="jackpot"), amount=70, reason="Why"),
        Withdrawal(f"x{n}", player, 10_000_000, **paid),
        Withdrawal(f"w{n}", player, 2_000, pending=True, **paid),
    ]
    if n % 5:
        made += [ending] + [Reversal(f"u{n}", transfer=undone, reason="Why")] * (n % 4 == 0)
    return made


def psql(url, sql):
    """The rows, as a user's `psql` prints them."""
    command = [find_programs().folder / "psql", "--no-psqlrc", "--csv", url, "--command", sql]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [
        {
            name: int(text) if text.lstrip("-").isdigit() else text or None
            for name, text in row.items()
        }
        for row in csv.DictReader(io.StringIO(done.stdout))
    ]


@pytest.fixture(scope="session")
def months(postgres, tmp_path_factory):
    database = postgres.database()
    keys = {
        "game": database.key("game"),
        "finance": database.key("finance"),
        "cashier": database.key(),
    }
    asyncio.run(play(database.url, keys))
    rebuild(database, ZONE.key)
    database.run(catch_up)
    database.run(partial(correct_clock, reason="It ran ahead"))
    database.run(catch_up)
    url = database.command("sql-access").stdout.strip()
    with serving(database, tmp_path_factory) as service:
        entries = service.api.every("/v1/entries")
        now = datetime.fromisoformat(entries[-1]["recorded_at"])
        for entry in entries:
            entry["at"] = min(datetime.fromisoformat(entry["recorded_at"]), now).astimezone(ZONE)
        yield SimpleNamespace(service=service, entries=entries, url=url, sql=partial(psql, url))
