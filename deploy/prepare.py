"""Ready this machine for a make target: `prepare.py VENV run|test|bench|lint|pins`.

It runs before anything is installed, so it uses the standard library alone.
"""

import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OLDEST_PYTHON = (3, 11)
PINS = {
    "run": ["requirements.txt"],
    "test": ["requirements-dev.txt"],
    "lint": ["requirements-dev.txt"],
    "bench": ["requirements-dev.txt", "requirements-bench.txt"],
}
# Each package manager's way to install, and its name for PostgreSQL's server.
MANAGERS = {
    "apt-get": ("install -y --no-install-recommends", "postgresql"),
    "dnf": ("install -y", "postgresql-server"),
    "zypper": ("install -y", "postgresql-server"),
    "pacman": ("-S --noconfirm", "postgresql"),
    "apk": ("add", "postgresql"),
    "brew": ("install", "postgresql@17"),
}
FIND_POSTGRESQL = "from service.localdb.programs import find_programs; find_programs()"


def main(venv: Path, target: str) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("chan-ledger needs Python 3.11 or later; name one, as in `make PYTHON=python3.12`")
    python = venv / "bin" / "python"
    if not python.exists() or not any(venv.glob("lib/*/site-packages/pip")):
        make_venv(venv)
    if target == "pins":
        pip_install(python, "uv")
        return
    install_pinned(python, [ROOT / "deploy" / name for name in PINS[target]])
    has_database = target == "run" and os.environ.get("CHAN_LEDGER_DATABASE_URL")
    if target != "lint" and not has_database and not has_postgresql(python):
        install_system_package("PostgreSQL 15 or later", "postgresql")
        if not has_postgresql(python):
            sys.exit(
                "This system's PostgreSQL is older than 15. Install a newer one "
                "(https://www.postgresql.org/download/), or set CHAN_LEDGER_DATABASE_URL."
            )
    if target == "bench" and not shutil.which("wrk"):
        install_system_package("wrk", "wrk")


def make_venv(venv: Path) -> None:
    if importlib.util.find_spec("ensurepip") is None:  # Debian packages it apart
        package = f"python3.{sys.version_info.minor}-venv"
        install_system_package("Python's venv module", package)
    say(f"Making the virtual environment {venv}")
    run([sys.executable, "-m", "venv", str(venv)])


def install_pinned(python: Path, pins: list[Path]) -> None:
    """Install the pins and the checkout, unless just these were installed from just here."""
    wanted = hashlib.sha256(bytes(ROOT))
    for file in (*pins, ROOT / "pyproject.toml"):
        wanted.update(file.read_bytes())
    venv = python.parent.parent
    stamp = venv / f"{pins[-1].stem}.installed"
    if stamp.exists() and stamp.read_text() == wanted.hexdigest():
        return
    say("Installing the pinned Python packages")
    pip_install(python, "--no-deps", *(f"--requirement={file}" for file in pins))
    pip_install(python, "--no-deps", "--editable", str(ROOT))
    # Python 3.11 reads this file in the locale's encoding, and dies of an accent under LC_ALL=C.
    folders = [bytes(ROOT), bytes(ROOT / "service" / "client")]
    for link in venv.glob("lib/*/site-packages/*chan_ledger.pth"):
        link.write_text(f"import os, sys; sys.path += map(os.fsdecode, {folders!r})\n")
    stamp.write_text(wanted.hexdigest())


def pip_install(python: Path, *arguments: str) -> None:
    options = ["--quiet", "--disable-pip-version-check"]
    run([str(python), "-m", "pip", "install", *options, *arguments])


def has_postgresql(python: Path) -> bool:
    found = subprocess.run([python, "-c", FIND_POSTGRESQL], capture_output=True, text=True)
    if found.returncode and "ClusterError" not in found.stderr:
        sys.exit(found.stderr)
    return found.returncode == 0


def install_system_package(what: str, package: str) -> None:
    manager = next(filter(shutil.which, MANAGERS), None)
    if manager is None:
        sys.exit(f"{what} is missing. Install it, and run make again.")
    install, postgresql = MANAGERS[manager]
    commands = [[manager, *install.split(), postgresql if package == "postgresql" else package]]
    if manager == "apt-get":
        commands = [[manager, "update"], ["env", "DEBIAN_FRONTEND=noninteractive", *commands[0]]]
    on_terminal = sys.stdin is not None and sys.stdin.isatty()
    if os.geteuid() != 0 and manager != "brew":
        sudo = ["sudo"] if on_terminal else ["sudo", "--non-interactive"]
        commands = [[*sudo, *command] for command in commands]
    shown = " && ".join(map(shlex.join, commands))
    if not on_terminal:
        say(f"{what} is missing. With no terminal to ask on, installing it: {shown}")
    elif not agrees(f"{what} is missing. Install it with `{shown}`?"):
        sys.exit(f"Not installed. Install {what} your own way, and run make again.")
    for command in commands:
        run(command)


def agrees(question: str) -> bool:
    try:
        return input(f"{question} [Y/n] ").strip().lower() in ("", "y", "yes")
    except EOFError:
        return False


def run(command: list[str]) -> None:
    if not shutil.which(command[0]) or subprocess.run(command).returncode:
        sys.exit(f"This failed: {shlex.join(command)}\nPut that right, and run make again.")


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]).absolute(), sys.argv[2])
    except KeyboardInterrupt:
        sys.exit(130)
