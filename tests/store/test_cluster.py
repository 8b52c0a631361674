"""The private cluster, with real PostgreSQL servers and real commands to kill."""

import asyncio
import os
import pwd
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path

import asyncpg
import pytest

from service.localdb import programs
from service.localdb.cluster import ClusterError, private_cluster
from service.localdb.locks import is_held
from service.localdb.supervisor import restart_if_killed
from tests.processes import holders_of, kill_holders_of
from tests.rig import wait_until

AWKWARD = "sổ cái, \"của\" 'an' $HOME `x` 100% " * 4

# Says when it has the cluster, and keeps it until its input ends.
COMMAND = """
import pathlib, select, signal, sys
from service.localdb.cluster import private_cluster
signal.signal(signal.SIGINT, lambda *_: print("draining", flush=True))
with private_cluster(pathlib.Path(sys.argv[1])) as cluster:
    print(cluster.url, flush=True)
    # Python runs a handler only between calls, and a signal may come just before one that blocks.
    while not select.select([sys.stdin], [], [], 0.05)[0]:
        pass
"""

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to act as other users")


def ask(url, *statements):
    async def session():
        connection = await asyncpg.connect(url)
        try:
            return [await connection.fetchval(statement) for statement in statements][-1]
        finally:
            await connection.close()

    return asyncio.run(session())


def answers(url):
    with suppress(OSError, asyncpg.PostgresError):
        return ask(url, "select true")
    return False


def pid_file(folder):
    return folder / "postgres/data/postmaster.pid"


def server_pid(folder):
    return int(pid_file(folder).read_text().split()[0])


def is_alive(folder):
    return is_held(folder / "postgres/server.lock")


def as_nobody(work):
    """Whether `work` returns true in a process of an ordinary user's."""
    nobody = pwd.getpwnam("nobody")
    if (child := os.fork()) == 0:
        try:
            os.setgroups([])
            os.setgid(nobody.pw_gid)
            os.setuid(nobody.pw_uid)
            os._exit(0 if work() else 1)
        except BaseException:
            traceback.print_exc()
            os._exit(2)
    return os.waitpid(child, 0)[1] == 0


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    with private_cluster(folder) as cluster:
        ask(cluster.url, "create table kept as select 7 as amount")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def folder(made, tmp_path):
    """A stopped cluster, restored from a plain copy."""
    yield shutil.copytree(made, tmp_path / "copy")
    shutil.rmtree(tmp_path / "copy")


@pytest.fixture
def open_folder():
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        Path(name).chmod(0o1777)
        yield Path(name)


