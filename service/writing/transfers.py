"""Booking a transfer, exactly once for each id."""

from collections.abc import Iterable, Sequence

from domain.ledger.bounds import check_totals, check_wallets
from domain.ledger.entries import Entry, RefusedTransfer, transfer_entry
from domain.ledger.reversals import reversal_entry
from domain.ledger.transfers import Reversal, Transfer
from domain.refusal import Refusal
from service.access.roles import Caller
from service.contract.replies import TransferReply, posting_views
from service.writing.batch import Batch, accounts_of
from service.writing.journal import JournalWriter


async def post_transfer(
    journal: JournalWriter, caller: Caller, transfer: Transfer, *, dry_run: bool = False
) -> TransferReply:
    replies, refusal = await post_transfers(journal, caller, [transfer], dry_run=dry_run)
    if refusal is not None:
        raise refusal
    return replies[0]


async def post_transfers(
    journal: JournalWriter, caller: Caller, transfers: list[Transfer], *, dry_run: bool = False
) -> tuple[list[TransferReply], Refusal | None]:
    """In order, and in one commit, as far as the first that is refused."""
    for transfer in transfers:
        caller.require_transfer(transfer)
    return await journal.book(_Transfers(transfers, caller.name), dry_run=dry_run)


class _Transfers:
    alone = False

    def __init__(self, transfers: list[Transfer], posted_by: str) -> None:
        self.transfer_ids: Sequence[str] = [transfer.id for transfer in transfers]
        self.weight = len(transfers)
        self._transfers = transfers
        self._posted_by = posted_by

    def accounts(self) -> Iterable[tuple[str | None, str]]:
        return [(t.player, t.currency) for t in self._transfers if not isinstance(t, Reversal)]

    async def book(self, batch: Batch) -> tuple[list[TransferReply], Refusal | None]:
        replies = []
        try:
            for transfer in self._transfers:
                replies.append(await _book(batch, transfer, self._posted_by))
        except Refusal as refusal:
            return replies, refusal
        return replies, None


async def _book(batch: Batch, transfer: Transfer, posted_by: str) -> TransferReply:
    duplicate = transfer.id in batch.transfers
    if not duplicate:
        try:
            batch.enter(await _entry(batch, transfer, posted_by))
        except Refusal as no:
            batch.refuse(
                RefusedTransfer(batch.now, posted_by, transfer, no.code, no.detail, no.field)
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


async def _entry(batch: Batch, transfer: Transfer, posted_by: str) -> Entry:
    if isinstance(transfer, Reversal):
        entry = await _reversal(batch, transfer, posted_by)
    else:
        entry = transfer_entry(transfer, batch.now, posted_by)
    books, currency = batch.books, entry.currency
    players = [posting.player for posting in entry.postings if posting.player is not None]
    check_wallets(entry.postings, {p: books.holdings[p, currency].wallet for p in players})
    check_totals(entry.postings, books.totals[currency])
    return entry


async def _reversal(batch: Batch, reversal: Reversal, posted_by: str) -> Entry:
    found = await batch.entry(reversal.entry)
    if found is None:
        detail = f"there is no entry {reversal.entry}; check the number, and use a new id"
        raise Refusal("unknown_entry", detail, field="entry")
    original, undone_by = found
    await batch.load(accounts_of([original]))
    return reversal_entry(reversal, original, undone_by, batch.now, posted_by)
