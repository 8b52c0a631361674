"""A card room of bots, which reaches its ledger only through the public API."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, groupby, islice, product
from pathlib import Path
from random import Random

import structlog

from chan_ledger_client import BlockingLedger, Refused
from domain.ledger.transfers import Adjustment, Deposit, Reversal, Transfer
from domain.table.events import Event
from service.access.roles import Role
from service.simulate.evening import STYLES, Evening
from service.simulate.plots import Plot
from service.simulate.statement import PROVIDER, bank_payments

KEY_NAMES: dict[Role, str] = {
    "game": "game-server",
    "cashier": "cashier",
    "finance": "finance",
    "scorekeeper": "family",
}

TABLES_A_STYLE = 2
REGULARS_A_TABLE = 6
ROUNDS_A_TABLE = 12
HEAD_START_ROUNDS = 15
# However few its events, a round lasts long enough to watch.
BEATS_A_ROUND = 24
MISCHIEF = 0.25

# fmt: off
NAMES = (
    "An", "Bình", "Châu", "Dũng", "Giang", "Hà", "Hải", "Hạnh", "Hiếu", "Hoa", "Hùng", "Hương",
    "Khánh", "Lan", "Linh", "Long", "Mai", "Minh", "Nam", "Nga", "Ngọc", "Nhung", "Phong", "Phúc",
    "Phương", "Quân", "Quỳnh", "Sơn", "Tâm", "Thảo", "Thắng", "Thủy", "Trang", "Tuấn", "Việt",
    "Yến", "Đức", "Oanh", "Kiên", "Vân",
)
# fmt: on
# A pair for the collusion report to find, with the style of play and the others at each table.
MULE, BOSS = "Tín", "Lộc"
PLOTS: tuple[tuple[Plot, str, list[str]], ...] = (
    (Plot("thrown_rounds", MULE, BOSS), "chan-reported", []),
    (Plot("bao", MULE, BOSS), "chan-refereed", ["Thu", "Toàn"]),
)
PLOT_ROUNDS = 20
APOLOGIES = ("Goodwill after a dropped connection", "Tết bonus", "Refund of a disputed fee")


class Room:
    """A refusal costs the bots a table. Any other error is raised."""

    def __init__(self, ledgers: Mapping[Role, BlockingLedger], seed: int) -> None:
        self._ledgers = ledgers
        self._rng = Random(seed)
        self._numbers = count(1)
        self._rounds = 0
        self._is_watched = False
        # No player sits at two tables, since each table's bots keep their own count of wallets.
        names = iter(NAMES)
        self._tables = [
            self._sittings(style, list(islice(names, REGULARS_A_TABLE)))
            for style, _ in product(STYLES, range(TABLES_A_STYLE))
        ]
        self._family = list(names)

    def head_start(self) -> None:
        """Fill the pages at full speed, and leave a score sheet for a visitor to carry on."""
        table_id = f"{KEY_NAMES['scorekeeper']}.tet"
        family = Evening(table_id, "capsa", 0, mischief=0, score_only=True, players=self._family)
        self._post(table_id, family.open(), "scorekeeper")
        for _ in range(ROUNDS_A_TABLE // 2):
            self._post(table_id, family.round(), "scorekeeper")
        self._cheat()
        while self._rounds < HEAD_START_ROUNDS * len(self._tables):
            self.beat()
        self._is_watched = True

    def reconcile(self, statement: Path) -> None:
        """Leave a bank's statement in this file, and its breaks for a visitor to settle."""
        bank_payments(self._ledgers["cashier"], statement, self._rng)
        self._ledgers["finance"].request(
            "POST",
            "/v1/reconciliations",
            query={"provider": PROVIDER, "name": statement.name},
            body=statement.read_bytes(),
            content_type="text/csv",
        )

    def beat(self) -> None:
        """Let each table take its next step."""
        for table in self._tables:
            next(table)

    def _cheat(self) -> None:
        for plot, style, others in PLOTS:
            table_id, players = f"{style}-{next(self._numbers)}", [MULE, *others, BOSS]
            evening = Evening(table_id, style, 1, mischief=0.01, players=players, plot=plot)
            recorded = evening.open()
            for _ in range(PLOT_ROUNDS):
                recorded += evening.round()
            self._post(table_id, recorded + evening.close() + evening.cash_out())

    def _sittings(self, style: str, regulars: list[str]) -> Iterator[None]:
        while True:
            table_id, seed = f"{style}-{next(self._numbers)}", self._rng.getrandbits(32)
            evening = Evening(table_id, style, seed, mischief=MISCHIEF, players=regulars)
            try:
                yield from self._sitting(evening)
            except Refused as refusal:
                # A visitor may void a round or empty a wallet, behind the bots' backs.
                log = structlog.get_logger()
                log.warning("the bots give up a table", table=table_id, cause=str(refusal))
                self._abandon(table_id)
                yield

    def _sitting(self, evening: Evening) -> Iterator[None]:
        self._count_wallets(evening)
        self._post(evening.table_id, evening.open())
        for _ in range(ROUNDS_A_TABLE):
            recorded = evening.round()
            if self._is_watched:
                for item in recorded:
                    self._post(evening.table_id, [item])
                    yield from [None] * max(1, BEATS_A_ROUND // len(recorded))
            else:
                self._post(evening.table_id, recorded)
            self._rounds += 1
            yield
        self._post(evening.table_id, evening.close())
        self._do_the_books(evening.table_id, self._rng.choice(evening.players))

    def _count_wallets(self, evening: Evening) -> None:
        """Tell a new table's bots what their wallets hold from earlier ones."""
        for player in evening.players:
            with suppress(Refused):  # a new player is not found
                if wallet := self._ledgers["game"].balance(player).wallet:
                    evening.host.transfer(Deposit("brought-forward", player, wallet))
        evening.host.take()

    def _do_the_books(self, table_id: str, player: str) -> None:
        amount = self._rng.randint(1, 20) * 10_000
        if self._rng.random() < 0.5:
            reason = self._rng.choice(APOLOGIES)
            self._transfer(
                Adjustment(f"{table_id}-gift", player=player, amount=amount, reason=reason)
            )
        else:
            self._transfer(Deposit(f"{table_id}-slip", player, amount))
            self._transfer(
                Reversal(
                    f"{table_id}-undo",
                    transfer=f"{table_id}-slip",
                    reason="Paid to the wrong player",
                )
            )

    def _abandon(self, table_id: str) -> None:
        table = self._ledgers["finance"].table(table_id)
        for ending in ({"type": "void", "reason": "The bots lost count"}, {"type": "close"}):
            with suppress(Refused):
                table.post(ending)

    def _post(
        self, table_id: str, recorded: Sequence[Transfer | Event], role: Role = "game"
    ) -> None:
        for are_events, run in groupby(recorded, lambda item: isinstance(item, Event)):
            if are_events:
                self._ledgers[role].table(table_id).post(*run)
            else:
                for transfer in run:
                    self._transfer(transfer)

    def _transfer(self, transfer: Transfer | Event) -> int:
        role: Role = "finance" if isinstance(transfer, Adjustment | Reversal) else "cashier"
        return self._ledgers[role].transfer(transfer).entry


@contextmanager
def room_at(url: str, keys: Mapping[Role, str], seed: int) -> Iterator[Room]:
    """`keys` has a key for each role in KEY_NAMES."""
    with ExitStack() as stack:
        clients = {
            role: stack.enter_context(BlockingLedger(url, keys[role], timeout_s=60, retry_for_s=1))
            for role in KEY_NAMES
        }
        yield Room(clients, seed)
