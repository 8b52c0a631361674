"""The write path's queries, answered from memory. `test_contract.py` holds each to its SQL."""

from bisect import bisect_left, bisect_right
from operator import attrgetter

from msgspec.structs import replace

from domain.ledger.accounts import TOTALS, no_totals
from service.store.log import facts, journal, streams
from service.store.reads import balances, currencies, funds, players

TWINS = {}
# Those whose callers rely on the order of the rows.
ORDERED = set()

_entry, _seq = attrgetter("entry"), attrgetter("seq")


def twin_of(query, ordered=False):
    def register(twin):
        TWINS[query] = twin
        if ordered:
            ORDERED.add(query)
        return twin

    return register


class Record(dict):
    """Like asyncpg's, it is indexed by name and unpacks to its values."""

    def __iter__(self):
        return iter(self.values())


def _first(rows, column):
    return getattr(rows[0], column) if rows else None


def _last(rows, column):
    return getattr(rows[-1], column) if rows else None


def _through(rows, entry):
    return rows[: bisect_right(rows, entry, key=_entry)]


def _numbered(db, entry):
    return db.rows["entries"][entry - 1]


@twin_of(journal.head)
def head(db):
    return replace(db.head)


@twin_of(journal.status, ordered=True)
def status(db):
    return head(db), db.now(), False


@twin_of(journal.lock_head, ordered=True)
def lock_head(db, known=None):
    batches = db.rows["recent_batches"] if known else []
    start = known and bisect_right(batches, known.length, key=attrgetter("length"))
    return head(db), db.now(), [row.changes for row in batches[start:][: journal.MAX_BATCHES]]


@twin_of(journal.entry_before)
def entry_before(db, moment):
    return bisect_left(db.rows["entries"], moment, key=attrgetter("recorded_at"))


@twin_of(journal.totals_of)
def totals_of(db, codes, through):
    found = {code: no_totals() for code in codes}
    for code in codes:
        for row in _through(db.find("entries", "currency", code), through)[-1:]:
            found[code] = {name: getattr(row, name) for name in TOTALS}
    return found


@twin_of(currencies.terms)
def terms(db):
    fixed = sorted({row.currency: row.decimals for row in db.rows["currencies"]}.items())
    return Record(
        policy=_last(db.rows["policies"], "policy"),
        currencies=[code for code, _ in fixed],
        decimals=[decimals for _, decimals in fixed],
        settled=bool(db.find("entries", "round", 1)),
    )


@twin_of(balances.balances, ordered=True)
def balances_of(db, wanted):
    found = []
    for player, code, through in wanted:
        rows = db.find("balances", "player", player)
        last = next((r for r in reversed(rows) if r.currency == code and r.entry <= through), None)
        parts = {name: getattr(last, name, None) for name in ("wallet", "in_play", "held", "debt")}
        entry, known = min(through, db.head.entry), bool(db.find("players", "player", player))
        found.append(Record(player=player, currency=code, entry=entry, **parts, known=known))
    return found


@twin_of(funds.balances)
def fund_balances(db, wanted, through):
    rows = [row for fund in wanted for row in db.find("fund_balances", "fund", fund)]
    latest = {(row.fund, row.currency): row.balance for row in rows if row.entry <= through}
    return [(*key, balance) for key, balance in latest.items()]


@twin_of(players.accounts)
def accounts(db, wanted):
    return [
        (p, bool(db.find("players", "player", p)), _last(db.find("accounts", "player", p), "state"))
        for p in wanted
    ]


@twin_of(players.statuses_from, ordered=True)
def statuses_from(db, entry):
    return [
        Record(entry=r.entry, player=r.player, state=r.state, hash=_numbered(db, r.entry).hash)
        for r in db.find("accounts", "sets_status", True)
        if r.entry >= entry
    ]


@twin_of(players.folded_ids)
def folded_ids(db, words):
    return {w for w in words if any(row.is_whole for row in db.find("player_words", "word", w))}


@twin_of(players.wallets_of)
def wallets_of(db, wanted):
    return list({(p, row.currency) for p in wanted for row in db.find("players", "player", p)})


