"""Every read, download and page. The names in braces are a history's landmarks."""

# Each of these answers with about as much, however long the history.
READS = (
    "/healthz",
    "/readyz",
    "/metrics",
    "/openapi.json",
    "/v1/checkpoint",
    "/v1/players/{player}/balance",
    "/v1/players/{player}/balance?as_of={time}",
    "/v1/players/{player}/statement?limit=10",
    "/v1/players/{player}/statement?limit=5&from={time}",
    "/v1/players/{player}/stats",
    "/v1/balances",
    "/v1/balances?limit=1000&as_of={time}",
    "/v1/leaderboard",
    "/v1/tables",
    "/v1/tables?status=open",
    "/v1/tables?stale=true",
    "/v1/tables?game=capsa",
    "/v1/tables?player={player}&limit=1",
    "/v1/tables/{table}",
    "/v1/tables/{table}/events",
    "/v1/tables/{table}/rounds",
    "/v1/tables/{table}/rounds/6",
    "/v1/tables/{table}/pot",
    "/v1/entries?after={entry}",
    "/v1/entries?after={entry}&limit=1000",
    "/v1/entries?from={time}",
    "/v1/entries?table={table}",
    "/v1/entries?player={player}&limit=10",
    "/v1/entries?game=capsa",
    "/v1/entries?fee_bps=300",
    "/v1/entries/{entry}",
    "/v1/reports/trial-balance",
    "/v1/reports/trial-balance?as_of={time}",
    "/v1/reports/daily?day={day}",
    "/v1/reports/fees?day={day}",
    "/v1/reports/exceptions",
    "/v1/reports/collusion",
)

DOWNLOADS = tuple(
    f"{address}format={kind}"
    for address in (
        "/v1/entries?",
        "/v1/players/{player}/statement?",
        "/v1/reports/daily?day={day}&",
        "/v1/reports/fees?day={day}&",
        "/v1/reports/exceptions?",
    )
    for kind in ("csv", "xlsx")
)

PAGES = (
    "/",
    "/docs",
    "/search?q=an",
    "/players",
    "/player?id={player}",
    "/tables",
    "/table?id={table}",
    "/events?table={table}",
    "/round?table={table}&n=6",
    "/journal",
    "/entry?n={entry}",
    "/reports/daily",
    "/reports/fees",
    "/reports/exceptions",
    "/reports/collusion",
    "/adjust?player={player}",
    "/reverse?entry=1",
    "/scorekeeper",
    "/scorekeeper/new",
)

# Of a table that has played as many rounds as one request can hold.
LONG_TABLE = (
    "/v1/tables/{table}",
    "/v1/tables/{table}/events?after=5000&limit=1000",
    "/v1/tables/{table}/rounds?limit=1000",
    "/v1/tables/{table}/rounds/150",
    "/v1/tables/{table}/pot",
    "/table?id={table}",
    "/events?table={table}",
)
