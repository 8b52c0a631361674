"""`upgrade-postgres`, and the reporting port that must outlast it and a restore.

With one version installed, the cluster is upgraded to that same version, which pg_upgrade allows.
`TEST_NEWER_POSTGRES` may name the `bin` folder of a newer one.
"""

import os
import socket
import subprocess

import asyncpg
import pytest

from service.localdb import upgrade
from service.localdb.cluster import ClusterError, listen_on
from service.localdb.home import Home
from service.localdb.installation import Installation
from service.localdb.programs import find_programs
from tests.backup.given import note
from tests.rig import COMMAND, Database, environment, wait_until

NEWER = os.environ.get("TEST_NEWER_POSTGRES")


@pytest.fixture
def newer(site, monkeypatch):
    """The major version that the cluster will be upgraded to."""
    if NEWER:
        monkeypatch.setenv("PATH", f"{NEWER}:{os.environ['PATH']}")
    else:
        same = find_programs()
        next_one = Installation(same.folder, same.major + 1)
        monkeypatch.setattr("service.cli.backup.find_programs", lambda: next_one)
    return find_programs().major


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_the_ledger_its_backup_and_its_reporting_port_outlast_an_upgrade(site, newer, serve):
    port = free_port()

    def who_may_connect():
        def connects(role):
            try:
                return Database(f"postgresql://{role}:x@127.0.0.1:{port}/postgres").sql("select")
            except asyncpg.InvalidAuthorizationSpecificationError:
                return False

        return list(filter(connects, ["postgres", "chan_ledger_reporting"]))

    with site.open() as database:
        database.sql(
            "do $$ begin create role chan_ledger_reporting; "
            "exception when duplicate_object then null; end $$",
            "alter role chan_ledger_reporting login password 'x'",
            "alter role postgres password 'x'",
        )
        listen_on(site.data, port)
        note(database, 1)
        assert "in use" in site.fails("upgrade-postgres")
    site.restore()
    site.succeeds("keys", "list", backup_dir=site.backup)

    assert "has moved" in site.succeeds("upgrade-postgres")
    with site.open(backed_up=False) as database:
        assert int(database.sql("show server_version_num")[0][0]) // 10_000 == newer
        assert who_may_connect() == ["chan_ledger_reporting"]
        note(database, 2)

    with socket.create_server(("127.0.0.1", port)):
        assert f"port, {port}, is in use" in site.restore()
        assert site.notes() == ([1, 2], False)
        with pytest.raises(ClusterError, match="another --port"):
            listen_on(site.data, port)
        assert "BI tools cannot connect" in serve(None, data_dir=site.data).log


def test_an_upgrade_that_fails_at_its_last_step_leaves_the_old_cluster(site, newer, monkeypatch):
    rename = upgrade.rename_durably

    def fail_to_put_the_new_one_in_place(source, target):
        if source.name == "upgraded":
            raise OSError("the disk failed")
        rename(source, target)

    version = (Home.of(site.data).data / "PG_VERSION").read_text().strip()
    monkeypatch.setattr(upgrade, "rename_durably", fail_to_put_the_new_one_in_place)
    assert f"works, and is on PostgreSQL {version}" in site.fails("upgrade-postgres")
    assert site.notes() == ([], False)


@pytest.mark.skipif(not NEWER, reason="set TEST_NEWER_POSTGRES")
@pytest.mark.parametrize("everything", [False, True])
@pytest.mark.parametrize(
    "sign", ["upgraded", "data/postmaster.pid", "upgraded/postmaster.pid", "data/global/*.old"]
)
def test_an_upgrade_that_is_killed_leaves_a_cluster_that_works(site, newer, sign, everything):
    with site.open() as database:
        note(database, 1)
    home = Home.of(site.data).path
    env = environment(data_dir=site.data)
    with subprocess.Popen([COMMAND, "upgrade-postgres"], env=env) as command:
        wait_until((home / "upgraded").exists)
        wait_until(lambda: any(home.glob(sign)))
        command.kill()
        if everything:
            site.kill_everything()
    with site.open() as database:
        note(database, 2)
    site.succeeds("upgrade-postgres")
    site.restore()
    assert site.notes() == ([1, 2], False)
