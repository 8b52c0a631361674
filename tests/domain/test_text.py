"""Ids and reasons."""

import unicodedata

import pytest

from domain.refusal import Malformed
from domain.text import read_id, read_note


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def test_ids_are_compared_after_nfc():
    assert read_id(decomposed("Nguyễn"), "player") == "Nguyễn"


@pytest.mark.parametrize("text", ["an", "An", "ân", " an", "ａｎ", "<b>=1", "🀄"])
def test_ids_are_otherwise_kept_exactly(text):
    assert read_id(text, "player") == text


def test_an_ids_length_counts_after_nfc():
    assert read_id(decomposed("ễ" * 64), "player") == "ễ" * 64


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "0 characters"),
        ("a" * 65, "65 characters"),
        ("a" + "\u0301" * 9_999, "10000 characters"),
        ("a/b", "has a '/'"),
        *((f"a{control}", "control character") for control in "\0\t\n\x7f\x85"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_a_bad_id_is_refused_with_its_field_and_the_cause(text, cause):
    with pytest.raises(Malformed, match=cause) as caught:
        read_id(text, "table")
    assert caught.value.field == "table"


def test_a_reason_has_up_to_500_characters_and_may_hold_a_slash():
    assert read_note("/" * 500) == "/" * 500


@pytest.mark.parametrize("text", ["", "x" * 501, "two\nlines"], ids=["empty", "long", "control"])
def test_any_other_reason_is_refused(text):
    with pytest.raises(Malformed, match="reason"):
        read_note(text)
