"""The live round offers exactly what the referee accepts, and a nọc fixes the draws."""

from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random

import msgspec
import pytest

from domain.chan.cards import CARD_NAMES, DECK, SAME_RANK
from domain.chan.events import Chiu, Discard, Draw, Eat, Pass, U
from domain.chan.game import CHAN
from domain.refusal import Refusal
from domain.table.facts import Facts
from domain.table.game import MAX_ROUND_EVENTS
from service.simulate.chan import winning_hand
from tests.domain.chan.given import PLAYERS, filled, play, reported, seated, settle
from tests.domain.refused import refused

HOUSE_RULES = {"wide_chi_chi": True, "cuoc": {"dia_u": {}, "pha_thien": {}}, "min_points": 3}


def live(sitting):
    return msgspec.to_builtins(CHAN.live(sitting.table))


def every_move(table):
    """By anyone, with any card. Only an eat's two cards are narrowed, to those of one rank."""
    seq = table.next_seq
    for player in table.dealt:
        yield Pass(seq, player)
        for kind, card in product((Draw, Discard, Chiu), CARD_NAMES):
            yield kind(seq, player, card)
        for card in CARD_NAMES:
            yield from (Eat(seq, player, card, own) for own in SAME_RANK[card])
        yield from (U(seq, player, on=on) for on in range(table.dealt_seq, seq))


def accepted(table, with_noc):
    moves, facts = [], Facts()
    for event in every_move(table):
        with suppress(Refusal):
            moves.append(as_move(event, CHAN.decide(table, event, facts), with_noc))
    return set(map(canonical, moves))


def as_move(event, ruling, with_noc):
    move = {"event": msgspec.to_builtins(event)}
    del move["event"]["seq"]
    if event.type == "draw" and not with_noc:
        del move["event"]["card"]
    if ruling and ruling.fault:
        move["fault"] = ruling.fault.fault
    if ruling and ruling.claim:
        move |= {"cuoc": ruling.claim.cuoc} | ({"beaten": True} if ruling.claim.beaten else {})
    return move


def canonical(move):
    return msgspec.json.encode(move, order="sorted")


def near_wins(rng, players):
    """Hands that are waiting, often on one rank, and a short nọc with their cards in it."""
    left, hands, wanted = Counter(DECK), {}, []
    for player in players:
        for tries in range(60):
            *cards, card = winning_hand(rng).twenty()
            if Counter(cards) <= left and (not wanted or card in wanted or tries > 40):
                wanted += SAME_RANK[card]
                break
        else:
            cards = rng.sample(list(left.elements()), 19)
        hands[player] = cards
        left -= Counter(cards)
    rest = sorted(left.elements(), key=lambda card: rng.random() - (card in wanted) / 2)
    hands[rng.choice(players)].append(rest.pop(rng.choice([0, -1])))
    return hands, rng.sample(rest[:9], 9)


def test_moves_are_exactly_what_the_referee_accepts_and_foretell_its_rulings():
    rng, met = Random(5), Counter()
    for number in range(36):
        with_noc = number % 5 > 1
        sitting = seated(2 + number % 3, **(HOUSE_RULES if number % 4 else {}))
        hands, noc = near_wins(rng, list(sitting.table.seats))
        sitting.post("deal", hands=hands, noc=noc if with_noc else None)
        while True:
            moves = live(sitting)["moves"]
            assert sorted(map(canonical, moves)) == sorted(accepted(sitting.table, with_noc))
            if not (moves := [m for m in moves if noc or m["event"]["type"] != "draw"]):
                break
            weights = [0.1 if "fault" in m else 0.4 if "cuoc" in m else 1 for m in moves]
            [move] = rng.choices(moves, weights)
            drawn = {"card": noc.pop(0)} if move["event"]["type"] == "draw" else {}
            sitting.post(**drawn | move["event"])
            assert as_move(*sitting.log[-1], with_noc) == move
            met.update([move["event"]["type"], move.get("fault"), *move])
            met.update(cuoc for offered in moves for cuoc in offered.get("cuoc", []))
        assert sitting.table == sitting.replayed
        met[settle(sitting).outcome] += 1
    assert {"draw", "eat", "discard", "pass", "chiu", "u"} <= set(met)
    assert {"fault", "bo_u", "beaten", "dia_u", "thien_u", "win"} <= set(met)


