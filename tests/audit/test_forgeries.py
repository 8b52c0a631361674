"""Logs whose hashes were all computed again, so that the chains alone show nothing."""

from copy import deepcopy
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from msgspec import Raw
from msgspec.json import Decoder, decode

from domain.ledger import fees
from service.audit.links import AuditError
from service.store.log.compression import unpack
from tests.audit.history import (
    AN,
    contents,
    export,
    find,
    forged,
    import_into,
    rebuild,
    tamper,
    verify,
    verify_export,
)


def entry(links, number):
    return find(links, entry=number)["record"]


def append(links, seq):
    return find(links, table="bàn-1", seq=seq)["record"]


def set_deposit(links, amount):
    deposit = entry(links, 1)
    deposit["transfer"]["amount"] = amount
    deposit["postings"][0]["amount"], deposit["postings"][1]["amount"] = amount, -amount


def again(links, kind, **transfer):
    """The last entry of a type, a second time."""
    twin = deepcopy([link for link in links if link["record"].get("type") == kind][-1])
    twin["record"]["recorded_at"] = "2999-01-01T00:00:00Z"
    twin["record"]["transfer"] |= transfer
    links.append(twin)


def test_forging_nothing_gives_the_same_file(original):
    assert forged(original.export, lambda links: None) == original.export


@pytest.mark.parametrize(
    "change",
    [
        lambda links: set_deposit(links, 600_000),
        lambda links: append(links, 6)["events"][0].update(reason="gian lận"),
        lambda links: links.remove(find(links, number=1)),
    ],
    ids=["a deposit", "an event that moved no money", "a refused transfer"],
)
def test_only_a_checkpoint_shows_a_recomputed_chain(original, database, change):
    forgery = forged(original.export, change)
    rewritten = f"entry {original.checkpoint.entry}: .* not the checkpoint's"
    with pytest.raises(AuditError, match=rewritten):
        verify_export(forgery, original.checkpoint)
    with pytest.raises(AuditError, match=rewritten):
        import_into(database, forgery, original.checkpoint)
    import_into(database, forgery)
    assert verify(database).checkpoint.entry == original.checkpoint.entry
    with pytest.raises(AuditError, match=rewritten):
        verify(database, original.checkpoint)


STRAY = {"account": "fees", "amount": 1, "reason": "fee"}

NONSENSE = {
    "postings that do not balance": (
        lambda links: entry(links, 1)["postings"].pop(),
        "entry 1: its postings sum to 500000",
    ),
    "a deposit paid to someone else": (
        lambda links: entry(links, 1)["postings"][0].update(player="ma"),
        rf"entry 1: it disagrees with its transfer: postings\[0\].player is .ma., and .* .{AN}.",
    ),
    "a settlement that is not the ruling's": (
        lambda links: entry(links, 5)["postings"].reverse(),
        "entry 5: it disagrees with table 'bàn-1', seq 4: postings",
    ),
    "a round past every number": (
        lambda links: entry(links, 5).update(round=10**19),
        "entry 5: it disagrees with table 'bàn-1', seq 4: round is 10000000000000000000",
    ),
    "a wrong settlement, before a fault that is quicker to find": (
        lambda links: (
            entry(links, 5).update(fee_bps=1),
            entry(links, 8)["postings"].append(STRAY),
        ),
        "entry 5: it disagrees with table 'bàn-1', seq 4: fee_bps",
    ),
    "play that comes after its entry": (
        lambda links: links.sort(key=lambda link: link.get("entry", 4) > 3),
        "entry 3: the log has no seq 2 of table 'bàn-1'",
    ),
    "a settlement left out": (
        lambda links: links.remove(find(links, entry=5)),
        "entry 5: it disagrees with table 'bàn-1', seq 4",
    ),
    "a buy-in with no money behind it": (
        lambda links: set_deposit(links, 5),
        f"entry 3: it takes '{AN}' below zero",
    ),
    "time that runs backwards": (
        lambda links: entry(links, 2).update(recorded_at="2001-01-01T00:00:00Z"),
        "entry 2: its time is not after",
    ),
    "a transfer made twice": (
        lambda links: again(links, "deposit"),
        "'last' is in the journal twice",
    ),
    "a refused transfer paid after all": (
        lambda links: again(links, "deposit", id="too-much"),
        "'too-much' is in the journal twice",
    ),
    "an entry reversed twice": (
        lambda links: again(links, "reversal", id="again"),
        "it breaks the ledger's rules: entry 7 was undone",
    ),
    "a reversal of nothing": (
        lambda links: again(links, "reversal", id="again", entry=9999),
        "it breaks the ledger's rules: there is no entry 9999",
    ),
    "an event numbered twice": (
        lambda links: append(links, 5)["events"].append({"type": "deal", "seq": 5}),
        "table 'bàn-1', seq 5: within it, seq 6 should come here",
    ),
    "an unknown event": (
        lambda links: append(links, 5)["events"][0].update(type="steal"),
        "table 'bàn-1', seq 5: its record cannot be replayed",
    ),
    "an unknown game": (
        lambda links: append(links, 1)["events"][0].update(game="poker"),
        "table 'bàn-1', seq 1: it does not open a table of chan or capsa",
    ),
    "a table that comes twice": (
        lambda links: links.insert(links.index(find(links, entry=1)), deepcopy(links[0])),
        "table 'bàn-1', seq 1: it comes after table 'score'",
    ),
}


