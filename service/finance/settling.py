"""What finance has said about breaks, and whether it still holds.

An explanation holds wherever its break is found. A match by hand holds in a run only if the run
has all of its breaks, and its payments still stand and have no other row. So in a run with nothing
open, the file less the ledger is exactly what has been explained.
"""

from collections import defaultdict
from datetime import date, datetime
from typing import Annotated
from uuid import UUID

import msgspec
from msgspec import Meta, Struct

from domain.ledger.money import Ordinal
from domain.refusal import Malformed, Refusal
from domain.text import Note, read_note
from service.finance.breaks import Item, Status
from service.finance.providers import spellings
from service.finance.remarks import remark
from service.queries.paging import not_found
from service.store.connection import Connection, Record
from service.store.papers import break_notes, payments, reconciliations

MAX_PARTNERS = 200

_items = msgspec.json.Decoder(Item)


class BreakNote(Struct, forbid_unknown_fields=True):
    """`matched` needs a `pair`, `explained` needs a `note`, and `open` takes either back."""

    item: Ordinal
    status: Status
    pair: Annotated[
        Ordinal | Annotated[list[Ordinal], Meta(min_length=1, max_length=MAX_PARTNERS)] | None,
        Meta(description="The break on the other side, or a list of all the others."),
    ] = None
    note: Note | None = None

    def __post_init__(self) -> None:
        if self.note is not None:
            self.note = read_note(self.note, "note")
        if (self.status == "matched") != (self.pair is not None):
            raise Malformed("pair", "give `pair` with the status `matched`, and with no other")
        if self.status == "explained" and self.note is None:
            raise Malformed("note", "an explanation needs a `note`")

    @property
    def partners(self) -> list[int]:
        numbers = [self.pair] if isinstance(self.pair, int) else self.pair or []
        return sorted(set(numbers) - {self.item})


class _Noted(Struct):
    run: int
    item: Item
    # The fingerprints of all the breaks of its match.
    group: frozenset[UUID]
    noted_at: datetime


async def noted_items(connection: Connection, runs: list[int]) -> dict[int, dict[int, Item]]:
    """By run and number, each as it now stands. One whose match no longer holds is open."""
    noted = list(map(_noted, await break_notes.of_runs(connection, runs)))
    for group in await _holding(connection, noted):
        for each in group:
            others = [other.item for other in group if other is not each]
            opposite = (other for other in others if other.side != each.item.side)
            each.item.pairs = sorted(other.number for other in others)
            each.item.pair = min(other.number for other in list(opposite) or others)
    found: dict[int, dict[int, Item]] = {run: {} for run in runs}
    for each in noted:
        item = found[each.run][each.item.number] = each.item
        if item.status == "matched" and not item.pairs:
            item.status, item.note, item.noted_by = "open", None, None
            item.explain(remark("match_ended"))
    return found


async def days_matched_by_hand(connection: Connection, provider: str) -> dict[int, date]:
    """For each entry, the day of the row that it was matched with."""
    names = spellings(provider, await reconciliations.providers(connection))
    noted = list(map(_noted, await break_notes.matches(connection, names)))
    return {
        entry: day
        for group in await _holding(connection, noted)
        if (day := min(_days(group), default=None))
        for entry in _entries(group)
    }


async def add_note(connection: Connection, run: int, note: BreakNote, name: str) -> list[Item]:
    """Returns the breaks as they now stand. The same note again changes nothing."""
    numbers = [note.item, *note.partners]
    async with connection.transaction():
        await break_notes.lock(connection)
        now = await breaks(connection, run, numbers)
        first = now[0]
        if (first.status, first.pairs or [], first.note) == (note.status, note.partners, note.note):
            return now
        _check(note, now)
        changed = numbers + (first.pairs or [])
        marks = [
            row["fingerprint"] for row in await reconciliations.numbered(connection, run, changed)
        ]
        for mark in marks:
            partners = [other for other in marks if other != mark and note.pair]
            await break_notes.add(connection, mark, note.status, partners, note.note, name)
        now = await breaks(connection, run, numbers)
        if now[0].status != note.status:
            detail = "its entry has been reversed, or another statement has it; reconcile again"
            raise Refusal("not_a_pair", detail, field="item")
        return now


async def breaks(connection: Connection, run: int, numbers: list[int]) -> list[Item]:
    rows = await reconciliations.numbered(connection, run, numbers)
    noted = (await noted_items(connection, [run]))[run]
    found = {item.number: item for item in as_they_stand(rows, noted) if item.status}
    for number in numbers:
        if number not in found:
            raise not_found(f"break {number} in reconciliation {run}", "check both numbers")
    return [found[number] for number in numbers]


def as_they_stand(rows: list[Record], noted: dict[int, Item]) -> list[Item]:
    items = [_items.decode(row["record"]) for row in rows]
    for item in items:
        item.status = None if item.kind == "passed_over" else "open"
    return [noted.get(item.number, item) for item in items]


def _check(note: BreakNote, items: list[Item]) -> None:
    if note.status != "open" and any(each.status == "matched" for each in items):
        raise Refusal("already_matched", "this break is already matched; open it again first")
    if note.status == "matched":
        sides = {each.side for each in items}
        if len(items) < 2 or sides in ({"file"}, {"ledger"}):
            detail = "a match needs a row of the file and an entry of the ledger; choose both"
            raise Refusal("not_a_pair", detail, field="pair")
        if sum(each.difference for each in items) and note.note is None:
            raise Refusal("note_needed", "the amounts differ; say why in a `note`", field="note")


def _noted(row: Record) -> _Noted:
    item = _items.decode(row["record"])
    item.status, item.note, item.noted_by = row["status"], row["note"], row["noted_by"]
    return _Noted(
        row["run"], item, frozenset((row["fingerprint"], *row["partners"])), row["noted_at"]
    )


async def _holding(connection: Connection, noted: list[_Noted]) -> list[list[_Noted]]:
    groups: dict[tuple[int, frozenset[UUID]], list[_Noted]] = defaultdict(list)
    for each in noted:
        if each.item.status == "matched":
            groups[each.run, each.group].append(each)
    whole = [group for (_, marks), group in groups.items() if len(group) == len(marks) > 1]
    entries = [entry for group in whole for entry in _entries(group)]
    fates = (
        {row["entry"]: row for row in await payments.fates(connection, entries)} if whole else {}
    )

    def is_lost(entry: int, group: list[_Noted]) -> bool:
        """An earlier statement of the same day is taken to have had the same row."""
        _, is_reversed, day, seen_at = fates[entry]
        is_other_row = day and (seen_at > group[0].noted_at or day not in (_days(group) or [day]))
        return bool(is_reversed or is_other_row)

    return [group for group in whole if not any(is_lost(e, group) for e in _entries(group))]


def _entries(group: list[_Noted]) -> list[int]:
    return [each.item.entry for each in group if each.item.entry and each.item.side != "file"]


def _days(group: list[_Noted]) -> list[date]:
    return [each.item.day for each in group if each.item.row and each.item.day]
