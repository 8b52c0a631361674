"""Typed events, transfers and controls. What is left unset takes the ledger's default.

Generated from the OpenAPI document by `make types`. Do not edit.
"""

from datetime import datetime
from typing import Literal

from msgspec import UNSET, Struct, UnsetType, field


class FeeTier(Struct, kw_only=True):
    from_stake: int
    bps: int


class ChanOverride(Struct, kw_only=True):
    """What a cước is worth at this table. What is left out stays as usual."""

    diem: int | UnsetType | None = UNSET
    dich: int | UnsetType | None = UNSET
    ga: bool | UnsetType | None = UNSET


class ChanRules(Struct, kw_only=True):
    """The house rules, locked at `open`."""

    fees: list[FeeTier] | UnsetType = UNSET
    fee_on_pot: bool | UnsetType = UNSET
    kick_multiple: int | UnsetType = UNSET
    cap_wins: bool | UnsetType = UNSET
    ga: bool | UnsetType = UNSET
    ga_points: int | UnsetType = UNSET
    nuoi_ga: bool | UnsetType = UNSET
    actor_pays: bool | UnsetType = UNSET
    min_points: int | UnsetType = UNSET
    penalty_points: int | UnsetType | None = UNSET
    ga_cuoc_in_full: bool | UnsetType = UNSET
    wide_chi_chi: bool | UnsetType = UNSET
    fee_on_penalties: bool | UnsetType = UNSET
    turn_seconds: int | UnsetType = UNSET
    call_seconds: int | UnsetType = UNSET
    cuoc: dict[str, ChanOverride] | UnsetType = UNSET
    faults: dict[str, Literal["bao", "u_bao", "bo_u", "no_pay"]] | UnsetType = UNSET


class ChanOpen(Struct, kw_only=True, tag="open"):
    """Open a table of Chắn. Always `seq` 1."""

    at: datetime | UnsetType | None = UNSET
    game: Literal["chan"] = "chan"
    stake: int
    currency: str | UnsetType = UNSET
    score_only: bool | UnsetType = UNSET
    rules: ChanRules | UnsetType = UNSET
    pot: dict[str, int] | UnsetType = UNSET


class Join(Struct, kw_only=True, tag="join"):
    """Sit down: by default in the lowest free seat, with the whole wallet."""

    player: str
    seat: int | UnsetType | None = UNSET
    buy_in: int | UnsetType | None = UNSET
    at: datetime | UnsetType | None = UNSET


class TopUp(Struct, kw_only=True, tag="top_up"):
    """Move money from wallet to stack, between the player's rounds."""

    player: str
    amount: int
    at: datetime | UnsetType | None = UNSET


class Leave(Struct, kw_only=True, tag="leave"):
    """Take the stack home: at once, or when the player's round ends."""

    player: str
    at: datetime | UnsetType | None = UNSET


class Close(Struct, kw_only=True, tag="close"):
    """Return the pot and every stack. The table's last event."""

    reason: str | UnsetType | None = UNSET
    at: datetime | UnsetType | None = UNSET


class ChanDeal(Struct, kw_only=True, tag="deal"):
    """Start a round: refereed if `hands` gives the cards, and otherwise reported."""

    players: list[str] | UnsetType | None = UNSET
    dealer: str | UnsetType | None = UNSET
    hands: dict[str, list[str]] | UnsetType | None = UNSET
    noc: list[str] | UnsetType | None = UNSET
    at: datetime | UnsetType | None = UNSET


class Draw(Struct, kw_only=True, tag="draw"):
    """Decline the card at the upper door, and turn one up from the nọc."""

    player: str
    card: str
    at: datetime | UnsetType | None = UNSET


class Eat(Struct, kw_only=True, tag="eat"):
    """Take the card on offer, and lay it `with` one from the hand as a chắn or a cạ."""

    player: str
    card: str
    with_: str = field(name="with")
    at: datetime | UnsetType | None = UNSET


class Discard(Struct, kw_only=True, tag="discard"):
    """Put a card down. After a chíu out of turn, it is returned (trả cửa) to that card's door."""

    player: str
    card: str
    at: datetime | UnsetType | None = UNSET


