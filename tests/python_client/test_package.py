"""The client as a distribution of its own."""

import runpy
import tomllib

from tests.deploy.programs import ROOT

CLIENT = ROOT / "service" / "client"


def test_its_types_are_those_of_the_openapi_document():
    sources = runpy.run_path(str(CLIENT / "generate.py"))["sources"]()
    stale = [path.name for path, text in sources.items() if path.read_text("utf-8") != text]
    assert not stale, "run `make types`"


def test_the_server_brings_all_that_its_copy_of_the_client_needs():
    client, server = (
        tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
        for folder in (CLIENT, ROOT)
    )
    assert set(client) <= set(server)
