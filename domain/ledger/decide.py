"""Deciding a transfer or a control. Writes, dry runs and `verify` all call `decide`.

To add a type, declare it in `transfers.py` or `controls.py`, write the function that checks it and
returns its entry, and list that here.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from domain.ledger import (
    administration,
    batches,
    cashier,
    controls,
    finance,
    reversals,
    sends,
    transfers,
)
from domain.ledger.checks import check_currency, check_totals, check_wallets
from domain.ledger.command import Poster
from domain.ledger.context import Context
from domain.ledger.controls import Approve, Reject
from domain.ledger.entries import BatchPart, Command, Entry
from domain.ledger.evolve import evolve
from domain.ledger.funds import check_funds
from domain.ledger.money import MAX_AMOUNT
from domain.ledger.transfers import Payment, Reversal, Send, TransferBatch
from domain.ledger.trial import trial_of
from domain.refusal import Refusal

_Decider = Callable[[Any, Context], Entry]
_DECIDERS: dict[type[Command], _Decider] = {
    transfers.Deposit: cashier.decide_deposit,
    transfers.Withdrawal: cashier.decide_withdrawal,
    transfers.Confirm: cashier.decide_confirm,
    transfers.Cancel: cashier.decide_cancel,
    transfers.Adjustment: finance.decide_adjustment,
    transfers.Bonus: finance.decide_bonus,
    transfers.Opening: finance.decide_opening,
    transfers.OpeningFile: finance.decide_opening_file,
    transfers.Payout: finance.decide_payout,
    transfers.Send: sends.decide_send,
    transfers.Reversal: reversals.decide_reversal,
    controls.OpenAccount: administration.decide_open,
    controls.Freeze: administration.decide_change,
    controls.Unfreeze: administration.decide_change,
    controls.Exclude: administration.decide_exclude,
    controls.SetLimit: administration.decide_change,
    controls.CloseAccount: administration.decide_close,
    controls.Allow: administration.decide_change,
    controls.Review: administration.decide_review,
    controls.SetPolicy: administration.decide_policy,
    controls.CorrectClock: administration.decide_clock,
}


def decide(command: Command, context: Context) -> list[Entry]:
    """The entries to add to the journal, or a refusal. It changes nothing."""
    if type(command) is Approve or type(command) is Reject:
        return _decide_approval(command, context)
    if type(command) is TransferBatch:
        batches.check_form(command)
        batches.check_new(command, context.books)
    entries = _carried_out(command, context)
    if context.file is None and not context.already_paid and _is_over_threshold(entries, context):
        return [_proposal(entry, context) for entry in entries]
    return entries


def approved(waiting: list[Entry], context: Context) -> list[Entry]:
    """What an approval would post now. It is exactly what was proposed, or else refused."""
    command, first = batches.command_of(waiting), waiting[0]
    as_posted = replace(context, poster=Poster(first.posted_by, first.key, is_finance=True))
    entries = _carried_out(command, as_posted)
    for entry, proposal in zip(entries, waiting, strict=True):
        if entry.postings != proposal.proposed:
            detail = (
                f"transfer {command.id} would now move other money than entry {proposal.entry} "
                "proposed; reject it, and post it again with a new id"
            )
            context.refuse_since(3, Refusal("proposal_changed", detail, field="transfer"))
        entry.ends, entry.approved_by = proposal.entry, context.poster.name
    return entries


def _carried_out(command: Command, context: Context) -> list[Entry]:
    if type(command) is TransferBatch:
        steps = [partial(_checked, _DECIDERS[type(part)], part) for part in command.transfers]
        return _in_turn(command.id, steps, context, partial(batches.of_part, command))
    if type(command) is Reversal and (parts := reversals.parts_named(command, context.books)):

        def of_part(place: int, refusal: Refusal) -> Refusal:
            part_id = getattr(parts[place - 1].transfer, "id", "")
            return batches.naming(part_id, command.transfer or "", refusal)

        steps = [partial(_checked, partial(reversals.take_back, part), command) for part in parts]
        return _in_turn(command.id, steps, context, of_part)
    return [_checked(_DECIDERS[type(command)], command, context)]


def _in_turn(
    batch_id: str,
    steps: Sequence[Callable[[Context], Entry]],
    context: Context,
    of_part: Callable[[int, Refusal], Refusal],
) -> list[Entry]:
    """Each step sees those before it."""
    trial, entries = replace(context, books=trial_of(context.books)), []
    for place, step in enumerate(steps, 1):
        try:
            entry = step(trial)
        except Refusal as refusal:
            raise of_part(place, refusal) from None
        entry.part = BatchPart(batch_id, place, len(steps))
        entries.append(entry)
        # It has no number yet, and must count as later than every stored entry.
        evolve(trial.books, replace(entry, entry=MAX_AMOUNT))
    return entries


def _checked(decider: _Decider, command: Command, context: Context) -> Entry:
    if currency := getattr(command, "currency", None):
        check_currency(context.books, currency)
    entry = decider(command, context)
    if context.already_paid and isinstance(command, Payment | Send):
        entry.flags.append("recovered")
    if entry.postings:
        check_wallets(context.books, entry)
        check_funds(context.books, entry)
        check_totals(context.books, entry)
    return entry


def _is_over_threshold(entries: list[Entry], context: Context) -> bool:
    books, name = context.books, context.poster.name
    moving: dict[str, int] = {}
    for entry in entries:
        if entry.currency in books.policy.approval_over and entry.counts_toward_approval:
            moving[entry.currency] = moving.get(entry.currency, 0) + entry.size
    return bool(moving) and any(
        books.moved_alone[name, currency] + amount > books.policy.approval_over[currency]
        for currency, amount in moving.items()
    )


def _proposal(entry: Entry, context: Context) -> Entry:
    assert entry.transfer is not None
    waiting = context.entry(entry.transfer, entry.currency)
    return replace(waiting, waits="awaiting_approval", proposed=entry.postings, part=entry.part)


def _decide_approval(control: Approve | Reject, context: Context) -> list[Entry]:
    first = context.waiting_entry(control.transfer, "awaiting_approval", "not_awaiting_approval")
    if first.batch != control.transfer:
        batches.check_not_a_part(first, "not_awaiting_approval", "transfer")
    entry = context.control_entry(control)
    if isinstance(control, Reject):
        return [replace(entry, ends=first.entry)]
    if first.posted_by == context.poster.name:
        detail = f"{first.posted_by} posted this transfer; approve it with a key of another name"
        raise Refusal("forbidden", detail)
    waiting = batches.entries_under(control.transfer, first, context.books)
    return [entry, *approved(waiting, context)]
