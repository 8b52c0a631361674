import pytest

from tests.nodes import Node
from tests.rig import Postgres

pytest.register_assert_rewrite("tests.faults.bots", "tests.faults.reckoning", "tests.faults.storm")


@pytest.fixture(scope="session")
def node():
    """A server that tests may crash, so long as they start it again."""
    with Node() as node:
        yield node.start()


@pytest.fixture(scope="session")
def databases(node):
    return Postgres(node.url)


@pytest.fixture
def ledger(databases):
    """An empty ledger on `node`. It is dropped, since recovery syncs every file that there is."""
    database = databases.database()
    yield database
    database.drop()


@pytest.fixture
def service(capped):
    """A module's own `capped` service, which must come through each test unharmed."""
    yield capped
    capped.api.deposit("an", 1)
    assert '"level":"error"' not in capped.log
