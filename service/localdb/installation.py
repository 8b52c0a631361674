"""Running the programs of one PostgreSQL installation. Its servers never run as root."""

import os
import pwd
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import IO, Any

from service.localdb.errors import ClusterError


@dataclass(frozen=True)
class Installation:
    folder: Path
    major: int

    def run(
        self,
        name: str,
        *arguments: str,
        data: Path,
        log: IO[bytes] | None = None,
        inherit: Sequence[int] = (),
        cwd: Path = Path("/"),
        **folders: Path,
    ) -> None:
        """Run a program to its end, with the folder `data` (made if need be) as its PGDATA.

        `pg_ctl start` needs a `log`, as the server keeps that output open. `inherit` names
        descriptors for the program and its children to hold. `folders` are passed as `data` is,
        each in the variable of its name.
        """
        # pg_ctl would paste a -D into a shell command; the environment is safe.
        account, variables = _unprivileged_account(), _environment()
        with ExitStack() as stack:
            for variable, folder in {"PGDATA": data, **folders}.items():
                folder.mkdir(mode=0o700, exist_ok=True)
                variables[variable] = str(folder.absolute())
                if account:
                    # The account may have no access to the parent folders (/root is 0700), whose
                    # modes we must not change. A descriptor gives access to this folder alone.
                    _change_owner(folder, account)
                    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
                    stack.callback(os.close, descriptor)
                    inherit = (*inherit, descriptor)
                    variables[variable] = f"/proc/self/fd/{descriptor}"
            process = self.spawn(
                name,
                *arguments,
                env=variables,
                cwd=cwd,
                stdout=log or subprocess.PIPE,
                pass_fds=inherit,
                start_new_session=True,  # so that Ctrl-C does not reach it
                user=account.pw_uid if account else None,
                group=account.pw_gid if account else None,
                extra_groups=[] if account else None,
            )
            _finish(name, process)

    def run_tool(
        self,
        name: str,
        *arguments: str | Path,
        inherit: Sequence[int] = (),
        stop: Event | None = None,
    ) -> None:
        """Run a client to its end. Unlike a server, it can run as the caller, even as root."""
        with self.spawn(name, *arguments, pass_fds=inherit) as process:
            try:
                while not (stop and stop.is_set()):
                    with suppress(subprocess.TimeoutExpired):
                        return _finish(name, process, timeout_s=0.1)
                raise ClusterError(f"{name} was stopped")
            finally:
                process.kill()

    def spawn(self, name: str, *arguments: str | Path, **options: Any) -> subprocess.Popen[bytes]:
        """`options` are `Popen`'s. By default, all that the program prints is in `stdout`."""
        options = {"env": _environment(), "stdout": subprocess.PIPE, **options}
        try:
            return subprocess.Popen(
                [self.folder / name, *arguments],
                stdin=subprocess.DEVNULL,
                stderr=subprocess.STDOUT,
                **options,
            )
        except OSError as error:
            raise ClusterError(
                f"cannot run {self.folder / name} ({error.strerror}); "
                "install PostgreSQL where every user can run it"
            ) from error

    def accepts_connections(self, host: Path | str, port: int) -> bool:
        probe = [str(self.folder / "pg_isready"), "-q", "-h", str(host), "-p", str(port)]
        return subprocess.run([*probe, "-U", "postgres"], env=_environment()).returncode == 0


def _finish(name: str, process: subprocess.Popen[bytes], timeout_s: float | None = None) -> None:
    output, _ = process.communicate(timeout=timeout_s)
    if process.returncode:
        said = output.decode(errors="replace").strip() if output else "see its log"
        raise ClusterError(f"{name} failed: {said}")


def _environment() -> dict[str, str]:
    """Without the caller's secrets, or its PG* settings, which are meant for another server."""
    kept = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
    return {**kept, "LC_ALL": "C", "TZ": "UTC"}


def _unprivileged_account() -> pwd.struct_passwd | None:
    """The account for root to use. Never `nobody`, whose other processes could read the ledger."""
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


def _change_owner(data: Path, account: pwd.struct_passwd) -> None:
    """Give the account a new folder, or one that root restored from a copy."""
    if data.stat().st_uid != account.pw_uid:
        for path in (*data.rglob("*"), data):
            os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)
