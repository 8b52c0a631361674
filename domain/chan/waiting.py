"""Reading a player's cards: the chắn, what is left over, and which cards would win."""

from functools import reduce
from operator import xor
from typing import Self

from msgspec import Struct

from domain.chan.cards import CARD_NAMES, CHI_CHI, HAND_SIZE, OTHER_SUITS, SAME_RANK

CHAN_TO_WIN = 6

# Once every chắn is taken out, a card is left over if it is held an odd number of times. So one
# bit a card is enough, flipped as copies come and go. Above those, one bit a rank is flipped with
# them: it is set for a què or a ba đầu, and clear for a cạ.
_CARD_BIT = {card: 1 << n for n, card in enumerate(CARD_NAMES)}
_OTHER_SUIT_BITS = {card: sum(_CARD_BIT[c] for c in OTHER_SUITS[card]) for card in CARD_NAMES}
_RANKS = list(dict.fromkeys(SAME_RANK.values()))
_RANK_AT = {1 << n: rank for n, rank in enumerate(_RANKS)}
_CARD_BITS = len(_CARD_BIT)
_ALL_CARDS = (1 << _CARD_BITS) - 1
_FLIP = {
    card: bit | 1 << _CARD_BITS + _RANKS.index(SAME_RANK[card]) for card, bit in _CARD_BIT.items()
}


class Cards(Struct, gc=False):
    """One player's cards, concealed and exposed."""

    concealed: list[str]
    melds: list[list[str]]
    exposed_chan: int
    leftover_bits: int

    @classmethod
    def of(cls, concealed: list[str], melds: list[list[str]]) -> Self:
        exposed_chan = sum([len(meld) // 2 for meld in melds if meld[0] == meld[1]])
        leftover_bits = reduce(xor, map(_FLIP.__getitem__, concealed), 0)
        return cls(concealed.copy(), melds.copy(), exposed_chan, leftover_bits)

    def give_up(self, card: str) -> None:
        self.concealed.remove(card)
        self.leftover_bits ^= _FLIP[card]

    def expose(self, taken: str, own: list[str]) -> None:
        """Lay a card from the table with one concealed card, or with three for a chíu."""
        for card in own:
            self.give_up(card)
        meld = [taken, *own]
        self.melds.append(meld)
        if taken == own[0]:
            self.exposed_chan += len(meld) // 2

    def chan(self) -> int:
        leftovers = (self.leftover_bits & _ALL_CARDS).bit_count()
        return self.exposed_chan + (len(self.concealed) - leftovers) // 2

    def leftovers(self, among: tuple[str, ...]) -> list[str]:
        return [card for card in among if self.leftover_bits & _CARD_BIT[card]]

    def in_ca_or_ba_dau(self, card: str) -> bool:
        bits = self.leftover_bits
        return bool(bits & _CARD_BIT[card] and bits & _OTHER_SUIT_BITS[card])

    def waiting_with(self) -> list[str]:
        """The one què or the one ba đầu that 19 cards wait with, if they are waiting."""
        rank = _RANK_AT.get(self.leftover_bits >> _CARD_BITS)
        return self.leftovers(rank) if rank and self.chan() >= CHAN_TO_WIN - 1 else []

    def is_bach_thu(self) -> bool:
        """Five chắn and a què: only its twin makes the sixth."""
        return self.chan() < CHAN_TO_WIN and len(self.waiting_with()) == 1

    def winning_cards(self, wide_chi_chi: bool = False) -> tuple[str, ...]:
        if not (waiting := self.waiting_with()):
            return ()
        if self.is_bach_thu():
            return (waiting[0],)
        # At most tables, chi chi wins as bạch thủ or not at all.
        return () if waiting == [CHI_CHI] and not wide_chi_chi else SAME_RANK[waiting[0]]

    def is_thien_u(self) -> bool:
        """The dealer's 20 cards, with no què or ba đầu among them."""
        unmatched = self.leftover_bits >> _CARD_BITS
        return len(self.concealed) > HAND_SIZE and not unmatched and self.chan() >= CHAN_TO_WIN
