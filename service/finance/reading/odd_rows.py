"""Rows that are unlike the players of a list. Each could be a total whose label is not known."""

import re
from collections.abc import Iterator

from service.finance.reading.cells import has_digit
from service.finance.reading.labels import may_be_name
from service.finance.reading.shown import PlayerRow

_NUMBERED_TOTAL = re.compile(r"(?i)((?:sub)?(?:total|jumlah)|sum|t[ổo]ng|c[ộo]ng)[-#]?\d\d?")


def odd_rows(rows: list[PlayerRow], after: int) -> Iterator[PlayerRow]:
    """Those that have words for an id and no name. `after` is the row of the last known total."""
    yield from (row for row in rows if _is_numbered_total(row, rows))
    bare = [row for row in rows if not (_is_code(row.player) or _has_name(row))]
    if len(rows) < 3 or not bare:
        return
    coded = [row for row in rows if _is_code(row.player)]
    are_codes = len(coded) + len(bare) == len(rows) and len(coded) >= max(2, len(bare))
    are_named = all(map(_has_name, coded))
    for row in bare:
        is_apart = are_codes and (are_named or " " in row.player or row.row > after)
        is_end = row is rows[0] or row is rows[-1]
        if is_apart or (is_end and _stands_out(row, [each for each in rows if each is not row])):
            yield row


def _is_numbered_total(row: PlayerRow, rows: list[PlayerRow]) -> bool:
    """Such as `Total2`. But `cong2` is a likely id, in a list that has no names."""
    found = _NUMBERED_TOTAL.fullmatch(row.player)
    if not found or _has_name(row):
        return False
    return not may_be_name(found[1]) or row is rows[-1] or any(map(_has_name, rows[:100]))


def _stands_out(row: PlayerRow, others: list[PlayerRow]) -> bool:
    return row.amount > max(each.amount for each in others) and (
        (row.amount == sum(each.amount for each in others) and len(others) > 2)
        or all(has_digit(each.player) for each in others)
        or (" " in row.player and not any(" " in each.player for each in others))
    )


def _is_code(player: str) -> bool:
    return has_digit(player) and " " not in player


def _has_name(row: PlayerRow) -> bool:
    """Beside a total there may be a count, such as `8 người`."""
    return bool(row.name and not row.name[0].isdigit())
