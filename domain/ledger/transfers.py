"""Commands that move money away from the tables."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct, field

from domain.ledger.command import BaseCommand
from domain.ledger.money import DEFAULT_CURRENCY, Amount, Currency, Holding, Ordinal, SignedAmount
from domain.refusal import Malformed
from domain.text import Id, Label, Note, read_id, read_label

AllowDebt = Annotated[bool, Meta(description="It may take a wallet below zero.")]
Reference = Annotated[Label, Meta(description="The provider's own id for the payment.")]


class Payment(BaseCommand):
    """Money between a wallet and the world outside."""

    player: Id
    amount: Amount
    currency: Currency = DEFAULT_CURRENCY
    reason: Note | None = None
    provider: Annotated[Label, Meta(description="The bank or e-wallet.")] | None = None
    reference: Reference | None = None
    at: Annotated[datetime, Meta(tz=True, description="The provider's time.")] | None = None

    reversible = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.provider is not None:
            self.provider = read_label(self.provider, "provider")
        if self.reference is not None:
            self.reference = read_label(self.reference, "reference")
        if self.at is not None and not 1970 < self.at.year < 9000:
            raise Malformed("at", f"at is in the year {self.at.year}; send the provider's time")


class Deposit(Payment, tag="deposit"):
    """Money from the cashier into a wallet."""

    @property
    def receipt(self) -> str | None:
        """Its provider and reference, in any letter case. Only one deposit may stand for each."""
        return self.reference and f"{self.provider or ''}\n{self.reference}".casefold()


class Withdrawal(Payment, tag="withdrawal"):
    """Money from a wallet to the cashier. If `pending`, it is held until a confirm or a cancel."""

    pending: bool = False


class _Ending(BaseCommand):
    transfer: Annotated[Id, Meta(description="The pending withdrawal's id.")]
    reference: Reference | None = None
    reason: Note | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.reference is not None:
            self.reference = read_label(self.reference, "reference")


class Confirm(_Ending, tag="confirm"):
    """The bank has paid a pending withdrawal."""

    reversible = True


class Cancel(_Ending, tag="cancel"):
    """A pending withdrawal goes back to the wallet."""


class Adjustment(BaseCommand, tag="adjustment", kw_only=True):
    """Finance's correction of a wallet, up or down."""

    player: Id
    amount: SignedAmount
    currency: Currency = DEFAULT_CURRENCY
    reason: Note
    allow_debt: AllowDebt = False

    reversible = needs_approval = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.amount == 0:
            raise Malformed(
                "amount", "an adjustment of 0 moves nothing; give a positive or negative amount"
            )


class Bonus(BaseCommand, tag="bonus"):
    """A gift from the house's promotions."""

    player: Id
    amount: Amount
    reason: Note
    currency: Currency = DEFAULT_CURRENCY

    reversible = needs_approval = True


class Opening(BaseCommand, tag="opening"):
    """A balance carried over from another system, as the account's first money."""

    player: Id
    amount: SignedAmount
    currency: Currency = DEFAULT_CURRENCY
    reason: Note | None = None

    reversible = needs_approval = True


class OpeningFile(BaseCommand, tag="opening_file"):
    """Stands for a whole file of opening balances, so that one approval covers them all."""

    count: Ordinal
    amount: Annotated[Holding, Meta(description="The sum of the balances, ignoring their signs.")]
    currency: Currency = DEFAULT_CURRENCY
    reason: Note | None = None

    needs_approval = True


class Payout(BaseCommand, tag="payout"):
    """The house takes its fees out, to the cashier."""

    amount: Amount
    reason: Note
    currency: Currency = DEFAULT_CURRENCY
    to_fund: Annotated[Id, Meta(description="Move the fees into this fund instead.")] | None = None
    from_fund: Annotated[Id, Meta(description="Pay out this fund's money instead.")] | None = None

    reversible = needs_approval = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.to_fund and self.from_fund:
            raise Malformed("to_fund", "give to_fund or from_fund; between funds, post a send")


class Party(Struct, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """A player's wallet, or a fund."""

    player: Id | None = None
    fund: Id | None = None

    def __post_init__(self) -> None:
        if (self.player is None) == (self.fund is None):
            raise Malformed("player", "give either a player or a fund")
        if self.player is not None:
            self.player = read_id(self.player, "player")
        if self.fund is not None:
            self.fund = read_id(self.fund, "fund")


class Send(BaseCommand, tag="send", kw_only=True):
    """Money from a wallet or a fund, to a wallet or a fund."""

    from_: Party = field(name="from")
    to: Party
    amount: Amount
    currency: Currency = DEFAULT_CURRENCY
    reason: Note

    reversible = needs_approval = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.from_ == self.to:
            raise Malformed("to", "`from` and `to` are the same; change one of them")

    @property
    def counts_toward_approval(self) -> bool:
        return self.from_.fund is not None


class Reversal(BaseCommand, tag="reversal", kw_only=True):
    """Takes back, once, what one of these names: `entry`, `transfer`, or `table` and `round`."""

    entry: Ordinal | None = None
    transfer: Id | None = None
    table: Id | None = None
    round: Ordinal | None = None
    reason: Note
    allow_debt: AllowDebt = False

    needs_approval = True

    def __post_init__(self) -> None:
        super().__post_init__()
        named = [self.entry, self.transfer, self.table]
        if named.count(None) != 2 or (self.table is None) != (self.round is None):
            raise Malformed("entry", "give one of entry, transfer, or table with round")

    @property
    def named_by(self) -> str:
        return "entry" if self.entry else "transfer" if self.transfer else "round"


# What callers may post. The ledger makes an `OpeningFile` itself, from the file.
Transfer = (
    Deposit
    | Withdrawal
    | Confirm
    | Cancel
    | Adjustment
    | Bonus
    | Opening
    | Payout
    | Send
    | Reversal
)

MAX_TRANSFERS = 1_000
Transfers = Annotated[list[Transfer], Meta(min_length=1, max_length=MAX_TRANSFERS)]


class TransferBatch(BaseCommand, tag="batch"):
    """Transfers that stand or fall together."""

    transfers: Transfers

    @property
    def reason(self) -> str | None:
        """The one that all its transfers give, if they agree."""
        reasons = {transfer.reason for transfer in self.transfers}
        return reasons.pop() if len(reasons) == 1 else None
