"""Reading a file of opening balances: a player, a balance and perhaps a name in each row."""

import re
from decimal import Decimal
from functools import cache

from domain.ledger.money import MAX_AMOUNT
from domain.refusal import Malformed, Refusal
from domain.text import check_new_id, hidden_in, read_id, read_name
from service.finance.opening_views import OpeningRow
from service.finance.reading.amounts import AmountReader
from service.finance.reading.cells import Cell, id_of, phrase_of, says_page, says_total, text_of
from service.finance.reading.headings import Vocabulary
from service.finance.reading.options import BalanceOptions
from service.finance.reading.table import BadRow, Table, read_table
from service.finance.remarks import BadCell, Remarks, remark

_VOCABULARY = Vocabulary(
    {
        "player": "player id, playerid, mã người chơi, id người chơi, id pemain, user id, userid, "
        "uid, member id, mã thành viên, mã hội viên, id ahli, no ahli, mã khách hàng, mã kh, "
        "customer id, account id, mã tài khoản, id akaun, id pengguna, player, pemain, username, "
        "user name, tên đăng nhập, nama pengguna, login, người chơi, tài khoản, tên tài khoản, "
        "account, akaun, user, pengguna, member, thành viên, ahli, id, mã, mã số",
        "balance": "opening balance, số dư đầu kỳ, số dư đầu, số dư ban đầu, baki awal, "
        "baki permulaan, baki pembukaan, balance, số dư, baki, wallet balance, số dư ví, "
        "current balance, số dư hiện tại, baki semasa, closing balance, số dư cuối kỳ, "
        "số dư cuối, baki akhir, wallet, amount, số tiền, amaun, jumlah",
        "name": "display name, tên hiển thị, nama paparan, full name, họ và tên, họ tên, "
        "nama penuh, player name, tên người chơi, nama pemain, name, tên, nama, tên khách hàng, "
        "nickname, biệt danh",
        "currency": "currency, loại tiền, tiền tệ, đơn vị tiền tệ, mata wang, ccy",
    },
    suffices=lambda roles: "player" in roles and "balance" in roles,
    options="--player-column, --balance-column",
    ids=("player",),
)
# Where the file has an id beside them, these headings stand over names.
_NAME_OR_ID = ("player", "pemain", "nguoi choi", "member", "thanh vien", "ahli")
# Anything else that starts like a total, such as `Tong` or `total_7`, may well be a player.
_SURELY_TOTAL = re.compile(
    r"(?i)((grand |sub ?)?totals?|tổng|cộng|jumlah|tong (cong|so|tien))($|[\s:(/])"
)
_is_hidden = cache(hidden_in)
_CLOSING_WORDS = ("closing balance", "so du cuoi", "baki akhir")


