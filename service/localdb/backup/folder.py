"""What a backup's folder holds.

    ledger                  whose backup it is
    chain-TIME/             one cluster's history. A restored or upgraded cluster begins another
        base-TIME/          a base backup, named for when it was finished
        wal/                the write-ahead log, and a checksum of each finished segment
        acknowledged        how far the log was acknowledged; named `behind` once the ledger has
                            gone on without this chain
        chan-ledger.json    the cluster's state

Only a chain with an `acknowledged` file claims to be complete, so no lost file can make it look so.
"""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self

import msgspec

from service.localdb.backup import wal
from service.localdb.files import rename_durably, sync, write_durably

_TIME = "%Y%m%dT%H%M%S.%fZ"


def _name(kind: str, time: datetime) -> str:
    return f"{kind}-{time:{_TIME}}"


def _time_of(path: Path) -> datetime:
    return datetime.strptime(path.name.partition("-")[2], _TIME).replace(tzinfo=UTC)


def _listed(folder: Path, kind: str) -> list[Path]:
    return sorted(folder.glob(f"{kind}-{'[0-9]' * 8}T{'[0-9]' * 6}.{'[0-9]' * 6}Z"))


def _next(folder: Path, kind: str) -> Path:
    """Named for the time, but after all the others even if the clock has been set back."""
    earliest = [_time_of(path) + timedelta(microseconds=1) for path in _listed(folder, kind)]
    return folder / _name(kind, max([datetime.now(UTC), *earliest]))


class _WalRange(msgspec.Struct):
    start: str = msgspec.field(name="Start-LSN")
    end: str = msgspec.field(name="End-LSN")


class _Manifest(msgspec.Struct):
    ranges: tuple[_WalRange] = msgspec.field(name="WAL-Ranges")


@dataclass(frozen=True)
class Base:
    path: Path

    @property
    def finished_at(self) -> datetime:
        return _time_of(self.path)

    def log_needed(self) -> tuple[int, int]:
        """The part of the log that was written while its files were being copied."""
        manifest = msgspec.json.decode((self.path / "backup_manifest").read_bytes(), type=_Manifest)
        [needed] = manifest.ranges
        return wal.position(needed.start), wal.position(needed.end)


@dataclass(frozen=True)
class Chain:
    path: Path

    @property
    def wal(self) -> Path:
        return self.path / "wal"

    @property
    def acknowledged(self) -> Path:
        return self.path / "acknowledged"

    @property
    def behind(self) -> Path:
        return self.path / "behind"

    @property
    def unfinished_base(self) -> Path:
        return self.path / "unfinished"

    @property
    def bases(self) -> list[Base]:
        """Oldest first."""
        return [Base(path) for path in _listed(self.path, "base")]

    def finish_base(self) -> Base:
        base = Base(_next(self.path, "base"))
        rename_durably(self.unfinished_base, base.path)
        return base

    def mark_behind(self) -> None:
        """This needs no free space. It raises `FileNotFoundError` if the chain is not there."""
        if not self.behind.exists():
            rename_durably(self.acknowledged, self.behind)


@dataclass(frozen=True)
class Folder:
    path: Path

    @classmethod
    def of(cls, chain: Chain) -> Self:
        return cls(chain.path.parent)

    @property
    def lock(self) -> Path:
        """Held while a cluster streams its log here."""
        return self.path / "lock"

    @property
    def ledger(self) -> str | None:
        try:
            return (self.path / "ledger").read_text(errors="replace")
        except FileNotFoundError:
            return None

    @property
    def is_unused(self) -> bool:
        harmless = {"lost+found", "ledger.tmp", self.lock.name}
        return not self.path.exists() or {path.name for path in self.path.iterdir()} <= harmless

    @property
    def chains(self) -> list[Chain]:
        """Oldest first."""
        return [Chain(path) for path in _listed(self.path, "chain")]

    def begin_chain(self, ledger: str, timeline: int) -> Chain:
        self.path.chmod(0o700)
        write_durably(self.path / "ledger", ledger.encode())
        for earlier in self.chains:
            with suppress(FileNotFoundError):
                earlier.mark_behind()
        chain = Chain(_next(self.path, "chain"))
        for folder in (chain.path, chain.wal):
            folder.mkdir(mode=0o700)
        write_durably(chain.acknowledged, wal.Mark(timeline).encode())
        sync(self.path)
        return chain

    def prune(self, days: int) -> None:
        """Delete what is older than `days`, but never the newest base backup or its log."""
        oldest = datetime.now(UTC) - timedelta(days=days)
        *earlier, current = chains = self.chains
        if not current.bases:
            return
        for chain, successor in zip(earlier, chains[1:], strict=True):
            if _time_of(successor.path) < oldest or not chain.bases:
                _delete(chain.path)
        for base in current.bases[:-1]:
            if base.finished_at < oldest:
                _delete(base.path)
        with suppress(OSError, msgspec.DecodeError):  # a damaged base backup goes in its time
            start, _ = current.bases[0].log_needed()
            wal.delete_before(current.wal, start)


def _delete(folder: Path) -> None:
    """It loses its name first, so that a crash cannot leave a half that looks whole."""
    doomed = folder.with_name("expired")
    shutil.rmtree(doomed, ignore_errors=True)
    rename_durably(folder, doomed)
    shutil.rmtree(doomed)
