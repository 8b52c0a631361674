"""What holds for any deal under any house rules."""

from itertools import permutations
from random import Random

import msgspec
import pytest

from domain.capsa.cards import DECK, HAND_SIZE
from domain.capsa.game import CAPSA
from domain.capsa.hands import Hands
from domain.capsa.rules import CapsaRules
from domain.ledger.transfers import Deposit, Withdrawal
from service.simulate.capsa import HOUSE_RULES, as_places, set_hand
from service.simulate.evening import Evening
from tests.domain.capsa.given import FOUL, funded, points, scored, special
from tests.domain.given import Sitting

PLAYERS = ["an", "binh", "chi", "dung"]

any_rules = pytest.mark.parametrize("rules", [{}, *HOUSE_RULES])


def deals(count, seed):
    """Mostly sound hands, among marked fouls, specials and hands left as they were dealt."""
    rng = Random(seed)
    for _ in range(count):
        yield deal(rng, PLAYERS[: rng.randint(2, 4)])


def deal(rng, players):
    deck = rng.sample(DECK, len(DECK))
    hands = {}
    for n, player in enumerate(players):
        held = deck[n * HAND_SIZE : (n + 1) * HAND_SIZE]
        as_dealt = {"front": held[:3], "middle": held[3:8], "back": held[8:]}
        odd = rng.choice([as_dealt, as_dealt, FOUL, special("dragon"), special("six_pairs")])
        hands[player] = odd if rng.random() < 0.25 else msgspec.to_builtins(set_hand(held))
    return hands


def balances(table):
    fees = sum(p.amount for _, r in table.log if r for p in r.postings if p.account == "fees")
    wallets = {player: table.facts.wallet(player) for player in PLAYERS}
    standings = {player: net for player, net in table.standings.items() if net}
    return table.table.stacks, wallets, fees, standings


@any_rules
def test_points_sum_to_zero(rules):
    for hands in deals(150, seed=1):
        assert sum(points(rules, **hands).values()) == 0, hands


@any_rules
def test_the_order_of_seats_changes_nobodys_points(rules):
    for hands in deals(40, seed=2):
        expected = points(rules, **hands)
        for order in permutations(hands):
            assert points(rules, **{player: hands[player] for player in order}) == expected, hands


@any_rules
def test_cards_and_their_places_score_alike(rules):
    house = msgspec.convert(rules, CapsaRules)
    for hands in deals(150, seed=3):
        tapped = as_places(msgspec.convert(hands, Hands), house)
        assert scored(rules, **tapped).pairs == scored(rules, **hands).pairs, hands


@any_rules
def test_a_correction_followed_by_undo_restores_every_balance(rules):
    rng = Random(4)
    table = funded(rules, stake=1_001, **dict.fromkeys(PLAYERS, 900_000))
    for number in range(1, 31):
        table.post("showdown", hands=deal(rng, PLAYERS))
        before = balances(table)
        target = rng.randint(1, number)
        corrections = [
            ("amend_round", {"round": target, "hands": deal(rng, PLAYERS)}),
            ("amend_round", {"round": rng.randint(1, number), "hands": deal(rng, PLAYERS)}),
            ("delete_round", {"round": target}),
        ][rng.randrange(3) :]
        for kind, fields in corrections:
            table.post(kind, **fields)
        for _ in corrections:
            table.post("undo")
        assert balances(table) == before


def test_a_short_stacked_round_still_sums_to_zero_and_overdraws_nobody():
    rng = Random(5)
    for _ in range(100):
        stacks = {player: rng.randint(1_001, 15_000) for player in PLAYERS}
        table = funded(rng.choice(HOUSE_RULES) | {"kick_multiple": 1}, stake=1_001, **stacks)
        result = table.post("showdown", hands=deal(rng, PLAYERS)).result
        assert sum(result.net.values()) + result.fee == 0
        for player, net in result.net.items():
            due = result.points[player] * 1_001
            assert max(min(due, 0), -stacks[player]) <= net <= max(due, 0)


def test_a_bot_never_sets_a_foul():
    rng = Random(6)
    for _ in range(1_000):
        hand = set_hand(rng.sample(DECK, HAND_SIZE))
        assert scored(an=hand, binh=FOUL).fouls == ["binh"], hand


def evening_of(seed, score_only=False):
    evening = Evening("t", "capsa", seed, mischief=0.6, score_only=score_only, timed=True)
    return evening.open() + [item for _ in range(60) for item in evening.round()] + evening.close()


def test_the_same_seed_gives_the_same_evening():
    assert evening_of(7) == evening_of(7) != evening_of(8)


@pytest.mark.parametrize("score_only", [False, True])
def test_bots_play_every_kind_of_event_and_all_the_money_comes_home(score_only):
    played = set()
    for seed in range(4):
        table, fees = Sitting(CAPSA), 0
        wallets = table.facts.wallets
        for item in evening_of(seed, score_only):
            if isinstance(item, Deposit | Withdrawal):
                change = item.amount if item.type == "deposit" else -item.amount
                wallets[item.player] = wallets.get(item.player, 0) + change
            elif ruling := table.post(**msgspec.to_builtins(item)):
                fees += sum(p.amount for p in ruling.postings if p.account == "fees")
        assert sum(map(table.facts.wallet, wallets)) + fees == sum(wallets.values())
        assert sum(table.standings.values()) + fees == 0
        played |= {event.type for event, _ in table.log}
    every_kind = {kind.__struct_config__.tag for kind in CAPSA.steps}
    assert every_kind - played == ({"top_up"} if score_only else set())
