"""No restriction, limit or approval was passed: the manual's rules, read over the journal.

It shares no code with the rules that decide.
"""

from collections import Counter, defaultdict
from datetime import timedelta
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from domain.ledger import controls
from tests.simulation.people import COIN, HALL

DAY = timedelta(hours=24)
# By a posting's reason, or what a send was to the player:
# who may not put such money in a wallet, and who may not take it out.
ANYONE = {"frozen", "excluded", "closed"}
BARRED_IN = {reason: {"excluded", "closed"} for reason in ("deposit", "bonus", "gift")}
BARRED_IN["prize"] = {"closed"}
BARRED_OUT = {reason: {"frozen", "closed"} for reason in ("withdrawal", "hold", "no loss")}
BARRED_OUT["spent"] = ANYONE
TO_A_TABLE = ("buy_in", "top_up", "pot_in")
NOT_PLAY = ("deposit", "withdrawal", "adjustment", "bonus", "opening", "gift", "no loss")
NEED_APPROVAL = ("adjustment", "bonus", "opening", "payout", "reversal")


class Account:
    def __init__(self):
        self.statuses = set()
        self.excluded_until = None
        # By kind and period: the amount, the looser one that follows, and when it does.
        self.limits = {}
        self.allowed, self.allowed_until = 0, None
        # Each posting in VND, with its entry.
        self.postings = []

    def restrictions(self, now):
        is_excluded = self.excluded_until and now < self.excluded_until
        return self.statuses | ({"excluded"} if is_excluded else set())

    def limit(self, which, now):
        amount, looser, looser_from = self.limits.get(which, (None, None, None))
        return looser if looser_from and looser_from <= now else amount

    def follow(self, control, now):
        match control:
            case controls.Freeze() | controls.CloseAccount():
                self.statuses.add("frozen" if control.type == "freeze" else "closed")
            case controls.Unfreeze() | controls.OpenAccount():
                self.statuses.discard("frozen" if control.type == "unfreeze" else "closed")
            case controls.Exclude():
                assert not self.excluded_until or control.until >= self.excluded_until
                self.excluded_until = control.until
            case controls.Allow():
                self.allowed = control.amount
                self.allowed_until = control.expires_at or now + timedelta(hours=1)
            case controls.SetLimit():
                which, asked = (control.kind, control.period), control.amount
                old = self.limit(which, now)
                is_tighter = old is None or (asked is not None and asked <= old)
                self.limits[which] = (asked, None, None) if is_tighter else (old, asked, now + DAY)


class Oracle:
    def __init__(self, entries, zone):
        self._entries = entries
        self._zone = zone
        self._accounts = defaultdict(Account)
        self._thresholds = {}
        self._moved_alone = defaultdict(list)

    def follow(self, entry):
        control = entry.control
        if isinstance(control, controls.PlayerControl):
            self._accounts[control.player].follow(control, entry.recorded_at)
        elif isinstance(control, controls.SetPolicy) and control.policy.approval_over:
            self._thresholds = control.policy.approval_over
        is_from_a_fund = entry.type == "send" and entry.transfer.from_.fund
        if (entry.type in NEED_APPROVAL or is_from_a_fund) and not entry.waits:
            self._check_approval(entry)
        entry = replace(entry, postings=[self._as_it_counts(entry, p) for p in entry.postings])
        net = Counter()
        for posting in entry.postings:
            if posting.player is not None:
                net[posting.player] += posting.amount
                if entry.currency == "VND":
                    self._accounts[posting.player].postings.append((entry, posting))
        for posting in entry.postings:
            if posting.account == "wallet" and posting.undoing is None:
                self._check_wallet(entry, posting)
        if "correction" in entry.flags:
            for player in [player for player, amount in net.items() if amount < 0]:
                assert not self._accounts[player].restrictions(entry.recorded_at)

    def _as_it_counts(self, entry, posting):
        if posting.reason != "sent" or posting.player is None:
            return posting
        send = self._entries[(entry.undoes or entry.entry) - 1].transfer
        if posting.player == send.from_.player:
            is_free = send.to.fund == "tax" or (send.to.fund, send.currency) == ("shop", COIN)
            return replace(posting, reason="no loss" if is_free else "spent")
        if (send.from_.fund, send.currency) == ("shop", COIN):
            return replace(posting, reason="deposit")
        return replace(posting, reason="prize" if send.from_.fund else "gift")

    def _check_wallet(self, entry, posting):
        account, now = self._accounts[posting.player], entry.recorded_at
        is_brought = posting.reason in TO_A_TABLE
        barred = (BARRED_IN if posting.amount > 0 else BARRED_OUT).get(posting.reason, set())
        assert not account.restrictions(now) & (ANYONE if is_brought else barred)
        if is_brought and entry.posted_by == HALL.name:
            account.allowed += posting.amount
            assert account.allowed >= 0 and now < account.allowed_until
        kind = "loss" if is_brought or posting.reason == "spent" else posting.reason
        for period in ("day", "week", "month"):
            most = account.limit((kind, period), now)
            if most is not None and entry.currency == "VND":
                assert self._used(account, kind, self._start(period, now)) <= most

    def _used(self, account, kind, start):
        if kind == "deposit":
            return sum(
                posting.amount
                for entry, posting in account.postings
                if posting.reason == "deposit"
                and self._entries[(entry.undoes or entry.entry) - 1].recorded_at >= start
            )
        # What is in play counts as lost.
        in_play = sum(p.amount for _, p in account.postings if p.account == "stack")
        since = [posting for entry, posting in account.postings if entry.recorded_at >= start]
        return in_play - sum(p.amount for p in since if p.reason not in NOT_PLAY)

    def _start(self, period, now):
        day = now.astimezone(self._zone).replace(hour=0, minute=0, second=0, microsecond=0)
        return day - DAY * {"day": 0, "week": day.weekday(), "month": day.day - 1}[period]

    def _check_approval(self, entry):
        if entry.approved_by is not None:
            approval = self._entries[entry.first_of_batch - 2]
            waiting = self._entries[entry.ends - 1]
            assert entry.postings == waiting.proposed
            assert approval.type == "approve" and approval.posted_by != entry.posted_by
            assert (waiting.waits, waiting.transfer) == ("awaiting_approval", entry.transfer)
            return
        moved = self._moved_alone[entry.posted_by, entry.currency]
        moved.append(entry)
        # The window starts from the batch's time, which an entry's own may be a little after.
        since = entry.recorded_at - DAY + timedelta(minutes=1)
        total = sum(each.size for each in moved if each.recorded_at > since)
        assert total <= self._thresholds.get(entry.currency, total)


def check_none_was_passed(world, log):
    oracle = Oracle(log.entries, ZoneInfo(world.database.head.zone))
    for entry in log.entries:
        try:
            oracle.follow(entry)
        except AssertionError as error:
            raise AssertionError(f"a control was passed by {entry}") from error
