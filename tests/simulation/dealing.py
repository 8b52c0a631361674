"""A freeze reaches every instance's tables within five seconds."""

from bisect import bisect_left
from collections import defaultdict
from math import inf

from domain.ledger.controls import Freeze

WITHIN_S = 5


def check_nobody_frozen_is_dealt_in(world, log):
    commits = [(n, c.head.entry) for n, c in enumerate(world.database.commits) if c.head]
    unfreezes, frozen = defaultdict(list), defaultdict(list)
    for entry in log.entries:
        if entry.type == "unfreeze":
            unfreezes[entry.control.player].append(entry.entry)
    for answer in world.answers:
        if isinstance(answer.request, Freeze) and not isinstance(answer.outcome, Exception):
            player, number = answer.request.player, answer.outcome.entry
            until = min([later for later in unfreezes[player] if later > number], default=inf)
            frozen[player].append((answer.answered_s, until))
    for answer in world.answers:
        if type(answer.request) is not tuple or getattr(answer.outcome, "duplicates", 1):
            continue
        table_id, [event, *_] = answer.request
        if event["type"] != "deal" or log.streams[table_id].table.score_only:
            continue
        # A restore may bring a freeze back, and that takes as long to be noticed.
        if any(0 <= answer.sent_s - at < WITHIN_S for at in world.restored_s):
            continue
        _, dealt, commit = log.events[table_id, event["seq"]]
        _, last_entry = commits[bisect_left(commits, (commit + 1,)) - 1]
        for player in dealt:
            for since_s, until in frozen[player]:
                is_known = since_s + WITHIN_S < answer.sent_s and last_entry < until
                assert not is_known, f"{player} was dealt in at {table_id}, seq {event['seq']}"
