"""Cards, cước and faults are read as people type them."""

import unicodedata
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.chan.cards import CARD_NAMES, DECK, RED, read_card
from domain.chan.cuoc import CUOC_NAMES, read_cuoc, read_cuoc_list
from domain.chan.faults import FAULT_NAMES, read_fault
from domain.chan.terms import plain
from domain.refusal import Malformed, Refusal
from tests.domain.chan.given import reported, scored, seated

READERS = [(read_card, CARD_NAMES), (read_cuoc, CUOC_NAMES), (read_fault, FAULT_NAMES)]
any_reader = pytest.mark.parametrize(("read", "names"), READERS, ids=["card", "cuoc", "fault"])


def test_a_deck_is_four_each_of_25_cards_of_which_five_are_red():
    assert (len(DECK), len(set(DECK))) == (100, 25)
    assert sorted(RED) == ["8m", "8s", "9m", "9s", "chichi"]


@any_reader
def test_codes_and_names_are_read_in_any_case_and_unicode_form(read, names):
    for code, name in names.items():
        for text in (code, code.upper(), name, name.upper(), f" {name.lower()} "):
            for form in ("NFC", "NFD"):
                assert read(unicodedata.normalize(form, text), "field") == code


@any_reader
def test_accents_may_be_left_out_unless_they_tell_van_from_van(read, names):
    for code, name in names.items():
        if not plain(name).endswith("van"):
            assert read(" ".join(map(plain, name.split())), "field") == code


def test_van_with_no_accent_could_be_either_suit():
    assert [read_card(text, "card") for text in ("nhi vạn", "nhi văn")] == ["2m", "2c"]
    with pytest.raises(Malformed, match="could be nhị vạn or nhị văn"):
        read_card("nhị van", "card")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("thiên khai", "thien_khai"),
        ("Có Chíu", "chiu"),
        ("8 đỏ", "tam_do"),
        ("Thậpthành", "thap_thanh"),
        ("Nhà lầu xe hơi, hoa rơi cửa phật", "nha_lau_xe_hoi"),
    ],
)
def test_a_cuoc_is_read_as_rule_books_spell_it(text, code):
    assert read_cuoc(text, "cuoc") == code


@pytest.mark.parametrize(
    ("text", "codes", "points"),
    [
        ("Đôi lèo", "leo leo", 7),
        ("2 lèo", "leo leo", 7),
        ("2leo", "leo leo", 7),
        ("hai lèo", "leo leo", 7),
        ("Lèo đôi", "leo leo", 7),
        ("lèo ×2", "leo leo", 7),
        ("2x LÈO", "leo leo", 7),
        ("Đôi tôm", "tom tom", 5),
        ("ba tôm", "tom tom tom", 6),
        ("bốn lèo", "leo leo leo leo", 11),
        ("bòn lèo", "bon leo", 6),
        ("một lèo", "leo", 5),
        ("Có lèo", "leo", 5),
        ("Ăn bòn", "bon", 3),
        ("có ăn bòn", "bon", 3),
        ("có 2 chíu", "chiu chiu", 4),
        ("ù suông", "xuong", 2),
        ("Ù thông", "thong", 3),
        ("ù chíu", "chiu_u", 4),
        ("ù có chíu", "chiu", 3),
        ("ù bòn bạch thủ", "u_bon bach_thu", 5),
        ("8 đỏ 2 lèo", "tam_do leo leo", 12),
        ("tôm đôi lèo", "tom leo leo", 8),
        ("Chì bạch thủ", "chi bach_thu", 5),
        ("bạch thủ chì", "bach_thu chi", 5),
        ("bach thu, chi", "bach_thu chi", 5),
        ("chi bach thu chi", "chi bach_thu_chi", 7),
        ("Thông, chì và tôm", "thong chi tom", 6),
        ("Hoa rơi", "hoa_roi_cua_phat", 20),
    ],
)
def test_counts_fillers_and_whole_calls_are_read_as_rooms_write_them(text, codes, points):
    for form in ("NFC", "NFD"):
        score = scored([unicodedata.normalize(form, text)])
        assert (score.called, score.points) == (codes.split(), points)


