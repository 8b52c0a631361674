"""The views of a ledger whose play is spread. This is skipped where Citus is not installed."""

from service.projections.background.runner import catch_up
from service.simulate.evening import Evening
from service.store.migrate import MIGRATIONS
from tests.audit.history import verify
from tests.citus import citus_cluster
from tests.dashboards.conftest import psql
from tests.rig import serving


def test_the_role_reads_them_whether_they_were_made_before_the_spreading_or_after(tmp_path_factory):
    with citus_cluster() as citus:
        database = citus.database()
        with serving(database, tmp_path_factory) as service:
            evening = Evening("t", "capsa", 1, mischief=0)
            service.api.play("t", evening.open() + evening.round())
        database.run(catch_up)
        verify(database)
        for _ in range(2):
            url = database.command("sql-access").stdout.strip()
            both = "select outcome, stake from rounds join open_tables using (table_id, stake)"
            assert psql(url, both) == [{"outcome": "scored", "stake": 1_000}]
            assert psql(url, "select count(*) from balances") == [{"count": 4}]
            database.sql("drop schema reporting cascade")
            script = (MIGRATIONS / "0015_reporting.sql").read_text()
            database.run(lambda connection, script=script: connection.execute(script))
