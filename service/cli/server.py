"""Running the web application under uvicorn, in this process or in several workers."""

import os
import signal
import socket
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import uvicorn

from service import logs
from service.api.app import create_app
from service.cli.supervisor import Supervisor, end_with_parent
from service.console.errors import page_or_problem
from service.console.site import PAGES
from service.gc_tuning import tune_gc
from service.localdb.cluster import stay_up
from service.localdb.folders import short_path
from service.routing.workers import Workers
from service.settings import Settings, SetupError
from service.web.edge import Edge
from service.web.http.connection import Connection
from service.web.http.limits import raise_file_limit
from service.web.offload.process import ReadProcess
from service.wiring import Ledger

DRAIN_S = 15
# The kernel would otherwise keep megabytes for each stalled reader, which a container pays for.
MAX_UNSENT_BYTES = 32 * 1024
# A Python built for old Linux systems, such as conda's, lacks the name.
TCP_NOTSENT_LOWAT = getattr(socket, "TCP_NOTSENT_LOWAT", 25)
ACCEPTS_A_TURN = 32
# Or the first of several workers to wake would take the whole of a client's pool.
SHARED_ACCEPTS_A_TURN = 4


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise SetupError(
            f"cannot listen on {host} port {port} ({error.strerror}); choose another --port"
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, TCP_NOTSENT_LOWAT, MAX_UNSENT_BYTES)
    return listener


@contextmanager
def duplicate_listeners(
    listener: socket.socket, count: int = ACCEPTS_A_TURN
) -> Iterator[list[socket.socket]]:
    """libuv accepts one connection from each descriptor at a turn, and a busy turn is long."""
    with ExitStack() as stack:
        yield [listener, *(stack.enter_context(listener.dup()) for _ in range(count - 1))]


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run_server(url: str, settings: Settings, listener: socket.socket, workers: int = 1) -> None:
    """Returns once a signal has asked it to stop, and what it had accepted is answered."""
    raise_file_limit()
    if workers > 1:
        with (
            tempfile.TemporaryDirectory(prefix="chan-ledger-workers-") as shared,
            short_path(Path(shared)) as folder,
            duplicate_listeners(listener, SHARED_ACCEPTS_A_TURN) as sockets,
        ):
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared
            application = partial(_application, url, settings, Workers(workers, folder), sockets)
            Supervisor(_config(application, workers), sockets=sockets).run()
        return
    server = uvicorn.Server(_config(partial(_application, url, settings, None), workers))
    # uvicorn raises the signal again once it has drained, and by then there is nothing left to do.
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, server.handle_exit)
    with duplicate_listeners(listener) as sockets:
        server.run(sockets=sockets)


def _config(application: Callable[[], Edge], workers: int) -> uvicorn.Config:
    return uvicorn.Config(
        application,
        factory=True,
        workers=workers,
        loop="uvloop",
        http=Connection,
        ws="none",
        lifespan="on",
        log_config=None,
        timeout_graceful_shutdown=DRAIN_S,
    )


def _application(
    url: str, settings: Settings, workers: Workers | None, inherited: Iterable[socket.socket] = ()
) -> Edge:
    # Or the worker's children would hold the port open, since uvloop closes nothing for them.
    for listener in inherited:
        listener.set_inheritable(False)
    logs.configure(settings.log_level)
    end_with_parent(DRAIN_S)
    if workers and not settings.database_url:
        stay_up(settings.data_path)  # a worker may outlive the command, while it drains
    reads = ReadProcess("service.cli.read_process", (url, settings))
    app = create_app(Ledger(url, settings, workers), PAGES, page_or_problem, reads)
    tune_gc()
    return app
