"""`chan-ledger demo`, and the room of bots behind it."""

import os
import re
import signal
import subprocess
import tempfile
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from pathlib import Path

from service.simulate import room
from service.simulate.evening import STYLES
from service.simulate.room import KEY_NAMES, room_at
from tests.client import Client, ok
from tests.processes import holders_of
from tests.rig import COMMAND, environment, wait_until


def test_the_demo_plays_into_a_ledger_of_its_own_and_leaves_nothing_behind(database, tmp_path):
    real = {"database_url": database.url, "data_dir": tmp_path / "real"}
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(
            [COMMAND, "demo", "--port", "0"],
            env=environment(**real) | {"TMPDIR": scratch},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as demo,
    ):
        try:
            welcome = "".join(takewhile(lambda line: "Ctrl-C" not in line, demo.stdout))
            url = re.search(r"Console +(\S+)", welcome)[1]
            admin, scorekeeper = re.findall(r" key +(\S+)", welcome)
            with Client(url, admin) as api, Client(url, scorekeeper) as family:
                tables = api.every("/v1/tables", status="open")
                assert {table["table"].rpartition("-")[0] for table in tables} >= set(STYLES)
                entries = api.every("/v1/entries")
                assert {f for e in entries for f in e.get("flags", [])} >= {
                    "adjustment",
                    "reversal",
                }
                [sheet] = family.every("/v1/tables")
                family.post("/", data={"key": scorekeeper})
                assert family.get(f"/scorekeeper/game?id={sheet['table']}").status_code == 200
                suspect = api.read("/v1/reports/collusion")["items"][0]
                assert (suspect["loser"], suspect["winner"]) == (room.MULE, room.BOSS)
                today = datetime.now(UTC).date()
                days = {"from": today - timedelta(days=28), "to": today - timedelta(days=1)}
                rounds = api.read("/v1/series", metric="rounds", step="day", **days)["items"]
                assert all(point["value"] for point in rounds)
                [run] = api.every("/v1/reconciliations")
                assert (run["matched"], list(run["counts"].values())) == (22, [1, 2, 1, 1, 0])
                assert Path(re.search(r"statement +(\S+)", welcome)[1]).name == run["name"]
                wait_until(lambda: api.read("/v1/checkpoint")["entry"] > len(entries))
        finally:
            os.killpg(demo.pid, signal.SIGINT)
        assert demo.wait(60) == 0
        assert '"level"' not in demo.stderr.read()
        assert not any(Path(scratch).iterdir())
    assert not (tmp_path / "real").exists()
    assert database.sql("select from entries union all select from api_keys") == []


def test_a_demo_that_is_killed_leaves_no_database(tmp_path):
    env = environment() | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([COMMAND, "demo", "--port", "0"], env=env) as demo:
        wait_until(lambda: any(tmp_path.glob("*/postgres/data/postmaster.pid")))
        demo.kill()
    wait_until(lambda: not any(tmp_path.iterdir()) and not holders_of(tmp_path))


def test_the_bots_move_to_a_new_table_when_a_visitor_closes_theirs(fresh, monkeypatch):
    monkeypatch.setattr(room, "TABLES_A_STYLE", 1)
    keys = {role: fresh.database.key(role, name) for role, name in KEY_NAMES.items()}
    with room_at(fresh.url, keys, seed=1) as bots:
        bots.beat()
        closed = fresh.api.every("/v1/tables")
        for table in closed:
            ok(fresh.api.events(table["table"], [{"seq": table["next_seq"], "type": "close"}]))
        bots.beat()
        bots.beat()
    assert len(fresh.api.every("/v1/tables", status="open")) == len(closed) == len(STYLES)
