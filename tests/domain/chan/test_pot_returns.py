"""A reversed round leaves nobody short, and each contribution to the pot comes back once."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from domain.ledger.postings import net_of
from tests.domain.chan.given import CHAN, PLAYERS, WALLET, Sitting
from tests.domain.ledger import Ledger

TAKES_POT, PLAIN = ["chi", "bach_thu"], ["xuong"]


class Evening:
    def __init__(self, players, **terms):
        self.players, self.ledger = players, Ledger()
        self.sitting = Sitting(CHAN, dict.fromkeys(players, WALLET))
        self.standing = {}
        for player in players:
            self.ledger.post("deposit", player=player, amount=WALLET)
        self.post("open", game="chan", stake=20_000, **terms)
        for player in players:
            self.post("join", player=player, buy_in=WALLET // 2)

    def post(self, kind, **fields):
        ruling = self.sitting.post(kind, **fields)
        self.ledger.follow(self.sitting)
        return ruling

    def round(self, winner, ending, nhais):
        self.post("deal")
        for _ in range(nhais):
            self.post("nhai", player=winner, card="2m")
        if ending == "void":
            self.post("void", reason="A power cut")
            return
        if ending != "draw":
            self.post("u", player=winner, cuoc=ending)
            self.post("xuong", player=winner, cuoc=ending)
        result = self.post("round_result").result
        self.standing[result.round] = result

    def reverse(self, number):
        del self.standing[number]
        return self.ledger.post("reversal", table="t", round=number, reason="x")

    def gains(self):
        return {p: self.ledger.books.wallets[p, "VND"].total - WALLET for p in self.players}


def test_everyone_ends_where_they_began():
    evening = Evening(PLAYERS[:3])
    evening.round("an", TAKES_POT, nhais=1)
    assert evening.standing[1].pot_award == 60_000

    evening.reverse(1)

    assert evening.gains() == dict.fromkeys(evening.players, 0)
    assert evening.ledger.total("adjustments") == evening.ledger.total("fees") == 0


def test_earlier_rounds_pot_money_goes_back_to_those_who_put_it_in():
    evening = Evening(PLAYERS[:2], pot={"binh": 4_000})
    evening.round("an", "draw", nhais=1)
    evening.round("an", TAKES_POT, nhais=0)

    reversal = evening.reverse(2)

    earlier = [p for p in reversal.postings if p.reason == "pot_return"]
    assert net_of(earlier) == {"an": 20_000, "binh": 24_000}
    assert evening.gains() == {"an": 0, "binh": 0}


rounds = st.tuples(
    st.sampled_from(PLAYERS[:3]),
    st.sampled_from([TAKES_POT, PLAIN, "draw", "void"]),
    st.integers(0, 2),
)


@settings(max_examples=150)
@given(
    st.lists(rounds | st.integers(0, 9), max_size=14),
    st.integers(0, 14),
    st.randoms(),
    st.booleans(),
)
def test_in_any_order_a_contribution_comes_back_once_and_the_house_never_gains(
    steps, close_at, rng, carried
):
    evening = Evening(PLAYERS[:3], pot={"an": 4_000} if carried else {})
    ledger = evening.ledger

    def reverse(number):
        evening.reverse(number)
        assert ledger.total("adjustments") <= 0

    for step in steps:
        if not isinstance(step, int):
            evening.round(*step)
        elif evening.standing:
            reverse(list(evening.standing)[step % len(evening.standing)])
    for place, number in enumerate(
        [*rng.sample(list(evening.standing), len(evening.standing)), None]
    ):
        if not evening.sitting.table.closed and (place >= close_at or number is None):
            evening.post("close")
            assert ledger.total("adjustments") <= 0
        if number is not None:
            reverse(number)

    # With every round reversed and the table closed, it is as if nobody had played.
    assert evening.gains() == dict.fromkeys(evening.players, 0)
    assert [ledger.total(account) for account in ("adjustments", "fees", "pot")] == [0, 0, 0]
    stats = Counter()
    for entry in ledger.entries:
        stats.update({tally.player: tally.net for tally in entry.tallies})
    assert not any(stats.values())
