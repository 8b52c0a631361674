"""Deciding a send: from a wallet or a fund, to a wallet or a fund.

A wallet's posting says in its `cause` what the money was to the player, since limits look back on
it after the fund's flags may have changed. With no cause, it was won or lost.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from domain.ledger.checks import account_or_new, check_limits
from domain.ledger.context import Context
from domain.ledger.entries import Entry
from domain.ledger.funds import declared
from domain.ledger.players import restricted
from domain.ledger.policy import Fund
from domain.ledger.postings import Posting, SendCause
from domain.ledger.transfers import Party, Send
from domain.refusal import Refusal

_WHEN_EXCLUDED = "the player may only pay tax, sell coins back and be paid a prize"


def decide_send(send: Send, context: Context) -> Entry:
    books, payer, payee = context.books, send.from_, send.to
    source = declared(books, payer.fund, "from.fund") if payer.fund else None
    target = declared(books, payee.fund, "to.fund") if payee.fund else None
    if source and not (source.issuer or source.cashier or context.poster.is_finance):
        detail = f"only finance may pay from fund {payer.fund}; use a key of finance"
        raise Refusal("forbidden", detail, field="from.fund")
    if not (source or target or books.policy.gifts or context.already_paid):
        detail = "the policy allows no gifts between players; ask an admin to set `gifts`"
        raise Refusal("against_policy", detail, field="to.player")

    is_coin = send.currency in books.policy.coins
    debit = _posting(payer, -send.amount, _cause_of_paying(target, is_coin))
    credit = _posting(payee, send.amount, _cause_of_receiving(source, is_coin))
    if payer.player and not context.already_paid:
        with _about("from.player"):
            _check_payer(payer.player, debit, send.currency, context)
    if payee.player and not context.already_paid:
        with _about("to.player"):
            _check_payee(payee.player, credit, send.currency, context)
    entry = context.entry(send, send.currency, debit, credit)
    return context.flag_lookalike(entry, payee.player) if payee.player else entry


def _cause_of_paying(target: Fund | None, is_coin: bool) -> SendCause | None:
    if target and target.tax:
        return "tax"
    return "sold_back" if target and target.issuer and is_coin else None


def _cause_of_receiving(source: Fund | None, is_coin: bool) -> SendCause | None:
    """A gift is no win, or friends could lift each other's loss limits."""
    if source is None:
        return "gift"
    return "issued" if source.issuer and is_coin else None


def _posting(party: Party, amount: int, cause: SendCause | None) -> Posting:
    if party.fund:
        return Posting("funds", amount, "sent", fund=party.fund)
    return Posting("wallet", amount, "sent", party.player, cause)


def _check_payer(player: str, debit: Posting, currency: str, context: Context) -> None:
    books, now = context.books, context.now
    account_or_new(books, player).check_not(player, now, "closed", "frozen")
    if debit.cause is None:
        _check_not_excluded(player, context)
        wallet = books.wallets[player, currency]
        check_limits(books, player, currency, "loss", wallet, -debit.amount, now)


def _check_payee(player: str, credit: Posting, currency: str, context: Context) -> None:
    books, now = context.books, context.now
    account_or_new(books, player).check_not(player, now, "closed")
    if credit.cause is not None:
        _check_not_excluded(player, context)
    if credit.cause == "issued":
        wallet = books.wallets[player, currency]
        check_limits(books, player, currency, "deposit", wallet, credit.amount, now)


def _check_not_excluded(player: str, context: Context) -> None:
    if "excluded" in account_or_new(context.books, player).restrictions(context.now):
        raise restricted(player, "excluded", cure=_WHEN_EXCLUDED)


@contextmanager
def _about(field: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        refusal.field = field
        raise
