"""Undoing an entry: by finance's reversal, or by a table's correction of a round."""

from datetime import datetime

from msgspec.structs import replace

from domain.ledger.entries import Entry, Tally
from domain.ledger.postings import Posting, mirror, net_of, standing
from domain.ledger.transfers import Reversal
from domain.refusal import Refusal


def reversal_entry(
    reversal: Reversal, original: Entry, undone_by: int | None, now: datetime, posted_by: str
) -> Entry:
    """For the journal to number."""
    return Entry(
        0,
        now,
        original.currency,
        reversal.type,
        posted_by,
        reversal_postings(original, undone_by),
        table=original.table,
        transfer=reversal,
        game=original.game,
        round=original.round,
        fee_bps=original.fee_bps,
        tallies=tallies_taken_back(original),
        undoes=original.entry,
        flags=["reversal"],
    )


def correction_entry(correction: Entry, latest: Entry) -> Entry:
    """A copy of a table's correction, which also takes its round's latest entry back."""
    tallies = tallies_taken_back(latest) + correction.tallies
    return replace(correction, undoes=latest.entry, tallies=tallies)


def reversal_postings(entry: Entry, undone_by: int | None) -> list[Posting]:
    """The mirror image, away from the table: its stacks and pot may be long gone."""
    if undone_by is not None:
        raise Refusal(
            "already_undone",
            f"entry {entry.entry} was undone by entry {undone_by}; post an adjustment instead",
            field="entry",
        )
    is_transfer = entry.transfer is not None and entry.undoes is None
    if not is_transfer and not _standing_tallies(entry):
        raise Refusal(
            "not_reversible",
            f"entry {entry.entry} ({entry.type}) is not a deposit, withdrawal, adjustment or "
            "settled round; post an adjustment instead",
            field="entry",
        )
    # A corrected round's entry also takes back the version before, and that stays taken back.
    postings = mirror((p for p in entry.postings if p.undoing is None), "reversal")
    for posting in postings:
        if posting.account == "stack":
            posting.account = "wallet"
        elif posting.account == "pot":
            posting.account = "adjustments"
    # Credits first, so that no line of a statement dips below zero on the way.
    return sorted(postings, key=lambda posting: posting.amount < 0)


def tallies_taken_back(entry: Entry) -> list[Tally]:
    """The round leaves its players' stats, with the money that undoing this entry moves."""
    paid = net_of(standing(entry.postings))
    return [tally.taken_back(-paid.get(tally.player, 0)) for tally in _standing_tallies(entry)]


def check_correctable(latest: Entry) -> None:
    """`latest` is the last entry of the round that a table wants to correct."""
    if latest.transfer is not None:
        raise Refusal(
            "round_reversed",
            f"finance reversed round {latest.round} in entry {latest.entry}, and it takes no "
            "more corrections; ask finance for an adjustment",
        )


def _standing_tallies(entry: Entry) -> list[Tally]:
    return [tally for tally in entry.tallies if tally.rounds > 0]
