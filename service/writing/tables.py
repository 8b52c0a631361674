"""Getting a request's tables ready to fold, and checking its answers once it has committed."""

from collections.abc import Sequence
from functools import partial

from domain.refusal import Refusal
from service.batcher import Batcher, yield_to_writes
from service.contract.replies import TableReply
from service.projections.chain import link
from service.projections.inline.stream import Stream
from service.store.connection import Conflict
from service.store.log import facts, streams
from service.store.log.store import Read, Store
from service.store.log.streams import Span, StoredTable
from service.writing.draft import STRETCH, Draft
from service.writing.history import Wanted, fetch_history
from service.writing.table_cache import TableCache

# Each look into a table's past goes a long way, so a sound log never needs as many.
_MAX_LOOKS = 16


class Tables:
    def __init__(self, store: Store, cached_tables: int) -> None:
        self.cache = TableCache(store, cached_tables)
        self._store = store
        self._loads: Batcher[list[Span], list[StoredTable | None]] = Batcher(
            "loads", self._load, len
        )

    def take_cached(self, drafts: list[Draft], dry_run: bool) -> tuple[list[Draft], bool]:
        """Those that are not cached as of their first `seq`, and whether any other needs facts."""
        behind, has_needs = [], False
        for draft in drafts:
            first = draft.parts[0]
            if not (dry_run or draft.earlier):
                draft.stream = self.cache.take(first.table_id, first.first_seq)
            if draft.stream is None or draft.stream.table.next_seq != first.first_seq:
                behind.append(draft)
            else:
                draft.admit()
                draft.note_needs(draft.stream)
                has_needs |= draft.has_needs
        return behind, has_needs

    async def load(self, drafts: list[Draft]) -> None:
        """Bring each up to its first new event, answering the parts that are stored already."""
        spans = []
        for draft in drafts:
            first, last = draft.parts[0], draft.parts[-1]
            known = draft.stream.table.next_seq if draft.stream else 1
            spans.append(
                Span(first.table_id, known, first.first_seq, last.first_seq + last.count - 1)
            )
        replayed = 0
        for draft, stored in zip(drafts, await self._loads.submit(spans), strict=True):
            _start(draft, stored)
            if (replayed := replayed + len(stored.appends if stored else ())) > STRETCH:
                replayed = 0
                await yield_to_writes()

    async def fetch_history(self, drafts: list[Draft]) -> None:
        for _ in range(_MAX_LOOKS):
            wanted = {}
            for draft in drafts:
                if (stream := draft.stream) is None or not draft.has_needs:
                    continue
                needs = stream.game.history_needed(stream.table, draft.new_events, draft.facts)
                if stream.table.next_seq == 1:
                    draft.facts.visits |= dict.fromkeys(needs.visits, False)
                elif needs:
                    wanted[stream.id] = Wanted(stream.id, stream.game, needs, draft.facts)
            if not wanted:
                return
            await self._store.read("tables", partial(fetch_history, wanted=list(wanted.values())))

    async def confirm(self, drafts: list[Draft], *, dry_run: bool) -> None:
        """Only an insert proves that a cached table was up to date, so a refusal has to ask.

        A part whose refusal may be wrong loses its outcome, and is tried again.
        """
        ends = await self._store.read(
            "tables", partial(self._read_ends, drafts=drafts, dry_run=dry_run)
        )
        latest = {draft.parts[0].table_id: draft for draft in drafts if draft.is_stored}
        for draft in drafts:
            table_id, stream = draft.parts[0].table_id, draft.stream
            end = ends.get(table_id, streams.End(1, b""))
            is_current = table_id in latest or end.next_seq == draft.next_seq
            next_seq = latest[table_id].next_seq if dry_run and table_id in latest else end.next_seq
            for part in draft.parts:
                if not isinstance(refusal := part.outcome, Refusal) or not _names_a_seq(refusal):
                    continue
                was_decided = part.first_seq + part.done >= draft.next_seq
                if was_decided and not is_current:
                    part.outcome, draft.is_spoiled = None, True
                else:
                    refusal.next_seq = next_seq
            if stream is not None and not draft.is_stored and stream.hash != end.hash:
                draft.is_spoiled = True

    async def name_stored_entries(self, drafts: list[Draft]) -> None:
        """A retry's reply names the entries that the first try made."""
        asked = [
            (
                part.outcome,
                (part.table_id, number, part.first_seq, part.first_seq + part.duplicates - 1),
            )
            for draft in drafts
            for part in draft.parts
            if isinstance(part.outcome, TableReply)
            for number in set(part.stored_rounds)
        ]
        if not asked:
            return
        wanted = [where for _, where in asked]
        found = await self._store.read("tables", lambda read: read(facts.entries_of_events, wanted))
        for (reply, _), entries in zip(asked, found, strict=True):
            reply.entries += entries
        for reply in {id(reply): reply for reply, _ in asked}.values():
            reply.entries = sorted(set(reply.entries))

    def keep(self, drafts: list[Draft]) -> None:
        for draft in drafts:
            if (stream := draft.stream) is None:
                continue
            if not draft.is_spoiled and draft.next_seq > 1:
                self.cache.put(stream)
            elif draft.is_stored:
                self.cache.forget(stream.id)

    async def _load(self, jobs: list[list[Span]]) -> Sequence[list[StoredTable | None]]:
        wanted = [span for spans in jobs for span in spans]
        found = iter(await self._store.read("tables", lambda read: read(streams.spans, wanted)))
        return [[next(found) for _ in spans] for spans in jobs]

    async def _read_ends(
        self, read: Read, drafts: list[Draft], dry_run: bool
    ) -> dict[str, streams.End]:
        doubted = {
            (d.parts[0].table_id, d.next_seq) for d in drafts if d.needs_books and not d.is_stored
        }
        if doubted and self._store.is_citus and not dry_run:
            # There, the money of an earlier try can be seen before its events are.
            await read(streams.await_appends, doubted)
        return await read(streams.ends, {draft.parts[0].table_id for draft in drafts})


def _start(draft: Draft, stored: StoredTable | None) -> None:
    stream = draft.stream
    if stored is None:
        stream = None
    elif stream is None or stored.snapshot is not None:
        stream = Stream.at_start_of(draft.parts[0].table_id, stored)
    elif stored.appends and link(stream.hash, stored.appends[0][1]) != stored.appends[0][0]:
        # The table was cached before the database was restored.
        raise Conflict
    draft.stream = stream
    if draft.earlier is not None and stream is None:
        return
    draft.admit()
    if stream is not None and stored is not None:
        draft.replay(stream, stored)
    if draft.stream is not None:
        draft.note_needs(draft.stream)


def _names_a_seq(refusal: Refusal) -> bool:
    """The rules refuse at a `seq`. What is malformed or forbidden is so at any."""
    return refusal.seq is not None and refusal.code != "invalid_request"
