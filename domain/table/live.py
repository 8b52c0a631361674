"""What a table's host may ask between events, so that it needs no rules of its own."""

from typing import Annotated

from msgspec import Meta, Struct

from domain.table.state import Table


class Live(Struct, gc=False):
    """A table as it stands now. A game adds what it knows of the round in progress."""

    next_seq: int
    phase: Annotated[str | None, Meta(description="Of the round in progress, if there is one.")]


def progress(table: Table) -> Live:
    return Live(table.next_seq, table.phase)
