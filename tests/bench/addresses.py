"""Every read, download and page. The names in braces are a history's landmarks."""

from domain.ledger.accounts import ACCOUNTS
from service.store.rows import MOVEMENTS


def _each(path, *queries):
    return [f"{path}?{query}".removesuffix("?") for query in queries]


_DAYS = ("day={day}", "from={day}&to={month_on}", "from={first}", "from={day}&currency={rare}")
_CONSOLE_DAYS = ("", "first={day}&last={month_on}", "first={first}&last={last}", "currency={rare}")
_ENTRY_FILTERS = (
    *(f"movement={movement}" for movement in MOVEMENTS),
    *(f"account={account}" for account in ACCOUNTS),
    *("fee_bps=500", "fee_bps={rare_bps}", "fee_bps=77", "game=capsa&fee_bps={rare_bps}"),
    *("game=capsa", "currency={rare}", "game=chan&currency={rare}", "game=capsa&account=pot"),
    *("game=capsa&movement=deposits", "currency={rare}&movement=deposits"),
    *("account=fees&side=debit", "account=cashier&side=credit", "account=stack&side=debit"),
    *("key=2", "key=3", "key=2&currency={rare}", "key=2&movement=deposits", "key=3&game=chan"),
    *("table={table}", "table={long}", "table={long}&movement=deposits"),
    *("player={player}", "player={player}&movement=deposits", "player={player}&game=capsa"),
    *("player={long_player}&movement=deposits", "player={long_player}&game=capsa"),
    *("player={long_player}&game=chan", "player={long_player}&table={long}", "fund=jackpot"),
    *("table={long}&account=fees", "player={long_player}&side=debit"),
)

# Each of these answers with about as much, however long the history.
READS = (
    *("/healthz", "/readyz", "/metrics", "/openapi.json", "/v1/policy", "/v1/keys"),
    *_each("/v1/funds", "", "as_of={time}"),
    *_each("/v1/checkpoint", "", "as_of={time}"),
    *_each("/v1/players", "", "q=an", "q={player}", "status=frozen"),
    "/v1/players/{player}",
    *_each("/v1/players/{player}/balance", "", "as_of={time}"),
    *_each("/v1/balances", "", "limit=1000&as_of={time}", "prefix=dung5", "currency={rare}"),
    *("/v1/tables/{table}", "/v1/tables/{table}/events", "/v1/tables/{table}/rounds"),
    *("/v1/tables/{table}/rounds/6", "/v1/tables/{table}/pot"),
    *_each("/v1/entries", "", "after={entry}", "after={entry}&limit=1000", "from={time}"),
    *("/v1/entries/{entry}", "/v1/entries?transfer=d-{player}", "/v1/transfers/d-{player}"),
    *_each("/v1/transfers", "", "status=pending"),
    *("/v1/reconciliations", "/v1/opening-files", "/v1/statement-layouts"),
    *_each("/v1/reports/trial-balance", "", "as_of={time}"),
    *_each("/v1/reports/general-ledger", *_DAYS),
    *_each("/v1/reports/fees", *_DAYS),
    "/v1/reports/daily?day={day}",
)

# These fill their pages only in a large history, or cover more players or days there.
LISTS = (
    *(
        address
        for player in ("{player}", "{long_player}")
        for address in (
            *_each(f"/v1/players/{player}/stats", "", *_DAYS),
            *_each(
                f"/v1/players/{player}/statement",
                *("", "from={time}", "order=newest_first", "movement=deposits", "movement=pot"),
                *("game=capsa", "table={table}", "table={long}", "limit=1000"),
            ),
            *_each(f"/v1/players/{player}/rounds", "", "limit=1000", "to={day}"),
        )
    ),
    *_each("/v1/leaderboard", "", "by=wins&game=capsa", "from={first}&game=chan", *_DAYS),
    *_each("/v1/leaderboard", "from={day}", "to={day}", "from={second}&to={last}&limit=1000"),
    *_each(
        "/v1/tables",
        *("", "status=open", "status=open&limit=1000", "status=closed", "stale=true", "game=capsa"),
        *("currency={rare}", "currency=EUR", "score_only=true", "player={player}", "prefix=h9"),
        *("opened_by=game-server", "opened_by=nobody", "idle_seconds=30000000"),
        *("idle_seconds=90000000", "status=open&idle_seconds=90000000", "limit=1000"),
        *("idle_seconds=15000000&prefix=hl", "player={long_player}&status=open"),
    ),
    *("/v1/tables/{long}", "/v1/tables/{long}/events?after={long_round}"),
    *_each("/v1/tables/{long}/rounds", "", "order=newest_first", "limit=1000"),
    "/v1/tables/{long}/events?limit=1000",
    *("/v1/tables/{long}/rounds/{long_round}", "/v1/tables/{long}/pot"),
    *_each("/v1/entries", *_ENTRY_FILTERS),
    *_each("/v1/entries", *(f"{f}&order=newest_first&to={{time}}" for f in _ENTRY_FILTERS)),
    *_each("/v1/reports/daily", *_DAYS[1:], "day={day}&active=true", "from={first}&prefix=dung5"),
    *_each("/v1/reports/daily", "from={first}&limit=1000", "day={first}&active=true&prefix=dung"),
    *_each(
        "/v1/reports/exceptions",
        *("", "order=newest_first", "after={entry}", "currency={rare}", "status=reviewed"),
        *("kind=custom_fees", "kind=mismatch", "kind=stale_table", "limit=1000"),
    ),
)

