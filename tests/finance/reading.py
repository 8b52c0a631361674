"""Reading the feed and downloads as their users do."""

import csv
import io
import json
import socket
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import islice
from random import SystemRandom
from string import ascii_uppercase

import openpyxl

from tests.rig import Database

FEED = "/v1/entries/stream"


def own_currency(api):
    """A room's own coin, which keeps a test's reports apart on a shared ledger."""
    return api.declare("".join(SystemRandom().choices(ascii_uppercase, k=8)))


def entries_in(lines):
    event = {}
    for line in lines:
        name, _, value = line.partition(": ")
        if line:
            event[name] = value
        elif "data" in event:
            entry = json.loads(event["data"])
            assert event["id"] == str(entry["entry"])
            event = {}
            yield entry


@contextmanager
def following(client, headers=None, **query):
    with client.stream("GET", FEED, params=query, headers=headers) as reply:
        assert reply.status_code == 200, reply.read()
        assert reply.headers["content-type"].startswith("text/event-stream")
        yield reply.iter_lines()


def take(lines, count):
    return list(islice(entries_in(lines), count))


@contextmanager
def dawdling(client, path):
    """A reply whose reader has a small window, so that the server soon has to wait for it."""
    connection = HTTPConnection(client.base_url.host, client.base_url.port)
    connection.sock = socket.socket()
    connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65_536)
    connection.sock.settimeout(60)
    connection.sock.connect((connection.host, connection.port))
    try:
        connection.request("GET", path, headers={"Authorization": f"Bearer {client.key}"})
        yield connection.getresponse()
    finally:
        connection.close()


def csv_rows(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def xlsx_rows(content):
    """The cells of every sheet, by heading."""
    rows = []
    for sheet in openpyxl.load_workbook(io.BytesIO(content)):
        heading, *rest = sheet.rows
        rows += [{h.value: cell for h, cell in zip(heading, row, strict=True)} for row in rest]
    return rows


def download(client, path, extension, **query):
    query = {name.rstrip("_"): value for name, value in query.items()}
    reply = client.get(path, params={"format": extension, **query})
    assert reply.status_code == 200, reply.text
    return (csv_rows if extension == "csv" else xlsx_rows)(reply.content)


def revoke(service, name):
    service.database.sql(f"update api_keys set revoked_at = now() where name = '{name}'")


@contextmanager
def away(database):
    [(name,)] = database.sql("select current_database()")
    server = Database(database.url.replace(f"/{name}?", "/postgres?"))
    server.sql(
        f"alter database {name} allow_connections false",
        f"select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '{name}'",
    )
    try:
        yield
    finally:
        server.sql(f"alter database {name} allow_connections true")


def head_of(api):
    return api.read("/v1/checkpoint")["entry"]
