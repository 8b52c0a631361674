"""The docs' examples are run. A `json` block is part of what the `bash` block before it prints."""

import json
import re
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.client import Client, numbered, ok, part_of, unique
from tests.rig import COMMAND, environment, run_command

ROOT = Path(__file__).parents[2]
BREAK = "\n--next-block--\n"


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def blocks_of(text, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


def shell(script, service, env, folder=None):
    script = script.replace("http://127.0.0.1:8000", service.url)
    ran = subprocess.run(
        ["sh", "-eu"],
        input=script.replace(".venv/bin/chan-ledger", f"'{COMMAND}'"),
        env=env | {"no_proxy": "127.0.0.1"},
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def follow(page, service, **settings):
    blocks = blocks_of(text_of(page), "(bash|json)")
    script = "".join(f"{code}printf -- '{BREAK}'\n" for kind, code in blocks if kind == "bash")
    outputs, shown = iter(shell(script, service, environment(**settings)).split(BREAK)), 0
    for kind, code in blocks:
        if kind == "bash":
            replies = [json.loads(line) for line in next(outputs).splitlines()]
            assert not any("code" in reply for reply in replies[:-1]), replies
        else:
            assert part_of(replies[-1], json.loads(code)) == json.loads(code)
            shown += 1
    assert shown


def test_the_quick_start_works_on_a_private_cluster_and_survives_a_restart(serve, tmp_path):
    data_dir = tmp_path / "sổ cái"
    service = serve(None, data_dir=data_dir)
    follow("README.md", service, data_dir=data_dir)
    assert service.stop() == 0

    again = serve(None, data_dir=data_dir)
    with Client(again.url, (data_dir / "admin.key").read_text().strip()) as api:
        assert api.balance("linh")["total"] == 119_000


@pytest.mark.parametrize("page", ["integration.md", "refereed-round.md", "quick-start.vi.md"])
def test_a_page_shows_what_the_ledger_answers(page, fresh):
    follow(f"docs/{page}", fresh, database_url=fresh.database.url)


def test_the_finance_guide_closes_a_month_mends_a_mistake_and_rescues_a_table(fresh, tmp_path):
    api = fresh.api
    api.deposit("linh", 100_000)
    api.deposit("binh", 100_000)
    mistake = api.deposit("linh", 7_000)["entry"]
    play = [
        {"type": "open", "game": "chan", "stake": 1000},
        {"type": "join", "player": "linh", "buy_in": 50_000},
        {"type": "join", "player": "binh", "buy_in": 50_000},
        {"type": "deal"},
        {"type": "u", "player": "linh", "cuoc": ["tôm"]},
        {"type": "xuong", "player": "linh", "cuoc": ["tôm"]},
        {"type": "round_result"},
        {"type": "deal"},
        {"type": "u", "player": "binh", "cuoc": ["tôm"]},
    ]
    ok(api.events("t1", numbered(play)))
    today = datetime.now(UTC).date()
    ours = {
        "2026-03-01": today - timedelta(days=15),
        "2026-03-14": today,
        "2026-03-31": today + timedelta(days=15),
        "2026-04-01": today + timedelta(days=16),
        '"entry": 1207': f'"entry": {mistake}',
        "{entry}": mistake,
        "{table}": "t1",
        "{round}": 1,
    }
    guide = text_of("docs/finance.md")
    for theirs, value in ours.items():
        guide = guide.replace(theirs, str(value))
    finance = fresh.client("finance")

    shell("".join(blocks_of(guide, "sh")), fresh, environment() | {"KEY": finance.key}, tmp_path)

    assert len(list(tmp_path.glob("*.xlsx"))) == 5
    assert [api.balance("linh")[part] for part in ("wallet", "in_play")] == [96_800, 0]
    quoted = re.findall(r"`((?:players/|tables/|entries[/?])[^`…]*)`", guide)
    assert {finance.get(f"/v1/{path}").status_code for path in quoted} == {200}


def test_the_capsa_round_scores_as_its_page_says(api):
    page, table = text_of("docs/capsa.md"), unique("capsa")
    [points] = re.findall(r'`"points": ({.*?})`', page)

    [scored] = ok(api.events(table, json.loads(blocks_of(page, "json")[0])["events"]))["rounds"]

    assert scored["points"] == json.loads(points)
    for pair in scored["pairs"]:
        cells = [", ".join(pair["players"]), ", ".join(map(str, pair["rows"]))]
        cells += [pair["tembak"] or "", str(pair["points"])]
        assert f"| {' | '.join(cells)} |".replace("  ", " ") in page


def test_the_log_that_post_is_shown_with_is_stored_and_comes_down_the_feed(fresh):
    [log] = blocks_of(text_of("docs/commands.md"), "json")
    [polling] = [sh for sh in blocks_of(text_of("docs/feed.md"), "sh") if "/entries?" in sh]
    polling = polling.replace("after=1206", "after=1")

    posted = run_command("post", "-", "--url", fresh.url, stdin=log, key=fresh.api.key)
    page = shell(polling, fresh, environment() | {"KEY": fresh.client("dashboard").key})

    assert posted.stdout == "Stored 1 transfer and 2 events; 0 already there.\n"
    assert [entry["entry"] for entry in json.loads(page)["items"]] == [2]
