"""Saying in a few words where two values part."""

from itertools import zip_longest
from typing import Any

import msgspec

from service.projections.records import encode

_LONGEST_SHOWN = 120


def difference(stored: Any, expected: Any, path: str = "") -> str | None:
    """The first field that differs as JSON, if any does.

    >>> difference({"net": {"an": 5}}, {"net": {"an": 6}})
    'net.an is 5, and should be 6'
    """
    return _first(msgspec.json.decode(encode(stored)), msgspec.json.decode(encode(expected)), path)


def _first(stored: Any, expected: Any, path: str) -> str | None:
    if stored == expected:
        return None
    parts = []
    if isinstance(stored, dict) and isinstance(expected, dict):
        parts = [(stored.get(k), expected.get(k), f"{path}.{k}") for k in expected | stored]
    elif isinstance(stored, list) and isinstance(expected, list):
        parts = [(*pair, f"{path}[{n}]") for n, pair in enumerate(zip_longest(stored, expected))]
    for part in parts:
        if found := _first(*part):
            return found
    return f"{path.lstrip('.')} is {_shown(stored)}, and should be {_shown(expected)}"


def _shown(value: Any) -> str:
    text = "absent" if value is None else encode(value).decode()
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"