@pytest.fixture
def command():
    started = []

    def start(folder):
        process = subprocess.Popen(
            [sys.executable, "-c", COMMAND, folder],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        with process:
            pass


def test_a_cluster_is_durable_and_has_no_tcp_port(folder):
    wanted = {
        "fsync": "on",
        "synchronous_commit": "on",
        "full_page_writes": "on",
        "data_checksums": "on",
        "server_encoding": "UTF8",
        "listen_addresses": "",
    }
    with private_cluster(folder) as cluster:
        assert {name: ask(cluster.url, f"show {name}") for name in wanted} == wanted
        assert ask(cluster.url, "select max(datcollate) from pg_database") == "C"


def test_data_outlives_the_server_in_a_long_folder_of_any_name(tmp_path, monkeypatch):
    monkeypatch.setenv("PGPORT", "1")
    monkeypatch.setenv("PGDATA", str(tmp_path / "elsewhere"))
    tmp_path.chmod(0o700)
    with private_cluster(tmp_path / AWKWARD) as cluster:
        ask(cluster.url, "create table kept as select 'ù' as call")
    assert not pid_file(tmp_path / AWKWARD).exists()
    with private_cluster(tmp_path / AWKWARD) as cluster:
        assert ask(cluster.url, "table kept") == "ù"
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o700


def test_commands_started_together_share_one_server_until_the_last_ends(tmp_path, command):
    commands = [command(tmp_path) for _ in range(4)]
    urls = [process.stdout.readline().strip() for process in commands]
    ask(urls[0], "create table kept as select 7 as amount")
    for process, url in zip(commands, urls, strict=True):
        assert ask(url, "table kept") == 7
        process.stdin.close()
        assert process.wait() == 0
    assert not pid_file(tmp_path).exists()


def test_commands_may_come_and_go_at_any_moment(folder):
    def visit():
        for _ in range(4):
            with private_cluster(folder) as cluster:
                assert ask(cluster.url, "table kept") == 7

    async def crowd():
        await asyncio.gather(*(asyncio.to_thread(visit) for _ in range(3)))

    asyncio.run(crowd())
    assert not pid_file(folder).exists()


def test_the_server_of_a_killed_command_stops_but_not_under_a_live_user(folder, command):
    killed = command(folder)
    url = killed.stdout.readline().strip()
    code = "import sys, pathlib, service.localdb.cluster as c; c.stay_up(pathlib.Path(sys.argv[1]))"
    worker = [sys.executable, "-uc", f"{code}; print(); sys.stdin.read()", folder]
    with subprocess.Popen(worker, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as user:
        user.stdout.readline()
        killed.kill()
        killed.wait()
        with private_cluster(folder):
            pass
        assert answers(url)
    wait_until(lambda: not is_alive(folder))


def test_a_killed_keeper_is_replaced(folder):
    lock = folder / "postgres/keeper.lock"
    with private_cluster(folder):
        [keeper] = holders_of(lock)
        os.kill(keeper, signal.SIGKILL)
        wait_until(lambda: holders_of(lock) - {keeper})


def test_a_commit_survives_killing_everything_even_if_the_pid_is_reused(folder, command):
    killed = command(folder)
    ask(killed.stdout.readline().split()[0], "update kept set amount = 8")
    pid = server_pid(folder)
    kill_holders_of(folder)
    owner = pid_file(folder).stat().st_uid
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=owner) as bystander:
        pid_file(folder).write_text(
            pid_file(folder).read_text().replace(str(pid), str(bystander.pid), 1)
        )
        with private_cluster(folder) as cluster:
            assert ask(cluster.url, "table kept") == 8
        assert bystander.poll() is None


def test_a_killed_server_comes_back_at_the_same_address(folder):
    with private_cluster(folder) as cluster:
        pid = server_pid(folder)
        os.kill(pid, signal.SIGKILL)
        wait_until(lambda: answers(cluster.url))
        assert server_pid(folder) != pid


def test_a_command_killed_during_initdb_does_not_hinder_the_next(tmp_path, command):
    killed = command(tmp_path)
    wait_until((tmp_path / "postgres/unfinished/PG_VERSION").exists)
    killed.kill()
    killed.wait()
    with private_cluster(tmp_path) as cluster:
        assert answers(cluster.url)


def test_ctrl_c_reaches_the_command_and_not_postgresql(folder, command):
    process = command(folder)
    url = process.stdout.readline().split()[0]
    assert os.getsid(server_pid(folder)) != os.getsid(process.pid)
    os.killpg(process.pid, signal.SIGINT)
    assert process.stdout.readline() == "draining\n"
    assert answers(url)
    process.stdin.close()
    assert process.wait() == 0


@as_root
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_no_other_user_can_reach_or_replace_the_socket(folder, open_folder):
    shared = shutil.copytree(folder, open_folder / "shared")
    for path in (shared, shared / "postgres", shared / "postgres/data"):
        path.chmod(0o777)
    with private_cluster(shared) as cluster:
        assert answers(cluster.url)
        assert as_nobody(lambda: not answers(cluster.url) and not os.access(shared, os.W_OK))


def test_a_server_that_cannot_start_says_why(folder):
    (folder / "postgres/data/postgresql.auto.conf").write_text("shared_buffers = lots\n")
    with pytest.raises(ClusterError, match="shared_buffers"), private_cluster(folder):
        pass


def test_a_cluster_needs_the_version_that_made_it(folder):
    (folder / "postgres/data/PG_VERSION").write_text("99\n")
    with pytest.raises(ClusterError, match="made by PostgreSQL 99"), private_cluster(folder):
        pass


def test_a_damaged_cluster_is_never_replaced_by_an_empty_one(folder):
    (folder / "postgres/data/PG_VERSION").unlink()
    with pytest.raises(ClusterError, match="restore it"), private_cluster(folder):
        pass


def test_a_file_is_no_data_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ClusterError, match="DATA_DIR"), private_cluster(tmp_path / "file"):
        pass


def test_without_postgresql_the_message_gives_the_command_that_installs_it(tmp_path, monkeypatch):
    (tmp_path / "dnf").touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(programs, "_LAYOUTS", ())
    with pytest.raises(ClusterError, match="dnf install postgresql"), private_cluster(tmp_path):
        pass


def test_nothing_is_restarted_in_a_folder_that_is_being_deleted(tmp_path):
    with private_cluster(tmp_path) as cluster:
        home = cluster.server.home
    (home.data / "postmaster.pid").touch()
    for gone in (home.server_lock, home.data / "chan-ledger.json", home.data / "PG_VERSION"):
        gone.unlink()
    left = set(tmp_path.rglob("*"))

    restart_if_killed(cluster.server)

    assert set(tmp_path.rglob("*")) == left
