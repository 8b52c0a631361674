"""What a player can do on purpose to pay another, and how each shows in a round's record."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct, field

from domain.chan.mat import Mat
from domain.chan.rules import ChanRules
from domain.chan.rulings import ChanResult, ChanRuling
from domain.chan.scoring import reaches_minimum
from domain.chan.truth import cuoc_of
from domain.ledger.entries import Entry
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


class Move(Struct, gc=False):
    """A stored event of Chắn. It was checked when it was posted, and decodes faster unchecked."""

    type: str
    seq: int
    player: str = ""
    card: str = ""
    own: str = field(default="", name="with")
    hands: dict[str, list[str]] | None = None


def is_plain(entry: Entry) -> bool:
    """Most rounds are won with no fault, debt or chíu ù, and have no more to tell."""
    wins = 0
    for tally in entry.tallies:
        if tally.faults or "chiu_u" in tally.cuoc:
            return False
        wins += tally.wins
    return wins > 0 and "shortfall" not in entry.flags


def needs_ruling(entry: Entry) -> bool:
    """Of a round that is not plain. A foul at Capsa is in the entry itself."""
    return entry.game == "chan" or "shortfall" in entry.flags


def needs_moves(entry: Entry) -> bool:
    return entry.game == "chan" and any("chiu_u" in tally.cuoc for tally in entry.tallies)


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


def fed_chiu_u(moves: Sequence[Move], rulings: Mapping[int, ChanRuling]) -> Iterator[Act]:
    """Who put down the card for a chíu ù. A reported round tells only if its moves were posted."""
    working = rulings[moves[-1].seq].working
    claim_seq = working and working.claim_seq
    if claim_seq and (claim := rulings[claim_seq].claim) and "chiu_u" in claim.cuoc:
        shown = moves[(claim.on or claim_seq - 1) - moves[0].seq]
        if shown.type == "discard":
            yield Act("fed_chiu_u", shown.player)


def wins_let_go(
    moves: Sequence[Move], rulings: Mapping[int, ChanRuling], rules: ChanRules
) -> list[Act] | None:
    """Who could have claimed ù before the winning card, and never did. None if not refereed.

    The referee rules bỏ ù only on a player who claims later, so this takes a replay of the cards.
    """
    result = rulings[moves[-1].seq].result
    if result is None or (mat := _replay(moves, result, rules)) is None:
        return None
    # A chance counts until the first card that anyone claimed, or until its player became báo.
    last_seq = dict.fromkeys(mat.players, mat.shown_seq + 1)
    for ruling in rulings.values():
        if ruling.claim and ruling.claim.on:
            last_seq = {player: min(seq, ruling.claim.on) for player, seq in last_seq.items()}
        if ruling.fault and ruling.fault.fault_class == "bao":
            last_seq[ruling.fault.player] = min(last_seq[ruling.fault.player], ruling.fault.seq)
    claimed = {move.player for move in moves if move.type == "u"}
    return [
        Act("win_let_go", name)
        for name, player in mat.players.items()
        if name not in claimed
        and any(
            chance.seq < last_seq[name] and reaches_minimum(cuoc_of(chance.hand, False), rules)
            for chance in player.chances
        )
    ]


def _replay(moves: Sequence[Move], result: ChanResult, rules: ChanRules) -> Mat | None:
    if (hands := moves[0].hands) is None:
        return None
    by_seat = {player: hands[player] for player in result.net}
    mat = Mat.dealt(by_seat, moves[0].seq, None, wide_chi_chi=rules.wide_chi_chi)
    for move in moves:
        match move.type:
            case "draw":
                mat.draw(move.player, move.card, move.seq)
            case "pass":
                mat.pass_(move.player, move.seq)
            case "discard":
                mat.discard(move.player, move.card, move.seq)
            case "eat":
                mat.eat(move.player, move.own, move.seq)
            case "chiu":
                mat.chiu(move.player)
            case "stop_refereeing":
                return None
    return mat
