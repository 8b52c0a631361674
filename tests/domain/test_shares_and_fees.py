"""Dividing money, and the house's part of it."""

from random import Random

import pytest
from msgspec import ValidationError

from domain.ledger.fees import FeeTier, fee_on, rate_bps
from domain.ledger.money import MAX_AMOUNT
from domain.ledger.shares import share, share_equally
from tests.domain.capsa.given import flat_fee, funded, places, special


def test_shares_round_down_and_the_units_left_go_one_each_in_the_order_given():
    assert share_equally(11, ["chi", "an", "binh"]) == {"chi": 4, "an": 4, "binh": 3}
    assert share(10, {"an": 1, "binh": 6}) == {"an": 2, "binh": 8}


def test_shares_of_any_amount_lose_no_unit_and_stay_within_one_of_exact():
    rng = Random(1)
    for _ in range(1_000):
        amount = rng.randrange(rng.choice([5, 10_000, MAX_AMOUNT]))
        weights = {player: rng.randint(1, 99) for player in "abc"[: rng.randint(1, 3)]}
        shares, whole = share(amount, weights), sum(weights.values())
        assert sum(shares.values()) == amount
        assert all(abs(shares[p] * whole - amount * weights[p]) <= whole for p in weights)


@pytest.mark.parametrize(("stake", "bps"), [(9, 0), (10, 500), (99_999, 500), (100_000, 300)])
def test_the_fee_tier_is_the_highest_that_the_stake_reaches(stake, bps):
    assert rate_bps([FeeTier(100_000, 300), FeeTier(10, 500)], stake) == bps


def test_the_fee_rounds_down_and_is_exact_for_the_largest_amount():
    assert [fee_on(amount, 500) for amount in (19, 20, 39)] == [0, 1, 1]
    assert fee_on(MAX_AMOUNT, 10_000) == MAX_AMOUNT


def test_the_fee_is_taken_from_each_winner_on_their_own():
    table = funded(flat_fee(500), stake=10, an=500, binh=500, chi=500)
    hands = {"an": special("six_pairs"), "binh": special("six_pairs"), "chi": places(1, 1, 1)}
    result = table.post("showdown", hands=hands).result
    assert (result.net, result.fee) == ({"an": 29, "binh": 29, "chi": -60}, 2)


def test_a_table_with_fees_other_than_the_default_is_flagged():
    assert funded({"fees": []}).log[0][1] is None
    assert funded(flat_fee(1)).log[0][1].flags == ["custom_fees"]


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (flat_fee(10_001), "<= 10000"),
        (flat_fee(-1), ">= 0"),
        ({"fees": flat_fee(1)["fees"] + flat_fee(2)["fees"]}, "start at the same stake"),
    ],
)
def test_fees_that_make_no_sense_are_refused(rules, cause):
    with pytest.raises(ValidationError, match=cause):
        funded(rules)
