"""The write-ahead log's files, and the checksums that show whether they are all there.

PostgreSQL takes a damaged or missing part of its log for the log's end, and recovers to there
without complaint. So the backup keeps its own record of every byte that was acknowledged.
"""

import os
import struct
import zlib
from pathlib import Path
from typing import NamedTuple, Self

SEGMENT_BYTES = 16 * 1024 * 1024
PARTIAL = ".partial"
CHECKSUM = ".checksum"

_SEGMENTS = "[0-9A-F]" * 24
_SEGMENTS_A_GROUP = 2**32 // SEGMENT_BYTES
_MARK = struct.Struct(">IQI")


class Mark(NamedTuple):
    """A position in the log, and the CRC-32 of the bytes before it in the same segment."""

    timeline: int
    position: int = 0
    checksum: int = 0

    @property
    def segment(self) -> int:
        """The number of the segment that holds the last byte before the position."""
        return (self.position - 1) // SEGMENT_BYTES

    @property
    def length(self) -> int:
        """How many bytes of that segment the checksum covers."""
        return self.position - self.segment * SEGMENT_BYTES

    @property
    def name(self) -> str:
        return segment_name(self.timeline, self.segment)

    def encode(self) -> bytes:
        fields = _MARK.pack(*self)
        return fields + zlib.crc32(fields).to_bytes(4)

    @classmethod
    def read(cls, file: Path) -> Self | None:
        """None if the file is missing or damaged."""
        try:
            content = file.read_bytes()
            mark = cls(*_MARK.unpack_from(content))
        except (FileNotFoundError, struct.error):
            return None
        return mark if mark.encode() == content else None

    def matches(self, folder: Path) -> bool:
        """Whether the segment in `folder` has the bytes that were marked."""
        try:
            return zlib.crc32(read(folder, self.name, 0, self.length)) == self.checksum
        except (FileNotFoundError, EOFError):
            return False


def position(lsn: str) -> int:
    high, low = lsn.split("/")
    return int(high, 16) << 32 | int(low, 16)


def segment_name(timeline: int, segment: int) -> str:
    return "".join(f"{part:08X}" for part in (timeline, *divmod(segment, _SEGMENTS_A_GROUP)))


def segment_of(file: Path) -> int:
    return int(file.name[8:16], 16) * _SEGMENTS_A_GROUP + int(file.name[16:24], 16)


def segment_files(folder: Path) -> list[Path]:
    return sorted([*folder.glob(_SEGMENTS), *folder.glob(_SEGMENTS + PARTIAL)])


def latest_timeline(folder: Path) -> int:
    return int(segment_files(folder)[-1].name[:8], 16)


def read(folder: Path, name: str, start: int, end: int) -> bytes:
    """Raises `EOFError` if the file is too short. pg_receivewal may be renaming it meanwhile."""
    try:
        descriptor = os.open(f"{folder}/{name}{PARTIAL}", os.O_RDONLY)
    except FileNotFoundError:
        descriptor = os.open(f"{folder}/{name}", os.O_RDONLY)
    try:
        content = os.pread(descriptor, end - start, start)
    finally:
        os.close(descriptor)
    if len(content) < end - start:
        raise EOFError(f"{name} has been cut short")
    return content


def delete_before(folder: Path, start: int) -> None:
    for file in folder.glob(f"{_SEGMENTS}*"):
        if segment_of(file) < start // SEGMENT_BYTES:
            file.unlink()
