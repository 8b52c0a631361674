"""The service extends these libraries in ways that a new minor version may change."""

import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize("name", ["httptools", "litestar", "uvicorn"])
def test_an_install_gets_no_later_minor_version_than_the_tested_one(name):
    [allowed] = [r.specifier for r in map(Requirement, PROJECT["dependencies"]) if r.name == name]
    tested = Version(version(name))
    assert tested in allowed
    assert f"{tested.major}.{tested.minor + 1}" not in allowed
