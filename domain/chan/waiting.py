"""Reading a player's cards: the chắn, what is left over, and which cards would win."""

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


def _chan_in(meld: list[str]) -> int:
    return len(meld) // 2 if meld[0] == meld[1] else 0


class Cards(Struct, gc=False):
    """One player's cards, concealed and exposed."""

    concealed: list[str]
    melds: list[list[str]]
    # Concealed and exposed.
    chan: int
    leftover_bits: int

    @classmethod
    def of(cls, concealed: list[str], melds: list[list[str]]) -> Self:
        leftover_bits = 0
        for card in concealed:
            leftover_bits ^= _FLIP[card]
        chan = (len(concealed) - (leftover_bits & _ALL_CARDS).bit_count()) // 2
        for meld in melds:
            chan += _chan_in(meld)
        return cls(concealed.copy(), melds.copy(), chan, leftover_bits)

    def give_up(self, card: str) -> None:
        self.concealed.remove(card)
        self.leftover_bits ^= _FLIP[card]
        # If its twin is left over now, the two were a chắn.
        if self.leftover_bits & _CARD_BIT[card]:
            self.chan -= 1

    def expose(self, taken: str, own: list[str]) -> None:
        """Lay a card from the table with one concealed card, or with three for a chíu."""
        for card in own:
            self.give_up(card)
        meld = [taken, *own]
        self.melds.append(meld)
        self.chan += _chan_in(meld)

    def leftovers(self, among: tuple[str, ...]) -> list[str]:
        return [card for card in among if self.leftover_bits & _CARD_BIT[card]]

    def in_ca_or_ba_dau(self, card: str) -> bool:
        bits = self.leftover_bits
        return bool(bits & _CARD_BIT[card] and bits & _OTHER_SUIT_BITS[card])

    def waiting_with(self) -> list[str]:
        """The one què or the one ba đầu that 19 cards wait with, if they are waiting."""
        if self.chan < CHAN_TO_WIN - 1:
            return []
        rank = _RANK_AT.get(self.leftover_bits >> _CARD_BITS)
        return self.leftovers(rank) if rank else []

    def is_bach_thu(self) -> bool:
        return self._is_bach_thu(self.waiting_with())

    def _is_bach_thu(self, waiting: list[str]) -> bool:
        """Five chắn and a què: only its twin makes the sixth."""
        return len(waiting) == 1 and self.chan < CHAN_TO_WIN

    def winning_cards(self, wide_chi_chi: bool = False) -> tuple[str, ...]:
        if not (waiting := self.waiting_with()):
            return ()
        if self._is_bach_thu(waiting):
            return (waiting[0],)
        # At most tables, chi chi wins as bạch thủ or not at all.
        return () if waiting == [CHI_CHI] and not wide_chi_chi else SAME_RANK[waiting[0]]

    def is_thien_u(self) -> bool:
        """The dealer's 20 cards, with no què or ba đầu among them."""
        unmatched = self.leftover_bits >> _CARD_BITS
        return len(self.concealed) > HAND_SIZE and not unmatched and self.chan >= CHAN_TO_WIN
