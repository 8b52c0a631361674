"""Which moves are possible on the mat. An impossible move is refused; a fault is only recorded."""

from msgspec import UNSET

from domain.chan.cards import COPIES
from domain.chan.events import Chiu, Discard, Draw, Eat, Pass
from domain.chan.mat import Mat
from domain.refusal import Refusal


def check_draw(mat: Mat, event: Draw) -> None:
    if mat.discarder or event.player != mat.turn or event.player == mat.door:
        raise _out_of_turn(mat, event.player, "draw")
    if mat.noc is not None and event.card != mat.next_card:
        # The right card is not named, in case a game server passes this on to a player.
        if mat.next_card:
            cause = f"{event.card} is not the next card of the nọc; draw the next card"
        else:
            cause = "the nọc is empty; if nobody takes the card on offer, post the round_result"
        raise Refusal("wrong_card", cause, field="card")
    if mat.seen[event.card] == COPIES:
        raise impossible(mat, "fifth_copy", f"all four {event.card} have appeared already", "card")


def check_pass(mat: Mat, event: Pass) -> None:
    if mat.discarder or event.player != mat.turn or event.player != mat.door:
        raise _out_of_turn(mat, event.player, "pass")


def check_eat(mat: Mat, event: Eat) -> None:
    if mat.discarder or event.player != mat.turn:
        raise _out_of_turn(mat, event.player, "eat")
    _check_taking(mat, event, event.own, 1, "with")


def check_chiu(mat: Mat, event: Chiu) -> None:
    player = event.player
    if mat.discarder:
        raise _out_of_turn(mat, player, "chíu")
    _check_taking(mat, event, event.card, COPIES - 1, "card")
    if mat.gave_up(player):
        raise impossible(mat, "own_card", f"{player} gave up that {event.card}, and cannot chíu it")
    if event.put_down_by is not UNSET and event.put_down_by != mat.put_down_by:
        origin = mat.put_down_by or "the nọc (null)"
        raise impossible(mat, "wrong_card", f"that {event.card} came from {origin}", "from")


def check_discard(mat: Mat, event: Discard) -> None:
    if event.player != mat.discarder:
        raise _out_of_turn(mat, event.player, "discard")
    if event.card not in mat.players[event.player].cards.concealed:
        raise impossible(mat, "card_not_held", f"{event.player} holds no {event.card}", "card")


def impossible(mat: Mat, code: str, cause: str, field: str | None = None) -> Refusal:
    """A refusal that says whose turn it is, and what they may do."""
    if mat.discarder:
        cure = f"it is {mat.discarder}'s turn to discard"
    elif mat.turn == mat.door:
        cure = f"it is {mat.turn}'s turn to eat the {mat.card} at their own door, or pass"
    else:
        cure = (
            f"it is {mat.turn}'s turn to eat the {mat.card} at the previous player's door, or draw"
        )
    return Refusal(code, f"{cause}; {cure}", field=field)


def _check_taking(mat: Mat, event: Eat | Chiu, own: str, copies: int, field: str) -> None:
    player = event.player
    concealed = mat.players[player].cards.concealed
    if event.card != mat.card:
        raise impossible(mat, "wrong_card", f"{event.card} is not the card on offer", "card")
    if (held := concealed.count(own)) < copies:
        cause = f"{player} holds {held} of {own}, and needs {copies}"
        raise impossible(mat, "card_not_held", cause, field)
    if len(concealed) == copies:
        raise impossible(mat, "last_card", f"{player} would have no card left to discard")


def _out_of_turn(mat: Mat, player: str, move: str) -> Refusal:
    return impossible(mat, "out_of_turn", f"{player} cannot {move} now")
