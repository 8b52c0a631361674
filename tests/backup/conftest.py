import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from service.store.migrate import migrate
from tests.backup.given import Site
from tests.rig import folder_in_memory

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]


@pytest.fixture(scope="session")
def new_site(tmp_path_factory):
    @contextmanager
    def new():
        parent = folder_in_memory() or tmp_path_factory.getbasetemp()
        with tempfile.TemporaryDirectory(prefix="chan-ledger-test-", dir=parent) as folder:
            site = Site(Path(folder, "sổ cái"))
            try:
                yield site
            finally:
                site.kill_everything()

    return new


@pytest.fixture(scope="session")
def empty_ledger(new_site):
    """A stopped private ledger with no backup, and its admin key."""
    with new_site() as site:
        with site.open(backed_up=False) as database:
            database.run(migrate)
            database.sql("create table notes (n int)")
            site.key = database.key()
        yield site


@pytest.fixture
def site(empty_ledger, new_site):
    with new_site() as site:
        site.key = empty_ledger.key
        shutil.copytree(empty_ledger.data, site.data)
        yield site
