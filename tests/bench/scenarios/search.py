"""Finding a player among a million."""

from statistics import median
from time import perf_counter

from domain.text import fold
from tests.bench.figures import Figure, at_most
from tests.bench.usage import cpu_seconds
from tests.client import Client

PLAYERS = 1_000_000
TIMES = 15

# Repeated, so that a few are as common as they are in Vietnam.
FAMILY = "Nguyễn " * 8 + "Trần Trần Lê Lê Phạm Hoàng Phan Vũ Đặng Bùi Đỗ Hồ"
MIDDLE = "Văn Văn Văn Thị Thị Thị Thị Minh Đức Ngọc Hữu"
GIVEN = (
    "An Anh Bình Chi Cường Dung Dũng Giang Hà Hải Hạnh Hiếu Hoa Hùng Hương Khánh Lan Linh Long Mai "
    "Nam Nga Phong Phương Quân Sơn Tâm Thảo Thu Trang Tuấn"
)
SEARCHES = {
    "one letter": "n",
    "the start of every id": "p",
    "one id": "p654321",
    "the commonest word": "nguyen",
    "a whole name": "Nguyễn Thị Hương",
    "three letters": "n t h",
    "two common words that no name has together": "nguyen le",
    "the two commonest such words": "van thi",
}


def search(lab):
    """`GET /v1/players?q=` among a million named players."""
    with lab.ledger() as ledger, Client(ledger.url, ledger.key) as api:
        _fill(ledger.database)
        for title, text in SEARCHES.items():
            api.read("/v1/players", q=text)
            cpu_s, times = _cpu_s(lab, ledger), []
            for _ in range(TIMES):
                started = perf_counter()
                api.read("/v1/players", q=text)
                times.append(perf_counter() - started)
            cpu_ms = (_cpu_s(lab, ledger) - cpu_s) / TIMES * 1_000
            yield Figure(f"Search for {title}", median(times) * 1_000, "ms", at_most(50))
            yield Figure(f"Search for {title}, CPU", cpu_ms, "ms")


def _cpu_s(lab, ledger):
    return lab.postgres_cpu_s() + sum(cpu_seconds(ledger.process.pid).values())


def _fill(database):
    """In SQL, since a million requests would take minutes. Search reads no other tables."""

    def names(spell):
        lists = [spell(words).split() for words in (FAMILY, MIDDLE, GIVEN)]
        return ", ".join(f"(array{words})[n % {len(words)} + 1]" for words in lists)

    everyone = f"from generate_series(1, {PLAYERS}) n, concat('p', n) id"
    database.sql(
        f"insert into players select id, 'VND' {everyone}",
        f"insert into player_words select id, id, true, 0, '' {everyone}",
        f"insert into names select id, concat_ws(' ', {names(str)}) {everyone}",
        f"""insert into name_words
            select word, id, ' ' || array_to_string(array_remove(words, word), ' ')
            from (select id, array[{names(fold)}, id] as words {everyone}) named,
            unnest(words) word""",
        "vacuum analyze",
    )
