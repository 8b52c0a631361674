"""The page's game needs nothing but a place in the list of games."""

import re
import sys
from pathlib import Path

import pytest

from tests import rig
from tests.api.scenes import Table
from tests.client import ok

PAGE = Path(__file__).parents[2] / "docs" / "adding-a-game.md"

LAUNCHER = """
from domain.games import GAMES
from service.cli import main
GAMES["high"] = HIGH
main()
"""


def test_a_game_must_say_what_is_secret():
    [game] = re.findall(r"(?s)```python\n(.*?)```", PAGE.read_text("utf-8"))
    with pytest.raises(TypeError, match=r"missing .* 'secrets'"):
        exec(game.replace("secrets=NO_SECRETS,", ""), {"__name__": __name__})


def test_the_game_is_served_settled_documented_and_verified(database, serve, tmp_path, monkeypatch):
    [game] = re.findall(r"(?s)```python\n(.*?)```", PAGE.read_text("utf-8"))
    command = tmp_path / "chan-ledger"
    command.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$0.py" "$@"')
    command.chmod(0o700)
    command.with_suffix(".py").write_text(game + LAUNCHER, "utf-8")
    monkeypatch.setattr(rig, "COMMAND", str(command))
    monkeypatch.setattr(rig.Service, "command", (str(command),))
    api = serve(database).api
    table = Table(api, "high")

    table.post({"type": "reveal", "cards": {table.an: 3, table.binh: 9}})

    assert table.totals() == [99_000, 101_000]
    assert api.read(f"{table.path}/rounds/1")["winner"] == table.binh
    assert api.read("/v1/leaderboard", game="high")["items"][0]["wins"] == 1
    assert ok(api.post("/v1/high/score", json={"cards": {"an": 3}})) == {"highest": 3}
    assert "Reveal" in api.read("/openapi.json")["components"]["schemas"]
    assert database.command("verify").returncode == 0
