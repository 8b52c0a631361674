"""Sitting down, topping up, leaving and closing."""

from domain.ledger.postings import Posting, Reason
from domain.refusal import Refusal
from domain.table import pot
from domain.table.events import MAX_POT_SHARES, SEATS, Close, Join, Leave, TopUp
from domain.table.facts import Facts
from domain.table.rounds import check_between_rounds, check_seated
from domain.table.ruling import Ruling
from domain.table.state import Seat, Table


def decide_join(table: Table, event: Join, facts: Facts) -> Ruling:
    player = event.player
    if player in table.seats:
        raise Refusal(
            "already_seated",
            f"{player} is already seated; to add money, post top_up",
            field="player",
        )
    seat = _free_seat(table, event.seat)
    if len(table.pot) >= MAX_POT_SHARES and player not in table.pot:
        raise Refusal(
            "pot_full",
            f"{MAX_POT_SHARES} players have money in the pot, so no new player may join; "
            "wait until it is won, or close the table",
        )
    if table.score_only and event.buy_in is None:
        return Ruling(seat=seat)
    check_funded(table, "buy_in")
    facts.check_may_play(player)
    buy_in = facts.whole_buy_in(table, player) if event.buy_in is None else event.buy_in
    if buy_in < table.kick_level:
        units = facts.units(table.currency)
        raise Refusal(
            "buy_in_too_low",
            f"{player} brings {units.show(buy_in)}, and this table needs "
            f"{units.show(table.kick_level)} ({table.rules.kick_multiple} × the stake); "
            "deposit more, or use a larger buy_in",
            field="buy_in",
        )
    return Ruling(seat=seat, postings=_bring(table, player, buy_in, "buy_in", facts))


def evolve_join(table: Table, event: Join, ruling: Ruling) -> None:
    if ruling.seat is not None:
        table.seats[event.player] = Seat(ruling.seat, event.seq)
        table.seats = dict(sorted(table.seats.items(), key=lambda item: item[1].number))


def decide_top_up(table: Table, event: TopUp, facts: Facts) -> Ruling:
    check_funded(table, "amount")
    check_seated(table, event.player)
    if event.player in table.dealt:
        raise Refusal("round_in_progress", f"{event.player} is in a round; top up when it ends")
    facts.check_may_play(event.player)
    return Ruling(postings=_bring(table, event.player, event.amount, "top_up", facts))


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


def _bring(table: Table, player: str, amount: int, reason: Reason, facts: Facts) -> list[Posting]:
    if not amount:
        return []
    facts.check_buy_in(table, player, amount)
    return [Posting("wallet", -amount, reason, player), Posting("stack", amount, reason, player)]


def _free_seat(table: Table, asked: int | None) -> int:
    taken = {seat.number for seat in table.seats.values()}
    free = [number for number in range(SEATS) if number not in taken]
    if not free:
        raise Refusal("table_full", f"all {SEATS} seats are taken; someone must leave first")
    if asked in taken:
        raise Refusal("seat_taken", f"seat {asked} is taken; choose from {free}", field="seat")
    return free[0] if asked is None else asked


def check_funded(table: Table, field: str) -> None:
    if table.score_only:
        raise Refusal(
            "score_only",
            "a score-only table takes no money; leave out buy_in and pot, and do not top up",
            field=field,
        )
