"""The cước that a hand truly holds: worked out from its cards, or taken from a game server."""

from itertools import chain, combinations, product
from operator import itemgetter

from domain.chan.cards import CHI_CHI, COPIES, RED, copies_in
from domain.chan.cuoc import (
    IN_EVERY_SPECIAL,
    REPEATABLE,
    SPECIALS_ON_2M,
    SPECIALS_ON_8M,
    WORTH,
    has_special,
)
from domain.chan.hands import ChanHand, check_wins
from domain.chan.rules import ChanRules
from domain.chan.waiting import CHAN_TO_WIN, Cards
from domain.refusal import Refusal

_tom_cards = itemgetter("3m", "3s", "7c")
_leo_cards = itemgetter("9m", "8s", CHI_CHI)
_red_cards = itemgetter(*RED)

# Each of these uses all four copies of a card, and 20 cards hold five such sets.
_FOURS = ("thien_khai", "chiu", "bon", "chiu_u", "u_bon")
_MOST_FOURS = 5
_NEVER_TOGETHER = frozenset(
    frozenset(pair)
    for pair in (
        *combinations(("bach_dinh", "tam_do", "kinh_tu_chi"), 2),
        *combinations(("bach_thu", "bach_thu_chi", "thap_thanh"), 2),
        *product(("bach_dinh", "kinh_tu_chi"), ("leo", *SPECIALS_ON_8M)),
        *product(SPECIALS_ON_2M, SPECIALS_ON_8M),
        *product(("thien_u",), ("chi", "chiu", "bon", "chiu_u", "u_bon", "bach_thu_chi")),
        ("bach_dinh", "bach_thu_chi"),
        ("chiu_u", "u_bon"),
        ("thien_u", "dia_u"),
        # Each of these needs a chắn that was dealt.
        *product(("pha_thien",), ("thien_u", *_FOURS, "nha_lau_xe_hoi", "ngu_ong_bat_ca")),
    )
)


def cuoc_of(hand: ChanHand, thong: bool) -> list[str]:
    """Every cước of a winning hand, once for each time that it is held."""
    cards, card, melds = Cards.of(hand.concealed, hand.melds), hand.card, hand.melds
    concealed, twenty = copies_in(hand.concealed), copies_in(hand.twenty())
    red = sum(_red_cards(twenty))
    eaten_chan = [meld[0] for meld in melds if len(meld) == 2 and meld[0] == meld[1]]
    copies_of_card = concealed[card] if card else 0
    chan = cards.chan + copies_of_card % 2

    chi = hand.source in ("own_draw", "returned_to_own_door")
    bach_thu = cards.is_bach_thu() if card else chan == CHAN_TO_WIN
    on_2m = chi and bach_thu and card == "2m"
    on_8m = chi and bach_thu and card == "8m"
    exposed_5m = "5m" in chain(*melds)

    times = {
        "thong": thong,
        "chi": chi,
        "thien_u": card is None,
        "thien_khai": list(concealed.values()).count(COPIES),
        "chiu": list(map(len, melds)).count(COPIES),
        "bon": len(eaten_chan) - len(set(eaten_chan)),
        "chiu_u": copies_of_card == 3,
        "u_bon": card in eaten_chan and copies_of_card == 1,
        "bach_thu": bach_thu and card != CHI_CHI,
        "tom": min(_tom_cards(twenty)),
        "leo": min(_leo_cards(twenty)),
        "bach_thu_chi": bach_thu and card == CHI_CHI,
        "bach_dinh": red == 0,
        "tam_do": red == 8,
        "thap_thanh": chan == 10,
        "kinh_tu_chi": red == COPIES == twenty[CHI_CHI],
        "hoa_roi_cua_phat": on_2m and exposed_5m,
        "ca_loi_san_dinh": on_8m and exposed_5m,
        "nha_lau_xe_hoi": on_2m and concealed["5m"] >= 2 and concealed["4m"] >= 2,
        "ngu_ong_bat_ca": on_8m and concealed[CHI_CHI] >= 2 and concealed["5s"] >= 2,
    }
    return [cuoc for cuoc, held in times.items() if held for _ in range(held)] or ["xuong"]


def with_added(held: list[str], added: list[str]) -> list[str]:
    """The cước of the cards, and those that the table's rules add. Xuông is only held alone."""
    return [cuoc for cuoc in held if cuoc != "xuong"] + added if added else held


def wins_by_wide_chi_chi(hand: ChanHand | None, held: list[str]) -> bool:
    return hand is not None and hand.card == CHI_CHI and "bach_thu_chi" not in held


def reported_cuoc(
    hand: ChanHand | None, listed: list[str] | None, thong: bool, rules: ChanRules
) -> list[str]:
    """From the hand if there is one. A list is believed, `thong` too, if some hand can hold it."""
    held = rules.played(listed or [])
    if hand is not None:
        check_wins(hand, rules.wide_chi_chi)
        if not held:
            return cuoc_of(hand, thong)
        if "pha_thien" in held and len(set(hand.concealed)) < len(hand.concealed):
            raise _impossible("pha_thien with a concealed chắn")
        held = with_added(cuoc_of(hand, thong), held)
    elif has_special(held):
        held += [cuoc for cuoc in IN_EVERY_SPECIAL if cuoc not in held]
    if len(held) > 1 and (impossible := _what_no_hand_holds(held)):
        raise _impossible(impossible)
    return held or ["xuong"]


def _impossible(what: str) -> Refusal:
    return Refusal(
        "impossible_cuoc",
        f"no hand holds {what}; check the list, or post the hand instead",
        field="cuoc",
    )


def _what_no_hand_holds(held: list[str]) -> str | None:
    distinct = dict.fromkeys(held)
    for cuoc in distinct:
        if cuoc in WORTH and held.count(cuoc) > REPEATABLE.get(cuoc, 1):
            return f"{cuoc} {held.count(cuoc)} times"
    if "xuong" in distinct:
        return "xuong with another cước"
    if sum(map(held.count, _FOURS)) > _MOST_FOURS:
        return f"more than {_MOST_FOURS} of {', '.join(_FOURS)} in all"
    if "tam_do" in distinct and held.count("leo") > 2:
        return "tam_do with more than two leo"
    for pair in combinations(distinct, 2):
        if frozenset(pair) in _NEVER_TOGETHER:
            return " with ".join(pair)
    return None
