"""Batches: transfers that are posted, refused, approved and reversed all together.

A batch has no entry of its own. It is a run of consecutive entries, one for each part, and the
first of them stands for it. The reversal of a batch is such a run too.
"""

from collections.abc import Callable

from domain.ledger.books import Books
from domain.ledger.entries import Command, Entry, RefusedCommand
from domain.ledger.transfers import (
    Cancel,
    Confirm,
    Deposit,
    Reversal,
    Transfer,
    TransferBatch,
    Withdrawal,
)
from domain.refusal import Refusal


def check_form(batch: TransferBatch) -> None:
    """What no state of the books could make right."""
    ids = {batch.id}

    def check(part: Transfer) -> None:
        if isinstance(part, Confirm | Cancel | Reversal):
            detail = f"a batch holds no {part.type}; post it alone"
            raise Refusal("invalid_request", detail, field="type")
        if isinstance(part, Withdrawal) and part.pending:
            detail = "a batch holds no pending withdrawal; post it alone"
            raise Refusal("invalid_request", detail, field="pending")
        if part.id in ids:
            detail = "the batch or an earlier transfer has this id; use another"
            raise Refusal("invalid_request", detail, field="id")
        ids.add(part.id)

    check_each(batch, check)


def check_new(batch: TransferBatch, books: Books) -> None:
    """Its parts' ids are free, and no two parts have one receipt."""
    receipts: dict[str, str] = {}

    def check(part: Transfer) -> None:
        if (first := books.commands[part.id]) is not None:
            detail = f"{first.posted_by} already posted this id outside the batch; use a new id"
            raise Refusal("id_conflict", detail, field="id")
        if isinstance(part, Deposit) and part.receipt:
            earlier = receipts.setdefault(part.receipt, part.id)
            if earlier != part.id:
                detail = f"transfer {earlier} also credits reference {part.reference}; check it"
                raise Refusal("duplicate_reference", detail, field="reference")

    check_each(batch, check)


def check_each(batch: TransferBatch, check: Callable[[Transfer], None]) -> None:
    for place, part in enumerate(batch.transfers, 1):
        try:
            check(part)
        except Refusal as refusal:
            raise of_part(batch, place, refusal) from None


def of_part(batch: TransferBatch, place: int, refusal: Refusal) -> Refusal:
    """The batch's refusal, which names the part."""
    path = f"transfers[{place - 1}]"
    named = naming(batch.transfers[place - 1].id, batch.id, refusal)
    named.field = f"{path}.{refusal.field}" if refusal.field else path
    named.values["place"] = str(place)
    return named


def naming(part_id: str, batch_id: str, refusal: Refusal) -> Refusal:
    detail = f"transfer {part_id} of batch {batch_id}: {refusal.detail}"
    return Refusal(refusal.code, detail, field=refusal.field, values=dict(refusal.values))


def check_not_a_part(entry: Entry, code: str, field: str) -> None:
    if entry.part is not None:
        detail = f"entry {entry.entry} is a part of batch {entry.part.batch}, which goes as a whole"
        values: dict[str, str | int] = {"batch": entry.part.batch}
        raise Refusal(code, f"{detail}; give the batch's id", field=field, values=values)


def entries_under(command_id: str, first: Entry, books: Books) -> list[Entry]:
    """All of a batch's entries, if the id is a batch's. Otherwise just the id's first entry."""
    numbers = first.numbers_under(command_id)
    return [first, *filter(None, [books.entries[number] for number in numbers[1:]])]


def command_of(entries: list[Entry]) -> Command:
    """What was posted to make these: one entry, or a whole batch's."""
    command, part = entries[0].command, entries[0].part
    assert command is not None
    if part is None or part.batch == command.id:
        return command
    return TransferBatch(part.batch, [entry.transfer for entry in entries])  # type: ignore[misc]


def posted_under(command_id: str, books: Books) -> Command | None:
    """The command whose id this is. A batch's part is none, since it cannot be sent alone."""
    first = books.commands[command_id]
    if first is None or first.batch not in (None, command_id):
        return None
    if isinstance(first, RefusedCommand) or first.part is None:
        return first.command
    return command_of(entries_under(command_id, first, books))


def refusals_of(refused: RefusedCommand, books: Books) -> list[RefusedCommand]:
    """A refused batch uses up its parts' ids too, so that no late retry can post one alone."""
    batch = refused.command
    if not isinstance(batch, TransferBatch):
        return [refused]
    time, name, detail = refused.recorded_at, refused.posted_by, f"batch {batch.id} was refused"
    return [refused] + [
        RefusedCommand(time, name, part, refused.code, detail, None, refused.key, batch=batch.id)
        for part in batch.transfers
        if books.commands[part.id] is None
    ]
