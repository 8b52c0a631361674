"""Cashiers, finance and admins. To add a type of command, write a function that makes one."""

from datetime import timedelta
from itertools import count

from msgspec.structs import replace

from domain.ledger import controls, transfers
from domain.ledger.fees import FeeTier
from domain.ledger.policy import PolicyChange
from tests.simulation.people import (
    ADMIN,
    CASHIER,
    COIN,
    CURRENCIES,
    DASHBOARD,
    FINANCE,
    FUNDS,
    HALL,
    PLAYERS,
    some_amount,
)

WHY = "For the record"
# By role: the functions, each as many times as its weight.
MAKERS = {"cashier": [], "finance": [], "admin": []}


def made_by(role, weight=1):
    def register(make):
        MAKERS[role] += [make] * weight
        return make

    return register


class Desk:
    """It names what was sent lately, whether or not that was stored, or is even on its way."""

    def __init__(self, world):
        self.world = world
        self.rng = world.rng
        self._ids = (f"c{number}" for number in count())
        self._sent = []

    def next_commands(self, most):
        rng = self.rng
        caller = rng.choice([CASHIER] * 8 + FINANCE * 4 + [ADMIN])
        commands = []
        for _ in range(most):
            # Now and then an id is used again, for something else.
            command_id = self.recent().id if rng.random() < 0.02 else next(self._ids)
            command = rng.choice(MAKERS[caller.role])(self, command_id)
            # Only transfers may come many to a request.
            if not commands or all(isinstance(c, transfers.Transfer) for c in (*commands, command)):
                commands.append(command)
                self._sent += [*getattr(command, "transfers", [])[:1], command]
        return DASHBOARD if rng.random() < 0.01 else caller, commands

    def recent(self, is_wanted=bool):
        found = list(filter(is_wanted, self._sent[-40:]))[-4:]
        return self.rng.choice(found or [controls.OpenAccount("unsent", "p0")])

    def batch(self):
        """One that was stored lately, since most that are sent are refused."""
        rows = self.world.database.rows["entries"][-150:]
        return self.rng.choice([row.batch_id for row in rows if row.batch_id][-4:] or ["unsent"])

    def player(self):
        """A few have most of the trouble, so that controls and payments meet."""
        return self.rng.choice(self.rng.choice([PLAYERS, PLAYERS[:6]]))

    def money(self):
        return {"amount": some_amount(self.rng), "currency": self.rng.choice(CURRENCIES)}

    def entry(self):
        return max(1, self.world.database.head.entry + self.rng.randint(-30, 2))

    def later(self):
        return self.world.database.now() + timedelta(seconds=self.rng.choice([5, 30, 7_200]))


@made_by("cashier", 8)
def deposit(desk, command_id):
    reference = f"r{desk.rng.randrange(40)}" if desk.rng.random() < 0.3 else None
    return transfers.Deposit(command_id, desk.player(), **desk.money(), reference=reference)


@made_by("cashier", 5)
def withdrawal(desk, command_id):
    pending = desk.rng.random() < 0.5
    return transfers.Withdrawal(command_id, desk.player(), **desk.money(), pending=pending)


@made_by("cashier", 2)
def end_a_withdrawal(desk, command_id):
    pending = desk.recent(lambda command: getattr(command, "pending", False))
    return desk.rng.choice([transfers.Confirm, transfers.Cancel])(command_id, pending.id)


@made_by("cashier", 4)
def allow(desk, command_id):
    expires_at = desk.rng.choice([None, None, desk.later()])
    amount = 3 * some_amount(desk.rng)
    return controls.Allow(command_id, desk.player(), HALL.name, amount, expires_at=expires_at)


@made_by("cashier")
def limit(desk, command_id):
    rng = desk.rng
    kind, period = rng.choice(["deposit", "loss"]), rng.choice(["day", "week", "month"])
    amount = rng.choice([None, 100_000, 400_000, 1_500_000])
    return controls.SetLimit(command_id, desk.player(), kind, period, amount)


@made_by("cashier")
def exclude(desk, command_id):
    return controls.Exclude(command_id, desk.player(), desk.later())


@made_by("finance", 2)
def freeze(desk, command_id):
    return controls.Freeze(command_id, desk.player(), WHY)


@made_by("finance", 3)
def unfreeze(desk, command_id):
    frozen = desk.recent(lambda command: isinstance(command, controls.Freeze))
    return controls.Unfreeze(command_id, desk.rng.choice([frozen.player, desk.player()]), WHY)


