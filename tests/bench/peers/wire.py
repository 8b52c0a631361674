"""The write routes that every peer offers. They take the ledger's requests, and check nothing."""

from collections.abc import Awaitable, Callable

import msgspec
from litestar import Request, post
from msgspec import Raw, Struct


class Event(Struct, gc=False):
    seq: int
    type: str
    player: str | None = None
    buy_in: int | None = None


class Part(Struct, gc=False):
    events: list[Raw]
    table: str = ""


class Parts(Struct, gc=False):
    tables: list[Part]


read_event = msgspec.json.Decoder(Event).decode
_read_part = msgspec.json.Decoder(Part).decode
_read_parts = msgspec.json.Decoder(Parts).decode


def write_routes(store: Callable[[list[Part]], Awaitable[None]]):
    @post("/v1/tables/{table:str}/events", status_code=200)
    async def one_table(request: Request, table: str) -> dict:
        part = _read_part(await request.body())
        part.table = table
        await store([part])
        return {"table": table}

    @post("/v1/events", status_code=200)
    async def many_tables(request: Request) -> dict:
        parts = _read_parts(await request.body()).tables
        await store(parts)
        return {"tables": [{"table": part.table} for part in parts]}

    return [one_table, many_tables]
