"""What a caller may say about a file, where the file itself leaves doubt."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

DecimalMark = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first"]
Unit = Literal["ones", "thousands", "millions", "billions", "cents"]

Name = Annotated[str, Meta(min_length=1, max_length=200, pattern=r"^[^\x00]*$")]
Column = Annotated[Name, Meta(description="The column's heading or letter. `$C` is only a letter.")]
Names = Annotated[Name, Meta(description="One or more, with commas between them.")]
Figure = Annotated[Name, Meta(description="An amount, written as the file's are.")]


class FileOptions(Struct, kw_only=True, omit_defaults=True):
    sheet: Annotated[Name, Meta(description="The sheet to read, in a workbook.")] | None = None
    encoding: Annotated[Name, Meta(description="For CSV that is not Unicode.")] | None = None
    decimal_mark: DecimalMark | None = None
    unit: Annotated[Unit, Meta(description="What the amounts count.")] | None = None
    ignore_columns: Names | None = None

    @classmethod
    def roles(cls) -> list[str]:
        """Those whose column can be named."""
        return [f.removesuffix("_column") for f in cls.__struct_fields__ if f.endswith("_column")]

    @property
    def columns(self) -> dict[str, str]:
        """The heading given for each role."""
        return {role: name for role in self.roles() if (name := getattr(self, f"{role}_column"))}


class BalanceOptions(FileOptions, kw_only=True):
    player_column: Column | None = None
    balance_column: Column | None = None
    name_column: Column | None = None
    currency_column: Column | None = None


class StatementOptions(FileOptions, kw_only=True):
    date_order: DateOrder | None = None
    zone: Annotated[Name, Meta(description="The time zone of the file's times.")] | None = None
    paid_status: Names | None = None
    unpaid_status: Names | None = None
    credit_word: Names | None = None
    debit_word: Names | None = None
    opening_balance: Figure | None = None
    date_column: Column | None = None
    time_column: Column | None = None
    zone_column: Column | None = None
    reference_column: Column | None = None
    memo_column: Column | None = None
    amount_column: Column | None = None
    debit_column: Column | None = None
    credit_column: Column | None = None
    direction_column: Column | None = None
    balance_column: Column | None = None
    fee_column: Column | None = None
    net_column: Column | None = None
    refund_column: Column | None = None
    status_column: Column | None = None
    kind_column: Column | None = None
    currency_column: Column | None = None


def each_of(*given: str | None) -> list[str]:
    """A name may have a comma of its own, so the whole counts too.

    >>> each_of("Paid, late", None)
    ['Paid, late', 'Paid', 'late']
    """
    parts = (part.strip() for names in given if names for part in (names, *names.split(",")))
    return list(dict.fromkeys(filter(None, parts)))
