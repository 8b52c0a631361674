"""What a handler can declare, tried on a few routes that exist only here."""

import asyncio
from typing import Any

import httpx
import pytest
import uvicorn
from litestar import Request, Response, get, post
from litestar.di import NamedDependency
from litestar.openapi import ResponseSpec
from litestar.params import JSONBody
from msgspec import Struct

from service.api.app import HANDLERS, create_app
from service.api.calls import Call, Requires, api_router
from service.api.openapi.document import document
from service.cli.server import address_of, listen
from service.queries.paging import Query
from service.settings import Settings
from service.web.http import connection
from service.web.uploads import Upload
from service.wiring import Ledger
from tests.client import ok, refused

FILE = Upload(max_bytes=5 * 2**20, seconds=60)
TIMEOUT_S = 1


class Order(Struct, forbid_unknown_fields=True):
    amount: int


class OrderQuery(Query, kw_only=True):
    over: int


@post(
    "/v1/orders",
    guards=[Requires("post transfers")],
    status_code=200,
    responses={202: ResponseSpec(Order, description="It waits.")},
)
async def post_order(
    call: NamedDependency[Call], params: NamedDependency[OrderQuery], data: JSONBody[Order]
) -> Order | Response[Order]:
    return Response(data, status_code=202) if data.amount > params.over else data


@post("/v1/files", guards=[Requires("read reports")], status_code=200, upload=FILE)
async def post_file(request: Request[Any, Any, Any]) -> int:
    async with FILE.receive(request) as path:
        return path.stat().st_size


@pytest.fixture
async def client(shared, monkeypatch):
    monkeypatch.setattr(connection, "REQUEST_TIMEOUT_S", TIMEOUT_S)
    ledger = Ledger(shared.database.url, Settings())
    app = create_app(ledger, [api_router([post_order, post_file])])
    server = uvicorn.Server(uvicorn.Config(app, http=connection.Connection, log_config=None))
    headers = {"Authorization": f"Bearer {shared.api.key}"}
    with listen("127.0.0.1", 0) as listener:
        serving = asyncio.create_task(server.serve([listener]))
        async with httpx.AsyncClient(
            base_url=address_of(listener), headers=headers, timeout=60, trust_env=False
        ) as client:
            yield client
        server.should_exit = True
        await serving


async def test_a_body_is_decoded_strictly_and_a_reply_may_be_202(client):
    assert ok(await client.post("/v1/orders?over=5", json={"amount": 5})) == {"amount": 5}
    waiting = await client.post("/v1/orders?over=5", json={"amount": 6})
    assert (waiting.status_code, waiting.json()) == (202, {"amount": 6})
    for url, body, field in [("?over=5", {"amount": "5"}, "amount"), ("", {"amount": 5}, "over")]:
        reply = await client.post(f"/v1/orders{url}", json=body)
        assert refused(reply, 400, "invalid_request")["field"] == field
    refused(await client.post("/v1/orders?over=5"), 400, "invalid_json")


async def test_an_upload_has_its_own_limits_of_size_and_time(client):
    async def slowly(megabytes):
        for _ in range(megabytes):
            yield b"x" * 2**20
            await asyncio.sleep(TIMEOUT_S / 3)

    # The longer limit begins once the key is known, so have it known already.
    ok(await client.post("/v1/files", content=b"x"))
    assert ok(await client.post("/v1/files", content=slowly(5))) == FILE.max_bytes
    too_large = await client.post("/v1/files", content=b"x" * (FILE.max_bytes + 1))
    refused(too_large, 413, "body_too_large")


def test_the_document_shows_them():
    paths = document(HANDLERS | {"More": [post_order, post_file]})["paths"]
    order, file = paths["/v1/orders"]["post"], paths["/v1/files"]["post"]
    assert order["responses"]["202"]["content"] == order["responses"]["200"]["content"]
    assert order["parameters"][0]["required"]
    assert list(file["requestBody"]["content"]) == ["application/octet-stream"]


def test_a_route_cannot_be_left_without_a_guard():
    @get("/v1/forgotten")
    async def forgotten() -> None: ...

    with pytest.raises(TypeError, match="guard"):
        api_router([forgotten])
