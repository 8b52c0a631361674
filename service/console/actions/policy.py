"""The room's policy: its page, and a small form for each part of it."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from hashlib import sha256
from typing import Any

import msgspec
from litestar import get, route

from domain.ledger.money import DEFAULT_CURRENCY, Currency
from domain.ledger.policy import Fund, Policy
from domain.refusal import Refusal
from domain.text import Id
from service.console.actions.catalogue import ANY_REASON
from service.console.actions.commands import confirm_command, try_command
from service.console.actions.flow import Preview, act
from service.console.actions.form import Form
from service.console.actions.inputs import Input
from service.console.formats import Formats
from service.console.languages import LOCALES, N_
from service.console.pages import HtmlResponse, language_of
from service.console.visits import Visit
from service.console.words import WORDS
from service.queries import balances
from service.queries.policy import policy
from service.queries.tables import GameName

SPARE_TIERS = 2

_WORDINGS = {
    "policy_changed": N_("The policy has changed since the preview. Show the effect again.")
}
_NONE = N_("Leave it empty for none.")
_RULES = (
    Input("max_fee_bps", N_("Highest fee"), "rate"),
    Input(
        "registered_only",
        N_("Accounts must be opened first"),
        "check",
        hint=N_("Then a deposit to a mistyped id is refused."),
    ),
    Input("gifts", N_("Players may send to each other"), "check"),
)
_NO_CASH = Input("no_cash", N_("It cannot be deposited or withdrawn"), "check")
_FUND = (
    Input("name", N_("Fund"), "id"),
    *(Input(flag, label, "check") for flag, label in WORDS["fund"].items()),
    Input("remove", N_("Remove it, if it is empty"), "check"),
)
_CEILINGS = (
    Input(
        "approval_over",
        N_("Approval needed over"),
        "amount_or_zero",
        required=False,
        hint=N_("The most that one name may move alone in 24 hours. Leave it empty for no limit."),
    ),
    Input("max_stake", N_("Highest stake"), "amount", required=False, hint=_NONE),
)
_COIN = (
    Input("coin", N_("Code"), "code", hint=N_("Capital letters, such as CHIP.")),
    Input(
        "decimals",
        N_("Decimals"),
        "choice",
        options={str(n): str(n) for n in range(9)} | {"none": N_("Remove it, if it is unused")},
    ),
)


@get("/policy")
async def current(visit: Visit) -> HtmlResponse:
    visit.caller.require("read the policy")
    now, in_use = await policy(visit.database), await balances.currencies(visit.database)
    currencies = {DEFAULT_CURRENCY, *in_use, *now.coins, *now.approval_over, *now.max_stake}
    return visit.page("policy.html", policy=now, currencies=sorted(currencies))


@route("/policy/rules", http_method=["GET", "POST"])
async def rules(visit: Visit) -> HtmlResponse:
    now = await _to_change(visit)
    initial = {
        "max_fee_bps": _percent(now.max_fee_bps),
        "registered_only": "on" if now.registered_only else "",
        "gifts": "on" if now.gifts else "",
    }
    return await _change(visit, now, _RULES, initial, dict)


@route("/policy/currency", http_method=["GET", "POST"])
async def ceilings(visit: Visit) -> HtmlResponse:
    now, currency = await _to_change(visit), visit.needs("currency", Currency)
    amounts = {each.name: getattr(now, each.name).get(currency) for each in _CEILINGS}
    initial = {name: _amount(visit, n, currency) for name, n in amounts.items() if n is not None}
    initial["no_cash"] = "on" if currency in now.no_cash else ""
    inputs = (*_CEILINGS, _NO_CASH) if currency in (*now.coins, *now.no_cash) else _CEILINGS

    def change(typed: dict[str, Any]) -> dict[str, Any]:
        fields = {name: getattr(now, name) | {currency: typed[name]} for name in amounts}
        if typed.get("no_cash", False) != (currency in now.no_cash):
            fields["no_cash"] = sorted(set(now.no_cash) ^ {currency})
        return fields

    return await _change(visit, now, inputs, initial, change, currency, currency)


@route("/policy/fund", http_method=["GET", "POST"])
async def fund(visit: Visit) -> HtmlResponse:
    now, name = await _to_change(visit), visit.asked("name", Id) or ""
    terms = now.funds.get(name, Fund())
    initial = {"name": name} | {flag: "on" for flag in WORDS["fund"] if getattr(terms, flag)}

    def change(typed: dict[str, Any]) -> dict[str, Any]:
        others = {key: flags for key, flags in now.funds.items() if key != typed["name"]}
        changed = {typed["name"]: Fund(**{flag: typed[flag] for flag in WORDS["fund"]})}
        return {"funds": others if typed["remove"] else now.funds | changed}

    return await _change(visit, now, _FUND, initial, change)


@route("/policy/coin", http_method=["GET", "POST"])
async def coin(visit: Visit) -> HtmlResponse:
    now = await _to_change(visit)

    def change(typed: dict[str, Any]) -> dict[str, Any]:
        coins = {code: n for code, n in now.coins.items() if code != typed["coin"]}
        if typed["decimals"] in set("012345678"):
            coins[typed["coin"]] = int(typed["decimals"])
        return {"coins": coins}

    return await _change(visit, now, _COIN, {}, change)


@route("/policy/fees", http_method=["GET", "POST"])
async def fees(visit: Visit) -> HtmlResponse:
    """A schedule serves every currency, so its stakes are counted in the smallest unit, as đồng."""
    now, game = await _to_change(visit), visit.needs("game", GameName)
    rows = [(f"stake{n}", f"fee{n}") for n in range(len(now.fees[game]) + SPARE_TIERS)]
    inputs, initial = [], {}
    for stake, fee in rows:
        inputs.append(Input(stake, N_("From this stake"), "amount_or_zero", required=False))
        inputs.append(Input(fee, N_("Fee"), "rate", required=False))
    for (stake, fee), tier in zip(rows, now.fees[game], strict=False):
        initial[stake] = _amount(visit, tier.from_stake, DEFAULT_CURRENCY)
        initial[fee] = _percent(tier.bps)

    def change(typed: dict[str, Any]) -> dict[str, Any]:
        tiers = [
            {"from_stake": typed[stake] or 0, "bps": typed[fee] or 0}
            for stake, fee in rows
            if (typed[stake], typed[fee]) != (None, None)
        ]
        return {"fees": now.fees | {game: tiers}}

    return await _change(visit, now, inputs, initial, change, part=game)


async def _to_change(visit: Visit) -> Policy:
    visit.caller.require("set the policy")
    return await policy(visit.database)


async def _change(
    visit: Visit,
    now: Policy,
    inputs: Sequence[Input],
    initial: Mapping[str, str],
    change: Callable[[dict[str, Any]], dict[str, Any]],
    currency: str = DEFAULT_CURRENCY,
    part: str | None = None,
) -> HtmlResponse:
    """`change` makes the policy's new fields from what was typed."""

    async def preview(form: Form) -> Preview:
        fields, reason = change(form.read(inputs, currency)), form.read([ANY_REASON], currency)
        effect = await try_command(visit, form, type="policy", policy=fields, **reason)
        effect.request = f"{_digest(now)} {effect.request}"
        return effect

    async def confirm(visit: Visit, request: bytes) -> str:
        """A request replaces whole fields, so it would undo what was changed since its preview."""
        seen, _, command = request.partition(b" ")
        if seen != _digest(now).encode():
            raise Refusal("policy_changed", "the policy has changed; look at the effect again")
        return await confirm_command(visit, command)

    return await act(
        visit,
        "actions/policy.html",
        preview,
        confirm,
        _WORDINGS,
        initial=initial,
        max_bytes=2**20,  # the request has every fund
        currency=currency,
        part=part,
        now=now,
        inputs=inputs,
        reason=ANY_REASON,
    )


def _digest(policy: Policy) -> str:
    return sha256(msgspec.json.encode(policy, order="sorted")).hexdigest()


def _percent(bps: int) -> str:
    return str(Decimal(bps) / 100)


def _amount(visit: Visit, amount: int, currency: str) -> str:
    return Formats(LOCALES[language_of(visit.request)], visit.ledger.zone).amount(amount, currency)


HANDLERS = (current, rules, ceilings, fund, coin, fees)
