"""Reading a JSON Lines file, however it was saved."""

import io
import unicodedata
from collections.abc import Iterator
from typing import BinaryIO

LONGEST_LINE = 4 * 2**20


class BadLine(Exception):
    def __init__(self, number: int, cause: str) -> None:
        super().__init__(f"line {number}: {cause}")
        self.number = number


def read_lines(file: BinaryIO, longest: int = LONGEST_LINE) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, in NFC, with the number that an editor shows beside it."""
    # Bad bytes are let through as surrogates, so that the lines before them are still read.
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape")
    try:
        for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), start=1):
            if len(line) > longest and not line.endswith("\n"):
                cause = f"it is over {longest:,} characters long; write one JSON object a line"
                raise BadLine(number, cause)
            try:
                line.encode()
            except UnicodeEncodeError as error:
                cause = f"character {error.start + 1} is not UTF-8; save the file as UTF-8"
                raise BadLine(number, cause) from None
            if content := line.strip():
                yield number, unicodedata.normalize("NFC", content)
    finally:
        if not file.closed:
            text.detach()  # or it would close the caller's file
