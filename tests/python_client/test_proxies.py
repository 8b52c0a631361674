"""Forward proxies and TLS. The proxy and the ledger here are mocks, on loopback."""

import asyncio
import ssl
import subprocess
import traceback
from base64 import b64encode
from contextlib import asynccontextmanager
from types import SimpleNamespace

import aiohttp.connector
import pytest
from yarl import URL

from chan_ledger_client import Ledger, Unavailable
from chan_ledger_client.proxies import proxy_for

KEY = "clk_marked"
# On loopback, but not an address that the client always reaches directly.
HOST = "127.0.0.2"
SIGNED_IN = "Proxy-Authorization: Basic " + b64encode(b"lan:7/s#cret@").decode()


@asynccontextmanager
async def mock(status=200, tls=None):
    """It notes each head, and answers it. After a CONNECT it plays the ledger in the tunnel."""
    seen = SimpleNamespace(heads=[], connections=0)

    async def serve(reader, writer):
        seen.connections += 1
        try:
            if tls and status is None:
                await writer.start_tls(tls)
            while True:
                seen.heads.append(head := (await reader.readuntil(b"\r\n\r\n")).decode())
                writer.write(b"HTTP/1.1 %d X\r\ncontent-length: 0\r\n\r\n" % (status or 200))
                if head.startswith("CONNECT") and status == 200:
                    await writer.start_tls(tls)
        except (OSError, EOFError):
            writer.close()

    async with await asyncio.start_server(serve, HOST, 0) as server:
        seen.address = f"{HOST}:{server.sockets[0].getsockname()[1]}"
        yield seen


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    file = tmp_path_factory.mktemp("tls") / "ledger.pem"
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=ledger"
    names = ["-addext", f"subjectAltName=IP:{HOST}", "-keyout", file, "-out", file]
    subprocess.run(["openssl", *options.split(), *names], check=True, capture_output=True)
    return file


@pytest.fixture
def tls(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    return context


async def call(url):
    async with asyncio.timeout(60), Ledger(url, KEY, retry_for_s=None) as ledger:
        return await ledger.request("GET", "/healthz")


@pytest.mark.parametrize("user", ["", "lan:7/s#cret@@", "http://lan:7%2Fs%23cret%40@"])
async def test_a_proxy_never_sees_the_key_of_an_https_ledger(monkeypatch, certificate, tls, user):
    trusting = ssl.create_default_context(cafile=certificate)
    monkeypatch.setattr(aiohttp.connector, "_SSL_CONTEXT_VERIFIED", trusting)
    async with mock(tls=tls) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", user + proxy.address)
        await call(f"https://{proxy.address}")
    connect, in_tunnel = proxy.heads
    assert KEY not in connect and (SIGNED_IN in connect) == bool(user)
    assert KEY in in_tunnel and "Proxy-Authorization" not in in_tunnel


@pytest.mark.parametrize("scheme", ["http", "https"])
async def test_a_proxys_refusal_is_final_and_does_not_show_its_password(monkeypatch, scheme):
    async with mock(407) as proxy:
        monkeypatch.setenv(f"{scheme}_proxy", f"http://lan:7/s#cret@@{proxy.address}")
        with pytest.raises(Unavailable, match="proxy_refused") as raised:
            await call(f"{scheme}://{proxy.address}")
    [head] = proxy.heads
    assert SIGNED_IN in head and f"Proxy-Authorization: Bearer {KEY}" not in head
    assert "cret" not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize("proxy", ["socks5://{}127.0.0.2:1", "{}127.0.0.2:port", "http://{}"])
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(monkeypatch, proxy):
    monkeypatch.setenv("http_proxy", proxy.format("lan:secret@"))
    with pytest.raises(ValueError, match="HTTP_PROXY") as raised:
        Ledger(f"http://{HOST}", KEY)
    assert "secret" not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize(
    ("url", "no_proxy", "is_direct"),
    [
        ("http://127.0.0.1:8000", "", True),
        ("http://ledger.test:8000", "other.test, ledger.test:8000", True),
        ("http://ledger.test:8000", "ledger.test:8001", False),
        ("http://a.ledger.test", ".ledger.test:80", True),
        ("http://ledger.test:8000", "LEDGER.test", True),
        ("http://127.0.0.2:8000", "ledger.test,127.0.0.0/8", True),
        ("http://127.0.0.2:8000", "127.0.1.0/24", False),
        ("http://[2001:db8::1]:8000", "[2001:db8::1]:8000", True),
        ("http://[2001:db8::1]:8000", "2001:db8::1", True),
    ],
)
def test_no_proxy(monkeypatch, url, no_proxy, is_direct):
    monkeypatch.setenv("http_proxy", f"{HOST}:1")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert (proxy_for(URL(url)) is None) == is_direct


async def test_a_bad_certificate_is_not_tried_again_but_another_instance_is(tls):
    async with mock(None, tls) as untrusted, mock() as other:
        with pytest.raises(Unavailable, match="bad_certificate"):
            await call(f"https://{untrusted.address}")
        assert (
            await call([f"https://{untrusted.address}", f"http://{other.address}"])
        ).status == 200
    assert (untrusted.connections, untrusted.heads) == (2, [])
