from tests.client import ok, unique


class Bank:
    """A provider that no other test uses."""

    def __init__(self, service):
        self.provider, self.player = unique("bank"), unique("an")
        self.finance, self._cashier = service.client("finance"), service.client("cashier")

    def post(self, payments):
        """Returns their entries."""
        if owed := -sum(min(paid.amount, 0) for paid in payments):
            ok(self._cashier.transfer("deposit", player=self.player, amount=owed))
        return [self._post(paid)["entry"] for paid in payments]

    def send(self, data, **query):
        query["provider"] = self.provider
        return self.finance.post("/v1/reconciliations", content=data, params=query)

    def reconcile(self, data, **query):
        return ok(self.send(data, **query))

    def items(self, run, **query):
        return self.finance.every(f"/v1/reconciliations/{run['id']}/items", **query)

    def now(self, run):
        return self.finance.read(f"/v1/reconciliations/{run['id']}")

    def note(self, run, item, status, **more):
        body = {"item": item, "status": status, **more}
        return self.finance.post(f"/v1/reconciliations/{run['id']}/notes", json=body)

    def _post(self, paid):
        return ok(
            self._cashier.transfer(
                "deposit" if paid.amount > 0 else "withdrawal",
                player=self.player,
                amount=abs(paid.amount),
                provider=self.provider,
                reference=paid.reference,
                at=paid.at.isoformat(),
            )
        )
