"""deploy/kubernetes/nginx.conf under a real nginx, with addresses on loopback for its pods."""

import re
import resource
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from tests.client import ok, unique
from tests.deploy.programs import ROOT
from tests.rig import wait_until

pytestmark = pytest.mark.skipif(not shutil.which("nginx"), reason="apt install nginx-light")


@pytest.fixture(scope="module")
def router(shared, tmp_path_factory):
    """Two pods answer. The third refuses connections."""
    folder, live = tmp_path_factory.mktemp("router"), shared.url.removeprefix("http://")
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        pods = iter([live, live, f"127.0.0.1:{dead.getsockname()[1]}"])
        text = (ROOT / "deploy/kubernetes/nginx.conf").read_text().replace("/tmp/", f"{folder}/")
        text = re.sub(r"\S+:8000 resolve", lambda _: next(pods), re.sub("resolver .*", "", text))
        config = folder / "nginx.conf"
        config.write_text(text.replace("listen 8080", f"listen unix:{folder}/socket"))
        transport = httpx.HTTPTransport(uds=f"{folder}/socket")
        command = ["nginx", "-e", "stderr", "-c", config, "-g", "daemon off;"]
        with (
            subprocess.Popen(["prlimit", "--nofile=1024:", *command]) as nginx,
            httpx.Client(transport=transport, base_url="http://ledger", timeout=60) as client,
        ):
            try:
                wait_until(lambda: (folder / "socket").exists() or nginx.poll())
                assert nginx.poll() is None
                client.nginx, client.socket_file = psutil.Process(nginx.pid), f"{folder}/socket"
                yield client
            finally:
                nginx.terminate()


def deposit_through(router, api):
    deposit = {"id": unique("d"), "type": "deposit", "player": unique("an"), "amount": 5}
    ok(router.post("/v1/transfers", json=deposit, headers=api.headers))


def test_a_pod_that_is_down_is_passed_over(router, api):
    for _ in range(20):
        deposit_through(router, api)


def test_a_strangers_long_requests_take_no_pod_out(router, api):
    for _ in range(3):
        assert router.get("/journal", params={"player": "x" * 5_000}).status_code == 303
        with suppress(httpx.TransportError):  # the ledger closes the connection on this one
            router.get("/healthz", headers={"X-Long": "x" * 400_000})
    deposit_through(router, api)


def test_finances_files_may_be_larger_than_any_other_body(router, api):
    file = f"Player,Balance\n{unique('an')},5\n" + f"{' ' * 100_000}\n" * 90

    checked = router.post("/v1/opening-files?dry_run=1", content=file, headers=api.headers)

    assert ok(checked)["count"] == 1


def test_it_may_open_a_file_for_each_of_its_connections(router):
    if resource.getrlimit(resource.RLIMIT_NOFILE)[1] < 16_384:
        pytest.skip("`ulimit -Hn` is too low")

    def limits():
        texts = [Path(f"/proc/{each.pid}/limits").read_text() for each in router.nginx.children()]
        return [int(re.search(r"open files +(\d+)", text)[1]) for text in texts]

    wait_until(lambda: limits() == [16_384] * 2)


def test_http_1_0_needs_no_host(router):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(router.socket_file)
        connection.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
        assert connection.recv(1_000).startswith(b"HTTP/1.1 200")
