"""The manual's examples run, and its tables say what the code does."""

import json
import re
from pathlib import Path

import msgspec

from domain.chan.cuoc import CUOC_NAMES, WORTH
from domain.chan.faults import FAULT_CLASSES
from domain.chan.rules import ChanRules
from domain.table.rules import Rules
from tests.domain.chan.given import scored

PAGE = (Path(__file__).parents[3] / "docs" / "chan.md").read_text("utf-8")
[HAND] = map(json.loads, re.findall(r"(?s)```json\n(.*?)```", PAGE))


def rows(heading):
    """Of the first table under a heading."""
    table = re.search(rf"(?s)\n## {heading}\n.*?\|---\|\n(.*?)\n\n", PAGE)[1]
    return [[cell.strip(" `") for cell in row.split("|")[1:-1]] for row in table.splitlines()]


def test_the_hand_holds_what_the_page_says():
    assert scored(hand=HAND).cuoc == ["chi", "bach_thu", "tom"]


def test_the_table_of_cuoc_is_the_ledgers():
    shown = {row[0]: (row[1], int(row[2]), int(row[3]), row[4] == "yes") for row in rows("Cước")}
    assert shown == {cuoc: (name, *WORTH[cuoc]) for cuoc, name in CUOC_NAMES.items()}


def test_the_table_of_faults_is_the_ledgers():
    assert [(row[0], row[1]) for row in rows("Faults")] == list(FAULT_CLASSES.items())


def test_the_default_rules_are_the_ledgers():
    own = msgspec.to_builtins(ChanRules())
    for shared in Rules.__struct_fields__:
        del own[shared]
    assert {row[0]: json.loads(row[1]) for row in rows("Table rules")} == own
