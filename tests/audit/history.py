"""A small ledger with some of everything in it, and the ways in which these tests handle one."""

import hashlib
import io
import json
from datetime import timedelta

from service.audit import exports, restore
from service.audit.daily import verify_since
from service.audit.verify import verify_database, verify_file
from service.cli.lines import read_lines
from service.operations import compaction
from service.projections.background.runner import catch_up
from service.simulate.evening import Evening
from service.store.log.compression import pack, unpack
from tests.client import numbered
from tests.rig import TRIGGERS_OFF

ZONE = "Asia/Ho_Chi_Minh"
AN, BINH = "Ân", "Bình"
STRONG = {"front": "Qs Qh 2c", "middle": "Ks Kh 3c 4d 5h", "back": "As Ah Ad 7c 8d"}
WEAK = {"front": "2d 3d 6c", "middle": "9s 9h 4c 5c 7d", "back": "Ts Th Td 8c Jd"}


def _hands(winner, loser):
    rows = {winner: STRONG, loser: WEAK}
    return {who: {row: cards.split() for row, cards in hand.items()} for who, hand in rows.items()}


# Each is a request of its own, so each is an append.
BY_HAND = numbered(
    [
        {"type": "open", "game": "capsa", "stake": 1000},
        {"type": "join", "player": AN, "buy_in": 100_000},
        {"type": "join", "player": BINH},
        {"type": "showdown", "hands": _hands(AN, BINH)},
        {"type": "deal"},
        {"type": "void", "reason": "mất điện"},
        {"type": "showdown", "hands": _hands(BINH, AN)},
        {"type": "amend_round", "round": 1, "hands": _hands(BINH, AN)},
        {"type": "undo"},
        {"type": "deal"},
    ]
)


def record(api):
    """Play into a service. Returns each request that was sent, as (path, body)."""
    requests = []
    api.event_hooks["request"] = [lambda r: requests.append((r.url.path, r.content))]
    api.deposit(AN, 500_000, id="first")
    api.deposit(BINH, 300_000)
    api.transfer("withdrawal", id="too-much", player=AN, amount=900_000)
    for event in BY_HAND:
        api.events("bàn-1", [event]).raise_for_status()
    evenings = [
        Evening("capsa", "capsa", 1, mischief=0.6, currency="MYR"),
        Evening("refereed", "chan-refereed", 2, mischief=0.3, timed=True),
        Evening("reported", "chan-reported", 3, mischief=0.6),
        Evening("score", "chan-reported", 4, score_only=True),
    ]
    for step in [Evening.open] + 5 * [Evening.round]:
        for evening in evenings:
            api.play(evening.table_id, step(evening))
    api.play("reported", evenings[2].close())
    api.transfer("adjustment", player=BINH, amount=70_000, reason="lỗi quầy").raise_for_status()
    [*_, settled] = (e for e in api.every("/v1/entries", table="bàn-1") if e["type"] == "showdown")
    for entry in (settled["entry"], settled["entry"], 10**6):
        api.transfer("reversal", entry=entry, reason="khiếu nại")
    api.deposit(AN, 1_000_000, id="last")
    api.event_hooks["request"] = []
    return [(path, body) for path, body in requests if body]


def tamper(database, *statements):
    """As only a superuser can: with the append-only triggers off."""
    texts = [each(database) if callable(each) else each for each in statements]
    database.sql("begin", *TRIGGERS_OFF, *texts, "commit")


def edit_record(table, where, old, new):
    """For `tamper`, in place of a statement."""

    def statement(database):
        [(frame,)] = database.sql(f"select record from {table} where {where}")
        edited = pack(unpack(frame).replace(old.encode(), new.encode()))
        return f"update {table} set record = decode('{edited.hex()}', 'hex') where {where}"

    return statement


def contents(database):
    """Every row but the keys, the caches and the count of rebuilds."""
    database.run(catch_up)
    names = database.sql(
        "select tablename from pg_tables where schemaname = 'public' "
        "and tablename not in ('api_keys', 'last_check', 'recent_batches') "
        "and tablename not like '%pogo%'"
    )
    rows = " union all ".join(
        f"select '{name}' || (to_jsonb(t) - 'rebuild_count')::text from {name} t"
        for (name,) in names
    )
    return sorted(row for (row,) in database.sql(rows))


def unwatched(links):
    pass


def verify(database, *checkpoints):
    return database.run(lambda connection: verify_database(connection, checkpoints, unwatched))


def verify_after(database, state, *checkpoints):
    """The report, and the next state."""
    return database.run(lambda connection: verify_since(connection, state, checkpoints, unwatched))


def rebuild(database, zone=ZONE):
    return database.run(lambda connection: restore.rebuild(connection, zone, unwatched))


def compact(database):
    return database.run(lambda connection: compaction.compact(connection, timedelta(0), unwatched))


def export(database):
    file = io.BytesIO()
    database.run(lambda connection: exports.export(connection, file, unwatched))
    return file.getvalue()


def verify_export(data, *checkpoints):
    return verify_file(read_lines(io.BytesIO(data)), checkpoints)


def import_into(database, data, *checkpoints):
    return database.run(lambda c: restore.import_(c, read_lines(io.BytesIO(data)), checkpoints))


def _encoded(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def forged(data, change):
    """An export whose links `change` has edited in place, with every number and hash made good."""
    header, *links, trailer = map(json.loads, data.splitlines())
    change(links)
    chains, renamed, counts = {}, {}, dict.fromkeys(("append", "entry", "refusal"), 0)
    for link in links:
        record, kind = link["record"], link["kind"]
        counts[kind] += 1
        if kind == "entry":
            link["entry"] = record["entry"] = counts[kind]
        elif kind == "refusal":
            link["number"] = counts[kind]
        if "append" in record:
            record["append"] = renamed.get(record["append"], record["append"])
        chain = link.get("table")
        chains[chain] = hashlib.sha256(chains.get(chain, bytes(32)) + _encoded(record)).digest()
        renamed[link["hash"]] = chains[chain].hex()
        link["hash"] = chains[chain].hex()
    trailer |= dict(zip(("appends", "entries", "refusals"), counts.values(), strict=True))
    return b"".join(_encoded(line) + b"\n" for line in (header, *links, trailer))


def find(links, **keys):
    return next(link for link in links if keys.items() <= link.items())
