"""Funds: the named accounts that the policy declares, such as a jackpot or a coin shop."""

from domain.ledger.books import Books
from domain.ledger.entries import Entry
from domain.ledger.money import MAX_AMOUNT
from domain.ledger.policy import Fund, Policy
from domain.refusal import Refusal


def declared(books: Books, fund: str, field: str | None = None) -> Fund:
    if (terms := books.policy.funds.get(fund)) is None:
        raise Refusal(
            "unknown_fund",
            f"there is no fund {fund}; check the name, or ask an admin to add it to the policy's "
            "funds",
            field=field,
            values={"fund": fund},
        )
    return terms


def check_funds(books: Books, entry: Entry) -> None:
    """Only an issuer goes below zero, and only in coins: nobody may make real money."""
    currency = entry.currency
    for posting in entry.postings:
        if (fund := posting.fund) is None:
            continue
        may_owe = declared(books, fund).issuer and currency in books.policy.coins
        balance, units = books.funds[fund].get(currency, 0), books.units(currency)
        if balance + posting.amount < 0 and not may_owe:
            needed = -posting.amount
            raise Refusal(
                "insufficient_funds",
                f"fund {fund} holds {units.show(balance)}, but this needs {units.show(needed)}; "
                "when the fund has enough money, try again with a new id",
                values={"fund": fund, "currency": currency, "available": balance, "needed": needed},
            )
        if abs(balance + posting.amount) > MAX_AMOUNT:
            detail = f"this would take fund {fund} past {units.show(MAX_AMOUNT)}"
            raise Refusal("too_much_money", f"{detail}; post a smaller amount", field="amount")


def check_funds_kept(books: Books, after: Policy) -> None:
    """A new policy must leave every fund's balance a lawful one."""
    for fund in books.policy.funds:
        terms = after.funds.get(fund)
        for currency, balance in sorted(books.funds[fund].items()):
            if (balance and terms is None) or (balance < 0 and terms and not terms.issuer):
                change = "stop being an issuer" if terms else "be removed"
                raise Refusal(
                    "against_policy",
                    f"fund {fund} holds {books.units(currency).show(balance)}, so it cannot "
                    f"{change}; bring it to zero first",
                    field="policy.funds",
                    values={"fund": fund, "currency": currency, "total": balance},
                )
