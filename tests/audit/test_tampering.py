"""What `verify` catches in a real database, and in an export of it."""

import pytest

from service.audit.links import AuditError, Checkpoint
from tests.audit.history import (
    AN,
    contents,
    edit_record,
    export,
    rebuild,
    tamper,
    verify,
    verify_export,
)

TABLE = "table_id = 'bàn-1'"


def swap(table, column, first, second, where="true"):
    """Two rows trade their records, each with its own hash."""
    return f"""
        update {table} t set record = o.record, hash = o.hash
        from (select * from {table} where {where}) o
        where t.{where.replace("true", "hash is not null")}
          and (t.{column}, o.{column}) in (({first}, {second}), ({second}, {first}))
    """


POSTINGS = (
    '{"account":"wallet","amount":500000,"reason":"deposit","player":"Ân"}',
    '{"account":"cashier","amount":-500000,"reason":"deposit"}',
)
BOTH = ",".join(POSTINGS)
BROKEN_BYTES = {
    "the start of": "substring(record for 20)",
    "one bit of": """set_bit(record, 8 * length(record) - 1,
        1 - get_bit(record, 8 * length(record) - 1))""",
    "bytes after": "record || record",
}

DAMAGE = {
    "an edited event": (
        edit_record("appends", f"{TABLE} and seq = 6", "mất điện", "gian lận"),
        "table 'bàn-1', seq 6: it does not match its hash",
    ),
    "an edited open": (
        edit_record("appends", f"{TABLE} and seq = 1", '"stake":1000', '"stake":10'),
        "table 'bàn-1', seq 1: it does not match its hash",
    ),
    "an edited event that no entry seals yet": (
        edit_record("appends", f"{TABLE} and seq = 10", "admin", "other"),
        "table 'bàn-1', seq 10: it does not match its hash",
    ),
    "a removed event": (
        f"delete from appends where {TABLE} and seq = 5",
        "table 'bàn-1', seq 6: seq 5 should come here",
    ),
    "a table's last events removed": (
        f"delete from appends where {TABLE} and seq >= 9",
        "entry 9: the log has no seq 9 of table 'bàn-1'",
    ),
    "a whole table removed": (
        f"delete from appends where {TABLE}",
        "entry 3: the log has no seq 2 of table 'bàn-1'",
    ),
    "reordered events": (
        swap("appends", "seq", 2, 3, TABLE),
        "table 'bàn-1', seq 2: it does not match its hash",
    ),
    "a table given another name": (
        """with taken as (delete from appends where table_id = 'score' returning *)
           insert into appends select 'stolen', seq, next_seq, appended_at, hash, record
           from taken""",
        "table 'stolen', seq 1: its record belongs to table 'score'",
    ),
    "an edited entry": (
        edit_record("entries", "entry = 2", "admin", "other"),
        "entry 2: it does not match its hash",
    ),
    **{
        f"{damage} {kind}": (
            f"""update entries set record = {value}
                where entry = (select min(entry) from entries where {which})""",
            r"entry \d+: it does not match its hash",
        )
        for damage, value in BROKEN_BYTES.items()
        for kind, which in [("JSON", "entry = 3"), ("a frame", "get_byte(record, 0) <> 123")]
    },
    "an edited hash": (
        "update entries set hash = sha256(hash) where entry = 4",
        "entry 4: it does not match its hash",
    ),
    "a removed entry": ("delete from entries where entry = 4", "entry 5: entry 4 should come here"),
    "the journal cut short of a table's entry": (
        """with gone as (delete from entries where entry > 6)
           delete from refusals where after_entry > 6""",
        "table 'bàn-1', seq 7: its entry is not in the journal, which ends at entry 6",
    ),
    "reordered entries": (swap("entries", "entry", 1, 2), "entry 1: it does not match its hash"),
    "an edited posting": (
        edit_record("entries", "entry = 1", "500000", "900000"),
        "entry 1: it does not match its hash",
    ),
    "a removed posting": (
        edit_record("entries", "entry = 1", BOTH, POSTINGS[0]),
        "entry 1: it does not match its hash",
    ),
    "reordered postings": (
        edit_record("entries", "entry = 1", BOTH, ",".join(reversed(POSTINGS))),
        "entry 1: it does not match its hash",
    ),
    "an edited refusal": (
        edit_record("refusals", "number = 1", "too-much", "too-late"),
        "refused transfer 1: it does not match its hash",
    ),
    "a removed refusal": (
        "delete from refusals where number = 1",
        "entry 3: it does not match its hash",
    ),
}

