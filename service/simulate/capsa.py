"""Bots that play Capsa Susun: by cards and by places, with deals, voids and corrections."""

from collections import Counter
from contextlib import suppress
from typing import Any, cast

from domain.capsa.cards import DECK, HAND_SIZE, RANKS, SUITS
from domain.capsa.events import AmendRound, CapsaDeal, DeleteRound, Showdown, Undo
from domain.capsa.hands import CapsaBonus, CapsaHand, CapsaPlaces, Hands
from domain.capsa.ranking import ROWS, is_foul, rank_row
from domain.capsa.rules import CapsaRules
from domain.capsa.specials import CHECKED
from domain.refusal import Refusal
from domain.table.events import Leave, Void
from service.simulate.host import Host

HOUSE_RULES: tuple[dict[str, Any], ...] = (
    {"fees": [{"from_stake": 0, "bps": 250}]},
    {"tembak": "plus_three", "tembak_semua": True, "kick_multiple": 5},
    {"tembak": "off", "wheel": "second_highest", "specials": {"dragon": 26, "all_red": 5}},
    {"tembak_semua": True, "tembak_semua_multiplier": 3, "foul_is_tembak": False},
    {"bonuses": {"full_house": {"middle": None, "back": 2}, "pair": {"front": 2}}},
    {"specials": {"three_flushes": None}, "fees": [{"from_stake": 1_000, "bps": 333}]},
)


def play_round(host: Host) -> None:
    players = list(host.table.seats)
    if len(players) > 2 and host.misbehaves(0.2):
        players.remove(host.rng.choice(players))
    if host.misbehaves():
        host.post(CapsaDeal, players=None if len(players) == len(host.table.seats) else players)
        if host.misbehaves(0.3):
            host.post(Leave, player=host.rng.choice(players))
        if host.misbehaves(0.3):
            host.post(Void, reason="misdeal")
            return
    host.wait(45)
    host.post(Showdown, hands=_hands(host, players))
    if host.misbehaves(0.5):
        # The ledger may well refuse: a player has been kicked, or has lost the winnings since.
        with suppress(Refusal):
            _correct(host, players)


def _correct(host: Host, players: list[str]) -> None:
    number = max(1, host.table.rounds - host.rng.randrange(3))
    kind = host.rng.choice([AmendRound, AmendRound, DeleteRound, Undo])
    if kind is AmendRound:
        host.post(AmendRound, round=number, hands=_hands(host, players))
    elif kind is DeleteRound:
        host.post(DeleteRound, round=number)
    if kind is Undo or host.rng.random() < 0.3:
        host.post(Undo)


def _hands(host: Host, players: list[str]) -> Hands:
    rules = cast(CapsaRules, host.table.rules)
    deck = list(DECK)
    host.rng.shuffle(deck)
    hands = {
        player: _play(host, player, players, deck[n * HAND_SIZE : (n + 1) * HAND_SIZE], rules)
        for n, player in enumerate(players)
    }
    by_scorekeeper = host.table.score_only or host.misbehaves()
    return as_places(hands, rules) if by_scorekeeper else hands


def _play(
    host: Host, player: str, players: list[str], cards: list[str], rules: CapsaRules
) -> CapsaHand:
    for name, (holds, _) in CHECKED.items():
        if rules.specials.get(name) is not None and holds(cards):
            return CapsaHand(special=name, cards=cards)
    if host.misbehaves(0.05):
        listed = [name for name, points in rules.specials.items() if points is not None]
        return CapsaHand(special=host.rng.choice(listed))
    plot = host.cheats("foul", players)
    if (plot and plot.loser == player) or host.blunders(player, 0.2):
        # Set as dealt, which is nearly always a foul.
        return CapsaHand(front=cards[:3], middle=cards[3:8], back=cards[8:])
    plot, skill = host.cheats("weak_hands", players), host.skills.get(player, 1)
    if (plot and plot.loser == player) or (skill < 1 and host.rng.random() < (1 - skill) / 2):
        return _set_anyhow(host, cards, rules.wheel)
    return set_hand(cards, rules.wheel)


def _set_anyhow(host: Host, cards: list[str], wheel: str) -> CapsaHand:
    """The first arrangement that comes up and is not foul."""
    while True:
        cards = host.rng.sample(cards, HAND_SIZE)
        rows = cards[:3], cards[3:8], cards[8:]
        if not is_foul(*(rank_row(row, wheel).strength for row in rows)):
            return CapsaHand(front=rows[0], middle=rows[1], back=rows[2])


def set_hand(cards: list[str], wheel: str = "lowest") -> CapsaHand:
    """A strong five, then a strong five of the rest, with the better at the back. Never foul."""
    first, rest = _strong_five(cards, wheel)
    second, front = _strong_five(rest, wheel)
    middle, back = sorted((first, second), key=lambda row: rank_row(row, wheel))
    return CapsaHand(front=front, middle=middle, back=back)


def _strong_five(cards: list[str], wheel: str) -> tuple[list[str], list[str]]:
    """The best of the biggest sets, a flush and a straight; and the cards left over."""
    cards = sorted(cards, key=lambda card: RANKS.index(card[0]), reverse=True)
    counts = Counter(card[0] for card in cards)
    choices = [sorted(cards, key=lambda card: -counts[card[0]])[:5]]
    for suit in SUITS:
        if len(suited := [card for card in cards if card[1] == suit]) >= 5:
            choices.append(suited[:5])
    one_of_each = list({card[0]: card for card in cards}.values())
    ladder = "".join(counts)[::-1]
    for low in range(len(ladder) - 4):
        if ladder[low : low + 5] in RANKS:
            choices.append(one_of_each[::-1][low : low + 5])
    five = max(choices, key=lambda row: rank_row(row, wheel))
    return five, [card for card in cards if card not in five]


def as_places(hands: Hands, rules: CapsaRules) -> Hands:
    """The same round, as a scorekeeper would tap it in."""
    ranked = {
        player: [rank_row(getattr(hand, row), rules.wheel) for row in ROWS]
        for player, hand in hands.items()
        if hand.front is not None
    }
    tapped = {player: CapsaHand(foul=h.foul, special=h.special) for player, h in hands.items()}
    for player, rows in ranked.items():
        if is_foul(*(row.strength for row in rows)):
            tapped[player] = CapsaHand(foul=True)
            continue
        places = [
            1 + sum(other[n] > rows[n] for other in ranked.values()) for n in range(len(ROWS))
        ]
        bonus = {
            name: row.kind
            for name, row in zip(ROWS, rows, strict=True)
            if rules.bonus(row.kind, name) is not None
        }
        tapped[player] = CapsaHand(places=CapsaPlaces(*places), bonus=CapsaBonus(**bonus))
    return tapped
