"""What commands show to the person who runs them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from rich.console import Console
from rich.progress import Progress


def progress_bar() -> Progress:
    """On standard error, and only if that is a terminal."""
    return Progress(
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )


@contextmanager
def watched(file: BinaryIO, doing: str) -> Iterator[BinaryIO]:
    """The same file, with a bar that shows how much of it has been read."""
    if not sys.stderr.isatty() or file.isatty():
        yield file
        return
    with progress_bar() as progress:
        if file.seekable():
            yield progress.wrap_file(file, os.fstat(file.fileno()).st_size, description=doing)
        else:
            progress.add_task(doing, total=None)
            yield file


def printable(text: str) -> str:
    """A message may quote a file, whose control characters must not drive the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
