"""What must hold after any run, but for the controls, which `controls.py` checks."""

from collections import Counter, defaultdict
from datetime import timedelta
from itertools import islice, pairwise
from operator import add
from zoneinfo import ZoneInfo

from msgspec import convert
from msgspec.structs import asdict, replace

from domain.ledger.books import Books
from domain.table.events import Open
from service.contract.replies import posting_views
from service.projections.background.catalogue import PROJECTIONS
from service.projections.background.projection import Booked
from service.projections.background.source import project
from service.projections.chain import link
from service.projections.inline.journal_chain import Journal
from service.projections.inline.stream import Stream
from service.projections.records import codec, decode_entry, decode_refusal
from service.store.background import Rows
from service.store.log.streams import StoredTable
from service.store.rows import MoneyRows, PlayRows
from service.writing.restrictions import Restricting
from tests.simulation.database import empty_head
from tests.simulation.people import COIN
from tests.simulation.world import Clock

# These follow from who was running and when, and not from the log.
NOT_DERIVED = {"chain_ends", "currencies", "recent_batches"}
# They leave the id free, or say that something else has it.
NOT_FINAL = {"forbidden", "invalid_request", "id_conflict", "rejected"}


class Log:
    """The stored records, decoded, with the tables and rows that a replay of them gives."""

    def __init__(self, database):
        self.entries = [decode_entry(row.record) for row in database.rows["entries"]]
        self.play, self.streams = PlayRows(), {}
        # By table and `seq`: the event, the stacks after it, and the number of its commit.
        self.events = {}
        # By table and `seq`: the entry that the event calls for.
        self.called_for = {}
        for number, commit in enumerate(database.commits):
            for row in commit.play.appends:
                self._replay(database.merged.tables[row.table_id], row, number)

    def _replay(self, table, row, commit):
        if row.table_id not in self.streams:
            stored = StoredTable(table.game, table.opened_by, None, [(row.hash, row.record)])
            self.streams[row.table_id] = Stream.at_start_of(row.table_id, stored)
        stream = self.streams[row.table_id]
        append = codec(stream.game).append.decode(row.record)
        for event in append.events:
            place = stream.id, event.seq
            assert event.seq == stream.table.next_seq, f"{place} is out of sequence"
            if (ruling := append.rulings.get(event.seq)) is None:
                stream.game.evolve(stream.table, event, None)
            elif entry := stream.apply(append, event, ruling, self.play):
                self.called_for[place] = entry
            self.events[place] = event, stream.table.stacks, commit
        stream.seal(append, row.record, self.play)
        assert stream.hash == row.hash, f"the chain of {stream.id} breaks at {row.seq}"


def check_events_are_there_once(world, log):
    entries = {(entry.table, entry.seq): entry for entry in log.entries if entry.seq}
    assert len(entries) == sum(bool(entry.seq) for entry in log.entries), "an event paid twice"
    assert entries.keys() == log.called_for.keys(), "the journal and the tables disagree"
    first_answers = Counter()
    for caller, request, outcome, sent_at, *_ in world.answers:
        if type(request) is not tuple:
            continue
        table_id, events = request
        places = [(table_id, event["seq"]) for event in events]
        if isinstance(outcome, Exception):
            was_stored = _are_stored(log, table_id, events) and log.events[places[-1]][2] < sent_at
            assert not was_stored or outcome.code == "forbidden", f"a retry was refused: {request}"
            if next_seq := outcome.next_seq:
                following = log.events.get((table_id, next_seq))
                assert next_seq == 1 or (table_id, next_seq - 1) in log.events, "a wrong next_seq"
                assert following is None or following[2] >= sent_at, "a stale next_seq"
            continue
        assert _are_stored(log, table_id, events), f"acknowledged, and not there: {request}"
        assert (outcome.next_seq - 1, outcome.stacks) == (places[-1][1], log.events[places[-1]][1])
        assert outcome.entries == [entries[place].entry for place in places if place in entries]
        assert caller.role in ("finance", "admin") or caller.name == log.streams[table_id].opened_by
        first_answers.update(places[outcome.duplicates :])
    assert max(first_answers.values()) == 1, "an event was acknowledged as new twice"


def _are_stored(log, table_id, events):
    for sent in events:
        if (table_id, sent["seq"]) not in log.events:
            return False
        stored = log.events[table_id, sent["seq"]][0]
        if sent["type"] != stored.type:
            return False
        sent = convert(sent, type(stored))
        # An open may have been given the house's fees.
        if stored != (replace(sent, rules=stored.rules) if isinstance(sent, Open) else sent):
            return False
    return True


