"""The rows that only transfers and controls make."""

from datetime import UTC

from domain.ledger.books import Books
from domain.ledger.controls import (
    CloseAccount,
    CorrectClock,
    Exclude,
    Freeze,
    PlayerControl,
    Review,
    SetPolicy,
    Unfreeze,
)
from domain.ledger.entries import Entry
from domain.ledger.evolve import Changes
from domain.ledger.transfers import Deposit, Payment, Send
from service.projections.records import encode
from service.store.rows import (
    AccountRow,
    ClockCorrectionRow,
    FundBalanceRow,
    GiftRow,
    MoneyRows,
    MovedAloneRow,
    PaymentRow,
    PlayerTransferRow,
    PolicyRow,
    ReviewRow,
    WaitingRow,
)


def project_accounts(entry: Entry, changes: Changes, rows: MoneyRows) -> None:
    by_control = isinstance(entry.control, PlayerControl)
    sets_status = isinstance(entry.control, Freeze | Unfreeze | Exclude | CloseAccount)
    sets_status |= changes.reopened
    for player, account in changes.accounts.items():
        rows.accounts.append(
            AccountRow(player, entry.entry, by_control, sets_status, encode(account))
        )


def project_command(entry: Entry, changes: Changes, books: Books, rows: MoneyRows) -> None:
    number, currency = entry.entry, entry.currency
    for player in changes.wallets:
        rows.player_transfers.append(PlayerTransferRow(player, currency, number))
    for fund in [posting.fund for posting in entry.postings if posting.fund]:
        balance, is_issuer = books.funds[fund][currency], books.policy.funds[fund].issuer
        rows.fund_balances.append(FundBalanceRow(fund, currency, number, balance, is_issuer))
    # A batch waits as its first entry.
    if entry.waits is not None:
        if not entry.continues_batch:
            rows.waiting[number] = WaitingRow(number, entry.waits, currency, entry.recorded_at)
    elif isinstance(payment := entry.withdrawal or entry.transfer, Payment):
        _project_payment(entry, payment, rows)
    elif isinstance(send := entry.transfer, Send) and send.from_.player and send.to.player:
        rows.gifts.append(GiftRow(number, currency, send.from_.player, send.to.player, send.amount))
    elif entry.counts_toward_approval:
        rows.moved_alone.append(MovedAloneRow(entry.posted_by, currency, number, entry.size))
    elif isinstance(entry.control, SetPolicy):
        rows.policies.append(PolicyRow(number, encode(books.policy)))
    elif isinstance(entry.control, Review):
        rows.reviews.append(ReviewRow(number, entry.control.entry))
    elif isinstance(entry.control, CorrectClock):
        after = entry.control.after
        rows.clock_corrections.append(ClockCorrectionRow(number, after, entry.recorded_at))
    if entry.ends and not entry.continues_batch and not rows.waiting.pop(entry.ends, None):
        rows.ended_waits.append(entry.ends)


def _project_payment(entry: Entry, payment: Payment, rows: MoneyRows) -> None:
    if payment.provider or payment.reference:
        rows.payments.append(
            PaymentRow(
                entry.entry,
                payment.id,
                payment.type,
                payment.player,
                payment.currency,
                payment.amount,
                payment.provider,
                payment.reference,
                payment.receipt if isinstance(payment, Deposit) else None,
                (payment.at or entry.recorded_at).astimezone(UTC),
            )
        )
