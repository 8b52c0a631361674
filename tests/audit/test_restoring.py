"""A restored or rebuilt ledger is the same ledger, and one that was stopped is left untouched."""

import io
from urllib.parse import quote

import pytest

from service.audit import restore
from service.audit.links import AuditError
from service.cli.lines import read_lines
from service.settings import SetupError
from service.store.projections import REBUILT
from tests.audit.history import (
    AN,
    BINH,
    ZONE,
    contents,
    export,
    import_into,
    rebuild,
    verify,
)
from tests.client import ok, refused
from tests.rig import wait_until


def every_read(api):
    paths = ["/v1/entries", "/v1/checkpoint", "/v1/tables"]
    middle = quote(api.read("/v1/entries/20")["recorded_at"])
    for currency in ("VND", "MYR"):
        query = f"?currency={currency}"
        paths += [f"/v1/{read}{query}" for read in ("balances", "leaderboard")]
        paths += [f"/v1/reports/trial-balance{query}{when}" for when in ("", f"&as_of={middle}")]
        for held in api.every("/v1/balances", currency=currency):
            reads = ("balance", "statement", "stats")
            paths += [f"/v1/players/{held['player']}/{read}{query}" for read in reads]
    for table in api.every("/v1/tables"):
        reads = ("", "/events", "/rounds", "/rounds/1", "/pot")
        paths += [f"/v1/tables/{table['table']}{read}" for read in reads]
    return {path: api.read(path) for path in paths}


def every_retry(api, requests):
    replies = [api.post(path, content=body) for path, body in requests]
    return [(reply.status_code, reply.json()) for reply in replies]


def carry_on(api):
    """Entry numbers, a live round, and a correction that reaches back before the restore."""
    events = [
        {"seq": 11, "type": "void", "reason": "restored"},
        {"seq": 12, "type": "delete_round", "round": 1},
    ]
    return ok(api.events("bàn-1", events)), api.deposit(BINH, 5, id="next")


def test_a_restored_and_a_rebuilt_ledger_answer_as_the_original_and_carry_on(
    original, postgres, serve
):
    untouched, rebuilt = original.database.copy(), original.database.copy()
    rebuilt.sql(*(f"delete from {projection.name}" for projection in REBUILT))
    rebuild(rebuilt)
    restored = postgres.database(migrated=False)
    import_into(restored, original.export)
    assert contents(restored) == contents(rebuilt) == contents(untouched)
    assert export(restored) == original.export

    answers = []
    for database in (untouched, rebuilt, restored):
        api = serve(database).api
        reads, retries = every_read(api), every_retry(api, original.requests)
        assert api.read("/v1/checkpoint")["hash"] == original.checkpoint.hash
        # The wallet could pay it by now.
        late = api.transfer("withdrawal", id="too-much", player=AN, amount=900_000)
        refused(late, 422, "insufficient_funds")
        table, deposit = carry_on(api)
        answers.append((reads, retries, table, deposit))
        assert deposit["entry"] == original.checkpoint.entry + 3
        verify(database, original.checkpoint)
    assert answers[0] == answers[1] == answers[2]


def test_an_import_goes_only_into_an_empty_ledger(original, ledger):
    with pytest.raises(AuditError, match="this ledger is not empty"):
        import_into(ledger, original.export)
    assert contents(ledger) == contents(original.database)


def test_an_import_that_fails_at_its_last_line_leaves_the_ledger_empty(original, database):
    empty = contents(database)
    with pytest.raises(AuditError, match="no trailer"):
        import_into(database, original.export.rsplit(b"\n", 2)[0])
    assert contents(database) == empty
    assert import_into(database, original.export).checkpoint == original.checkpoint


def test_nothing_of_an_import_can_be_seen_before_it_ends_or_after_it_is_cut_off(original, database):
    empty = contents(database)

    def cut_off_near_the_end():
        for number, line in read_lines(io.BytesIO(original.export)):
            if '"id":"last"' in line:
                assert contents(database) == empty
                database.sql(
                    "select pg_terminate_backend(pid, 5000) from pg_stat_activity "
                    "where datname = current_database() and state = 'idle in transaction'"
                )
            yield number, line

    with pytest.raises(SetupError, match="PostgreSQL"):
        database.run(lambda connection: restore.import_(connection, cut_off_near_the_end()))
    assert contents(database) == empty


def test_a_rebuild_lets_readers_in_keeps_writers_out_and_can_be_stopped(ledger):
    ledger.sql("update balances set wallet = wallet + 1")
    before, pages = contents(ledger), []

    def stop_in_the_journal(links):
        pages.append(links)
        if len(pages) < 10:
            return
        assert contents(ledger) == before
        for write in ("select from journal_head for update", "insert into appends default values"):
            with pytest.raises(Exception, match="lock timeout"):
                ledger.sql("set lock_timeout = 20", write)
        raise InterruptedError

    with pytest.raises(InterruptedError):
        ledger.run(lambda connection: restore.rebuild(connection, ZONE, stop_in_the_journal))
    assert contents(ledger) == before


def test_a_running_service_forgets_what_it_cached_before_a_rebuild(ledger, serve):
    ledger.sql(f"update balances set wallet = wallet + 5000000 where player = '{AN}'")
    api = serve(ledger).api
    api.deposit(AN, 1)
    doctored = api.balance(AN)["wallet"]
    rebuild(ledger)
    refused(api.transfer("withdrawal", player=AN, amount=doctored), 422, "insufficient_funds")
    wait_until(lambda: api.balance(AN)["wallet"] == doctored - 5_000_000)
    verify(ledger)
