"""Each game's calculator, which needs no table and stores nothing."""

from typing import Any, get_type_hints

from domain.games import GAMES
from domain.table.game import Game
from service.api import examples
from service.api.operation import Call, Operation, operation


def _calculator(game: Game) -> Operation:
    async def score(call: Call, body: Any) -> Any:
        return game.score(body)

    request, reply = get_type_hints(game.score).values()
    score.__annotations__ |= {"body": request, "return": reply}
    score.__name__, score.__doc__ = f"score_{game.name}", game.score.__doc__
    shown = examples.SCORES.get(game.name)
    return operation("POST", f"/v1/{game.name}/score", "score hands", examples=shown)(score)


OPERATIONS = tuple(map(_calculator, GAMES.values()))
