"""A Chắn table, and its round in progress."""

from datetime import datetime

from msgspec import Struct

from domain.chan.faults import GRAVEST_FIRST
from domain.chan.mat import Mat
from domain.chan.rules import ChanRules
from domain.chan.rulings import AutoCall, ChanFault
from domain.refusal import Refusal
from domain.table.rounds import no_round
from domain.table.state import Table


class Claimant(Struct, gc=False):
    player: str
    seq: int
    at: datetime | None
    cuoc: list[str]
    on: int | None
    wide_chi_chi: bool
    # Has left or disconnected since claiming.
    absent: bool = False


class Round(Struct, gc=False):
    # None in a reported round.
    mat: Mat | None
    faults: list[ChanFault] = []
    bao: list[str] = []
    late_moves: list[int] = []
    # Everyone who has claimed, and the one with priority.
    claimed: list[str] = []
    winner: Claimant | None = None
    # The call as posted, and why it does not count, if it does not.
    called: list[str] | None = None
    auto_call: AutoCall | None = None

    def note(self, fault: ChanFault) -> None:
        self.faults.append(fault)
        if fault.fault_class == "bao":
            self.bao.append(fault.player)

    def standing_faults(self) -> dict[str, ChanFault]:
        """Each player's gravest, and the earliest within a class."""
        standing: dict[str, ChanFault] = {}
        for fault in self.faults:
            so_far = standing.setdefault(fault.player, fault)
            if GRAVEST_FIRST.index(fault.fault_class) < GRAVEST_FIRST.index(so_far.fault_class):
                standing[fault.player] = fault
        return standing


class ChanTable(Table, kw_only=True):
    rules: ChanRules
    round: Round | None = None
    # These two follow the latest round that was not void. The winner is known by their sitting
    # (its `Seat.since`), so that leaving the table breaks thông.
    ante_due: bool = False
    winner_since: int | None = None
    # A winner whose round was settled before they called. Their call may yet arrive.
    uncalled: str | None = None

    @property
    def phase(self) -> str | None:
        if self.round is None:
            return None
        if self.round.called is not None:
            return "called"
        return "claimed" if self.round.winner else "playing"

    @property
    def is_claimed(self) -> bool:
        return self.round is not None and self.round.winner is not None

    @property
    def bao(self) -> list[str]:
        barred = self.round.bao if self.round else []
        return [player for player in self.dealt if player in barred] if barred else []

    def holds_thong(self, player: str) -> bool:
        return self.seats[player].since == self.winner_since

    def round_of(self, player: str, to_move: bool = False, field: str = "player") -> Round:
        """The round in progress, in which this player must have been dealt."""
        if self.round is None:
            raise no_round()
        if player not in self.dealt:
            raise Refusal(
                "not_in_round",
                f"{player} is not in this round; this round's players are {', '.join(self.dealt)}",
                field=field,
            )
        if to_move and self.round.winner:
            raise Refusal(
                "play_is_over",
                f"{self.round.winner.player} has claimed ù, so play is over; "
                "post the xuong, and then the round_result",
            )
        return self.round

    def fault(self, seq: int, player: str, code: str, earlier: int | None = None) -> ChanFault:
        return ChanFault(seq, player, code, self.rules.class_of(code), earlier)
