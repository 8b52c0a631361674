"""One version of a round: its score, and the money that it moves."""

from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from domain.capsa.calculator import score_hands
from domain.capsa.events import HandsEvent
from domain.capsa.scoring import CapsaPair
from domain.capsa.state import CapsaResult, CapsaRuling, CapsaTable, CapsaWorking
from domain.ledger.postings import Posting, net_of
from domain.ledger.shares import share
from domain.table.reasons import Reason, affordable, as_settled, if_they_fit
from domain.table.settle import conclude, pay, winnable


class Version(Struct, gc=False):
    """`result.kicked` and `working.stacks` are left for `enact`: they depend on the day."""

    postings: list[Posting]
    result: CapsaResult
    working: CapsaWorking


def scored(
    table: CapsaTable, number: int, event: HandsEvent, players: list[str], stacks: dict[str, int]
) -> Version:
    """`players` come by rising seat number, and `stacks` is what each can pay."""
    score = score_hands({player: event.hands[player] for player in players}, table.rules)
    caps = _capped_wins(table, score.pairs, stacks)
    due = _due(table, players, score.pairs, caps)
    paid, reasons = _paid(table, due, stacks)
    payments = pay(table, paid)
    result = CapsaResult(
        round=number,
        outcome="scored",
        points=score.points,
        pairs=score.pairs,
        fouls=score.fouls,
        specials=score.specials,
        net=net_of(payments.postings, players),
        fee=payments.fee,
        shortfall=sum([reason.before - reason.after for reason in reasons]),
        kicked=[],
    )
    working = CapsaWorking(
        due=due, stacks={}, hands_seq=event.seq, rows=score.rows, capped_wins=caps
    )
    return Version(payments.postings, result, working)


def _paid(
    table: CapsaTable, due: dict[str, int], stacks: dict[str, int]
) -> tuple[dict[str, int], list[Reason]]:
    """Points are netted first, and the winners share what the losers can pay in proportion."""
    reasons: list[Reason] = []
    lost = {
        player: -affordable(table, player, -amount, stacks.get(player, 0), reasons)
        for player, amount in due.items()
        if amount < 0
    }
    winners = {player: amount for player, amount in due.items() if amount > 0}
    return lost | share(-sum(lost.values()), winners), reasons


def reasons_for(empty: CapsaTable, ruling: CapsaRuling) -> list[Reason]:
    """`empty` has the terms of the table that made this ruling, which is not that of an undo."""
    table = as_settled(empty, ruling)
    paid, reasons = _paid(table, cast(CapsaWorking, ruling.working).due, table.stacks)
    return if_they_fit(reasons, paid, ruling)


def _capped_wins(
    table: CapsaTable, pairs: list[CapsaPair], stacks: dict[str, int]
) -> dict[str, int]:
    """The players whom `cap_wins` holds to less than some opponent would pay, and their stacks."""
    caps = {}
    for pair in pairs:
        winner, amount = pair.players[pair.points < 0], abs(pair.points) * table.stake
        if (most := winnable(table, amount, stacks.get(winner, 0))) < amount:
            caps[winner] = most
    return caps


def _due(
    table: CapsaTable, players: list[str], pairs: list[CapsaPair], caps: dict[str, int]
) -> dict[str, int]:
    """A cap holds both ways, or a player could pay out on a round in which they gained points."""
    due = dict.fromkeys(players, 0)
    for pair in pairs:
        first, second = pair.players
        amount = pair.points * table.stake
        for player in caps.keys() & pair.players:
            amount = max(-caps[player], min(amount, caps[player]))
        due[first] += amount
        due[second] -= amount
    return due


def deleted(old: CapsaResult) -> Version:
    zeros = dict.fromkeys(old.points, 0)
    result = CapsaResult(
        round=old.round,
        outcome="deleted",
        points=zeros,
        pairs=[],
        fouls=[],
        specials={},
        net=zeros,
        fee=0,
        shortfall=0,
        kicked=[],
    )
    return Version([], result, CapsaWorking(due=zeros, stacks={}, hands_seq=None, rows={}))


def enact(table: CapsaTable, version: Version, taken_back: list[Posting]) -> CapsaRuling:
    """The postings that take back an older version come first, and the kick's last."""
    ending = conclude(table, taken_back + version.postings)
    return CapsaRuling(
        postings=ending.postings,
        gone=ending.gone,
        result=replace(version.result, kicked=ending.kicked),
        working=replace(version.working, stacks=ending.stacks),
        earlier_change=table.last_change,
    )
