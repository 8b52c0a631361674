"""The cước: their names, and what each is worth unless a table says otherwise."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, NamedTuple

from msgspec import Meta

from domain.chan.phrases import TIMES, PhraseReader, words_of
from domain.chan.terms import MAX_TERM_LENGTH, check_length, plain, suggestion
from domain.refusal import Malformed


class Worth(NamedTuple):
    # What it counts as the highest cước of a call, and what it adds beside a higher one.
    diem: int
    dich: int
    ga: bool = False


_CUOC = {
    "xuong": ("Xuông", Worth(2, 0)),
    "thong": ("Thông", Worth(3, 1)),
    "chi": ("Chì", Worth(3, 1)),
    "thien_u": ("Thiên ù", Worth(3, 1)),
    "thien_khai": ("Có thiên khai", Worth(3, 1)),
    "chiu": ("Có chíu", Worth(3, 1)),
    "bon": ("Có bòn", Worth(3, 1)),
    "chiu_u": ("Chíu ù", Worth(4, 1)),
    "u_bon": ("Ù bòn", Worth(4, 1)),
    "bach_thu": ("Bạch thủ", Worth(4, 1)),
    "tom": ("Tôm", Worth(4, 1)),
    "leo": ("Lèo", Worth(5, 2)),
    "bach_thu_chi": ("Bạch thủ chi", Worth(6, 3)),
    "bach_dinh": ("Bạch định", Worth(7, 4, ga=True)),
    "tam_do": ("Tám đỏ", Worth(8, 5, ga=True)),
    "thap_thanh": ("Thập thành", Worth(12, 9, ga=True)),
    "kinh_tu_chi": ("Kính tứ chi", Worth(12, 9, ga=True)),
    "hoa_roi_cua_phat": ("Hoa rơi cửa Phật", Worth(20, 17, ga=True)),
    "ca_loi_san_dinh": ("Cá lội sân đình", Worth(20, 17, ga=True)),
    "nha_lau_xe_hoi": ("Nhà lầu xe hơi hoa rơi cửa Phật", Worth(30, 27, ga=True)),
    "ngu_ong_bat_ca": ("Ngư ông bắt cá", Worth(30, 27, ga=True)),
}
# A table plays these only if its rules name them.
_OPTIONAL = {
    "dia_u": ("Địa ù", Worth(3, 1)),
    "pha_thien": ("Phá thiên", Worth(12, 9, ga=True)),
}
CUOC_NAMES = {code: name for code, (name, _) in _CUOC.items()}
OPTIONAL_NAMES = {code: name for code, (name, _) in _OPTIONAL.items()}
WORTH = {code: worth for code, (_, worth) in (_CUOC | _OPTIONAL).items()}

# Each special is a chì bạch thủ on one particular card.
SPECIALS_ON_2M = frozenset({"hoa_roi_cua_phat", "nha_lau_xe_hoi"})
SPECIALS_ON_8M = frozenset({"ca_loi_san_dinh", "ngu_ong_bat_ca"})
SPECIALS = SPECIALS_ON_2M | SPECIALS_ON_8M
IN_EVERY_SPECIAL = ("chi", "bach_thu")

# The cước that a hand can hold more than once, and how often at most.
REPEATABLE = {"thien_khai": 5, "chiu": 4, "bon": 4, "tom": 4, "leo": 4}

# Far more than any hand holds, and few enough that a wrong call's cost stays below 2^53.
MAX_LISTED = 100
MAX_OWN_NAME_LENGTH = 40

Cuoc = Annotated[
    str,
    Meta(
        description=f"One of {', '.join(f'`{code}`' for code in CUOC_NAMES)}; or one that the "
        "table's rules add. Vietnamese names are read too, with or without accents: `Đôi lèo`.",
        examples=["bach_thu"],
        extra_json_schema={"maxLength": MAX_TERM_LENGTH},
    ),
]
CuocList = Annotated[list[Cuoc], Meta(max_length=MAX_LISTED)]

_OTHER_NAMES = {
    "xuong": ["suông"],
    "chi": ["trì", "cửa chì", "cửa trì"],
    "thien_khai": ["thiên khai"],
    "chiu": ["chíu"],
    "bon": ["bòn", "ăn bòn"],
    "chiu_u": ["ù chíu"],
    "u_bon": ["bòn ù"],
    "bach_thu_chi": ["bạch thủ chi chi"],
    "tam_do": ["8 đỏ"],
    "kinh_tu_chi": ["kính 4 chi"],
    "hoa_roi_cua_phat": ["hoa rơi"],
    "ca_loi_san_dinh": ["cá lội"],
    "nha_lau_xe_hoi": ["nhà lầu", "nhà lầu xe hơi", "nhà lầu xe hơi, hoa rơi cửa Phật"],
    "ngu_ong_bat_ca": ["ngư ông"],
}
_NAMES = [
    *(CUOC_NAMES | OPTIONAL_NAMES).items(),
    *((code, name) for code, names in _OTHER_NAMES.items() for name in names),
]
_PHRASES = PhraseReader([(code, name.removeprefix("Có ")) for code, name in _NAMES], REPEATABLE)
_SPELT = {plain(text): code for code, name in _NAMES for text in (code, name)}
_OWN_CODE = re.compile(r"[a-z0-9]+(_[a-z0-9]+)*")


def read_cuoc(text: str, field: str) -> str:
    """One cước, as the rules name it."""
    first, *others = _read_phrase(text, field)
    if others:
        raise Malformed(field, f"{text!r} is {', '.join([first, *others])}; name one cước")
    return first


def read_cuoc_list(texts: list[str], field: str) -> list[str]:
    """A name that is not the game's becomes a code too. Only the table knows if it is its own.

    >>> read_cuoc_list(["8 đỏ 2 lèo", "Có ăn bòn", "Tứ quý"], "cuoc")
    ['tam_do', 'leo', 'leo', 'bon', 'tu_quy']
    """
    cuoc = [code for text in texts for code in _read_phrase(text, field)]
    if len(cuoc) > MAX_LISTED:
        raise Malformed(field, f"{field} has {len(cuoc)} cước; list {MAX_LISTED} at most")
    return cuoc


def check_beside_hand(cuoc: list[str]) -> None:
    """With a hand, a list gives only what its cards cannot show."""
    if not cuoc or not CUOC_NAMES.keys().isdisjoint(cuoc):
        raise Malformed(
            "cuoc",
            "both cuoc and hand are given; keep one of them, or list only the cước that the "
            "table's rules add",
        )


def not_a_cuoc(text: str, cure: str, own: Iterable[str] = ()) -> str:
    meant = suggestion(text, _SPELT | {plain(code): code for code in own})
    return f"{text!r} is not a cước here; {f'did you mean {meant}?' if meant else cure}"


@lru_cache(maxsize=1 << 10)
def _read_phrase(text: str, field: str) -> tuple[str, ...]:
    if text in WORTH:
        return (text,)
    check_length(text, field)
    words = words_of(text)
    if codes := _PHRASES.read(words, field):
        return codes
    if code := _SPELT.get(plain(text)):
        return (code,)
    bare = ["x" if word in TIMES else plain(word) for word in words]
    if _PHRASES.read(bare, field):
        raise Malformed(field, f"{text!r} is not a cước; check its accents, or leave them out")
    own = "_".join(bare)
    if len(own) > MAX_OWN_NAME_LENGTH or not _OWN_CODE.fullmatch(own) or plain(own) in _SPELT:
        cure = f"a cước that a room adds has up to {MAX_OWN_NAME_LENGTH} letters, digits and spaces"
        raise Malformed(field, not_a_cuoc(text, f"/docs lists the game's cước, and {cure}"))
    return (own,)


def has_special(cuoc: list[str]) -> bool:
    return not SPECIALS.isdisjoint(cuoc)
