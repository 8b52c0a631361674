"""The columns of a table of players and amounts, and the ids and names in them."""

import re
from functools import cache

from domain.refusal import Malformed, Refusal
from domain.text import check_new_id, hidden_in, read_id, read_name
from service.finance.reading.amounts import AmountReader
from service.finance.reading.cells import Cell, has_digit, id_of, letter, phrase_of, text_of
from service.finance.reading.headings import Vocabulary
from service.finance.reading.labels import label_of
from service.finance.reading.options import FileOptions
from service.finance.reading.table import Table
from service.finance.remarks import BadCell, remark

# Where the file has an id beside them, these headings stand over names.
_NAME_OR_ID = ("player", "pemain", "nguoi choi", "member", "thanh vien", "ahli", "anggota")
_DEBIT = {"no", "du no", "ghi no", "dr", "db", "debit", "debet"}
_SPREADSHEET_ERROR = re.compile(r"#[A-Z]+[!?]|#+")
_is_hidden = cache(hidden_in)


def players_and(role: str, headings: str) -> Vocabulary:
    """`role` names the amounts, and is to have an option `{role}_column`."""
    return Vocabulary(
        {
            "player": "player id, playerid, mã người chơi, id người chơi, id pemain, kode pemain, "
            "user id, userid, uid, member id, mã thành viên, mã hội viên, id ahli, no ahli, "
            "id anggota, no anggota, nomor anggota, kode anggota, id member, kode member, "
            "mã khách hàng, mã kh, customer id, id pelanggan, kode pelanggan, account id, "
            "mã tài khoản, id akaun, id akun, id pengguna, player, pemain, username, user name, "
            "tên đăng nhập, nama pengguna, login, người chơi, tài khoản, tên tài khoản, account, "
            "akaun, akun, user, pengguna, member, thành viên, ahli, anggota, id, mã, mã số, kode",
            role: headings,
            "name": "display name, tên hiển thị, nama paparan, nama tampilan, full name, "
            "họ và tên, họ tên, nama penuh, nama lengkap, player name, tên người chơi, "
            "nama pemain, nama anggota, name, tên, nama, tên khách hàng, nickname, biệt danh",
            "currency": "currency, loại tiền, tiền tệ, đơn vị tiền tệ, mata wang, mata uang, ccy",
        },
        money=(role,),
        keys=("player",),
        id="player",
        options=f"--player-column, --{role}-column",
    )


def check_columns(table: Table, options: FileOptions, amounts: AmountReader) -> None:
    """A wrong column here would pay the wrong accounts, so a close call is the caller's."""
    heading, [money] = table.heading, table.vocabulary.money
    table.check_twins(heading.twins)
    if _may_be_player(table, options):
        raise table.refusal(heading.at(remark("heading_or_player"), heading.row, money))
    labels = {role: phrase_of(heading.labels[column]) for role, column in heading.columns.items()}
    for role, spare in heading.spare.items():
        for column in () if role in options.columns else spare:
            other = heading.labels[column]
            if role == "player" and phrase_of(other) in _NAME_OR_ID:
                heading.columns.setdefault("name", column)
            is_name = role == "player" and labels[role] in _NAME_OR_ID and "name" not in labels
            if is_name or (role == money and label_of(other) == "closing"):
                table.check_twins({role: column})
    for column in (*heading.unread(), *heading.spare.get(money, ())):
        if column not in heading.ignored and _is_other_side(table, column, amounts):
            name = letter(column)
            found = remark("second_amount", option=f"--ignore-columns {name}")
            raise table.refusal(found.at(heading.row, f"{name}{heading.row or 1}"))


def _may_be_player(table: Table, options: FileOptions) -> bool:
    """Letters fit any row. So with no word to show it, the heading must be unlike the players."""
    heading, named = table.heading, options.columns.values()
    phrases = {phrase_of(name) for name in named if not name.startswith("$")}
    labels = filter(None, heading.labels)
    if not heading.row or any(
        table.vocabulary.role_of(x) or phrase_of(x) in phrases for x in labels
    ):
        return False
    own = heading.labels[table.place("player")]
    ids = map(text_of, table.column(table.place("player")))
    return (own.isalpha() and own.islower()) or _style(own) in map(_style, ids)


def _style(text: str) -> tuple[bool, ...]:
    return has_digit(text), text.islower(), text.isupper(), " " in text


def _is_other_side(table: Table, column: int, amounts: AmountReader) -> bool:
    """Debts may have a column of their own, or be marked as debits in one."""
    [own], player = table.money_columns, table.place("player")

    def is_money(cell: Cell) -> bool:
        """A telephone number starts with 0 or +."""
        return amounts.is_figure(cell) and text_of(cell).lstrip("'")[0] not in "0+"

    rows = [row for row in table.rows.values() if row[player] != ""]
    marks = set(map(phrase_of, {row[column] for row in rows if len(str(row[column])) < 8})) - {""}
    if marks & (_DEBIT - {"no"}) or marks == {"no", "co"}:
        return True
    beside = (
        is_money(row[own])
        for row in rows
        if is_money(row[column]) and len(text_of(row[column])) > 2 and not label_of(row[player])
    )
    return next(beside, True) is False and not any(beside) and any(is_money(r[own]) for r in rows)


def player_in(cell: Cell) -> str:
    if cell == "":
        raise BadCell("player_missing")
    try:
        player = read_id(id_of(cell), "player")
        check_new_id(player, "player")
    except (Malformed, Refusal):
        raise BadCell("bad_player", value=text_of(cell)) from None
    if _SPREADSHEET_ERROR.fullmatch(player):
        raise BadCell("damaged_id", value=player)
    return player


def name_in(cell: Cell) -> str | None:
    """What cannot be seen, such as the joiner inside an emoji, is no reason to stop a file."""
    seen = "".join([c for c in text_of(cell) if c.isascii() or c.isspace() or not _is_hidden(c)])
    try:
        return read_name(seen) if seen.strip() else None
    except Malformed:
        raise BadCell("bad_name") from None
