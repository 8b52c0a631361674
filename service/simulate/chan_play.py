"""Bots that play a refereed round of Chắn, move by move, from a shuffled deck."""

from collections.abc import Iterator
from typing import cast

from domain.chan.cards import COPIES, DECK, HAND_SIZE, OTHER_SUITS, SAME_RANK
from domain.chan.conduct import fault_of_discard, fault_of_eat
from domain.chan.events import ChanDeal, Chiu, Discard, Draw, Eat, Pass, StopRefereeing, U
from domain.chan.mat import Mat, Player
from domain.chan.scoring import reaches_minimum
from domain.chan.truth import cuoc_of
from service.simulate.chan import choose_players, finish, report_the_rest, round_of, table_of
from service.simulate.host import Host

# A winning hand has room for four cạ, and bots keep some of it for those they were dealt.
MOST_CA_EATEN = 2


def refereed_round(host: Host) -> None:
    players, noc = choose_players(host), list(DECK)
    host.rng.shuffle(noc)
    hands = {player: [noc.pop() for _ in range(HAND_SIZE)] for player in players}
    hands[host.rng.choice(players)].append(noc.pop())
    host.post(ChanDeal, hands=hands)
    mat = cast(Mat, round_of(host).mat)
    while not _someone_claims(host, mat) and _move(host, mat, noc):
        if host.misbehaves(0.002):
            host.post(StopRefereeing, reason="the game server lost a move")
            report_the_rest(host)
            return
        if host.misbehaves(0.02):
            host.wait(table_of(host).rules.turn_seconds)
    finish(host)


def _someone_claims(host: Host, mat: Mat) -> bool:
    """Everyone who can win on the card just shown claims it, and the referee picks the winner."""
    table, round_ = table_of(host), round_of(host)
    for name, player in mat.players.items():
        if not player.chances or name in round_.bao:
            continue
        chance = player.chances[-1]
        if chance.seq == table.next_seq - 1 - len(round_.claimed):
            enough = reaches_minimum(cuoc_of(chance.hand, table.holds_thong(name)), table.rules)
            if (plot := host.cheats("win_let_go", mat.players)) and plot.loser == name:
                continue
            # Mischief lets a good win go by, or claims one that is too small.
            if enough != host.blunders(name, 0.15):
                host.post(U, player=name)
    return round_.winner is not None


def _move(host: Host, mat: Mat, noc: list[str]) -> bool:
    """Make the next move. False if that would be a draw, and the nọc is empty."""
    bao = round_of(host).bao
    if name := mat.discarder:
        host.post(Discard, player=name, card=_card_to_throw(host, mat, name))
    elif (name := _who_can_chiu(mat)) and name not in bao and not host.misbehaves(0.3):
        host.post(Chiu, player=name, card=mat.card)
    elif mat.turn not in bao and (own := _card_to_lay(host, mat)):
        host.post(Eat, player=mat.turn, card=mat.card, own=own)
    elif mat.turn == mat.door:
        host.post(Pass, player=mat.turn)
    elif noc:
        host.post(Draw, player=mat.turn, card=noc.pop())
    else:
        return False
    return True


def _who_can_chiu(mat: Mat) -> str | None:
    if mat.seen[mat.card] == COPIES:
        for name, player in mat.players.items():
            concealed = player.cards.concealed
            if concealed.count(mat.card) == COPIES - 1 < len(concealed) and not mat.gave_up(name):
                return name
    return None


def _card_to_lay(host: Host, mat: Mat) -> str | None:
    """A leftover that makes a chắn, or else a cạ, without a fault."""
    player, taken = mat.players[mat.turn], mat.card
    cards = player.cards
    if len(cards.concealed) == 1:
        return None
    if host.blunders(mat.turn, 0.04) or _can_feed_chiu_u(host, mat, mat.turn):
        return next((own for own in cards.concealed if own in SAME_RANK[taken]), None)
    room_for_ca = len([meld for meld in cards.melds if meld[0] != meld[1]]) < MOST_CA_EATEN
    for own in cards.leftovers((taken, *OTHER_SUITS[taken]) if room_for_ca else (taken,)):
        if not fault_of_eat(player, taken, own):
            return own
    return None


def _card_to_throw(host: Host, mat: Mat, name: str) -> str:
    player = mat.players[name]
    concealed = player.cards.concealed
    if card := _can_feed_chiu_u(host, mat, name) or _card_for_bao(host, mat, name):
        return card
    if host.blunders(name, 0.08):
        return host.rng.choice(concealed)
    saved = _saved_for_chiu_u(host, mat, name)
    sound = (c for c in _worst_first(player) if c not in saved and not fault_of_discard(player, c))
    return next(sound, concealed[0])


def _card_for_bao(host: Host, mat: Mat, name: str) -> str | None:
    """Once the partner is waiting to ù, a báo makes the cheat pay for the whole table."""
    plot, player = host.cheats("bao", mat.players), mat.players[name]
    if not plot or plot.loser != name or not mat.players[plot.winner].winning_cards:
        return None
    return next((card for card in player.cards.concealed if fault_of_discard(player, card)), None)


def _saved_for_chiu_u(host: Host, mat: Mat, name: str) -> list[str]:
    """The cheats show each other their hands, and keep any card of which they have 3 and 1."""
    plot = host.cheats("fed_chiu_u", mat.players)
    if not plot or name not in (plot.loser, plot.winner):
        return []
    three, one = (mat.players[each].cards.concealed for each in (plot.winner, plot.loser))
    return [card for card in one if three.count(card) == COPIES - 1]


def _can_feed_chiu_u(host: Host, mat: Mat, name: str) -> str | None:
    if not host.plot or host.plot.loser != name:
        return None
    saved, partner = _saved_for_chiu_u(host, mat, name), host.plot.winner
    return next((card for card in saved if card in mat.players[partner].winning_cards), None)


def _worst_first(player: Player) -> Iterator[str]:
    """A què, then one of a ba đầu, then one of a cạ, and only then one of a chắn."""
    cards = player.cards
    leftovers = cards.leftovers(tuple(cards.concealed))
    ranks = [SAME_RANK[card] for card in dict.fromkeys(leftovers)]
    for size in (1, 3, 2):
        yield from (card for card in leftovers if ranks.count(SAME_RANK[card]) == size)
    yield from cards.concealed
