import re
from typing import get_args

import pytest
from babel.messages.extract import extract_from_dir

from domain.ledger.accounts import Account
from domain.ledger.entries import Command
from domain.ledger.postings import Reason
from service.console import words
from service.console.games.capsa import WORDS
from service.console.languages import choose, translations
from service.console.templating import FOLDER
from service.finance.remarks import WORDING
from service.queries.reports.findings import KINDS
from service.store.rows import MOVEMENTS

SOURCES = [("**.py", "python"), ("**.html", "jinja2"), ("scorekeeper/**.js", "javascript")]
IN_MALAY = re.compile(r"scorekeeper/|templates/(frame|sign_in|error)\.html")


@pytest.fixture(scope="module")
def messages():
    """Each with the file that it is in."""
    found = extract_from_dir(FOLDER, SOURCES, {"**.html": {"silent": "false"}})
    return {(path, text if isinstance(text, str) else text[0]) for path, _, text, *_ in found}


def test_every_message_has_its_vietnamese(messages):
    assert {text for _, text in messages} | set(WORDING.values()) == set(translations("vi"))


def test_every_code_of_the_ledger_has_a_word():
    codes = {
        "account": get_args(Account),
        "reason": get_args(Reason),
        "flag": KINDS,
        "movement": MOVEMENTS,
        "command": ["control"] + [each.__struct_config__.tag for each in get_args(Command)],
    }
    assert {kind: set(words.WORDS[kind]) for kind in codes} == {k: set(v) for k, v in codes.items()}


def test_the_scorekeeper_and_the_way_to_it_have_their_malay(messages):
    terms = WORDS["term"].values()
    wanted = {text for path, text in messages if IN_MALAY.match(path) or text in terms}
    assert wanted == set(translations("ms"))


@pytest.mark.parametrize("language", ["vi", "ms"])
def test_a_translation_fills_in_what_its_message_does(language):
    blanks = re.compile(r"%\(\w+\)s|\{\w+\}|%")
    for english, translated in translations(language).items():
        assert sorted(blanks.findall(english)) == sorted(blanks.findall(translated)), english


def test_a_chosen_language_comes_before_the_browsers_and_english_last():
    assert choose(("en", "vi"), "en", "vi-VN,vi;q=0.9") == "en"
    assert choose(("en", "vi"), "ms", "fr, VI;q=0.9, en;q=0.5") == "vi"
    assert choose(("en", "vi"), None, "") == "en"
