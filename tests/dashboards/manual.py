import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def queries():
    """The manual's SQL, by its title."""
    [block] = re.findall(r"(?s)```sql\n(.*?)```", (ROOT / "docs/feed.md").read_text("utf-8"))
    return dict(re.findall(r"(?s)-- (.*?)\n(.*?);", block))
