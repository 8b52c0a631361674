"""A Litestar handler that does nothing: the most that a read could hope for."""

from litestar import get


def application(url):
    @get("/v1/players/{player:str}/balance")
    async def balance(player: str) -> dict:
        return {}

    return {"route_handlers": [balance]}
