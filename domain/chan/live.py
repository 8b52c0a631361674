"""The round as its host may see it. Moves are found by asking the referee, so no rule is here."""

from collections.abc import Callable, Iterator
from typing import Annotated, Literal, cast

from msgspec import Meta, Struct, field

from domain.chan.cards import CARD_NAMES, SAME_RANK
from domain.chan.events import Chiu, Discard, Draw, Eat, Pass, U
from domain.chan.mat import Mat
from domain.chan.rulings import ChanRuling
from domain.chan.state import ChanTable
from domain.refusal import Refusal
from domain.table.events import Event, PlayerEvent
from domain.table.facts import Facts
from domain.table.live import Live
from domain.table.ruling import Ruling

MoveType = Literal["draw", "eat", "discard", "pass", "chiu", "u"]
Decide = Callable[[ChanTable, Event, Facts], Ruling | None]


class ChanMoveEvent(Struct, omit_defaults=True, gc=False):
    """Ready to post once it has a `seq`. If the deal gave no `noc`, add a draw's `card` too."""

    type: MoveType
    player: str
    card: str | None = None
    own: str | None = field(default=None, name="with")
    on: int | None = None


class ChanMove(Struct, omit_defaults=True, gc=False):
    """A move that the referee would take now, and what it would rule."""

    event: ChanMoveEvent
    fault: Annotated[str | None, Meta(description="The fault that it would commit.")] = None
    cuoc: Annotated[list[str] | None, Meta(description="What an ù would hold.")] = None
    beaten: Annotated[bool, Meta(description="An ù already claimed has priority.")] = False


class ChanOffer(Struct, gc=False):
    """The card on offer, the `seq` that showed it, and the player at whose door it lies."""

    card: str
    seq: int
    door: str


class ChanCards(Struct, gc=False):
    concealed: list[str]
    melds: list[list[str]]


class ChanWinner(Struct, gc=False):
    """The claim that has priority so far, and the cước that its hand holds."""

    player: str
    cuoc: list[str]


class ChanLive(Live):
    """A table of Chắn as it stands now. What does not apply is null."""

    turn: Annotated[str | None, Meta(description="Whom the table is waiting for.")] = None
    offer: ChanOffer | None = None
    noc_left: Annotated[int | None, Meta(description="If the deal gave a `noc`.")] = None
    hands: dict[str, ChanCards] | None = None
    winner: ChanWinner | None = None
    moves: Annotated[list[ChanMove], Meta(description="Empty unless the round is refereed.")] = (
        field(default_factory=list)
    )


def live_round(table: ChanTable, decide: Decide) -> ChanLive:
    live = ChanLive(table.next_seq, table.phase)
    if (round_ := table.round) is None:
        return live
    if winner := round_.winner:
        live.winner = ChanWinner(winner.player, winner.cuoc.copy())
    if (mat := round_.mat) is None:
        return live
    if not winner:
        live.turn = mat.discarder or mat.turn
        live.offer = None if mat.discarder else ChanOffer(mat.card, mat.shown_seq, mat.door)
    live.noc_left = None if mat.noc is None else len(mat.noc) - mat.draws
    live.hands = {
        name: ChanCards(sorted(player.cards.concealed), player.cards.melds.copy())
        for name, player in mat.players.items()
    }
    live.moves = list(_moves(table, mat, decide))
    return live


def _moves(table: ChanTable, mat: Mat, decide: Decide) -> Iterator[ChanMove]:
    facts = Facts()
    for event in _candidates(mat, table.next_seq):
        try:
            ruling = cast(ChanRuling | None, decide(table, event, facts))
        except Refusal:
            continue
        move = ChanMove(_unnumbered(event, mat))
        if ruling and ruling.fault:
            move.fault = ruling.fault.fault
        if ruling and ruling.claim:
            move.cuoc, move.beaten = ruling.claim.cuoc, ruling.claim.beaten
        yield move


def _candidates(mat: Mat, seq: int) -> Iterator[PlayerEvent]:
    """Every move that is worth asking about. The referee refuses most of them."""
    if name := mat.discarder:
        for card in sorted(set(mat.players[name].cards.concealed)):
            yield Discard(seq, name, card)
    else:
        concealed = mat.players[mat.turn].cards.concealed
        for own in SAME_RANK[mat.card]:
            if own in concealed:
                yield Eat(seq, mat.turn, mat.card, own)
        yield Draw(seq, mat.turn, mat.next_card or _least_seen(mat))
        yield Pass(seq, mat.turn)
        for name, player in mat.players.items():
            if player.cards.concealed.count(mat.card) > 1:
                yield Chiu(seq, name, mat.card)
    for name, player in mat.players.items():
        for chance in player.chances:
            yield U(seq, name, on=chance.seq)


def _least_seen(mat: Mat) -> str:
    """Stands for an unknown draw: if any card can still be drawn, this one can."""
    return min(CARD_NAMES, key=mat.seen.__getitem__)


def _unnumbered(event: PlayerEvent, mat: Mat) -> ChanMoveEvent:
    move = ChanMoveEvent(cast(MoveType, event.type), event.player)
    match event:
        case Discard() | Chiu():
            move.card = event.card
        case Draw():
            move.card = mat.next_card
        case Eat():
            move.card, move.own = event.card, event.own
        case U():
            move.on = event.on
    return move
