"""Giving pot money back when a round is reversed, so that each contribution comes back once.

A reversal does not reach into the table, whose pot may be long gone. So the house pays the
contributions back, from `adjustments`, and recovers them if the pot is later returned: by the
reversal of the round that won it, or by the table's close.
"""

from collections.abc import Iterable

from domain.ledger.books import Pot, TableHistory
from domain.ledger.entries import Entry
from domain.ledger.postings import Posting, Reason, net_of

Amounts = dict[str, int]


def contributed(entries: Iterable[Entry]) -> Amounts:
    """What each player put in the pot, less what a void gave back."""
    return _put_in(_postings(entries))


def for_reversal(history: TableHistory, number: int) -> list[Posting]:
    """The round's own contributions and, if it won the pot, everyone else's."""
    own, won = contributed(history.of_round(number)), _wins_pot(history.of_round(number))
    if not own and not won:
        return []
    of_pot = same_pot(history, number).postings
    back = _net(of_pot, ("pot_in", "pot_return"), undoing=True)
    at_close = _net(of_pot, ("pot_return",), undoing=False)
    postings = []
    for player, put_in in _put_in(of_pot).items():
        due = put_in - back.get(player, 0) - at_close.get(player, 0)
        of_round = min(due, own.get(player, 0))
        shares: dict[Reason, int] = {"pot_in": of_round, "pot_return": (due - of_round) * won}
        postings += [
            Posting("wallet", amount, reason, player, undoing="reversal")
            for reason, amount in shares.items()
            if amount
        ]
    return _balanced(postings)


def for_close(history: TableHistory, close: Entry) -> list[Posting]:
    """A close returns the whole pot, so it takes back what reversals have already paid."""
    entries = filled_pot(history, returned_by(close))
    back = _net(_postings(entries), ("pot_in", "pot_return"), undoing=True)
    return _balanced(
        [Posting("wallet", -n, "pot_return", p, undoing="reversal") for p, n in back.items() if n]
    )


def returned_by(close: Entry) -> int:
    return sum(_net(close.postings, ("pot_return",), undoing=False).values())


def filled_pot(history: TableHistory, pot: int) -> list[Entry]:
    """The entries of the last rounds, back to the first that put some of this much in the pot."""
    rounds = []
    for number in range(history.last_round, -1, -1):
        if pot <= 0 or _wins_pot(entries := history.of_round(number)):
            break
        rounds.append(entries)
        pot -= sum(contributed(entries).values())
    return [entry for entries in reversed(rounds) for entry in entries]


def same_pot(history: TableHistory, number: int) -> Pot:
    """From just after the pot was last won, to its next win or the table's end."""
    if number in history.pots:
        return history.pots[number]
    first = last = number
    while first > 0 and not _wins_pot(history.of_round(first - 1)):
        first -= 1
    while last < history.last_round and not _wins_pot(history.of_round(last)):
        last += 1
    entries = [entry for n in range(first, last + 1) for entry in history.of_round(n)]
    if history.closing and not _wins_pot(history.of_round(last)):
        entries.append(history.closing)
    pot = Pot()
    for entry in entries:
        pot.evolve(entry)
    history.pots |= dict.fromkeys(range(first, last + 1), pot)
    return pot


def _wins_pot(entries: list[Entry]) -> bool:
    return any(posting.reason == "pot_award" for entry in entries for posting in entry.postings)


def _postings(entries: Iterable[Entry]) -> list[Posting]:
    return [posting for entry in entries for posting in entry.postings]


def _net(postings: list[Posting], reasons: tuple[Reason, ...], undoing: bool) -> Amounts:
    return net_of([p for p in postings if p.reason in reasons and bool(p.undoing) == undoing])


def _put_in(postings: list[Posting]) -> Amounts:
    net = _net(postings, ("pot_in", "pot_refund"), undoing=False)
    return {player: -amount for player, amount in net.items() if amount}


def _balanced(postings: list[Posting]) -> list[Posting]:
    total = sum([posting.amount for posting in postings])
    house = Posting("adjustments", -total, "pot_return", undoing="reversal")
    return [*postings, house] if postings else []
