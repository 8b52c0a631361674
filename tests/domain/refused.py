"""Expecting a refusal, by its code and the words that must be in it."""

from contextlib import contextmanager

import pytest

from domain.refusal import Refusal


@contextmanager
def refused(code, *words):
    with pytest.raises(Refusal) as caught:
        yield caught
    assert caught.value.code == code
    for word in words:
        assert word in caught.value.detail
