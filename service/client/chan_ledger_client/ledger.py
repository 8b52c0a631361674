"""The ledger and its tables, for asyncio programs."""

import unicodedata
from collections.abc import AsyncGenerator, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Generic, Self, TypeVar
from urllib.parse import quote

import msgspec
from msgspec import Raw, Struct

from chan_ledger_client.batcher import Batcher, Post
from chan_ledger_client.errors import LedgerError, Refused, error_of
from chan_ledger_client.feed import follow
from chan_ledger_client.parts import Part, post_parts
from chan_ledger_client.replies import (
    Balance,
    ChanLive,
    EntryView,
    FundBalance,
    TableReply,
    TableSummary,
    TableView,
    TransferReply,
)
from chan_ledger_client.transport import JSON, Instance, Query, Response, Transport

T = TypeVar("T")

# An event, a transfer or a control: a dict, one of `chan_ledger_client.writes`, or ready JSON.
Body = Mapping[str, Any] | Struct | Raw


class _Page(Struct, Generic[T]):
    items: list[T]
    next: str | None = None


class _ManyTransfers(Struct):
    transfers: list[TransferReply]
    error: Any = None


class Ledger:
    """`url` is one instance's, or a list of several of the same ledger.

    One try may take `timeout_s`. A call is tried again for `retry_for_s`, or for ever if that is
    None, and then raises Unavailable. A refusal raises Refused.
    """

    def __init__(
        self,
        url: str | Sequence[str],
        key: str,
        *,
        timeout_s: float = 10,
        retry_for_s: float | None = 60,
    ) -> None:
        urls = [url] if isinstance(url, str) else url
        self._transport = Transport(urls, key.strip(), timeout_s, retry_for_s)
        self._batcher = Batcher(self._transport, self._read_seq)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, error_type: object, *_: object) -> None:
        await self.close(wait=error_type is None)

    async def close(self, *, wait: bool = True) -> None:
        """With `wait`, the posts that callers are waiting for are answered first."""
        try:
            if wait:
                await self._batcher.drain()
        finally:
            self._transport.is_closed = True
            await self._batcher.abort()
            await self._transport.close()

    def table(self, table_id: str) -> "Table":
        """It need not exist yet. All handles of one table share its order and its `seq`."""
        return Table(self, self._batcher, unicodedata.normalize("NFC", table_id))

    async def transfer(self, transfer: Body, *, dry_run: bool = False) -> TransferReply:
        """Its `id` makes it safe to send again, so take that from your own records."""
        return await self._post_command("/v1/transfers", transfer, dry_run)

    async def control(self, control: Body, *, dry_run: bool = False) -> TransferReply:
        """Such as a freeze, a limit, an allowance or an approval. It has an `id` too."""
        return await self._post_command("/v1/controls", control, dry_run)

    async def transfer_many(
        self, transfers: Sequence[Body], *, batch: str | None = None, dry_run: bool = False
    ) -> list[TransferReply | Refused]:
        """Up to 1,000, in order. If one is refused, that is the last one answered.

        With a `batch` id they are all or nothing, so a refusal is then the only answer.
        """

        async def attempt(instance: Instance) -> list[TransferReply | Refused]:
            response = await self._transport.send(instance, "POST", path, query, body)
            reply = response.json(_ManyTransfers)
            if reply.error is None:
                return [*reply.transfers]
            error: LedgerError = error_of(reply.error)
            if not isinstance(error, Refused):
                raise error
            return [*reply.transfers, error]

        path, query = "/v1/transfers/many", {"dry_run": dry_run or None}
        named = {} if batch is None else {"batch": batch}
        body = msgspec.json.encode({**named, "transfers": transfers})
        return await self._transport.retry(attempt)

    async def post_many(
        self, parts: Iterable[tuple[str, Sequence[Body]]]
    ) -> list[TableReply | Refused]:
        """Replay a log: (table, events that have their `seq`), booked in the order given."""
        request = [Part(table, events) for table, events in parts]
        answers: dict[int, TableReply | Refused] = {}
        await post_parts(self._transport, request, {}, answers.__setitem__)
        return [answers[index] for index in range(len(request))]

    async def balance(
        self, player: str, *, currency: str | None = None, as_of: datetime | None = None
    ) -> Balance:
        query = {"currency": currency, "as_of": as_of}
        path = f"/v1/players/{quote(player, safe='')}/balance"
        return (await self.request("GET", path, query=query)).json(Balance)

    def balances(self, /, **filters: object) -> AsyncGenerator[Balance]:
        return self._items("/v1/balances", filters, _Page[Balance])

    def funds(self, /, **filters: object) -> AsyncGenerator[FundBalance]:
        return self._items("/v1/funds", filters, _Page[FundBalance])

    def tables(self, /, **filters: object) -> AsyncGenerator[TableSummary]:
        return self._items("/v1/tables", filters, _Page[TableSummary])

    def entries(self, /, **filters: object) -> AsyncGenerator[EntryView]:
        return self._items("/v1/entries", filters, _Page[EntryView])

    def items(self, path: str, /, **filters: object) -> AsyncGenerator[dict[str, Any]]:
        """Every item of any list, page after page. `from_` stands for `from`."""
        return self._items(path, filters, _Page[dict[str, Any]])

    def feed(
        self, after: int | EntryView = 0, *, currency: str | None = None
    ) -> AsyncGenerator[EntryView]:
        """Each entry after that one, once and in order. It raises if a restore loses one.

        Give the last entry itself, and not its number, so that a restore before now is seen too.
        """
        return follow(self._transport, after, currency)

    async def request(
        self,
        method: str,
        path: str,
        *,
        query: Query | None = None,
        body: object = None,
        content_type: str = JSON,
        timeout_s: float | None = None,
        retry: bool = True,
    ) -> Response:
        """Call any route, by its percent-encoded path. A `body` of bytes goes as it is."""
        content = body if body is None or isinstance(body, bytes) else msgspec.json.encode(body)

        async def attempt(instance: Instance) -> Response:
            return await self._transport.send(
                instance, method, path, query or {}, content, content_type, timeout_s
            )

        return await self._transport.retry(attempt, once=not retry)

    async def _post_command(self, path: str, command: Body, dry_run: bool) -> TransferReply:
        response = await self.request(
            "POST", path, query={"dry_run": dry_run or None}, body=command
        )
        return response.json(TransferReply)

    async def _items(self, path: str, query: Query, shape: type[_Page[T]]) -> AsyncGenerator[T]:
        while True:
            page = (await self.request("GET", path, query=query)).json(shape)
            for item in page.items:
                yield item
            if page.next is None:
                return
            query = {**query, "cursor": page.next}

    async def _read_seq(self, table_id: str) -> int:
        try:
            return (await self.table(table_id).read()).next_seq
        except Refused as refused:
            if refused.code != "not_found":
                raise
            return 1


