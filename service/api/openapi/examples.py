"""The document's example requests. A test posts them, in this order, to an empty ledger."""

from typing import Any

_CUOC = ["chi", "thap_thanh", "bach_dinh"]
_PLACES = {
    "linh": {"places": {"front": 1, "middle": 1, "back": 2}},
    "binh": {"places": {"front": 2, "middle": 2, "back": 1}},
}

TRANSFERS: dict[str, Any] = {
    "Deposit for linh": {"id": "d1", "type": "deposit", "player": "linh", "amount": 100_000},
    "Deposit for binh": {"id": "d2", "type": "deposit", "player": "binh", "amount": 100_000},
    "Withdrawal": {"id": "w1", "type": "withdrawal", "player": "binh", "amount": 10_000},
    "Adjustment": {
        "id": "a1",
        "type": "adjustment",
        "player": "binh",
        "amount": -500,
        "reason": "Cash was counted twice",
    },
    "Reversal": {"id": "r1", "type": "reversal", "transfer": "w1", "reason": "Never paid out"},
}

MANY_TRANSFERS: dict[str, Any] = {
    "Two deposits": {
        "transfers": [
            {"id": "d3", "type": "deposit", "player": "linh", "amount": 20_000},
            {"id": "d4", "type": "deposit", "player": "binh", "amount": 20_000},
        ]
    },
    "All or nothing": {
        "batch": "b1",
        "transfers": [
            {"id": "d5", "type": "deposit", "player": "linh", "amount": 50_000},
            {"id": "b1-1", "type": "bonus", "player": "linh", "amount": 5_000, "reason": "Welcome"},
        ],
    },
}

RESCUES: dict[str, Any] = {
    "A dead server": {"opened_by": "server-2", "reason": "The game server is gone"}
}

CONTROLS: dict[str, Any] = {
    "Open an account": {"id": "c1", "type": "open", "player": "chi"},
    "A weekly deposit limit": {
        "id": "c2",
        "type": "limit",
        "player": "chi",
        "kind": "deposit",
        "period": "week",
        "amount": 2_000_000,
    },
    "An allowance": {
        "id": "c3",
        "type": "allow",
        "player": "chi",
        "host": "hall",
        "amount": 50_000,
    },
    "Freeze": {"id": "c4", "type": "freeze", "player": "chi", "reason": "Suspected collusion"},
    "Require approvals": {
        "id": "c5",
        "type": "policy",
        "policy": {"approval_over": {"VND": 10**7}},
    },
}

PROFILES: dict[str, Any] = {"Set a name": {"name": "Nguyễn Văn An"}, "Erase it": {"name": None}}

TABLE_EVENTS: dict[str, Any] = {
    "A reported round of Chắn": {
        "events": [
            {"seq": 1, "type": "open", "game": "chan", "stake": 1_000},
            {"seq": 2, "type": "join", "player": "linh"},
            {"seq": 3, "type": "join", "player": "binh", "buy_in": 50_000},
            {"seq": 4, "type": "deal"},
            {"seq": 5, "type": "u", "player": "linh", "cuoc": _CUOC},
            {"seq": 6, "type": "xuong", "player": "linh", "cuoc": _CUOC},
            {"seq": 7, "type": "round_result"},
        ]
    },
    "Keeping score at Capsa": {
        "events": [
            {"seq": 1, "type": "open", "game": "capsa", "stake": 1, "score_only": True},
            {"seq": 2, "type": "join", "player": "linh"},
            {"seq": 3, "type": "join", "player": "binh"},
            {"seq": 4, "type": "showdown", "hands": _PLACES},
        ]
    },
}

MANY_TABLES: dict[str, Any] = {
    "Opening two tables": {
        "tables": [
            {"table": "t2", "events": [{"seq": 1, "type": "open", "game": "chan", "stake": 500}]},
            {"table": "t3", "events": [{"seq": 1, "type": "open", "game": "capsa", "stake": 50}]},
        ]
    }
}

SCORES: dict[str, dict[str, Any]] = {
    "chan": {"A call, and the truth": {"called": _CUOC, "cuoc": _CUOC}},
    "capsa": {"By places": {"hands": _PLACES}},
}