DOCTORING = {
    "a wallet": (
        f"update balances set wallet = wallet + 1 where player = '{AN}' and entry = 1",
        f"balances, player '{AN}', currency 'VND', entry 1: wallet is 500001, and should be 500000",
    ),
    "a balance from the future": (
        f"insert into balances values (1000000, 7, 0, 'VND', '{AN}')",
        f"balances, player '{AN}', currency 'VND', entry 1000000: nothing in the log explains",
    ),
    "a statement's line": (
        f"delete from balances where player = '{AN}' and entry = 3",
        f"balances, player '{AN}', currency 'VND', entry 3: the row is missing",
    ),
    "the list of players": ("insert into players values ('ma', 'VND')", "players, player 'ma'"),
    "a day's sums": (
        f"update player_days set deposits = 5 where player = '{AN}' and game = ''",
        f"player_days, player '{AN}'.*: deposits is 5, and should be 1500000",
    ),
    "a day that never was": (
        "insert into fee_days values ('VND', '2001-01-01', 'chan', 500, 9)",
        "fee_days, currency 'VND', day 2001-01-01.*: nothing in the log explains",
    ),
    "the fees": ("update fee_days set fees = fees - 0.5", r"fee_days.*: fees is .*\.5"),
    "a count of cước": ("update player_counts set count = 99", "player_counts.*: count is 99"),
    "a table's owner": (
        f"update tables set opened_by = 'other' where {TABLE}",
        "tables, table_id 'bàn-1': opened_by is .other., and should be .admin.",
    ),
    "the standings": ("update table_players set banked = 1", "table_players.*: banked is 1"),
    "a stack": (
        "update snapshots set state = decode(replace(encode(state, 'escape'), "
        """'"stack":', '"stack":1'), 'escape') where table_id = 'capsa'""",
        "snapshots, table_id 'capsa', next_seq .*: state.table.seats.capsa-p..stack is 1",
    ),
    "a round": (
        f"delete from rounds where {TABLE} and seq = 8",
        "rounds.*seq 8: the row is missing",
    ),
    "the pot": ("update pot_moves set move = '\\xff'", "pot_moves.*: move is"),
    "the journal's head": ("update journal_head set entry = 3", "journal_head: entry is 3"),
    "rollups that would count twice": (
        "update projections set entry = entry / 2 where name = 'days'",
        "player_days.*: deposits is",
    ),
    "rollups that would skip entries": (
        "update projections set entry = entry + 1 where name = 'days'",
        "projections, name 'days': entry is",
    ),
    "lost progress": ("delete from projections", "projections.*: the row is missing"),
    "the leaderboard": ("update standings set wins = wins + 1", "standings.*: wins is"),
    "the journal's index": (
        "update posting_groups set entries = ~entries",
        "posting_groups.*: entries is",
    ),
    "a posting of the views": (
        "update entry_facts set amounts[1] = 7",
        "entry_facts, entry 1: amounts",
    ),
    "a series": ("update activity set fees = 1", "activity.*: fees is 1"),
    "a lost head": ("delete from journal_head", "journal_head: the row is missing"),
}


def test_a_sound_ledger_verifies_online_and_from_its_export(original):
    [(events,)] = original.database.sql("select sum(next_seq - seq) from appends")
    report = verify(original.database, original.checkpoint, Checkpoint(0, "0" * 64))
    assert (report.tables, report.events, report.refusals) == (5, events, 3)
    assert (report.checkpoint, report.differences) == (original.checkpoint, [])
    assert verify_export(original.export, original.checkpoint, Checkpoint(0, "0" * 64)) == report


def test_an_empty_ledger_verifies(database):
    assert verify(database).checkpoint == (0, "0" * 64)
    assert verify_export(export(database)).events == 0


@pytest.mark.parametrize(("statement", "named"), DAMAGE.values(), ids=DAMAGE)
def test_damage_to_the_log_is_named_and_is_never_rebuilt_on(ledger, statement, named):
    tamper(ledger, statement)
    with pytest.raises(AuditError, match=f"^{named}"):
        verify(ledger)
    with pytest.raises(AuditError, match=named):
        verify_export(export(ledger))
    with pytest.raises(AuditError, match=f"^{named}"):
        rebuild(ledger)


@pytest.mark.parametrize(("statement", "named"), DOCTORING.values(), ids=DOCTORING)
def test_a_doctored_projection_is_named_and_a_rebuild_mends_it(original, ledger, statement, named):
    ledger.sql(statement)
    with pytest.raises(AuditError, match=f"^{named}.*chan-ledger rebuild"):
        verify(ledger)
    rebuild(ledger)
    assert contents(ledger) == contents(original.database)


@pytest.mark.parametrize(
    ("statement", "named"),
    [
        (
            "update entries set fees = fees + 5, cashier = cashier - 5 where entry = 2",
            "entries, entry 2: fees is 5, and should be 0",
        ),
        (
            "update refusals set transfer_id = 'x' where number = 1",
            "refusals, number 1: transfer_id",
        ),
        (f"update appends set next_seq = 99 where {TABLE} and seq = 10", "appends.*next_seq is 99"),
    ],
)
def test_a_doctored_column_of_the_log_is_named_and_left_out_of_the_export(
    original, ledger, statement, named
):
    tamper(ledger, statement)
    with pytest.raises(AuditError, match=f"^{named}.*import it into an empty database"):
        verify(ledger)
    assert export(ledger) == original.export


@pytest.mark.parametrize("removed", [0, 1])
def test_a_rebuild_keeps_the_evidence_that_unsealed_play_was_removed(ledger, removed):
    tamper(ledger, f"delete from appends where table_id = 'score' and seq > {removed}")
    with pytest.raises(AuditError, match=r"table 'score' lacks seq .* the log's end was removed"):
        rebuild(ledger)


def test_only_a_checkpoint_shows_a_chain_that_was_cut_short_with_its_head(original, ledger):
    last = original.checkpoint.entry
    tamper(ledger, f"delete from entries where entry = {last}")
    with pytest.raises(AuditError, match=f"journal_head: entry is {last}"):
        verify(ledger)
    with pytest.raises(AuditError, match=f"ends at entry {last - 1}, and its head is at {last}"):
        rebuild(ledger)
    ledger.sql("delete from journal_head")
    rebuild(ledger)
    assert verify(ledger).checkpoint.entry == last - 1
    cut_short = f"the checkpoint is at entry {last}, and the journal ends at entry {last - 1}"
    with pytest.raises(AuditError, match=cut_short):
        verify(ledger, original.checkpoint)
    with pytest.raises(AuditError, match=cut_short):
        verify_export(export(ledger), original.checkpoint)
