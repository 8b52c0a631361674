"""The points of a call, and whether it is right."""

import pytest

from domain.chan.cuoc import CUOC_NAMES
from tests.domain.chan.given import scored
from tests.domain.refused import refused

# Điểm, dịch, and whether it is marked gà.
TARIFF = {
    "xuong": (2, 0, False),
    **dict.fromkeys(("thong", "chi", "thien_khai", "chiu", "bon", "thien_u"), (3, 1, False)),
    **dict.fromkeys(("chiu_u", "u_bon", "bach_thu", "tom"), (4, 1, False)),
    "leo": (5, 2, False),
    "bach_thu_chi": (6, 3, False),
    "bach_dinh": (7, 4, True),
    "tam_do": (8, 5, True),
    **dict.fromkeys(("thap_thanh", "kinh_tu_chi"), (12, 9, True)),
    **dict.fromkeys(("hoa_roi_cua_phat", "ca_loi_san_dinh"), (20, 17, True)),
    **dict.fromkeys(("nha_lau_xe_hoi", "ngu_ong_bat_ca"), (30, 27, True)),
}
HOA = "hoa_roi_cua_phat"


def points(called, **rules):
    return scored(called, rules=rules).points


@pytest.mark.parametrize("cuoc", CUOC_NAMES)
def test_a_cuoc_counts_its_diem_alone_and_its_dich_beside_a_higher_one(cuoc):
    diem, dich, ga = TARIFF[cuoc]
    assert (points(cuoc), points(cuoc, ga=True)) == (diem, diem + 5 * ga)
    higher = "leo" if cuoc == "tom" else "tom"
    rules = {"cuoc": {higher: {"diem": 100}}}
    assert points(f"{higher} {cuoc}", **rules) == 100 + (diem if ga else dich)
    assert points(f"{higher} {cuoc}", **rules, ga_cuoc_in_full=False) == 100 + dich


def test_chi_thap_thanh_bach_dinh_is_twelve_and_seven_and_one():
    working = scored("chi thap_thanh bach_dinh", rules={"ga": True}).working
    assert [(line.cuoc, line.counts, line.points) for line in working.lines] == [
        ("thap_thanh", "diem", 12),
        ("chi", "dich", 1),
        ("bach_dinh", "diem", 7),
    ]
    assert (working.base_points, working.points) == (20, 30)
    assert working.ga == [["thap_thanh"], ["bach_dinh"]]


def test_tam_do_with_two_leo_is_worth_a_thap_thanh():
    assert points("tam_do leo leo") == points("thap_thanh") == 12


def test_an_empty_call_is_xuong():
    assert (scored().called, points("")) == (["xuong"], 2)


@pytest.mark.parametrize(
    ("called", "base", "ga"),
    [
        ("chi bach_thu", 5, 1),
        ("chi bach_thu_chi", 7, 1),
        ("u_bon bach_thu", 5, 1),
        ("u_bon bach_thu_chi", 7, 1),
        ("u_bon chi bach_thu bach_thu_chi", 9, 4),
        ("chi chi bach_thu", 6, 1),
        ("chi u_bon", 5, 0),
        (f"{HOA} chi bach_thu", 20, 1),
    ],
)
def test_each_ga_pair_counts_once_and_does_not_mark_its_members(called, base, ga):
    assert (points(called), scored(called).ga) == (base, ga)
    assert points(called, ga=True, ga_points=10) == base + 10 * ga


def test_of_cuoc_tied_on_diem_the_highest_is_the_one_that_gives_more():
    rules = {"cuoc": {"tom": {"diem": 7}}}
    assert points("tom bach_dinh", **rules) == points("bach_dinh tom", **rules) == 14


def test_a_table_may_mark_a_cuoc_ga_or_unmark_it():
    assert points("leo tom", ga=True, cuoc={"tom": {"ga": True}}) == 5 + 4 + 5
    assert points("thap_thanh tam_do", cuoc={"tam_do": {"ga": False, "dich": 6}}) == 12 + 6


@pytest.mark.parametrize(
    ("held", "called"),
    [
        ("chi tom leo", "leo"),
        ("tom tom", "tom"),
        ("tom", ""),
        ("tom", "xuong tom"),
        (HOA, HOA),
        (HOA, "bach_thu"),
        (HOA, f"{HOA} chi bach_thu"),
        ("thien_u bach_thu", "thien_u"),
    ],
)
def test_a_short_call_is_right(held, called):
    assert scored(called, cuoc=held.split()).right is True


@pytest.mark.parametrize(
    ("held", "called", "overcalled", "omitted"),
    [
        ("tom", "leo", ["leo"], []),
        ("tom", "tom tom", ["tom"], []),
        ("chi bach_thu", HOA, [HOA], ["bach_thu"]),
        (HOA, "chi", [], ["bach_thu"]),
        ("bach_thu_chi", "bach_thu", ["bach_thu"], ["bach_thu_chi"]),
        *[(f"{c} tom", "tom", [], [c]) for c in ("thien_u", "chiu_u", "u_bon", "bach_thu")],
    ],
)
def test_a_call_is_wrong_if_it_names_too_much_or_omits_what_must_be_called(
    held, called, overcalled, omitted
):
    reply = scored(called, cuoc=held.split())
    assert (reply.right, reply.overcalled, reply.omitted) == (False, overcalled, omitted)


def test_a_listed_special_brings_its_chi_and_bach_thu():
    assert scored(cuoc=[HOA]).cuoc == [HOA, "chi", "bach_thu"]


@pytest.mark.parametrize(
    "held",
    [
        "xuong tom",
        "chi chi",
        "tom tom tom tom tom",
        "thien_khai thien_khai chiu chiu bon u_bon",
        "tam_do leo leo leo",
        "bach_dinh tam_do",
        "tam_do kinh_tu_chi",
        "bach_dinh leo",
        "kinh_tu_chi ca_loi_san_dinh",
        "bach_dinh bach_thu_chi",
        "bach_thu thap_thanh",
        f"{HOA} thap_thanh",
        "chiu_u u_bon",
        f"{HOA} ngu_ong_bat_ca",
        "thien_u chi",
        "thien_u bach_thu_chi",
    ],
)
def test_a_list_that_no_hand_can_hold_is_refused(held):
    with refused("impossible_cuoc", "no hand holds"):
        scored(cuoc=held.split())


@pytest.mark.parametrize(
    "held", ["thien_khai " * 5, "tom " * 4, "tam_do leo leo", "kinh_tu_chi bach_thu_chi"]
)
def test_a_list_at_the_edge_of_the_possible_is_believed(held):
    assert scored(cuoc=held.split()).cuoc == held.split()
