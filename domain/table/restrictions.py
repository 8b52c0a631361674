"""What a freeze, an exclusion or a closed account does to a player who is already seated."""

from domain.ledger.context import Context
from domain.ledger.players import restricted
from domain.ledger.postings import Posting, net_of
from domain.table.facts import Facts
from domain.table.ruling import Ruling
from domain.table.seats import take_home
from domain.table.settle import stacks_after
from domain.table.state import Table


def check_correction(postings: list[Posting], context: Context) -> None:
    """By correcting old rounds, a restricted player could play on, or pay an accomplice."""
    for player, change in net_of(postings).items():
        if change < 0 and (account := context.books.accounts[player]):
            for why in account.restrictions(context.now)[:1]:
                cure = "ask finance to reverse the round"
                context.refuse_since(3, restricted(player, why, cure=cure))


def unseat_restricted(table: Table, ruling: Ruling, facts: Facts) -> None:
    """They are kicked when their round ends."""
    for player in table.dealt:
        if player in facts.restricted and player not in ruling.gone:
            stack = stacks_after(table, ruling.postings)[player]
            ruling.postings = [*ruling.postings, *take_home(table, player, stack, "kick")]
            ruling.gone = [*ruling.gone, player]
            ruling.restricted = [*ruling.restricted, player]
            if ruling.result is not None:
                kicked = (*ruling.result.kicked, player)
                ruling.result.kicked = [seated for seated in table.seats if seated in kicked]
