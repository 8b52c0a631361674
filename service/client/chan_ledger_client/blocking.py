"""The same calls without `await`, for scripts. Threads may share one client."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Sequence
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from chan_ledger_client.errors import closed
from chan_ledger_client.ledger import Ledger, Table

P = ParamSpec("P")
T = TypeVar("T")
Inner = TypeVar("Inner")


class _Blocking(Generic[Inner]):
    def __init__(self, inner: Inner, loop: asyncio.AbstractEventLoop) -> None:
        self._inner = inner
        self._loop = loop

    def _wait_for(self, start: Callable[[], Awaitable[T]]) -> T:
        async def call() -> T:
            return await start()

        if self._loop.is_closed():
            raise closed()
        future = asyncio.run_coroutine_threadsafe(call(), self._loop)
        try:
            return future.result()
        finally:
            future.cancel()  # after Ctrl-C


def _call(
    method: Callable[Concatenate[Inner, P], Awaitable[T]],
) -> Callable[Concatenate[_Blocking[Inner], P], T]:
    @wraps(method)
    def blocking(self: _Blocking[Inner], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._wait_for(lambda: method(self._inner, *args, **kwargs))

    return blocking


def _iterate(
    method: Callable[Concatenate[Inner, P], AsyncGenerator[T]],
) -> Callable[Concatenate[_Blocking[Inner], P], Iterator[T]]:
    @wraps(method)
    def blocking(self: _Blocking[Inner], /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        # If the caller stops early, the loop closes the generator when it is collected.
        items = method(self._inner, *args, **kwargs)
        while (item := self._wait_for(lambda: anext(items, None))) is not None:
            yield item

    return blocking


class BlockingTable(_Blocking[Table]):
    post = _call(Table.post)
    read = _call(Table.read)
    live = _call(Table.live)
    events = _iterate(Table.events)
    rounds = _iterate(Table.rounds)

    @property
    def id(self) -> str:
        return self._inner.id


class BlockingLedger(_Blocking[Ledger]):
    """A Ledger, with the same arguments, that runs in a thread of its own."""

    def __init__(self, url: str | Sequence[str], key: str, **options: Any) -> None:
        super().__init__(Ledger(url, key, **options), asyncio.new_event_loop())
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="chan-ledger-client", daemon=True)
        self._thread.start()

    transfer = _call(Ledger.transfer)
    control = _call(Ledger.control)
    transfer_many = _call(Ledger.transfer_many)
    post_many = _call(Ledger.post_many)
    balance = _call(Ledger.balance)
    request = _call(Ledger.request)
    balances = _iterate(Ledger.balances)
    funds = _iterate(Ledger.funds)
    tables = _iterate(Ledger.tables)
    entries = _iterate(Ledger.entries)
    items = _iterate(Ledger.items)
    feed = _iterate(Ledger.feed)

    def table(self, table_id: str) -> BlockingTable:
        return BlockingTable(self._inner.table(table_id), self._loop)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        self.close(wait=error_type is None)

    def close(self, *, wait: bool = True) -> None:
        if self._loop.is_closed():
            return
        try:
            self._wait_for(lambda: self._inner.close(wait=wait))
        finally:
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._closing.wait())
