"""Reads of a large ledger are served by a child of the worker, and no caller can tell."""

import json
import socket
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from service.api.spreadsheets.download import MAX_DOWNLOADS
from service.web.offload.forwarding import SMALL_JOURNAL
from tests.client import ok
from tests.rig import serving, wait_until

ENTRIES = SMALL_JOURNAL + 3_000
JOURNAL = "/v1/entries?format=csv"


@pytest.fixture(scope="module")
def large(postgres, tmp_path_factory):
    with serving(postgres.database(), tmp_path_factory, cors_origins="https://a.test") as service:
        deposit = {"type": "deposit", "player": "an", "amount": 1, "reason": "x" * 200}
        for first in range(0, ENTRIES, 1_000):
            deposits = [deposit | {"id": f"d{n}"} for n in range(first, first + 1_000)]
            ok(service.api.post("/v1/transfers/many", json={"transfers": deposits}))
        started(service)
        yield service


def children(service):
    found = psutil.Process(service.process.pid).children()
    return [each for each in found if "service.cli.read_process" in each.cmdline()]


def started(service):
    wait_until(lambda: ok(service.api.get("/v1/reports/fees")) and children(service))
    [child] = children(service)
    return child


def logged(service, reply):
    name = f'"request_id":"{reply.headers["x-request-id"]}"'
    return json.loads(wait_until(lambda: [s for s in service.log.split("\n") if name in s])[0])


def unread_download(service):
    address = urlsplit(service.url)
    caller = socket.socket()
    caller.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1_024)
    caller.connect((address.hostname, address.port))
    head = f"GET {JOURNAL} HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {service.api.key}\r\n\r\n"
    caller.sendall(head.encode())
    assert caller.recv(12) == b"HTTP/1.1 200"
    return caller


def test_a_small_ledger_starts_no_child(fresh):
    ok(fresh.api.get("/v1/reports/fees"))

    assert not children(fresh)


def test_the_worker_logs_and_counts_what_the_child_answers(large):
    read = large.api.get("/v1/entries?player=an&limit=1", headers={"Origin": "https://a.test"})
    refused = large.api.get("/v1/entries/999999")

    assert read.headers.get_list("access-control-allow-origin") == ["https://a.test"]
    assert (logged(large, read)["key"], logged(large, read)["about"]) == ("admin", {"player": "an"})
    assert (refused.status_code, logged(large, refused)["code"]) == (404, "not_found")
    assert 'problems_total{code="not_found"} 1.0' in large.api.get("/metrics").text
    assert large.client("dashboard").get("/v1/keys").status_code == 403
    assert large.api.head(JOURNAL).headers["content-type"].startswith("text/csv")


def test_a_sign_out_holds_at_once(large):
    with httpx.Client(base_url=large.url) as browser:
        browser.post("/", data={"key": large.api.key})
        cookie = {"Cookie": "; ".join(map("=".join, browser.cookies.items()))}
        page = browser.get("/players").text
        csrf = page.partition('name="csrf" value="')[2].partition('"')[0]
        assert browser.post("/sign-out", data={"csrf": csrf}).status_code == 303

        assert browser.get("/players", headers=cookie).status_code == 303
        assert browser.get("/v1/entries", headers=cookie).status_code == 401


def test_unread_downloads_keep_their_places_until_their_readers_go(large):
    callers = [unread_download(large) for _ in range(MAX_DOWNLOADS)]
    assert large.api.get(JOURNAL).status_code == 503

    for caller in callers:
        caller.close()

    wait_until(lambda: large.api.head(JOURNAL).status_code == 200)
    assert large.api.get(JOURNAL).text.count("\n") == 1 + 2 * ENTRIES


def test_a_dead_child_breaks_its_download_and_fails_no_other_read(large, serve):
    service = serve(large.database)
    child = started(service)
    with service.api.stream("GET", JOURNAL) as download:
        child.kill()
        with pytest.raises(httpx.RemoteProtocolError):
            download.read()

    assert service.api.get(JOURNAL).text.count("\n") == 1 + 2 * ENTRIES
    wait_until(lambda: "read process failed" in service.log)


def test_the_child_ends_with_a_worker_that_is_killed(large, serve):
    service = serve(large.database)
    child = started(service)

    service.process.kill()

    def has_ended():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(has_ended)
