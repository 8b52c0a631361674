"""The export: a header, one line for each link of the log, name and paper, and a trailer."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Annotated, BinaryIO
from zoneinfo import available_timezones

from msgspec import DecodeError, Meta, Struct
from msgspec.json import Decoder, Encoder

from domain.text import read_name
from service.audit.links import (
    PAGE,
    AppendLink,
    AuditError,
    EntryLink,
    Link,
    LinkPage,
    RefusalLink,
)
from service.audit.papers import PaperLine, write_papers
from service.audit.reader import Reader
from service.audit.replay import Advance, Replay
from service.store.connection import Connection, one_snapshot
from service.store.log import scan
from service.store.papers import names
from service.store.reads import currencies
from service.store.rows import MoneyRows, PlayRows

VERSION = 3
# An append holds at most one request's events, and their rulings.
LONGEST_LINE = 32 * 2**20

Lines = Iterable[tuple[int, str]]


class Header(Struct, tag_field="kind", tag="chan-ledger"):
    version: int
    zone: str
    # Of each currency in use. Version 1 has none.
    decimals: dict[str, Annotated[int, Meta(ge=0, le=18)]] = {}


class NameLine(Struct, tag_field="kind", tag="name"):
    """In no chain, so that it can be erased."""

    player: str
    name: str

    def __post_init__(self) -> None:
        self.name = read_name(self.name)


class Trailer(Struct, tag_field="kind", tag="end"):
    appends: int
    entries: int
    refusals: int
    names: int = 0
    # The SHA-256 of the papers' lines, if there are any. It shows an accident, and seals nothing.
    papers: str | None = None

    @classmethod
    def counting(cls, kinds: Counter[type]) -> "Trailer":
        return cls(kinds[AppendLink], kinds[EntryLink], kinds[RefusalLink], kinds[NameLine])

    @property
    def links(self) -> tuple[int, int, int]:
        """The counts that never fall."""
        return self.appends, self.entries, self.refusals

    def __str__(self) -> str:
        return f"{self.appends:,} appends, {self.entries:,} entries and {self.refusals:,} refusals"


_encode_lines = Encoder().encode_lines
_headers = Decoder(Header)
_lines: Decoder[Link | NameLine | PaperLine | Trailer] = Decoder(
    AppendLink | EntryLink | RefusalLink | NameLine | PaperLine | Trailer
)


async def export(connection: Connection, file: BinaryIO, advance: Advance) -> Trailer:
    """Copies the log as it is stored, sound or not: a damaged one is evidence."""
    with tempfile.TemporaryFile() as papers:
        # Papers name entries, and change, so they are read as of the journal's end.
        async with one_snapshot(connection):
            end = await scan.end(connection)
            header = Header(
                VERSION, await scan.zone(connection), await currencies.fixed(connection)
            )
            papers_hash = await write_papers(connection, papers)
        file.write(_encode_lines([header]))
        trailer = await _write_log_and_names(connection, end, file, advance)
        papers.seek(0)
        shutil.copyfileobj(papers, file)
    trailer.papers = papers_hash
    file.write(_encode_lines([trailer]))
    return trailer


async def _write_log_and_names(
    connection: Connection, end: scan.Position, file: BinaryIO, advance: Advance
) -> Trailer:
    reader = Reader(connection, end)
    kinds: Counter[type] = Counter()
    while links := await reader.page():
        file.write(_encode_lines(links))
        kinds.update(map(type, links))
        advance(len(links))
    after = ""
    while named := await names.page(connection, end.entry, after, PAGE):
        file.write(_encode_lines([NameLine(*row) for row in named]))
        kinds[NameLine] += len(named)
        after = named[-1]["player"]
    return Trailer.counting(kinds)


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
        # Whole once `replay` has ended.
        self.names: dict[str, str] = {}
        self._kinds: Counter[type] = Counter()
        # The line at which the links and names ended.
        self._after_links: Link | NameLine | PaperLine | Trailer | None = None

    def replay(self, replay: Replay) -> Iterator[PlayRows | MoneyRows]:
        """The rows of each page of links. Whatever is wrong is named with its line."""
        players: set[str] = set()
        for rows in replay.follow_in_order(self._pages()):
            if isinstance(rows, MoneyRows):
                players.update(row.player for row in rows.players)
            yield rows
        if strangers := self.names.keys() - players:
            raise AuditError(f"{min(strangers)!r} has a name but no account; the file was edited")

    def papers(self) -> Iterator[PaperLine]:
        """Those after `replay`. Only their end shows that the file is whole."""
        line, digest = self._after_links, sha256()
        while isinstance(line, PaperLine):
            digest.update(line.encoded())
            yield line
            line = self._next()
        if not isinstance(line, Trailer):
            raise self._bad("it comes after the papers, so it was moved")
        if digest.hexdigest() != (line.papers or sha256().hexdigest()):
            raise self._bad("the papers do not match the trailer's hash, so they were edited")
        self._check_end(line, Trailer.counting(self._kinds))

    def _pages(self) -> Iterator[LinkPage[Link]]:
        """Each is all play or all journal. The links before a bad line are given first."""
        page: LinkPage[Link] = []
        is_play = True
        try:
            for link in self._links():
                if page and (len(page) == PAGE or isinstance(link, AppendLink) != is_play):
                    yield page
                    page = []
                page.append((self._number, link))
                is_play = isinstance(link, AppendLink)
        except Exception:
            if page:
                yield page
            raise
        if page:
            yield page

    def _links(self) -> Iterator[Link]:
        while isinstance(line := self._next(), Link | NameLine):
            self._kinds[type(line)] += 1
            if isinstance(line, NameLine):
                self.names[line.player] = line.name
            else:
                yield line
        self._after_links = line

    def _next(self) -> Link | NameLine | PaperLine | Trailer:
        if not (line := self._next_line()):
            raise self._bad(
                "the file stops here, with no trailer, so it is truncated; copy it again"
            )
        try:
            return _lines.decode(line)
        except (DecodeError, RecursionError) as error:
            raise self._bad(
                f"it is not a line of an export ({error}), so the file was edited or truncated"
            ) from None

    def _check_end(self, trailer: Trailer, found: Trailer) -> None:
        if trailer.links != found.links:
            raise self._bad(f"the trailer counts {trailer}, and the file has {found}")
        if trailer.names != found.names:
            raise self._bad(f"the trailer counts {trailer.names:,} names, not {found.names:,}")
        if self._next_line():
            raise self._bad("it comes after the trailer; a file holds one export and nothing else")

    def _next_line(self) -> str:
        self._number, line = next(self._lines, (self._number, ""))
        return line

    def _bad(self, cause: str) -> AuditError:
        return AuditError(f"line {self._number}: {cause}")
