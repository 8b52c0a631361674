"""What the ledger answers.

Generated from the OpenAPI document by `make types`. Do not edit.
"""

from typing import Any

from msgspec import Struct, field


class CapsaPair(Struct, kw_only=True, omit_defaults=True):
    """Two hands compared. Points go to the first player; negative points to the second."""

    players: list[str]
    points: int
    rows: list[int]
    tembak: str | None
    semua: bool
    overall: int | None = None


class Result(Struct, kw_only=True, omit_defaults=True):
    """It has the fields of every game. Those of another game are None, or empty."""

    round: int
    outcome: str
    net: dict[str, int]
    fee: int
    shortfall: int
    kicked: list[str]
    claimant: str | None = None
    cuoc: list[str] = []
    called: list[str] = []
    auto_call: str | None = None
    points: int | dict[str, int]
    ga: int | None = None
    faults: dict[str, str] | None = None
    pot_award: int | None = None
    mismatch: bool | None = None
    pairs: list[CapsaPair] = []
    fouls: list[str] = []
    specials: dict[str, str] | None = None


class ChanOffer(Struct, kw_only=True, omit_defaults=True):
    """The card on offer, the `seq` that showed it, and the player at whose door it lies."""

    card: str
    seq: int
    door: str


class ChanCards(Struct, kw_only=True, omit_defaults=True):
    concealed: list[str]
    melds: list[list[str]]


class ChanWinner(Struct, kw_only=True, omit_defaults=True):
    """The claim that has priority so far, and the cước that its hand holds."""

    player: str
    cuoc: list[str]


class ChanMoveEvent(Struct, kw_only=True, omit_defaults=True):
    """Ready to post once it has a `seq`. If the deal gave no `noc`, add a draw's `card` too."""

    type: str
    player: str
    card: str | None = None
    with_: str | None = field(name="with", default=None)
    on: int | None = None


class ChanMove(Struct, kw_only=True, omit_defaults=True):
    """A move that the referee would take now, and what it would rule."""

    event: ChanMoveEvent
    fault: str | None = None
    cuoc: list[str] | None = None
    beaten: bool | None = None


class ChanLive(Struct, kw_only=True, omit_defaults=True):
    """A table of Chắn as it stands now. What does not apply is null."""

    next_seq: int
    phase: str | None
    turn: str | None = None
    offer: ChanOffer | None = None
    noc_left: int | None = None
    hands: dict[str, ChanCards] | None = None
    winner: ChanWinner | None = None
    moves: list[ChanMove] = []


class TableReply(Struct, kw_only=True, omit_defaults=True):
    """The table as it stands after the request's last event."""

    table: str
    next_seq: int
    duplicates: int
    pot: int
    stacks: dict[str, int]
    bao: list[str]
    rounds: list[Result]
    entries: list[int]
    live: ChanLive | None = None


class PostingView(Struct, kw_only=True, omit_defaults=True):
    account: str
    amount: int
    reason: str
    player: str | None = None
    table: str | None = None
    cause: str | None = None
    undoing: str | None = None
    fund: str | None = None


class TransferReply(Struct, kw_only=True, omit_defaults=True):
    """What a transfer or a control did."""

    id: str
    entry: int
    duplicate: bool
    currency: str
    postings: list[PostingView]
    status: str
    proposed: list[PostingView] = []
    parts: list["TransferReply"] = []
    refused: list[str] = []


class Balance(Struct, kw_only=True, omit_defaults=True):
    player: str
    currency: str
    wallet: int
    in_play: int
    held: int
    total: int
    entry: int


class FundBalance(Struct, kw_only=True, omit_defaults=True):
    fund: str
    currency: str
    balance: int


class EntryView(Struct, kw_only=True, omit_defaults=True):
    """A dashboard key gets no reasons or providers' details, and of a control only its place."""

    entry: int
    recorded_at: str
    currency: str
    type: str
    posted_by: str
    postings: list[PostingView]
    hash: str
    table: str | None = None
    seq: int | None = None
    game: str | None = None
    round: int | None = None
    fee_bps: int | None = None
    transfer: str | None = None
    reason: str | None = None
    undoes: int | None = None
    flags: list[str] = []
    key: int | None = None
    approved_by: str | None = None
    waits: str | None = None
    ends: int | None = None
    proposed: list[PostingView] = []
    provider: str | None = None
    reference: str | None = None
    at: str | None = None
    control: dict[str, Any] | None = None
    batch: str | None = None
    batch_place: int | None = None
    batch_size: int | None = None
    hidden: bool | None = None


class TableSummary(Struct, kw_only=True, omit_defaults=True):
    table: str
    game: str
    stake: int
    currency: str
    score_only: bool
    status: str
    next_seq: int
    opened_by: str
    opened_at: str
    phase: str | None
    last_event_at: str


class FeeTier(Struct, kw_only=True, omit_defaults=True):
    from_stake: int
    bps: int


class ChanOverride(Struct, kw_only=True, omit_defaults=True):
    """What a cước is worth at this table. What is left out stays as usual."""

    diem: int | None = None
    dich: int | None = None
    ga: bool | None = None


class AnyTableRules(Struct, kw_only=True, omit_defaults=True):
    fees: list[FeeTier]
    fee_on_pot: bool
    kick_multiple: int
    cap_wins: bool
    ga: bool | None = None
    ga_points: int | None = None
    nuoi_ga: bool | None = None
    actor_pays: bool | None = None
    min_points: int | None = None
    penalty_points: int | None = None
    ga_cuoc_in_full: bool | None = None
    wide_chi_chi: bool | None = None
    fee_on_penalties: bool | None = None
    turn_seconds: int | None = None
    call_seconds: int | None = None
    cuoc: dict[str, ChanOverride] | None = None
    faults: dict[str, str] | None = None
    bonuses: dict[str, dict[str, int | None] | None] | None = None
    specials: dict[str, int | None] | None = None
    special_names: dict[str, str] | None = None
    tembak: str | None = None
    tembak_semua: bool | None = None
    tembak_semua_multiplier: int | None = None
    foul_is_tembak: bool | None = None
    overall_point: bool | None = None
    wheel: str | None = None


class SeatView(Struct, kw_only=True, omit_defaults=True):
    seat: int
    player: str
    stack: int
    in_round: bool
    leaving: bool


class TableView(Struct, kw_only=True, omit_defaults=True):
    table: str
    game: str
    stake: int
    currency: str
    score_only: bool
    status: str
    next_seq: int
    opened_by: str
    opened_at: str
    phase: str | None
    rules: AnyTableRules
    fee_bps: int
    seats: list[SeatView]
    stacks: dict[str, int]
    pot: int
    standings: dict[str, int]
    rounds: int
    bao: list[str]
