"""Deciding a transfer or a control. Writes, dry runs and `verify` all call `decide`.

To add a type, declare it in `transfers.py` or `controls.py`, write the function that checks it and
returns its entry, and list that here.
"""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from domain.ledger import administration, cashier, controls, finance, reversals, transfers
from domain.ledger.checks import check_currency, check_totals, check_wallets
from domain.ledger.command import Poster
from domain.ledger.context import Context
from domain.ledger.controls import Approve, Reject
from domain.ledger.entries import Command, Entry
from domain.refusal import Refusal

_DECIDERS: dict[type[Command], Callable[[Any, Context], Entry]] = {
    transfers.Deposit: cashier.decide_deposit,
    transfers.Withdrawal: cashier.decide_withdrawal,
    transfers.Confirm: cashier.decide_confirm,
    transfers.Cancel: cashier.decide_cancel,
    transfers.Adjustment: finance.decide_adjustment,
    transfers.Bonus: finance.decide_bonus,
    transfers.Opening: finance.decide_opening,
    transfers.OpeningFile: finance.decide_opening_file,
    transfers.Payout: finance.decide_payout,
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
    entry = _checked(command, context)
    if command.needs_approval and context.file is None and _is_over_threshold(entry, context):
        waiting = context.entry(entry.transfer, entry.currency)  # type: ignore[arg-type]
        return [replace(waiting, waits="awaiting_approval", proposed=entry.postings)]
    return [entry]


def _checked(command: Command, context: Context) -> Entry:
    if currency := getattr(command, "currency", None):
        check_currency(context.books, currency)
    entry = _DECIDERS[type(command)](command, context)
    if context.already_paid:
        entry.flags.append("recovered")
    if entry.postings:
        check_wallets(context.books, entry)
        check_totals(context.books, entry)
    return entry


def _is_over_threshold(entry: Entry, context: Context) -> bool:
    threshold = context.books.policy.approval_over.get(entry.currency)
    if threshold is None:
        return False
    return context.books.moved_alone[entry.posted_by, entry.currency] + entry.size > threshold


def _decide_approval(control: Approve | Reject, context: Context) -> list[Entry]:
    waiting = context.waiting_entry(control.transfer, "awaiting_approval", "not_awaiting_approval")
    entry = context.control_entry(control)
    if isinstance(control, Reject):
        return [replace(entry, ends=waiting.entry)]
    if waiting.posted_by == context.poster.name:
        detail = f"{waiting.posted_by} posted this transfer; approve it with a key of another name"
        raise Refusal("forbidden", detail)
    return [entry, approved(waiting, context)]


def approved(waiting: Entry, context: Context) -> Entry:
    """What an approval would post now. It is exactly what was proposed, or else refused."""
    assert waiting.transfer is not None
    as_posted = replace(context, poster=Poster(waiting.posted_by, waiting.key, is_finance=True))
    entry = _checked(waiting.transfer, as_posted)
    if entry.postings != waiting.proposed:
        detail = (
            f"transfer {waiting.transfer.id} would now move other money than entry "
            f"{waiting.entry} proposed; reject it, and post it again with a new id"
        )
        context.refuse_since(3, Refusal("proposal_changed", detail, field="transfer"))
    return replace(entry, ends=waiting.entry, approved_by=context.poster.name)
