"""Working on the backup's disk, which may never answer, without waiting for ever."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Event, Thread
from time import monotonic
from typing import TypeVar

from service.localdb.backup.status import trouble
from service.localdb.errors import ClusterError
from service.localdb.home import Home

T = TypeVar("T")

# The keeper tries again twice a second, so a fault that lasts this long has not been mended.
PATIENCE_S = 5


def unwritable(folder: object, cause: str) -> ClusterError:
    return ClusterError(f"the backup in {folder} cannot be written: {cause}")


def watched(home: Home, work: Callable[[Event], T], limit_s: float) -> T:
    """Fails once the keeper reports a lasting fault, or at the limit. It then sets the event."""
    result, stop = Future[T](), Event()

    def run() -> None:
        try:
            result.set_result(work(stop))
        except Exception as error:
            result.set_exception(error)

    # Not a pool's thread, which Python would wait for at its exit.
    Thread(target=run, daemon=True).start()
    began = sound_at = monotonic()
    try:
        while wait([result], 0.2).not_done:
            if not (backup := home.state().backup):
                raise ClusterError("the backup was turned off meanwhile")
            if not (cause := trouble(home, backup)):
                sound_at = monotonic()
            elif monotonic() > sound_at + PATIENCE_S:
                raise unwritable(backup.folder, cause)
            if monotonic() > began + limit_s:
                cause = f"it is still busy after {limit_s:,.0f} seconds; check its disk"
                raise unwritable(backup.folder, cause)
        return result.result()
    finally:
        stop.set()
        wait([result], PATIENCE_S)
