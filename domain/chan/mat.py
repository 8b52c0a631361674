"""The mat (chiếu) of a refereed round: everyone's cards, the card on offer, and whose turn it is.

Nothing here refuses or rules. It only follows moves that have been accepted.
"""

from datetime import datetime
from itertools import chain
from typing import Self

from msgspec import Struct

from domain.chan.cards import COPIES, HAND_SIZE, SAME_RANK, copies_in
from domain.chan.hands import ChanHand, Source, may_win_from
from domain.chan.waiting import Cards


class Chance(Struct, gc=False):
    """A card on which a player could ù, and the door at which it lay."""

    seq: int
    door: str
    hand: ChanHand
    # Shown after the deal, and no later than the first draw.
    early: bool = False


class Player(Struct, gc=False):
    cards: Cards
    # Who plays after this player.
    below: str
    chan_dealt: int
    # The cards declined, put down and eaten, each with the `seq` at which it first was.
    passed: dict[str, int] = {}
    thrown: dict[str, int] = {}
    eaten: dict[str, int] = {}
    # Every card in the rank of an exposed cạ, with the `seq` at which the cạ was eaten.
    ca_ranks: dict[str, int] = {}
    moved_seq: int = 0
    winning_cards: tuple[str, ...] = ()
    chances: tuple[Chance, ...] = ()


class Mat(Struct, kw_only=True, gc=False):
    # By rising seat number.
    players: dict[str, Player]
    wide_chi_chi: bool
    # How many copies of each card have been dealt or drawn.
    seen: dict[str, int]
    # The cards to be drawn, in order, if the deal fixed them; and how many have been.
    noc: list[str] | None
    draws: int = 0
    turn: str
    # Who owes a discard. While anyone does, no card is on offer.
    discarder: str | None
    # The latest card shown, and where it came from. One returned for a drawn card is both `drawn`,
    # which decides the turn, and `put_down_by` someone, which decides the pot and the ù.
    card: str = ""
    shown_seq: int
    door: str
    drawn: bool = False
    put_down_by: str | None = None
    nhai_run: int = 0
    # Every card that anyone has waited for, so that most cards are shown with one look-up.
    awaited: set[str]
    moved_at: datetime | None

    @classmethod
    def dealt(
        cls,
        hands: dict[str, list[str]],
        seq: int,
        at: datetime | None,
        noc: list[str] | None = None,
        wide_chi_chi: bool = False,
    ) -> Self:
        """`hands` are by rising seat number."""
        names = list(hands)
        players, awaited = {}, set[str]()
        for name, below in zip(names, names[1:] + names[:1], strict=True):
            cards = Cards.of(hands[name], [])
            player = players[name] = Player(cards, below, cards.chan)
            if len(cards.concealed) == HAND_SIZE:
                player.winning_cards = cards.winning_cards(wide_chi_chi)
                awaited.update(player.winning_cards)
                continue
            dealer = name
            if cards.is_thien_u():
                player.chances = (
                    Chance(seq, name, ChanHand(concealed=hands[name], source="dealt")),
                )
        return cls(
            players=players,
            wide_chi_chi=wide_chi_chi,
            seen=copies_in(chain(*hands.values())),
            noc=noc,
            awaited=awaited,
            turn=dealer,
            discarder=dealer,
            shown_seq=seq,
            door=dealer,
            moved_at=at,
        )

    @property
    def next_card(self) -> str | None:
        """None if the nọc is not known, or is used up."""
        return self.noc[self.draws] if self.noc and self.draws < len(self.noc) else None

    def gave_up(self, name: str) -> bool:
        """Whether this player discarded, returned or passed the card on offer."""
        return name == self.put_down_by or (self.drawn and name == self.door != self.turn)

    def draw(self, name: str, card: str, seq: int) -> None:
        self.players[name].passed.setdefault(self.card, seq)
        self.seen[card] += 1
        self.draws += 1
        self.door, self.drawn, self.put_down_by = name, True, None
        self.card, self.shown_seq = card, seq
        if card in self.awaited:
            self._offer_wins()

    def pass_(self, name: str, seq: int) -> None:
        player = self.players[name]
        player.passed.setdefault(self.card, seq)
        self.turn = player.below

    def eat(self, name: str, own: str, seq: int) -> None:
        player, taken = self.players[name], self.card
        player.cards.expose(taken, [own])
        player.eaten.setdefault(taken, seq)
        if own != taken and taken not in player.ca_ranks:
            player.ca_ranks |= dict.fromkeys(SAME_RANK[taken], seq)
        self.discarder = name

    def chiu(self, name: str) -> None:
        self.players[name].cards.expose(self.card, [self.card] * (COPIES - 1))
        self.discarder = name

    def discard(self, name: str, card: str, seq: int) -> None:
        player = self.players[name]
        player.cards.give_up(card)
        player.thrown.setdefault(card, seq)
        player.winning_cards = player.cards.winning_cards(self.wide_chi_chi)
        if player.winning_cards:
            self.awaited.update(player.winning_cards)
        # Out of turn it is a trả cửa: the card takes the place of the one that was chíu.
        if name == self.turn:
            self.door, self.drawn, self.turn = name, False, player.below
        elif self.drawn:
            self.turn = self.door
        self.discarder, self.put_down_by = None, name
        self.card, self.shown_seq = card, seq
        if card in self.awaited:
            self._offer_wins()

    def _offer_wins(self) -> None:
        for name, player in self.players.items():
            if self.card in player.winning_cards and name != self.put_down_by:
                self._offer_win(name, player)

    def _offer_win(self, name: str, player: Player) -> None:
        source: Source
        if self.put_down_by is None:
            source = "own_draw" if name == self.door else "other_draw"
        else:
            source = "returned_to_own_door" if name == self.door else "discard"
        concealed, melds = player.cards.concealed, player.cards.melds
        if may_win_from(source, concealed.count(self.card)):
            hand = ChanHand(concealed=sorted(concealed), melds=melds, card=self.card, source=source)
            early = self.draws == 0 or (self.draws == 1 and self.put_down_by is None)
            player.chances += (Chance(self.shown_seq, self.door, hand, early),)
