"""Deciding the cashier's transfers: deposits and withdrawals."""

from typing import cast

from msgspec.structs import replace

from domain.ledger.checks import account_or_new, check_is_cash, check_limits
from domain.ledger.context import Context
from domain.ledger.entries import Entry
from domain.ledger.postings import Posting
from domain.ledger.transfers import Cancel, Confirm, Deposit, Withdrawal
from domain.refusal import Refusal


def decide_deposit(deposit: Deposit, context: Context) -> Entry:
    books, player = context.books, deposit.player
    amount, currency = deposit.amount, deposit.currency
    if not context.already_paid:
        check_is_cash(books, currency)
        account_or_new(books, player).check_not(player, context.now, "closed", "excluded")
    if deposit.receipt and (earlier := books.receipts[deposit.receipt]):
        raise Refusal(
            "duplicate_reference",
            f"entry {earlier} has already credited reference {deposit.reference}; "
            "check the reference, or ask finance to reverse that entry",
            field="reference",
            values={"entry": earlier},
        )
    if not context.already_paid:
        wallet = books.wallets[player, currency]
        check_limits(books, player, currency, "deposit", wallet, amount, context.now)
    entry = context.entry(
        deposit,
        currency,
        Posting("wallet", amount, "deposit", player),
        Posting("cashier", -amount, "deposit"),
    )
    return context.flag_lookalike(entry, player)


def decide_withdrawal(withdrawal: Withdrawal, context: Context) -> Entry:
    player, amount = withdrawal.player, withdrawal.amount
    if not context.already_paid:
        check_is_cash(context.books, withdrawal.currency)
        account_or_new(context.books, player).check_not(player, context.now, "closed", "frozen")
    if not withdrawal.pending:
        return context.entry(
            withdrawal,
            withdrawal.currency,
            Posting("wallet", -amount, "withdrawal", player),
            Posting("cashier", amount, "withdrawal"),
        )
    entry = context.entry(
        withdrawal,
        withdrawal.currency,
        Posting("wallet", -amount, "hold", player),
        Posting("held", amount, "hold", player),
    )
    entry.waits = "pending"
    return entry


def decide_confirm(confirm: Confirm, context: Context) -> Entry:
    """The bank has paid, so not even a freeze refuses it."""
    pending, withdrawal = _pending(confirm, context)
    entry = context.entry(
        confirm,
        withdrawal.currency,
        Posting("held", -withdrawal.amount, "withdrawal", withdrawal.player),
        Posting("cashier", withdrawal.amount, "withdrawal"),
    )
    entry.ends = pending.entry
    entry.withdrawal = replace(withdrawal, reference=confirm.reference or withdrawal.reference)
    if account_or_new(context.books, withdrawal.player).frozen:
        entry.flags.append("paid_while_frozen")
    return entry


def decide_cancel(cancel: Cancel, context: Context) -> Entry:
    pending, withdrawal = _pending(cancel, context)
    entry = context.entry(
        cancel,
        withdrawal.currency,
        Posting("held", -withdrawal.amount, "release", withdrawal.player),
        Posting("wallet", withdrawal.amount, "release", withdrawal.player),
    )
    entry.ends = pending.entry
    return entry


def _pending(ending: Confirm | Cancel, context: Context) -> tuple[Entry, Withdrawal]:
    pending = context.waiting_entry(ending.transfer, "pending", "not_pending")
    return pending, cast(Withdrawal, pending.transfer)
