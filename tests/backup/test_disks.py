"""Disks that fill up or go away."""

import shutil
import subprocess
from math import inf

from service.localdb.backup import bases, watchdog
from service.localdb.cluster import private_cluster
from tests.backup.given import end_segment, fill, mount, small_disk
from tests.client import Client, ok, refused
from tests.rig import Database, wait_until


def why_not_ready(api):
    return api.get("/readyz").json().get("detail", "")


def test_writes_stop_while_the_backups_disk_is_full_or_unmounted_and_then_go_on(site, serve):
    site.backup.parent.mkdir()
    with small_disk(site.data.with_name("drive"), 160) as drive:
        mount("--bind", drive, site.backup.parent)
        try:
            service = serve(None, data_dir=site.data, backup_dir=site.backup)
            with Client(service.url, site.key) as api, site.open() as database:

                def is_refused_until(mend, name, cause):
                    deposit = {"id": name, "player": "an", "amount": 1}
                    refused(api.transfer("deposit", **deposit), 503, "database_unavailable")
                    wait_until(lambda: cause in why_not_ready(api) and cause in service.log)
                    assert "chan_ledger_backup_up 0.0" in api.get("/metrics").text
                    mend()
                    wait_until(lambda: api.get("/readyz").is_success)
                    ok(api.transfer("deposit", **deposit))

                api.deposit("an", 1)
                filler = fill(drive)
                assert "no space for a base backup" in site.fails("backup", "now")
                end_segment(database)
                is_refused_until(filler.unlink, "full", "No space left")

                subprocess.run(["umount", "--lazy", site.backup.parent], check=True)
                is_refused_until(
                    lambda: mount("--bind", drive, site.backup.parent), "gone", "mount its disk"
                )
                assert "chan_ledger_backup_up 1.0" in api.get("/metrics").text
            assert service.stop() == 0
            assert "last entry is 3," in site.restore()
        finally:
            site.kill_everything()
            subprocess.run(["umount", "--lazy", site.backup.parent])


def test_a_command_fails_with_the_cause_if_the_backup_goes_while_it_runs(site, monkeypatch):
    async def lose_the_backup_and_write(connection, *_):
        # In one step, since the log is being written into it.
        site.backup.rename(site.backup.with_name("away"))
        await connection.execute("insert into notes values (1)")

    monkeypatch.setattr("service.cli.database.PATIENCE_S", 0)
    monkeypatch.setattr("service.cli.keys.stored.listed", lose_the_backup_and_write)
    assert "its files are not there" in site.fails("keys", "list", backup_dir=site.backup)


def test_a_base_backup_that_hangs_fails_with_the_cause(site, monkeypatch):
    def hang(programs, base, stop):
        programs.run_tool("psql", "--command=select pg_sleep(600)", database.url, stop=stop)

    with site.open() as database:
        with monkeypatch.context() as patch:
            patch.setattr(bases, "_ANSWER_S", 3)
            patch.setattr(bases, "_SLOWEST_BYTES_A_S", inf)
            patch.setattr(bases, "check_files", hang)
            assert "still busy after 3 seconds" in site.fails("backup", "now")
        site.succeeds("backup", "now")

        def lose_the_backup_and_hang(*arguments):
            site.backup.rename(site.backup.with_name("away"))
            hang(*arguments)

        monkeypatch.setattr(bases, "check_files", lose_the_backup_and_hang)
        monkeypatch.setattr(watchdog, "PATIENCE_S", 1)
        assert "mount its disk" in site.fails("backup", "now")
        site.backup.with_name("away").rename(site.backup)


def test_a_ledger_whose_own_disk_is_full_is_not_ready(site, serve):
    with small_disk(site.data.with_name("drive"), 120) as drive:
        data = shutil.copytree(site.data, drive / "data")
        with private_cluster(data) as cluster:
            service = serve(Database(cluster.url))
            with Client(service.url) as api:
                ok(api.get("/readyz"))
                filler = fill(drive)
                wait_until(lambda: "disk is full" in why_not_ready(api))
                filler.unlink()
                wait_until(lambda: api.get("/readyz").is_success)
            service.stop()
