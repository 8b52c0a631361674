"""What `make` does to a fresh machine, with a package manager that only takes notes."""

import re
import shutil
import sys
import tomllib

import pytest

from deploy import prepare
from tests.deploy.programs import ROOT


@pytest.fixture
def notes(tmp_path, monkeypatch):
    notes = tmp_path / "notes"
    (tmp_path / "env").symlink_to(shutil.which("env"))
    (tmp_path / "apt-get").write_text(f'#!/bin/sh\necho "$@" >> "{notes}"\n')
    (tmp_path / "apt-get").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(prepare.os, "geteuid", lambda: 0)
    return notes


def test_with_no_terminal_it_installs_postgresql_and_says_so(notes, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    prepare.install_system_package("PostgreSQL", "postgresql")
    assert notes.read_text() == "update\ninstall -y --no-install-recommends postgresql\n"
    assert "PostgreSQL is missing" in capsys.readouterr().err


def test_on_a_terminal_it_takes_no_for_an_answer(notes, monkeypatch):
    monkeypatch.setattr(type(sys.stdin), "isatty", lambda _: True)
    monkeypatch.setattr("builtins.input", lambda _: "n")
    with pytest.raises(SystemExit, match="Not installed"):
        prepare.install_system_package("PostgreSQL", "postgresql")
    assert not notes.exists()


@pytest.mark.parametrize(
    ("pins", "extras"), [("", []), ("-dev", ["test", "lint"]), ("-bench", ["bench"])]
)
def test_every_dependency_is_pinned(pins, extras):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    optional = [wanted for extra in extras for wanted in project["optional-dependencies"][extra]]
    names = {
        re.match(r"[\w-]+", wanted)[0].lower() for wanted in project["dependencies"] + optional
    }
    pinned = (ROOT / f"deploy/requirements{pins}.txt").read_text()
    assert names <= set(re.findall(r"^([\w-]+)==", pinned, re.MULTILINE))
