import pytest
from playwright.async_api import expect

from tests.browser.given import signed_in
from tests.client import Client, refused, unique
from tests.rig import wait_until

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_key_becomes_a_cookie_that_scripts_cannot_read(shared, visit):
    key = shared.client("finance").key
    page = await visit(shared, f" {key} ")
    await expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    [cookie] = await page.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"], cookie["secure"]) == (True, "Lax", False)
    assert key not in cookie["value"] + page.url + await page.content()
    assert key not in shared.log


async def test_a_wrong_key_is_told_so_in_the_browsers_language(shared, visit, complaints):
    page = await visit(shared, "clk_wrong", locale="ms-MY")
    await expect(page.get_by_role("alert")).to_contain_text("Kunci itu tidak dikenali")
    assert "401" in complaints.pop()


async def test_signing_out_ends_the_session_and_not_only_the_cookie(shared, visit):
    page = await visit(shared, shared.client("finance").key)
    [cookie] = await page.context.cookies()
    copy = Client(shared.url)
    copy.cookies.set(cookie["name"], cookie["value"])
    assert copy.get("/v1/tables").status_code == 200
    await page.get_by_role("button", name="Sign out").click()
    await expect(page.get_by_label("Key")).to_be_visible()
    refused(copy.get("/v1/tables"), 401, "unauthorized")


async def test_sessions_end_when_their_key_is_revoked_or_their_time_is_up(shared):
    revoked, expired = unique("revoked"), unique("expired")
    clients = [signed_in(shared, name=name) for name in (revoked, expired)]
    assert [client.get("/v1/tables").status_code for client in clients] == [200, 200]
    shared.database.sql(
        f"update api_keys set revoked_at = now() where name = '{revoked}'",
        f"update sessions set expires_at = now() from api_keys "
        f"where id = key_id and name = '{expired}'",
    )
    wait_until(lambda: all(client.get("/v1/tables").status_code == 401 for client in clients))
    assert all('type="password"' in client.get("/").text for client in clients)


async def test_a_session_cannot_start_another(shared):
    [session] = signed_in(shared).cookies.values()
    assert Client(shared.url).post("/", data={"key": session}).status_code == 401


@pytest.mark.parametrize(
    "headers", [{"Sec-Fetch-Site": "same-site"}, {"Origin": "http://a.test"}, {"Origin": "null"}]
)
async def test_another_site_cannot_sign_anyone_in(shared, headers):
    reply = Client(shared.url).post("/", data={"key": shared.api.key}, headers=headers)
    assert (reply.status_code, reply.headers.get("set-cookie")) == (403, None)


async def test_the_cookie_is_secure_behind_https(shared):
    reply = Client(shared.url).post(
        "/", data={"key": shared.api.key}, headers={"X-Forwarded-Proto": "https"}
    )
    assert "Secure" in reply.headers["set-cookie"]


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/table?id=%3F", "/table?id=%3F"), ("//a.test", "/"), ("/\\a.test", "/"), ("/a\n", "/")],
)
async def test_signing_in_leads_on_only_to_a_page_of_this_site(shared, wanted, reached):
    reply = Client(shared.url).post("/", params={"next": wanted}, data={"key": shared.api.key})
    assert reply.headers["location"] == reached


async def test_a_long_form_is_refused(shared):
    assert Client(shared.url).post("/", data={"key": "k" * 20_000}).status_code == 413


async def test_the_api_docs_need_no_key_and_no_other_host(shared, visit):
    page = await visit(shared)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    await page.goto("/docs")
    await page.get_by_text("/healthz").click()
    await page.get_by_role("button", name="Try it out").click()
    await page.get_by_role("button", name="Execute").click()
    await expect(page.locator(".live-responses-table")).to_contain_text("200")
    assert all(address.startswith((shared.url, "data:")) for address in asked)


async def test_on_the_api_docs_a_write_with_no_key_is_told_to_bring_one(shared, visit, complaints):
    page = await visit(shared, shared.client("finance").key)
    await page.goto("/docs")
    await page.get_by_text("/v1/chan/score").click()
    await page.get_by_role("button", name="Try it out").click()
    await page.get_by_role("button", name="Execute").click()
    await expect(page.locator(".live-responses-table")).to_contain_text("the key is missing")
    assert "401" in complaints.pop()
    detail = refused(signed_in(shared).post("/v1/chan/score", json={}), 403, "forbidden")["detail"]
    assert "Bearer KEY" in detail
