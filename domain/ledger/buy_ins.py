"""The controls on bringing money from a wallet to a table."""

from msgspec.structs import replace

from domain.ledger.checks import account_or_new, check_limits, limits_left
from domain.ledger.context import Context
from domain.refusal import Refusal


def check_may_play(context: Context, player: str) -> None:
    account = account_or_new(context.books, player)
    account.check_not(player, context.now, "closed", "frozen", "excluded")


def allowance_left(context: Context, player: str, currency: str) -> int | None:
    """None for a key that needs no allowance."""
    if not context.poster.needs_allowance:
        return None
    account = context.books.accounts[player]
    allowance = account and account.allowance(context.poster.name, currency)
    return allowance.amount if allowance and context.now < allowance.expires_at else 0


def no_allowance(context: Context, player: str, currency: str, left: int, amount: int) -> Refusal:
    units = context.books.units(currency)
    return Refusal(
        "no_allowance",
        f"{context.poster.name} may bring {units.show(left)} of {player}'s money, but this needs "
        f"{units.show(amount)}; ask a cashier to post an allow control, or use a game key made "
        "with `keys create --any-wallet`",
        values={"player": player, "currency": currency, "available": left, "needed": amount},
    )


def loss_limits_left(context: Context, player: str, currency: str, balance: int) -> list[int]:
    wallet = replace(context.books.wallets[player, currency], balance=balance)
    limits = limits_left(context.books, player, currency, "loss", wallet, context.now)
    return [left for _, left in limits]


def check_loss_limits(
    context: Context, player: str, currency: str, balance: int, amount: int
) -> None:
    """Money in play counts as if lost, so of all that the player has, only `balance` matters."""
    wallet = replace(context.books.wallets[player, currency], balance=balance)
    check_limits(context.books, player, currency, "loss", wallet, amount, context.now)
