"""Reading a URL's parameters, which arrive as text, into the types that a handler names."""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, time, tzinfo
from functools import partial
from typing import Any, Literal, get_args, get_origin
from urllib.parse import parse_qsl, unquote_to_bytes

import msgspec
from msgspec import Struct

from domain.refusal import Refusal
from domain.text import Id
from service.contract.decoding import checked_id, in_words
from service.queries.paging import Moment

# No entry lies outside these, and no zone can push them off the calendar.
_EARLIEST, _LATEST = datetime(1970, 1, 2, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)
_TRUTH = {"true": True, "1": True, "false": False, "0": False}
_INTEGER = re.compile(r"-?[0-9]{1,30}")
_UNESCAPED_PLUS = re.compile(r"(:[0-9.]+) (?=[0-9]{2}:)")
_MAX_PARAMETERS = 1_100


class Parameter:
    def __init__(self, name: str, kind: Any, zone: tzinfo = UTC) -> None:
        self.name = name
        self._kind = kind
        self._zone = zone
        parts = list(_parts(kind))
        self.repeats = any(get_origin(part) is list for part in parts)
        self._choices = [c for part in parts if get_origin(part) is Literal for c in get_args(part)]
        self._is_id = get_args(Id)[1] in parts
        self._from_text: Callable[[str], Any] = str
        if self._is_id:
            self._from_text = partial(checked_id, field=name)
        elif datetime in parts:
            self._from_text = self._moment
        elif bool in parts:
            self._from_text = lambda text: _TRUTH.get(text.lower(), text)
        elif int in parts:
            self._from_text = lambda text: int(text) if _INTEGER.fullmatch(text) else text

    def one(self, text: str) -> Any:
        if self._is_id:
            return checked_id(text, self.name)
        return self._checked(self._from_text(text), self._kind)

    def many(self, texts: list[str]) -> Any:
        if self.repeats:
            return self._checked([self._from_text(text) for text in texts], self._kind)
        if len(texts) > 1:
            raise _invalid(f"{self.name} is given {len(texts)} times; give it once", self.name)
        return self.one(texts[0])

    def _checked(self, value: Any, kind: Any) -> Any:
        try:
            return msgspec.convert(value, kind)
        except msgspec.ValidationError as error:
            cure = "/docs describes every parameter"
            if self._choices:
                cure = f"choose from {', '.join(self._choices)}"
            raise _invalid(f"{self.name}: {in_words(str(error))}; {cure}", self.name) from None

    def _moment(self, text: str) -> datetime:
        try:
            # `as_of` a day could mean either end of it.
            if len(text) == len("2026-03-01") and self.name != "as_of":
                moment = datetime.combine(msgspec.convert(text, date), time(), self._zone)
            else:
                moment = msgspec.convert(_UNESCAPED_PLUS.sub(r"\1+", text), Moment)
        except msgspec.ValidationError:
            detail = f"{self.name} must be a time with its offset, such as 2026-03-01T20:00:00Z"
            raise _invalid(detail, self.name) from None
        return min(max(moment, _EARLIEST), _LATEST)


class QueryReader:
    def __init__(self, kind: type[Struct], zone: tzinfo) -> None:
        self._kind = kind
        fields = msgspec.structs.fields(kind)
        self._required = [f.encode_name for f in fields if f.required]
        self._known = {
            f.encode_name: (f.name, Parameter(f.encode_name, f.type, zone)) for f in fields
        }

    def read(self, query_string: bytes) -> Struct:
        if not query_string and not self._required:
            return self._kind()
        return self.build(self.split(query_string))

    def split(self, query_string: bytes) -> dict[str, list[str]]:
        try:
            pairs = parse_qsl(
                query_string.decode(), True, errors="strict", max_num_fields=_MAX_PARAMETERS
            )
        except UnicodeDecodeError:
            raise _invalid("the query is not UTF-8; percent-encode it as UTF-8") from None
        except ValueError:
            raise _invalid("the query has over 1,000 parameters; ask for less at a time") from None
        given: dict[str, list[str]] = {}
        for name, text in pairs:
            if name not in self._known:
                takes = ", ".join(self._known) or "none"
                raise _invalid(
                    f"unknown parameter {name[:64]!r}; this route takes {takes}", name[:64]
                )
            given.setdefault(name, []).append(text)
        return given

    def value(self, name: str, texts: list[str]) -> Any:
        return self._known[name][1].many(texts)

    def build(self, given: dict[str, list[str]]) -> Struct:
        if missing := [name for name in self._required if name not in given]:
            raise _invalid(f"this route needs the parameter {missing[0]!r}", missing[0])
        return self._kind(**{self._known[name][0]: self.value(name, given[name]) for name in given})


def check_path(raw_path: bytes) -> None:
    """The router sees the path decoded, where these would make it name something else."""
    if b"%2f" in raw_path.lower():
        raise _invalid("an id in the path has a '/'; choose an id without one")
    try:
        unquote_to_bytes(raw_path).decode()
    except UnicodeDecodeError:
        raise _invalid("the path is not UTF-8; percent-encode ids as UTF-8") from None


def _parts(kind: Any) -> Iterator[Any]:
    yield kind
    for argument in get_args(kind):
        yield from _parts(argument)


def _invalid(detail: str, field: str | None = None) -> Refusal:
    return Refusal("invalid_request", detail, field=field)
