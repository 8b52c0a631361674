"""Moving the books on by one entry. It never refuses."""

from msgspec import Struct

from domain.ledger.accounts import ACCOUNTS
from domain.ledger.books import Books
from domain.ledger.controls import OpenAccount, PlayerControl, SetPolicy
from domain.ledger.entries import Entry
from domain.ledger.players import PlayerAccount
from domain.ledger.transfers import Opening
from domain.ledger.wallet import Wallet
from domain.text import fold

_COUNTS_IN = {account: terms.counts_in for account, terms in ACCOUNTS.items()}


class Changes(Struct, gc=False):
    """Whose wallets an entry posted to, who got a new wallet, and whose accounts changed."""

    wallets: dict[str, Wallet] = {}
    opened: list[str] = []
    accounts: dict[str, PlayerAccount] = {}
    # It opened a closed account again.
    reopened: bool = False


def evolve(books: Books, entry: Entry) -> Changes:
    changes = Changes()
    _post(books, entry, changes)
    if entry.round is not None:
        books.has_settled = True
    if books.tables and entry.table is not None and entry.table in books.tables:
        books.tables[entry.table].evolve(entry)
    if entry.entry in books.entries:
        _remember(books, entry)
    if entry.transfer is not None or entry.control is not None:
        _follow_command(books, entry, changes)
    elif entry.uses_allowance:
        _use_allowances(books, entry, changes)
    if entry.undoes is not None:
        books.undone_by[entry.undoes] = entry.entry
    if books.shares_a_pot:
        sharing = {posting.player for posting in entry.postings if posting.reason == "pot_in"}
        books.shares_a_pot.update({p: True for p in books.shares_a_pot if p in sharing})
    return changes


def _post(books: Books, entry: Entry, changes: Changes) -> None:
    currency, wallets = entry.currency, books.wallets
    totals = books.totals[currency]
    touched = changes.wallets
    for posting in entry.postings:
        totals[posting.account] += posting.amount
        if (player := posting.player) is None:
            if posting.reason == "payout" and posting.account == "fees":
                totals["paid_out"] -= posting.amount
            elif posting.fund is not None:
                held = books.funds[posting.fund]
                held[currency] = held.get(currency, 0) + posting.amount
            continue
        wallet = touched[player] = wallets[player, currency]
        part = _COUNTS_IN[posting.account]
        if part == "in_play":
            wallet.in_play += posting.amount
        elif part == "wallet":
            wallet.balance += posting.amount
        else:
            wallet.held += posting.amount
    for player, wallet in touched.items():
        if wallet.balance < 0 or wallet.debt:
            debt = max(0, -wallet.balance)
            debt = debt if may_make_debt(entry) else min(debt, wallet.debt)
            totals["debt"] += debt - wallet.debt
            wallet.debt = debt
        if wallet.is_new:
            wallet.is_new = False
            _open_wallet(books, player, currency, changes)


def may_make_debt(entry: Entry) -> bool:
    if isinstance(entry.transfer, Opening) or "recovered" in entry.flags:
        return True
    return getattr(entry.transfer, "allow_debt", False)


def _open_wallet(books: Books, player: str, currency: str, changes: Changes) -> None:
    changes.opened.append(player)
    if (books.is_whole or player in books.accounts) and books.accounts[player] is None:
        books.accounts[player] = PlayerAccount()
    if books.folded_ids:
        books.folded_ids[fold(player)] = True
    if player in books.currencies_of:
        books.currencies_of[player].add(currency)


def _remember(books: Books, entry: Entry) -> None:
    books.entries[entry.entry] = entry
    books.ended_by[entry.entry] = books.undone_by[entry.entry] = None


def _follow_command(books: Books, entry: Entry, changes: Changes) -> None:
    command, currency = entry.transfer or entry.control, entry.currency
    _remember(books, entry)
    for command_id in entry.new_ids:
        books.commands[command_id] = entry
    if entry.ends is not None:
        books.ended_by[entry.ends] = entry
    if entry.control is None:
        if receipt := entry.receipt:
            books.receipts[receipt] = entry.entry
    elif isinstance(command, SetPolicy):
        books.policy = books.policy.after(command.policy)
        if entry.coins is not None:
            books.policy.coins = entry.coins
    elif isinstance(command, PlayerControl):
        if isinstance(command, OpenAccount):
            _open_wallet(books, command.player, currency, changes)
        account = changes.accounts[command.player] = (
            books.accounts[command.player] or PlayerAccount()
        )
        changes.reopened = account.closed and isinstance(command, OpenAccount)
        account.evolve(command, entry.recorded_at)
    if entry.undoes is not None and books.receipts:
        books.receipts.update({r: None for r, n in books.receipts.items() if n == entry.undoes})
    if (
        books.moved_alone
        and (entry.posted_by, currency) in books.moved_alone
        and entry.counts_toward_approval
    ):
        books.moved_alone[entry.posted_by, currency] += entry.size
    if books.usage:
        for player in {posting.player for posting in entry.postings if posting.player}:
            for usage in books.usage.get((player, currency), {}).values():
                usage.evolve(entry, player)


def _use_allowances(books: Books, entry: Entry, changes: Changes) -> None:
    for posting in entry.postings:
        if posting.account != "wallet" or posting.player is None:
            continue
        account = books.accounts[posting.player]
        if account and (allowance := account.allowance(entry.posted_by, entry.currency)):
            allowance.amount += posting.amount
            changes.accounts[posting.player] = account
