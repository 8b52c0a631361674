"""Double entry: a movement of money is a list of postings that sum to zero."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from domain.ledger.accounts import Account

Reason = Literal[
    "deposit",
    "withdrawal",
    "adjustment",
    "buy_in",
    "top_up",
    "cash_out",
    "kick",
    "win",
    "loss",
    "fee",
    "pot_in",
    "pot_refund",
    "pot_award",
    "pot_return",
    "hold",
    "release",
    "bonus",
    "opening",
    "payout",
    "sent",
]

# Money that only changes pockets: between a player's own wallet and stack.
SEAT_REASONS: frozenset[Reason] = frozenset({"buy_in", "top_up", "cash_out", "kick"})

# What a send was to a player, if it was neither won nor lost.
SendCause = Literal["tax", "sold_back", "issued", "gift"]

Undoing = Literal["reversal", "correction"]


class Posting(Struct, omit_defaults=True, gc=False):
    """A positive amount raises the account's balance."""

    account: Account
    amount: int
    reason: Reason
    player: str | None = None
    # What a pot contribution was for, in the game's own word, or a `SendCause`.
    cause: str | None = None
    # Set on the mirror image of an earlier posting, which keeps that posting's reason.
    undoing: Undoing | None = None
    fund: str | None = None


def mirror(postings: Iterable[Posting], undoing: Undoing) -> list[Posting]:
    return [replace(p, amount=-p.amount, undoing=undoing) for p in postings]


def size_of(postings: Iterable[Posting]) -> int:
    """How much money changes hands."""
    net: dict[str | tuple[Account, str | None], int] = {}
    for posting in postings:
        owner = posting.player or (posting.account, posting.fund)
        net[owner] = net.get(owner, 0) + posting.amount
    return sum([amount for amount in net.values() if amount > 0])


def standing(postings: Iterable[Posting]) -> list[Posting]:
    """What a settlement itself paid, without any earlier version that it took back."""
    return [p for p in postings if p.undoing is None and p.reason not in SEAT_REASONS]


def net_of(postings: Iterable[Posting], players: Iterable[str] = ()) -> dict[str, int]:
    """What each player gains, in all their accounts. `players` are listed even at 0."""
    net = dict.fromkeys(players, 0)
    for posting in postings:
        if posting.player is not None:
            net[posting.player] = net.get(posting.player, 0) + posting.amount
    return net
