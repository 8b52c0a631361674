import shutil
import sys

import pytest

from service.store.migrate import migrate
from tests.backup.given import Site

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]


@pytest.fixture(scope="session")
def empty_ledger(tmp_path_factory):
    """A stopped private ledger with no backup, and its admin key."""
    site = Site(tmp_path_factory.mktemp("empty"))
    with site.open(backed_up=False) as database:
        database.run(migrate)
        database.sql("create table notes (n int)")
        site.key = database.key()
    yield site
    shutil.rmtree(site.data)


@pytest.fixture
def site(empty_ledger, tmp_path):
    site = Site(tmp_path / "sổ cái")
    site.key = empty_ledger.key
    shutil.copytree(empty_ledger.data, site.data)
    yield site
    site.kill_everything()
    shutil.rmtree(site.data.parent)
