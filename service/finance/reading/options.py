"""What a caller may say about a file, where the file itself leaves doubt."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

DecimalMark = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first"]

Name = Annotated[str, Meta(min_length=1, max_length=200, pattern=r"^[^\x00]*$")]
Column = Annotated[Name, Meta(description="The column's heading, or its letter.")]


class FileOptions(Struct, kw_only=True, omit_defaults=True):
    sheet: Annotated[Name, Meta(description="The sheet to read, in a workbook.")] | None = None
    encoding: Annotated[Name, Meta(description="For CSV that is not Unicode.")] | None = None
    decimal_mark: DecimalMark | None = None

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


class StatementOptions(FileOptions, kw_only=True):
    date_order: DateOrder | None = None
    zone: Annotated[Name, Meta(description="The time zone of the file's times.")] | None = None
    paid_status: Annotated[Name, Meta(description="A status that means paid.")] | None = None
    date_column: Column | None = None
    reference_column: Column | None = None
    memo_column: Column | None = None
    amount_column: Column | None = None
    debit_column: Column | None = None
    credit_column: Column | None = None
    direction_column: Column | None = None
    refund_column: Column | None = None
    status_column: Column | None = None
