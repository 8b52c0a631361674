"""Bots that play Chắn: what every round has in common, and rounds that are only reported."""

from random import Random
from typing import Any, cast

from domain.chan.calls import MUST_BE_CALLED
from domain.chan.cards import CARD_NAMES, CHI_CHI, COPIES, DECK, OTHER_SUITS
from domain.chan.cuoc import CUOC_NAMES
from domain.chan.events import ChanDeal, Chiu, Disconnect, Nhai, Penalty, RoundResult, U, Xuong
from domain.chan.faults import FAULT_NAMES
from domain.chan.hands import ChanHand, Source
from domain.chan.scoring import reaches_minimum
from domain.chan.state import ChanTable, Round
from domain.chan.truth import cuoc_of
from domain.chan.waiting import Cards
from domain.table.events import Leave, Void
from service.simulate.host import Host

HOUSE_RULES: tuple[dict[str, Any], ...] = (
    {"ga": True},
    {"ga": True, "ga_points": 10, "min_points": 3, "turn_seconds": 8},
    {"nuoi_ga": False, "min_points": 4, "penalty_points": 10},
    {"actor_pays": False, "ga_cuoc_in_full": False, "fee_on_pot": False},
    {"cuoc": {"thien_u": {"diem": 4}, "tom": {"dich": 2}}, "faults": {"an_chon_ca": "bao"}},
    {"fees": [{"from_stake": 0, "bps": 250}], "kick_multiple": 5, "call_seconds": 30},
)

_CARDS = tuple(CARD_NAMES)


def table_of(host: Host) -> ChanTable:
    return cast(ChanTable, host.table)


def round_of(host: Host) -> Round:
    return cast(Round, table_of(host).round)


def choose_players(host: Host) -> list[str]:
    players = list(host.table.seats)
    if len(players) > 2 and host.misbehaves(0.2):
        players.remove(host.rng.choice(players))
    return players


def reported_round(host: Host) -> None:
    players = choose_players(host)
    host.post(ChanDeal, players=None if len(players) == len(host.table.seats) else players)
    report_the_rest(host)


def report_the_rest(host: Host) -> None:
    """Invent what a game server might report of a round that has been dealt."""
    rng, table = host.rng, table_of(host)
    while host.misbehaves(0.6):
        _report_incident(host)
    host.wait(90)
    able = [player for player in table.dealt if player not in table.bao]
    if able and not host.misbehaves(0.3):
        player, hand = _winner(host, able), winning_hand(rng)
        while host.skills and not _would_claim(host, player, hand):
            hand = winning_hand(rng)
        if rng.random() < 0.5:
            host.post(U, player=player, hand=hand)
        else:
            host.post(U, player=player, cuoc=cuoc_of(hand, table.holds_thong(player)))
    finish(host)


def finish(host: Host) -> None:
    """From the end of play: the call, if anyone has won, and the settlement."""
    rng, table, winner = host.rng, table_of(host), round_of(host).winner
    if host.misbehaves(0.1):
        host.post(rng.choice([Leave, Disconnect]), player=rng.choice(table.dealt))
    if host.misbehaves(0.08):
        host.post(Void, reason="game server restarted")
        return
    if winner and not host.misbehaves(0.08):
        host.wait(table.rules.call_seconds if host.misbehaves(0.08) else 5)
        host.post(Xuong, player=winner.player, cuoc=_call(host, winner.player, winner.cuoc))
    # A game server that has lost track expects no money to move.
    host.post(RoundResult, expect={} if host.misbehaves(0.05) else None)


def winning_hand(rng: Random) -> ChanHand:
    """Ten chắn or cạ, of which one is completed by the winning card and a few are exposed."""
    while True:
        chan = rng.choices([6, 7, 8, 9, 10], weights=[40, 36, 18, 5, 1])[0]
        pairs = [[card, card] for card in rng.sample(_CARDS * 2, chan)]
        for card in rng.sample([card for card in _CARDS if card != CHI_CHI], 10 - chan):
            pairs.append([card, rng.choice(OTHER_SUITS[card])])
        rng.shuffle(pairs)
        (card, own), exposed = pairs.pop(), rng.randrange(5)
        melds, concealed = pairs[:exposed], [own, *(c for pair in pairs[exposed:] for c in pair)]
        source: Source = "own_draw" if rng.random() < 0.25 else "other_draw"
        hand = ChanHand(concealed=sorted(concealed), melds=melds, card=card, source=source)
        twenty = hand.twenty()
        possible = max(map(twenty.count, twenty)) <= COPIES
        if possible and card in Cards.of(concealed, melds).winning_cards():
            return hand


def _winner(host: Host, able: list[str]) -> str:
    if plot := host.cheats("thrown_rounds", able):
        return plot.winner
    if not host.skills:
        return host.rng.choice(able)
    return host.rng.choices(able, [host.skills[player] for player in able])[0]


def _would_claim(host: Host, player: str, hand: ChanHand) -> bool:
    table = table_of(host)
    held = cuoc_of(hand, table.holds_thong(player))
    return reaches_minimum(held, table.rules) or host.blunders(player, 0.15)


def _report_incident(host: Host) -> None:
    rng, table = host.rng, table_of(host)
    (player, other), card = rng.sample(table.dealt, 2), rng.choice(DECK)
    kind = rng.choice([Chiu, Nhai, Penalty])
    if kind is Penalty:
        host.post(Penalty, player=player, fault=rng.choice(list(FAULT_NAMES)))
    elif kind is Nhai:
        host.post(Nhai, player=player, card=card, run=rng.choice([1, 1, 1, 2, 3]))
    elif player not in table.bao:
        host.post(Chiu, player=player, card=card, put_down_by=rng.choice([None, other]))


def _call(host: Host, player: str, held: list[str]) -> list[str]:
    plot = host.cheats("wrong_call", host.table.dealt)
    if (plot and plot.loser == player) or host.blunders(player, 0.15):
        return [*held, host.rng.choice(list(CUOC_NAMES))]
    if host.blunders(player, 0.15):
        return [cuoc for cuoc in held if cuoc in MUST_BE_CALLED]
    return held[1:] if host.misbehaves(0.1) else held
