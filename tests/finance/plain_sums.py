"""What every read should say, worked out the slow and obvious way from the postings."""

from collections import Counter

ACCOUNTS = ["wallet", "stack", "pot", "fees", "cashier", "adjustments"]
ACCOUNTS += ["held", "promotions", "opening", "funds"]
REASONS_IN = {
    "deposits": ["deposit"],
    "withdrawals": ["withdrawal"],
    "won": ["win"],
    "lost": ["loss"],
    "pot": ["pot_in", "pot_refund", "pot_award", "pot_return"],
    "fees": ["fee"],
    "adjustments": ["adjustment"],
    "bonuses": ["bonus"],
    "carried_over": ["opening"],
    "sent": ["sent"],
}
OF_A_ROUND = ["win", "loss", "fee", "pot_in", "pot_refund", "pot_award"]


def postings(entries, **wanted):
    """Each with its entry's fields, where every field named has one of the values given."""
    lines = [entry | posting for entry in entries for posting in entry["postings"]]
    return [line for line in lines if all(line.get(k) in v for k, v in wanted.items())]


def total(entries, **wanted):
    return sum(line["amount"] for line in postings(entries, **wanted))


def balance(entries, player):
    wallet, in_play = (total(entries, player=[player], account=[a]) for a in ("wallet", "stack"))
    return {"wallet": wallet, "in_play": in_play, "total": wallet + in_play}


def trial_balance(entries):
    return {account: total(entries, account=[account]) for account in ACCOUNTS}


def statement(before, during, player):
    running, lines = total(before, player=[player]), []
    for line in postings(during, player=[player]):
        running += line["amount"]
        lines.append((line["entry"], line["account"], line["reason"], line["amount"], running))
    return lines


def figures(before, during, players):
    return {
        "opening": total(before, player=players),
        **{name: total(during, player=players, reason=of) for name, of in REASONS_IN.items()},
        "closing": total(before + during, player=players),
        "opening_in_play": total(before, player=players, account=["stack"]),
        "closing_in_play": total(before + during, player=players, account=["stack"]),
    }


def fees(entries, day_of):
    taken = Counter()
    for line in postings(entries, account=["fees"]):
        taken[day_of(line), line["game"], line["fee_bps"]] += line["amount"]
    return dict(taken)


def net(entries, player, games):
    """A reversed round counts for nothing, even if its pot money had come back another way."""
    gone = {(e["table"], e["round"]) for e in entries if e["type"] == "reversal" and "round" in e}
    standing = [e for e in entries if (e.get("table"), e.get("round")) not in gone]
    return total(standing, player=[player], reason=OF_A_ROUND, game=games)


def play(rounds, player):
    """Rounds, wins and points, from the tables' own records of the rounds that still stand."""
    counted = {"rounds": 0, "wins": 0, "points": 0}
    for played in rounds:
        if played["reversed"] or played["outcome"] in ("void", "deleted"):
            continue
        if player not in played["net"]:
            continue
        if played["outcome"] == "scored":
            points = played["points"][player]
            won = points == max(played["points"].values()) > 0
        else:
            each = played["points"] if played["outcome"] == "win" else -played["points"]
            claimed = player == played["claimant"]
            points = each * (len(played["net"]) - 1) if claimed else -each
            won = claimed and played["outcome"] == "win"
        counted["rounds"] += 1
        counted["wins"] += won
        counted["points"] += points
    return counted
