"""Deciding controls: of a player's account, of exceptions, and of the policy."""

from msgspec import UNSET

from domain.ledger.checks import check_currency, unknown_player
from domain.ledger.context import Context, unknown_entry
from domain.ledger.controls import (
    Allow,
    CloseAccount,
    CorrectClock,
    Exclude,
    Freeze,
    OpenAccount,
    Review,
    SetLimit,
    SetPolicy,
    Unfreeze,
)
from domain.ledger.entries import Entry
from domain.ledger.funds import check_funds_kept
from domain.ledger.players import FOR_GOOD, PlayerAccount
from domain.refusal import Refusal


def decide_open(control: OpenAccount, context: Context) -> Entry:
    account = context.books.accounts[control.player]
    if account is not None and not context.poster.is_finance:
        account.check_not(control.player, context.now, "closed")
    return context.flag_lookalike(context.control_entry(control, control.currency), control.player)


def decide_change(control: Freeze | Unfreeze | SetLimit | Allow, context: Context) -> Entry:
    _unclosed_account(control.player, context)
    return context.control_entry(control)


def decide_exclude(control: Exclude, context: Context) -> Entry:
    account, until = _unclosed_account(control.player, context), control.until or FOR_GOOD
    if account.excluded_until and account.excluded_until > max(until, context.now):
        raise Refusal(
            "exclusion_stands",
            f"{control.player} is already excluded for longer, and an exclusion is never shortened",
            field="until",
        )
    if until <= context.now:
        raise Refusal("invalid_request", "until is in the past; give a later time", field="until")
    return context.control_entry(control)


def decide_close(control: CloseAccount, context: Context) -> Entry:
    books, player = context.books, control.player
    _unclosed_account(player, context)
    for currency in sorted(books.currencies_of[player]):
        wallet, units = books.wallets[player, currency], books.units(currency)
        if wallet.balance or wallet.in_play or wallet.held:
            raise Refusal(
                "account_not_empty",
                f"{player} has {units.show(wallet.balance)} in the wallet, "
                f"{units.show(wallet.in_play)} in play and {units.show(wallet.held)} held; "
                "all three must be zero before the account can close",
                values={"player": player, "currency": currency, "total": wallet.total},
            )
    if books.shares_a_pot[player]:
        raise Refusal(
            "account_not_empty",
            f"{player} has a share of a table's pot; wait until it is won, or the table closes",
            values={"player": player},
        )
    return context.control_entry(control)


def decide_review(control: Review, context: Context) -> Entry:
    entry = context.books.entries[control.entry]
    if entry is None:
        raise unknown_entry(f"entry {control.entry}", "entry")
    if not entry.flags and entry.waits != "pending":
        detail = f"entry {entry.entry} is not an exception; check the number"
        raise Refusal("not_an_exception", detail, field="entry")
    if entry.posted_by == context.poster.name:
        detail = (
            f"{entry.posted_by} caused entry {entry.entry}; review it with a key of another name"
        )
        raise Refusal("own_exception", detail, field="entry")
    return context.control_entry(control)


def decide_policy(control: SetPolicy, context: Context) -> Entry:
    books = context.books
    policy = books.policy.after(control.policy)
    for coin, decimals in policy.coins.items():
        if books.decimals.get(coin, decimals) != decimals:
            detail = f"{coin} has {books.decimals[coin]} decimals, which can never change"
            raise Refusal("against_policy", detail, field="policy.coins")
    for game, tiers in policy.fees.items():
        if any(tier.bps > policy.max_fee_bps for tier in tiers):
            detail = f"a fee of {game} is over max_fee_bps; lower the fee, or raise max_fee_bps"
            raise Refusal("against_policy", detail, field="policy.fees")
        if len({tier.from_stake for tier in tiers}) < len(tiers):
            detail = f"two fee tiers of {game} start at the same stake; keep one of them"
            raise Refusal("invalid_request", detail, field="policy.fees")
    if control.policy.funds is not UNSET:
        check_funds_kept(books, policy)
    for field in ("max_stake", "approval_over", "no_cash"):
        for currency in set(getattr(policy, field)) - policy.coins.keys():
            if currency not in getattr(books.policy, field):
                check_currency(books, currency, f"policy.{field}")
    entry = context.control_entry(control)
    if policy.funds:
        # A coin in use stays one, and a real currency never becomes one that an issuer may make.
        known = books.decimals | policy.coins
        entry.coins = {code: n for code, n in known.items() if code not in books.real_currencies}
    if not books.policy.approval_over.items() <= policy.approval_over.items():
        entry.flags.append("approval_changed")
    return entry


def decide_clock(control: CorrectClock, context: Context) -> Entry:
    entry = context.control_entry(control)
    entry.flags.append("clock_corrected")
    return entry


def _unclosed_account(player: str, context: Context) -> PlayerAccount:
    """A mistyped id must not leave the real player unrestricted, with nobody told."""
    if (account := context.books.accounts[player]) is None:
        raise unknown_player(player)
    account.check_not(player, context.now, "closed")
    return account
