"""Money into and out of a table's pot. Each game says when, and how much."""

from domain.ledger.accounts import Account
from domain.ledger.postings import Posting, Reason
from domain.table.state import Table


def collect(table: Table, players: list[str], points: int, cause: str) -> list[Posting]:
    """Each puts in `points`, or what their stack holds if that is less."""
    asked = points * table.stake
    postings = [
        Posting("stack", -amount, "pot_in", player, cause)
        for player in players
        if (amount := asked if table.score_only else min(asked, table.seats[player].stack))
    ]
    if postings:
        postings.append(Posting("pot", -sum(p.amount for p in postings), "pot_in", None, cause))
    return postings


def refund(table: Table) -> list[Posting]:
    """A void round's contributions go back."""
    return _pay_out(table.staked, "stack", "pot_refund")


def award(table: Table, winner: str) -> list[Posting]:
    return _pay_out({winner: sum(table.pot.values())}, "stack", "pot_award")


def give_back(table: Table) -> list[Posting]:
    """At close, to everyone who put something in, seated or long gone."""
    return _pay_out(table.pot, "stack" if table.score_only else "wallet", "pot_return")


def follow(table: Table, player: str, posting: Posting) -> None:
    """Keep track of who has how much in the pot, given a player's side of a posting."""
    if posting.reason == "pot_in":
        table.pot[player] = table.pot.get(player, 0) - posting.amount
        if table.dealt:
            table.staked[player] = table.staked.get(player, 0) - posting.amount
    elif posting.reason == "pot_award":
        table.pot = {}
    elif posting.reason in ("pot_refund", "pot_return"):
        table.pot[player] -= posting.amount
        if not table.pot[player]:
            del table.pot[player]


def _pay_out(amounts: dict[str, int], account: Account, reason: Reason) -> list[Posting]:
    if not (total := sum(amounts.values())):
        return []
    received = [Posting(account, amount, reason, player) for player, amount in amounts.items()]
    return [Posting("pot", -total, reason), *received]
