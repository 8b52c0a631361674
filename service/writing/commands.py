"""A request's transfers or controls, each carried out once for its id."""

from collections.abc import Sequence

from msgspec import Struct

from domain.games import GAMES
from domain.ledger.batches import check_each, entries_under, posted_under, refusals_of
from domain.ledger.books import Books, MissingFact
from domain.ledger.command import Poster
from domain.ledger.controls import SetPolicy
from domain.ledger.decide import decide
from domain.ledger.entries import Command, Entry, RefusedCommand
from domain.ledger.needs import Needs
from domain.ledger.transfers import Reversal, Send, TransferBatch
from domain.refusal import Refusal
from domain.text import check_new_id, check_not_blank
from service.contract.replies import TransferReply, batch_reply, transfer_reply
from service.writing.admission import first_slice, is_too_much
from service.writing.batch import Batch
from service.writing.restrictions import Restricting

# A dry run has only one slice, and each of its reversals may name a whole batch.
MAX_TRIED_ENTRIES = 3_000

# These say that the request itself is wrong, so the same id may be sent again once it is right.
_NOT_STORED = ("invalid_request", "forbidden", "id_conflict")
_SEND_AGAIN = (
    "the ledger is in recovery after a restore, so this may have arrived too early: send it again "
    "later, "
    "with the same id"
)


class CommandsRequest(Struct):
    commands: Sequence[Command]
    poster: Poster
    # The id of the file that opening balances come from.
    file: str | None
    dry_run: bool
    # What has been answered for good.
    replies: list[TransferReply] = []
    refusal: Refusal | None = None
    # The stored entries of those replies that restrict an account.
    restrictions: list[Entry] = []


class CommandsJob:
    """One attempt at the next slice of commands. They go in order, up to the first refusal."""

    def __init__(self, request: CommandsRequest) -> None:
        self.commands = request.commands[len(request.replies) :]
        # A dry run stores nothing for a second slice to build on.
        if len(self.commands) > 1 and not request.dry_run:
            self.commands = self.commands[: first_slice(map(_cost, self.commands))]
        self.weight: float = sum(map(_cost, self.commands))
        self.replies: list[TransferReply] = []
        self.refusal: Refusal | None = None
        self.restrictions: list[Entry] = []
        self._poster = request.poster
        self._file = request.file
        self._dry_run = request.dry_run

    def add_needs(self, needs: Needs) -> None:
        for number, command in enumerate(self.commands):
            needs.add_command(command, self._poster)
            if number and not self._dry_run and is_too_much(needs):
                self.commands = self.commands[:number]
                break
        if self._dry_run and len(needs.entries) > MAX_TRIED_ENTRIES:
            detail = f"a dry run may look back on {MAX_TRIED_ENTRIES:,} entries; try fewer at once"
            raise Refusal("invalid_request", detail, field="transfers")
        if self._file is not None:
            needs.add_record(self._file)

    def book(self, batch: Batch) -> None:
        try:
            for command in self.commands:
                is_duplicate = batch.books.commands[command.id] is not None
                if not (is_duplicate or self._carry_out(command, batch)):
                    return
                self.replies.append(self._answer(command, batch.books, is_duplicate))
        except Refusal as refusal:
            self.refusal = refusal

    def _carry_out(self, command: Command, batch: Batch) -> bool:
        """False if it names something that this very batch has made. The next attempt fetches it.

        A fact that is missing any later fails the batch, since the books have begun to change.
        """
        _check_text(command, batch.books)
        name, key = self._poster.name, self._poster.key
        try:
            entries = decide(command, batch.context(self._poster, self._file))
        except MissingFact:
            return False
        except Refusal as no:
            if no.code in _NOT_STORED:
                raise
            refused = RefusedCommand(
                batch.now, name, command, no.code, no.detail, no.field, key, no.values
            )
            if batch.journal.head.last_restored is not None:
                batch.refuse_for_now(refused)
                no.detail = f"{no.detail.rsplit('; ', 1)[0]}; {_SEND_AGAIN}"
                raise
            for each in refusals_of(refused, batch.books):
                batch.refuse(each)
        else:
            for entry in entries:
                batch.enter(entry)
        return True

    def _answer(self, command: Command, books: Books, is_duplicate: bool) -> TransferReply:
        first = books.commands[command.id]
        if first is None or (is_duplicate and not self._repeats(command, first, books)):
            raise _id_conflict(command, first, self._poster)
        if not isinstance(first, Entry):
            raise Refusal(first.code, first.detail, field=first.field, values=first.values)
        ending = books.ended_by[first.entry] if first.waits == "awaiting_approval" else None
        if ending is not None and ending.transfer is None:
            detail = f"{ending.posted_by} rejected this transfer in entry {ending.entry}"
            raise Refusal("rejected", f"{detail}; to ask again, use a new id")
        is_stored = is_duplicate or not self._dry_run
        if first.control and isinstance(command, Restricting) and is_stored:
            self.restrictions.append(first)
        if first.part is None:
            return transfer_reply(command.id, ending or first, is_duplicate)
        entries = entries_under(command.id, first, books)
        if ending is not None:
            entries = [books.ended_by[entry.entry] or entry for entry in entries]
        return batch_reply(command.id, entries, is_duplicate)

    def _repeats(self, command: Command, first: Entry | RefusedCommand, books: Books) -> bool:
        return first.posted_by == self._poster.name and posted_under(command.id, books) == command


def _cost(command: Command) -> int:
    """A reversal may have to look back over a pot."""
    if type(command) is TransferBatch:
        return len(command.transfers)
    return 5 if type(command) is Reversal else 1


def _check_text(command: Command, books: Books) -> None:
    """Only for new commands, since what an earlier release stored must still be answered."""
    if type(command) is TransferBatch:
        check_new_id(command.id, "batch")
        check_each(command, lambda part: _check_text(part, books))
        return
    check_new_id(command.id, "id")
    check_not_blank(command.reason)
    credited, field = (command.to, "to.player") if type(command) is Send else (command, "player")
    player = getattr(credited, "player", None)
    if player is not None and books.accounts[player] is None:
        check_new_id(player, field)
    if type(command) is SetPolicy:
        for fund in command.policy.funds or ():
            check_new_id(fund, "policy.funds")
    if type(command) is SetPolicy and (games := set(command.policy.fees or ()) - GAMES.keys()):
        detail = f"{min(games)!r} is not a game; give fees for {' or '.join(GAMES)}"
        raise Refusal("invalid_request", detail, field="policy.fees")


def _id_conflict(command: Command, first: Entry | RefusedCommand | None, poster: Poster) -> Refusal:
    name = first.posted_by if first else ""
    outcome = f"as entry {first.entry}" if isinstance(first, Entry) else "and it was refused"
    if first is not None and first.batch not in (None, command.id):
        detail = (
            f"{name} already posted id {command.id} in batch {first.batch}, {outcome}; send the "
            "whole batch again, or use a new id"
        )
    elif name == poster.name:
        detail = (
            f"{name} already posted id {command.id} with other content, {outcome}; use a new id"
        )
    else:
        detail = (
            f"{name} already posted id {command.id}, {outcome}; check that this is not the same "
            "payment before you use a new id"
        )
    values: dict[str, str | int] = {"posted_by": name, "entry": getattr(first, "entry", 0)}
    field = "batch" if type(command) is TransferBatch else "id"
    return Refusal("id_conflict", detail, field=field, values=values)
