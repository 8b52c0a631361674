"""The worker's side of its child: starting it, noticing that it has failed, and ending it."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from math import inf
from time import monotonic

import msgspec
import structlog

from service.children import child_process
from service.stopping import stop
from service.web.offload.messages import Link, link_of

# It is killed if it says nothing for so long. On a busy machine, it gets little CPU.
SILENT_S = 30
AFTER_A_FAILURE_S = 10

log = structlog.get_logger()


class ReadProcess:
    def __init__(self, module: str, setup: object) -> None:
        """`module` is the child's, and `setup` the first message that it gets."""
        self._module = module
        self._setup = setup
        self._task: asyncio.Task[None] | None = None
        # While it is ready: its standard input, which takes one end of each new link.
        self._input: socket.socket | None = None
        self._is_ready_or_failed = asyncio.Event()
        self._retry_at = -inf

    async def is_ready(self, *, wait: bool) -> bool:
        """It is started if need be."""
        if self._task is None and monotonic() >= self._retry_at:
            self._is_ready_or_failed.clear()
            self._task = asyncio.create_task(self._run())
        if wait and self._task is not None:
            await self._is_ready_or_failed.wait()
        return self._input is not None

    async def connect(self) -> Link | None:
        with suppress(OSError):
            if self._input is not None:
                return await _link_through(self._input)
        return None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        try:
            yield
        finally:
            self._retry_at = inf
            if self._task is not None:
                await stop(self._task)

    async def _run(self) -> None:
        try:
            await self._supervise()
        except Exception as error:
            log.warning("read process failed", cause=repr(error))
            self._retry_at = monotonic() + AFTER_A_FAILURE_S
        finally:
            self._task = None
            self._is_ready_or_failed.set()

    async def _supervise(self) -> None:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            ours.setblocking(False)
            async with child_process(self._module, theirs.fileno()) as child:
                theirs.close()
                assert child.stdout
                with closing(await _link_through(ours)) as link:
                    await link.send(self._setup)
                try:
                    await self._listen(child.stdout, ours)
                finally:
                    self._input = None
                raise ChildProcessError(f"it ended with {await child.wait()}")

    async def _listen(self, output: asyncio.StreamReader, ours: socket.socket) -> None:
        """An empty line is a heartbeat, and any other is for the log."""
        while line := await asyncio.wait_for(output.readline(), SILENT_S):
            if line.strip():
                _log_again(line)
            elif self._input is None:
                log.info("read process ready")
                self._input = ours
                self._is_ready_or_failed.set()


async def _link_through(child_input: socket.socket) -> Link:
    ours, theirs = socket.socketpair()
    with theirs:
        try:
            socket.send_fds(child_input, [b"."], [theirs.fileno()])
        except OSError:
            ours.close()
            raise
    return await link_of(ours)


def _log_again(line: bytes) -> None:
    try:
        fields = msgspec.json.decode(line)
        write = getattr(log, fields.pop("level"))
    except (ValueError, LookupError, AttributeError, TypeError):
        # Python's own, such as a traceback.
        log.warning("read process", said=line.decode(errors="replace").rstrip())
    else:
        write(**fields)