class Pass(Struct, kw_only=True, tag="pass"):
    """Give up the card at one's own door (dưới)."""

    player: str
    at: datetime | UnsetType | None = UNSET


class Chiu(Struct, kw_only=True, tag="chiu"):
    """Take the card on offer with its three other copies, in or out of turn."""

    player: str
    card: str
    from_: str | UnsetType | None = field(name="from", default=UNSET)
    at: datetime | UnsetType | None = UNSET


class Nhai(Struct, kw_only=True, tag="nhai"):
    """In a reported round: the player declined a card and drew its twin."""

    player: str
    card: str
    run: int | UnsetType = UNSET
    at: datetime | UnsetType | None = UNSET


class Penalty(Struct, kw_only=True, tag="penalty"):
    """A fault that the game server saw."""

    player: str
    fault: str
    at: datetime | UnsetType | None = UNSET


class StopRefereeing(Struct, kw_only=True, tag="stop_refereeing"):
    """Go on as a reported round, keeping the faults and contributions so far."""

    reason: str
    at: datetime | UnsetType | None = UNSET


class ChanHand(Struct, kw_only=True):
    """19 cards, concealed or exposed, and the `card` that wins. For thiên ù, the 20 as `dealt`."""

    concealed: list[str]
    melds: list[list[str]] | UnsetType = UNSET
    card: str | UnsetType | None = UNSET
    source: Literal["dealt", "discard", "other_draw", "own_draw", "returned_to_own_door"]


class U(Struct, kw_only=True, tag="u"):
    """Claim the win: `on` a card shown in a refereed round; by `hand` or `cuoc` if reported."""

    player: str
    on: int | UnsetType | None = UNSET
    hand: ChanHand | UnsetType | None = UNSET
    cuoc: list[str] | UnsetType | None = UNSET
    at: datetime | UnsetType | None = UNSET


class Xuong(Struct, kw_only=True, tag="xuong"):
    """The winner's call. An empty one is xuông."""

    player: str
    cuoc: list[str]
    at: datetime | UnsetType | None = UNSET


class Disconnect(Struct, kw_only=True, tag="disconnect"):
    """Between a player's ù and the call, this makes the call xuông. Otherwise it is only noted."""

    player: str
    at: datetime | UnsetType | None = UNSET


class RoundResult(Struct, kw_only=True, tag="round_result"):
    """Settle the round. If the players' `net` is not what you `expect`, finance is told."""

    expect: dict[str, int] | UnsetType | None = UNSET
    reason: str | UnsetType | None = UNSET
    at: datetime | UnsetType | None = UNSET


class Void(Struct, kw_only=True, tag="void"):
    """Abandon the round in progress."""

    reason: str
    cancel_win: bool | UnsetType = UNSET
    at: datetime | UnsetType | None = UNSET


class CapsaRules(Struct, kw_only=True):
    """The house rules, locked at `open`."""

    fees: list[FeeTier] | UnsetType = UNSET
    fee_on_pot: bool | UnsetType = UNSET
    kick_multiple: int | UnsetType = UNSET
    cap_wins: bool | UnsetType = UNSET
    bonuses: dict[str, dict[str, int | None] | None] | UnsetType = UNSET
    specials: dict[str, int | None] | UnsetType = UNSET
    special_names: dict[str, str] | UnsetType = UNSET
    tembak: Literal["double", "plus_three", "off"] | UnsetType = UNSET
    tembak_semua: bool | UnsetType = UNSET
    tembak_semua_multiplier: int | UnsetType = UNSET
    foul_is_tembak: bool | UnsetType = UNSET
    overall_point: bool | UnsetType = UNSET
    wheel: Literal["lowest", "second_highest"] | UnsetType = UNSET


class CapsaOpen(Struct, kw_only=True, tag="open"):
    """Open a table of Capsa Susun. Always `seq` 1."""

    at: datetime | UnsetType | None = UNSET
    game: Literal["capsa"] = "capsa"
    stake: int
    currency: str | UnsetType = UNSET
    score_only: bool | UnsetType = UNSET
    rules: CapsaRules | UnsetType = UNSET


class CapsaDeal(Struct, kw_only=True, tag="deal"):
    """Start a round, so that those dealt in stay liable even if they leave. Optional."""

    players: list[str] | UnsetType | None = UNSET
    at: datetime | UnsetType | None = UNSET


