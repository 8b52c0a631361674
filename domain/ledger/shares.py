"""Dividing money without losing a unit."""


def share(amount: int, weights: dict[str, int]) -> dict[str, int]:
    """Divide in proportion, rounding down. The units left over go one each, in the order given.

    >>> share(100, {"an": 1, "binh": 1, "chi": 1})
    {'an': 34, 'binh': 33, 'chi': 33}
    """
    whole = sum(weights.values())
    shares = {player: amount * weight // whole for player, weight in weights.items()}
    if left_over := amount - sum(shares.values()):
        for player in list(shares)[:left_over]:
            shares[player] += 1
    return shares


def share_equally(amount: int, players: list[str]) -> dict[str, int]:
    return share(amount, dict.fromkeys(players, 1))
