"""The examples in docstrings run. Only the modules that have one are imported."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MODULES = sorted(
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for package in ("domain", "service")
    for path in (ROOT / package).rglob("*.py")
    if b">>> " in path.read_bytes()
)


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_give_what_they_show(name):
    failed, attempted = doctest.testmod(import_module(name), verbose=False)
    assert (failed, attempted > 0) == (0, True)
