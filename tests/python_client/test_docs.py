"""The examples of docs/client.md are run."""

import os
import re
import signal
import subprocess
import sys
import textwrap
from contextlib import contextmanager

import pytest

from tests.client import ok, unique
from tests.docs.test_examples import blocks_of, text_of
from tests.rig import environment, wait_until

FIRST_CALLS, SERVER = blocks_of(text_of("docs/client.md"), "python")


async def test_the_first_calls_answer_as_shown(shared, api):
    table, names = unique("t"), {"url": shared.url, "key": api.key}
    body = textwrap.indent(FIRST_CALLS.replace('"t1"', repr(table)), "    ")
    exec(f"async def example():\n{body}", names)
    await names["example"]()
    assert api.read(f"/v1/tables/{table}")["next_seq"] == 4


def test_the_game_server_carries_on_with_the_same_round_after_kill_9(shared, tmp_path):
    (script := tmp_path / "server.py").write_text(SERVER, encoding="utf-8")
    host, tables = shared.client("game", unique("host")), [unique("t") for _ in range(3)]

    @contextmanager
    def serving():
        command = [sys.executable, script, shared.url, *tables]
        with subprocess.Popen(command, env=environment(key=host.key)) as server:
            try:
                yield server
            finally:
                if server.poll() is None:
                    os.kill(server.pid, signal.SIGKILL)
        assert server.returncode == -signal.SIGKILL

    def views():
        return [host.get(f"/v1/tables/{table}").json() for table in tables]

    def play_past(rounds):
        def is_past():
            now = zip(views(), rounds, strict=True)
            return all(view.get("rounds", 0) >= n and view.get("phase") for view, n in now)

        with serving() as server:
            wait_until(lambda: server.poll() is not None or is_past())

    play_past([0] * len(tables))
    play_past([view["rounds"] + 2 for view in views()])

    for table in tables:
        events = host.every(f"/v1/tables/{table}/events", limit=1000)
        turns = [e["type"] for e in events if e["type"] in ("deal", "round_result", "void")]
        assert turns[:4] == ["deal", "round_result"] * 2
        assert all("hands" in event for event in events if event["type"] == "deal")
        outcomes = {played["outcome"] for played in host.every(f"/v1/tables/{table}/rounds")}
        assert not outcomes & {"void", "wrong_call"}


@pytest.mark.parametrize("frozen", [False, True])
def test_with_real_money_the_game_server_plays_on_after_a_kick_and_returns_every_stack(
    shared, api, frozen
):
    players, table, name = [unique("an") for _ in range(4)], unique("t"), unique("host")
    source = SERVER.replace(', "score_only": True', "").replace(".SystemRandom()", "")
    source = re.sub("PLAYERS = .*", f"PLAYERS = {players}; random.seed(7)", source)
    key = shared.database.key("game", name, allowances=True)
    for player, amount in zip(players, (15_000, 15_000, 19_000, 19_000), strict=True):
        api.deposit(player, amount)
        ok(api.control("allow", player=player, host=name, amount=amount))
    if frozen:
        ok(api.control("freeze", player=players[0], reason="Under review"))

    for _ in ("first", "again, on the closed table"):
        command = [sys.executable, "-c", source, shared.url, table]
        subprocess.run(command, env=environment(key=key), check=True, timeout=120)

    rounds = api.every(f"/v1/tables/{table}/rounds")
    assert len({len(played["net"]) for played in rounds}) > 1
    assert api.read(f"/v1/tables/{table}")["status"] == "closed"
    balances = [api.balance(player) for player in players]
    assert [balance["in_play"] for balance in balances] == [0] * 4
    assert sum(b["wallet"] for b in balances) + sum(r["fee"] for r in rounds) == 68_000
