"""Opening, sitting down, topping up, leaving and closing."""

from domain.ledger.postings import Posting, Reason
from domain.refusal import Refusal
from domain.table import pot
from domain.table.events import SEATS, Close, Join, Leave, Open, TopUp
from domain.table.facts import Facts
from domain.table.rounds import check_between_rounds, check_seated
from domain.table.ruling import Ruling
from domain.table.state import Seat, Table


def decide_open(table: Table, event: Open, facts: Facts) -> Ruling | None:
    if event.seq != 1:
        raise Refusal("already_open", "the table is open and its rules are locked; open a new one")
    default_fees = type(event.rules)().fees
    if set(event.rules.fees) != set(default_fees) or not event.rules.fee_on_pot:
        return Ruling(flags=["custom_fees"])
    return None


def decide_join(table: Table, event: Join, facts: Facts) -> Ruling:
    player = event.player
    if player in table.seats:
        raise Refusal("already_seated", f"{player} is already seated; use top_up", field="player")
    seat = _free_seat(table, event.seat)
    if table.score_only and event.buy_in is None:
        return Ruling(seat=seat)
    _check_funded(table, "buy_in")
    buy_in = facts.wallet(player) if event.buy_in is None else event.buy_in
    if buy_in < table.kick_level:
        raise Refusal(
            "buy_in_too_low",
            f"{player} brings {buy_in}, and this table needs {table.kick_level} "
            f"({table.rules.kick_multiple} × the stake); deposit or bring more",
            field="buy_in",
        )
    return Ruling(seat=seat, postings=_bring(player, buy_in, "buy_in", facts))


def evolve_join(table: Table, event: Join, ruling: Ruling) -> None:
    if ruling.seat is not None:
        table.seats[event.player] = Seat(ruling.seat, event.seq)
        table.seats = dict(sorted(table.seats.items(), key=lambda item: item[1].number))


def decide_top_up(table: Table, event: TopUp, facts: Facts) -> Ruling:
    _check_funded(table, "amount")
    check_seated(table, event.player)
    if event.player in table.dealt:
        raise Refusal("round_in_progress", f"{event.player} is in a round; top up when it ends")
    return Ruling(postings=_bring(event.player, event.amount, "top_up", facts))


def decide_leave(table: Table, event: Leave, facts: Facts) -> Ruling | None:
    player = event.player
    check_has_joined(table, player, facts)
    if player not in table.seats or player in table.dealt:
        return None
    return Ruling(gone=[player], postings=take_home(table, player, table.seats[player].stack))


def evolve_leave(table: Table, event: Leave, ruling: Ruling | None) -> None:
    if event.player in table.dealt:
        table.seats[event.player].leaving = True


def decide_close(table: Table, event: Close, facts: Facts) -> Ruling:
    check_between_rounds(table)
    postings = pot.give_back(table)
    for player, seat in table.seats.items():
        postings += take_home(table, player, seat.stack)
    return Ruling(gone=list(table.seats), postings=postings)


def evolve_close(table: Table, event: Close, ruling: Ruling) -> None:
    table.closed = True


def check_has_joined(table: Table, player: str, facts: Facts) -> None:
    if player not in table.seats and not facts.has_visited(player):
        raise Refusal(
            "not_seated", f"{player} has never joined this table; check the id", field="player"
        )


def take_home(table: Table, player: str, stack: int, reason: Reason = "cash_out") -> list[Posting]:
    """A score-only stack just vanishes."""
    if table.score_only or not stack:
        return []
    return [Posting("stack", -stack, reason, player), Posting("wallet", stack, reason, player)]


def _bring(player: str, amount: int, reason: Reason, facts: Facts) -> list[Posting]:
    if not amount:
        return []
    if (wallet := facts.wallet(player)) < amount:
        raise Refusal(
            "insufficient_funds",
            f"{player}'s wallet holds {wallet}, less than {amount}; deposit, or bring less",
        )
    return [Posting("wallet", -amount, reason, player), Posting("stack", amount, reason, player)]


def _free_seat(table: Table, asked: int | None) -> int:
    taken = {seat.number for seat in table.seats.values()}
    free = [number for number in range(SEATS) if number not in taken]
    if not free:
        raise Refusal("table_full", f"all {SEATS} seats are taken; someone must leave first")
    if asked in taken:
        raise Refusal("seat_taken", f"seat {asked} is taken; choose from {free}", field="seat")
    return free[0] if asked is None else asked


def _check_funded(table: Table, field: str) -> None:
    if table.score_only:
        raise Refusal(
            "score_only",
            "a score-only table takes no money; join without buy_in, and do not top up",
            field=field,
        )
