"""Transfers, their bounds, and reversals."""

import msgspec
import pytest

from domain.ledger.books import Fetched, MissingFact
from domain.ledger.money import MAX_AMOUNT
from domain.ledger.postings import net_of
from domain.ledger.transfers import Transfer
from tests.domain.capsa.given import edge, flat_fee, funded, score_only, tembak
from tests.domain.ledger import Ledger
from tests.domain.refused import refused


def read(**fields):
    body = {"id": "x1", "type": "deposit", "player": "an", "amount": 5} | fields
    return msgspec.json.decode(msgspec.json.encode(body), type=Transfer)


def lines(entry):
    return [(posting.account, posting.player, posting.amount) for posting in entry.postings]


@pytest.fixture
def ledger():
    ledger = Ledger()
    for player in ("an", "binh"):
        ledger.post("deposit", id=player, player=player, amount=100_000)
    return ledger


def settled(ledger):
    table = funded(flat_fee(500), an=20_000, binh=20_000)
    table.post("showdown", hands=tembak("an", "binh"))
    ledger.follow(table)
    return table


def reverse(ledger, **what):
    return ledger.post("reversal", reason="collusion", **what)


@pytest.mark.parametrize(
    ("kind", "amount", "other_side", "gain"),
    [
        ("deposit", 5, "cashier", 5),
        ("withdrawal", 5, "cashier", -5),
        ("adjustment", -5, "adjustments", -5),
        ("bonus", 5, "promotions", 5),
    ],
)
def test_a_transfer_moves_money_between_a_wallet_and_its_other_side(
    ledger, kind, amount, other_side, gain
):
    entry = ledger.post(kind, player="an", amount=amount, reason="why")
    assert lines(entry) == [("wallet", "an", gain), (other_side, None, -gain)]


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        *(({"amount": amount}, "amount") for amount in (0, -1, "5", 5.0, True, MAX_AMOUNT + 1)),
        *(({"currency": code}, "currency") for code in ("vnd", "V", "ABCDEFGHI", "VND\n")),
        ({"type": "adjustment"}, "reason"),
        ({"type": "adjustment", "amount": 0, "reason": "none"}, "moves nothing"),
        ({"player": "a/b"}, "player"),
        ({"reference": "FT1 "}, "space"),
        ({"memo": "hello"}, "memo"),
    ],
)
def test_a_malformed_transfer_is_refused_by_name(fields, named):
    with pytest.raises(msgspec.ValidationError, match=named):
        read(**fields)


@pytest.mark.parametrize("what", [{}, {"entry": 1, "transfer": "an"}, {"table": "t"}, {"round": 1}])
def test_a_reversal_names_exactly_one_thing(ledger, what):
    with pytest.raises(msgspec.ValidationError, match="give one of"):
        reverse(ledger, **what)


def test_a_wallet_may_be_emptied_but_not_overdrawn(ledger):
    with refused("insufficient_funds", "an's wallet holds 100,000 VND"):
        ledger.post("withdrawal", player="an", amount=100_001)
    ledger.post("withdrawal", player="an", amount=100_000)
    assert ledger.balance("an") == 0


def test_all_the_money_in_the_room_stays_within_what_javascript_reads_exactly():
    ledger = Ledger()
    ledger.books.totals["VND"] |= {"stack": MAX_AMOUNT - 5, "cashier": -9}
    with refused("too_much_money"):
        ledger.post("deposit", player="an", amount=6)
    ledger.post("deposit", player="an", amount=5)


def test_so_do_the_accounts_that_may_go_below_zero():
    ledger = Ledger()
    ledger.books.totals["VND"] |= {"cashier": MAX_AMOUNT, "adjustments": -MAX_AMOUNT}
    with refused("too_much_money"):
        ledger.post("adjustment", player="an", amount=1, reason="gift")


@pytest.mark.parametrize("what", [{"entry": 1}, {"transfer": "an"}])
def test_a_transfers_reversal_is_its_mirror_image_once_only(ledger, what):
    assert lines(reverse(ledger, **what)) == [
        ("cashier", None, 100_000),
        ("wallet", "an", -100_000),
    ]
    with refused("already_undone", "undone by entry 3"):
        reverse(ledger, **what)


def test_a_settlements_reversal_puts_wallets_for_stacks(ledger):
    settled(ledger)
    assert lines(reverse(ledger, table="t", round=1)) == [
        ("wallet", "binh", 6_000),
        ("wallet", "an", 300),
        ("wallet", "an", -6_000),
        ("fees", None, -300),
    ]


def test_a_kick_in_the_same_entry_changes_nothing_in_a_reversal(ledger):
    table = funded(an=9_000, binh=1_500)
    table.post("showdown", hands=edge("an", "binh"))
    ledger.follow(table)
    assert net_of(reverse(ledger, table="t", round=1).postings) == {"an": -1_000, "binh": 1_000}


def test_an_amended_round_counts_once_and_is_reversed_as_it_now_stands(ledger):
    table = settled(ledger)
    table.post("amend_round", round=1, hands=edge("binh", "an"))
    assert ledger.follow(table).flags == ["correction"]
    tallies = [tally for entry in ledger.entries for tally in entry.tallies]
    an = [(t.rounds, t.wins, t.points, t.net) for t in tallies if t.player == "an"]
    assert [sum(column) for column in zip(*an, strict=True)] == [1, 0, -1, -1_000]
    assert net_of(reverse(ledger, table="t", round=1).postings) == {"an": 1_000, "binh": -950}


def test_a_reversed_round_leaves_its_players_stats(ledger):
    settled(ledger)
    tallies = reverse(ledger, table="t", round=1).tallies
    assert [(t.player, t.rounds, t.wins, t.points, t.net) for t in tallies] == [
        ("an", -1, -1, -6, -5_700),
        ("binh", -1, 0, 6, 6_000),
    ]


@pytest.mark.parametrize(
    ("kind", "fields"), [("join", {"player": "chi"}), ("delete_round", {"round": 1}), ("close", {})]
)
def test_a_tables_other_entries_cannot_be_reversed(ledger, kind, fields):
    table = settled(ledger)
    table.post(kind, **fields)
    with refused("not_reversible", kind):
        reverse(ledger, entry=ledger.follow(table).entry)


def test_a_reversal_is_final_for_finance_and_for_the_table(ledger):
    table = settled(ledger)
    reversal = reverse(ledger, table="t", round=1)
    with refused("not_reversible"):
        reverse(ledger, entry=reversal.entry)
    table.post("delete_round", round=1)
    with refused("round_reversed", "finance reversed round 1"):
        ledger.follow(table)


def test_a_score_only_table_makes_no_entries(ledger):
    table = score_only("an", "binh")
    table.post("showdown", hands=tembak("an", "binh"))
    assert ledger.follow(table) is None


def test_a_wallet_that_was_not_fetched_is_missed_before_the_books_change():
    ledger = Ledger()
    ledger.books.wallets = Fetched()

    with pytest.raises(MissingFact):
        ledger.post("bonus", player="an", amount=5, reason="Welcome")
    assert (ledger.entries, ledger.total("wallet")) == ([], 0)
