"""Amending, deleting and undoing. Each takes back a round's latest version, then adds a new one."""

from typing import cast

from domain.capsa.calculator import check_two_hands
from domain.capsa.events import AmendRound, DeleteRound, Undo
from domain.capsa.play import check_hands_are_for
from domain.capsa.state import CapsaResult, CapsaRuling, CapsaTable, CapsaWorking
from domain.capsa.versions import Version, deleted, enact, scored
from domain.ledger.postings import mirror, standing
from domain.refusal import Refusal
from domain.table.events import Event
from domain.table.facts import Facts
from domain.table.history import HistoryNeeds, visits_needed
from domain.table.rounds import check_between_rounds, check_seated
from domain.table.settle import stacks_after
from domain.table.state import Table


def decide_amend(table: CapsaTable, event: AmendRound, facts: Facts) -> CapsaRuling:
    # With money, other players would mean paying someone who was never dealt in.
    if event.afresh and table.score_only:
        seq, old = _played_version(table, event.round, facts)
        _check_could_have_played(table, event, old)
    else:
        seq, old = _scored_version(table, event.round, facts)
        check_hands_are_for(list(old.result.points), event)
    # By today's seats. Only at a score-only table can someone have gone.
    players = [player for player in table.seats if player in event.hands]
    players += [p for p in old.result.points if p in event.hands and p not in table.seats]
    stacks = stacks_after(table, mirror(old.postings, "correction"))
    return _replace(table, seq, old, scored(table, event.round, event, players, stacks))


def decide_delete(table: CapsaTable, event: DeleteRound, facts: Facts) -> CapsaRuling:
    seq, old = _scored_version(table, event.round, facts)
    return _replace(table, seq, old, deleted(old.result))


def evolve_change(table: CapsaTable, event: AmendRound | DeleteRound, ruling: CapsaRuling) -> None:
    table.last_change = event.seq


def decide_undo(table: CapsaTable, event: Undo, facts: Facts) -> CapsaRuling:
    """The version before the change comes back with its very amounts: nothing is settled anew."""
    check_between_rounds(table)
    if table.last_change is None:
        raise Refusal(
            "nothing_to_undo", "there is no round or correction to undo; post a showdown first"
        )
    change = cast(CapsaRuling, facts.ruling(table.last_change))
    seq, old = _latest_version(table, _version(facts, table.last_change).result.round, facts)
    before = deleted(old.result) if change.replaces is None else _version(facts, change.replaces)
    ruling = _replace(table, seq, old, before)
    ruling.earlier_change = change.earlier_change
    return ruling


def evolve_undo(table: CapsaTable, event: Undo, ruling: CapsaRuling) -> None:
    table.last_change = ruling.earlier_change


def history_needed(table: Table, events: list[Event], facts: Facts) -> HistoryNeeds:
    """The rounds that the events name, and those of as many past changes as they undo."""
    needs = visits_needed(table, events, facts)
    numbers = {event.round for event in events if isinstance(event, AmendRound | DeleteRound)}
    undos = sum(isinstance(event, Undo) for event in events)
    seq = cast(CapsaTable, table).last_change
    while undos and seq is not None:
        if seq not in facts.rulings:
            # Each change may have a deal and a join before it.
            needs.rulings[seq] = 3 * (undos - 1)
            break
        change = cast(CapsaRuling, facts.rulings[seq])
        numbers.add(_version(facts, seq).result.round)
        if change.replaces is not None and change.replaces not in facts.rulings:
            needs.rulings[change.replaces] = 0
        seq, undos = change.earlier_change, undos - 1
    needs.rounds = {n for n in numbers if n <= table.rounds and n not in facts.rounds}
    return needs


def _replace(table: CapsaTable, seq: int, old: Version, new: Version) -> CapsaRuling:
    ruling = enact(table, new, mirror(old.postings, "correction"))
    ruling.replaces = seq
    ruling.replaced_net = old.result.net
    return ruling


def _check_could_have_played(table: CapsaTable, event: AmendRound, old: Version) -> None:
    check_two_hands(event.hands)
    for player in event.hands:
        if player not in old.result.points:
            check_seated(table, player, "hands")


def _played_version(table: CapsaTable, number: int, facts: Facts) -> tuple[int, Version]:
    check_between_rounds(table)
    if number > table.rounds:
        raise Refusal(
            "no_such_round",
            f"there is no round {number}, because the table has played only {table.rounds}; "
            "check the number",
            field="round",
        )
    return _latest_version(table, number, facts)


def _scored_version(table: CapsaTable, number: int, facts: Facts) -> tuple[int, Version]:
    seq, version = _played_version(table, number, facts)
    if version.result.outcome == "deleted":
        raise Refusal(
            "round_deleted",
            f"round {number} was deleted at seq {seq}; post its hands as a new showdown",
            field="round",
        )
    return seq, version


def _latest_version(table: CapsaTable, number: int, facts: Facts) -> tuple[int, Version]:
    seq = facts.latest_version(number)
    version = _version(facts, seq)
    if not table.score_only:
        for player in version.result.points:
            if player not in table.seats:
                raise Refusal(
                    "not_seated",
                    f"{player} played round {number} and is no longer seated; post a join for "
                    "them, or ask finance to reverse the round",
                )
    return seq, version


def _version(facts: Facts, seq: int) -> Version:
    ruling = facts.ruling(seq)
    result, working = cast(CapsaResult, ruling.result), cast(CapsaWorking, ruling.working)
    return Version(standing(ruling.postings), result, working)
