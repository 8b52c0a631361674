import pytest

from tests.client import ok, unique
from tests.economy.given import Room
from tests.rig import serving


@pytest.fixture(scope="session")
def service(postgres, tmp_path_factory):
    """One ledger for all these tests. In the end, its whole history must survive an audit."""
    with serving(postgres.database(), tmp_path_factory) as service:
        yield service
        sealed = "{entry}:{hash}".format(**service.api.read("/v1/checkpoint"))
    file, copy = tmp_path_factory.mktemp("export") / "ledger.jsonl", postgres.database()
    for database, *arguments in [
        (service.database, "verify"),
        (service.database, "export", file),
        (copy, "import", file, "--checkpoint", sealed),
        (copy, "rebuild"),
    ]:
        done = database.command(*arguments)
        assert done.returncode == 0 and "would refuse" not in done.stdout, done.stderr
    for table in ("fund_balances", "gifts", "waiting", "moved_alone"):
        sql = f"select * from {table} t order by t"
        assert copy.sql(sql) == service.database.sql(sql)


@pytest.fixture
def room(service):
    return Room(service)


@pytest.fixture
def api(room):
    return room.api


@pytest.fixture
def an(api):
    """A player with 100,000 in the wallet."""
    ok(api.transfer("deposit", player=(player := unique("an")), amount=100_000))
    return player
