"""`chan-ledger serve`, as a process."""

import json
import socket
import stat
from contextlib import ExitStack

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from service.localdb.locks import is_held
from tests.client import Client, ok
from tests.faults.crowd import allow_files
from tests.rig import COMMAND, Service, run_command, wait_until


def test_a_private_ledger_outlives_sigterm_and_kill_9_with_its_first_key(serve, tmp_path):
    folder = tmp_path / "sổ cái"

    def start():
        service = serve(None, data_dir=folder)
        assert "admin.key" in service.log
        with Client(service.url, (folder / "admin.key").read_text().strip()) as api:
            api.deposit("an", 1_000)
            return service, api.key, api.balance("an")["wallet"]

    first, key, wallet = start()
    assert wallet == 1_000
    assert key not in first.log
    assert stat.S_IMODE((folder / "admin.key").stat().st_mode) == 0o600
    assert "admin" in run_command("keys", "list", data_dir=folder).stdout
    assert first.stop() == 0
    assert not is_held(folder / "postgres/server.lock")

    second, *found = start()
    assert found == [key, 2_000]
    second.process.kill()
    second.process.wait()

    third, *found = start()
    assert found == [key, 3_000]
    assert third.stop() == 0
    assert not is_held(folder / "postgres/server.lock")


def test_a_port_in_use_is_refused_before_anything_is_made(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = run_command("serve", "--port", taken.getsockname()[1], data_dir=tmp_path / "data")
    assert run.returncode == 1
    assert "choose another --port" in run.stderr
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("name", "value"), [("zone", "Hanoi"), ("cached_tables", "many"), ("database_url", "mysql://")]
)
def test_a_bad_setting_is_named_in_one_line(tmp_path, name, value):
    run = run_command("serve", "--port", 0, data_dir=tmp_path, **{name: value})
    [line] = run.stderr.splitlines()
    assert run.returncode == 1
    assert f"CHAN_LEDGER_{name.upper()}" in line


def test_whichever_worker_is_asked_the_metrics_count_them_all(serve, database):
    service, key = serve(database, "--workers", 2), database.key()
    workers, deposits = set(), []

    def on_a_new_connection(call):
        with Client(service.url, key) as api:
            return call(api)

    def worker_of(reply):
        return reply.headers["x-request-id"].split("-")[0]

    def both_have_taken_a_deposit():
        deposits.append(on_a_new_connection(lambda a: a.transfer("deposit", player="an", amount=1)))
        return len(set(map(worker_of, deposits))) == 2

    def both_have_reported():
        reply = on_a_new_connection(lambda api: api.get("/metrics"))
        families = {family.name: family for family in text_string_to_metric_families(reply.text)}
        assert [s.value for s in families["chan_ledger_entries"].samples] == [len(deposits)]
        assert [s.value for s in families["chan_ledger_database_up"].samples] == [1]
        workers.add(worker_of(reply))
        return len(workers) == 2

    wait_until(both_have_taken_a_deposit)
    wait_until(both_have_reported)
    assert service.stop() == 0


@pytest.mark.parametrize(("open_files", "are_all_kept"), [("1024:", True), ("1024:1024", False)])
def test_it_answers_with_more_connections_than_its_soft_limit_on_files(
    serve, database, monkeypatch, open_files, are_all_kept
):
    allow_files(2_000)
    monkeypatch.setattr(Service, "command", ("prlimit", f"--nofile={open_files}", COMMAND))
    service = serve(database)
    address = (service.api.base_url.host, service.api.base_url.port)

    def is_served(connection):
        connection.sendall(b"GET /healthz HTTP/1.1\r\nhost: ledger\r\n\r\n")
        return connection.recv(1_000).startswith(b"HTTP/1.1 200")

    with ExitStack() as stack:
        assert is_served(first := stack.enter_context(socket.create_connection(address, 60)))
        for _ in range(1_100):
            assert is_served(stack.enter_context(socket.create_connection(address, 60)))
        service.api.deposit("an", 1)
        ok(service.api.get("/readyz"))
        assert is_served(first) == are_all_kept


def test_a_workers_death_is_logged_and_the_rest_die_with_their_parent(serve, database):
    service = serve(database, "--workers", 2)
    parent, port = psutil.Process(service.process.pid), service.api.base_url.port

    def workers():
        return [child for child in parent.children() if "spawn_main" in " ".join(child.cmdline())]

    def is_port_free():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) != 0

    ok(service.api.get("/healthz"))
    (killed := workers()[0]).kill()
    wait_until(lambda: "worker died" in service.log)
    [line] = [json.loads(line) for line in service.log.splitlines() if "worker died" in line]
    assert (line["level"], line["pid"], line["exit_code"]) == ("warning", killed.pid, -9)

    orphans = workers()
    parent.kill()
    try:
        wait_until(is_port_free)
        wait_until(lambda: not any(map(is_running, orphans)))
    finally:
        for orphan in filter(is_running, orphans):
            orphan.kill()


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
