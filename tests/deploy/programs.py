"""PostgreSQL's own client programs, run as the operations guide runs them."""

import os
import subprocess
from pathlib import Path

from service.localdb.programs import find_programs

ROOT = Path(__file__).parents[2]


def run(program, *arguments, **variables):
    command = [find_programs().folder / program, *arguments]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def grant(database):
    script = ROOT / "deploy/role.sql"
    run("psql", "--no-psqlrc", database.url, "--file", script, SERVICE_PASSWORD="it's secret")
