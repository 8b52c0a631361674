"""The house rules, as they are read and stored."""

import msgspec
import pytest

from domain.capsa.rules import MAX_MULTIPLIER, CapsaRules
from domain.ledger.money import MAX_AMOUNT
from domain.table.rules import MAX_POINTS, MAX_STAKE
from tests.domain.capsa.given import FOUL, funded, places


def stored(rules):
    return msgspec.json.decode(msgspec.json.encode(msgspec.convert(rules, CapsaRules)))


def test_rules_are_stored_with_every_default_filled_in():
    assert stored({}) == {
        "fees": [],
        "fee_on_pot": True,
        "kick_multiple": 1,
        "cap_wins": False,
        "bonuses": {
            "three_of_a_kind": {"front": 3},
            "full_house": {"middle": 2},
            "four_of_a_kind": {"middle": 8, "back": 4},
            "straight_flush": {"middle": 10, "back": 5},
        },
        "specials": {"dragon": 13, "six_pairs": 3, "three_flushes": 3, "three_straights": 3},
        "special_names": {},
        "tembak": "double",
        "tembak_semua": False,
        "tembak_semua_multiplier": 2,
        "foul_is_tembak": True,
        "overall_point": False,
        "wheel": "lowest",
    }


def test_an_override_leaves_the_other_values_alone():
    rules = stored({"bonuses": {"Four of a kind": {"Back": 7}}, "specials": {"dragon": 26}})
    assert rules["bonuses"] == stored({})["bonuses"] | {"four_of_a_kind": {"middle": 8, "back": 7}}
    assert rules["specials"] == stored({})["specials"] | {"dragon": 26}


def test_what_is_removed_stays_removed_when_the_stored_rules_are_read():
    rules = stored(
        {
            "bonuses": {"full_house": {"middle": None, "back": 2}, "straight_flush": None},
            "specials": {"dragon": None},
        }
    )
    assert stored(rules) == rules
    read = msgspec.convert(rules, CapsaRules)
    assert (read.bonus("full_house", "middle"), read.bonus("full_house", "back")) == (None, 2)
    assert read.bonus("straight_flush", "back") is None
    assert read.specials["dragon"] is None


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"tembak": "off", "tembak_semua": True}, "tembak_semua needs tembak"),
        ({"tembak": "triple"}, "choose from double, plus_three, off"),
        ({"wheel": "highest"}, "choose from lowest, second_highest"),
        ({"bonuses": {"royal_flush": {"back": 9}}}, "cannot have 'royal_flush'"),
        ({"bonuses": {"pair": {"top": 2}}}, "choose from front, middle, back"),
        ({"bonuses": {"flush": {"front": 2}}}, "three cards cannot make flush"),
        ({"bonuses": {"pair": {"front": -1}}}, ">= 0"),
        ({"specials": {"All Red": 5, "all_red": 6}}, "names all_red twice"),
        ({"specials": {f"own_{n}": 1 for n in range(47)}}, "50 specials at most"),
        ({"tembak_semua_multiplier": 0}, ">= 1"),
        ({"ga_nuoi": True}, "unknown field `ga_nuoi`"),
    ],
)
def test_rules_that_make_no_sense_are_refused_by_name(rules, cause):
    with pytest.raises(msgspec.ValidationError, match=cause):
        stored(rules)


def test_the_dearest_round_that_the_rules_allow_is_still_an_exact_number():
    rows = ("front", "middle", "back")
    rules = {
        "bonuses": {"pair": dict.fromkeys(rows, MAX_POINTS)},
        "tembak_semua": True,
        "tembak_semua_multiplier": MAX_MULTIPLIER,
        "kick_multiple": 0,
    }
    table = funded(rules, stake=MAX_STAKE, an=0, binh=0, chi=0, dung=0)
    best = places(1, 1, 1, **dict.fromkeys(rows, "pair"))
    ruling = table.post("showdown", hands={"an": best, "binh": FOUL, "chi": FOUL, "dung": FOUL})
    assert MAX_AMOUNT // 4 < ruling.result.shortfall <= MAX_AMOUNT


def test_a_special_may_have_a_name_to_show_it_by():
    names = {"12 Raja J-Q-K": "12 Raja J-Q-K"}
    rules = stored({"specials": {"12_raja_j_q_k": 9}, "special_names": names})
    assert rules["special_names"] == {"12_raja_j_q_k": "12 Raja J-Q-K"}
    with pytest.raises(msgspec.ValidationError, match="special_names cannot have '12_raja_j_q_k'"):
        stored({"special_names": names})
