"""Draw, eat, discard, pass and chíu: checked in a refereed round, recorded in a reported one."""

from msgspec import UNSET

from domain.chan import ga, referee
from domain.chan.cards import SAME_RANK
from domain.chan.conduct import Found, fault_of_chiu, fault_of_discard, fault_of_eat
from domain.chan.events import Chiu, Discard, Draw, Eat, Nhai, Pass
from domain.chan.mat import Mat
from domain.chan.rulings import ChanRuling
from domain.chan.state import ChanTable, Round
from domain.ledger.postings import Posting
from domain.refusal import Refusal
from domain.table.events import PlayerEvent
from domain.table.facts import Facts


def decide_draw(table: ChanTable, event: Draw, facts: Facts) -> ChanRuling | None:
    if (mat := table.round_of(event.player, to_move=True).mat) is None:
        return None
    referee.check_draw(mat, event)
    if event.card != mat.card:
        return _ruling(table, mat, event)
    run = mat.nhai_run + 1
    postings = ga.for_nhai(table, event.player, event.card, run)
    return ChanRuling(postings=postings, nhai=run, late=_is_late(table, mat, event))


def evolve_draw(table: ChanTable, event: Draw, ruling: ChanRuling | None) -> None:
    if mat := _moved(table, event, ruling):
        mat.nhai_run = ruling.nhai if ruling else 0
        mat.draw(event.player, event.card, event.seq)


def decide_pass(table: ChanTable, event: Pass, facts: Facts) -> ChanRuling | None:
    if (mat := table.round_of(event.player, to_move=True).mat) is None:
        return None
    referee.check_pass(mat, event)
    return _ruling(table, mat, event)


def evolve_pass(table: ChanTable, event: Pass, ruling: ChanRuling | None) -> None:
    if mat := _moved(table, event, ruling):
        mat.pass_(event.player, event.seq)


def decide_eat(table: ChanTable, event: Eat, facts: Facts) -> ChanRuling | None:
    round_ = table.round_of(event.player, to_move=True)
    if event.player in round_.bao:
        raise is_bao(round_, event.player)
    if event.own not in SAME_RANK[event.card]:
        raise Refusal(
            "not_a_meld",
            f"{event.card} with {event.own} is neither a chắn nor a cạ; use a card of its rank",
            field="with",
        )
    if (mat := round_.mat) is None:
        return None
    referee.check_eat(mat, event)
    found = fault_of_eat(mat.players[event.player], event.card, event.own)
    return _ruling(table, mat, event, found)


def evolve_eat(table: ChanTable, event: Eat, ruling: ChanRuling | None) -> None:
    if mat := _moved(table, event, ruling):
        mat.eat(event.player, event.own, event.seq)


def decide_discard(table: ChanTable, event: Discard, facts: Facts) -> ChanRuling | None:
    round_ = table.round_of(event.player, to_move=True)
    if (mat := round_.mat) is None:
        return None
    referee.check_discard(mat, event)
    # A player who became báo while owing a discard still makes it, and commits no further fault.
    if event.player in round_.bao:
        return _ruling(table, mat, event)
    found = fault_of_discard(mat.players[event.player], event.card)
    return _ruling(table, mat, event, found)


def evolve_discard(table: ChanTable, event: Discard, ruling: ChanRuling | None) -> None:
    if mat := _moved(table, event, ruling):
        mat.discard(event.player, event.card, event.seq)


def decide_chiu(table: ChanTable, event: Chiu, facts: Facts) -> ChanRuling | None:
    round_, player, card = table.round_of(event.player, to_move=True), event.player, event.card
    if player in round_.bao:
        raise is_bao(round_, player)
    if (mat := round_.mat) is None:
        return feeding(ga.for_chiu(table, player, card, _reported_origin(table, event)))
    referee.check_chiu(mat, event)
    found = fault_of_chiu(mat.players[player], card)
    ruling = _ruling(table, mat, event, found)
    if postings := ga.for_chiu(table, player, card, mat.put_down_by):
        ruling = ruling or ChanRuling()
        ruling.postings = postings
    return ruling


def evolve_chiu(table: ChanTable, event: Chiu, ruling: ChanRuling | None) -> None:
    if mat := _moved(table, event, ruling):
        mat.chiu(event.player)


def decide_nhai(table: ChanTable, event: Nhai, facts: Facts) -> ChanRuling | None:
    if table.round_of(event.player, to_move=True).mat is not None:
        raise Refusal("refereed", "the ledger finds each nhái of a refereed round; post the draw")
    return feeding(ga.for_nhai(table, event.player, event.card, event.run))


def feeding(postings: list[Posting]) -> ChanRuling | None:
    return ChanRuling(postings=postings) if postings else None


def is_bao(round_: Round, player: str) -> Refusal:
    cause = f"{player} is báo, and may only draw and pass"
    if round_.mat is None or round_.winner:
        return Refusal("player_is_bao", f"{cause} until the next deal")
    return referee.impossible(round_.mat, "player_is_bao", cause)


def _reported_origin(table: ChanTable, event: Chiu) -> str | None:
    origin = event.put_down_by
    if origin is UNSET or origin == event.player:
        raise Refusal(
            "wrong_card",
            "a reported chíu needs from: the other player who put the card down, "
            "or null for the nọc",
            field="from",
        )
    if origin is not None:
        table.round_of(origin, field="from")
    return origin


def _is_late(table: ChanTable, mat: Mat, event: PlayerEvent) -> bool:
    if event.at is None or mat.moved_at is None:
        return False
    return (event.at - mat.moved_at).total_seconds() > table.rules.turn_seconds


def _ruling(
    table: ChanTable, mat: Mat, event: PlayerEvent, found: Found | None = None
) -> ChanRuling | None:
    """Nearly every move is sound and on time, and so has none."""
    late = event.at is not None and _is_late(table, mat, event)
    if found:
        return ChanRuling(fault=table.fault(event.seq, event.player, *found), late=late)
    return ChanRuling(late=True) if late else None


def _moved(table: ChanTable, event: PlayerEvent, ruling: ChanRuling | None) -> Mat | None:
    """Note what every refereed move leaves behind, and give the mat on which to play it."""
    if (round_ := table.round) is None or (mat := round_.mat) is None:
        return None
    if ruling is not None:
        if ruling.fault:
            round_.note(ruling.fault)
        if ruling.late:
            round_.late_moves.append(event.seq)
    mat.moved_at = event.at
    mat.players[event.player].moved_seq = event.seq
    return mat
