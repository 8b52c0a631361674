"""Who posts a command and when, with the books that it is judged on."""

from datetime import datetime

from msgspec import Struct

from domain.ledger.books import Books
from domain.ledger.command import Poster
from domain.ledger.controls import Control, CorrectClock
from domain.ledger.entries import NO_CURRENCY, Command, Entry, RefusedCommand, Waiting
from domain.ledger.postings import Posting
from domain.ledger.transfers import OpeningFile, Transfer
from domain.refusal import Refusal
from domain.text import fold

# The edition of the rules about money. `verify` decides each stored command again by the edition
# that first decided it, so that a new check never condemns what an earlier release accepted. A
# release that adds checks raises this, and they refuse with `Context.refuse_since`.
EDITION = 3


class Context(Struct, gc=False):
    books: Books
    poster: Poster
    now: datetime
    # For opening balances: the id of the file that they come from.
    file: str | None = None
    # For a payment or send that a restore lost: the money has moved, so it must be recorded.
    already_paid: bool = False
    edition: int = EDITION
    # What later editions would have refused.
    breaches: list[Refusal] = []

    def refuse_since(self, edition: int, refusal: Refusal) -> None:
        """For a check that came with that edition. Under an earlier one, the decision goes on."""
        if self.edition >= edition:
            raise refusal
        self.breaches.append(refusal)

    def entry(self, transfer: Transfer | OpeningFile, currency: str, *postings: Posting) -> Entry:
        """For the journal to number."""
        entry = self._blank(transfer, currency)
        entry.transfer, entry.postings = transfer, list(postings)
        return entry

    def control_entry(self, control: Control | CorrectClock, currency: str = NO_CURRENCY) -> Entry:
        entry = self._blank(control, currency)
        entry.control = control
        return entry

    def _blank(self, command: Command, currency: str) -> Entry:
        entry = Entry(0, self.now, currency, command.type, self.poster.name, [])
        entry.key, entry.edition = self.poster.key, self.edition if self.edition > 2 else None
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
