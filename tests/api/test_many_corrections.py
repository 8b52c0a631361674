"""A scorekeeper may correct a round any number of times, and no read holds them all."""

import pytest
from msgspec import to_builtins

from domain.capsa.events import Showdown
from service.queries.rounds import LATEST_VERSIONS, MAX_VERSIONS
from service.simulate.evening import Evening
from tests.browser.given import signed_in
from tests.client import numbered, ok, unique

ROUNDS = MAX_VERSIONS // LATEST_VERSIONS + 2
CORRECTIONS = LATEST_VERSIONS + 4


def corrected(api, rounds, score_only):
    table = unique("table")
    evening = Evening(table, "capsa", 0, mischief=0, score_only=score_only)
    recorded = evening.open() + [event for _ in range(rounds) for event in evening.round()]
    next_seq = api.play(table, recorded)[-1]["next_seq"]
    hands = [to_builtins(event.hands) for event in recorded if isinstance(event, Showdown)]
    amends = [
        {"type": "amend_round", "round": number, "hands": hands[(number + n) % rounds]}
        for number in range(1, rounds + 1)
        for n in range(CORRECTIONS)
    ]
    return table, ok(api.events(table, numbered(amends, next_seq)))["next_seq"]


@pytest.fixture(scope="module")
def long_sheet(shared):
    return corrected(shared.api, ROUNDS, score_only=True)[0]


@pytest.mark.parametrize("order", ["oldest_first", "newest_first"])
def test_a_page_of_much_corrected_rounds_ends_early_and_misses_none(api, long_sheet, order):
    path = f"/v1/tables/{long_sheet}/rounds"
    first = api.read(path, order=order)
    rounds = first["items"] + api.read(path, cursor=first["next"])["items"]
    assert sum(len(each["versions"]) for each in first["items"]) <= MAX_VERSIONS
    numbers = [each["round"] for each in rounds]
    assert numbers == sorted(range(1, ROUNDS + 1), reverse=order == "newest_first")
    assert {len(each["versions"]) for each in rounds} == {LATEST_VERSIONS + 1}


def test_a_round_shows_its_first_version_and_its_latest(shared, api):
    table, next_seq = corrected(api, 2, score_only=False)
    undoing = [{"type": "undo"}] * (CORRECTIONS - 1)
    last = ok(api.events(table, numbered(undoing, next_seq)))["next_seq"] - 1
    shown = api.read(f"/v1/tables/{table}/rounds/2")
    seqs = [version["seq"] for version in shown["versions"]]
    assert seqs[0] < 10 and seqs[1:] == list(range(last - LATEST_VERSIONS + 1, last + 1))
    assert len(seqs) + shown["omitted_versions"] == 2 * CORRECTIONS
    entries = [entry["seq"] for entry in shown["entries"]]
    assert (len(entries), entries[0], entries[-1]) == (2 * LATEST_VERSIONS, seqs[0], last)
    page = signed_in(shared).get(f"/round?table={table}&n=2").text
    assert f"Version {2 * CORRECTIONS}:" in page and "Version 2:" not in page
