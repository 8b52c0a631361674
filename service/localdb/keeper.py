"""The keeper: a process that streams the backup, and stops the server after its last user.

No command can do either. It may end before the others do, or be killed.
"""

import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from service.localdb.backup.stream import Stream
from service.localdb.errors import ClusterError
from service.localdb.folders import short_path
from service.localdb.home import Home
from service.localdb.locks import is_held, locked
from service.localdb.server import Server

_LOOK_EVERY_S = 0.1


def start(home: Home) -> None:
    """Unless it is running. Callers must hold the control lock."""
    if is_held(home.keeper_lock):
        return
    home.backup_status.unlink(missing_ok=True)
    with locked(home.keeper_lock) as lock, home.log.open("ab") as log:
        started = subprocess.run(
            [sys.executable, "-m", __name__, home.path, str(lock)],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[lock],
            start_new_session=True,
        )
    if started.returncode:
        raise ClusterError(f"the cluster's keeper did not start; see {home.log}")


def _keep(home: Home, lock: int) -> None:
    with short_path(home.data) as socket_folder:
        server = Server(home, socket_folder)
        stream = Stream(server)
        threading.Thread(target=stream.run, daemon=True).start()
        try:
            # Until the data folder is deleted. It must not add a file to one that is going.
            while os.fstat(lock).st_nlink and home.control_lock.exists():
                with locked(home.control_lock):
                    if not is_held(home.users_lock):
                        server.stop()
                        stream.close()
                        if home.disposable.exists():
                            shutil.rmtree(home.path.parent, ignore_errors=True)
                        os.close(lock)  # before the next command can look for a keeper
                        return
                time.sleep(_LOOK_EVERY_S)
        finally:
            stream.close()


if __name__ == "__main__" and os.fork() == 0:  # so that it is no command's child
    with suppress(FileNotFoundError):
        _keep(Home(Path(sys.argv[1])), int(sys.argv[2]))
