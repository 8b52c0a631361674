"""The console and the scorekeeper behind nginx with TLS, set up as the operations guide says."""

import shutil
import socket
import subprocess
from base64 import b64encode
from contextlib import contextmanager
from hashlib import sha256
from types import SimpleNamespace

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from service.console.templating import url
from tests.browser.scorekeeping import CLOSE_ROUND, Club, Phone, excuse
from tests.client import unique
from tests.rig import wait_until

pytestmark = [
    pytest.mark.asyncio(loop_scope="module"),
    pytest.mark.skipif(
        not (shutil.which("nginx") and shutil.which("openssl")),
        reason="apt install nginx-light openssl",
    ),
]

CONFIG = """
daemon off; master_process off; pid {folder}/pid; events {{}}
http {{
    access_log off; {temporary}
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate {folder}/cert.pem; ssl_certificate_key {folder}/key.pem;
        location / {{
            proxy_pass {ledger}; proxy_buffering off;
            proxy_set_header Host $http_host; proxy_set_header X-Forwarded-Proto https;
        }}
    }}
}}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With a certificate."""
    folder = tmp_path_factory.mktemp("tls")
    openssl(
        folder, "req -x509 -newkey rsa:2048 -nodes -subj /CN=ledger -keyout key.pem -out cert.pem"
    )
    return folder


def openssl(folder, command):
    run = subprocess.run(["openssl", *command.split()], cwd=folder, capture_output=True, check=True)
    return run.stdout


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser(chromium, folder):
    """Service workers need a certificate that is trusted, and not merely let through."""
    pin = b64encode(sha256(openssl(folder, "pkey -in key.pem -pubout -outform der")).digest())
    trust = f"--ignore-certificate-errors-spki-list={pin.decode()}"
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=chromium, args=[trust])
        yield launched
        await launched.close()


@contextmanager
def nginx_before(service, folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = " ".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    config = folder / "nginx.conf"
    config.write_text(
        CONFIG.format(folder=folder, port=port, ledger=service.url, temporary=temporary)
    )
    with subprocess.Popen(["nginx", "-e", "stderr", "-c", config]) as nginx:
        try:
            wait_until(lambda: (folder / "pid").exists() or nginx.poll())
            assert nginx.poll() is None
            yield SimpleNamespace(url=f"https://127.0.0.1:{port}")
        finally:
            nginx.terminate()


async def test_the_cookie_is_secure_and_a_form_posts(shared, visit, folder):
    shared.api.deposit(player := unique("an"), 5)
    with nginx_before(shared, folder) as proxy:
        page = await visit(proxy, shared.client("finance").key)
        await page.goto(url("/freeze", player=player))
        await page.get_by_label("Reason").fill("A suspect")
        await page.keyboard.press("Enter")
        await page.get_by_role("button", name="Confirm").click()

        await expect(page.locator("h1")).to_contain_text("Frozen", timeout=20_000)
    [cookie] = await page.context.cookies()
    assert (cookie["secure"], cookie["httpOnly"], cookie["sameSite"]) == (True, True, "Lax")
    assert page.url.startswith(proxy.url)


async def test_the_installed_scorekeeper_opens_when_the_server_is_gone(
    shared, visit, folder, complaints
):
    club = Club(shared, visit)
    address = url("/scorekeeper/game", id=club.game(CLOSE_ROUND))
    with nginx_before(shared, folder) as proxy:
        phone = Phone(await visit(proxy, club.api.key))
        await phone.page.goto(address)
        await expect(phone.page.locator("#rounds tbody tr")).to_have_count(1, timeout=20_000)
        await phone.has_installed()

    await phone.page.goto(address)

    await expect(phone.page.locator("#rounds tbody tr")).to_have_count(1, timeout=20_000)
    await phone.page.close()
    excuse(complaints, "Failed to load resource")
