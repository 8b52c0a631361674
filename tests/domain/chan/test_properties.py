"""What holds for any evening that the bots play, under any house rules."""

from collections import Counter
from contextlib import suppress
from functools import cache
from random import Random
from typing import get_args

import msgspec
import pytest

from domain.chan.cards import CARD_NAMES, SAME_RANK
from domain.chan.game import CHAN
from domain.chan.rulings import Outcome
from domain.ledger.transfers import Deposit, Withdrawal
from domain.refusal import Refusal
from service.simulate.evening import Evening
from tests.domain.chan.given import PLAYERS, seated, settle
from tests.domain.given import Sitting

STYLES = ("chan-reported", "chan-refereed")
SEEDS = range(36)
MOVES = ("draw", "eat", "discard", "pass", "chiu")

any_style = pytest.mark.parametrize("style", STYLES)


@cache
def evening(style, seed):
    bots = Evening("t", style, seed, mischief=0.8, timed=seed % 2 == 0, score_only=seed == 0)
    return [*bots.open(), *(item for _ in range(20) for item in bots.round()), *bots.close()]


def fold(sitting, item):
    """Returns the ruling, if this is an event that has one."""
    if isinstance(item, Deposit | Withdrawal):
        change = item.amount if isinstance(item, Deposit) else -item.amount
        sitting.facts.wallets[item.player] = sitting.facts.wallets.get(item.player, 0) + change
        return None
    return sitting.post(**fields_of(item))


def fields_of(event):
    return {name: value for name, value in msgspec.to_builtins(event).items() if name != "seq"}


@any_style
def test_money_is_conserved_and_nothing_goes_negative(style):
    outcomes = Counter()
    for seed in SEEDS:
        sitting, fees, pot_before = Sitting(CHAN), 0, 0
        for item in evening(style, seed):
            if (ruling := fold(sitting, item)) is None:
                continue
            table, pot = sitting.table, sum(sitting.table.pot.values())
            if result := ruling.result:
                assert sum(result.net.values()) + result.fee + pot - pot_before == 0
                assert result.shortfall >= 0
                fees, pot_before = fees + result.fee, pot
                outcomes[result.outcome] += 1
            if not table.score_only:
                wallets = [sitting.facts.wallet(player) for player in sitting.facts.wallets]
                held = [*wallets, *table.stacks.values(), *table.pot.values(), fees]
                assert min(held) >= 0
                assert sum(held) == sum(sitting.facts.wallets.values())
        assert sitting.table.closed
    assert set(outcomes) == set(get_args(Outcome))


def as_reported(played):
    """What a game server that did its own refereeing would post of the same round."""
    claims = [(e, r.claim) for e, r in played if e.type == "u" and not r.claim.beaten]
    put_down_by, refereed = None, True
    for event, ruling in played:
        fields = fields_of(event)
        if event.type == "stop_refereeing":
            refereed = False
        elif not refereed or event.type not in ("deal", "u", *MOVES):
            yield fields
        elif event.type == "deal":
            yield {"type": "deal", "players": list(event.hands)}
        else:
            if event.type == "u" and event is claims[-1][0]:
                yield fields | {"hand": msgspec.to_builtins(ruling.claim.hand)}
            elif event.type == "chiu":
                yield fields | {"from": put_down_by}
            elif event.type in ("draw", "discard"):
                put_down_by = event.player if event.type == "discard" else None
            if ruling and ruling.nhai:
                yield fields | {"type": "nhai", "run": ruling.nhai}
            if ruling and ruling.fault:
                yield {"type": "penalty", "player": event.player, "fault": ruling.fault.fault}


@pytest.mark.parametrize("seed", SEEDS[:20])
def test_a_refereed_round_and_the_same_round_reported_move_the_same_money(seed):
    refereed, reported, played = Sitting(CHAN), Sitting(CHAN), []
    for item in evening("chan-refereed", seed):
        ruling = fold(refereed, item)
        if not played and not (refereed.table and refereed.table.dealt):
            fold(reported, item)
            continue
        played.append((item, ruling))
        if ruling and ruling.result:
            *_, same = (reported.post(**fields) for fields in as_reported(played))
            assert (same.result, same.postings) == (ruling.result, ruling.postings)
            played = []
    assert refereed.table.rounds == 20
    assert refereed.standings == reported.standings


def test_moves_made_at_random_are_refused_or_leave_19_cards_in_every_hand():
    rng, accepted = Random(3), Counter()
    for _ in range(60):
        sitting, deck = seated(), rng.sample([*CARD_NAMES] * 4, 100)
        hands = {player: deck[n * 20 : n * 20 + 19 + (n == 0)] for n, player in enumerate(PLAYERS)}
        sitting.post("deal", hands=hands)
        mat = sitting.table.round.mat
        for _ in range(300):
            kind = rng.choice(MOVES)
            card = mat.card if kind in ("eat", "chiu") and mat.card else rng.choice(deck)
            fields = {"pass": {}, "eat": {"card": card, "with": rng.choice(SAME_RANK[card])}}
            mover = rng.choice([mat.discarder or mat.turn, rng.choice(PLAYERS)])
            with suppress(Refusal):
                sitting.post(kind, player=mover, **fields.get(kind, {"card": card}))
                accepted[kind] += 1
            for name, player in mat.players.items():
                held = len(player.cards.concealed) + sum(map(len, player.cards.melds))
                assert held == 19 + (name == mat.discarder)
        assert sitting.table == sitting.replayed
        assert settle(sitting).outcome == "draw"
    assert set(accepted) == set(MOVES)


@any_style
def test_a_saved_table_does_not_grow_with_its_rounds(style):
    bots = Evening("t", style, 1, mischief=0)
    bots.open()
    sizes = []
    for _ in range(200):
        bots.round()
        sizes.append(len(msgspec.json.encode(bots.host.table)))
    assert max(sizes) < sizes[0] + 150


@any_style
def test_the_same_seed_gives_the_same_evening(style):
    assert evening.__wrapped__(style, 1) == evening(style, 1) != evening(style, 3)
