"""Booking what a table's events moved."""

import asyncio
from collections.abc import Iterable, Sequence
from functools import partial

from domain.ledger.entries import Entry
from domain.ledger.reversals import check_correctable, correction_entry
from domain.refusal import Refusal
from service.store.connection import Conflict
from service.writing.batch import Batch, accounts_of
from service.writing.draft import Draft


class TableMoney:
    transfer_ids: Sequence[str] = ()

    def __init__(self, draft: Draft, alone: bool) -> None:
        self.alone = alone
        self.weight = len(draft.entries) + len(draft.pending)
        self._draft = draft

    def accounts(self) -> Iterable[tuple[str | None, str]]:
        draft = self._draft
        wanted = accounts_of(draft.entries)
        if draft.facts.wallets or draft.pending:
            table = draft.stream.table
            players = (*table.seats, *draft.buyers(), *draft.facts.wallets)
            wanted.update((player, table.currency) for player in players)
        return wanted

    async def book(self, batch: Batch) -> None:
        draft = self._draft
        if draft.generation != batch.generation:
            raise Conflict
        # It may have been folded on wallets that were read early, or in a batch that rolled back.
        for player, wallet in draft.facts.wallets.items():
            if batch.books.holdings[player, draft.stream.table.currency].wallet != wallet:
                raise Conflict
        if draft.pending:
            await self._finish_fold(batch)
        corrections = [entry for entry in draft.entries if "correction" in entry.flags]
        if corrections:
            await self._check_corrections(batch, corrections)
        for entry in draft.entries:
            batch.enter(await self._undoing(batch, entry) if "correction" in entry.flags else entry)
        batch.play.add(draft.rows)

    async def _finish_fold(self, batch: Batch) -> None:
        draft, currency = self._draft, self._draft.stream.table.currency
        for player in draft.buyers():
            draft.facts.wallets[player] = batch.books.holdings[player, currency].wallet
        while wanted := await draft.fold(partial(asyncio.sleep, 0)):
            await draft.recall(batch.connection, wanted)
        await batch.load(accounts_of(draft.entries))

    async def _check_corrections(self, batch: Batch, corrections: list[Entry]) -> None:
        """Before any is booked, because a request is all or nothing."""
        just_settled = {e.round for e in self._draft.entries if "correction" not in e.flags}
        for entry in corrections:
            if entry.round not in just_settled:
                try:
                    check_correctable(await self._latest_version(batch, entry))
                except Refusal as refusal:
                    refusal.seq = entry.seq
                    raise

    async def _undoing(self, batch: Batch, correction: Entry) -> Entry:
        """A copy, so that the draft is unchanged if the batch has to run again."""
        return correction_entry(correction, await self._latest_version(batch, correction))

    async def _latest_version(self, batch: Batch, correction: Entry) -> Entry:
        return await batch.last_of_round(self._draft.stream.id, correction.round or 0)
