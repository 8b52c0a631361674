"""Tables to look at, and a signed-in visitor with no browser."""

import re
from html import unescape

from tests.client import Client, numbered, ok, unique
from tests.domain.chan.given import filled

WAITING_ON_TAM = "4c*2 5c*2 6c*2 6m*2 6s*2 7c*2 7m 7s 4m 4s 9c 9s 3m"
# The `seq` of the cạ, and of the discard in its rank.
ATE, THREW = 6, 7


def signed_in(service, role="finance", name=None):
    client = Client(service.url)
    assert client.post("/", data={"key": service.client(role, name).key}).status_code == 303
    return client


def hidden_fields(reply):
    found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', reply.text)
    return {name: unescape(value) for name, value in found}


def submit(visitor, address, **fields):
    return visitor.post(address, data=hidden_fields(visitor.get(address)) | fields)


def confirm(visitor, address, preview):
    return visitor.post(address, data=hidden_fields(preview) | {"step": "confirm"})


def changes_in(html):
    """The signed figures of a page in English, in a currency with no decimals."""
    found = re.findall(r'<span class="figure \w+">([−+]?)₫?([\d,]+)', html)
    return [int(digits.replace(",", "")) * (-1 if sign == "−" else 1) for sign, digits in found]


def round_in_progress(service, table=None, an=None, binh=None):
    """Bình has eaten a cạ of nhị and thrown a nhị, and so is báo. An has drawn a winning card."""
    table, an, binh = table or unique("bàn"), an or unique("An"), binh or unique("Bình")
    for player in (an, binh):
        service.api.deposit(player, 100_000)
    hands = filled(an=f"{WAITING_ON_TAM} 2s", binh="2m 2c")
    events = [
        {"type": "open", "game": "chan", "stake": 1_000},
        {"type": "join", "player": an},
        {"type": "join", "player": binh},
        {"type": "deal", "hands": {an: hands["an"], binh: hands["binh"]}},
        {"type": "discard", "player": an, "card": "2s"},
        {"type": "eat", "player": binh, "card": "2s", "with": "2m"},
        {"type": "discard", "player": binh, "card": "2c"},
        {"type": "draw", "player": an, "card": "3m"},
    ]
    post(service, table, numbered(events))
    return table, an, binh


def settle(service, table, an, called=("chi",)):
    events = [
        {"type": "u", "player": an},
        {"type": "xuong", "player": an, "cuoc": called},
        {"type": "round_result"},
    ]
    post(service, table, numbered(events, THREW + 2))


def post(service, table, events):
    """With the table's id in the body, where `.` and `..` are safe."""
    body = {"tables": [{"table": table, "events": events}]}
    [reply] = ok(service.client("game").post("/v1/events", json=body))["tables"]
    assert "error" not in reply, reply
