"""Money that enters or leaves the ledger, or that finance moves by hand."""

from msgspec import Struct

from domain.ledger.money import DEFAULT_CURRENCY, Amount, Currency, Ordinal, SignedAmount
from domain.ledger.postings import Posting
from domain.refusal import Malformed
from domain.text import Id, Note, read_id, read_note


class _Transfer(Struct, tag_field="type", forbid_unknown_fields=True, gc=False):
    id: Id

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class _WalletTransfer(_Transfer):
    player: Id
    amount: Amount
    currency: Currency = DEFAULT_CURRENCY
    reason: Note | None = None

    def __post_init__(self) -> None:
        self.id = read_id(self.id, "id")
        self.player = read_id(self.player, "player")
        if self.reason is not None:
            self.reason = read_note(self.reason)


class Deposit(_WalletTransfer, tag="deposit"):
    """Money from the cashier into a wallet."""

    def postings(self) -> list[Posting]:
        return [
            Posting("wallet", self.amount, "deposit", self.player),
            Posting("cashier", -self.amount, "deposit"),
        ]


class Withdrawal(_WalletTransfer, tag="withdrawal"):
    """Money from a wallet back to the cashier."""

    def postings(self) -> list[Posting]:
        return [
            Posting("wallet", -self.amount, "withdrawal", self.player),
            Posting("cashier", self.amount, "withdrawal"),
        ]


class Adjustment(_WalletTransfer, tag="adjustment", kw_only=True):
    """Finance's correction of a wallet, up or down."""

    amount: SignedAmount
    reason: Note

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.amount == 0:
            raise Malformed("amount", "an adjustment of 0 moves nothing; give a signed amount")

    def postings(self) -> list[Posting]:
        return [
            Posting("wallet", self.amount, "adjustment", self.player),
            Posting("adjustments", -self.amount, "adjustment"),
        ]


class Reversal(_Transfer, tag="reversal"):
    """The mirror image of a transfer's or a settlement's entry, once only."""

    entry: Ordinal
    reason: Note

    def __post_init__(self) -> None:
        self.id = read_id(self.id, "id")
        self.reason = read_note(self.reason)


Transfer = Deposit | Withdrawal | Adjustment | Reversal