class CapsaPlaces(Struct, kw_only=True):
    """Each row's place among the players. 1 is strongest, and equal places tie."""

    front: int
    middle: int
    back: int


class CapsaBonus(Struct, kw_only=True):
    """The rows that hold a bonus hand, such as `full_house`."""

    front: str | UnsetType | None = UNSET
    middle: str | UnsetType | None = UNSET
    back: str | UnsetType | None = UNSET


class CapsaHand(Struct, kw_only=True):
    """One of: three rows of cards; `places` and any `bonus`; `foul`; `special` and any `cards`."""

    front: list[str] | UnsetType | None = UNSET
    middle: list[str] | UnsetType | None = UNSET
    back: list[str] | UnsetType | None = UNSET
    places: CapsaPlaces | UnsetType | None = UNSET
    bonus: CapsaBonus | UnsetType | None = UNSET
    foul: bool | UnsetType = UNSET
    special: str | UnsetType | None = UNSET
    cards: list[str] | UnsetType | None = UNSET


class Showdown(Struct, kw_only=True, tag="showdown"):
    """Score and settle one round."""

    hands: dict[str, CapsaHand]
    at: datetime | UnsetType | None = UNSET


class AmendRound(Struct, kw_only=True, tag="amend_round"):
    """Replace a round's hands, for the same players."""

    hands: dict[str, CapsaHand]
    round: int
    afresh: bool | UnsetType = UNSET
    at: datetime | UnsetType | None = UNSET


class DeleteRound(Struct, kw_only=True, tag="delete_round"):
    """Take a round out of the standings. Its number is not used again."""

    round: int
    at: datetime | UnsetType | None = UNSET


class Undo(Struct, kw_only=True, tag="undo"):
    """Take back the latest `showdown`, `amend_round` or `delete_round` not yet undone."""

    at: datetime | UnsetType | None = UNSET


class Deposit(Struct, kw_only=True, tag="deposit"):
    """Money from the cashier into a wallet."""

    id: str
    player: str
    amount: int
    currency: str | UnsetType = UNSET
    reason: str | UnsetType | None = UNSET
    provider: str | UnsetType | None = UNSET
    reference: str | UnsetType | None = UNSET
    at: datetime | UnsetType | None = UNSET


class Withdrawal(Struct, kw_only=True, tag="withdrawal"):
    """Money from a wallet to the cashier. If `pending`, it is held until a confirm or a cancel."""

    id: str
    player: str
    amount: int
    currency: str | UnsetType = UNSET
    reason: str | UnsetType | None = UNSET
    provider: str | UnsetType | None = UNSET
    reference: str | UnsetType | None = UNSET
    at: datetime | UnsetType | None = UNSET
    pending: bool | UnsetType = UNSET


class Confirm(Struct, kw_only=True, tag="confirm"):
    """The bank has paid a pending withdrawal."""

    id: str
    transfer: str
    reference: str | UnsetType | None = UNSET
    reason: str | UnsetType | None = UNSET


class Cancel(Struct, kw_only=True, tag="cancel"):
    """A pending withdrawal goes back to the wallet."""

    id: str
    transfer: str
    reference: str | UnsetType | None = UNSET
    reason: str | UnsetType | None = UNSET


class Adjustment(Struct, kw_only=True, tag="adjustment"):
    """Finance's correction of a wallet, up or down."""

    id: str
    player: str
    amount: int
    currency: str | UnsetType = UNSET
    reason: str
    allow_debt: bool | UnsetType = UNSET


class Bonus(Struct, kw_only=True, tag="bonus"):
    """A gift from the house's promotions."""

    id: str
    player: str
    amount: int
    reason: str
    currency: str | UnsetType = UNSET


class Opening(Struct, kw_only=True, tag="opening"):
    """A balance carried over from another system, as the account's first money."""

    id: str
    player: str
    amount: int
    currency: str | UnsetType = UNSET
    reason: str | UnsetType | None = UNSET


class Payout(Struct, kw_only=True, tag="payout"):
    """The house takes its fees out, to the cashier."""

    id: str
    amount: int
    reason: str
    currency: str | UnsetType = UNSET
    to_fund: str | UnsetType | None = UNSET
    from_fund: str | UnsetType | None = UNSET


