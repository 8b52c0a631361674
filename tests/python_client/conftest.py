import pytest

from chan_ledger_client import Ledger
from tests.python_client.relay import relay_to


@pytest.fixture
async def relay(shared):
    async with relay_to(shared.url) as relay:
        yield relay


@pytest.fixture
async def ledger(relay, api):
    async with Ledger(relay.url, api.key) as ledger:
        yield ledger
