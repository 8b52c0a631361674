"""Dividing a request's parts among the workers that own their tables."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec import DecodeError, Raw, Struct
from msgspec.json import Decoder

from domain.games import GAMES
from domain.refusal import Failure, TemporaryFailure
from domain.table.events import NEEDS_BOOKS
from service.access.roles import Caller
from service.contract.replies import TableReply
from service.routing.peer import Peer
from service.routing.workers import Workers
from service.writing.request import MAX_EVENTS
from service.writing.writer import Writer

Parts = Sequence[tuple[str, Raw]]
# Another worker's reply is JSON already.
Answer = TableReply | Raw | Failure

# What these events do can depend on what has happened at other tables.
_KEPT_IN_ORDER = frozenset(
    kind.__struct_config__.tag
    for game in GAMES.values()
    for kind in game.steps
    if kind.needs in NEEDS_BOOKS
)


class _Typed(Struct, gc=False):
    type: Any = None


_read_types = Decoder(list[_Typed]).decode


class Router:
    """It takes what `Writer` takes for tables."""

    def __init__(self, writer: Writer, workers: Workers) -> None:
        self._writer = writer
        self._workers = workers

    async def post_table(
        self, caller: Caller, table_id: str, events: Raw, *, dry_run: bool, live: bool
    ) -> TableReply | Raw:
        peer = None if dry_run else self._workers.owner_of(table_id)
        if peer is None or not (answers := await peer.post(caller, [(table_id, events)], live)):
            return await self._writer.post_table(
                caller, table_id, events, dry_run=dry_run, live=live
            )
        if isinstance(answers[0], Failure):
            raise answers[0]
        return answers[0]

    async def post_tables(
        self, caller: Caller, parts: Parts, *, dry_run: bool, live: bool
    ) -> Sequence[Answer]:
        """Parts that look at wallets wait for those before them, and those after them wait too."""
        types = [_types_in(events) for _, events in parts]
        if dry_run or sum(map(len, types)) > MAX_EVENTS:
            return await self._writer.post_tables(caller, parts, dry_run=dry_run, live=live)
        ordered = [n for n, of_part in enumerate(types) if not _KEPT_IN_ORDER.isdisjoint(of_part)]
        start, end = (ordered[0], ordered[-1] + 1) if ordered else (0, 0)
        answers: list[Answer] = []
        for post, span in (
            (self._post_side_by_side, parts[:start]),
            (partial(self._post_to, None), parts[start:end]),
            (self._post_side_by_side, parts[end:]),
        ):
            if failure := next(filter(_is_temporary, answers), None):
                answers += [failure] * len(span)
            elif span:
                answers += await post(caller, span, live)
        return answers

    async def _post_side_by_side(self, caller: Caller, parts: Parts, live: bool) -> list[Answer]:
        owners = [self._workers.owner_of(table_id) for table_id, _ in parts]
        shares: dict[Peer | None, list[tuple[str, Raw]]] = defaultdict(list)
        for owner, part in zip(owners, parts, strict=True):
            shares[owner].append(part)
        posts = [self._post_to(owner, caller, share, live) for owner, share in shares.items()]
        answers = dict(zip(shares, map(iter, await asyncio.gather(*posts)), strict=True))
        return [next(answers[owner]) for owner in owners]

    async def _post_to(
        self, peer: Peer | None, caller: Caller, parts: Parts, live: bool
    ) -> Sequence[Answer]:
        if peer is not None and (answers := await peer.post(caller, parts, live)):
            return answers
        try:
            return await self._writer.post_tables(caller, parts, live=live)
        except Failure as refusal:
            # The request as a whole cannot be refused, since its other parts may be stored.
            return [refusal] * len(parts)


def _types_in(events: Raw) -> list[str]:
    """None at all, if they are malformed. The writer says what is wrong."""
    with suppress(DecodeError, UnicodeDecodeError, RecursionError):
        return [str(event.type) for event in _read_types(events)]
    return []


def _is_temporary(answer: Answer) -> bool:
    """A part that is to be sent again must still come before the parts that follow it."""
    return isinstance(answer, TemporaryFailure)
