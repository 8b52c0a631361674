"""Booking a transfer, exactly once for each id."""

from collections.abc import Iterable

from msgspec import Struct

from domain.ledger.bounds import check_totals, check_wallets
from domain.ledger.entries import Entry, RefusedTransfer, transfer_entry
from domain.ledger.reversals import reversal_entry
from domain.ledger.transfers import Reversal, Transfer
from domain.refusal import Refusal
from service.app.batch import Batch, accounts_of
from service.app.journal import PostingView, posting_views
from service.app.ledger import Ledger
from service.app.roles import Caller


class TransferReply(Struct, gc=False):
    id: str
    entry: int
    duplicate: bool
    currency: str
    postings: list[PostingView]


async def post_transfer(
    ledger: Ledger, caller: Caller, transfer: Transfer, *, dry_run: bool = False
) -> TransferReply:
    caller.require_transfer(transfer)
    return await ledger.teller.book(_TransferJob(transfer, caller.name), dry_run=dry_run)


class _TransferJob:
    alone = False

    def __init__(self, transfer: Transfer, posted_by: str) -> None:
        self.transfer_id: str | None = transfer.id
        self._transfer = transfer
        self._posted_by = posted_by

    def accounts(self) -> Iterable[tuple[str | None, str]]:
        transfer = self._transfer
        return [] if isinstance(transfer, Reversal) else [(transfer.player, transfer.currency)]

    async def book(self, batch: Batch) -> TransferReply:
        transfer = self._transfer
        duplicate = transfer.id in batch.transfers
        if not duplicate:
            try:
                batch.enter(await self._entry(batch))
            except Refusal as no:
                batch.refuse(
                    RefusedTransfer(
                        batch.now, self._posted_by, transfer, no.code, no.detail, no.field
                    )
                )
        answer = batch.transfers[transfer.id]
        if answer.transfer != transfer:
            raise Refusal(
                "id_conflict",
                f"transfer {transfer.id} was already posted with other content; use a new id",
                field="id",
            )
        if isinstance(answer, RefusedTransfer):
            raise Refusal(answer.code, answer.detail, field=answer.field)
        postings = posting_views(answer)
        return TransferReply(transfer.id, answer.entry, duplicate, answer.currency, postings)

    async def _entry(self, batch: Batch) -> Entry:
        transfer = self._transfer
        if isinstance(transfer, Reversal):
            entry = await self._reversal(batch, transfer)
        else:
            entry = transfer_entry(transfer, batch.now, self._posted_by)
        books, currency = batch.books, entry.currency
        players = [posting.player for posting in entry.postings if posting.player is not None]
        check_wallets(entry.postings, {p: books.holdings[p, currency].wallet for p in players})
        check_totals(entry.postings, books.totals[currency])
        return entry

    async def _reversal(self, batch: Batch, reversal: Reversal) -> Entry:
        found = await batch.entry(reversal.entry)
        if found is None:
            detail = f"there is no entry {reversal.entry}; check the number, and use a new id"
            raise Refusal("unknown_entry", detail, field="entry")
        original, undone_by = found
        await batch.load(accounts_of([original]))
        return reversal_entry(reversal, original, undone_by, batch.now, self._posted_by)
