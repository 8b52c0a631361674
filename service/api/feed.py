"""The journal as server-sent events."""

from collections.abc import AsyncGenerator, Iterator
from functools import partial
from time import monotonic
from typing import Annotated

import msgspec
from msgspec import Meta

from domain.ledger.entries import Entry
from domain.ledger.money import Currency, Holding
from domain.refusal import Failure
from domain.text import Id
from service.api.calls import Call
from service.api.parameters import Parameter
from service.queries.entry_views import sees_in_full, view_of
from service.queries.feed import RUN_LENGTH, Topic, topics_of
from service.queries.paging import Query
from service.web.quotas import per_role
from service.web.streaming import Streamed

MEDIA_TYPE = "text/event-stream"
MAX_READERS = 1_000
HEARTBEAT_S = 5
# How soon a stream notices that its key is no longer trusted, or that its reader has gone.
TICK_S = 1
# While a role's readers leave this much unread, each of them gets only a few entries at a time.
MAX_UNREAD_BYTES = 16 * 2**20
FEW_ENTRIES = 16

_READERS = per_role(MAX_READERS, "feeds")
_UNREAD = per_role(MAX_UNREAD_BYTES, "unread feeds")
_encode = msgspec.json.Encoder().encode


class FeedQuery(Query, kw_only=True):
    after: Annotated[
        Holding, Meta(description="Start after this entry. `Last-Event-ID` overrides it.")
    ] = 0
    currency: Currency | None = None
    player: Annotated[Id, Meta(description="As in `/v1/entries`.")] | None = None


def feed(call: Call, query: FeedQuery) -> Streamed:
    # A browser reconnects to the same URL, and says in the header how far it got.
    after = query.after
    if last_seen := call.headers.get(b"last-event-id"):
        after = Parameter("Last-Event-ID", Holding, call.ledger.zone).one(
            last_seen.decode("latin-1")
        )
    events = _events(call, after, Topic(query.currency, query.player))
    return Streamed(events, _READERS[call.caller.role], MEDIA_TYPE, {})


async def _events(call: Call, after: int, topic: Topic) -> AsyncGenerator[bytes]:
    ledger, encode = call.ledger, _EVENT_FOR[sees_in_full(call.caller)]
    unread = _UNREAD[call.caller.role]

    def limit() -> int:
        return FEW_ENTRIES if unread.is_full else RUN_LENGTH

    with ledger.feed.following():
        yield b"retry: 1000\n\n"
        last_sent = monotonic()
        while True:
            chunk, after = await ledger.feed.read(after, topic, encode, limit, TICK_S)
            if not chunk and monotonic() - last_sent >= HEARTBEAT_S:
                chunk = b": heartbeat\n\n"
            if chunk:
                last_sent = monotonic()
            with unread.counting(len(chunk)):
                if not await _may_go_on(call):
                    return
                yield chunk


async def _may_go_on(call: Call) -> bool:
    ledger = call.ledger
    try:
        if not ledger.stopping.is_set():
            await ledger.keyring.caller(call.credential, even_if_down=True)
    except Failure:
        return False
    return not ledger.stopping.is_set()


def _event(in_full: bool, entry: Entry, chain: bytes) -> tuple[Iterator[Topic], bytes]:
    view = view_of(entry, chain, in_full)
    text = b"id: %d\ndata: %b\n\n" % (view.entry, _encode(view))
    return topics_of(view), text


_EVENT_FOR = {in_full: partial(_event, in_full) for in_full in (True, False)}
