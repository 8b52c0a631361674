"""What PostgreSQL itself refuses, whatever the service might do."""

import asyncpg
import pytest

from tests.api.scenes import Table, win
from tests.client import unique


@pytest.fixture(scope="module")
def database(shared):
    table = Table(shared.api)
    table.post(*win(table.an))
    shared.api.transfer("withdrawal", player=unique("an"), amount=1)
    return shared.database


@pytest.mark.parametrize("log", ["appends", "entries", "refusals"])
@pytest.mark.parametrize("change", ["update {} set hash = ''", "delete from {}", "truncate {}"])
def test_the_log_is_append_only(database, log, change):
    with pytest.raises(asyncpg.RaiseError, match="append-only"):
        database.sql(change.format(log))


@pytest.mark.parametrize(
    "change",
    [
        "update balances set wallet = -1",
        "update balances set in_play = -1",
        "update balances set held = -1",
        "update balances set wallet = -2, debt = 1",
        "update rounds set lowest_stack = -1",
        "update rounds set pot = -1",
    ],
)
def test_no_wallet_stack_or_pot_is_negative(database, change):
    with pytest.raises(asyncpg.CheckViolationError):
        database.sql(change)


@pytest.mark.parametrize("account", ["wallet", "fees", "held"])
def test_nor_is_a_total_without_a_debt_or_a_payout_behind_it(database, account):
    amounts = dict.fromkeys(("wallet", "stack", "pot", "fees", "adjustments", "held"), 0)
    amounts |= {"cashier": 1, account: -1}
    columns = ", ".join(amounts)
    with pytest.raises(asyncpg.CheckViolationError, match="totals_are_covered"):
        database.sql(
            f"""insert into entries (entry, recorded_at, currency, hash, record, {columns})
                values (1e15, 'epoch', 'VND', '', '', {", ".join(map(str, amounts.values()))})"""
        )


def test_money_is_conserved(database):
    with pytest.raises(asyncpg.CheckViolationError, match="money_is_conserved"):
        database.sql(
            """insert into entries (entry, recorded_at, wallet, stack, pot, fees, cashier,
                                    adjustments, currency, hash, record)
               values (1e15, 'epoch', 1, 0, 0, 0, 0, 0, 'VND', '', '')"""
        )
