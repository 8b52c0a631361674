"""A log that cannot be written must not stop the service."""

import json
import re
import resource
import subprocess
import sys
from contextlib import contextmanager

import pytest

from service.logs import MAX_UNWRITTEN_BYTES
from tests.client import Client, ok, unique
from tests.rig import COMMAND, environment, wait_until

LONG_PATH = "/v1/" + "x" * 1_000


@contextmanager
def logging_to_a_pipe(database):
    command, settings = [COMMAND, "serve", "--port", "0"], environment(database_url=database.url)
    with subprocess.Popen(command, env=settings, stderr=subprocess.PIPE) as process:
        try:
            yield process, json.loads(process.stderr.readline())["url"]
        finally:
            process.kill()


def test_an_unread_log_and_then_a_closed_one(shared):
    with logging_to_a_pipe(shared.database) as (process, url), Client(url, shared.api.key) as api:
        api.timeout = 10
        for _ in range(200):  # a pipe holds 64 KiB
            assert api.get(LONG_PATH).status_code == 404
        api.deposit(unique("an"), 5)

        lines = [json.loads(process.stderr.readline()) for _ in range(201)]
        assert [line["status"] for line in lines] == [404] * 200 + [200]

        process.stderr.close()
        api.deposit(unique("an"), 5)
        process.terminate()
        assert process.wait(60) == 0


@pytest.mark.skipif(
    not hasattr(resource, "prlimit"), reason="only Linux can limit a running process"
)
def test_a_full_log_is_written_again_when_there_is_room(shared, serve):
    service = serve(shared.database)
    ok(service.api.get("/readyz"))
    pid, unlimited = service.process.pid, resource.RLIM_INFINITY
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (len(service.log) + 50, unlimited))
    for _ in range(3):
        service.api.deposit(unique("an"), 5)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    wait_until(lambda: service.log.count("/v1/transfers") == 3)
    assert all(map(json.loads, service.log.splitlines()))


def test_lines_past_the_limit_are_dropped_and_counted():
    script = f"""if True:
        import sys, structlog
        from service import logs
        logs.configure("info")
        for _ in range({MAX_UNWRITTEN_BYTES // 1_000 * 2}):
            structlog.get_logger().info("x" * 1_000)
        print(flush=True)
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        process.stdout.readline()
        *kept, last = map(json.loads, process.stderr)
    assert last["event"] == "log lines dropped"
    assert 0 < last["count"] == MAX_UNWRITTEN_BYTES // 1_000 * 2 - len(kept)


def test_a_requests_line_tells_two_keys_of_one_name_apart(shared):
    ids = []
    for _ in range(2):
        with Client(shared.url, shared.database.key("game", "twins")) as api:
            request_id = api.get("/v1/tables?limit=1").headers["x-request-id"]
        [line] = wait_until(lambda: re.findall(f'.*"{request_id}".*\n', shared.log))  # noqa: B023
        ids.append((json.loads(line)["key"], json.loads(line)["key_id"]))
    rows = shared.database.sql("select name, id from api_keys where name = 'twins' order by id")
    assert ids == [tuple(row) for row in rows]
