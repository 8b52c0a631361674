"""Who posts a command and when, with the books that it is judged on."""

from datetime import datetime

from msgspec import Struct

from domain.ledger.books import Books
from domain.ledger.command import Poster
from domain.ledger.controls import Control, CorrectClock
from domain.ledger.entries import NO_CURRENCY, Entry, RefusedCommand, Waiting
from domain.ledger.postings import Posting
from domain.ledger.transfers import OpeningFile, Transfer
from domain.refusal import Refusal
from domain.text import fold


class Context(Struct, gc=False):
    books: Books
    poster: Poster
    now: datetime
    # For opening balances: the id of the file that they come from.
    file: str | None = None
    # For a payment that a restore lost: the money has changed hands, so it must be recorded.
    already_paid: bool = False

    def entry(self, transfer: Transfer | OpeningFile, currency: str, *postings: Posting) -> Entry:
        """For the journal to number."""
        entry = Entry(0, self.now, currency, transfer.type, self.poster.name, list(postings))
        entry.transfer, entry.key = transfer, self.poster.key
        return entry

    def control_entry(self, control: Control | CorrectClock, currency: str = NO_CURRENCY) -> Entry:
        entry = Entry(0, self.now, currency, control.type, self.poster.name, [])
        entry.control, entry.key = control, self.poster.key
        return entry

    def flag_lookalike(self, entry: Entry, player: str) -> Entry:
        if self.books.accounts[player] is None and self.books.folded_ids[fold(player)]:
            entry.flags.append("lookalike")
        return entry

    def waiting_entry(self, transfer_id: str, waits: Waiting, code: str) -> Entry:
        """The entry of a transfer that is still waiting. Otherwise it refuses with `code`."""
        record = self.books.commands[transfer_id]
        if record is None:
            raise unknown_transfer(transfer_id)
        if isinstance(record, RefusedCommand):
            cause = "it was refused"
        elif record.waits != waits:
            cause = f"entry {record.entry} ({record.type}) never had that status"
        elif ending := self.books.ended_by[record.entry]:
            cause = f"entry {ending.entry} ({ending.type}) has ended it"
        else:
            return record
        detail = f"transfer {transfer_id} is not {waits.replace('_', ' ')}: {cause}; check the id"
        raise Refusal(code, detail, field="transfer")


def unknown_transfer(transfer_id: str) -> Refusal:
    detail = f"there is no transfer {transfer_id}; check it, and post this with a new id"
    return Refusal("unknown_transfer", detail, field="transfer")


def unknown_entry(what: str, field: str) -> Refusal:
    detail = f"there is no {what}; check the number, and post this with a new id"
    return Refusal("unknown_entry", detail, field=field)
