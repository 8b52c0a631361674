"""The faults: their names, and each one's class unless a table says otherwise."""

from typing import Annotated

from msgspec import Meta

from domain.chan.terms import MAX_TERM_LENGTH, Vocabulary

# Gravest first. Only báo is announced; the rest matter only if that player goes on to ù.
CLASS_NAMES = {"bao": "Báo", "u_bao": "Ù báo", "bo_u": "Bỏ ù", "no_pay": "Nghỉ ăn tiền"}
GRAVEST_FIRST = tuple(CLASS_NAMES)

_FAULTS = {
    "danh_roi_an_lai": ("Đánh rồi ăn lại", "bao"),
    "bo_chan_an_chan": ("Bỏ chắn ăn chắn", "bao"),
    "bo_chan_an_ca": ("Bỏ chắn ăn cạ", "bao"),
    "danh_ca_an_ca": ("Đánh cạ ăn cạ", "bao"),
    "bo_ca_an_ca": ("Bỏ cạ ăn cạ", "bao"),
    "xe_ca_an_ca": ("Xé cạ ăn cạ", "bao"),
    "an_ca_an_cung_hang": ("Ăn cạ ăn cùng hàng", "bao"),
    "co_chan_cau_ca": ("Có chắn cấu cạ", "u_bao"),
    "an_treo_tranh": ("Ăn treo tranh", "no_pay"),
    "chiu_duoc_an_thuong": ("Chíu được nhưng lại ăn thường", "no_pay"),
    "an_chon_ca": ("Ăn chọn cạ", "u_bao"),
    "an_ca_chuyen_cho": ("Ăn cạ chuyển chờ", "u_bao"),
    "bo_chan_danh_chan": ("Bỏ chắn đánh chắn", "bao"),
    "danh_doi_chan": ("Đánh đôi chắn", "bao"),
    "an_roi_danh_lai": ("Ăn rồi đánh lại", "bao"),
    "danh_ca_khi_an_ca": ("Đánh cạ khi đã ăn cạ", "bao"),
    "an_ca_danh_cung_hang": ("Ăn cạ đánh quân cùng hàng", "bao"),
    "u_lao": ("Ù láo", "bao"),
    "bo_u": ("Bỏ ù", "bo_u"),
}
FAULT_NAMES = {code: name for code, (name, _) in _FAULTS.items()}
FAULT_CLASSES = {code: fault_class for code, (_, fault_class) in _FAULTS.items()}

# As rule books spell them out.
_LONG_NAMES = {
    "danh_roi_an_lai": "Đánh 1 quân rồi sau lại ăn đúng quân đó",
    "an_ca_an_cung_hang": "Ăn cạ rồi lại ăn hoặc chíu quân cùng hàng",
    "danh_doi_chan": "Đánh đôi chắn đi",
    "an_roi_danh_lai": "Ăn 1 quân rồi sau lại đánh đúng quân đó",
}

Fault = Annotated[
    str,
    Meta(
        description=f"One of {', '.join(f'`{code}`' for code in FAULT_NAMES)}; "
        "or its Vietnamese name, with or without accents.",
        examples=["an_treo_tranh"],
        extra_json_schema={"maxLength": MAX_TERM_LENGTH},
    ),
]
FaultClass = Annotated[str, Meta(extra_json_schema={"enum": list(CLASS_NAMES)})]

read_fault = Vocabulary("fault", FAULT_NAMES.items(), _LONG_NAMES.items()).read
read_class = Vocabulary("class of fault", CLASS_NAMES.items()).read