# These go through every round of their days. The summaries reach back three months.
COLLUSION = (
    *_each("/v1/reports/collusion", "", "player={player}", "day={last}", "day={day}"),
    *("/v1/reports/collusion?from={day}&to={month_on}", "/reports/collusion"),
)

DOWNLOADS = tuple(
    f"{address}format={kind}"
    for address in (
        *("/v1/entries?day={day}&", "/v1/entries?from={day}&to={month_on}&"),
        *("/v1/entries?table={long}&", "/v1/balances?", "/v1/balances?as_of={time}&"),
        *("/v1/players/{player}/statement?", "/v1/players/{long_player}/statement?"),
        *("/net/file?player={player}&", "/net/file?player={long_player}&"),
        *("/v1/reports/daily?day={day}&", "/v1/reports/daily?from={first}&"),
        *("/v1/reports/fees?day={day}&", "/v1/reports/fees?", "/v1/reports/exceptions?"),
        *("/v1/reports/trial-balance?", "/v1/reports/general-ledger?"),
    )
    for kind in ("csv", "xlsx")
)
WHOLE_JOURNAL = _each("/v1/entries", "format=csv", "format=xlsx")

PAGES = (
    *("/", "/?currency={rare}", "/docs", "/policy", "/withdrawals", "/approvals"),
    *("/reconcile", "/open-balances", "/scorekeeper", "/scorekeeper/new"),
    *("/scorekeeper/game", "/scorekeeper/manifest.json", "/scorekeeper/worker.js"),
    *("/funds", "/pay-list", "/rescue?table={long}", "/rescue-server", "/name?player={player}"),
    *("/policy/rules", "/policy/currency?currency=VND", "/policy/fund", "/policy/coin"),
    *("/policy/fees?game=chan", "/checkpoint?last={day}", "/send?player={player}"),
    *_each("/charts", "", "step=hour", "step=week", "step=month", "first={first}&currency={rare}"),
    *("/deposit?player={player}", "/withdraw?player={player}", "/limit?player={long_player}"),
    *("/adjust?player={player}", "/reverse?entry=1", "/entry?n={entry}"),
    *_each("/search", "q=an", "q={table}", "q={entry}"),
    *_each("/players", "", "q=an"),
    *_each("/player", "id={player}", "id={long_player}", "id={player}&last={day}"),
    *_each("/rounds", "player={player}", "player={long_player}&last={day}"),
    *_each("/net", "player={player}", "player={long_player}", "player={long_player}&last={day}"),
    *_each("/net", "player={player}&first={last}", "player={long_player}&table={long}"),
    *_each("/tables", "", "status=open", "status=stale", "player={player}"),
    *_each("/table", "id={table}", "id={long}"),
    *_each("/events", "table={table}", "table={long}"),
    *_each("/round", "table={table}&n=6", "table={long}&n={long_round}"),
    *_each("/journal", "", "first={day}&last={day}", *_ENTRY_FILTERS),
    *(
        address
        for report in ("daily", "fees", "exceptions", "general-ledger", "balances")
        for address in _each(f"/reports/{report}", *_CONSOLE_DAYS)
    ),
)

ALL = (*READS, *LISTS, *PAGES, *COLLUSION, *DOWNLOADS, *WHOLE_JOURNAL)

# Of a table that has played as many rounds as one request can hold.
LONG_TABLE = (
    "/v1/tables/{table}",
    "/v1/tables/{table}/events?after=5000&limit=1000",
    "/v1/tables/{table}/rounds?limit=1000",
    "/v1/tables/{table}/rounds/150",
    "/v1/tables/{table}/pot",
    "/v1/tables/{table}/live",
    "/table?id={table}",
    "/events?table={table}",
)