@made_by("finance")
def open_or_close(desk, command_id):
    player = desk.rng.choice(["new", "NEW", desk.player()])
    kind = desk.rng.choice([controls.OpenAccount, controls.CloseAccount])
    return kind(command_id, player, reason=WHY)


@made_by("finance", 2)
def adjustment(desk, command_id):
    amount, allow_debt = some_amount(desk.rng) * desk.rng.choice([1, -1]), desk.rng.random() < 0.3
    return transfers.Adjustment(
        command_id, player=desk.player(), amount=amount, reason=WHY, allow_debt=allow_debt
    )


@made_by("finance", 2)
def bonus_or_opening(desk, command_id):
    kind, player = desk.rng.choice([transfers.Bonus, transfers.Opening]), desk.player()
    return kind(command_id, desk.rng.choice(["new", player, player]), reason=WHY, **desk.money())


@made_by("finance")
def payout(desk, command_id):
    fund = desk.rng.choice([{}, {"to_fund": "cup"}, {"from_fund": "tax"}])
    return transfers.Payout(command_id, desk.rng.randint(1, 3_000), WHY, **fund)


@made_by("cashier", 3)
@made_by("finance", 2)
def send(desk, command_id):
    rng = desk.rng
    one, other = (transfers.Party(fund=fund) for fund in rng.sample(list(FUNDS), 2))
    player, friend = transfers.Party(desk.player()), transfers.Party(rng.choice(["new", "NEW"]))
    source, to = rng.choice(
        [(player, one)] * 3 + [(one, player)] * 2 + [(one, other), (player, friend)]
    )
    currency = COIN if "shop" in (source.fund, to.fund) and rng.random() < 0.6 else "VND"
    amount = some_amount(rng) // (4 if source.fund else 1) + 1
    return transfers.Send(
        command_id, from_=source, to=to, amount=amount, currency=currency, reason=WHY
    )


def batch_of(*makers):
    def batch(desk, command_id):
        rng = desk.rng
        ids = [f"{command_id}.{number}" for number in range(rng.randint(1, 3))]
        if rng.random() < 0.05:
            ids[0] = desk.recent().id
        parts = [rng.choice(makers)(desk, part_id) for part_id in ids]
        # The same again, so that one part depends on another.
        again = [
            replace(parts[0], id=f"{command_id}.again{n}") for n in range(rng.choice([0, 0, 3]))
        ]
        return transfers.TransferBatch(command_id, parts + again)

    return batch


made_by("cashier", 2)(batch_of(deposit, deposit, send, send, withdrawal))
made_by("finance", 3)(batch_of(bonus_or_opening, adjustment, adjustment, send))


@made_by("cashier")
def spend_twice(desk, command_id):
    """A batch whose parts the wallet could pay one by one, but not together."""
    row = desk.rng.choice(desk.world.database.rows["balances"][-10:])
    terms = row.player, max(1, row.wallet * 2 // 3), row.currency
    parts = [transfers.Withdrawal(f"{command_id}.{number}", *terms) for number in range(2)]
    return transfers.TransferBatch(command_id, parts)


@made_by("finance", 5)
def reversal(desk, command_id):
    rng, rounds = desk.rng, desk.world.database.rows["rounds"][-30:]
    ways = [
        {"entry": desk.entry()},
        {"transfer": desk.recent().id},
        {"transfer": desk.batch()},
    ]
    if rounds:
        ways += [{"table": row.table_id, "round": row.round} for row in rng.choices(rounds, k=2)]
    allow_debt = rng.random() < 0.5
    return transfers.Reversal(command_id, **rng.choice(ways), reason=WHY, allow_debt=allow_debt)


@made_by("finance", 4)
def verdict(desk, command_id):
    waiting = desk.recent(lambda command: command.needs_approval)
    named = desk.rng.choice([waiting.id, waiting.id, desk.batch()])
    return desk.rng.choice([controls.Approve] * 3 + [controls.Reject])(command_id, named)


@made_by("finance")
def review(desk, command_id):
    return controls.Review(command_id, desk.entry(), WHY)


@made_by("admin")
def policy(desk, command_id):
    rng = desk.rng
    changes = {
        "approval_over": {"VND": rng.choice([0, 50_000, 500_000])},
        "fees": {"chan": (FeeTier(0, rng.choice([100, 300])),)},
        "registered_only": rng.random() < 0.2,
        "funds": {name: fund for name, fund in FUNDS.items() if rng.random() < 0.9},
    }
    return controls.SetPolicy(command_id, PolicyChange(**dict([rng.choice([*changes.items()])])))
