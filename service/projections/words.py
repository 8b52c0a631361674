"""The words by which a player's id is found."""

from domain.text import fold, words_of
from service.store.rows import PlayerWordRow


def word_rows(player: str, entry: int) -> list[PlayerWordRow]:
    whole = fold(player)
    parts = [
        PlayerWordRow(word, player, False, entry) for word in sorted({*words_of(whole)} - {whole})
    ]
    return [PlayerWordRow(whole, player, True, entry), *parts]
