from tests.client import unique

OPEN = {"type": "open", "game": "chan", "stake": 1000, "score_only": True}


def join(player):
    return {"type": "join", "player": player}


def deposit(player, amount=100_000):
    return {"id": unique("nạp"), "type": "deposit", "player": player, "amount": amount}


async def opened(ledger):
    await (table := ledger.table(unique("bàn"))).post(OPEN)
    return table


async def joined(table):
    return [event["player"] async for event in table.events() if event["type"] == "join"]
