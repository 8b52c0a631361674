"""The words by which a player's id is found."""

from domain.text import fold, words_of
from service.store.rows import PlayerWordRow, other_words


def word_rows(player: str, entry: int) -> list[PlayerWordRow]:
    whole = fold(player)
    words = words_of(whole)
    return [
        PlayerWordRow(word, player, word == whole, entry, other_words(words, word))
        for word in dict.fromkeys([whole, *words])
    ]
