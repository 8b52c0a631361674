"""The docs' `bash` blocks are run, and a `json` block is part of what the one before it prints."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.client import Client, part_of
from tests.rig import COMMAND, environment

ROOT = Path(__file__).parents[2]
BREAK = "\n--next-block--\n"


def follow(page, service, **settings):
    blocks = re.findall(r"(?ms)^```(bash|json)\n(.*?)^```", (ROOT / page).read_text("utf-8"))
    script = "".join(f"{code}printf -- '{BREAK}'\n" for kind, code in blocks if kind == "bash")
    script = script.replace("http://127.0.0.1:8000", service.url)
    script = script.replace(".venv/bin/chan-ledger", f"'{COMMAND}'")
    ran = subprocess.run(
        ["bash", "-eu"],
        input=script,
        env=environment(**settings) | {"no_proxy": "127.0.0.1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert ran.returncode == 0, ran.stderr
    outputs, shown = iter(ran.stdout.split(BREAK)), 0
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
        assert api.balance("an")["total"] == 119_000


@pytest.mark.parametrize("page", ["docs/integration.md", "docs/refereed-round.md"])
def test_a_page_shows_what_the_ledger_answers(page, fresh):
    follow(page, fresh, database_url=fresh.database.url)
