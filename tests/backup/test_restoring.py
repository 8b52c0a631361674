"""A restore is whole, or says that it is not."""

import os
import re
import shutil
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from service.localdb.backup import wal
from service.localdb.cluster import has_cluster
from service.store import sql_access
from tests.backup.given import end_segment, note
from tests.client import Client


@pytest.fixture(scope="module")
def history(empty_ledger, new_site):
    """Notes 1 to 6, over two base backups and several segments, and the time after each."""
    after = {0: datetime.now(UTC)}
    with new_site() as site:
        shutil.copytree(empty_ledger.data, site.data)
        with site.open() as database:
            for number in range(1, 7):
                note(database, number)
                after[number] = datetime.now(UTC)
                if number == 2:
                    site.succeeds("backup", "now")
                if number == 4:
                    end_segment(database)
                if number == 5:
                    [(lsn,)] = database.sql("select pg_current_wal_insert_lsn()")
        yield SimpleNamespace(backup=site.backup, after=after, last_note=lsn % wal.SEGMENT_BYTES)


@pytest.fixture
def lost(history, new_site):
    """A site with only its backup. The files are links, so replace one to change it."""
    with new_site() as site:
        shutil.copytree(history.backup, site.backup, copy_function=os.link)
        yield site


def change(file, edit):
    content = bytearray(file.read_bytes())
    edit(content)
    file.unlink()
    file.write_bytes(content)


def flip(place):
    def edit(content):
        content[place] ^= 1

    return edit


def zero(start, end):
    return lambda content: content.__setitem__(slice(start, end), bytes(end - start))


def cut(length):
    return lambda content: content.__delitem__(slice(length, None))


DAMAGE = {
    "the last record is edited": lambda f: change(f.last, flip(f.length - 1)),
    "the last record is zeroed": lambda f: change(f.last, zero(f.length - 120, f.length)),
    "the last segment is cut short": lambda f: change(f.last, cut(f.length - 1)),
    "the last segment is missing": lambda f: f.last.unlink(),
    "the last two are missing": lambda f: (f.last.unlink(), f.previous.unlink()),
    "an earlier segment is edited": lambda f: change(f.previous, flip(100)),
    "an earlier segment is missing": lambda f: f.previous.unlink(),
    "the mark is edited": lambda f: change(f.mark, flip(10)),
    "the mark is missing": lambda f: f.mark.unlink(),
}


def files_of(chain):
    *_, previous, last = wal.segment_files(chain.wal)
    length = wal.Mark.read(chain.acknowledged).length
    return SimpleNamespace(last=last, previous=previous, mark=chain.acknowledged, length=length)


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_log_is_named_and_nothing_is_restored(lost, damage):
    DAMAGE[damage](files_of(lost.chain))
    said = lost.fails("restore", lost.backup)
    assert re.search(r"(wal/[0-9A-F]{24}|acknowledged).* is (damaged|missing)", said)
    assert not has_cluster(lost.data)


def test_what_is_sound_in_a_damaged_log_can_be_restored_with_a_recovery(lost, history):
    files = files_of(lost.chain)
    change(files.last, zero(history.last_note, files.length))
    assert "is damaged" in lost.fails("restore", lost.backup, "--to", history.after[6])
    advice = re.search(r"--to \S+", lost.fails("restore", lost.backup))[0]
    lost.succeeds("restore", lost.backup, *advice.split())
    assert lost.notes() == ([1, 2, 3, 4, 5], True)


def test_damage_that_loses_nothing_does_not_stop_a_restore(lost):
    files, (older, newer) = files_of(lost.chain), lost.chain.bases
    change(files.last, cut(files.length))
    change(newer.path / "global/pg_control", flip(50))
    assert f"{newer.path} is damaged" in lost.succeeds("restore", lost.backup)
    assert lost.notes() == ([1, 2, 3, 4, 5, 6], False)
    assert "holds a ledger already" in lost.fails("restore", lost.backup)

    shutil.rmtree(lost.data)
    (older.path / "global/pg_filenode.map").unlink()
    assert "pg_filenode.map" in lost.fails("restore", lost.backup)


@pytest.mark.parametrize("last", [1, 5, 6])
def test_a_restore_to_a_time_has_all_before_it_and_nothing_after(lost, history, last):
    assert "in recovery" in lost.succeeds("restore", lost.backup, "--to", history.after[last])
    assert lost.notes() == (list(range(1, last + 1)), True)


def test_a_restore_that_loses_writes_revives_no_key_or_password(site):
    with site.open() as database:
        database.run(sql_access.grant)
        before = datetime.now(UTC)
        site.succeeds("keys", "revoke", 1)
    assert "BI tools need a new password" in site.restore("--to", before)
    with site.open(backed_up=False) as database:
        assert "suspended" in site.succeeds("keys", "list")
        assert database.sql("select from pg_authid where rolpassword is not null") == []


def test_a_restore_says_what_is_wrong_with_what_it_was_given(lost, history):
    assert "goes back only to" in lost.fails("restore", lost.backup, "--to", history.after[0])
    status, said = lost.command("restore", lost.backup, "--to", "2027-01-31 21:30")
    assert (status, "its offset" in said) == (2, True)
    assert "no complete backup" in lost.fails("restore", lost.backup.parent)
    assert "No such file" in lost.fails("restore", lost.backup / "mistyped")
    assert "is in the backup" in lost.fails("restore", lost.backup, data_dir=lost.backup / "data")
    assert "another ledger's backup" in lost.fails("migrate", backup_dir=lost.backup)
    assert not has_cluster(lost.data)


def test_a_restore_checks_the_head_and_the_checkpoints(site, serve):
    service = serve(None, data_dir=site.data, backup_dir=site.backup)
    with Client(service.url, site.key) as api:
        api.deposit("an", 5)
        [deposit] = api.every("/v1/entries")
        checkpoint = "{entry}:{hash}".format(**api.read("/v1/checkpoint"))
        api.transfer("withdrawal", player="an", amount=6)
    recorded_at = datetime.fromisoformat(deposit["recorded_at"]).astimezone(UTC)
    drill = {"data_dir": site.data.with_name("drill")}
    assert "still running" in site.succeeds("restore", site.backup, **drill)
    assert "in use by another copy" in site.fails("keys", "list", backup_dir=site.backup, **drill)
    service.stop()

    shutil.rmtree(site.data)
    for wrong, why in [(f"2{checkpoint[1:]}", "ends at entry 1"), (f"1:{'0' * 64}", "rewritten")]:
        assert why in site.fails("restore", site.backup, "--checkpoint", wrong)
    said = site.succeeds("restore", site.backup, "--checkpoint", checkpoint)
    assert f"last entry is 1, recorded at {recorded_at.isoformat()}" in said

    with site.open() as database:
        database.sql("update journal_head set entry = 2")
    shutil.rmtree(site.data)
    assert "does not match its log" in site.fails("restore", site.backup)
