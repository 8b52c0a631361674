"""The players, and a key of every role."""

from domain.ledger.policy import Fund
from service.access.roles import Caller

PLAYERS = [f"p{number}" for number in range(30)]
CURRENCIES = ["VND"] * 9 + ["USD"]
COIN = "XU"
FUNDS = {
    "cup": Fund(),
    "till": Fund(cashier=True),
    "shop": Fund(issuer=True),
    "tax": Fund(tax=True),
}

GAME = Caller(1, "game", "game", any_wallet=True)
# This one needs allowances.
HALL = Caller(2, "hall", "game")
SCOREKEEPER = Caller(3, "score", "scorekeeper")
CASHIER = Caller(4, "cashier", "cashier")
FINANCE = [Caller(5, "lan", "finance"), Caller(6, "mai", "finance")]
ADMIN = Caller(7, "admin", "admin")
DASHBOARD = Caller(8, "wall", "dashboard")


def some_amount(rng):
    return rng.choice([1, 5_000, 20_000, 20_000, 100_000]) * rng.randint(1, 3)
