"""PostgreSQL servers that a test may crash, freeze, promote or join together."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from service.localdb.programs import find_programs
from tests.rig import Database, folder_in_memory, wait_until

PORT = 5432  # only names the socket


def url_of(*folders, database="postgres"):
    return f"postgresql://postgres@/{database}?host={','.join(map(str, folders))}&port={PORT}"


class Node:
    """Its files and its socket are in `folder`. It listens on no network."""

    def __init__(self, copy_of=None, **settings):
        self._programs = find_programs()
        # Not under pytest's folder: nodes must reach each other's sockets, by a short path.
        parent = folder_in_memory() or "/tmp"
        self.folder = Path(tempfile.mkdtemp(prefix="chan-ledger-node-", dir=parent))
        self.url = url_of(self.folder)
        if copy_of is None:
            options = ("--username=postgres", "--encoding=UTF8", "--locale=C", "--auth=trust")
            self._programs.run("initdb", *options, "--no-sync", data=self.folder)
        else:
            shutil.copytree(copy_of.folder, self.folder, dirs_exist_ok=True)
        self.configure(listen_addresses="", unix_socket_directories=".", port=PORT, **settings)

    @property
    def pid(self):
        return int((self.folder / "postmaster.pid").read_text().split()[0])

    def configure(self, **settings):
        """From the next start."""
        with (self.folder / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in settings.items())

    def change(self, name, value):
        """At once, as an operator would."""
        self.sql(f"alter system set {name} = '{value}'", "select pg_reload_conf()")
        wait_until(lambda: self.sql(f"show {name}")[0][0] == value)

    def sql(self, *statements):
        return Database(self.url).sql(*statements)

    def start(self):
        with (self.folder / "server.log").open("ab") as log:
            self._programs.run("pg_ctl", "start", "--silent", data=self.folder, log=log)
        return self

    def crash(self):
        """No checkpoint, and whatever log was only in memory is gone."""
        self._programs.run("pg_ctl", "stop", "--mode=immediate", data=self.folder)

    def restart(self):
        """As for an upgrade: sessions are ended, and then it shuts down in good order."""
        self._programs.run("pg_ctl", "stop", "--mode=fast", data=self.folder)
        self.start()

    def promote(self):
        self._programs.run("pg_ctl", "promote", data=self.folder)

    def freeze(self):
        """Connections are still accepted, by the kernel, and nothing ever answers."""
        self._signal(signal.SIGSTOP)

    def thaw(self):
        self._signal(signal.SIGCONT)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if (self.folder / "postmaster.pid").exists():
            self.thaw()
            self.crash()
        shutil.rmtree(self.folder)

    def _signal(self, number):
        os.kill(self.pid, number)
        for pid in children_of(self.pid):
            with suppress(ProcessLookupError):
                os.kill(pid, number)


def children_of(parent):
    listed = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, check=True)
    pairs = (map(int, line.split()) for line in listed.stdout.splitlines())
    return [pid for pid, ppid in pairs if ppid == parent]
