"""Books to try entries on, so that each part of a batch sees those before it."""

from copy import copy, deepcopy
from typing import Any

from domain.ledger.books import Books


class _Copies(dict[Any, Any]):
    """Each value is copied when it is first read, since the books may hold every wallet."""

    def __init__(self, source: dict[Any, Any]) -> None:
        self._source = source

    def __missing__(self, key: Any) -> Any:
        value = self[key] = deepcopy(self._source[key])
        return value

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or key in self._source

    def __bool__(self) -> bool:
        return bool(len(self) or self._source)

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401


def trial_of(books: Books) -> Books:
    """Whatever is done to these leaves the real ones as they are."""
    trial = copy(books)
    for name, facts in vars(books).items():
        if isinstance(facts, dict):
            setattr(trial, name, _Copies(facts))
    return trial
