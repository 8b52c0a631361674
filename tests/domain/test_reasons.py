"""Over random games, the reasons given for a round account for every payment, and are true."""

from collections import Counter
from random import Random

import pytest

from domain.ledger.postings import net_of, standing
from domain.table.events import Open
from service.simulate.evening import STYLES, Evening


def settlements(style, seed, monkeypatch):
    """Each ruling that settles a round, with the stacks that it was paid from."""
    rules = {"cap_wins": Random(seed).random() < 0.6, "kick_multiple": 1}
    monkeypatch.setitem(STYLES, style, STYLES[style]._replace(house_rules=[rules] * 20))
    bots, found = Evening("t", style, seed, mischief=0.9), []
    host, post = bots.host, bots.host.post

    def watch(kind, /, **fields):
        stacks = {} if issubclass(kind, Open) else host.table.stacks
        ruling = post(kind, **fields)
        if ruling and ruling.result and ruling.working.due and ruling.replaces is None:
            found.append((ruling, stacks))
        return ruling

    host.post = watch
    opening = next(event for event in bots.open() if isinstance(event, Open))
    for _ in range(25):
        bots.round()
    return [(host.game.new_table(opening), ruling, stacks) for ruling, stacks in found]


@pytest.mark.parametrize(
    ("style", "causes"),
    [
        ("chan-reported", {"bao", "short_stack", "cap_wins", "falls_back"}),
        ("capsa", {"short_stack"}),
    ],
)
def test_reasons_lead_from_what_was_due_to_what_was_paid(style, causes, monkeypatch):
    seen = Counter()
    for seed in range(40):
        for table, ruling, stacks in settlements(style, seed, monkeypatch):
            owes = {player: -due for player, due in ruling.working.due.items() if due < 0}
            for reason in STYLES[style].game.reasons(table, ruling):
                seen[reason.cause] += 1
                if reason.cause == "bao":
                    assert ruling.result.outcome == "win"
                    assert owes.get(reason.player, 0) == reason.after
                    continue
                assert owes.get(reason.player, 0) == reason.before != reason.after
                owes[reason.player] = reason.after
                if reason.cause == "short_stack":
                    assert reason.after == stacks[reason.player]
                elif reason.cause == "cap_wins":
                    assert table.rules.cap_wins and reason.after == stacks[ruling.result.claimant]
            lost = net_of(p for p in standing(ruling.postings) if p.reason == "loss")
            assert {player: -amount for player, amount in owes.items() if amount} == lost
    assert set(seen) == causes