def check_commands_are_there_once(world, log):
    by_id = defaultdict(list)
    for entry in log.entries:
        if entry.command:
            for command_id in {entry.command.id, entry.batch} - {None}:
                by_id[command_id].append(entry)
    refused = Counter(row.transfer_id for row in world.database.rows["refusals"])
    for command_id in sorted(by_id.keys() | refused):
        firsts = [entry for entry in by_id.get(command_id, ()) if command_id in entry.new_ids]
        assert len(firsts) + refused[command_id] == 1, f"{command_id} was decided twice"
    for name in ("ends", "undoes"):
        named = [getattr(entry, name) for entry in log.entries if getattr(entry, name)]
        assert len(named) == len(set(named)), f"more than one entry {name} another"
    for caller, command, outcome, *_ in world.answers:
        if type(command) is tuple:
            continue
        if isinstance(outcome, Exception):
            assert outcome.code in NOT_FINAL or refused[command.id], f"{command} may yet be paid"
            continue
        assert caller.role != "dashboard"
        assert command.id in world.logged or not isinstance(command, Restricting)
        found = [(e.entry, e.command, e.posted_by, posting_views(e)) for e in by_id[command.id]]
        answers = outcome.parts or [outcome]
        asked = getattr(command, "transfers", [command] * len(answers))
        for part, answer in zip(asked, answers, strict=True):
            acknowledged = answer.entry, part, caller.name, answer.postings
            assert acknowledged in found, f"acknowledged, and not there: {command}"


def check_batches_are_whole(world, log):
    """Each is posted in one commit, and waits, is approved and is undone all together."""
    undone = {entry.undoes for entry in log.entries}
    for commit in filter(lambda commit: commit.money, world.database.commits):
        entries = (log.entries[row.entry - 1] for row in commit.money.entries)
        for first in filter(lambda entry: entry.part, entries):
            whole = [first, *islice(entries, first.part.count - 1)]
            places = [replace(first.part, place=n + 1) for n in range(first.part.count)]
            assert [entry.part for entry in whole] == places, f"{first.batch} is not whole"
            fates = {(e.recorded_at, e.waits, e.approved_by, e.entry in undone) for e in whole}
            assert len(fates) == 1, f"the parts of {first.batch} went different ways"


def check_money_is_conserved(world, log):
    held = Counter()
    for entry in log.entries:
        changes = Counter()
        for posting in entry.postings:
            table_id = entry.table if posting.account in ("stack", "pot") else None
            owner = posting.player or posting.fund
            changes[posting.account, table_id, owner, entry.currency] += posting.amount
        assert changes.total() == 0, f"entry {entry.entry} does not balance"
        held.update(changes)
        for place, change in changes.items():
            may_owe = place[0] == "wallet" and getattr(entry.transfer, "allow_debt", False)
            may_owe |= place == ("funds", None, "shop", COIN)
            is_covered = place[0] in ("wallet", "stack", "pot", "held", "funds")
            if change < 0 and is_covered and not may_owe:
                assert held[place] >= 0, f"entry {entry.entry} overdraws {place}"
    on_tables = Counter()
    for table_id, stream in log.streams.items():
        if not (table := stream.table).score_only:
            on_tables["pot", table_id, None, table.currency] = sum(table.pot.values())
            for player, stack in table.stacks.items():
                on_tables["stack", table_id, player, table.currency] = stack
    assert on_tables == Counter({place: amount for place, amount in held.items() if place[1]})


def check_entries_are_dated_in_order(world, log):
    times = [entry.recorded_at for entry in log.entries if not entry.continues_batch]
    assert times == sorted(set(times))
    assert times[-1] < Clock(world).now() + timedelta(minutes=1), "a wrong clock dated an entry"


def check_projections_equal_a_rebuild(world, log):
    database, money = world.database, MoneyRows()
    journal = Journal(empty_head(), Books.empty())
    records = [((row.entry, 0), row) for row in database.rows["entries"]]
    records += [((row.after_entry, row.number), row) for row in database.rows["refusals"]]
    for (_, is_refusal), row in sorted(records, key=lambda record: record[0]):
        if is_refusal:
            journal.follow_refusal(decode_refusal(row.record), row.record, money)
        else:
            chain = link(journal.head.hash, row.record)
            journal.apply(log.entries[row.entry - 1], row.record, chain, money)
    assert journal.head == database.head
    waiting = {}
    for commit in filter(lambda commit: commit.money, database.commits):
        waiting |= commit.money.waiting
        for number in commit.money.ended_waits:
            del waiting[number]
    updated = {"tables": database.merged.tables, "table_players": database.merged.table_players}
    stored = database.rows | updated | {"waiting": waiting, "ended_waits": []}
    for name, rebuilt in (asdict(log.play) | asdict(money)).items():
        if name not in NOT_DERIVED and (rebuilt or stored.get(name)):
            assert stored[name] == rebuilt, f"{name} is not what a rebuild gives"


def check_background_projections_equal_a_rebuild(world, log):
    """However the runner's pages fall."""
    zone = ZoneInfo(world.database.head.zone)
    booked = [Booked.of(entry, zone) for entry in log.entries]
    cuts, paged = sorted(world.rng.choices(range(len(booked)), k=20)), Rows()
    for start, end in pairwise([0, *cuts, len(booked)]):
        for table, rows in project(booked[start:end], PROJECTIONS, Rows()).items():
            for key, values in rows.items():
                paged[table][key] = [*map(add, paged[table][key], values)] if table.sums else values
    assert paged == project(booked, PROJECTIONS, Rows())


CHECKS = [
    check_events_are_there_once,
    check_commands_are_there_once,
    check_batches_are_whole,
    check_money_is_conserved,
    check_entries_are_dated_in_order,
    check_projections_equal_a_rebuild,
    check_background_projections_equal_a_rebuild,
]
