"""Opening a table, on the room's terms."""

from msgspec.structs import replace

from domain.ledger.checks import check_currency
from domain.ledger.context import Context
from domain.ledger.fees import FeeTier
from domain.ledger.postings import Posting
from domain.refusal import Refusal
from domain.table.events import Open
from domain.table.facts import Facts
from domain.table.ruling import Ruling
from domain.table.seats import check_funded
from domain.table.state import Table


def decide_open(table: Table, event: Open, facts: Facts) -> Ruling | None:
    if event.seq != 1:
        raise Refusal("already_open", "the table is already open; use a new id for a new table")
    if facts.context is not None and not event.score_only:
        _check_policy(event, facts.context)
    ruling = Ruling(postings=_carry_pot(table, event, facts), house_fees=facts.house_fees)
    usual = type(event.rules)().fees if facts.house_fees is None else facts.house_fees
    if set(event.rules.fees) != set(usual) or event.rules.waives_fees:
        ruling.flags = ["custom_fees"]
    return None if ruling == Ruling() else ruling


def with_fees(event: Open, fees: tuple[FeeTier, ...]) -> Open:
    """For an open that names no fees, where the policy has its own."""
    return replace(event, rules=replace(event.rules, fees=fees))


def _check_policy(event: Open, context: Context) -> None:
    books = context.books
    check_currency(books, event.currency)
    if any(tier.bps > books.policy.max_fee_bps for tier in event.rules.fees):
        raise Refusal(
            "against_policy",
            f"the room's policy allows a fee of {books.policy.max_fee_bps / 100:g}% at most; "
            "lower the fee, or ask an admin to raise max_fee_bps",
            field="rules.fees",
        )
    if event.stake > (most := books.policy.max_stake.get(event.currency, event.stake)):
        raise Refusal(
            "against_policy",
            f"the room's policy allows a stake of {books.units(event.currency).show(most)} at "
            "most; lower the stake, or ask an admin to raise max_stake",
            field="stake",
        )


def _carry_pot(table: Table, event: Open, facts: Facts) -> list[Posting]:
    if not (shares := event.carried_pot):
        return []
    check_funded(table, "pot")
    for player, amount in shares.items():
        facts.check_may_play(player)
        facts.check_buy_in(table, player, amount)
    taken = [Posting("wallet", -n, "pot_in", player, "carried") for player, n in shares.items()]
    return [*taken, Posting("pot", sum(shares.values()), "pot_in", None, "carried")]
