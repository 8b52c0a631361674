"""The 17 faults of play, as the referee finds them. Each function is named for its fault.

A rule answers with the `seq` of the earlier move that makes this one a fault, or with True if
the cards in hand are enough. `taken` is the card from the table, and `own` the one laid with it.
"""

from domain.chan.cards import OTHER_SUITS, SAME_RANK
from domain.chan.mat import Player

Evidence = int | bool | None
# A fault's code, and the earlier move if there is one.
Found = tuple[str, int | None]


def danh_roi_an_lai(player: Player, taken: str, own: str) -> Evidence:
    """Eats a card after throwing its twin."""
    return player.thrown.get(taken)


def bo_chan_an_chan(player: Player, taken: str, own: str) -> Evidence:
    """Eats a chắn after declining the same chắn."""
    return player.passed.get(own)


def bo_chan_an_ca(player: Player, taken: str, own: str) -> Evidence:
    """Eats a cạ with a card for which a chắn was declined."""
    return player.passed.get(own)


def danh_ca_an_ca(player: Player, taken: str, own: str) -> Evidence:
    """Eats a cạ after throwing both cards of any cạ."""
    for card, seq in player.thrown.items():
        if (first := _earliest(player.thrown, OTHER_SUITS[card])) and first < seq:
            return seq
    return None


def bo_ca_an_ca(player: Player, taken: str, own: str) -> Evidence:
    """Eats a cạ with a card for which a cạ was declined."""
    return _earliest(player.passed, OTHER_SUITS[own])


def xe_ca_an_ca(player: Player, taken: str, own: str) -> Evidence:
    """Eats a cạ after throwing a card of its rank."""
    return _earliest(player.thrown, SAME_RANK[own])


def an_ca_an_cung_hang(player: Player, taken: str, own: str) -> Evidence:
    """Eats or chíu in the rank of a cạ already eaten."""
    return player.ca_ranks.get(taken)


def co_chan_cau_ca(player: Player, taken: str, own: str) -> Evidence:
    """Breaks a chắn to eat a cạ."""
    return player.cards.concealed.count(own) in (2, 4)


def an_treo_tranh(player: Player, taken: str, own: str) -> Evidence:
    """Eats as a cạ a card that would have made a chắn."""
    return player.cards.concealed.count(taken) in (1, 2)


def chiu_duoc_an_thuong(player: Player, taken: str, own: str) -> Evidence:
    """Merely eats a card that could have been chíu."""
    return player.cards.concealed.count(taken) == 3


def an_chon_ca(player: Player, taken: str, own: str) -> Evidence:
    """Eats a cạ with a card that was already in a cạ or a ba đầu."""
    return player.cards.in_ca_or_ba_dau(own)


def an_ca_chuyen_cho(player: Player, taken: str, own: str) -> Evidence:
    """Eats a cạ while waiting to ù."""
    return bool(player.cards.waiting_with())


def bo_chan_danh_chan(player: Player, card: str) -> Evidence:
    """Throws a card after declining its twin."""
    return player.passed.get(card)


def danh_doi_chan(player: Player, card: str) -> Evidence:
    """Throws both cards of a chắn."""
    return player.thrown.get(card)


def an_roi_danh_lai(player: Player, card: str) -> Evidence:
    """Throws a card after eating its twin."""
    return player.eaten.get(card)


def danh_ca_khi_an_ca(player: Player, card: str) -> Evidence:
    """Throws the second card of a cạ, having eaten a cạ."""
    return _earliest(player.thrown, OTHER_SUITS[card]) if player.ca_ranks else None


def an_ca_danh_cung_hang(player: Player, card: str) -> Evidence:
    """Throws a card in the rank of a cạ already eaten."""
    return player.ca_ranks.get(card)


# A move commits one fault at most: the first in its list that fits.
EATING_CHAN = (danh_roi_an_lai, bo_chan_an_chan, an_ca_an_cung_hang, chiu_duoc_an_thuong)
EATING_CA = (
    danh_roi_an_lai,
    bo_chan_an_ca,
    danh_ca_an_ca,
    bo_ca_an_ca,
    xe_ca_an_ca,
    an_ca_an_cung_hang,
    co_chan_cau_ca,
    an_treo_tranh,
    chiu_duoc_an_thuong,
    an_chon_ca,
    an_ca_chuyen_cho,
)
DISCARDING = (
    bo_chan_danh_chan,
    danh_doi_chan,
    an_roi_danh_lai,
    danh_ca_khi_an_ca,
    an_ca_danh_cung_hang,
)


def fault_of_eat(player: Player, taken: str, own: str) -> Found | None:
    for rule in EATING_CHAN if taken == own else EATING_CA:
        if evidence := rule(player, taken, own):
            return _found(rule.__name__, evidence)
    return None


def fault_of_chiu(player: Player, taken: str) -> Found | None:
    evidence = an_ca_an_cung_hang(player, taken, taken)
    return _found(an_ca_an_cung_hang.__name__, evidence) if evidence else None


def fault_of_discard(player: Player, card: str) -> Found | None:
    for rule in DISCARDING:
        if evidence := rule(player, card):
            return _found(rule.__name__, evidence)
    return None


def _found(fault: str, evidence: Evidence) -> Found:
    return fault, None if evidence is True else evidence


def _earliest(moves: dict[str, int], cards: tuple[str, ...]) -> int | None:
    """Moves are kept in the order in which they were made."""
    for card in moves:
        if card in cards:
            return moves[card]
    return None
