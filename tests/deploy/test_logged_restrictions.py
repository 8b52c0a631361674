"""No restriction is acknowledged unless `recovery end --log` could bring it back."""

import fcntl
import os
import socket
import subprocess
import sys
from contextlib import suppress

import httpx
import pytest

from service.logs import MAX_UNWRITTEN_BYTES
from service.writing.restrictions import read_restrictions
from tests.client import Client, ok, refused, unique
from tests.rig import COMMAND, environment, wait_until


def freeze(api):
    api.deposit(player := unique("an"), 5)
    return {"id": unique("freeze"), "type": "freeze", "player": player, "reason": "A cheat"}


def logged(text):
    return [line.control.id for line in read_restrictions(text.splitlines())]


@pytest.fixture(scope="module")
def quiet(shared):
    """An instance that logs only errors, to a pipe that the test may fill, read or close."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = environment(database_url=shared.database.url, log_level="error")
    reading, writing = os.pipe()
    os.set_blocking(reading, False)

    def is_up():
        with suppress(httpx.TransportError):
            return api.get("/readyz").status_code == 200

    command = [COMMAND, "serve", "--port", str(port)]
    with (
        subprocess.Popen(command, env=settings, stderr=writing) as process,
        Client(f"http://127.0.0.1:{port}", shared.api.key) as api,
        os.fdopen(reading, "rb", buffering=0) as api.log,
        os.fdopen(writing, "wb", buffering=0) as api.pipe,
    ):
        try:
            wait_until(is_up)
            yield api
        finally:
            process.kill()


def test_it_is_logged_at_any_level_and_before_the_reply(quiet):
    ok(quiet.post("/v1/controls?dry_run=true", json=(control := freeze(quiet))))
    assert quiet.log.read() is None

    ok(quiet.post("/v1/controls", json=control))
    assert logged(quiet.log.read()) == [control["id"]]


def test_a_duplicate_is_logged_since_the_first_attempt_may_have_lost_its_connection(api, quiet):
    ok(api.post("/v1/controls", json=(control := freeze(api))))

    assert ok(quiet.post("/v1/controls", json=control))["duplicate"]
    assert logged(quiet.log.read()) == [control["id"]]


@pytest.mark.skipif(not hasattr(fcntl, "F_GETPIPE_SZ"), reason="only Linux tells a pipe's size")
def test_with_a_full_log_it_holds_but_is_not_acknowledged(quiet):
    quiet.pipe.write(b"\n" * fcntl.fcntl(quiet.pipe, fcntl.F_GETPIPE_SZ))

    refused(quiet.post("/v1/controls", json=(control := freeze(quiet))), 503, "log_unavailable")
    refused(quiet.transfer("withdrawal", player=control["player"], amount=1), 422, "account_frozen")

    drained = quiet.log.read()
    ok(quiet.post("/v1/controls", json=control))
    assert set(logged(drained + quiet.log.read())) == {control["id"]}


def test_a_dropped_line_is_not_taken_for_written():
    script = f"""if True:
        import asyncio, structlog
        from service import logs
        logs.configure("info")
        for _ in range({MAX_UNWRITTEN_BYTES // 1_000 * 2}):
            structlog.get_logger().info("x" * 1_000)
        print(asyncio.run(logs.record("kept")), flush=True)
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        assert process.stdout.readline() == b"False\n"
        process.kill()
