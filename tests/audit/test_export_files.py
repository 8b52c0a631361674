"""The export as a file: how it is written, how it may be saved, and the script that checks it."""

import re
import stat
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from service.audit.files import replacing
from service.audit.links import AuditError
from tests.audit.history import contents, find, forged, import_into, verify_export

PAGE = Path(__file__).parents[2] / "docs" / "proof.md"

SAVED = {
    "byte-order mark": lambda data: b"\xef\xbb\xbf" + data,
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b" \n\n"),
    "no last newline": lambda data: data.rstrip(),
    "decomposed accents": lambda data: unicodedata.normalize("NFD", data.decode()).encode(),
}


def without_line(data, number):
    lines = data.splitlines(keepends=True)
    del lines[number - 1]
    return b"".join(lines)


SPOILT = {
    "empty": (lambda data: b"", "line 1: this is not an export's header"),
    "no header": (lambda data: without_line(data, 1), "line 1: this is not an export's header"),
    "some other JSON": (lambda data: b'{"version": 1}', "line 1: this is not an export's header"),
    "a later format": (
        lambda data: data.replace(b":3,", b":4,", 1),
        "line 1: .*version 4.*upgrade",
    ),
    "an unknown zone": (
        lambda data: data.replace(b"Asia/", b"../", 1),
        "line 1: .* not a time zone",
    ),
    "cut in a line": (lambda data: data[:200], "line 2: .* edited or truncated"),
    "cut after a line": (lambda data: without_line(data, 0), r"line \d+: .* no trailer"),
    "an unsealed line lost": (lambda data: without_line(data, 11), r"line \d+: the trailer counts"),
    "a line lost": (lambda data: without_line(data, 4), "line 4: .* seq 3 should come here"),
    "two exports": (lambda data: data + data, r"line \d+: it comes after the trailer"),
    "reformatted": (lambda data: data.replace(b'":', b'": '), "line 2: .* edited"),
    "nested too deeply": (lambda data: data.replace(b'd":{', b'd":' + b"[" * 10**5), "line 2: "),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_an_export_reads_the_same_however_an_editor_saved_it(original, save):
    assert save(original.export) != original.export
    assert verify_export(save(original.export)).checkpoint == original.checkpoint


def test_an_export_that_windows_saved_imports_byte_for_byte(original, database):
    data = original.export
    for save in reversed(SAVED.values()):
        data = save(data)
    import_into(database, data)
    assert contents(database) == contents(original.database)


@pytest.mark.parametrize(("spoil", "named"), SPOILT.values(), ids=SPOILT)
def test_a_spoilt_export_is_refused_by_line_and_cause(original, spoil, named):
    with pytest.raises(AuditError, match=f"^{named}"):
        verify_export(spoil(original.export))


def test_a_file_is_private_and_takes_its_name_only_once_whole(tmp_path):
    path = tmp_path / "ledger.jsonl"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [(left, left.read_bytes()) for left in tmp_path.iterdir()] == [(path, b"old")]
    with replacing(path) as file:
        file.write(b"new")
        assert path.read_bytes() == b"old"
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", 0o600)


def test_the_manuals_script_checks_an_export_with_the_standard_library_alone(original, tmp_path):
    [script] = re.findall(r"(?s)```python\n(.*?)```", PAGE.read_text())

    def check(data):
        (path := tmp_path / "ledger.jsonl").write_bytes(data)
        checkpoint = "{}:{}".format(*original.checkpoint)
        command = [sys.executable, "-I", "-S", "-c", script, path, checkpoint]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.returncode, (done.stdout + done.stderr).strip()

    data = original.export
    recomputed = forged(data, lambda links: find(links, entry=1)["record"].update(posted_by="x"))
    assert check(data) == (0, "The log is as it was at the checkpoint.")
    assert check(data.replace("mất".encode(), b"mat")) == (
        1,
        "line 7: the record does not match its hash",
    )
    assert check(without_line(data, 0)) == (1, "the file is cut short")
    assert "this entry seals are not here" in check(without_line(without_line(data, 10), 10))[1]
    assert check(recomputed) == (1, "the log does not contain the checkpoint")
