"""What each hand turns out to be, once it is checked against the cards and the house rules."""

from collections.abc import Sequence

from msgspec import Struct

from domain.capsa.cards import HAND_SIZE
from domain.capsa.hands import CapsaBonus, CapsaHand, CapsaPlaces, Hands
from domain.capsa.ranking import ROWS, is_foul, rank_row
from domain.capsa.rules import CapsaRules
from domain.capsa.specials import CHECKED
from domain.refusal import Refusal


class Shown(Struct, gc=False):
    """Cards and places come to the same thing, so scoring need not know which were posted."""

    # Front, middle and back: the greater strength wins the row, and collects its worth.
    strengths: Sequence[int] = ()
    worths: Sequence[int] = ()
    # Known for hands posted by cards.
    kinds: Sequence[str] = ()
    foul: bool = False
    special: str | None = None
    special_points: int = 0


def show(hands: Hands, rules: CapsaRules) -> dict[str, Shown]:
    _check_no_card_twice(hands)
    shown = {player: _show(player, hand, rules) for player, hand in hands.items()}
    by_places = [player for player, hand in hands.items() if hand.places is not None]
    if by_places and (by_cards := [p for p, hand in shown.items() if hand.kinds and not hand.foul]):
        raise Refusal(
            "mixed_forms",
            f"{by_cards[0]}'s hand is given by cards and {by_places[0]}'s by places, which cannot "
            "be compared; use one form for all hands that are not foul or special",
            field=f"hands.{by_places[0]}",
        )
    return shown


def _show(player: str, hand: CapsaHand, rules: CapsaRules) -> Shown:
    if hand.foul:
        return Shown(foul=True)
    if hand.special is not None:
        return _show_special(player, hand.special, hand.cards, rules)
    if hand.places is not None:
        return _show_places(player, hand.places, hand.bonus, rules)
    return _show_cards(player, hand, rules)


def _show_cards(player: str, hand: CapsaHand, rules: CapsaRules) -> Shown:
    strengths, worths, kinds = [], [], []
    for row, size in ROWS.items():
        cards = getattr(hand, row)
        if len(cards) != size:
            raise _wrong_size(player, row, cards, size)
        strength, kind = rank_row(cards, rules.wheel)
        bonus = rules.bonus(kind, row)
        strengths.append(strength)
        worths.append(1 if bonus is None else bonus)
        kinds.append(kind)
    return Shown(strengths, worths, kinds, is_foul(*strengths))


def _show_places(
    player: str, places: CapsaPlaces, marked: CapsaBonus | None, rules: CapsaRules
) -> Shown:
    worths = []
    for row in ROWS:
        kind = None if marked is None else getattr(marked, row)
        worth = 1 if kind is None else rules.bonus(kind, row)
        if worth is None:
            listed = [name for name in rules.bonuses if rules.bonus(name, row) is not None]
            raise Refusal(
                "not_in_rules",
                f"{player} claims a bonus for {kind} in the {row}, where this table pays for "
                f"{', '.join(listed) or 'no hand'}; change the bonus or leave it out",
                field=f"hands.{player}.bonus.{row}",
            )
        worths.append(worth)
    return Shown((-places.front, -places.middle, -places.back), worths)


def _show_special(player: str, name: str, cards: list[str] | None, rules: CapsaRules) -> Shown:
    if (points := rules.specials.get(name)) is None:
        listed = [special for special, value in rules.specials.items() if value is not None]
        raise Refusal(
            "not_in_rules",
            f"{player} claims {name}, and this table's specials are "
            f"{', '.join(listed) or 'none'}; change the claim or give the hand by its rows",
            field=f"hands.{player}.special",
        )
    if cards is not None and len(cards) != HAND_SIZE:
        raise _wrong_size(player, "cards", cards, HAND_SIZE)
    if cards is not None and name in CHECKED:
        holds, needs = CHECKED[name]
        if not holds(cards):
            raise Refusal(
                "impossible_hand",
                f"{player} claims {name}, which needs {needs}, but the cards do not make it; check "
                "them or give the hand by its rows",
                field=f"hands.{player}.special",
            )
    return Shown(special=name, special_points=points)


def _wrong_size(player: str, field: str, cards: list[str], size: int) -> Refusal:
    return Refusal(
        "impossible_hand",
        f"{player} has {len(cards)} cards in {field}; give {size}",
        field=f"hands.{player}.{field}",
    )


def _check_no_card_twice(hands: Hands) -> None:
    dealt: list[str] = []
    for hand in hands.values():
        dealt += hand.held
    if len(set(dealt)) == len(dealt):
        return
    card = next(card for card in dealt if dealt.count(card) > 1)
    holders = [player for player, hand in hands.items() if card in hand.held]
    raise Refusal(
        "impossible_hand",
        f"{card} appears twice, in the cards of {' and '.join(holders)}; check them",
        field=f"hands.{holders[-1]}",
    )
