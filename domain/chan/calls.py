"""Xướng: holding the winner's call against the hand."""

from domain.chan.cuoc import has_special
from domain.chan.scoring import counted

MUST_BE_CALLED = ("thien_u", "chiu_u", "u_bon", "bach_thu", "bach_thu_chi")


def overcalled(called: list[str], held: list[str]) -> list[str]:
    """The cước that the call names more often than the hand holds them."""
    if called == held:
        return []
    named = counted(called)
    return [c for c in dict.fromkeys(named) if c != "xuong" and named.count(c) > held.count(c)]


def omitted(called: list[str], held: list[str]) -> list[str]:
    """The cước that must be called, and were not. Any other may be left out, and goes unpaid."""
    missing = [cuoc for cuoc in MUST_BE_CALLED if cuoc in held and cuoc not in called]
    if "bach_thu" in missing and (
        "thien_u" in held or has_special([c for c in called if c in held])
    ):
        missing.remove("bach_thu")
    return missing


def takes_pot(called: list[str]) -> bool:
    """Only chì bạch thủ wins the pot; every special is one already."""
    bach_thu = "bach_thu" in called or "bach_thu_chi" in called
    return has_special(called) or ("chi" in called and bach_thu)
