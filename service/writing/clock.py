"""Telling the time, and refusing to date entries by a clock that cannot be right."""

import time
from datetime import UTC, datetime

import structlog

from domain.refusal import TemporaryFailure
from service import metrics

TOLERANCE_S = 30
# Unlike the monotonic clock, this one goes on while the machine sleeps.
_STEADY_CLOCK = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)

log = structlog.get_logger()


class Clock:
    """This machine's. The write path reads the time nowhere else."""

    def now(self) -> datetime:
        return datetime.now(UTC)

    def steady(self) -> float:
        """Seconds, which no setting of the time changes."""
        return time.clock_gettime(_STEADY_CLOCK)


class ClockCheck:
    """Entries are dated by the database's clock, which every instance shares."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._ahead_of_steady_s = clock.now().timestamp() - clock.steady()
        self._fault: str | None = None
        self._last_entry = datetime.fromtimestamp(0, UTC)

    def check(self, asked: datetime, database_time: datetime, last_entry: datetime) -> None:
        """`asked` is this instance's time just before it asked for the database's."""
        now, steady = self._clock.now(), self._clock.steady()
        apart_s = (database_time - min(max(database_time, asked), now)).total_seconds()
        jump_s = now.timestamp() - steady - self._ahead_of_steady_s
        went_back_s = (self._last_entry - last_entry).total_seconds()
        if went_back_s > TOLERANCE_S > abs((now - last_entry).total_seconds()):
            # The operator has corrected the journal to this very time, so the jump was right.
            self._ahead_of_steady_s, jump_s = self._ahead_of_steady_s + jump_s, 0
        fault, self._last_entry = None, last_entry
        if abs(jump_s) > TOLERANCE_S:
            fault = (
                f"this instance's clock has jumped by {jump_s:+,.0f} s; "
                "correct the clock, or if the new time is correct, "
                "restart the instance"
            )
        elif abs(apart_s) > TOLERANCE_S:
            fault = (
                f"the database's clock differs from this instance's by {apart_s:+,.0f} s; "
                "correct the clock that is wrong"
            )
        elif (last_entry - database_time).total_seconds() > TOLERANCE_S:
            fault = (
                f"the last entry is dated {last_entry:%Y-%m-%d %H:%M:%S} UTC, which is in the "
                "future; check the clocks and, if they are right, run `chan-ledger correct-clock`"
            )
        else:
            # Slow drift, and small corrections of it, are normal.
            self._ahead_of_steady_s += jump_s
        if fault and not self._fault:
            log.error("clock is wrong", cause=fault)
        self._fault = fault
        metrics.CLOCK_OK.set(fault is None)
        self.require_right()

    def note_entry(self, recorded_at: datetime) -> None:
        """This instance has made an entry. A correction may follow before the next check."""
        self._last_entry = recorded_at

    def require_right(self) -> None:
        if self._fault:
            raise TemporaryFailure("clock_wrong", f"no money can move, because {self._fault}")