def dealt(noc, **held):
    sitting = seated(2)
    sitting.post("deal", hands=filled(**held or {"an": "2m", "binh": "2c 2m"}), noc=noc)
    return sitting


def test_it_shows_the_turn_the_offer_and_the_hands():
    sitting = dealt(["3m", "3c"])
    assert (live(sitting)["turn"], live(sitting)["offer"]) == ("an", None)

    play(sitting, "an discard 2m")
    before = CHAN.live(sitting.table)
    shown = live(sitting)

    assert shown.pop("hands")["binh"]["concealed"][:2] == ["2c", "2m"]
    eat = {"type": "eat", "player": "binh", "card": "2m"}
    assert shown == {
        "next_seq": 6,
        "phase": "playing",
        "turn": "binh",
        "offer": {"card": "2m", "seq": 5, "door": "an"},
        "noc_left": 2,
        "winner": None,
        "moves": [
            {"event": eat | {"with": "2m"}},
            {"event": eat | {"with": "2c"}, "fault": "an_treo_tranh"},
            {"event": {"type": "draw", "player": "binh", "card": "3m"}},
        ],
    }
    play(sitting, "binh eat 2m 2m")
    assert live(sitting)["hands"]["binh"]["melds"] == [["2m", "2m"]]
    assert (before.hands["binh"].melds, len(before.hands["binh"].concealed)) == ([], 19)


def test_with_no_refereed_round_there_are_no_cards_and_no_moves():
    nothing = dict.fromkeys(("turn", "offer", "noc_left", "hands", "winner")) | {"moves": []}
    assert live(seated(2)) == nothing | {"next_seq": 4, "phase": None}

    sitting = reported(2)
    sitting.post("u", player="an", cuoc=["tom"])
    winner = {"player": "an", "cuoc": ["tom"]}
    assert live(sitting) == nothing | {"next_seq": 6, "phase": "claimed", "winner": winner}


def test_a_round_at_its_limit_of_events_has_no_moves():
    sitting = dealt(None)
    sitting.table.next_seq += MAX_ROUND_EVENTS
    assert live(sitting)["moves"] == []


def test_only_the_next_card_of_the_noc_is_drawn_and_the_refusal_does_not_name_it():
    sitting = dealt(["Tam vạn", "3c"])
    play(sitting, "an discard 2m")
    with refused("wrong_card", "not the next card") as caught:
        play(sitting, "binh draw 3c")
    assert "3m" not in caught.value.detail

    play(sitting, "binh draw 3m; binh pass; an draw 3c; an pass")

    with refused("wrong_card", "is empty"):
        play(sitting, "binh draw 3m")
    assert (live(sitting)["noc_left"], live(sitting)["moves"]) == (0, [])


def test_an_empty_noc_allows_no_draw():
    with refused("wrong_card", "is empty"):
        play(dealt([]), "an discard 2m; binh draw 3m")


def test_once_refereeing_stops_any_draw_is_recorded():
    sitting = dealt(["3m"])
    sitting.post("stop_refereeing", reason="lost a move")
    assert play(sitting, "binh draw 3c") is None
    assert live(sitting)["noc_left"] is None


def test_a_noc_must_come_from_the_same_deck_as_the_hands():
    with refused("fifth_copy", "2m") as caught:
        dealt(["2m"] * 3)
    assert caught.value.field == "noc"
    with pytest.raises(msgspec.ValidationError, match="only a refereed round has a noc"):
        seated().post("deal", players=PLAYERS, noc=["2m"])
