"""One pass over the log, which checks each link and makes the rows that follow from it.

The play and the journal are replayed at the same time. Even so, the fault that is named is the
first in the log's order.
"""

from collections import deque
from collections.abc import (
    AsyncIterator,
    Awaitable,
    Callable,
    Collection,
    Iterable,
    Iterator,
    Mapping,
)
from contextlib import closing, contextmanager
from typing import Any

from service.audit.earlier_play import EarlierPlay
from service.audit.links import (
    FAULTS,
    AppendLink,
    AuditError,
    Checkpoint,
    EntryLink,
    Link,
    LinkPage,
    RefusalLink,
    fault_at,
    rewritten,
)
from service.audit.money import MoneyReplay, Resumption
from service.audit.play import PlayResult, Snapshots
from service.audit.report import MAX_LISTED, Report, owed_in
from service.audit.table_entries import match_table_entries
from service.audit.workers import PlayWorkers
from service.store.log.scratch import Scratch
from service.store.rows import MoneyRows, PlayRows

# Told how many more links have been dealt with.
Advance = Callable[[int], None]


class Replay:
    def __init__(
        self,
        scratch: Scratch,
        workers: PlayWorkers,
        start: Resumption,
        checkpoints: Collection[Checkpoint],
        *,
        checks_rules: bool,
    ) -> None:
        self._scratch = scratch
        self._workers = workers
        self.money = MoneyReplay(scratch, start, checks_rules=checks_rules)
        self.head = self.money.head
        self._report = Report(0, 0, 0, start.checkpoint, start.head.zone, [], 0)
        self._highest_play_key = 0
        self._checkpoints = sorted(set(checkpoints), reverse=True)
        self._reach(self._report.checkpoint)

    @property
    def highest_key(self) -> int:
        return max(self._highest_play_key, self.money.highest_key)

    def follow_in_order(self, pages: Iterable[LinkPage[Any]]) -> Iterator[PlayRows | MoneyRows]:
        """For a source that can be read only once. Use it within `naming_the_first_fault`."""
        submitted: deque[LinkPage[AppendLink]] = deque()

        def with_records(result: PlayResult) -> PlayRows:
            for row, (_, link) in zip(result.rows.appends, submitted.popleft(), strict=True):
                row.record = bytes(link.record)
            return result.rows

        for page in pages:
            if isinstance(page[0][1], AppendLink):
                submitted.append(page)
                self._workers.submit(page, {})
                yield from map(with_records, self._play_results(wait=not self._workers.has_room))
            else:
                yield from map(with_records, self._remaining_play_results())
                yield self.follow_journal(page)
        yield from map(with_records, self._remaining_play_results())

    async def follow_side_by_side(
        self,
        play_pages: AsyncIterator[tuple[LinkPage[AppendLink], Snapshots]],
        use_play: Callable[[PlayResult], Awaitable[None]],
        journal_steps: AsyncIterator[object],
    ) -> None:
        """The two take turns, since they share a connection. A step should be about a page."""
        has_play = has_journal = True
        journal_fault: Exception | None = None
        while has_play or has_journal or self._workers.is_busy:
            self._workers.leaves_a_core = has_journal
            while has_play and self._workers.has_room:
                if page := await anext(play_pages, None):
                    self._workers.submit(*page)
                has_play = page is not None
            if has_journal:
                try:
                    await anext(journal_steps)
                except StopAsyncIteration:
                    has_journal = False
                except FAULTS as error:
                    has_journal, journal_fault = False, error
            for result in self._play_results(wait=not has_journal):
                await use_play(result)
        if journal_fault:
            with self.naming_the_first_fault():
                raise journal_fault

    def follow_play(self, page: LinkPage[AppendLink], snapshots: Snapshots) -> PlayResult:
        self._workers.submit(page, snapshots)
        [result] = self._remaining_play_results()
        return result

    def follow_journal(self, page: LinkPage[Link]) -> MoneyRows:
        money = self.money
        for line, link in page:
            try:
                if isinstance(link, EntryLink):
                    money.apply(link, line)
                    self._reach(Checkpoint(link.entry, link.hash))
                elif isinstance(link, RefusalLink):
                    money.follow_refusal(link)
            except FAULTS as error:
                raise fault_at(line, link, error) from error
        return money.take_rows()

    @contextmanager
    def naming_the_first_fault(self) -> Iterator[None]:
        """After an error, what was submitted before it is checked first."""
        try:
            yield
        except Exception:
            try:
                for _ in self._remaining_play_results():
                    pass
            finally:
                match_table_entries(self._scratch, {})
            raise

    def finish(self, moved_on: Mapping[str, int] = {}) -> Report:
        missing = match_table_entries(self._scratch, moved_on)
        if self._checkpoints:
            raise AuditError(
                f"the checkpoint is at entry {self._checkpoints[-1].entry}, and the journal ends "
                f"at entry {self.head.entry}, so its end was removed"
            )
        cut_short = f"the journal, which ends at entry {self.head.entry} because it was truncated"
        if self.money.expects_more:
            raise AuditError(f"the rest of the last approval or batch is not in {cut_short}")
        if missing:
            where = f"table {missing.table_id!r}, seq {missing.seq}"
            raise AuditError(f"{where}: its entry is not in {cut_short}")
        if self.head.entry not in [entry for entry, _ in self._report.owed]:
            self._report.owed.append(owed_in(self.head.entry, self.money.books.totals))
        self._report.refusals = self.head.refusals
        self._report.breaches = self.money.breaches
        self._report.breach_count = self.money.breach_count
        return self._report

    def _play_results(self, *, wait: bool) -> Iterator[PlayResult]:
        report = self._report
        for result in self._workers.results(wait=wait):
            if result.fault:
                raise AuditError(result.fault)
            self._scratch.add_expected_entries(result.expected_entries)
            self._highest_play_key = max(self._highest_play_key, result.highest_key)
            report.tables += result.tables
            report.events += result.rows.event_count
            report.differences += result.differences[: MAX_LISTED - len(report.differences)]
            report.difference_count += len(result.differences)
            yield result

    def _remaining_play_results(self) -> Iterator[PlayResult]:
        while self._workers.is_busy:
            yield from self._play_results(wait=True)

    def _reach(self, reached: Checkpoint) -> None:
        self._report.checkpoint = reached
        while self._checkpoints and self._checkpoints[-1].entry == reached.entry:
            if self._checkpoints.pop() != reached:
                raise rewritten(reached)
            self._report.owed.append(owed_in(reached.entry, self.money.books.totals))


@contextmanager
def replaying(
    scratch: Scratch,
    zone: str,
    checkpoints: Collection[Checkpoint] = (),
    *,
    checks_rules: bool,
    resumed: tuple[Resumption, EarlierPlay] | None = None,
) -> Iterator[Replay]:
    start, earlier = resumed or (Resumption.first(zone), None)
    with closing(PlayWorkers(checks_rules=checks_rules, earlier=earlier)) as workers:
        yield Replay(scratch, workers, start, checkpoints, checks_rules=checks_rules)
