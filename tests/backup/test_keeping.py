"""Beginning, keeping and ending a backup."""

import os
import shutil
import stat
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from service.localdb.backup import wal
from service.localdb.backup.folder import Folder
from service.localdb.cluster import ClusterError
from tests.backup.given import note
from tests.processes import holders_of
from tests.rig import COMMAND, environment


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    """The keeper's first word on a backup is its last, in these tests."""
    monkeypatch.setattr("service.localdb.backup.control.PATIENCE_S", 2)


def test_a_backup_is_private_and_remembered_until_it_is_turned_off(site):
    with site.open() as database:
        note(database, 1)
    assert not holders_of(site.backup)
    modes = {stat.S_IMODE(path.stat().st_mode) for path in [site.backup, *site.backup.rglob("*")]}
    assert modes == {0o700, 0o600}
    with site.open(backed_up=False) as database:
        note(database, 2)
        assert "backup off` to move it" in site.fails("verify", backup_dir=site.backup.parent / "b")
        assert "marked as behind" in site.succeeds("backup", "off")
        note(database, 3)
        assert database.sql("select from pg_replication_slots") == []
    assert "marked as behind" in site.restore()
    assert site.notes() == ([1, 2], True)


def test_a_backup_that_was_out_of_reach_is_marked_as_behind_once_it_is_back(site):
    site.succeeds("migrate", backup_dir=site.backup)
    away = site.backup.rename(site.backup.with_name("away"))
    assert "mount its disk" in site.fails("keys", "list")
    assert not site.backup.exists()
    assert "cannot be reached" in site.succeeds("backup", "off")
    away.rename(site.backup)
    site.succeeds("keys", "list")
    assert site.chain.behind.exists()


def test_an_old_copy_of_the_data_folder_cannot_overwrite_the_backup(site):
    site.succeeds("migrate", backup_dir=site.backup)
    old = shutil.copytree(site.data, site.data.with_name("old"))
    with site.open() as database:
        note(database, 1)
    assert "an old copy" in site.fails("keys", "list", data_dir=old)
    site.restore()
    with site.open() as database:
        assert database.sql("table notes")[0][0] == 1
    assert "marked as behind" in site.fails("keys", "list", data_dir=old)


def test_a_folder_that_is_not_this_ledgers_is_refused_and_left_alone(site):
    site.backup.mkdir(parents=True)
    (site.backup / "photos").touch()
    with site.open(backed_up=False):
        assert "in use for other files" in site.fails("migrate", backup_dir=site.backup)
        (site.backup / "photos").rename(site.backup / "ledger")
        assert "another ledger's" in site.fails("migrate", backup_dir=site.backup)
        assert "own folder" in site.fails("migrate", backup_dir=site.data / "postgres/data/b")
        assert "Not a directory" in site.fails("migrate", backup_dir=site.backup / "ledger")
        assert "has no backup" in site.fails("backup", "now")
    assert [path.name for path in site.backup.iterdir()] == ["ledger"]
    elsewhere = {"database_url": "postgresql:///ledger", "backup_dir": site.backup}
    assert "only for the private cluster" in site.fails("migrate", **elsewhere)


def test_a_command_that_writes_much_ends_with_a_base_backup(site, monkeypatch):
    async def write_much(connection):
        for _ in range(4):
            await connection.execute("insert into notes values (1); select pg_switch_wal()")
        await connection.execute("insert into notes values (2)")
        return []

    monkeypatch.setattr("service.localdb.backup.bases._BULK_BYTES", 0)
    monkeypatch.setattr("service.cli.keys.stored.listed", write_much)
    site.succeeds("keys", "list", backup_dir=site.backup)
    assert len(site.chain.bases) == 2


def backdate(path, days):
    kind = path.name.partition("-")[0]
    then = datetime.now(UTC) - timedelta(days=days)
    return path.rename(path.with_name(f"{kind}-{then:%Y%m%dT%H%M%S.%fZ}"))


def test_old_base_backups_go_with_the_log_that_only_they_needed(site):
    with site.open() as database:
        note(database, 1)
        site.succeeds("backup", "now")
        first, second = site.chain.bases
        backdate(first.path, 8)
        kept = backdate(second.path, 6)
        site.succeeds("backup", "now")
        assert [base.path for base in site.chain.bases[:-1]] == [kept]
        site.succeeds("backup", "now", backup_days=5)
        assert not kept.exists()
        for base in site.chain.bases:
            shutil.rmtree(base.path)
        site.succeeds("keys", "list")
        note(database, 2)
    start, _ = site.chain.bases[0].log_needed()
    assert wal.segment_of(min(site.chain.wal.iterdir())) == start // wal.SEGMENT_BYTES
    site.restore()
    assert site.notes() == ([1, 2], False)


def test_an_earlier_chain_is_kept_for_as_long_after_its_end(tmp_path):
    folder = Folder(tmp_path)
    for days in (30, 20, 3):
        chain = folder.begin_chain("ledger", 1)
        chain.unfinished_base.mkdir()
        backdate(chain.finish_base().path, days)
        backdate(chain.path, days)
    _, *kept = folder.chains
    folder.prune(7)
    assert folder.chains == kept
    assert [(len(chain.bases), chain.behind.exists()) for chain in kept] == [(1, True), (1, False)]


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to act as another user")
def test_an_ordinary_user_backs_up_and_restores_a_cluster_that_root_will_not_take(site):
    def as_nobody(*arguments, **settings):
        # It may read everything, as Python itself may be in root's home.
        right = "+dac_read_search"
        user = ("--reuid=65534", "--regid=65534", "--clear-groups")
        done = subprocess.run(
            [
                "setpriv",
                *user,
                f"--inh-caps={right}",
                f"--ambient-caps={right}",
                COMMAND,
                *arguments,
            ],
            env=environment(data_dir=site.data, **settings),
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    subprocess.run(["chown", "-R", "65534:65534", site.data.parent], check=True)
    as_nobody("keys", "create", "--name", "late", "--role", "game", backup_dir=site.backup)
    shutil.rmtree(site.data)
    as_nobody("restore", site.backup)
    assert "late" in as_nobody("keys", "list")
    with pytest.raises(ClusterError, match="another user"), site.open():
        pass


def test_a_cluster_that_has_lost_its_state_does_not_write_past_its_backup(site):
    site.succeeds("migrate", backup_dir=site.backup)
    (state := site.data / "postgres/data/chan-ledger.json").unlink()
    assert "copy it from the newest" in site.fails("keys", "list")
    shutil.copy(site.chain.path / state.name, state)
    os.chown(state, state.parent.stat().st_uid, -1)
    with site.open(backed_up=False) as database:
        note(database, 1)
    site.restore()
    assert site.notes() == ([1], False)
