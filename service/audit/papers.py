"""Carrying papers through an export. They are in no chain, and do not follow from the log."""

import json
from hashlib import sha256
from typing import Any, BinaryIO

from msgspec import Struct
from msgspec.json import encode

from service.audit.links import AuditError
from service.store.catalog import PAPERS
from service.store.connection import Connection
from service.store.log.restore import BAD_ROWS
from service.store.papers import rows

_RESTORED_TOGETHER_BYTES = 2**20


class PaperLine(Struct, tag_field="kind", tag="paper", forbid_unknown_fields=True):
    """One row of the table that `of` names."""

    of: str
    row: dict[str, Any]

    def __post_init__(self) -> None:
        if self.of not in PAPERS:
            raise ValueError(f"{self.of!r} is no kind of paper")

    def encoded(self) -> bytes:
        """In ASCII, because whoever reads an export composes its accents."""
        line = {"kind": "paper", "of": self.of, "row": self.row}
        return json.dumps(line, separators=(",", ":")).encode() + b"\n"


async def write_papers(connection: Connection, file: BinaryIO) -> str | None:
    """Returns the hash of the lines, if there are any."""
    digest = sha256()
    async for table, row in rows.every_row(connection):
        line = PaperLine(table, json.loads(row)).encoded()
        digest.update(line)
        file.write(line)
    return digest.hexdigest() if file.tell() else None


class PaperWriter:
    """Restores papers, in the order of their export."""

    def __init__(self, connection: Connection) -> None:
        self.highest_key = 0
        self._connection = connection
        # Of each table that has been started.
        self._columns: dict[str, set[str]] = {}
        self._table = ""
        self._held = bytearray()

    async def write(self, paper: PaperLine) -> None:
        if paper.of != self._table or len(self._held) > _RESTORED_TOGETHER_BYTES:
            await self._flush()
            self._table = paper.of
        if paper.of not in self._columns:
            if await rows.has_rows(self._connection, paper.of):
                raise AuditError(f"this ledger has {paper.of} of its own; import into a new one")
            self._columns[paper.of] = await rows.columns(self._connection, paper.of)
        # PostgreSQL would drop an unknown field without a word.
        if odd := paper.row.keys() ^ self._columns[paper.of]:
            raise AuditError(
                f"the export's {paper.of} differ from this release's in {min(odd)!r}, so the file "
                "was edited, or another release wrote it"
            )
        self._held += b"," + encode(paper.row)
        if isinstance(key := paper.row.get("key_id"), int):
            self.highest_key = max(self.highest_key, key)

    async def finish(self) -> None:
        await self._flush()
        for table in self._columns:
            await rows.number_past_the_rows(self._connection, table)

    async def _flush(self) -> None:
        if not self._held:
            return
        try:
            await rows.restore(self._connection, self._table, f"[{self._held[1:].decode()}]")
        except BAD_ROWS as error:
            raise AuditError(
                f"the export's {self._table} cannot be stored ({error}), so the file was edited"
            ) from None
        self._held.clear()
