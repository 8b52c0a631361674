"""`BoundedProtocol` overrides uvicorn's internals, which may change in any release."""

import inspect
import tomllib
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from service.api.protocol import BoundedProtocol

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]


def test_the_methods_that_are_overridden_have_not_changed():
    """If they have, compare the two versions, run tests/faults, and put the new hash here."""
    overridden = sorted(
        name
        for name, member in vars(BoundedProtocol).items()
        if inspect.isfunction(member) and hasattr(HttpToolsProtocol, name)
    )
    source = "".join(inspect.getsource(getattr(HttpToolsProtocol, name)) for name in overridden)
    assert sha256(source.encode()).hexdigest()[:16] == "d0870e25ee6499c4"


@pytest.mark.parametrize("name", ["httptools", "litestar", "uvicorn"])
def test_an_install_gets_no_later_minor_version_than_the_tested_one(name):
    [allowed] = [r.specifier for r in map(Requirement, PROJECT["dependencies"]) if r.name == name]
    tested = Version(version(name))
    assert tested in allowed
    assert f"{tested.major}.{tested.minor + 1}" not in allowed
