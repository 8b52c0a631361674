"""The end of a round: caps, payments, the fee, leavers and the kick."""

from msgspec import Struct

from domain.ledger.fees import fee_on
from domain.ledger.postings import Posting
from domain.refusal import Refusal
from domain.table import pot
from domain.table.seats import take_home
from domain.table.state import Table


class Payments(Struct, gc=False):
    postings: list[Posting]
    fee: int
    pot_award: int


class Ending(Struct, gc=False):
    # The round's postings, then those of the players who go.
    postings: list[Posting]
    # Before anyone goes.
    stacks: dict[str, int]
    gone: list[str]
    kicked: list[str]


def capped(table: Table, owed: int, stack: int) -> int:
    """Nobody pays more than their stack."""
    return owed if table.score_only else max(0, min(owed, stack))


def winnable(table: Table, amount: int, stack: int) -> int:
    """With `cap_wins`, nobody wins more from one opponent than their own stack."""
    return capped(table, amount, stack) if table.rules.cap_wins else amount


def pay(
    table: Table, paid: dict[str, int], pot_winner: str | None = None, *, with_fee: bool = True
) -> Payments:
    """Post what each player gets (+) or pays (-), and take the fee from those who receive."""
    postings = [
        Posting("stack", amount, "win" if amount > 0 else "loss", player)
        for player, amount in paid.items()
        if amount
    ]
    received = {player: amount for player, amount in paid.items() if amount > 0}
    pot_award = 0
    if pot_winner is not None:
        pot_award = sum(table.pot.values())
        postings += pot.award(table, pot_winner)
        if table.rules.fee_on_pot:
            received[pot_winner] = received.get(pot_winner, 0) + pot_award
    fees = 0
    for player, amount in received.items():
        if with_fee and (fee := fee_on(amount, table.fee_bps)):
            postings.append(Posting("stack", -fee, "fee", player))
            fees += fee
    if fees:
        postings.append(Posting("fees", fees, "fee"))
    return Payments(postings, fees, pot_award)


def stacks_after(table: Table, postings: list[Posting]) -> dict[str, int]:
    stacks = table.stacks
    for posting in postings:
        if posting.player in stacks:
            stacks[posting.player] += posting.amount
    return stacks


def conclude(table: Table, postings: list[Posting]) -> Ending:
    """However a round ends, its leavers go, and then everyone below the kick level."""
    ending = Ending(postings.copy(), stacks_after(table, postings), [], [])
    kick_level = table.kick_level
    for player, stack in ending.stacks.items():
        if stack < 0 and not table.score_only:
            raise Refusal(
                "insufficient_funds",
                f"{player}'s stack would end at {stack}; top it up first",
            )
        if table.seats[player].leaving:
            ending.gone.append(player)
            ending.postings += take_home(table, player, stack)
        elif stack < kick_level and not table.score_only:
            ending.gone.append(player)
            ending.kicked.append(player)
            ending.postings += take_home(table, player, stack, "kick")
    return ending
