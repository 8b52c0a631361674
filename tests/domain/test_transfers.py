"""Transfers, their bounds, and reversals."""

from datetime import UTC, datetime

import msgspec
import pytest

from domain.ledger.bounds import check_totals, check_wallets
from domain.ledger.entries import transfer_entry
from domain.ledger.money import MAX_AMOUNT
from domain.ledger.postings import Posting, net_of
from domain.ledger.reversals import (
    check_correctable,
    correction_entry,
    reversal_entry,
    reversal_postings,
    tallies_taken_back,
)
from domain.ledger.transfers import Adjustment, Deposit, Reversal, Transfer, Withdrawal
from domain.table.entries import entry_for
from tests.domain.capsa.given import edge, flat_fee, funded, score_only, tembak
from tests.domain.refused import refused

NOW = datetime(2026, 1, 1, tzinfo=UTC)
NOTHING = dict.fromkeys(("wallet", "stack", "pot", "fees", "cashier", "adjustments"), 0)


def read(**fields):
    body = {"id": "x1", "type": "deposit", "player": "an", "amount": 5} | fields
    return msgspec.json.decode(msgspec.json.encode(body), type=Transfer)


def lines(postings):
    return [(posting.account, posting.player, posting.amount) for posting in postings]


def last_entry(table):
    return entry_for(table.table, *table.log[-1], NOW, "server")


def settled():
    table = funded(flat_fee(500), an=20_000, binh=20_000)
    table.post("showdown", hands=tembak("an", "binh"))
    return table


@pytest.mark.parametrize(
    ("fields", "other_side", "gain"),
    [
        ({"type": "deposit"}, "cashier", 5),
        ({"type": "withdrawal"}, "cashier", -5),
        ({"type": "adjustment", "amount": -5, "reason": "typo"}, "adjustments", -5),
    ],
)
def test_a_transfer_moves_money_between_a_wallet_and_its_other_side(fields, other_side, gain):
    assert lines(read(**fields).postings()) == [("wallet", "an", gain), (other_side, None, -gain)]


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        *(({"amount": amount}, "amount") for amount in (0, -1, "5", 5.0, True, MAX_AMOUNT + 1)),
        *(({"currency": code}, "currency") for code in ("vnd", "VN", "ABCDEFGHI", "VND\n")),
        ({"type": "adjustment"}, "reason"),
        ({"type": "adjustment", "amount": 0, "reason": "none"}, "moves nothing"),
        ({"player": "a/b"}, "player"),
        ({"memo": "hello"}, "memo"),
    ],
)
def test_a_malformed_transfer_is_refused_by_name(fields, named):
    with pytest.raises(msgspec.ValidationError, match=named):
        read(**fields)


def test_a_wallet_may_be_emptied_but_not_overdrawn():
    check_wallets(Withdrawal("x1", "an", 5).postings(), {"an": 5})
    with refused("insufficient_funds", "an's wallet holds 4"):
        check_wallets(Withdrawal("x1", "an", 5).postings(), {"an": 4})


def test_all_the_money_in_the_room_stays_within_what_javascript_reads_exactly():
    totals = NOTHING | {"stack": MAX_AMOUNT - 5, "cashier": -9, "adjustments": 14 - MAX_AMOUNT}
    check_totals(Deposit("x1", "an", 5).postings(), totals)
    with refused("too_much_money"):
        check_totals(Deposit("x1", "an", 6).postings(), totals)


def test_so_do_the_accounts_that_may_go_below_zero():
    totals = NOTHING | {"cashier": MAX_AMOUNT, "adjustments": -MAX_AMOUNT}
    with refused("too_much_money"):
        check_totals(Adjustment("x1", "an", amount=1, reason="gift").postings(), totals)


def test_a_transfers_reversal_is_its_mirror_image_once_only():
    entry = transfer_entry(Deposit("x1", "an", 5), NOW, "desk")
    assert lines(reversal_postings(entry, None)) == [("cashier", None, 5), ("wallet", "an", -5)]
    with refused("already_undone", "undone by entry 9"):
        reversal_postings(entry, undone_by=9)


def test_a_settlements_reversal_puts_wallets_for_stacks_and_adjustments_for_the_pot():
    entry = last_entry(settled())
    entry.postings += [Posting("pot", -40, "pot_award"), Posting("stack", 40, "pot_award", "an")]
    assert lines(reversal_postings(entry, None)) == [
        ("wallet", "binh", 6_000),
        ("wallet", "an", 300),
        ("adjustments", None, 40),
        ("wallet", "an", -6_000),
        ("fees", None, -300),
        ("wallet", "an", -40),
    ]


def test_a_kick_in_the_same_entry_changes_nothing_in_a_reversal():
    table = funded(an=9_000, binh=1_500)
    table.post("showdown", hands=edge("an", "binh"))
    assert net_of(reversal_postings(last_entry(table), None)) == {"an": -1_000, "binh": 1_000}


def test_reversing_an_amended_round_takes_back_the_version_that_stands():
    table = settled()
    table.post("amend_round", round=1, hands=edge("binh", "an"))
    entry = last_entry(table)
    assert entry.flags == ["correction"]
    assert net_of(reversal_postings(entry, None)) == {"an": 1_000, "binh": -950}


def test_an_amended_round_counts_in_stats_once_as_it_now_stands():
    table = settled()
    first = last_entry(table)
    table.post("amend_round", round=1, hands=edge("binh", "an"))
    tallies = first.tallies + correction_entry(last_entry(table), first).tallies
    an = [(t.rounds, t.wins, t.points, t.net) for t in tallies if t.player == "an"]
    assert [sum(column) for column in zip(*an, strict=True)] == [1, 0, -1, -1_000]


def test_a_reversed_round_leaves_its_players_stats():
    tallies = tallies_taken_back(last_entry(settled()))
    assert [(t.player, t.rounds, t.wins, t.points, t.net) for t in tallies] == [
        ("an", -1, -1, -6, -5_700),
        ("binh", -1, 0, 6, 6_000),
    ]


@pytest.mark.parametrize(
    ("kind", "fields"), [("join", {"player": "chi"}), ("delete_round", {"round": 1}), ("close", {})]
)
def test_a_tables_other_entries_cannot_be_reversed(kind, fields):
    table = settled()
    table.post(kind, **fields)
    with refused("not_reversible", kind):
        reversal_postings(last_entry(table), None)


def test_a_reversal_is_final_for_finance_and_for_the_table():
    settlement = last_entry(settled())
    check_correctable(settlement)
    reversal = reversal_entry(Reversal("x1", 3, "collusion"), settlement, None, NOW, "finance")
    with refused("not_reversible"):
        reversal_postings(reversal, None)
    with refused("round_reversed", "finance reversed round 1"):
        check_correctable(reversal)


def test_a_score_only_table_makes_no_entries():
    table = score_only("an", "binh")
    table.post("showdown", hands=tembak("an", "binh"))
    assert last_entry(table) is None
