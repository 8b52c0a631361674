"""Reading hands, and refusing impossible ones by player and cause."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import ValidationError

from domain.capsa.cards import DECK, read_cards
from domain.refusal import Malformed, Refusal
from tests.domain.capsa.given import FOUL, cards, places, points, scored, special
from tests.domain.refused import refused

AN = cards("2h 3d 5c / 6h 6d 7c 8h 9d / Th Td Jc Qh Kd")
BINH = cards("2s 3s 4c / 7s 7h 8c 9s Js / As Ah Ad Kc Qc")

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


@pytest.mark.parametrize("text", ["Td", "td", "TD", "10d", "10♦", "T♢", "10♦\ufe0f", " Td\r\n"])
def test_a_card_is_read_as_people_type_it(text):
    assert read_cards([text, "As"], "an", "front") == ["Td", "As"]


@pytest.mark.parametrize("text", ["", "T", "1d", "11d", "dT", "Tx", "TdAs", "the ten of diamonds"])
def test_what_is_not_a_card_is_refused_as_it_was_typed(text):
    with pytest.raises(ValidationError, match=f"binh has '{text}' in front, which is not a card"):
        scored(an=AN, binh=BINH | {"front": ["2s", "3s", text]})


@seeded
@given(st.text() | st.text("0129TtAaKkSsdD♠♡\ufe0f \n", max_size=4))
def test_any_text_is_one_card_of_the_deck_or_a_short_refusal(text):
    try:
        [card] = read_cards([text], "an", "front")
    except Malformed as error:
        assert error.field == "hands.an.front"
        assert len(str(error)) < 400
        assert str(error).isprintable()
    else:
        assert card in DECK
        assert card[0] == text.strip().upper().replace("10", "T")[0]


@seeded
@given(
    st.fixed_dictionaries(
        {},
        optional={row: st.lists(st.sampled_from(DECK), max_size=6) for row in AN},
    )
    | st.dictionaries(
        st.sampled_from([*AN, "places", "bonus", "foul", "special", "cards"]),
        st.sampled_from([None, True, False, 1, "", "dragon", [], {}, DECK[:13], *AN.values()]),
    )
)
def test_any_hand_is_scored_or_refused_and_never_crashes(hand):
    try:
        score = points(an=hand, binh=FOUL)
    except Refusal as refusal:
        assert refusal.field.startswith("hands.an")
    except ValidationError as error:
        assert str(error).startswith(("an", "hands.an")) or "$.hands" in str(error)
    else:
        assert score["an"] == -score["binh"] >= 0


def test_a_card_in_two_hands_is_refused_with_both_names():
    with refused("impossible_hand", "Td appears twice", "an and binh"):
        scored(an=AN, binh=BINH | {"front": ["2s", "3s", "10♦"]})


def test_a_card_twice_in_one_hand_is_refused():
    with refused("impossible_hand", "Kd appears twice, in the cards of an;"):
        scored(an=AN | {"front": ["2h", "3d", "Kd"]}, binh=BINH)


def test_the_cards_of_a_special_count_among_those_dealt():
    with refused("impossible_hand", "2h appears twice", "an and binh"):
        scored(an=AN, binh=special("dragon", "2h 3s 4s 5s 6s 7s 8s 9s Ts Js Qs Ks As"))


@pytest.mark.parametrize(
    ("hand", "cause"),
    [
        (BINH | {"front": []}, "binh has 0 cards in front; give 3"),
        (BINH | {"middle": BINH["middle"][:4]}, "binh has 4 cards in middle; give 5"),
        (BINH | {"back": [*BINH["back"], "2c"]}, "binh has 6 cards in back; give 5"),
        (special("dragon", "2s 3s"), "binh has 2 cards in cards; give 13"),
    ],
)
def test_a_row_of_the_wrong_size_is_refused(hand, cause):
    with refused("impossible_hand", cause):
        scored(an=AN, binh=hand)


def test_sound_hands_by_cards_and_by_places_do_not_mix():
    with refused("mixed_forms", "an's hand is given by cards", "binh's by places"):
        scored(an=AN, binh=places(1, 1, 1))


def test_fouls_and_specials_go_with_either_form():
    foul = BINH | {"middle": BINH["back"], "back": BINH["middle"]}
    hands = {"an": places(1, 1, 1), "binh": foul, "chi": special("six_pairs")}
    assert points(**hands) == {"an": 3, "binh": -9, "chi": 6}


@pytest.mark.parametrize(
    ("hand", "has"),
    [
        ({}, "nothing"),
        ({"foul": False}, "nothing"),
        ({"front": BINH["front"]}, "front"),
        (FOUL | special("dragon"), "foul and special"),
        (FOUL | places(1, 1, 1), "places and foul"),
        (BINH | {"bonus": {"front": "pair"}}, "front and middle and back and bonus"),
    ],
)
def test_a_hand_has_exactly_one_form(hand, has):
    with pytest.raises(ValidationError, match=f"binh's hand has {has}; give"):
        scored(an=AN, binh=hand)


def test_a_bonus_that_the_table_does_not_list_for_that_row_is_refused():
    with refused("not_in_rules", "an claims a bonus for full_house in the back", "four_of_a_kind"):
        scored(an=places(1, 1, 1, back="full_house"), binh=FOUL)


@pytest.mark.parametrize("name", ["dragon", "all_red"])
def test_a_special_that_the_table_does_not_list_is_refused(name):
    with refused("not_in_rules", f"an claims {name}", "six_pairs"):
        scored({"specials": {"dragon": None}}, an=special(name), binh=FOUL)


def test_terms_are_read_in_any_case_with_spaces_or_hyphens():
    assert points(an=special("Six Pairs"), binh=FOUL)["an"] == 3
    assert points(an=places(1, 1, 1, middle="FULL-house"), binh=FOUL)["an"] == 8


def test_two_spellings_of_one_player_are_refused():
    with pytest.raises(ValidationError, match="names bình twice"):
        scored(**{"bình": FOUL, unicodedata.normalize("NFD", "bình"): FOUL})


def test_a_round_has_two_to_four_hands():
    with refused("wrong_players"):
        scored(an=AN)
    with pytest.raises(ValidationError, match="<= 4"):
        scored(**dict.fromkeys("abcde", FOUL))
