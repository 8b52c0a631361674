"""The columns of each download, and the rows that fill them."""

from collections.abc import AsyncIterator
from functools import partial
from operator import attrgetter

from service.api.calls import Call
from service.api.spreadsheets.sheet import Kind, Row, Sheet
from service.queries import balances, journal, statements
from service.queries.balances import BalanceQuery
from service.queries.journal import EntriesQuery
from service.queries.ranges import as_it_stands, every_page
from service.queries.reports import days as day_reports
from service.queries.reports import findings
from service.queries.reports.days import DailyQuery, FeesQuery, Figures
from service.queries.reports.findings import ExceptionsQuery
from service.queries.statements import StatementQuery

_KINDS: dict[Kind, tuple[str, ...]] = {
    "count": ("entry", "round", "seq", "undoes", "bps", "fee_bps", "through"),
    "money": ("amount", "balance", "wallet", "in_play", *Figures.__struct_fields__),
    "time": ("recorded_at",),
    "day": ("day", "from", "to"),
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names}


def _columns(names: str) -> dict[str, Kind]:
    """They are named as the same fields are in JSON."""
    return {name: _KIND_OF.get(name, "text") for name in names.split()}


def statement_sheet(call: Call, player: str, query: StatementQuery) -> Sheet:
    of_line = (
        "entry recorded_at account reason amount balance wallet in_play"
        " cause undoing table game round seq transfer note"
    )

    async def batches() -> AsyncIterator[list[Row]]:
        whose, values = (player, query.currency), attrgetter(*of_line.split())
        read = partial(statements.statement, call.database, player)
        async for listed in every_page(read, await as_it_stands(call.database, query)):
            yield [whose + values(line) for line in listed.items]

    return Sheet("Statement", _columns(f"player currency {of_line}"), batches())


def journal_sheet(call: Call, query: EntriesQuery) -> Sheet:
    """A row for each posting. An entry that has none, such as a draw's, still has a row."""
    leading = "entry recorded_at currency type"
    of_posting = "account player amount reason cause undoing"
    trailing = "table game round seq fee_bps transfer undoes posted_by hash"

    async def batches() -> AsyncIterator[list[Row]]:
        start, middle, end = (attrgetter(*s.split()) for s in (leading, of_posting, trailing))
        no_posting = [(None,) * len(of_posting.split())]
        read = partial(journal.entries, call.database, call.caller)
        async for listed in every_page(read, await as_it_stands(call.database, query)):
            rows = []
            for entry in listed.items:
                before = start(entry)
                after = (*end(entry), " ".join(entry.flags) or None, entry.reason)
                postings = list(map(middle, entry.postings)) or no_posting
                rows += [before + posting + after for posting in postings]
            yield rows

    return Sheet("Journal", _columns(f"{leading} {of_posting} {trailing} flags note"), batches())


def trial_balance_sheet(call: Call, query: BalanceQuery) -> Sheet:
    async def batches() -> AsyncIterator[list[Row]]:
        trial = await balances.trial_balance(call.database, query)
        lines = [*trial.accounts.items(), ("total", trial.total)]
        yield [(account, trial.currency, balance, trial.entry) for account, balance in lines]

    return Sheet("Trial balance", _columns("account currency balance entry"), batches())


def daily_sheet(call: Call, query: DailyQuery) -> Sheet:
    """The total has a `scope` of its own, since any name for it could also be a player's."""
    figures = Figures.__struct_fields__

    async def batches() -> AsyncIterator[list[Row]]:
        values = attrgetter(*figures)
        async for report in day_reports.whole_daily(call.database, query):
            days = (report.currency, report.from_, report.to, report.through)
            rows = [("player", line.player, *values(line), *days) for line in report.items]
            if report.next is None:
                rows.append(("total", None, *values(report.total), *days))
            yield rows

    names = f"scope player {' '.join(figures)} currency from to through"
    return Sheet("Daily", _columns(names), batches())


def fees_sheet(call: Call, query: FeesQuery) -> Sheet:
    async def batches() -> AsyncIterator[list[Row]]:
        async for report in every_page(partial(day_reports.fees, call.database), query):
            yield [(x.day, x.game, x.bps, report.currency, x.fees) for x in report.items]

    return Sheet("Fees", _columns("day game bps currency fees"), batches())


def exceptions_sheet(call: Call, query: ExceptionsQuery) -> Sheet:
    names = (
        "kind recorded_at entry table game round seq player currency amount fee_bps"
        " transfer undoes posted_by reason"
    )

    async def batches() -> AsyncIterator[list[Row]]:
        values = attrgetter(*names.split())
        read = partial(findings.findings, call.database)
        async for listed in every_page(read, await as_it_stands(call.database, query)):
            yield list(map(values, listed.items))

    return Sheet("Exceptions", _columns(names), batches())
