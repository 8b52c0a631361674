"""A database in memory. It keeps each commit's rows as they came, under their fields' names."""

import asyncio
from collections import defaultdict
from datetime import UTC, datetime
from itertools import compress
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import astuple, replace

from service.projections.chain import GENESIS
from service.store.connection import Conflict
from service.store.rows import Head, MoneyRows, PlayRows


def empty_head():
    return Head(0, 0, GENESIS, datetime.fromtimestamp(0, UTC), "Asia/Ho_Chi_Minh", 0)


def _filled(struct):
    """The names and values of the few fields that are not empty."""
    values = astuple(struct)
    return list(compress(zip(struct.__struct_fields__, values, strict=True), values))


class Commit(NamedTuple):
    play: PlayRows
    money: MoneyRows | None = None
    head: Head | None = None


class MemoryDatabase:
    def __init__(self, now, commits=()):
        self.now = now
        self.journal_lock = asyncio.Lock()
        # Goes up when every session is lost.
        self.restarts = 0
        # If it is a list, it gets each query and commit with its outcome.
        self.trace = None
        self._load(commits)

    def restore(self, commit_count):
        self.restarts += 1
        self._load(self.commits[:commit_count])

    def find(self, name, column, value):
        """The rows that have this value, in the order in which they were stored."""
        if column not in self._indexes[name]:
            self._indexes[name][column] = defaultdict(list)
            self._index(name, column, self.rows[name])
        return self._indexes[name][column].get(value, [])

    def last_append(self, table_id):
        return (self.find("appends", "table_id", table_id) or [None])[-1]

    def commit(self, commit, expected=None):
        """`expected` is the hash that the journal must still end with."""
        conflicts = expected not in (None, self.head.hash) or self._forks_a_table(commit.play)
        if commit.head is not None:
            commit = commit._replace(head=replace(commit.head))
        if self.trace is not None:
            self.trace.append((Commit, (commit, expected), conflicts))
        if conflicts:
            raise Conflict
        self._store(commit)

    def _forks_a_table(self, play):
        for table_id, chain in play.chain_ends.items():
            if getattr(self.last_append(table_id), "hash", None) != chain:
                return True
        return any((row.table_id, row.seq) in self._append_keys for row in play.appends)

    def _load(self, commits):
        self.commits = []
        self.head = empty_head()
        self.rows = defaultdict(list)
        # For `tables` and `table_players`, whose rows are updated.
        self.merged = PlayRows()
        self._indexes = defaultdict(dict)
        self._append_keys = set()
        # What compaction has done. A restored database has had none.
        self.last_packs, self.dropped_snapshots = {}, set()
        for commit in commits:
            self._store(commit)

    def _store(self, commit):
        play, money, head = commit
        self.commits.append(commit)
        self.head = head or self.head
        self._append_keys.update((row.table_id, row.seq) for row in play.appends)
        for row in play.tables.values():
            self.merged.add_table(replace(row))
        for key, net in play.table_players.items():
            self.merged.add_player(key, net)
        for name, rows in _filled(play) + (_filled(money) if money else []):
            if type(rows) is list:
                self.rows[name] += rows
                for column in self._indexes[name]:
                    self._index(name, column, rows)

    def _index(self, name, column, rows):
        index, value_of = self._indexes[name][column], attrgetter(column)
        for row in rows:
            index[value_of(row)].append(row)
