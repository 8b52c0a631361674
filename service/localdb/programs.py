"""Finding the system's PostgreSQL programs, and running them as someone other than root."""

import os
import pwd
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from service.settings import SetupError

OLDEST_MAJOR = 15

_LAYOUTS = (
    "usr/lib/postgresql/*/bin",  # Debian, Ubuntu
    "usr/pgsql-*/bin",  # RHEL and its kin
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


class ClusterError(SetupError):
    """The private PostgreSQL cluster cannot be made, started or stopped."""


@dataclass(frozen=True)
class Programs:
    """One installation of PostgreSQL."""

    folder: Path
    major: int

    def run(
        self,
        name: str,
        *arguments: str,
        data: Path,
        log: IO[bytes] | None = None,
        inherit: Sequence[int] = (),
    ) -> None:
        """Run a program to its end, with the folder `data` (made if need be) as its PGDATA.

        `pg_ctl start` needs a `log`, as the server keeps that output open. `inherit` names
        descriptors for the program and its children to hold.
        """
        data.mkdir(mode=0o700, exist_ok=True)
        with ExitStack() as stack:
            account, pgdata = _unprivileged_account(), str(data.absolute())
            if account:
                # The account may not pass through the folders above (/root is 0700), and they are
                # not ours to open up. An inherited descriptor leads straight to this one alone.
                _hand_over(data, account)
                descriptor = os.open(data, os.O_RDONLY | os.O_DIRECTORY)
                stack.callback(os.close, descriptor)
                inherit, pgdata = (*inherit, descriptor), f"/proc/self/fd/{descriptor}"
            try:
                done = subprocess.run(
                    [self.folder / name, *arguments],
                    # pg_ctl would paste a -D into a shell command; the environment is safe.
                    env={**_environment(), "PGDATA": pgdata},
                    cwd="/",
                    stdin=subprocess.DEVNULL,
                    stdout=log or subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    pass_fds=inherit,
                    start_new_session=True,  # out of reach of the terminal's Ctrl-C
                    user=account.pw_uid if account else None,
                    group=account.pw_gid if account else None,
                    extra_groups=[] if account else None,
                )
            except OSError as error:
                raise ClusterError(
                    f"cannot run {self.folder / name} ({error.strerror}); "
                    "install PostgreSQL where every user can run it"
                ) from error
        if done.returncode:
            said = done.stdout.decode(errors="replace").strip() if done.stdout else "see its log"
            raise ClusterError(f"{name} failed: {said}")

    def accepts_connections(self, host: Path | str, port: int) -> bool:
        probe = [str(self.folder / "pg_isready"), "-q", "-h", str(host), "-p", str(port)]
        return subprocess.run([*probe, "-U", "postgres"], env=_environment()).returncode == 0


def find_programs(major: int | None = None) -> Programs:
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


def _installations() -> Iterator[Programs]:
    on_path = shutil.which("postgres")
    folders = [Path(on_path).resolve().parent] if on_path else []
    folders += [folder for layout in _LAYOUTS for folder in Path("/").glob(layout)]
    for folder in dict.fromkeys(folders):
        if all(os.access(folder / name, os.X_OK) for name in _NEEDED):
            said = subprocess.run([folder / "postgres", "--version"], capture_output=True).stdout
            if version := re.search(rb"\(PostgreSQL\) (\d+)", said):
                yield Programs(folder, int(version[1]))


def _environment() -> dict[str, str]:
    """Free of the caller's PG* settings, which are meant for some other server, and secrets."""
    kept = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
    return {**kept, "LC_ALL": "C", "TZ": "UTC"}


def _unprivileged_account() -> pwd.struct_passwd | None:
    """Whom root becomes. Never `nobody`, whose other processes could then read the ledger."""
    if os.geteuid() != 0:
        return None
    if not Path("/proc/self/fd").is_dir():
        raise ClusterError("PostgreSQL will not run as root here; run this as an ordinary user")
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        raise ClusterError(
            "PostgreSQL will not run as root, and there is no postgres account; "
            "run this as an ordinary user, or make one with `useradd --system postgres`"
        ) from None


def _hand_over(data: Path, account: pwd.struct_passwd) -> None:
    """Give the account a new folder, or one that root restored from a copy."""
    if data.stat().st_uid != account.pw_uid:
        for path in (*data.rglob("*"), data):
            os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)
