"""Each bug is one edit to the real source, and the simulation must find it."""

import inspect
import textwrap

import pytest

from domain.ledger import decide, sends
from domain.table import new_events
from service.store.rows import PlayRows
from service.writing import catch_up, clock, plan, prefetch, room, working_table, writer
from tests.simulation.run import simulate

REQUESTS = 800
# The function, a piece of its source, and what to put there instead.
BUGS = {
    "a wallet stays cached after another instance has spent it": (
        catch_up.catch_up,
        "books.wallets.pop((player, currency), None)",
        "pass",
    ),
    "a freeze at another instance is missed": (
        catch_up.catch_up,
        "books.accounts.pop(player, None)",
        "pass",
    ),
    "a stored id is not looked up": (
        prefetch._commands,
        "first.new_ids",
        "[]",
    ),
    "what finance moved earlier does not count towards approval": (
        prefetch._moved,
        "int(amount)",
        "0",
    ),
    "earlier transfers do not count towards a limit": (
        prefetch._usage,
        "entry.entry > of_period.after",
        "False",
    ),
    "a batch's part does not see those before it": (
        decide._in_turn,
        "evolve(trial.books, replace(entry, entry=MAX_AMOUNT))",
        "pass",
    ),
    "a frozen player sends": (
        sends._check_payer,
        '"closed", "frozen"',
        '"closed"',
    ),
    "a correction ignores restrictions": (
        new_events.check_against_books,
        "check_correction(ruling.postings, context)",
        "pass",
    ),
    "events are acknowledged before their commit": (
        writer.Writer._try_parts,
        "await self._play.submit(plan)",
        "self._play.submit(plan).cancel()",
    ),
    "a table goes on from its cache after a restore": (
        plan.Plan._accept,
        "table.stored_hash is not None",
        "False",
    ),
    "a refusal trusts a table that is behind": (
        plan.Plan._refuse,
        "part.rows.chain_ends[table.id] = table.stored_hash",
        "pass",
    ),
    "a part that is refused halfway leaves its table changed": (
        working_table.WorkingTable.decide,
        "if saved:",
        "if False:",
    ),
    "tables never hear of a freeze": (
        room.RoomState._read_statuses,
        "if why}",
        "if False}",
    ),
    "a wrong clock dates entries": (
        clock.ClockCheck.require_right,
        "if self._fault:",
        "if False:",
    ),
    "a batch drops the pot's moves": (
        PlayRows.add,
        "self.pot_moves += later.pot_moves",
        "pass",
    ),
}


@pytest.mark.parametrize("bug", BUGS)
def test_the_simulation_finds_a_planted_bug(bug, monkeypatch):
    function, right, wrong = BUGS[bug]
    source, made = textwrap.dedent(inspect.getsource(function)), {}
    assert source.count(right) == 1
    exec(source.replace(right, wrong), function.__globals__, made)
    monkeypatch.setattr(function, "__code__", made[function.__name__].__code__)

    with pytest.raises((AssertionError, LookupError)) as found:
        for seed in range(150):
            simulate(seed, REQUESTS)

    assert f"SIMULATION_SEED={seed} " in found.value.__notes__[0]
    monkeypatch.undo()
    simulate(seed, REQUESTS)
