"""`SIMULATION_REQUESTS` sets how long it runs, at `REQUESTS` to a seed.

The seeds count up from `SIMULATION_FIRST_SEED`. `SIMULATION_SEED` replays one alone.
"""

import gc
import os
import subprocess
import sys
from collections import Counter
from weakref import WeakSet

import pytest

from domain.ledger.controls import Control
from domain.ledger.transfers import Transfer
from service.projections.records import decode_entry
from tests.simulation.faults import FAULTS
from tests.simulation.run import REQUESTS, simulate

TOTAL = int(os.environ.get("SIMULATION_REQUESTS", 100_000))
FIRST = int(os.environ.get("SIMULATION_FIRST_SEED", 0))
ONLY = os.environ.get("SIMULATION_SEED")
SEEDS = [int(ONLY)] if ONLY else range(FIRST, FIRST + TOTAL // REQUESTS)
# So that the tests' workers can share the seeds out.
SHARES = 1 if ONLY else 4
OF_TABLES = "open join top_up leave close void round_result showdown amend_round delete_round undo"
OF_BATCHES = {f"batch {fate}" for fate in ("posted", "awaiting_approval", "approved", "reversed")}


@pytest.mark.parametrize("share", range(SHARES))
def test_every_promise_holds_whatever_goes_wrong(share):
    seen = sum(map(what_happened, SEEDS[share::SHARES]), Counter())
    print(dict(seen))

    commands = [kind.__struct_config__.tag for kind in (Transfer | Control).__args__]
    expected = {*commands, *OF_TABLES.split(), *(fault.__name__ for fault in FAULTS)} | OF_BATCHES
    assert ONLY or TOTAL < 100_000 or not expected - seen.keys(), "these never happened"


def what_happened(seed):
    world = simulate(seed)
    seen = world.tally
    for entry in [decode_entry(row.record) for row in world.database.rows["entries"]]:
        seen[entry.type] += 1
        if entry.continues_batch:
            fate = "reversed" if entry.undoes else "approved" if entry.ends else entry.waits
            seen[f"batch {fate or 'posted'}"] += 1
    writers = WeakSet(instance.writer for instance in world.instances)
    del world
    gc.collect(0)
    assert not writers, f"seed {seed} leaves a cycle that the collector cannot free"
    return seen


def test_a_seed_gives_the_same_run_in_another_process():
    program = (
        "from tests.simulation.run import simulate\n"
        "print(simulate(1, 1_000).database.head.hash.hex())"
    )
    other = subprocess.run(
        [sys.executable, "-c", program],
        env=os.environ | {"PYTHONHASHSEED": "random"},
        capture_output=True,
        text=True,
    )

    assert other.stdout.split()[-1] == simulate(1, 1_000).database.head.hash.hex(), other.stderr
