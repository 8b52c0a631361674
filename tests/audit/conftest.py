from types import SimpleNamespace

import pytest

from service.audit.links import Checkpoint
from tests.audit import history
from tests.rig import Service


@pytest.fixture(scope="session")
def original(postgres, tmp_path_factory):
    """A ledger that no test changes, with its requests, its checkpoint and its export."""
    database = postgres.database()
    service = Service(database, tmp_path_factory.mktemp("original") / "serve.log")
    try:
        requests = history.record(service.api)
        checkpoint = Checkpoint(**service.api.read("/v1/checkpoint"))
    finally:
        service.stop()
    return SimpleNamespace(
        database=database, requests=requests, checkpoint=checkpoint, export=history.export(database)
    )


@pytest.fixture
def ledger(original):
    """A copy, to do anything with."""
    copy = original.database.copy()
    yield copy
    copy.drop()


@pytest.fixture(autouse=True)
def short_pages(monkeypatch):
    """So that even a small ledger's tables, days and players run across pages."""
    for module in ("reader", "added", "exports", "rereading"):
        monkeypatch.setattr(f"service.audit.{module}.PAGE", 7)
    monkeypatch.setattr("service.audit.restore.PAGE", 2)
    monkeypatch.setattr("service.audit.comparison._PAGE", 7)
    for module in ("runner", "checking"):
        monkeypatch.setattr(f"service.projections.background.{module}.LONG_PAGE", 7)