class Party(Struct, kw_only=True):
    """A player's wallet, or a fund."""

    player: str | UnsetType | None = UNSET
    fund: str | UnsetType | None = UNSET


class Send(Struct, kw_only=True, tag="send"):
    """Money from a wallet or a fund, to a wallet or a fund."""

    id: str
    from_: Party = field(name="from")
    to: Party
    amount: int
    currency: str | UnsetType = UNSET
    reason: str


class Reversal(Struct, kw_only=True, tag="reversal"):
    """Takes back, once, what one of these names: `entry`, `transfer`, or `table` and `round`."""

    id: str
    entry: int | UnsetType | None = UNSET
    transfer: str | UnsetType | None = UNSET
    table: str | UnsetType | None = UNSET
    round: int | UnsetType | None = UNSET
    reason: str
    allow_debt: bool | UnsetType = UNSET


class OpenAccount(Struct, kw_only=True, tag="open"):
    """Make an account with no money, or open a closed one again."""

    id: str
    player: str
    currency: str | UnsetType = UNSET
    reason: str | UnsetType | None = UNSET


class Freeze(Struct, kw_only=True, tag="freeze"):
    """Stop all money from leaving the player's wallets."""

    id: str
    player: str
    reason: str


class Unfreeze(Struct, kw_only=True, tag="unfreeze"):
    """End a freeze."""

    id: str
    player: str
    reason: str


class Exclude(Struct, kw_only=True, tag="exclude"):
    """Self-exclusion, for good if there is no `until`. It is never shortened."""

    id: str
    player: str
    until: datetime | UnsetType | None = UNSET
    reason: str | UnsetType | None = UNSET


class SetLimit(Struct, kw_only=True, tag="limit"):
    """A tighter limit holds at once, and a looser one after 24 hours. Null is no limit."""

    id: str
    player: str
    kind: Literal["deposit", "loss"]
    period: Literal["day", "month", "week"]
    amount: int | None
    currency: str | UnsetType = UNSET
    reason: str | UnsetType | None = UNSET


class CloseAccount(Struct, kw_only=True, tag="close"):
    """Close an account that holds nothing."""

    id: str
    player: str
    reason: str


class Allow(Struct, kw_only=True, tag="allow"):
    """Let the game keys named `host` bring this much of the player's money to tables."""

    id: str
    player: str
    host: str
    amount: int
    currency: str | UnsetType = UNSET
    expires_at: datetime | UnsetType | None = UNSET
    reason: str | UnsetType | None = UNSET


class Approve(Struct, kw_only=True, tag="approve"):
    """Carry out a transfer that another name posted. It is judged again first."""

    id: str
    transfer: str
    reason: str | UnsetType | None = UNSET


class Reject(Struct, kw_only=True, tag="reject"):
    """Turn down a transfer that awaits approval."""

    id: str
    transfer: str
    reason: str | UnsetType | None = UNSET


class Review(Struct, kw_only=True, tag="review"):
    """Mark an exception that another name caused as dealt with."""

    id: str
    entry: int
    reason: str


class Fund(Struct, kw_only=True):
    """Only finance may pay from a fund that is neither an `issuer` nor the `cashier`'s."""

    issuer: bool | UnsetType = UNSET
    cashier: bool | UnsetType = UNSET
    tax: bool | UnsetType = UNSET


class PolicyChange(Struct, kw_only=True):
    """Each field that is given replaces the policy's own, whole."""

    coins: dict[str, int] | UnsetType | None = UNSET
    fees: dict[str, list[FeeTier]] | UnsetType | None = UNSET
    max_fee_bps: int | UnsetType = UNSET
    max_stake: dict[str, int | None] | UnsetType | None = UNSET
    approval_over: dict[str, int | None] | UnsetType | None = UNSET
    registered_only: bool | UnsetType = UNSET
    funds: dict[str, Fund] | UnsetType | None = UNSET
    no_cash: list[str] | UnsetType | None = UNSET
    gifts: bool | UnsetType = UNSET


class SetPolicy(Struct, kw_only=True, tag="policy"):
    """Change the fields of the policy that are given."""

    id: str
    policy: PolicyChange
    reason: str | UnsetType | None = UNSET
