"""What finance kept with release 2.0.0 still counts."""

import os

import pytest

from tests.client import ok
from tests.deploy.programs import ROOT, run
from tests.files.samples import as_csv

# Its one run has a row of 5 and an entry of -2,000 as breaks. They are matched by hand here.
WHAT_FINANCE_DID = (
    """
    insert into break_notes (fingerprint, status, pair, note, noted_by)
    select a.fingerprint, 'matched', b.fingerprint, 'the same', 'mai'
    from reconciliation_items a join reconciliation_items b on a.number <> b.number
    """,
    """update reconciliations set options = '{"zone":"UTC"}', provider = 'VietcomBank'""",
)


@pytest.mark.skipif(bool(os.environ.get("TEST_ON_CITUS")), reason="the dump is of plain PostgreSQL")
def test_matches_by_hand_and_remembered_options_outlast_the_migration(postgres, serve):
    database, dump = postgres.database(migrated=False), ROOT / "tests/released/2.0.0/ledger.sql"
    run("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", database.url, "-f", dump)
    database.sql(*WHAT_FINANCE_DID)
    assert database.command("migrate").returncode == 0
    finance = serve(database).client("finance", "lan")
    rows = [["2027-01-01", "FT1", 90_000, "x"], ["2027-01-01", "FT9", 5, "y"]]
    data = as_csv([["Date", "Reference", "Amount", "Branch"], *rows])

    new = ok(finance.post("/v1/reconciliations?provider=vietcombank", content=data))

    old = finance.read("/v1/reconciliations/1")
    assert [(each["open"], each["explained"]) for each in (old, new)] == [(0, 2_005)] * 2
    assert (old["reading"], new["reading"]["remembered"]) == (None, {"zone": "UTC"})
    [layout] = finance.read("/v1/statement-layouts")["items"]
    assert (layout["id"], layout["is_partial"]) == (new["layout"], False)
