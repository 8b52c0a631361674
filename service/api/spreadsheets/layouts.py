"""The columns of each download, and the rows that fill them."""

from collections import Counter
from collections.abc import AsyncIterator, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from operator import attrgetter

from msgspec.json import encode
from msgspec.structs import astuple, replace

from service.api.calls import Call
from service.api.spreadsheets.sheet import Kind, Row, Sheet
from service.queries import balances, journal, player_statement
from service.queries.balances import BalanceQuery, BalancesQuery
from service.queries.journal import EntriesQuery
from service.queries.names import names_of
from service.queries.nets import NetsQuery, nets_of
from service.queries.player_statement import Statement, StatementQuery
from service.queries.ranges import ONE_DAY, as_it_stands, every_page
from service.queries.reports import days as day_reports
from service.queries.reports import findings
from service.queries.reports.days import DailyQuery, DayRange, FeesQuery, Figures
from service.queries.reports.findings import ExceptionsQuery, Finding
from service.queries.reports.general_ledger import general_ledger

_KINDS: dict[Kind, tuple[str, ...]] = {
    "count": (
        "entry",
        "round",
        "seq",
        "undoes",
        "undone_by",
        "bps",
        "fee_bps",
        "through",
        "key",
        "ends",
    ),
    "money": (
        *("amount", "balance", "wallet", "in_play", "net", "expected", "counted", "total"),
        *("held", "debit", "credit", "proposed"),
        *Figures.__struct_fields__,
    ),
    "time": ("recorded_at", "reviewed_at"),
    "day": ("day", "first_day", "last_day"),
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names}


def _columns(names: str) -> dict[str, Kind]:
    """They are named as the same fields are in JSON."""
    return {name: _KIND_OF.get(name, "text") for name in names.split()}


def _row(names: str, **cells: object) -> Row:
    """A row with only these cells filled, such as a total."""
    return tuple(cells.get(name) for name in names.split())


def statement_sheet(call: Call, player: str, query: StatementQuery) -> Sheet:
    """The lines, between a row for the opening balance and a row for the closing one."""
    of_line = (
        "entry recorded_at account reason amount balance wallet in_play"
        " cause undoing table game round seq transfer note"
    )
    names = f"scope player currency {of_line} undone_by held"

    def ends(listed: Statement) -> list[Row]:
        start, end = query.moments(call.ledger.zone)
        now, whose = datetime.now(UTC), {"player": player, "currency": query.currency}
        last = min(end - timedelta(seconds=1), now) if end else now
        rows = [
            _row(names, scope="opening", recorded_at=start, balance=listed.opening, **whose),
            _row(names, scope="closing", recorded_at=last, balance=listed.closing, **whose),
        ]
        return rows[::-1] if query.newest_first else rows

    async def batches() -> AsyncIterator[list[Row]]:
        start, values = ("line", player, query.currency), attrgetter(*of_line.split())
        read, is_first = (
            partial(player_statement.statement, call.database, call.caller, player),
            True,
        )
        async for listed in every_page(read, await as_it_stands(call.database, query)):
            undone = await journal.undone_by(call.database, (x.entry for x in listed.items))
            rows = [
                (*start, *values(line), undone.get(line.entry), line.held) for line in listed.items
            ]
            top, bottom = ends(listed)
            yield [top] * is_first + rows + [bottom] * (listed.next is None)
            is_first = False

    return Sheet("Statement", _columns(names), batches())