@twin_of(players.open_tables_of)
def open_tables_of(db, wanted):
    tables = db.merged.tables
    return [
        Record(player=player, table_id=t)
        for t, player in db.merged.table_players
        if player in wanted and not (tables[t].closed or tables[t].score_only)
    ]


@twin_of(facts.commands)
def commands(db, ids):
    found = []
    for id_ in ids:
        own = [row for row in db.find("entries", "transfer_id", id_) if row.batch_id != id_]
        found += [(row.record, False) for row in [*own, *db.find("entries", "batch_id", id_)[:1]]]
        found += [(row.record, True) for row in db.find("refusals", "transfer_id", id_)]
    return found


@twin_of(facts.entries)
def entries(db, numbers):
    return [
        (
            _numbered(db, n).record,
            _first(db.find("entries", "ends", n), "record"),
            _first(db.find("entries", "undoes", n), "entry"),
        )
        for n in numbers
        if n <= db.head.entry
    ]


@twin_of(facts.tables)
def tables(db, ids):
    found = []
    for table_id in ids:
        rows = db.find("entries", "table_id", table_id)
        away = [row.record for row in rows if row.round is None]
        last_round = max([row.round or 0 for row in rows], default=0)
        found.append((table_id, last_round, away[:1] + away[-1:]))
    return found


@twin_of(facts.rounds, ordered=True)
def rounds(db, wanted):
    tables = {table_id for table_id, _ in wanted}
    rows = [r for t in tables for r in db.find("entries", "table_id", t) if (t, r.round) in wanted]
    return [row.record for row in sorted(rows, key=_entry)]


@twin_of(facts.receipts)
def receipts(db, wanted):
    paid = [row for receipt in wanted for row in db.find("payments", "receipt", receipt)]
    return [(r.receipt, r.entry) for r in paid if not db.find("entries", "undoes", r.entry)]


@twin_of(facts.moved_alone)
def moved_alone(db, wanted, after):
    def total(name, code):
        rows = db.find("moved_alone", "posted_by", name)
        return sum(row.amount for row in rows if row.currency == code and row.entry > after)

    return [(name, code, total(name, code)) for name, code in wanted]


@twin_of(facts.transfers_of)
def transfers_of(db, wanted, after):
    return [
        (player, code, _numbered(db, row.entry).record)
        for player, code in wanted
        for row in db.find("player_transfers", "player", player)
        if row.currency == code and row.entry > after
    ]


@twin_of(facts.entries_of_events)
def entries_of_events(db, wanted):
    return [
        (table_id, row.seq, row.entry)
        for table_id, number, first, last in wanted
        for row in db.find("entries", "table_id", table_id)
        if row.round == number and row.seq and first <= row.seq <= last
    ]


@twin_of(streams.spans, ordered=True)
def spans(db, wanted):
    return [_span(db, *span) if span.table_id in db.merged.tables else None for span in wanted]


def _span(db, table_id, known, first, last):
    saved = [r for r in db.find("snapshots", "table_id", table_id) if known < r.next_seq <= first]
    saved = [r for r in saved if (table_id, r.next_seq) not in db.dropped_snapshots]
    rows, table = db.find("appends", "table_id", table_id), db.merged.tables[table_id]
    start = bisect_left(rows, _last(saved, "next_seq") or known, key=_seq)
    appends = [(r.hash, r.record) for r in rows[start : bisect_right(rows, last, key=_seq)]]
    return streams.StoredTable(table.game, table.opened_by, _last(saved, "state"), appends)


@twin_of(streams.visits)
def visits(db, wanted):
    return {key for key in wanted if key in db.merged.table_players}


@twin_of(streams.latest_versions)
def latest_versions(db, wanted):
    return [
        (table_id, number, row.seq, _appends_through(db, table_id, row.seq)[-1].record)
        for table_id, number in wanted
        for row in [r for r in db.find("rounds", "table_id", table_id) if r.round == number][-1:]
    ]


@twin_of(streams.appends_up_to)
def appends_up_to(db, wanted):
    return [
        (table_id, row.record)
        for table_id, seq, more in wanted
        for row in _appends_through(db, table_id, seq)[-more - 1 :]
    ]


def _appends_through(db, table_id, seq):
    rows = db.find("appends", "table_id", table_id)
    return rows[: bisect_right(rows, seq, key=_seq)]
