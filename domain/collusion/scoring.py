"""How far one player's losses to another lie beyond chance."""

from collections.abc import Iterator, Mapping
from math import log10
from operator import mul
from typing import Annotated

from msgspec import Meta, Struct

from domain.collusion import chance
from domain.collusion.evidence import TWELFTHS, Incident, Pair, Player
from domain.collusion.signs import SEEN_IN, Sign
from domain.table.events import SEATS

# Honest players differ in skill, so a long series does not settle at an even split. This is the
# correlation between two of a pair's rounds, and it allows for a split of about 56 to 44.
SKILL_CORRELATION = 0.015
# A player's record against others is mixed with this many payments, half won and half lost.
PRIOR_PAYMENTS = 100
# No skill explains losing more often than this, so feeding several accounts is no cover.
WORST_HONEST_SHARE = 0.7
# A player's rate of a sign is mixed with this many rounds at the rate of the rest of the room,
PRIOR_ROUNDS = 40
# and that with this many rounds in which it was seen once.
ROOM_PRIOR_ROUNDS = 100
# Nearly every pair has a sign that is a little high by chance, and they should not add up.
SIGN_ALLOWANCE = 1.0
# Of two results that are equally rare by luck, a long run is the more like throwing rounds.
LONG_RUN, LONG_RUN_BONUS = 10, 1.0

_SCORE_OF_CHANCE = [0.0, *(log10(TWELFTHS / twelfths) for twelfths in range(1, TWELFTHS + 1))]
_MOST_FOR_A_LOSS = log10(SEATS)


class Losses(Struct, gc=False):
    """The money that passed between the two."""

    lost: Annotated[int, Meta(description="Rounds in which the loser paid the winner.")]
    won: Annotated[int, Meta(description="Rounds in which the winner paid the loser.")]
    in_a_row: Annotated[int, Meta(description="The length of the least likely run of losses.")]
    score: float


class SignSeen(Struct, gc=False):
    """Something that the loser did, which paid the winner."""

    sign: Sign
    times: int
    otherwise: Annotated[int, Meta(description="The times that it paid only other players.")]
    score: float


class Suspicion(Struct, gc=False):
    loser: str
    winner: str
    score: float
    losses: Losses
    signs: list[SignSeen]
    pair: Pair

    @property
    def amounts(self) -> list[int]:
        """What the loser paid the winner (+) or got from them (-), round by round."""
        return _paid_by(self.loser, self.pair)


def suspicions(
    pair: Pair, players: Mapping[str, Player], room: Player, least: float = 0
) -> Iterator[Suspicion]:
    """Each way round in which the pair scores, `least` or more. `room` is all players added up."""
    first_lost, second_lost = _payments(pair)
    for loser, winner, lost, won in (
        (pair.first, pair.second, first_lost, second_lost),
        (pair.second, pair.first, second_lost, first_lost),
    ):
        signs = _signs(pair, players[loser], room) if pair.incidents else []
        of_signs = sum([sign.score for sign in signs]) if signs else 0
        # Most pairs have too few losses to reach the list, however they fell.
        if lost and of_signs + lost * _MOST_FOR_A_LOSS + LONG_RUN_BONUS >= least:
            losses = _losses(pair, players[loser], players[winner], lost, won)
            if (score := round(losses.score + of_signs, 2)) and score >= least:
                yield Suspicion(loser, winner, score, losses, signs, pair)


def imbalance(pair: Pair) -> float:
    """A quick measure of how one-sided the payments were, to choose whose rounds to replay."""
    payments = _payments(pair)
    return chance.binomial(max(payments), sum(payments), 0.5)


def _payments(pair: Pair) -> tuple[int, int]:
    """How many times the first paid the second, and the second the first."""
    forth = len([amount for amount in pair.amounts if amount > 0])
    return forth, len(pair.amounts) - forth - pair.amounts.count(0)


def _paid_by(loser: str, pair: Pair) -> list[int]:
    return pair.amounts if loser == pair.first else [-amount for amount in pair.amounts]


def _losses(pair: Pair, loser: Player, winner: Player, lost: int, won: int) -> Losses:
    """How often, how much and how many in a row are views of one thing, so the highest counts."""
    amounts = _paid_by(loser.name, pair)
    in_a_row, run_score = _least_likely_run(amounts, pair.chances)
    payments, net = lost + won, sum(amounts)
    score = chance.run_among(run_score, in_a_row, len(amounts)) if in_a_row > 1 else 0.0
    if in_a_row >= LONG_RUN:
        score += LONG_RUN_BONUS
    if lost > won or net > 0:
        share = _expected_share(loser, winner, lost, won)
        excess = net - (2 * share - 1) * sum(map(abs, amounts))
        by_amount = chance.lopsided_sum(excess, sum(map(mul, amounts, amounts)))
        by_count = chance.binomial(lost, payments, share)
        z = chance.clustered(max(by_count, by_amount), payments, SKILL_CORRELATION)
        score = max(score, chance.score_of(z))
    return Losses(lost, won, in_a_row, round(score, 2))


def _least_likely_run(amounts: list[int], chances: bytearray) -> tuple[int, float]:
    """Its length and its score."""
    length = best_length = 0
    score = best_score = 0.0
    for amount, twelfths in zip(amounts, chances, strict=True):
        if amount > 0:
            length += 1
            score += _SCORE_OF_CHANCE[twelfths]
            if score > best_score:
                best_length, best_score = length, score
        else:
            length, score = 0, 0.0
    return best_length, best_score


def _expected_share(loser: Player, winner: Player, lost: int, won: int) -> float:
    """The share of their payments that the loser should make, by how both do against others."""
    weakness = _edge(loser.losses - lost, loser.wins - won)
    strength = _edge(winner.wins - lost, winner.losses - won)
    return min(max(0.5 + weakness + strength, 0.5), WORST_HONEST_SHARE)


def _edge(these: int, those: int) -> float:
    return (these - those) / (2 * (these + those + PRIOR_PAYMENTS))


def _signs(pair: Pair, loser: Player, room: Player) -> list[SignSeen]:
    by_sign: dict[Sign, list[Incident]] = {}
    for incident in pair.incidents:
        if incident.player == loser.name:
            by_sign.setdefault(incident.sign, []).append(incident)
    seen = [_sign(sign, incidents, pair, loser, room) for sign, incidents in by_sign.items()]
    return sorted([sign for sign in seen if sign.times], key=lambda sign: (-sign.score, sign.sign))


def _sign(
    sign: Sign, incidents: list[Incident], pair: Pair, loser: Player, room: Player
) -> SignSeen:
    """Does the loser do it more when the winner is there, and is it then the winner who is paid?"""
    kind, here = SEEN_IN[sign], len(incidents)
    times = len([incident for incident in incidents if incident.paid_the_other])
    share = sum([incident.share for incident in incidents]) / here
    rate_in_room = (room.signs[sign] - loser.signs[sign] + 1) / (
        room.rounds[kind] - loser.rounds[kind] + ROOM_PRIOR_ROUNDS
    )
    more_often = chance.higher_rate(
        # One who was paid less than their share of the time was only sitting by.
        min(here, times / share) if times else 0,
        pair.rounds[kind],
        loser.signs[sign] - here + rate_in_room * PRIOR_ROUNDS,
        loser.rounds[kind] - pair.rounds[kind] + PRIOR_ROUNDS,
    )
    to_the_winner = chance.binomial(times, here, share)
    score = max(0.0, chance.score_of(more_often) + chance.score_of(to_the_winner) - SIGN_ALLOWANCE)
    return SignSeen(sign, times, loser.signs[sign] - times, round(score, 2))
