"""The 21 cước: their names, and what each is worth unless a table says otherwise."""

from typing import Annotated, NamedTuple

from msgspec import Meta

from domain.chan.terms import MAX_TERM_LENGTH, Vocabulary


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
CUOC_NAMES = {code: name for code, (name, _) in _CUOC.items()}
WORTH = {code: worth for code, (_, worth) in _CUOC.items()}

# Each special is a chì bạch thủ on one particular card.
SPECIALS_ON_2M = frozenset({"hoa_roi_cua_phat", "nha_lau_xe_hoi"})
SPECIALS_ON_8M = frozenset({"ca_loi_san_dinh", "ngu_ong_bat_ca"})
SPECIALS = SPECIALS_ON_2M | SPECIALS_ON_8M
IN_EVERY_SPECIAL = ("chi", "bach_thu")

# The cước that a hand can hold more than once, and how often at most.
REPEATABLE = {"thien_khai": 5, "chiu": 4, "bon": 4, "tom": 4, "leo": 4}

# Far more than any hand holds, and few enough that a wrong call's cost stays below 2^53.
MAX_LISTED = 100

Cuoc = Annotated[
    str,
    Meta(
        description=f"One of {', '.join(f'`{code}`' for code in CUOC_NAMES)}; "
        "or its Vietnamese name, with or without accents.",
        examples=["bach_thu"],
        extra_json_schema={"maxLength": MAX_TERM_LENGTH},
    ),
]
CuocList = Annotated[list[Cuoc], Meta(max_length=MAX_LISTED)]

read_cuoc = Vocabulary("cước", CUOC_NAMES.items(), [("tam_do", "8 đỏ")]).read


def read_cuoc_list(texts: list[str], field: str) -> list[str]:
    return [read_cuoc(text, field) for text in texts]


def has_special(cuoc: list[str]) -> bool:
    return not SPECIALS.isdisjoint(cuoc)