class Table:
    def __init__(self, ledger: Ledger, batcher: Batcher, table_id: str) -> None:
        self.id = table_id
        self._ledger = ledger
        self._batcher = batcher

    async def post(
        self, *events: Body, seq: int | None = None, live: bool = False, dry_run: bool = False
    ) -> TableReply:
        """Store the events, all or none, after those of this table's earlier calls.

        The client numbers them. Give `seq`, the first one's, to send again what may be stored
        already. With `live`, the reply has the round in progress and its moves.
        """
        return await self._batcher.submit(Post(self.id, events, seq, live, dry_run))

    async def read(self) -> TableView:
        return (await self._ledger.request("GET", self._path)).json(TableView)

    async def live(self) -> ChanLive:
        """The round in progress, with every move that the referee would take now."""
        return (await self._ledger.request("GET", f"{self._path}/live")).json(ChanLive)

    def events(self, /, **filters: object) -> AsyncGenerator[dict[str, Any]]:
        return self._ledger.items(f"{self._path}/events", **filters)

    def rounds(self, /, **filters: object) -> AsyncGenerator[dict[str, Any]]:
        return self._ledger.items(f"{self._path}/rounds", **filters)

    @property
    def _path(self) -> str:
        return f"/v1/tables/{quote(self.id, safe='')}"
