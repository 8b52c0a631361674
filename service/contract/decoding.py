"""Strict decoding, with a refusal that names the field."""

import json
import re
from collections import Counter
from typing import Any, TypeVar

import msgspec

from domain.refusal import Malformed, Refusal
from domain.text import read_id

T = TypeVar("T")

_AT_PATH = re.compile(r"(?s)(.*?)(?: - at (?:`key` in )?`\$([^`]*)`)?")
_NAMED_FIELD = re.compile(r"(?s)Object (?:contains unknown|missing required) field `(.*)`")
_LONGEST_ECHO = 300
# A currency is the only field that is held to a pattern.
_PATTERN = re.compile(r"Expected `str` matching regex .*")


def decode(decoder: msgspec.json.Decoder[T], data: bytes | msgspec.Raw) -> T:
    try:
        return decoder.decode(data)
    except msgspec.ValidationError as error:
        raise _invalid(error) from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        cause = "it nests too deeply" if isinstance(error, RecursionError) else str(error)
        raise _not_json(cause) from None


def refuse_repeated_fields(data: bytes) -> None:
    """msgspec takes a repeated field's last value. A proxy or a log may show the first.

    Call it after `decode`, which explains any other fault.
    """
    try:
        _FIELD_CHECKER.raw_decode(data.lstrip().decode(errors="replace"))
    except RecursionError:
        raise _not_json("it nests too deeply") from None


def _check_fields(fields: list[tuple[str, Any]]) -> None:
    if len(dict(fields)) < len(fields):
        [(name, count)] = Counter(name for name, _ in fields).most_common(1)
        name = name[:_LONGEST_ECHO].encode(errors="replace").decode()
        detail = f"`{name}` is given {count} times in one object; give it once"
        raise Refusal("invalid_request", detail, field=name)


# The numbers are not needed, and Python refuses to convert a very long one.
_FIELD_CHECKER = json.JSONDecoder(object_pairs_hook=_check_fields, parse_int=len)


def _not_json(cause: str) -> Refusal:
    return Refusal("invalid_json", f"the body is not JSON in UTF-8: {cause}")


def checked_id(text: str, field: str) -> str:
    try:
        return read_id(text, field)
    except Malformed as error:
        raise Refusal("invalid_request", str(error), field=field) from None


def in_words(cause: str) -> str:
    """msgspec's message, cut short, and with no regular expression for people to puzzle over."""
    if _PATTERN.fullmatch(cause):
        return "a currency is 2 to 8 capital letters, such as VND"
    return cause[:_LONGEST_ECHO]


def _invalid(error: msgspec.ValidationError) -> Refusal:
    cause, path = _AT_PATH.fullmatch(str(error)).groups("")  # type: ignore[union-attr]
    cure = "; /docs describes every field"
    if isinstance(error.__cause__, Malformed):
        path, cure = f"{path}.{error.__cause__.field}", ""
    elif named := _NAMED_FIELD.fullmatch(cause):
        path = f"{path}.{named[1]}"
    field = path.lstrip(".")[:_LONGEST_ECHO]
    return Refusal("invalid_request", in_words(cause) + cure, field=field or None)
