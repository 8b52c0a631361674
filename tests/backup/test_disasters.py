"""Everything is killed under load, and the data folder is lost. No acknowledged write is."""

import random
import shutil
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx
import pytest

from service.localdb.cluster import has_cluster
from service.localdb.home import Home
from tests.backup.given import ROUNDS, contents, end_segment
from tests.client import Client, ok, unique
from tests.rig import COMMAND, Database, environment, wait_until

OPEN = {"seq": 1, "type": "open", "game": "capsa", "stake": 1}


class Load:
    """Callers who deposit and open tables, and remember what was acknowledged."""

    def __init__(self, key):
        self._key = key
        self.deposits, self.tables = [], []

    @contextmanager
    def on(self, service):
        stop, before = threading.Event(), len(self.deposits)
        with ThreadPoolExecutor(4) as threads:
            callers = [threads.submit(self._call, service.url, stop) for _ in range(4)]
            try:
                wait_until(lambda: len(self.deposits) > before + 20)
                yield
            finally:
                stop.set()
        for caller in callers:
            caller.result()

    def _call(self, url, stop):
        with Client(url, self._key) as api, suppress(httpx.TransportError):
            while not stop.wait(0.01):
                name = unique("x")
                if api.transfer("deposit", id=name, player="an", amount=1).is_success:
                    self.deposits.append(name)
                if api.events(name, [OPEN]).is_success:
                    self.tables.append(name)

    def check(self, service):
        with Client(service.url, self._key) as api:
            entries = api.every("/v1/entries", limit=1000)
            stored = [entry["transfer"] for entry in entries if entry["type"] == "deposit"]
            assert len(stored) == len(set(stored)) and set(stored) >= set(self.deposits)
            assert {t["table"] for t in api.every("/v1/tables", limit=1000)} >= set(self.tables)
            assert "chan_ledger_in_recovery 0.0" in api.get("/metrics").text
            for name in self.deposits[-1:]:
                assert ok(api.transfer("deposit", id=name, player="an", amount=1))["duplicate"]
                ok(api.events(self.tables.pop(0), [{"seq": 2, "type": "close"}]))


@contextmanager
def started(site, *arguments):
    env = environment(data_dir=site.data)
    with subprocess.Popen([COMMAND, *arguments], env=env, stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def at_any_moment(site, rng):
    time.sleep(rng.random() / 2)
    site.kill_everything()


def during_a_base_backup(site, rng):
    with started(site, "backup", "now") as command:
        wait_until(lambda: (site.chain.unfinished_base / "base").exists() or command.poll() == 0)
        time.sleep(rng.random() / 10)
        site.kill_everything()


def at_the_end_of_a_segment(site, rng):
    link = site.data.parent.parent / "socket"
    link.unlink(missing_ok=True)
    link.symlink_to(Home.of(site.data).data)
    end_segment(Database(f"postgresql://postgres@/postgres?host={link}"))
    time.sleep(rng.random() / 20)
    site.kill_everything()


def interrupt_a_restore(site, rng):
    """At one of its steps, which each leave a file."""
    sign = rng.choice(["postgres/data/base", "postgres/data/recovery.*", "postgres/keeper.lock"])
    with started(site, "restore", site.backup) as command:
        wait_until(lambda: any(site.data.glob(f"postgres/*/{sign}")) or command.poll() == 0)
        site.kill_everything()
    if has_cluster(site.data):
        shutil.rmtree(site.data)
    else:
        assert "run `chan-ledger restore` again" in site.fails("migrate")


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_every_acknowledged_write_is_restored_once_and_play_goes_on(site, serve, seed):
    rng, load = random.Random(seed), Load(site.key)
    for disaster in (at_any_moment, during_a_base_backup, at_the_end_of_a_segment):
        service = serve(None, data_dir=site.data, backup_dir=site.backup)
        load.check(service)
        with load.on(service):
            disaster(site, rng)
        shutil.rmtree(site.data)
        before = contents(site.backup)
        if disaster is at_any_moment or seed:
            interrupt_a_restore(site, rng)
        assert "recovery" not in site.succeeds("restore", site.backup)
        assert contents(site.backup) == before

    service = serve(None, data_dir=site.data)
    load.check(service)
    site.succeeds("verify")
    assert "holds money and has no backup" in service.log
    with Client(service.url) as browser:
        browser.post("/", data={"key": site.key})
        assert "has no backup" in browser.get("/", follow_redirects=True).text
        site.succeeds("keys", "list", backup_dir=site.backup)
        assert "has no backup" not in browser.get("/", follow_redirects=True).text


@pytest.mark.parametrize(
    "seed", range(ROUNDS - 1) or [pytest.param(0, marks=pytest.mark.skip("for make soak"))]
)
def test_the_backup_goes_on_after_each_crash_that_spares_the_data_folder(site, serve, seed):
    rng, load = random.Random(seed), Load(site.key)
    for disaster in (at_any_moment, during_a_base_backup, at_the_end_of_a_segment):
        with load.on(serve(None, data_dir=site.data, backup_dir=site.backup)):
            disaster(site, rng)
    site.restore()
    load.check(serve(None, data_dir=site.data))
