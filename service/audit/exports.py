"""The export: a header, one line for each link of the log, and a trailer that counts them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Annotated, BinaryIO
from zoneinfo import available_timezones

from msgspec import DecodeError, Meta, Struct
from msgspec.json import Decoder, Encoder

from service.audit.links import PAGE, AppendLink, AuditError, Broken, EntryLink, Link, RefusalLink
from service.audit.reader import Reader
from service.audit.replay import Advance, Replay
from service.store import currencies, log
from service.store.connection import Connection
from service.store.rows import MoneyRows, PlayRows

VERSION = 2
# An append holds at most one request's events, and their rulings.
LONGEST_LINE = 32 * 2**20

Lines = Iterable[tuple[int, str]]


class Header(Struct, tag_field="kind", tag="chan-ledger"):
    version: int
    zone: str
    # Of each currency in use. Version 1 has none.
    decimals: dict[str, Annotated[int, Meta(ge=0, le=18)]] = {}


class Trailer(Struct, tag_field="kind", tag="end"):
    appends: int
    entries: int
    refusals: int

    @classmethod
    def counting(cls, kinds: Counter[type[Link]]) -> "Trailer":
        return cls(kinds[AppendLink], kinds[EntryLink], kinds[RefusalLink])

    def __str__(self) -> str:
        return f"{self.appends:,} appends, {self.entries:,} entries and {self.refusals:,} refusals"


_encode_lines = Encoder().encode_lines
_headers = Decoder(Header)
_lines: Decoder[Link | Trailer] = Decoder(AppendLink | EntryLink | RefusalLink | Trailer)


async def export(connection: Connection, file: BinaryIO, advance: Advance) -> Trailer:
    """Copies the log as it is stored, sound or not: a damaged one is evidence."""
    reader = Reader(connection, await log.end(connection))
    file.write(
        _encode_lines(
            [Header(VERSION, await log.zone(connection), await currencies.fixed(connection))]
        )
    )
    kinds: Counter[type[Link]] = Counter()
    while links := await reader.page():
        file.write(_encode_lines(links))
        kinds.update(map(type, links))
        advance(len(links))
    trailer = Trailer.counting(kinds)
    file.write(_encode_lines([trailer]))
    return trailer


class ExportFile:
    def __init__(self, lines: Lines) -> None:
        self._lines = iter(lines)
        self._number = 1
        try:
            header = _headers.decode(self._next_line())
        except (DecodeError, RecursionError):
            raise self._bad(
                "this is not an export's header; give a file that `chan-ledger export` wrote"
            ) from None
        if not 1 <= header.version <= VERSION:
            raise self._bad(
                f"the export's format is version {header.version}, and this chan-ledger reads "
                f"versions 1 to {VERSION}; upgrade it"
            )
        if header.zone not in available_timezones():
            raise self._bad(f"{header.zone!r} is not a time zone; use an IANA name")
        self.zone, self.decimals = header.zone, header.decimals

    def replay(self, replay: Replay) -> Iterator[tuple[PlayRows, MoneyRows]]:
        """The rows of each page of links. Whatever is wrong is named with its line."""
        links = self._links()
        # Each link is read only once the one before it is followed, so the line is its own.
        for first in links:
            try:
                yield replay.follow(chain([first], islice(links, PAGE - 1)))
            except Broken as broken:
                raise self._bad(str(broken)) from None

    def _links(self) -> Iterator[Link]:
        kinds: Counter[type[Link]] = Counter()
        while line := self._next_line():
            try:
                link = _lines.decode(line)
            except (DecodeError, RecursionError) as error:
                raise self._bad(
                    f"it is not a line of an export ({error}), so the file was edited or cut short"
                ) from None
            if isinstance(link, Trailer):
                self._check_end(link, Trailer.counting(kinds))
                return
            kinds[type(link)] += 1
            yield link
        raise self._bad("the file stops here, with no trailer, so it was cut short; copy it again")

    def _check_end(self, trailer: Trailer, found: Trailer) -> None:
        if trailer != found:
            raise self._bad(f"the trailer counts {trailer}, and the file has {found}")
        if self._next_line():
            raise self._bad("it comes after the trailer; a file holds one export and nothing else")

    def _next_line(self) -> str:
        self._number, line = next(self._lines, (self._number, ""))
        return line

    def _bad(self, cause: str) -> AuditError:
        return AuditError(f"line {self._number}: {cause}")
