"""What every route does with HTTP itself."""

import json
import re
import socket
import time
from http.client import HTTPResponse
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from tests.api.scenes import Table
from tests.client import Client, ok, refused, unique

# What Java's HttpClient and `curl --http2` add to a request.
H2C = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAEAAEAA\r\n"


@pytest.fixture
def connection(api):
    with socket.create_connection((api.base_url.host, api.base_url.port), 60) as connected:
        connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield connected


def reply_on(connection):
    reply = HTTPResponse(connection)
    reply.begin()
    return reply.status, json.loads(reply.read())


@pytest.mark.parametrize("sent", ["at once", "body later", "chunked"])
def test_an_offer_of_http_2_is_declined_and_the_body_is_read(api, connection, sent):
    player = unique("an")
    for number in (1, 2):
        body = json.dumps(
            {"id": f"{player}-{number}", "type": "deposit", "player": player, "amount": 5}
        )
        length = f"Content-Length: {len(body)}"
        if sent == "chunked":
            length, body = "Transfer-Encoding: chunked", f"{len(body):x}\r\n{body}\r\n0\r\n\r\n"
        head = f"POST /v1/transfers HTTP/1.1\r\nHost: ledger\r\n{H2C}{length}\r\n"
        head += f"Authorization: Bearer {api.key}\r\n\r\n"
        for part in [head, body] if sent == "body later" else [head + body]:
            connection.sendall(part.encode())
            time.sleep(0.02)
        assert reply_on(connection)[0] == 200
    assert api.balance(player)["wallet"] == 10


def test_connect_is_refused(connection):
    connection.sendall(b"CONNECT / HTTP/1.1\r\nHost: ledger\r\n\r\n")
    status, problem = reply_on(connection)
    assert (status, problem["code"]) == (400, "invalid_request")


@pytest.mark.parametrize(
    "path",
    [
        "/healthz",
        "/readyz",
        "/docs",
        "/static/frame.css",
        "/v1/players/{player}/balance",
        "/v1/players/{player}/statement?format=csv",
        "/v1/players/nobody-at-all/balance",
    ],
)
def test_head_answers_as_get_does_without_the_body(api, path):
    player = unique("an")
    api.deposit(player, 5)
    head, get = (api.request(method, path.format(player=player)) for method in ("HEAD", "GET"))
    assert (head.status_code, head.content) == (get.status_code, b"")
    for name in ("content-type", "content-length"):
        assert head.headers.get(name) == get.headers.get(name)


def test_head_of_the_feed_ends_and_needs_a_key(shared, api):
    assert api.head("/v1/entries/stream").status_code == 200
    ok(api.get("/healthz"))  # on the same connection
    assert Client(shared.url).head("/v1/entries/stream").status_code == 401


@pytest.mark.parametrize("again", ['"amount"', r'"\u0061mount"'])
@pytest.mark.parametrize("path", ["/v1/transfers", "/v1/transfers/many"])
def test_a_transfer_with_a_repeated_field_moves_nothing(api, path, again):
    player = unique("an")
    body = f'{{"id":"{player}","type":"deposit","player":"{player}","amount":1,{again}:1000000}}'
    if path.endswith("many"):
        body = f'{{"transfers":[{body}]}}'
    assert refused(api.post(path, content=body), 400, "invalid_request")["field"] == "amount"
    assert api.get(f"/v1/players/{player}/balance").status_code == 404


def test_an_event_may_not_repeat_a_sum_of_money(api):
    table = Table(api)
    top_up = f'{{"seq":4,"type":"top_up","player":"{table.an}","amount":1,"amount":2}}'
    reply = api.post(f"{table.path}/events", content=f'{{"events":[{top_up}]}}')
    assert refused(reply, 400, "invalid_request")["field"] == "amount"


def test_a_calculator_refuses_a_repeated_field(api):
    reply = api.post("/v1/chan/score", content='{"called":["tom"],"called":["leo"]}')
    assert refused(reply, 400, "invalid_request")["field"] == "called"


@pytest.mark.parametrize("way", [{"headers": {"Origin": "https://floor.example"}}, {"end": "/"}])
def test_a_raw_route_answers_the_same_through_litestar(shared, api, way):
    player, headers, end = unique("an"), way.get("headers"), way.get("end", "")
    deposit = {"id": player, "type": "deposit", "player": player, "amount": 5}
    ok(api.post(f"/v1/transfers{end}", json=deposit, headers=headers))
    assert ok(api.get(f"/v1/players/{player}/balance{end}", headers=headers)) == api.balance(player)
    reply = api.post(f"/v1/transfers{end}", json=deposit | {"amount": "5"}, headers=headers)
    assert refused(reply, 400, "invalid_request")["field"] == "amount"
    reply = shared.client("dashboard").post(f"/v1/transfers{end}", json=deposit, headers=headers)
    refused(reply, 403, "forbidden")


def test_a_long_address_gets_a_short_redirect(shared):
    reply = Client(shared.url).get("/journal", params={"player": "x" * 5_000})
    assert (reply.status_code, reply.headers["location"]) == (303, "/")


@pytest.mark.parametrize(
    "name", ["oauth2-redirect.html", "scorekeeper", "frame.css/x.css", "x" * 300]
)
def test_only_styles_scripts_and_pictures_are_served(api, name):
    assert api.get(f"/static/{name}").status_code == 404


def file_names(api, path, **query):
    """The name for curl, and the name for browsers."""
    said = api.get(path, params={"format": "csv", **query}).headers["content-disposition"]
    return re.fullmatch(
        r"attachment; filename=\"([\w.-]+)\"; filename\*=UTF-8''(.+)", said
    ).groups()


def test_no_two_players_statements_get_one_file_name(api):
    players = ["Đào", "Dao", "Hưng", "Hùng", "Hung", "李明", "王芳", "a b", "a-b", "a.b", "𠀀" * 64]
    for player in players:
        api.deposit(player, 5)
    names = [file_names(api, f"/v1/players/{player}/statement") for player in players]
    plain, full = zip(*names, strict=True)
    assert len(set(plain)) == len(set(full)) == len(players)
    assert re.fullmatch(r"statement_Dao-\w{8}_VND.csv", plain[0])
    assert plain[1] == "statement_Dao_VND.csv"


@pytest.mark.parametrize("path", ["/v1/reports/fees", "/v1/entries"])
def test_a_file_is_named_for_the_last_day_in_its_range(api, path):
    name, _ = file_names(api, path, **{"from": "2025-12-01", "to": "2026-01-01"})
    assert name.endswith("_2025-12-01_2025-12-31.csv")


@pytest.mark.parametrize(("has_key", "status"), [(True, 413), (False, 401)])
def test_a_client_that_sends_its_whole_body_first_still_reads_the_refusal(shared, has_key, status):
    headers = {"Authorization": f"Bearer {shared.api.key}"} if has_key else {}
    with pytest.raises(HTTPError) as raised:
        urlopen(Request(f"{shared.url}/v1/events", bytes(20 * 2**20), headers), timeout=60)
    assert json.load(raised.value)["status"] == status


def test_two_keys_are_no_key(api):
    twice = [("Authorization", "Bearer other"), ("Authorization", f"Bearer {api.key}")]
    refused(api.get("/v1/policy", headers=twice), 401, "unauthorized")
