"""Who may do what."""

from typing import Literal, get_args

from msgspec import Struct

from domain.ledger.transfers import Deposit, Transfer, Withdrawal
from domain.refusal import Refusal
from domain.table.events import Close, Event, Void

Role = Literal["game", "cashier", "finance", "dashboard", "scorekeeper", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)

# Each reads on from "this role may not …".
Right = Literal[
    "score hands",
    "post events",
    "host tables",
    "rescue tables",
    "post transfers",
    "deposit or withdraw",
    "adjust or reverse",
    "read tables",
    "read balances",
    "read statements",
    "read standings",
    "read the journal",
    "read transfers' reasons",
    "read reports",
    "read metrics",
]

HELD_BY: dict[Right, tuple[Role, ...]] = {
    "score hands": ROLES,
    "post events": ("game", "scorekeeper", "finance", "admin"),
    "host tables": ("game", "scorekeeper", "admin"),
    "rescue tables": ("finance", "admin"),
    "post transfers": ("cashier", "finance", "admin"),
    "deposit or withdraw": ("cashier", "admin"),
    "adjust or reverse": ("finance", "admin"),
    "read tables": ("game", "scorekeeper", "finance", "dashboard", "admin"),
    "read balances": ("game", "cashier", "finance", "dashboard", "admin"),
    "read statements": ("cashier", "finance", "admin"),
    "read standings": ("finance", "dashboard", "admin"),
    "read the journal": ("finance", "dashboard", "admin"),
    "read transfers' reasons": ("cashier", "finance", "admin"),
    "read reports": ("finance", "admin"),
    "read metrics": ("finance", "dashboard", "admin"),
}


class Caller(Struct, frozen=True, gc=False):
    key_id: int
    name: str
    role: Role

    def may(self, right: Right) -> bool:
        return self.role in HELD_BY[right]

    def require(self, right: Right) -> None:
        if self.role not in HELD_BY[right]:
            roles = " or ".join(HELD_BY[right])
            raise Refusal("forbidden", f"a {self.role} key may not {right}; use a key of {roles}")

    @property
    def table_prefix(self) -> str | None:
        """A scorekeeper has only the score-only tables whose ids go on from this."""
        return f"{self.name}." if self.role == "scorekeeper" else None

    def require_table(self, table_id: str, *, score_only: bool = True) -> None:
        prefix = self.table_prefix
        if prefix and not (score_only and table_id.startswith(prefix) and table_id != prefix):
            raise Refusal(
                "forbidden",
                f"this scorekeeper key is for score-only tables whose id is '{prefix}' and more",
            )

    def hosts(self, opened_by: str) -> bool:
        """Only the host may see live cards. Keys of other roles may have the host's name."""
        return opened_by == self.name and self.may("host tables")

    def require_posting(self, opened_by: str, events: list[Event]) -> None:
        """Anyone but the host could learn a live round's cards from what gets refused."""
        if self.hosts(opened_by):
            return
        if not (self.may("rescue tables") and all(isinstance(e, Void | Close) for e in events)):
            raise Refusal(
                "forbidden",
                "only a game, scorekeeper or admin key with the name that opened a table may "
                "post to it; finance and admin keys may post void and close to any",
            )

    def require_transfer(self, transfer: Transfer) -> None:
        at_the_cashier = isinstance(transfer, Deposit | Withdrawal)
        self.require("deposit or withdraw" if at_the_cashier else "adjust or reverse")
