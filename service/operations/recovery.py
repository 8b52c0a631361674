"""Starting a recovery, and ending it: settling what is refused, and restricting accounts again.

After a restore, callers send their writes again in any order, so a refusal may only mean that
something came early. Until the recovery ends, refusals are provisional and use up no id.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from hashlib import sha256
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from domain.ledger.batches import posted_under
from domain.ledger.command import Poster
from domain.ledger.controls import Freeze, OpenAccount, SetLimit, Unfreeze
from domain.ledger.entries import Entry, RefusedCommand
from domain.ledger.transfers import Payment, Send, TransferBatch
from domain.refusal import Refusal
from service.operations.operator import Operator, operating
from service.projections.records import decode_entry, decode_refusal, encode
from service.store import keys
from service.store import recovery as stored
from service.store.connection import Connection
from service.writing.restrictions import Logged, Restricting


class Outcome(Struct):
    posted: list[Entry] = []
    refused: list[RefusedCommand] = []
    # The logged restrictions that the ledger would not take, each with the reason.
    not_restored: list[tuple[Logged, str]] = []
    revoked_keys: list[int] = []


class Unsettled(Exception):
    """The recovery goes on, and nothing has changed."""

    def __init__(self, refusals: list[RefusedCommand]) -> None:
        super().__init__()
        self.refusals = refusals


async def start_recovery(connection: Connection) -> int:
    """Returns the last restored entry. Any key may have been revoked since, so none is trusted."""
    async with connection.transaction():
        await keys.suspend_all(connection)
        return await stored.start(connection)


async def end_recovery(
    connection: Connection,
    *,
    post: Collection[str],
    refuse: Collection[str],
    logged: Sequence[Logged],
) -> Outcome:
    """`post` and `refuse` are ids. Only the caller knows whether money really changed hands."""
    async with operating(connection) as operator:
        if (last_restored := operator.journal.head.last_restored) is None:
            raise Refusal("invalid_request", "the ledger is not in recovery")
        outcome, waiting = Outcome(), await _still_refused(operator)
        _check_ids(waiting, post, refuse)
        asked = [r for r in waiting if r.command.id in post]
        # A restriction needs nobody's word. It goes last, so that it holds back nothing else.
        restrictions = [
            r
            for r in waiting
            if isinstance(r.command, Restricting) and r.command.id not in {*post, *refuse}
        ]
        for refused in asked:
            if isinstance(refused.command, Restricting):
                await _open_if_lost(operator, refused.command)
        for refusals in (asked, restrictions):
            await _post_all(operator, refusals, outcome)
        await _restrict_again(operator, logged, outcome)
        await _freeze_again(operator, last_restored, outcome)

        done = {id_: entry.posted_by for entry in outcome.posted for id_ in entry.new_ids}
        left = [r for r in waiting if done.get(r.command.id) != r.posted_by]
        if unsettled := [r for r in left if r.command.id not in refuse]:
            raise Unsettled(unsettled)
        for refused in left:
            if await operator.record_of(refused.command.id) is None:
                await operator.refuse(refused)
        outcome.refused, outcome.revoked_keys = left, await keys.revoke_suspended(connection)
        await stored.end(connection)
        return outcome


async def _still_refused(operator: Operator) -> list[RefusedCommand]:
    """Most were sent again, and went through."""
    found, books = [], operator.journal.books
    for refused in map(decode_refusal, await stored.provisional_refusals(operator.connection)):
        first = await operator.record_of(refused.command.id)
        posted = first and (posted_under(refused.command.id, books), first.posted_by)
        if posted != (refused.command, refused.posted_by):
            found.append(refused)
    return found


def _check_ids(
    waiting: list[RefusedCommand], post: Collection[str], refuse: Collection[str]
) -> None:
    if both := set(post) & set(refuse):
        raise Refusal(
            "invalid_request", f"{min(both)} is given with both --post and --refuse; choose one"
        )
    if unknown := {*post, *refuse} - {refused.command.id for refused in waiting}:
        detail = f"{min(unknown)} is not waiting to be settled; check it, or leave it out"
        raise Refusal("invalid_request", detail)


async def _post_all(operator: Operator, refusals: list[RefusedCommand], outcome: Outcome) -> None:
    """One may need another, as a confirm needs its withdrawal. So go round until none is taken."""
    while True:
        left = [refused for refused in refusals if not await _post(operator, refused, outcome)]
        if len(left) == len(refusals):
            return
        refusals = left


async def _post(operator: Operator, refused: RefusedCommand, outcome: Outcome) -> bool:
    """Under its own id and poster, so that a late retry is answered as a duplicate."""
    command, poster = refused.command, Poster(refused.posted_by, refused.key, is_finance=True)
    try:
        if await operator.record_of(command.id) is not None:
            raise Refusal("id_conflict", "its id has since been used for something else")
        try:
            entry = await operator.post(command, poster)
        except Refusal:
            if not isinstance(command, Payment | Send | TransferBatch):
                raise
            entry = await operator.post(command, poster, already_paid=True)
    except Refusal as no:
        refused.code, refused.detail = no.code, no.detail
        refused.field, refused.values = no.field, no.values
        return False
    outcome.posted.append(entry)
    return True


async def _restrict_again(operator: Operator, logged: Sequence[Logged], outcome: Outcome) -> None:
    """Each that the ledger lacks is made again. So is a limit that came back out of order."""
    first_lines: dict[str, Logged] = {}
    for line in sorted(logged, key=attrgetter("recorded_at")):
        first_lines.setdefault(_content(line.control), line)
    # By player: the entry of the limit that was logged last so far.
    last_limit: dict[str, int] = {}
    for content, line in first_lines.items():
        control = line.control
        # With a new id, since the reason differs from the one that a late retry would bring.
        again = replace(control, id=_new_id(content))
        after = last_limit.get(control.player, 0) if isinstance(control, SetLimit) else 0
        entry = await operator.record_of(again.id)
        if entry is None:
            entry = await operator.record_of(control.id)
            # After the restore, its id may have gone to something else.
            stored_control = getattr(entry, "control", None)
            is_back = (
                isinstance(stored_control, Restricting) and _content(stored_control) == content
            )
            if not (is_back and isinstance(entry, Entry) and entry.entry > after):
                entry = await _restore(operator, line, again, outcome)
        if isinstance(control, SetLimit) and isinstance(entry, Entry):
            last_limit[control.player] = entry.entry


async def _restore(
    operator: Operator, line: Logged, control: Restricting, outcome: Outcome
) -> Entry | None:
    """If the money that left an account before it closed is back, the account is frozen."""
    await _open_if_lost(operator, control)
    try:
        outcome.posted.append(entry := await operator.post(control))
    except Refusal as no:
        outcome.not_restored.append((line, no.detail))
        if no.code == "account_not_empty":
            reason = f"It was closed before a restore, as {line.control.id}, but has money now"
            outcome.posted.append(await operator.post(Freeze(control.id, control.player, reason)))
        return None
    return entry


def _content(control: Restricting) -> str:
    """Without the reason, which the log does not have."""
    return encode(replace(control, reason=None)).decode()


async def _open_if_lost(operator: Operator, control: Restricting) -> None:
    opening = OpenAccount(_new_id(control.id), control.player)
    await operator.fetch(lambda needs: needs.add_player(opening.player, opening.currency))
    if operator.journal.books.accounts[control.player] is None:
        await operator.post(opening)


async def _freeze_again(operator: Operator, last_restored: int, outcome: Outcome) -> None:
    """An unfreeze that was sent again after a freeze may at first have come before it."""
    freezes: dict[str, Freeze] = {}
    lifted: dict[str, Freeze] = {}
    for record in await stored.statuses_after(operator.connection, last_restored):
        match decode_entry(record).control:
            case Freeze(player=player) as freeze:
                freezes[player] = freeze
                lifted.pop(player, None)
            case Unfreeze(player=player) if player in freezes:
                lifted[player] = freezes[player]
    for freeze in lifted.values():
        again = replace(freeze, id=_new_id(f"lifted {freeze.id}"))
        # Only a closed account refuses a freeze, and no money leaves that either.
        with suppress(Refusal):
            outcome.posted.append(await operator.post(again))


def _new_id(first_id: str) -> str:
    return f"recovery-{sha256(first_id.encode()).hexdigest()[:24]}"
