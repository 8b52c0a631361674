"""Chắn hands, tables and play, written as briefly as a test needs."""

from collections import Counter

import msgspec

from domain.chan.calculator import ChanScoreRequest, score
from domain.chan.cards import CARD_NAMES, DECK, HAND_SIZE
from domain.chan.game import CHAN
from tests.domain.given import Sitting

PLAYERS = ("an", "binh", "chi", "dung")
WALLET = 10_000_000
# Tests play with nhị and tam, so hands are filled from the other end of the deck.
FILLER = [card for card in reversed(CARD_NAMES) if card != "2s"]


def cards(text):
    """`"2m*2 3c"` is 2m, 2m, 3c."""
    parts = [word.partition("*") for word in text.split()]
    return [card for card, _, copies in parts for _ in range(int(copies or 1))]


def hand(concealed, card=None, melds="", source="other_draw"):
    """Melds are set apart by commas. With no winning card, the hand is as dealt."""
    laid = [cards(meld) for meld in melds.split(",") if meld]
    source = source if card else "dealt"
    return {"concealed": cards(concealed), "melds": laid, "card": card, "source": source}


def scored(called="", **fields):
    body = {"called": called.split() if isinstance(called, str) else called, **fields}
    return score(msgspec.json.decode(msgspec.json.encode(body), type=ChanScoreRequest))


def seated(players=4, /, stake=1_000, stacks=None, score_only=False, **rules):
    """Each brings 100 points, unless `stacks` says otherwise. No fee, unless the rules do."""
    sitting = Sitting(CHAN, dict.fromkeys((*PLAYERS, "em"), WALLET))
    rules = {name: rule for name, rule in ({"fees": []} | rules).items() if rule is not None}
    sitting.post("open", game="chan", stake=stake, score_only=score_only, rules=rules)
    for player in PLAYERS[:players]:
        buy_in = None if score_only else (stacks or {}).get(player, 100 * stake)
        sitting.post("join", player=player, buy_in=buy_in)
    return sitting


def claim(sitting, player, held, called=None):
    """A reported ù and its call, which is all that is held unless given. Returns the result."""
    sitting.post("u", player=player, cuoc=held.split())
    sitting.post("xuong", player=player, cuoc=(held if called is None else called).split())
    return settle(sitting)


def settle(sitting, **fields):
    return sitting.post("round_result", **fields).result


def reported(*args, **kwargs):
    """A table at which a reported round has just been dealt."""
    sitting = seated(*args, **kwargs)
    sitting.post("deal")
    return sitting


def filled(**held):
    """Whole hands with these cards in them, and far from ù otherwise. The first player deals."""
    hands = {player: cards(text) for player, text in held.items()}
    left = Counter(DECK) - Counter(card for own in hands.values() for card in own)
    for n, own in enumerate(hands.values()):
        spare = [card for card in FILLER if left[card] and card not in own]
        spare += [card for card in spare if left[card] > 1]
        spare = spare[: HAND_SIZE + (n == 0) - len(own)]
        left.subtract(spare)
        own += spare
    return hands


def refereed(rules=None, /, **held):
    sitting = seated(len(held), **(rules or {}))
    sitting.post("deal", hands=filled(**held))
    return sitting


def play(sitting, moves):
    """`"an discard 2m; binh eat 2m 2c"`. Returns the last ruling."""
    for move in moves.split(";"):
        player, kind, *shown = move.split()
        ruling = sitting.post(
            kind, player=player, **dict(zip(("card", "with"), shown, strict=False))
        )
    return ruling


def pot(sitting):
    """In points."""
    return {player: amount // sitting.table.stake for player, amount in sitting.table.pot.items()}
