"""The examples of docs/client.md are run."""

import os
import signal
import subprocess
import sys
import textwrap
from contextlib import contextmanager

from tests.client import unique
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
