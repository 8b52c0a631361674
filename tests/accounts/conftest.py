import pytest

from tests.client import Client, unique
from tests.rig import serving


@pytest.fixture
def an(api):
    """A player with 100,000 in the wallet."""
    api.deposit(player := unique("an"), 100_000)
    return player


@pytest.fixture(scope="session")
def hall(shared):
    """A game key that needs allowances."""
    with Client(shared.url, shared.database.key("game", "hall", allowances=True)) as client:
        yield client


@pytest.fixture(scope="module")
def room(postgres, tmp_path_factory):
    """A ledger whose policy a module's tests may change."""
    with serving(postgres.database(), tmp_path_factory) as service:
        yield service
        assert service.database.command("verify").returncode == 0
