"""The manual's recipes, by its own commands."""

from tests.api.scenes import Table, win
from tests.docs.test_examples import blocks_of, shell, text_of
from tests.rig import environment

# After each block: what linh and binh have, and the funds that are not empty.
AFTER = [
    (100_000, 100_000, {}),
    (80_000, 100_000, {"shop VND": 20_000, "shop XU": -200}),
    (75_000, 100_000, {"cup VND": 5_000}),
    (75_000, 102_500, {"jackpot VND": 500}),
    (65_000, 102_500, {}),
    (65_000, 103_000, {"welcome VND": 1_500}),
    (215_000, 193_000, {}),
]


def test_each_recipe_moves_what_it_says(fresh):
    api, funds = fresh.api, {}
    table = Table(api, brings=1_000_000, stake=5_000)
    table.post(*win(table.an))
    for player in ("linh", "binh"):
        api.deposit(player, 100_000)
    helper = blocks_of(text_of("docs/finance.md"), "sh")[0]
    keys = environment() | {"KEY": api.key, "OTHER_KEY": fresh.client("finance").key}

    for recipe, (linh, binh, more) in zip(
        blocks_of(text_of("docs/economy.md"), "sh"), AFTER, strict=True
    ):
        assert '"error"' not in shell(helper + recipe, fresh, keys)

        funds |= more
        held = {f"{f['fund']} {f['currency']}": f["balance"] for f in api.every("/v1/funds")}
        assert {name: balance for name, balance in held.items() if balance} == funds
        assert [api.balance(player)["wallet"] for player in ("linh", "binh")] == [linh, binh]
    assert api.read("/v1/transfers/march")["approved_by"] == "finance"
    assert [api.balance("linh", currency=coin)["wallet"] for coin in ("XU", "CHIP")] == [200, 0]
