"""Each game's calculator, which needs no table and stores nothing."""

from typing import Any, get_type_hints

from litestar import post
from litestar.handlers import HTTPRouteHandler
from litestar.params import JSONBody

from domain.games import GAMES
from domain.table.game import Game
from service.api.calls import Requires
from service.api.openapi import examples


def _calculator(game: Game) -> HTTPRouteHandler:
    async def score(data: Any) -> Any:
        return game.score(data)

    request, reply = get_type_hints(game.score).values()
    score.__annotations__ |= {"data": JSONBody[request], "return": reply}  # type: ignore[misc,valid-type]
    score.__name__, score.__doc__ = f"score_{game.name}", game.score.__doc__
    return post(
        f"/v1/{game.name}/score",
        guards=[Requires("score hands")],
        status_code=200,
        examples=examples.SCORES.get(game.name, {}),
    )(score)


HANDLERS = tuple(map(_calculator, GAMES.values()))
