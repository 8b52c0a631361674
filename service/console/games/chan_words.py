"""Chắn's codes in words. Cards, cước and faults keep their Vietnamese names in every language."""

from domain.chan.cards import CARD_NAMES, RED
from domain.chan.cuoc import CUOC_NAMES, OPTIONAL_NAMES
from domain.chan.faults import CLASS_NAMES, FAULT_NAMES
from service.console.languages import N_

WORDS = {
    "game": {"chan": "Chắn"},
    "card": CARD_NAMES,
    "colour": {card: "red" if card in RED else "black" for card in CARD_NAMES},
    "term": CLASS_NAMES
    | FAULT_NAMES
    | CUOC_NAMES
    | OPTIONAL_NAMES
    | {"diem": "điểm", "dich": "dịch", "ga": "gà"},
    "won_with chan": CUOC_NAMES | OPTIONAL_NAMES,
    "cause": {"ante": N_("ante"), "chiu": "chíu", "nhai": "nhái"},
    "phase": {"playing": N_("In play"), "claimed": N_("Ù claimed"), "called": N_("Call made")},
    "outcome": {
        "win": "Ù",
        "no_pay": "Nghỉ ăn tiền",
        "wrong_call": N_("Wrong call"),
        "bo_u": "Bỏ ù",
        "u_bao": "Ù báo",
        "under_minimum": N_("Under the minimum"),
        "draw": N_("Drawn"),
        "void": N_("Void"),
    },
    "type": {
        "draw": N_("Card drawn"),
        "eat": N_("Card eaten"),
        "discard": N_("Card discarded"),
        "pass": N_("Card passed"),
        "chiu": "Chíu",
        "nhai": "Nhái",
        "penalty": N_("Fault reported"),
        "u": "Ù",
        "xuong": N_("Call"),
        "disconnect": N_("Connection lost"),
        "round_result": N_("Settlement"),
        "stop_refereeing": N_("Refereeing stopped"),
    },
    "source": {
        "own_draw": N_("Drawn by the claimant"),
        "other_draw": N_("Drawn by another player"),
        "discard": N_("Discarded by another player"),
        "returned_to_own_door": N_("Returned to the claimant's door"),
    },
    "fault": {
        "danh_roi_an_lai": N_("Ate a card after throwing its twin."),
        "bo_chan_an_chan": N_("Ate a chắn after declining the same chắn."),
        "bo_chan_an_ca": N_("Ate a cạ with a card for which a chắn had been declined."),
        "danh_ca_an_ca": N_("Ate a cạ after throwing both cards of a cạ."),
        "bo_ca_an_ca": N_("Ate a cạ with a card for which a cạ had been declined."),
        "xe_ca_an_ca": N_("Ate a cạ after throwing a card of its rank."),
        "an_ca_an_cung_hang": N_("Took a card in the rank of a cạ already eaten."),
        "co_chan_cau_ca": N_("Broke a chắn to eat a cạ."),
        "an_treo_tranh": N_("Ate as a cạ a card that would have made a chắn."),
        "chiu_duoc_an_thuong": N_("Merely ate a card while holding the three to chíu it."),
        "an_chon_ca": N_("Ate a cạ with a card that was already in a cạ or a ba đầu."),
        "an_ca_chuyen_cho": N_("Ate a cạ while waiting to ù."),
        "bo_chan_danh_chan": N_("Threw a card after declining its twin."),
        "danh_doi_chan": N_("Threw both cards of a chắn."),
        "an_roi_danh_lai": N_("Threw a card after eating its twin."),
        "danh_ca_khi_an_ca": N_("Threw both cards of a cạ, having eaten a cạ."),
        "an_ca_danh_cung_hang": N_("Threw a card in the rank of a cạ already eaten."),
        "u_lao": N_("Claimed ù without a winning hand."),
        "bo_u": N_("Let a winning card go by, and claimed on a later one."),
    },
    "optional_cuoc": {
        "dia_u": N_("This table plays địa ù: a win after the deal, before or on the first draw."),
        "pha_thien": N_("This table plays phá thiên: a win by a player who was dealt no chắn."),
    },
    "priority": {
        "earlier_card": N_("A claim on an earlier card has priority."),
        "chi": N_("On the same card, chì has priority."),
        "chiu_u": N_("On the same card, chíu ù has priority over all but chì."),
        "turn": N_("On the same card, priority goes in turn from the door where it lies."),
    },
    "consequence": {
        "bao": N_("The player may only draw and pass, and pays for everyone if another wins."),
        "u_bao": N_("If the player goes on to ù, they pay the penalty instead of being paid."),
        "bo_u": N_("If the player goes on to ù, they pay the penalty instead of being paid."),
        "no_pay": N_("If the player goes on to ù, nobody pays."),
    },
    "rule": {
        "ga": "Chơi gà",
        "ga_points": N_("Points for each gà"),
        "nuoi_ga": "Nuôi gà",
        "actor_pays": N_("Whoever makes a chíu or nhái pays too"),
        "min_points": N_("Fewest points to ù"),
        "penalty_points": N_("Fixed penalty"),
        "ga_cuoc_in_full": N_("A gà cước counts in full"),
        "wide_chi_chi": N_("A lone chi chi wins with six chắn or more"),
        "fee_on_penalties": N_("Fee on penalties (đền)"),
        "turn_seconds": N_("Seconds for a move"),
        "call_seconds": N_("Seconds for the call"),
        "cuoc": N_("Cước added or valued otherwise"),
        "faults": N_("Faults classed otherwise"),
    },
}
