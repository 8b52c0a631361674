from tests.client import ok, unique

FLAGS = {"cup": {}, "till": {"cashier": True}, "shop": {"issuer": True}, "tax": {"tax": True}}


class Room:
    """Four new funds, each named for its flags, and a policy with nothing else in the way."""

    def __init__(self, service):
        self.service, self.api = service, service.api
        self.cashier, self.finance = service.client("cashier"), service.client("finance")
        names = {kind: unique(kind) for kind in FLAGS}
        self.cup, self.till, self.shop, self.tax = ({"fund": name} for name in names.values())
        self.declare({names[kind]: flags for kind, flags in FLAGS.items()})
        self.set(coins={"XU": 0, "CHIP": 0}, no_cash=["CHIP"], gifts=False, approval_over={})

    def set(self, **policy):
        return ok(self.api.control("policy", policy=policy))

    def declare(self, funds):
        self.set(funds=self.api.read("/v1/policy")["funds"] | funds)

    def new_name(self, over, currency="VND"):
        """A finance name that has moved nothing yet, under this threshold."""
        self.set(approval_over={currency: over})
        return self.service.client("finance", unique("lan"))

    def holds(self, party, currency="VND", **query):
        if isinstance(party, str):
            return self.api.balance(party, currency=currency, **query)["wallet"]
        [line] = self.api.every("/v1/funds", **party, currency=currency, **query)
        return line["balance"]

    def send(self, *terms, by=None, **fields):
        return post(by or self.api, send(*terms, **fields))


def post(client, transfer):
    return client.post("/v1/transfers", json=transfer)


def transfer(kind, **fields):
    return {"id": unique(kind), "type": kind, "reason": "Why", **fields}


def send(source, target, amount, currency="VND", **fields):
    """A string is a player."""
    source, target = ({"player": p} if isinstance(p, str) else p for p in (source, target))
    return transfer("send", to=target, amount=amount, currency=currency, **fields) | {
        "from": source
    }


def bonus(player, amount, **fields):
    return transfer("bonus", player=player, amount=amount, **fields)


def posted(reply, status="posted"):
    answer = ok(reply)
    assert "error" not in answer and {t["status"] for t in answer["transfers"]} == {status}, answer
    return answer["transfers"]


def failed(reply, code):
    answer = ok(reply)
    assert (answer["transfers"], answer.get("error", {}).get("code")) == ([], code), answer
    return answer["error"]