def complaint(text):
    with pytest.raises((Refusal, msgspec.ValidationError)) as caught:
        scored([text])
    return str(caught.value)


@pytest.mark.parametrize("text", ["chíu ù bòn", "bon leo"])
def test_a_phrase_with_two_readings_is_refused(text):
    assert "list each cước as its own item" in complaint(text)


@pytest.mark.parametrize(("text", "meant"), [("bach tu", "bach_thu"), ("thap thah", "thap_thanh")])
def test_a_misspelt_name_gets_a_suggestion(text, meant):
    assert f"did you mean {meant}?" in complaint(text)


@pytest.mark.parametrize(
    "text",
    "Phá thiên;Địa ù;Thập hồng;Thiên hồ;Tam đa;9 đỏ;Tứ chi;ù chi chi;đôi lèoo;2 thien khay;"  # noqa: SIM905
    "2 bạch thủ;bốn chì;Đồng tử hái hoa;có;<b>".split(";"),
)
def test_no_refusal_hints_at_another_cuoc(text):
    assert "did you mean" not in complaint(text)


def test_counts_cannot_take_a_call_past_its_limit():
    with pytest.raises(msgspec.ValidationError, match="has 104 cước"):
        scored(["4 lèo"] * 26)


@given(st.lists(st.sampled_from("đôi 2 x , có ù lèo leo bòn bốn chì chi chíu tứ quý".split())))  # noqa: SIM905
def test_a_call_that_is_stored_reads_back_the_same(words):
    stored = []
    with suppress(Malformed):
        stored = read_cuoc_list([" ".join(words)], "cuoc")
    assert read_cuoc_list(stored, "cuoc") == stored


@any_reader
@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(text=st.text(max_size=120) | st.text("29mcs nhivạăđ\u0323\u0306_-", max_size=9))
def test_any_text_gives_a_code_or_a_message(read, names, text):
    try:
        code = read(text, "field")
    except Malformed as error:
        assert error.field == "field"
    else:
        assert code in names or read is read_cuoc
        assert read(code, "field") == code


def test_events_are_stored_with_codes():
    table = reported()
    table.post("eat", player="an", card="Nhị Vạn", with_="nhi sach")
    table.post("penalty", player="an", fault="Ăn treo tranh")
    (eat, _), (penalty, _) = table.log[-2:]
    assert (eat.card, eat.own, penalty.fault) == ("2m", "2s", "an_treo_tranh")


def test_rules_are_stored_with_codes():
    rules = seated(cuoc={"Tôm": {"diem": 5}}, faults={"Ăn chọn cạ": "Báo"}).table.rules
    assert (rules.worth("tom").diem, rules.faults) == (5, {"an_chon_ca": "bao"})


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"cuoc": {"tom": {}, "Tôm": {}}}, "names tom twice"),
        ({"cuoc": {"royal_flush": {}}}, "not a cước"),
        ({"cuoc": {"Tứ quý": {"diem": 5}}}, "give both diem and dich"),
        ({"cuoc": {"bach tu": {"diem": 5}}}, "did you mean bach_thu"),
        ({"cuoc": {"Đôi lèo": {"diem": 9, "dich": 6}}}, "name one cước"),
        ({"faults": {"bo_u": "fine"}}, "not a class of fault"),
        ({"ga_points": -1}, "ga_points"),
    ],
)
def test_rules_that_make_no_sense_are_refused(rules, cause):
    with pytest.raises(msgspec.ValidationError, match=cause):
        seated(**rules)


def test_eth_is_read_as_the_d_with_a_stroke_that_it_looks_like():
    assert read_cuoc("BẠCH \N{LATIN CAPITAL LETTER ETH}ỊNH", "cuoc") == "bach_dinh"
