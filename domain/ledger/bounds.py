"""What a transfer may not do. Tables only move money about, so only transfers need ask."""

from collections.abc import Mapping

from domain.ledger.money import MAX_AMOUNT
from domain.ledger.postings import Account, Posting, net_of
from domain.refusal import Refusal


def check_wallets(postings: list[Posting], wallets: Mapping[str, int]) -> None:
    for player, change in net_of(postings).items():
        if wallets[player] + change < 0:
            raise Refusal(
                "insufficient_funds",
                f"{player}'s wallet holds {wallets[player]}, less than the {-change} that this "
                "takes; once it holds enough, post a transfer with a new id",
            )


def check_totals(postings: list[Posting], totals: Mapping[Account, int]) -> None:
    """Capping all the money in the room means that no settlement can ever overflow."""
    after = dict(totals)
    for posting in postings:
        after[posting.account] += posting.amount
    in_the_room = after["wallet"] + after["stack"] + after["pot"] + after["fees"]
    if max(in_the_room, abs(after["cashier"]), abs(after["adjustments"])) > MAX_AMOUNT:
        raise Refusal(
            "too_much_money",
            f"this would take the currency's total past {MAX_AMOUNT}; post a smaller amount",
            field="amount",
        )