def journal_sheet(call: Call, query: EntriesQuery) -> Sheet:
    """A row for each posting. An entry that has none, such as a draw's, still has a row.

    `counted` repeats the amount of each posting that the filters count. What awaits approval has
    its amounts in `proposed`, so that no sum of `amount` counts them.
    """
    leading = "entry recorded_at currency type"
    of_posting = "account player amount reason cause undoing"
    trailing = "table game round seq fee_bps transfer undoes posted_by hash"
    details = "key approved_by waits ends provider reference"
    names = f"{leading} {of_posting} {trailing} flags note undone_by counted {details}"
    names += " proposed control fund batch"

    async def batches() -> AsyncIterator[list[Row]]:
        start, middle, end, detail = (
            attrgetter(*s.split()) for s in (leading, of_posting, trailing, details)
        )
        sums = Counter({query.currency: 0} if query.currency else {})
        read = partial(journal.entries, call.database, call.caller)
        async for listed in every_page(read, await as_it_stands(call.database, query)):
            undone = await journal.undone_by(call.database, (x.entry for x in listed.items))
            rows: list[Row] = []
            last: Row
            for entry in listed.items:
                before, flags = start(entry), " ".join(entry.flags) or None
                after = (*end(entry), flags, entry.reason, undone.get(entry.entry))
                more = detail(entry)
                for posting in entry.postings:
                    counted = posting.amount if query.counts(posting) else None
                    sums[entry.currency] += counted or 0
                    last = (None, None, posting.fund, entry.batch)
                    rows.append((*before, *middle(posting), *after, counted, *more, *last))
                for p in entry.proposed:
                    cells = _row(of_posting, account=p.account, player=p.player, reason=p.reason)
                    last = (p.amount, None, p.fund, entry.batch)
                    rows.append((*before, *cells, *after, None, *more, *last))
                if not (entry.postings or entry.proposed):
                    cells = _row(of_posting, player=getattr(entry.control, "player", None))
                    control = entry.control and encode(entry.control).decode()
                    last = (None, control, None, entry.batch)
                    rows.append((*before, *cells, *after, None, *more, *last))
            yield rows
        if query.total:
            yield [_row(names, type="total", currency=c, counted=n) for c, n in sums.items()]

    return Sheet("Journal", _columns(names), batches())


def trial_balance_sheet(call: Call, query: BalanceQuery) -> Sheet:
    async def batches() -> AsyncIterator[list[Row]]:
        trial = await balances.trial_balance(call.database, query)
        lines = [*trial.accounts.items(), ("total", trial.total)]
        yield [(account, trial.currency, balance, trial.entry) for account, balance in lines]

    return Sheet("Trial balance", _columns("account currency balance entry"), batches())


def balances_sheet(call: Call, query: BalancesQuery) -> Sheet:
    """All as of one entry, so that the total ties to the trial balance at that entry."""
    sums = "wallet in_play held total"
    names = f"scope player name currency {sums} entry"

    async def batches() -> AsyncIterator[list[Row]]:
        through = await call.database.run(partial(balances.last_counted, query=query))
        values, totals = attrgetter(*sums.split()), [0, 0, 0, 0]
        read = partial(balances.many_balances, call.database)
        async for listed in every_page(read, replace(query, through=through)):
            named = await names_of(call.database, call.caller, (x.player for x in listed.items))
            totals = list(map(sum, zip(totals, *map(values, listed.items), strict=True)))
            yield [
                ("player", x.player, named.get(x.player), x.currency, *values(x), through)
                for x in listed.items
            ]
        yield [("total", None, None, query.currency, *totals, through)]

    return Sheet("Balances", _columns(names), batches())


def nets_sheet(call: Call, player: str, query: NetsQuery) -> Sheet:
    of_line = "entry recorded_at type table round net"
    names = f"scope player currency {of_line}"

    async def batches() -> AsyncIterator[list[Row]]:
        values, total = attrgetter(*of_line.split()), 0
        async for listed in every_page(partial(nets_of, call.database, player), query):
            total += sum(line.net for line in listed.items)
            yield [("line", player, query.currency, *values(line)) for line in listed.items]
        yield [_row(names, scope="total", player=player, currency=query.currency, net=total)]

    return Sheet("Net", _columns(names), batches())