@pytest.mark.parametrize(("change", "named"), NONSENSE.values(), ids=NONSENSE)
def test_a_log_that_the_ledger_cannot_have_written_needs_no_checkpoint(original, change, named):
    with pytest.raises(AuditError, match=rf"^line \d+: .*{named}"):
        verify_export(forged(original.export, change))


def test_a_forged_entry_is_named_though_its_rows_do_not_fit_the_database(
    original, ledger, database
):
    def rename(links):
        entry(links, 5)["tallies"][0][0] = "\0"

    forgery, updates = forged(original.export, rename), []
    for link in map(Decoder(dict[str, Raw]).decode, forgery.splitlines()):
        for table, key in [("entries", "entry"), ("refusals", "number")]:
            if key in link:
                updates.append(
                    f"update {table} set hash = '\\x{decode(link['hash'])}', record = "
                    f"'\\x{bytes(link['record']).hex()}' where {key} = {decode(link[key])}"
                )
    tamper(ledger, *updates)
    for command in (partial(rebuild, ledger), partial(import_into, database, forgery)):
        with pytest.raises(AuditError, match="entry 5: it disagrees with table 'bàn-1', seq 4"):
            command()


def test_a_mended_rule_is_reported_apart_and_moves_no_old_money(original, ledger, monkeypatch):
    monkeypatch.setattr(fees, "WHOLE_BPS", 5_000)
    report = verify(ledger, original.checkpoint)
    settled = ledger.sql("select table_id, round, record from entries where transfer_id is null")
    charged = {(table, number) for table, number, frame in settled if b'"fees"' in unpack(frame)}
    assert charged
    assert {(difference.table, difference.round) for difference in report.differences} == charged
    assert all(" and should be " in difference.how for difference in report.differences)
    assert verify_export(original.export) == report
    assert rebuild(ledger).differences == []
    assert contents(ledger) == contents(original.database)


def test_an_event_that_today_would_be_refused_is_reported_once_for_its_round(original, monkeypatch):
    monkeypatch.setattr("domain.table.game.MAX_ROUND_EVENTS", 3)
    differences = [d for d in verify_export(original.export).differences if d.table == "refereed"]
    assert [difference.round for difference in differences] == [1, 2, 3, 4, 5]
    assert differences[0].how.startswith("it would be refused: a round may have at most 3 events")


def test_earlier_days_are_compared_too_and_a_rebuild_cuts_them_in_a_new_zone(original, database):
    def spread_over_days(links):
        start = datetime(2026, 3, 7, 16, tzinfo=UTC)
        for link in links:
            if link["kind"] == "entry":
                time = start + timedelta(hours=2 * (link["entry"] - 1))
                link["record"]["recorded_at"] = f"{time:%Y-%m-%dT%H:%M:%S}Z"

    def days_of_first_two_deposits():
        sql = (
            "select day::text from player_days where player <> '' and deposits in (500000, 300000)"
        )
        return [day for (day,) in database.sql(f"{sql} order by deposits desc, day")][:2]

    import_into(database, forged(original.export, spread_over_days))
    verify(database)
    assert days_of_first_two_deposits() == ["2026-03-07", "2026-03-08"]
    database.sql(
        f"update player_days set won = won + 1 where player = '{AN}' and day < '2026-03-08'"
    )
    with pytest.raises(AuditError, match="day 2026-03-07, game '': won is 1, and should be 0"):
        verify(database)

    rebuild(database, "America/New_York")
    assert days_of_first_two_deposits() == ["2026-03-07", "2026-03-07"]
    assert verify(database).zone == verify_export(export(database)).zone == "America/New_York"
