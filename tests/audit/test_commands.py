"""The four commands, as an operator runs them."""

import os
import stat

from tests.audit.history import contents, find, forged
from tests.rig import run_command


def test_a_ledger_goes_out_to_a_file_and_back_into_a_new_database(original, postgres, tmp_path):
    path, checkpoint = tmp_path / "sổ cái.jsonl", "{}:{}".format(*original.checkpoint)
    assert original.database.command("export", path).stdout.startswith("Exported ")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (original.export, 0o600)

    unused = tmp_path / "no database"
    checked = run_command("verify", "--file", path, "--checkpoint", checkpoint, data_dir=unused)
    assert (checked.returncode, checked.stderr, unused.exists()) == (0, "", False)
    assert f"3 refused transfers.\nCheckpoint: {checkpoint}\n" in checked.stdout

    new = postgres.database(migrated=False)
    piped = original.database.command("export", "-").stdout
    imported = new.command("import", "-", "--complete", stdin=piped, zone="Asia/Jakarta")
    assert "set CHAN_LEDGER_ZONE=Asia/Ho_Chi_Minh" in imported.stdout
    assert contents(new) == contents(original.database)


def test_verify_exits_1_until_a_rebuild_mends_the_balance(ledger):
    ledger.sql("update balances set wallet = 1 where entry = 2")
    failed = ledger.command("verify")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "'Bình', currency 'VND', entry 2: wallet is 1, and should be 300000" in failed.stderr
    assert ledger.command("rebuild", zone="Asia/Jakarta").stdout.startswith("Rebuilt ")
    assert ledger.sql("select time_zone from journal_head")[0][0] == "Asia/Jakarta"
    assert ledger.command("verify").returncode == 0


def test_a_round_that_would_be_ruled_otherwise_is_listed_and_is_no_failure(original):
    def swap_hands(links):
        hands = find(links, table="bàn-1", seq=7)["record"]["events"][0]["hands"]
        hands["Ân"], hands["Bình"] = hands["Bình"], hands["Ân"]

    done = run_command("verify", "--file", "-", stdin=forged(original.export, swap_hands).decode())
    assert done.returncode == 0
    assert "Today's rules give a different result in 1 place" in done.stdout
    assert "table 'bàn-1', round 2, seq 7 (showdown): ruling.postings[0]" in done.stdout


def test_a_mistake_gets_its_cause_and_its_cure(original, database, tmp_path):
    utf16, pipe = tmp_path / "utf16.jsonl", tmp_path / "pipe"
    utf16.write_bytes(original.export.decode().encode("utf-16"))
    os.mkfifo(pipe)
    for arguments, status, said in [
        (("verify", "--checkpoint", "12"), 2, "the entry's number, a colon, and the 64 hex digits"),
        (("import", utf16), 1, "line 1: character 1 is not UTF-8; save the file as UTF-8\nNothing"),
        (("export", tmp_path / "no" / "file"), 1, "No such file or directory"),
        (("export", pipe), 1, "is not a plain file"),
    ]:
        done = database.command(*arguments)
        assert (done.returncode, said in done.stderr) == (status, True), done.stderr
