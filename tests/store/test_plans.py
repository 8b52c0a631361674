"""A plan that was made while the ledger was small must still be good when it has grown."""

import json
import re

import pytest

from service.store.log import facts
from service.store.reads import balances, players

A_FEW_ROWS = """
    with n as (select generate_series(1, 30) as n),
    journal as (
        insert into entries (entry, recorded_at, undoes, transfer_id, currency, hash, record,
                             wallet, stack, pot, fees, cashier, adjustments)
        select n, now() + n * interval '1 s', case when n % 9 = 0 then n - 1 end,
               case when n % 2 = 1 then n::text end, 'VND', '', '', 0, 0, 0, 0, 0, 0 from n
    ),
    accounts as (insert into players select n::text, 'VND', n from n)
    insert into payments select n, n::text, 'deposit', 'an', 'VND', 1, '', '', n::text, now() from n
"""


@pytest.fixture(scope="module")
def small(postgres):
    database = postgres.database()
    database.sql(A_FEW_ROWS, "analyze entries, players, payments")
    yield database
    database.drop()


def whole_scans(plan):
    is_whole = "Scan" in plan["Node Type"] and not {"Index Cond", "Recheck Cond"} & plan.keys()
    table = plan.get("Relation Name") or plan.get("Index Name")
    found = [table] if is_whole and table not in (None, "journal_head") else []
    return found + [name for child in plan.get("Plans", ()) for name in whole_scans(child)]


@pytest.mark.parametrize(
    "query",
    [facts._COMMANDS, facts._RECEIPTS, players._ACCOUNTS, balances._OF],
    ids=["commands", "receipts", "accounts", "balances"],
)
def test_what_every_deposit_asks_never_reads_a_whole_table(small, query):
    nulls = ", ".join("null" for _ in set(re.findall(r"\$\d", query)))
    [(plan,)] = small.sql(
        "set enable_seqscan = off",
        "set plan_cache_mode = force_generic_plan",
        f"prepare query as {query}",
        f"explain (format json) execute query({nulls})",
    )

    assert whole_scans(json.loads(plan)[0]["Plan"]) == []
