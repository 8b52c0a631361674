import asyncio
import gc
import os
import shutil
import signal
import tempfile
from functools import partial
from itertools import count

import httpx
import pytest
from hypothesis import settings

from service.localdb.cluster import private_cluster
from tests.citus import citus_cluster
from tests.regulars import seat_regulars
from tests.rig import Postgres, Service, folder_in_memory, serving

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Tests talk only to servers of their own, whatever proxy this machine has.
for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
    del os.environ[name]


# A database needs a folder, and so does every process that a test starts.
SLOW_FIXTURES = {"tmp_path_factory", "node", "chromium"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only tests with no database or browser")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if config.option.basetemp is None and (memory := folder_in_memory()):
        config.option.basetemp = tempfile.mkdtemp(prefix="chan-ledger-test-", dir=memory)
        config.add_cleanup(partial(shutil.rmtree, config.option.basetemp, ignore_errors=True))


def pytest_collection_finish():
    """Or else each full collection looks through every module and test again."""
    gc.freeze()


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        items[:] = [
            item
            for item in items
            if SLOW_FIXTURES.isdisjoint(item.fixturenames) and "own_database" not in item.keywords
        ]


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    if os.environ.get("TEST_ON_CITUS"):
        with citus_cluster() as citus:
            yield citus
        return
    with private_cluster(tmp_path_factory.mktemp("postgres")) as cluster:
        yield Postgres(cluster.url)


@pytest.fixture(scope="session")
def shared(postgres, tmp_path_factory):
    """A service for all tests that can keep to ids of their own."""
    with serving(postgres.database(), tmp_path_factory) as service:
        seat_regulars(service.api)
        yield service


@pytest.fixture(scope="module")
def twin(shared, tmp_path_factory):
    """A second instance of the shared ledger."""
    with serving(shared.database, tmp_path_factory) as service:
        yield service


@pytest.fixture
def api(shared):
    """The shared service, with an admin key."""
    return shared.api


@pytest.fixture
def at_once(shared, twin):
    """Post each (path, body), or (path, body, key), to the two instances by turns."""

    def bearer(key):
        return "Authorization", f"Bearer {key}"

    async def post(requests):
        urls, limits = (shared.url, twin.url), httpx.Limits(max_connections=None)
        async with httpx.AsyncClient(
            headers=shared.api.headers, limits=limits, timeout=60, trust_env=False
        ) as client:
            return await asyncio.gather(
                *(
                    client.post(urls[n % 2] + path, json=body, headers=dict(map(bearer, key)))
                    for n, (path, body, *key) in enumerate(requests)
                )
            )

    return post


@pytest.fixture
def database(postgres):
    """An empty ledger."""
    database = postgres.database()
    yield database
    database.drop()


@pytest.fixture
def serve(tmp_path):
    """`serve(database, *arguments, **settings)` starts a service for this test alone."""
    services, numbers = [], count(1)

    def start(database, *arguments, **settings):
        log_file = tmp_path / f"serve-{next(numbers)}.log"
        services.append(Service(database, log_file, *arguments, **settings))
        return services[-1]

    yield start
    for service in services:
        service.stop()


@pytest.fixture
def fresh(serve, database):
    """A service on an empty ledger."""
    return serve(database)