class BalanceFile:
    """Reads every row, and leaves all that is wrong with them in `table.problems`."""

    def __init__(
        self,
        data: bytes,
        currency: str,
        decimals: int,
        options: BalanceOptions,
        total: str | None = None,
    ) -> None:
        self.table = table = read_table(data, _VOCABULARY, options, {})
        _check_columns(table, options)
        self.rows: list[OpeningRow] = []
        self.passed_over = Remarks()
        self.sum = 0
        self._currency, self._decimals = currency, decimals
        self._amounts = AmountReader(
            table.cells["balance"], currency, decimals, options.decimal_mark
        )
        self._total = None if total is None else self._read_total(total.strip())
        self._first_rows: dict[str, int] = {}
        self._sum_at_subtotal = 0
        self._last = table.last_where("balance", self._amounts.is_figure)
        self._is_whole = not table.problems
        for index in range(len(table.numbers)):
            try:
                self._read(index)
            except BadRow as bad:
                table.problems.add(bad.remark)
                self._is_whole = False
        self._check_sum()

    def _read_total(self, text: str) -> int:
        reader = AmountReader([text], self._currency, self._decimals, None, self._amounts.mark)
        try:
            return reader.read(text) or 0
        except BadCell:
            detail = f"the total {text!r} is not an amount in {self._currency}; write it like "
            raise Refusal(
                "invalid_request", detail + self._written(125_000), field="total"
            ) from None

    def _written(self, amount: int) -> str:
        return f"{Decimal(amount).scaleb(-self._decimals):f}"

    def _read(self, index: int) -> None:
        table, row = self.table, self.table.numbers[index]
        who, balance = table.cells["player"][index], table.cells["balance"][index]
        if table.is_title(index):
            if self._amounts.is_figure(balance):
                self.passed_over.add(remark("above_heading").at(row))
            return
        if not self._amounts.is_figure(balance) and self._is_note(index, who, balance):
            self.passed_over.add(remark("no_amount").at(row))
            return
        amount = table.read(index, "balance", self._amount)
        if self._is_total(index, who, amount):
            self.passed_over.add(remark("summary").at(row))
            return
        player = table.read(index, "player", _player)
        table.read(index, "currency", self._check_currency)
        self.sum += amount
        if (first := self._first_rows.setdefault(player, row)) != row:
            twice = remark("player_twice", player=player, first=first)
            table.problems.add(table.locate(twice, index, "player"))
        else:
            self.rows.append(OpeningRow(row, player, amount, table.read(index, "name", _name)))

    def _amount(self, cell: Cell) -> int:
        amount = self._amounts.read(cell)
        if cell == "":
            raise BadCell("amount_missing")
        return amount or 0  # an accountant's zero is a dash

    def _is_note(self, index: int, who: Cell, balance: Cell) -> bool:
        """A footer, or a row of units. A player whose balance is missing is neither."""
        if says_page(who or balance) and not (who and balance):
            return True
        if not who:
            return not any(map(str.isdigit, text_of(balance)))
        is_sentence = " " in text_of(who) and not self.table.read(index, "name", bool)
        return index > self._last and is_sentence and not balance

    def _is_total(self, index: int, who: Cell, amount: int) -> bool:
        """Only the sum can tell a total from a player of that name."""
        table, has_player = self.table, who != ""
        is_sure = any(_SURELY_TOTAL.match(text_of(c)) for c in (who, table.labels[index]))
        is_likely = not has_player or (index == self._last and says_total(who))
        is_likely &= len(self.rows) > 1
        if amount in (self.sum, self.sum - self._sum_at_subtotal) and (is_sure or is_likely):
            self._sum_at_subtotal = self.sum
            return True
        if is_sure and self._is_whole and not (has_player and self._total is not None):
            differs = remark("totals_row_differs", sum=self._written(self.sum))
            raise BadRow(table.locate(differs, index, "balance"))
        return is_sure and not self._is_whole

    def _check_currency(self, cell: Cell) -> None:
        if cell and not self._amounts.is_currency(cell):
            raise BadCell("wrong_currency", value=cell, currency=self._currency)

    def _check_sum(self) -> None:
        problems = self.table.problems
        if not self.rows and not problems:
            problems.add(remark("empty_file"))
        elif sum(abs(row.amount) for row in self.rows) > MAX_AMOUNT:
            problems.add(remark("sum_too_large"))
        elif self._is_whole and self._total not in (None, self.sum):
            found, given = self._written(self.sum), self._written(self._total or 0)
            problems.add(remark("total_differs", sum=found, total=given))


def _check_columns(table: Table, options: BalanceOptions) -> None:
    """A wrong column here would open the wrong accounts, so a close call is the caller's."""
    heading = table.heading
    heading.check_twins()
    labels = {role: phrase_of(heading.labels[column]) for role, column in heading.columns.items()}
    for role, spare in heading.spare.items():
        for number, column in enumerate(spare, 2):
            other = phrase_of(heading.labels[column])
            if role in options.columns:
                continue
            if role == "player" and other in _NAME_OR_ID and "name" not in heading.columns:
                heading.columns["name"], table.cells["name"] = (
                    column,
                    table.cells[f"player {number}"],
                )
            is_name = role == "player" and labels[role] in _NAME_OR_ID and "name" not in labels
            if is_name or (role == "balance" and other.startswith(_CLOSING_WORDS)):
                heading._replace(twins={role: column}).check_twins()


def _player(cell: Cell) -> str:
    if cell == "":
        raise BadCell("player_missing")
    try:
        player = read_id(id_of(cell), "player")
        check_new_id(player, "player")
    except (Malformed, Refusal):
        raise BadCell("bad_player", value=text_of(cell)) from None
    return player


def _name(cell: Cell) -> str | None:
    """What cannot be seen, such as the joiner inside an emoji, is no reason to stop a file."""
    seen = "".join([c for c in text_of(cell) if c.isascii() or c.isspace() or not _is_hidden(c)])
    try:
        return read_name(seen) if seen.strip() else None
    except Malformed:
        raise BadCell("bad_name") from None
