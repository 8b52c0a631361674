"""Saying what a decision will look at, so that it can be fetched first.

One fact may name the next: a reversal names an entry, and that entry its players. So a caller asks,
fetches, and asks again, until nothing is missing.
"""

from contextlib import suppress

from msgspec import UNSET, Struct
from msgspec.structs import astuple

from domain.ledger import pot_returns
from domain.ledger.batches import command_of, entries_under
from domain.ledger.books import Books, MissingFact, TableHistory
from domain.ledger.command import OPERATOR, Poster
from domain.ledger.controls import CloseAccount, Review, SetPolicy
from domain.ledger.entries import NO_CURRENCY, Command, Entry
from domain.ledger.reversals import original_of, parts_named
from domain.ledger.transfers import Deposit, Payout, Reversal, Send, TransferBatch
from domain.refusal import Refusal
from domain.text import fold

# A pot seldom lasts longer. If it does, the next look goes several times as far.
_NEARBY_ROUNDS = 8


class Needs(Struct, gc=False):
    """The keys that are missing from the `Books` field of the same name."""

    books: Books
    # The rounds near one whose pot is being looked for. Their own can wait for the next look.
    _nearby: set[tuple[str, int]] = set()
    totals: set[str] = set()
    wallets: set[tuple[str, str]] = set()
    accounts: set[str] = set()
    funds: set[str] = set()
    commands: set[str] = set()
    # With what ended and what undid each.
    entries: set[int] = set()
    tables: set[str] = set()
    rounds: set[tuple[str, int]] = set()
    receipts: set[str] = set()
    moved_alone: set[tuple[str, str]] = set()
    usage: set[tuple[str, str]] = set()
    folded_ids: set[str] = set()
    # Their `currencies_of` and `shares_a_pot`.
    holdings: set[str] = set()

    def __bool__(self) -> bool:
        return any(astuple(self)[2:])

    def may_name_others(self) -> bool:
        """Once these are fetched: whether it is worth asking again."""
        if self.accounts or self.entries or self.tables or self.rounds or self.holdings:
            return True
        return any(map(self.books.commands.get, self.commands))

    def add_postings(self, entry: Entry) -> None:
        currency, wallets = entry.currency, self.books.wallets
        if currency not in self.books.totals:
            self.totals.add(currency)
        for posting in entry.postings or entry.proposed:
            if posting.player is not None and (posting.player, currency) not in wallets:
                self.wallets.add((posting.player, currency))
            elif posting.fund is not None:
                self.add_funds(posting.fund)

    def add_funds(self, *funds: str | None) -> None:
        self.funds.update([fund for fund in funds if fund and fund not in self.books.funds])

    def add_wallet(self, player: str | None, currency: str) -> None:
        if currency not in self.books.totals:
            self.totals.add(currency)
        if player is not None and (player, currency) not in self.books.wallets:
            self.wallets.add((player, currency))

    def add_player(self, player: str, currency: str) -> None:
        """To judge the player's own payment or buy-in."""
        books = self.books
        self.add_wallet(player, currency)
        if player not in books.accounts:
            self.accounts.add(player)
        elif (account := books.accounts[player]) is None:
            if (folded := fold(player)) not in books.folded_ids:
                self.folded_ids.add(folded)
        elif account.limits and (player, currency) not in books.usage:
            self.usage.add((player, currency))

    def add_command(self, command: Command, poster: Poster) -> None:
        books = self.books
        self.add_record(command.id)
        currency, player = getattr(command, "currency", None), getattr(command, "player", None)
        if player is None:
            self.add_wallet(None, currency or NO_CURRENCY)
        else:
            self.add_player(player, currency or NO_CURRENCY)
        if currency and command.counts_toward_approval:
            self._add_moved_alone(poster.name, currency)
        if isinstance(command, Deposit):
            if command.reference and (receipt := command.receipt) and receipt not in books.receipts:
                self.receipts.add(receipt)
            return
        self.add_wallet(None, NO_CURRENCY)
        if isinstance(command, Review):
            self._add_entry(command.entry)
        elif isinstance(command, CloseAccount):
            self._add_holdings(command.player)
        elif isinstance(command, Reversal):
            self._add_reversal(command, poster)
        elif isinstance(command, Send):
            self.add_funds(command.from_.fund, command.to.fund)
            for party in filter(None, [command.from_.player, command.to.player]):
                self.add_player(party, command.currency)
        elif isinstance(command, Payout):
            self.add_funds(command.from_fund, command.to_fund)
        elif isinstance(command, SetPolicy) and command.policy.funds is not UNSET:
            self.add_funds(*books.policy.funds)
        elif isinstance(command, TransferBatch):
            for part in command.transfers:
                self.add_command(part, poster)
        elif named := getattr(command, "transfer", None):
            self._add_waiting(named, poster)

    def add_outcome(self, command_id: str) -> None:
        """To tell what became of a transfer or a batch, and whether it could be approved."""
        if (first := self.add_record(command_id)) is None:
            return
        for number in (first.first_of_batch, *first.numbers_under(command_id)):
            self._add_entry(number)
            if ending := self.books.ended_by.get(number):
                self._add_entry(ending.entry)
        if first.waits == "awaiting_approval" and not self.books.ended_by.get(first.entry, True):
            self._add_waiting(command_id, OPERATOR)

    def add_record(self, command_id: str) -> Entry | None:
        """What was first done under an id, with the rest of its batch, and how any wait ended."""
        if command_id not in self.books.commands:
            self.commands.add(command_id)
            return None
        record = self.books.commands[command_id]
        if not isinstance(record, Entry):
            return None
        if record.waits or record.part:
            for number in record.numbers_under(command_id):
                self._add_entry(number)
        return record

    def add_table(self, table_id: str) -> TableHistory | None:
        if table_id not in self.books.tables:
            self.tables.add(table_id)
        return self.books.tables.get(table_id)

    def add_rounds(self, table_id: str, first: int, last: int) -> None:
        if (history := self.add_table(table_id)) is None:
            return
        for number in range(max(first, 1), min(last, history.last_round) + 1):
            if number not in history.rounds:
                self.rounds.add((table_id, number))

    def add_close(self, table_id: str, pot: int) -> None:
        """`pot` is what the table's stored rounds have put in it, or more."""
        if not (history := self.add_table(table_id)):
            return
        # The same request may add to the last round.
        self.add_rounds(table_id, history.last_round, history.last_round)
        try:
            pot_returns.filled_pot(history, pot)
        except MissingFact as missing:
            self._look_further(table_id, history.last_round, missing.key)

    def _add_waiting(self, command_id: str, poster: Poster) -> None:
        first = self.add_record(command_id)
        if first and first.waits and first.batch in (None, command_id):
            with suppress(MissingFact):
                self.add_command(command_of(entries_under(command_id, first, self.books)), poster)

    def _add_entry(self, number: int) -> None:
        if number not in self.books.entries:
            self.entries.add(number)

    def _add_moved_alone(self, name: str, currency: str) -> None:
        books = self.books
        if currency in books.policy.approval_over and (name, currency) not in books.moved_alone:
            self.moved_alone.add((name, currency))

    def _add_holdings(self, player: str) -> None:
        if player not in self.books.currencies_of:
            self.holdings.add(player)
        for currency in self.books.currencies_of.get(player, ()):
            self.add_wallet(player, currency)

    def _add_reversal(self, reversal: Reversal, poster: Poster) -> None:
        if reversal.entry is not None:
            self._add_entry(reversal.entry)
        elif reversal.transfer is not None:
            self.add_record(reversal.transfer)
        else:
            self.add_rounds(reversal.table or "", reversal.round or 0, reversal.round or 0)
        for currency in self.books.policy.approval_over:
            self._add_moved_alone(poster.name, currency)
        with suppress(MissingFact, Refusal):
            original = original_of(reversal, self.books)
            for entry in parts_named(reversal, self.books) or [original]:
                self._add_entry(entry.entry)
                self.add_postings(entry)
            if original.table and original.round:
                self.add_rounds(original.table, original.round, original.round)
                of_round = self.books.tables[original.table].of_round(original.round)
                if any(p.account == "pot" for entry in of_round for p in entry.postings):
                    self._add_pot(original.table, original.round, original.currency)

    def _add_pot(self, table_id: str, number: int, currency: str) -> None:
        if (table_id, number) in self._nearby:
            return
        try:
            pot = pot_returns.same_pot(self.books.tables[table_id], number)
        except MissingFact as missing:
            self._look_further(table_id, number, missing.key)
        else:
            for posting in pot.postings:
                self.add_wallet(posting.player, currency)

    def _look_further(self, table_id: str, start: int, missing: int) -> None:
        reach = max(_NEARBY_ROUNDS, 8 * abs(missing - start))
        self.add_rounds(table_id, start - reach, start + reach)
        self._nearby.update((table_id, n) for n in range(start - reach, start + reach))
