"""A peer that dropped its work would look fast."""

import json

import pytest

from tests.bench import evenings
from tests.bench.peers.plain import FEE, PAYMENT
from tests.bench.servers import Peer


def play_a_round(database, name):
    played = evenings.recording("chan-reported", 0)
    peer = Peer(database, name, 1)
    try:
        peer.post_all([evenings.many_tables([(b"t1", played.opening, evenings.STEM)])])
        peer.post_all([evenings.one_table(b"t1", played.round(0))])
    finally:
        peer.stop()
    return played.opening + played.round(0)


def column(database, query):
    return [row[0] for row in database.sql(query)]


@pytest.mark.parametrize("name", ["plain", "textbook"])
def test_plain_stores_each_event_and_moves_four_stacks_and_the_fee_account(postgres, name):
    database = postgres.database(migrated=False)
    sent = play_a_round(database, name)
    assert column(database, "select body from events order by seq") == sent
    low, *others, high = column(database, "select amount from stacks order by amount")
    assert (others, high - low) == ([low, low], 4 * PAYMENT - FEE)
    assert column(database, "select amount from fees") == [FEE]


def test_eventsourcing_stores_each_event(postgres):
    pytest.importorskip("eventsourcing", reason="only the bench extra installs it")
    database = postgres.database(migrated=False)
    sent = play_a_round(database, "eventsourcing")
    assert column(database, "select state from stored_events order by originator_version") == sent


def test_the_library_stores_each_event_with_its_ruling(postgres):
    pytest.importorskip("eventsourcing", reason="only the bench extra installs it")
    database = postgres.database(migrated=False)
    sent = play_a_round(database, "library")
    stored = column(database, "select state from stored_events order by originator_version")
    assert [json.loads(state)[0]["seq"] for state in stored] == list(range(1, len(sent) + 1))
    assert json.loads(stored[-1])[1]["result"]["round"] == 1