def general_ledger_sheet(call: Call, query: DayRange) -> Sheet:
    """The accounts and their total, and then what the room owes and what it is owed."""

    async def batches() -> AsyncIterator[list[Row]]:
        books = await general_ledger(call.database, query)
        lines = list(map(astuple, books.items))
        rows = [
            *(("account", *line) for line in lines),
            ("total", None, *map(sum, zip(*(line[1:] for line in lines), strict=True))),
            ("owed", None, books.owed.opening, None, None, books.owed.closing),
            ("debts", None, books.debts.opening, None, None, books.debts.closing),
        ]
        days = (books.currency, books.from_, books.to - ONE_DAY, books.through)
        yield [(*row, *days) for row in rows]

    names = "scope account opening debit credit closing currency first_day last_day through"
    return Sheet("General ledger", _columns(names), batches())


def daily_sheet(call: Call, query: DailyQuery) -> Sheet:
    """The total has a `scope` of its own, since any name for it could also be a player's.

    It is of all players, so it is called `everyone` where it is not the total of the rows above.
    """
    figures = Figures.__struct_fields__
    scope = "everyone" if query.player or query.prefix or query.active else "total"

    async def batches() -> AsyncIterator[list[Row]]:
        values = attrgetter(*figures)
        async for report in day_reports.whole_daily(call.database, query):
            days = (report.currency, report.from_, report.to - ONE_DAY, report.through)
            rows = [("player", line.player, *values(line), *days) for line in report.items]
            if report.next is None:
                rows.append((scope, None, *values(report.total), *days))
            yield rows

    names = f"scope player {' '.join(figures)} currency first_day last_day through"
    return Sheet("Daily", _columns(names), batches())


def fees_sheet(call: Call, query: FeesQuery) -> Sheet:
    """The total has a column of its own, so that the sum of `fees` is not doubled."""
    names = "scope day game bps currency fees total"

    async def batches() -> AsyncIterator[list[Row]]:
        total = 0
        async for report in every_page(partial(day_reports.fees, call.database), query):
            total += sum(line.fees for line in report.items)
            yield [
                ("line", x.day, x.game, x.bps, query.currency, x.fees, None) for x in report.items
            ]
        yield [_row(names, scope="total", currency=query.currency, total=total)]

    return Sheet("Fees", _columns(names), batches())


def exceptions_sheet(call: Call, query: ExceptionsQuery) -> Sheet:
    """A row for each player whom a finding concerns, or one row if it concerns none."""
    leading = "kind recorded_at entry table game round seq"
    trailing = "fee_bps transfer undoes posted_by reason"
    of_review = "approved_by status reviewed_by reviewed_at review_reason"
    start, end, review = (attrgetter(*s.split()) for s in (leading, trailing, of_review))

    def rows(finding: Finding, undone_by: int | None) -> Iterator[Row]:
        moved = [player for player, net in finding.net.items() if net]
        players = dict.fromkeys(filter(None, [finding.player, *moved, *(finding.expected or ())]))
        for player in players or [""]:
            net = finding.net.get(player, 0) if player else None
            expected = None if finding.expected is None else finding.expected.get(player, 0)
            amount = net
            if finding.kind == "shortfall":
                amount = finding.amount if player == finding.player else None
            elif finding.kind == "stale_withdrawal":
                amount = finding.amount
            whose = (player or None, finding.currency, amount)
            yield (
                *start(finding),
                *whose,
                *end(finding),
                net,
                expected,
                undone_by,
                *review(finding),
                "; ".join(f"{x.reviewed_by}: {x.reason}" for x in finding.reviews[:-1]) or None,
                " / ".join(finding.like) or None,
                encode(finding.approval_over).decode() if finding.approval_over else None,
            )

    async def batches() -> AsyncIterator[list[Row]]:
        read = partial(findings.findings, call.database)
        async for listed in every_page(read, await as_it_stands(call.database, query)):
            undone = await journal.undone_by(call.database, (x.entry for x in listed.items))
            yield [row for x in listed.items for row in rows(x, undone.get(x.entry or 0))]

    names = f"{leading} player currency amount {trailing} net expected undone_by {of_review}"
    names += " earlier_reviews like approval_over"
    return Sheet("Exceptions", _columns(names), batches())
