"""Finding the system's PostgreSQL programs."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from service.localdb.errors import ClusterError
from service.localdb.installation import Installation

OLDEST_MAJOR = 15

_LAYOUTS = (
    "usr/lib/postgresql/*/bin",  # Debian, Ubuntu
    "usr/pgsql-*/bin",  # RHEL, Fedora
    "usr/libexec/postgresql*",  # Alpine
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
)
_NEEDED = ("postgres", "initdb", "pg_ctl", "pg_isready")
_INSTALLERS = {
    "apt-get": "sudo apt-get install postgresql",
    "dnf": "sudo dnf install postgresql-server",
    "zypper": "sudo zypper install postgresql-server",
    "pacman": "sudo pacman -S postgresql",
    "apk": "sudo apk add postgresql",
    "brew": "brew install postgresql@17",
}


def programs_for(data: Path) -> Installation:
    """The installation that made the cluster in `data`, or the newest if there is none yet."""
    if not data.exists():
        return find_programs()
    try:
        return find_programs(int((data / "PG_VERSION").read_text()))
    except (FileNotFoundError, ValueError):
        raise ClusterError(
            f"{data} is not a complete PostgreSQL cluster; restore it from a backup, "
            "or move it away to start an empty ledger"
        ) from None


def find_programs(major: int | None = None) -> Installation:
    """The installation of that major version, or else the newest that the ledger can use."""
    usable = [
        programs
        for programs in _installations()
        if programs.major >= OLDEST_MAJOR and major in (None, programs.major)
    ]
    if usable:
        return max(usable, key=lambda programs: programs.major)
    if major is not None:
        raise ClusterError(
            f"this ledger was made by PostgreSQL {major}, which is not installed; install that "
            f"version (postgresql-{major} on Debian, postgresql@{major} in Homebrew)"
        )
    manager = next(filter(shutil.which, _INSTALLERS), "apt-get")
    command = _INSTALLERS[manager].removeprefix("sudo " if os.geteuid() == 0 else "")
    raise ClusterError(
        f"PostgreSQL {OLDEST_MAJOR} or later is not installed; install it with `{command}`, "
        "or set CHAN_LEDGER_DATABASE_URL to use a server elsewhere"
    )


def _installations() -> Iterator[Installation]:
    on_path = shutil.which("postgres")
    folders = [Path(on_path).resolve().parent] if on_path else []
    folders += [folder for layout in _LAYOUTS for folder in Path("/").glob(layout)]
    for folder in dict.fromkeys(folders):
        if all(os.access(folder / name, os.X_OK) for name in _NEEDED):
            output = subprocess.run([folder / "postgres", "--version"], capture_output=True).stdout
            if version := re.search(rb"\(PostgreSQL\) (\d+)", output):
                yield Installation(folder, int(version[1]))
