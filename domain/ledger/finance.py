"""Deciding the transfers in which finance moves the house's own money."""

from domain.ledger.checks import account_or_new, check_is_cash
from domain.ledger.context import Context
from domain.ledger.entries import Entry
from domain.ledger.funds import declared
from domain.ledger.postings import Posting
from domain.ledger.transfers import Adjustment, Bonus, Opening, OpeningFile, Payout
from domain.refusal import Refusal


def decide_adjustment(adjustment: Adjustment, context: Context) -> Entry:
    """A correction, which no status of the account refuses."""
    account_or_new(context.books, adjustment.player)
    entry = context.entry(
        adjustment,
        adjustment.currency,
        Posting("wallet", adjustment.amount, "adjustment", adjustment.player),
        Posting("adjustments", -adjustment.amount, "adjustment"),
    )
    entry.flags.append("adjustment")
    return context.flag_lookalike(entry, adjustment.player)


def decide_bonus(bonus: Bonus, context: Context) -> Entry:
    account = account_or_new(context.books, bonus.player)
    account.check_not(bonus.player, context.now, "closed", "excluded")
    entry = context.entry(
        bonus,
        bonus.currency,
        Posting("wallet", bonus.amount, "bonus", bonus.player),
        Posting("promotions", -bonus.amount, "bonus"),
    )
    return context.flag_lookalike(entry, bonus.player)


def decide_opening(opening: Opening, context: Context) -> Entry:
    books, player = context.books, opening.player
    if account := books.accounts[player]:
        account.check_not(player, context.now, "closed")
    if not books.wallets[player, opening.currency].is_new:
        raise Refusal(
            "has_history",
            f"{player} already has entries in {opening.currency}, and an opening balance must "
            "come first; post an adjustment instead",
            field="player",
            values={"player": player, "currency": opening.currency},
        )
    entry = context.entry(
        opening,
        opening.currency,
        Posting("wallet", opening.amount, "opening", player),
        Posting("opening", -opening.amount, "opening"),
    )
    if books.has_settled:
        entry.flags.append("late_opening")
    if context.file is not None:
        entry.file = context.file
        entry.approved_by = _posted_file(context.file, context).approved_by
    return context.flag_lookalike(entry, player)


def decide_opening_file(file: OpeningFile, context: Context) -> Entry:
    return context.entry(file, file.currency)


def decide_payout(payout: Payout, context: Context) -> Entry:
    amount = payout.amount
    debit, credit = Posting("fees", -amount, "payout"), Posting("cashier", amount, "payout")
    if payout.to_fund:
        declared(context.books, payout.to_fund, "to_fund")
        credit = Posting("funds", amount, "payout", fund=payout.to_fund)
    else:
        check_is_cash(context.books, payout.currency)
    if payout.from_fund:
        declared(context.books, payout.from_fund, "from_fund")
        debit = Posting("funds", -amount, "payout", fund=payout.from_fund)
    else:
        _check_fees_cover(payout, context)
    return context.entry(payout, payout.currency, debit, credit)


def _check_fees_cover(payout: Payout, context: Context) -> None:
    fees = context.books.totals[payout.currency]["fees"]
    units = context.books.units(payout.currency)
    if payout.amount > fees:
        raise Refusal(
            "insufficient_funds",
            f"the house has {units.show(fees)} in fees, but this needs "
            f"{units.show(payout.amount)}; post a smaller amount with a new id",
            field="amount",
            values={"currency": payout.currency, "available": fees, "needed": payout.amount},
        )


def _posted_file(file_id: str, context: Context) -> Entry:
    entry = context.books.commands[file_id]
    if isinstance(entry, Entry) and entry.waits:
        entry = context.books.ended_by[entry.entry]
    if not (isinstance(entry, Entry) and isinstance(entry.transfer, OpeningFile)):
        raise Refusal(
            "forbidden", f"file {file_id} is not approved; approve it with a key of another name"
        )
    return entry
