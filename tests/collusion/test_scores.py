"""The statistics, against exact sums and against rooms in which nobody cheats."""

from math import comb, log10
from random import Random

import pytest

from domain.collusion import chance
from domain.collusion.evidence import Evidence, Player, Round
from domain.collusion.scoring import suspicions
from domain.collusion.signs import Act

FOUR = ["an", "binh", "chi", "dung"]


def win(winner, players, each=1_000):
    return {p: each * (len(players) - 1) if p == winner else -each for p in players}


def evidence_of(rounds, first=1):
    """Each round is what was paid, or that and what was done."""
    evidence = Evidence()
    for entry, item in enumerate(rounds, first):
        paid, *acts = item if isinstance(item, tuple) else (item,)
        evidence.add_round(round_ := Round(entry, "chan", paid))
        evidence.add_acts(round_, acts)
    return evidence


def scores(rounds, least=0):
    evidence, room = evidence_of(rounds), Player("")
    for player in evidence.players.values():
        room.add(player)
    found = (
        s
        for pair in evidence.pairs.values()
        for s in suspicions(pair, evidence.players, room, least)
    )
    return {(s.loser, s.winner): s.score for s in found}


@pytest.mark.parametrize(
    ("hits", "trials", "p"), [(10, 10, 0.5), (15, 20, 0.5), (70, 100, 0.5), (8, 9, 1 / 3)]
)
def test_a_binomial_score_is_close_to_the_exact_sum(hits, trials, p):
    exact = sum(comb(trials, k) * p**k * (1 - p) ** (trials - k) for k in range(hits, trials + 1))
    assert chance.score_of(chance.binomial(hits, trials, p)) == pytest.approx(
        -log10(exact), abs=0.2
    )


def test_a_score_goes_on_rising_where_the_chance_is_too_small_for_a_float():
    assert chance.score_of(30.001) == pytest.approx(chance.score_of(30), abs=0.02)
    assert chance.score_of(100) > 2_000


def test_a_run_scores_its_exact_chance_at_that_many_seats_and_ten_in_a_row_one_more():
    assert scores([win("an", FOUR[:2])] * 9) == {("binh", "an"): 2.71}
    assert scores([win("an", FOUR[:2])] * 10) == {("binh", "an"): 4.01}
    assert scores([win("an", FOUR)] * 10) == {(loser, "an"): 7.02 for loser in FOUR[1:]}


def test_a_run_stands_out_among_even_rounds_though_less_than_alone():
    even = [win(winner, FOUR) for winner in FOUR * 20]
    assert 3.5 < scores([*even, *[win("an", FOUR)] * 9, *even])["binh", "an"] < 6


def test_small_wins_do_not_hide_large_losses():
    rounds = [win("an", FOUR[:2], 100_000), win("binh", FOUR[:2], 1_000)] * 20
    assert scores(rounds)["binh", "an"] > 3


def test_one_who_loses_to_everyone_is_less_suspect_than_one_who_loses_to_one():
    def against(opponent, losses):
        pair = ["weak", opponent]
        return [win(opponent if n % 10 < losses else "weak", pair) for n in range(100)]

    def score(losses_to_others):
        others = [paid for name in FOUR[1:] for paid in against(name, losses_to_others)]
        return scores(against("an", 7) + others)["weak", "an"]

    assert score(losses_to_others=7) < 1 < 2 < score(losses_to_others=5)


def test_faults_that_pay_everyone_alike_count_for_less_than_those_that_pay_one():
    def room(winners):
        honest = [win(winner, FOUR) for winner in FOUR * 20]
        paid = [dict.fromkeys(FOUR, 0) | {"an": -3_000, winner: 3_000} for winner in winners]
        elsewhere = [win(winner, ["lan", "mai"]) for winner in ["lan", "mai"] * 200]
        return elsewhere + honest + [(each, Act("bao", "an")) for each in paid]

    assert scores(room(["binh"] * 9))["an", "binh"] > scores(room(FOUR[1:] * 3))["an", "binh"] + 4


def test_honest_pairs_reach_a_score_about_as_often_as_it_says():
    rng, rounds = Random(7), []
    for table in range(600):
        players = [f"{name}{table}" for name in FOUR[: rng.randint(2, 4)]]
        for _ in range(rng.randint(5, 60)):
            rounds.append(win(rng.choice(players), players, rng.choice([2, 2, 3, 5, 12])))
    compared, found = 2 * len(evidence_of(rounds).pairs), scores(rounds)

    for least in (1, 2, 3):
        high = {pair: score for pair, score in found.items() if score >= least}
        assert len(high) < 2.5 * compared / 10**least
        assert scores(rounds, least) == high


def test_the_evidence_of_two_days_adds_up_to_that_of_both():
    rng = Random(3)
    rounds = [(win(w, FOUR), Act("bo_u", "an")) for w in rng.choices(FOUR, k=40)]
    first, second, both = (
        evidence_of(rounds[:15]),
        evidence_of(rounds[15:], 16),
        evidence_of(rounds),
    )

    first.add_players(second.players.values())
    first.add_pairs(second.pairs.values())

    assert (first.players, first.pairs) == (both.players, both.pairs)


def test_each_losers_money_goes_to_the_winners_in_proportion():
    paid = {"an": -6_000, "binh": 3_000, "chi": -3_000, "dung": 6_000}
    assert {names: pair.amounts for names, pair in evidence_of([paid]).pairs.items()} == {
        ("an", "binh"): [2_000],
        ("an", "chi"): [0],
        ("an", "dung"): [4_000],
        ("binh", "chi"): [-1_000],
        ("binh", "dung"): [0],
        ("chi", "dung"): [2_000],
    }
