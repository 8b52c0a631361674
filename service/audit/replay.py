"""One pass over the log, which checks each link and makes the rows that follow from it."""

from collections.abc import Callable, Collection, Iterable, Mapping

from msgspec import Struct

from domain.refusal import Refusal
from service.audit.judge import Judge, RulingDifference
from service.audit.links import (
    AppendLink,
    AuditError,
    Broken,
    Checkpoint,
    EntryLink,
    Link,
    RefusalLink,
)
from service.audit.money import MoneyReplay
from service.audit.play import PlayReplay
from service.projections.chain import GENESIS
from service.projections.stream import Stream
from service.store.rows import MoneyRows, PlayRows
from service.store.scratch import Scratch

# Told how many more links have been dealt with.
Advance = Callable[[int], None]

# What decoding and folding raise on a record that the ledger cannot have written.
_NONSENSE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


class Report(Struct):
    tables: int
    events: int
    refusals: int
    # Of the last entry.
    checkpoint: Checkpoint
    zone: str
    differences: list[RulingDifference]
    difference_count: int


class Replay:
    def __init__(
        self,
        scratch: Scratch,
        zone: str,
        *,
        judging: bool,
        checkpoints: Collection[Checkpoint] = (),
        after_append: Callable[[Stream], None] | None = None,
    ) -> None:
        self._judge = Judge(scratch)
        self._play = PlayReplay(scratch, self._judge if judging else None)
        self._play.after_append = after_append
        self._money = MoneyReplay(scratch, zone)
        self.head = self._money.head
        self._checkpoints = sorted(checkpoints, reverse=True)
        self._reach(Checkpoint(0, GENESIS.hex()))

    def follow(self, links: Iterable[Link]) -> tuple[PlayRows, MoneyRows]:
        """Returns the rows of these links."""
        play, money = self._play, self._money
        play.rows, money.rows = PlayRows(), MoneyRows()
        for link in links:
            try:
                if isinstance(link, AppendLink):
                    play.follow(link)
                elif isinstance(link, EntryLink):
                    money.follow(link)
                    self._reach(Checkpoint(link.entry, link.hash))
                elif isinstance(link, RefusalLink):
                    money.follow_refusal(link)
            except Refusal as refusal:
                raise Broken(link, f"it breaks the ledger's rules: {refusal.detail}") from None
            except _NONSENSE as error:
                raise Broken(link, f"its record cannot be replayed ({error!r})") from error
        return play.rows, money.rows

    def finish(self, moved_on: Mapping[str, int] = {}) -> Report:
        if self._checkpoints:
            raise AuditError(
                f"the checkpoint is at entry {self._checkpoints[-1].entry}, and the journal ends "
                f"at entry {self.head.entry}, so it was cut short"
            )
        self._money.check_nothing_owed(moved_on)
        play, judge = self._play, self._judge
        return Report(
            play.tables,
            play.events,
            self.head.refusals,
            self._reached,
            self.head.zone,
            judge.differences,
            judge.difference_count,
        )

    @property
    def highest_key(self) -> int:
        return max(self._play.highest_key, self._money.highest_key)

    def _reach(self, reached: Checkpoint) -> None:
        self._reached = reached
        while self._checkpoints and self._checkpoints[-1].entry == reached.entry:
            if self._checkpoints.pop() != reached:
                raise AuditError(
                    f"entry {reached.entry}: its hash is {reached.hash}, not the checkpoint's, so "
                    "the history up to it was rewritten, or the checkpoint is another ledger's"
                )
