"""What a freeze, an exclusion or a closed account does to a player who is already seated."""

from domain.ledger.players import restricted
from domain.table.facts import Facts
from domain.table.ruling import Ruling
from domain.table.seats import take_home
from domain.table.settle import stacks_after
from domain.table.state import Table


def check_correction(ruling: Ruling, facts: Facts) -> None:
    """A correction of an old round could otherwise move a frozen stack to an accomplice."""
    for player, change in ruling.standings_change().items():
        if change < 0 and facts.restricted.get(player) == "frozen":
            raise restricted(player, "frozen", cure="ask finance to reverse the round")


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
