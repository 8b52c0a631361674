"""Players' display names, and finding players by id or name."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct

from domain.ledger.players import Restriction
from domain.text import Label, alphabetical, fold, read_name, words_of
from service.access.roles import Caller
from service.queries.accounts import restricted, with_status
from service.queries.balances import check_known
from service.queries.paging import Key, PageQuery, page
from service.store.connection import Connection, Database
from service.store.papers import names as stored
from service.store.reads import players as stored_players
from service.store.reads import search

MAX_FOUND = 1_000


class Profile(Struct, forbid_unknown_fields=True):
    name: Annotated[Label | None, Meta(description="Null erases it.")]

    def __post_init__(self) -> None:
        if self.name is not None:
            self.name = read_name(self.name)


class PlayersQuery(PageQuery, kw_only=True):
    q: Annotated[
        str,
        Meta(
            max_length=256,
            pattern=r"^[^\x00]*$",
            description="The starts of words of an id or a name, in any case and accents.",
        ),
    ] = ""
    status: Annotated[
        Restriction | None,
        Meta(description="Those of whom it holds now. A frozen player may be excluded too."),
    ] = None


class NamedPlayer(Struct, gc=False):
    player: str
    name: str | None


class Players(Struct):
    items: list[NamedPlayer]
    next: str | None
    truncated: Annotated[
        bool, Meta(description="Only the closest 1,000 matches are listed. Type more of the name.")
    ] = False


async def set_profile(
    database: Database, caller: Caller, player: str, profile: Profile
) -> NamedPlayer:
    await check_known(database, player)
    await database.run(lambda c: stored.rename(c, player, profile.name, caller.name, caller.key_id))
    return NamedPlayer(player, profile.name)


async def names_of(
    database: Database, caller: Caller, players: Iterable[str | None]
) -> dict[str, str]:
    """By id, for those who have one. It is empty for a key that may not see names."""
    wanted = {player for player in players if player}
    if not wanted or not caller.may("read accounts"):
        return {}
    return await database.run(partial(stored.names_of, players=wanted))


async def players(database: Database, caller: Caller, query: PlayersQuery) -> Players:
    """With no `q`, everyone in order of id. A key that may not see names searches only ids."""
    if query.status:
        caller.require("read accounts")
    if fold(query.q):
        return await _matching(database, caller, query)
    after = query.position(Key) or ""
    read = partial(with_status, status=query.status) if query.status else stored_players.ids
    ids = await database.run(partial(read, after=after, limit=query.limit + 1))
    names = await names_of(database, caller, ids)
    listed = page([NamedPlayer(p, names.get(p)) for p in ids], query.limit, lambda x: x.player)
    return Players(listed.items, listed.next)


async def _matching(database: Database, caller: Caller, query: PlayersQuery) -> Players:
    """In alphabetical order of name, or else of id, after the player whose id is `q` itself."""
    last_seen = query.position(tuple[bool, str, str, str])
    by_name = caller.may("read accounts")
    ids = await database.run(partial(_closest, text=query.q, by_name=by_name))
    ids, is_truncated = ids[:MAX_FOUND], len(ids) > MAX_FOUND
    if query.status:
        held = await restricted(database, caller, ids)
        ids = [player for player in ids if query.status in held.get(player, ())]
    names = await names_of(database, caller, ids)
    places = {p: (p != query.q, *alphabetical(names.get(p, p)), p) for p in ids}
    rest = sorted(place for place in places.values() if not last_seen or place > last_seen)
    found = [NamedPlayer(place[-1], names.get(place[-1])) for place in rest[: query.limit + 1]]
    listed = page(found, query.limit, lambda x: places[x.player])
    return Players(listed.items, listed.next, is_truncated)


async def _closest(connection: Connection, text: str, by_name: bool) -> list[str]:
    """More than `MAX_FOUND` of the matches, if there are more."""
    # An id with no letter or digit is indexed whole.
    starts = list(dict.fromkeys(words_of(text))) or [fold(text)]
    [(_, is_an_id, _)] = await stored_players.accounts(connection, [text])
    found = dict.fromkeys([text] if is_an_id else [])
    indexes: list[search.Index] = ["name_words", "player_words"] if by_name else ["player_words"]
    for index in indexes:
        limit = MAX_FOUND + 1
        while len(found) <= MAX_FOUND:
            rows = await search.players(connection, index, starts, limit)
            found |= dict.fromkeys(rows)
            if len(rows) < limit:
                break
            limit *= 2
    return list(found)
