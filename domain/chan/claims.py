"""Ù and xướng: who has won, with what, and whether the call counts."""

from typing import cast

from domain.chan import referee
from domain.chan.events import Disconnect, U, Xuong
from domain.chan.mat import Chance, Mat
from domain.chan.moves import is_bao
from domain.chan.rulings import ChanClaim, ChanRuling
from domain.chan.scoring import reaches_minimum
from domain.chan.state import ChanTable, Claimant, Round
from domain.chan.truth import cuoc_of, reported_cuoc, wins_by_wide_chi_chi, with_added
from domain.refusal import Refusal
from domain.table import seats
from domain.table.events import Leave
from domain.table.facts import Facts
from domain.table.ruling import Ruling


def decide_u(table: ChanTable, event: U, facts: Facts) -> ChanRuling:
    round_, player = table.round_of(event.player), event.player
    if player in round_.bao:
        raise is_bao(round_, player)
    if round_.called is not None:
        raise Refusal("already_called", "the call has been made, so it is too late for another ù")
    if round_.winner and (round_.mat is None or player in round_.claimed):
        who = player if round_.mat else round_.winner.player
        raise Refusal("already_claimed", f"{who} has already claimed ù; post the xuong")
    if round_.mat is not None:
        return _refereed_claim(table, round_.mat, round_.winner, event)
    if event.on is not None or (event.hand is None and event.cuoc is None):
        raise Refusal(
            "reported",
            "the ledger has no cards in a reported round; claim with hand or cuoc, and without on",
            field="cuoc" if event.on is None else "on",
        )
    held = reported_cuoc(event.hand, event.cuoc, table.holds_thong(player), table.rules)
    return ChanRuling(claim=ChanClaim(held, wide_chi_chi=wins_by_wide_chi_chi(event.hand, held)))


def evolve_u(table: ChanTable, event: U, ruling: ChanRuling) -> None:
    round_, claim = cast(Round, table.round), cast(ChanClaim, ruling.claim)
    round_.claimed.append(event.player)
    if ruling.fault:
        round_.note(ruling.fault)
    if not claim.beaten:
        round_.winner = Claimant(
            event.player, event.seq, event.at, claim.cuoc, claim.on, claim.wide_chi_chi
        )


def decide_xuong(table: ChanTable, event: Xuong, facts: Facts) -> ChanRuling | None:
    called = table.rules.played(event.cuoc)
    if table.round is None and event.player == table.uncalled:
        return None
    round_ = table.round_of(event.player)
    if (winner := round_.winner) is None:
        raise Refusal("no_claim", "nobody has claimed ù in this round; post the u first")
    if event.player != winner.player:
        raise Refusal(
            "not_the_winner",
            f"{winner.player} has the winning claim, so only they may call",
            field="player",
        )
    if round_.called is not None:
        raise Refusal("already_called", "a call cannot be changed; post the round_result")
    if winner.absent:
        return ChanRuling(auto_call="absent")
    if event.at and winner.at and (event.at - winner.at).total_seconds() > table.rules.call_seconds:
        return ChanRuling(auto_call="timeout")
    # To rule it a wrong call would fine a player who may well hold it.
    if round_.mat and (own := [cuoc for cuoc in table.rules.own_cuoc if cuoc in called]):
        raise Refusal(
            "refereed",
            f"the referee cannot find {own[0]}, because this room added it; call without it",
            field="cuoc",
        )
    return None


def evolve_xuong(table: ChanTable, event: Xuong, ruling: ChanRuling | None) -> None:
    table.uncalled = None
    if round_ := table.round:
        round_.called = event.cuoc
        round_.auto_call = ruling.auto_call if ruling else None


def decide_disconnect(table: ChanTable, event: Disconnect, facts: Facts) -> None:
    seats.check_has_joined(table, event.player, facts)


def evolve_absence(table: ChanTable, event: Disconnect | Leave, ruling: Ruling | None) -> None:
    if table.round and (winner := table.round.winner) and winner.player == event.player:
        winner.absent = True


def evolve_leave(table: ChanTable, event: Leave, ruling: Ruling | None) -> None:
    seats.evolve_leave(table, event, ruling)
    evolve_absence(table, event, ruling)


def _refereed_claim(table: ChanTable, mat: Mat, rival: Claimant | None, event: U) -> ChanRuling:
    player = event.player
    chance = _chance_claimed(mat, event, play_is_over=rival is not None)
    claim = ChanClaim(_cuoc_on(table, mat, player, chance), chance.seq, chance.hand)
    claim.wide_chi_chi = wins_by_wide_chi_chi(chance.hand, claim.cuoc)
    claim.beaten = rival is not None and not _has_priority(table, player, claim, chance, rival)
    for earlier in mat.players[player].chances:
        if earlier.seq < chance.seq and reaches_minimum(
            _cuoc_on(table, mat, player, earlier), table.rules
        ):
            return ChanRuling(
                claim=claim, fault=table.fault(event.seq, player, "bo_u", earlier.seq)
            )
    return ChanRuling(claim=claim)


def _cuoc_on(table: ChanTable, mat: Mat, player: str, chance: Chance) -> list[str]:
    """Those of the cards, and the two that only the course of the round can show."""
    added = []
    if "dia_u" in table.rules.cuoc and chance.early:
        added.append("dia_u")
    if "pha_thien" in table.rules.cuoc and mat.players[player].chan_dealt == 0:
        added.append("pha_thien")
    return with_added(cuoc_of(chance.hand, table.holds_thong(player)), added)


def _chance_claimed(mat: Mat, event: U, play_is_over: bool) -> Chance:
    if event.hand is not None or event.cuoc is not None:
        raise Refusal(
            "refereed",
            "the ledger has the cards of a refereed round; claim without hand or cuoc",
            field="cuoc" if event.hand is None else "hand",
        )
    player, on = mat.players[event.player], event.on or mat.shown_seq
    chance = next((chance for chance in player.chances if chance.seq == on), None)
    if chance and player.moved_seq <= on:
        return chance
    if chance:
        cause = f"{event.player} has moved since seq {on}, so they can no longer win on that card"
    else:
        cause = f"seq {on} shows no card on which {event.player} wins"
    if play_is_over:
        raise Refusal("not_a_win", f"{cause}; post the winner's xuong", field="on")
    raise referee.impossible(mat, "not_a_win", cause, "on")


def _has_priority(
    table: ChanTable, player: str, claim: ChanClaim, chance: Chance, rival: Claimant
) -> bool:
    door = table.dealt.index(chance.door)
    in_turn = table.dealt[door:] + table.dealt[:door]
    mine = (*_rank(claim).values(), in_turn.index(player))
    return mine < (*_rank(rival).values(), in_turn.index(rival.player))


def why_first(first: ChanClaim, beaten: ChanClaim) -> str:
    theirs = _rank(beaten)
    return next((rule for rule, place in _rank(first).items() if place != theirs[rule]), "turn")


def _rank(claim: ChanClaim | Claimant) -> dict[str, int]:
    """The earliest card wins. On one card: chì, then chíu ù, then turn order from its door."""
    cuoc = claim.cuoc
    return {"earlier_card": claim.on or 0, "chi": "chi" not in cuoc, "chiu_u": "chiu_u" not in cuoc}
