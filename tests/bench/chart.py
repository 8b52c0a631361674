"""The throughput chart. It has no background, and colours that show on light and dark ones."""

from html import escape

from tests.bench.figures import number
from tests.bench.servers import LEDGER, PEERS

WIDTH, LABELS, LONGEST_BAR = 720, 120, 480
LINE, BAR, GAP = 24, 16, 14
INK, OURS, THEIRS = "#737d8c", "#d9480f", "#8c96a3"


def rates(figures):
    """For each kind of work that a peer did too, each server's rate."""
    groups = {}
    for figure in figures:
        if figure.beside in PEERS and figure.unit.endswith("/s"):
            unit = "requests/s" if figure.unit == "/s" else figure.unit
            group = groups.setdefault(f"{figure.what} ({unit})", {LEDGER: figure.value})
            group[figure.beside] = figure.theirs
    return groups


def svg(groups):
    """Each group has a scale of its own, from zero."""
    shapes, y = [], 0
    for title, group in groups.items():
        y += LINE
        shapes.append(f'<text y="{y - 6}" font-weight="600">{escape(title)}</text>')
        for name, rate in group.items():
            length = round(LONGEST_BAR * rate / max(group.values()))
            colour = OURS if name == LEDGER else THEIRS
            shapes += [
                f'<text x="{LABELS - 10}" y="{y + 17}" text-anchor="end">{name}</text>',
                f'<rect x="{LABELS}" y="{y + 4}" width="{length}" height="{BAR}" rx="2" '
                f'fill="{colour}"/>',
                f'<text x="{LABELS + length + 8}" y="{y + 17}">{number(rate)}</text>',
            ]
            y += LINE
        y += GAP
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y}" width="{WIDTH}" '
        f'role="img" font-family="system-ui, sans-serif" font-size="14" fill="{INK}">'
    )
    title = "<title>Throughput of chan-ledger and its peers. Longer is faster.</title>"
    return "\n".join([head, title, *shapes, "</svg>", ""])
