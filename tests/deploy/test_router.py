"""deploy/kubernetes/nginx.conf under a real nginx, with addresses on loopback for its pods."""

import re
import shutil
import socket
import subprocess
from contextlib import suppress

import httpx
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
        with (
            subprocess.Popen(["nginx", "-e", "stderr", "-c", config, "-g", "daemon off;"]) as nginx,
            httpx.Client(transport=transport, base_url="http://ledger", timeout=60) as client,
        ):
            try:
                wait_until(lambda: (folder / "socket").exists() or nginx.poll())
                assert nginx.poll() is None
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
