"""What a player can do on purpose to pay another, and how each shows in a round's record."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from domain.chan.events import ChanDeal, Chiu, Discard, Draw, Eat, Pass, StopRefereeing, U
from domain.chan.mat import Mat
from domain.chan.rules import ChanRules
from domain.chan.rulings import ChanResult, ChanRuling
from domain.chan.scoring import reaches_minimum
from domain.chan.truth import cuoc_of
from domain.ledger.entries import Entry
from domain.table.events import Event
from domain.table.ruling import Ruling

Sign = Literal["bao", "wrong_call", "bo_u", "fed_chiu_u", "win_let_go", "foul"]

# The rounds in which each sign could have been seen: those of a game, or those replayed.
REPLAYED = "replayed"
SEEN_IN: dict[Sign, str] = {
    "bao": "chan",
    "wrong_call": "chan",
    "bo_u": "chan",
    "fed_chiu_u": "chan",
    "win_let_go": REPLAYED,
    "foul": "capsa",
}


class Act(Struct, gc=False):
    """A sign, and who showed it. It counts towards whoever that player paid in the round."""

    sign: Sign
    player: str


def needs_ruling(entry: Entry) -> bool:
    """Most rounds are a plain win, and their entry says all that there is to say."""
    if "shortfall" in entry.flags:
        return True
    won = faulted = False
    for tally in entry.tallies:
        won, faulted = won or bool(tally.wins), faulted or bool(tally.faults)
    return entry.game == "chan" and (faulted or not won)


def needs_moves(entry: Entry) -> bool:
    return any("chiu_u" in tally.cuoc for tally in entry.tallies)


def fouls(entry: Entry) -> list[Act]:
    return [Act("foul", t.player) for t in entry.tallies if "foul" in t.faults and t.rounds > 0]


def faults(settlement: Ruling) -> Iterator[Act]:
    if not isinstance(settlement, ChanRuling) or not settlement.result or not settlement.working:
        return
    outcome, claimant = settlement.result.outcome, settlement.result.claimant
    if claimant and outcome in ("wrong_call", "u_bao", "under_minimum", "bo_u"):
        yield Act("bo_u" if outcome == "bo_u" else "wrong_call", claimant)
    elif outcome == "win":
        committed = {(fault.fault_class, fault.player) for fault in settlement.working.faults}
        for fault_class, player in sorted(committed):
            if fault_class in ("bao", "bo_u"):
                yield Act("bao" if fault_class == "bao" else "bo_u", player)


def fed_chiu_u(events: Sequence[Event], rulings: Mapping[int, Ruling]) -> Iterator[Act]:
    """Who put down the card for a chíu ù. A reported round tells only if its moves were posted."""
    settlement = rulings[events[-1].seq]
    if not isinstance(settlement, ChanRuling) or not settlement.working:
        return
    claim_seq = settlement.working.claim_seq or 0
    ruling = rulings.get(claim_seq)
    if isinstance(ruling, ChanRuling) and ruling.claim and "chiu_u" in ruling.claim.cuoc:
        shown = events[(ruling.claim.on or claim_seq - 1) - events[0].seq]
        if isinstance(shown, Discard):
            yield Act("fed_chiu_u", shown.player)


def wins_let_go(
    events: Sequence[Event], rulings: Mapping[int, Ruling], rules: ChanRules
) -> list[Act] | None:
    """Who could have claimed ù before the winning card, and never did. None if not refereed.

    The referee rules bỏ ù only on a player who claims later, so this takes a replay of the cards.
    """
    result = rulings[events[-1].seq].result
    if not isinstance(result, ChanResult) or (mat := _replay(events, result, rules)) is None:
        return None
    # A chance counts until the first card that anyone claimed, or until its player became báo.
    last_seq = dict.fromkeys(mat.players, mat.shown_seq + 1)
    for ruling in rulings.values():
        if not isinstance(ruling, ChanRuling):
            continue
        if ruling.claim and ruling.claim.on:
            last_seq = {player: min(seq, ruling.claim.on) for player, seq in last_seq.items()}
        if ruling.fault and ruling.fault.fault_class == "bao":
            last_seq[ruling.fault.player] = min(last_seq[ruling.fault.player], ruling.fault.seq)
    claimed = {event.player for event in events if isinstance(event, U)}
    return [
        Act("win_let_go", name)
        for name, player in mat.players.items()
        if name not in claimed
        and any(
            chance.seq < last_seq[name] and reaches_minimum(cuoc_of(chance.hand, False), rules)
            for chance in player.chances
        )
    ]


def _replay(events: Sequence[Event], result: ChanResult, rules: ChanRules) -> Mat | None:
    deal = events[0]
    if not isinstance(deal, ChanDeal) or deal.hands is None:
        return None
    by_seat = {player: deal.hands[player] for player in result.net}
    mat = Mat.dealt(by_seat, deal.seq, None, wide_chi_chi=rules.wide_chi_chi)
    for event in events:
        if isinstance(event, Draw):
            mat.draw(event.player, event.card, event.seq)
        elif isinstance(event, Discard):
            mat.discard(event.player, event.card, event.seq)
        elif isinstance(event, Eat):
            mat.eat(event.player, event.own, event.seq)
        elif isinstance(event, Pass):
            mat.pass_(event.player, event.seq)
        elif isinstance(event, Chiu):
            mat.chiu(event.player)
        elif isinstance(event, StopRefereeing):
            return None
    return mat
