"""Undoing an entry: by finance's reversal, or by a table's correction of a round."""

from msgspec.structs import replace

from domain.ledger import pot_returns
from domain.ledger.accounts import Account
from domain.ledger.batches import check_not_a_part, entries_under
from domain.ledger.books import Books
from domain.ledger.context import Context, unknown_entry, unknown_transfer
from domain.ledger.entries import Entry, RefusedCommand, Tally
from domain.ledger.postings import mirror, net_of, standing
from domain.ledger.transfers import Reversal
from domain.refusal import Refusal

# A table's stacks and pot may be long gone, and what was held has been paid.
_STANDS_IN_FOR: dict[Account, Account] = {"stack": "wallet", "held": "wallet", "pot": "adjustments"}


def decide_reversal(reversal: Reversal, context: Context) -> Entry:
    original = original_of(reversal, context.books)
    check_not_a_part(original, "not_reversible", reversal.named_by)
    return take_back(original, reversal, context)


def take_back(original: Entry, reversal: Reversal, context: Context) -> Entry:
    books = context.books
    _check_reversible(original, books.undone_by[original.entry], reversal.named_by)
    # A corrected round's entry also takes back the version before, and that stays taken back.
    postings = mirror([p for p in original.postings if p.undoing is None], "reversal")
    for posting in postings:
        posting.account = _STANDS_IN_FOR.get(posting.account, posting.account)
    tallies = tallies_taken_back(original)
    # Edition 1 left the pot's money with the house.
    if original.table and original.round and context.edition > 1:
        history = books.tables[original.table]
        postings += pot_returns.for_reversal(history, original.round)
        put_in = pot_returns.contributed(history.of_round(original.round))
        for tally in tallies:
            tally.net += put_in.get(tally.player, 0)
    # Credits first, so that no line of a statement dips below zero on the way.
    postings.sort(key=lambda posting: posting.amount < 0)
    return replace(
        context.entry(reversal, original.currency, *postings),
        table=original.table,
        game=original.game,
        round=original.round,
        fee_bps=original.fee_bps,
        tallies=tallies,
        undoes=original.entry,
        flags=["reversal"],
    )


def original_of(reversal: Reversal, books: Books) -> Entry:
    """The entry that moved the money that a reversal names."""
    found: Entry | RefusedCommand | None
    if reversal.entry is not None:
        if (found := books.entries[reversal.entry]) is None:
            raise unknown_entry(f"entry {reversal.entry}", "entry")
    elif reversal.transfer is not None:
        if (found := books.commands[reversal.transfer]) is None:
            raise unknown_transfer(reversal.transfer)
        if isinstance(found, RefusedCommand):
            detail = f"transfer {reversal.transfer} was refused, and moved nothing; check the id"
            raise Refusal("not_reversible", detail, field="transfer")
    else:
        entries = books.tables[reversal.table or ""].of_round(reversal.round or 0)
        if not (of_table := [entry for entry in entries if entry.transfer is None]):
            what = f"round {reversal.round} with money at table {reversal.table}"
            raise unknown_entry(what, "round")
        found = of_table[-1]
    return _as_paid(found, books)


def parts_named(reversal: Reversal, books: Books) -> list[Entry]:
    """If it names a batch: the entries that moved its money, last first. Otherwise none."""
    batch_id = reversal.transfer
    first = books.commands[batch_id] if batch_id else None
    if not (batch_id and isinstance(first, Entry) and first.batch == batch_id):
        return []
    return [_as_paid(entry, books) for entry in reversed(entries_under(batch_id, first, books))]


def _as_paid(entry: Entry, books: Books) -> Entry:
    ending = books.ended_by[entry.entry] if entry.waits else None
    return ending if ending and ending.transfer and ending.transfer.reversible else entry


def as_booked(entry: Entry, books: Books) -> Entry:
    """A table's entry, with what only the journal knows about its earlier ones."""
    if "correction" in entry.flags:
        latest = books.tables[entry.table or ""].of_round(entry.round or 0)[-1]
        check_correctable(latest)
        tallies = tallies_taken_back(latest) + entry.tallies
        return replace(entry, undoes=latest.entry, tallies=tallies)
    if returns_pot(entry):
        recovered = pot_returns.for_close(books.tables[entry.table or ""], entry)
        return replace(entry, postings=entry.postings + recovered)
    return entry


def returns_pot(entry: Entry) -> bool:
    return entry.type == "close" and any(p.reason == "pot_return" for p in entry.postings)


def tallies_taken_back(entry: Entry) -> list[Tally]:
    """The round leaves its players' stats, with the money that undoing this entry moves."""
    paid = net_of(standing(entry.postings))
    return [tally.taken_back(-paid.get(tally.player, 0)) for tally in _standing_tallies(entry)]


def check_correctable(latest: Entry) -> None:
    """`latest` is the last entry of the round that a table wants to correct."""
    if latest.transfer is not None:
        raise Refusal(
            "round_reversed",
            f"finance reversed round {latest.round} in entry {latest.entry}, so it cannot be "
            "corrected; ask finance for an adjustment",
        )


def _check_reversible(entry: Entry, undone_by: int | None, field: str) -> None:
    if undone_by is not None:
        raise Refusal(
            "already_undone",
            f"entry {entry.entry} was undone by entry {undone_by}; post an adjustment instead",
            field=field,
            values={"entry": undone_by},
        )
    if entry.waits:
        detail = (
            f"entry {entry.entry} ({entry.type}) has not been paid; there is nothing to reverse"
        )
        raise Refusal("not_reversible", detail, field=field)
    if not (entry.transfer.reversible if entry.transfer else _standing_tallies(entry)):
        detail = (
            f"entry {entry.entry} ({entry.type}) cannot be reversed; post an adjustment instead"
        )
        raise Refusal("not_reversible", detail, field=field)


def _standing_tallies(entry: Entry) -> list[Tally]:
    return [tally for tally in entry.tallies if tally.rounds > 0]
