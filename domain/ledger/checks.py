"""Checks that several kinds of command share."""

from collections.abc import Iterator
from datetime import datetime
from operator import itemgetter

from domain.ledger.accounts import ACCOUNTS
from domain.ledger.books import Books
from domain.ledger.controls import LimitKind
from domain.ledger.entries import Entry
from domain.ledger.evolve import may_make_debt
from domain.ledger.limits import left_of, limit_reached
from domain.ledger.money import MAX_AMOUNT
from domain.ledger.players import Limit, PlayerAccount
from domain.ledger.wallet import Wallet, check_debit
from domain.refusal import Refusal

_counterparts = itemgetter(*(name for name, terms in ACCOUNTS.items() if terms.is_counterpart))


def check_currency(books: Books, currency: str, field: str = "currency") -> None:
    # A replay cannot know what was accepted then, since ISO withdraws codes.
    if not (currency in books.decimals or currency in books.policy.coins or books.is_whole):
        raise Refusal(
            "unknown_currency",
            f"{currency} is not an ISO 4217 code, nor one of the room's coins; check the "
            "spelling, or ask an admin to add it to the policy's coins",
            field=field,
            values={"code": currency},
        )


def check_is_cash(books: Books, currency: str) -> None:
    """For money that comes from the cashier, or goes to it."""
    if currency in books.policy.no_cash:
        detail = f"{currency} can be neither deposited nor withdrawn; move it with a send"
        raise Refusal("against_policy", detail, field="currency", values={"code": currency})


def unknown_player(player: str) -> Refusal:
    return Refusal(
        "unknown_player",
        f"{player} has no account; check the id, or post an open control first",
        field="player",
        values={"player": player},
    )


def account_or_new(books: Books, player: str) -> PlayerAccount:
    """For a command that would make the account, if the policy lets it."""
    account = books.accounts[player]
    if account is None and books.policy.registered_only:
        raise unknown_player(player)
    return account or PlayerAccount()


def check_limits(
    books: Books,
    player: str,
    currency: str,
    kind: LimitKind,
    wallet: Wallet,
    amount: int,
    now: datetime,
) -> None:
    for limit, left in limits_left(books, player, currency, kind, wallet, now):
        if amount > left:
            raise limit_reached(player, limit, left, amount, books.units(currency))


def limits_left(
    books: Books, player: str, currency: str, kind: LimitKind, wallet: Wallet, now: datetime
) -> Iterator[tuple[Limit, int]]:
    account = books.accounts[player]
    for limit in account.limits if account else ():
        if (limit.kind, limit.currency) == (kind, currency):
            # A replay knows no usage, since that depends on the zone.
            usage = books.usage[player, currency].get(limit.period)
            left = left_of(limit, usage, wallet, now) if usage else None
            if left is not None:
                yield limit, left


def check_wallets(books: Books, entry: Entry) -> None:
    changes: dict[str, int] = {}
    for posting in entry.postings:
        if posting.account == "wallet" and posting.player is not None:
            changes[posting.player] = changes.get(posting.player, 0) + posting.amount
    for player, change in changes.items():
        # For a credit too, so that a wallet which was not fetched is missed before any changes.
        balance = books.wallets[player, entry.currency].balance
        if change < 0 and not may_make_debt(entry):
            units = books.units(entry.currency)
            check_debit(
                player,
                balance,
                -change,
                units,
                "when the wallet has enough money, try again with a new id",
            )


def check_totals(books: Books, entry: Entry) -> None:
    """Tables only move money about, so a cap on what transfers bring in stops every overflow."""
    after = books.totals[entry.currency].copy()
    for posting in entry.postings:
        after[posting.account] += posting.amount
        if posting.account == "wallet" and posting.amount < 0 and may_make_debt(entry):
            after["debt"] -= posting.amount
    outside = _counterparts(after)
    inside = sum(after.values()) - sum(outside)
    if inside > MAX_AMOUNT or max(map(abs, outside)) > MAX_AMOUNT:
        raise Refusal(
            "too_much_money",
            f"this would take the currency's total past "
            f"{books.units(entry.currency).show(MAX_AMOUNT)}; post a smaller amount",
            field="amount",
        )
