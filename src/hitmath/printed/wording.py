"""What every translator needs: plain text to read, and safe notes to write."""

import re
from collections.abc import Iterable

from hitmath.errors import printable
from hitmath.model.defense import Defense

_NOTE_LENGTH = 160
_CHARACTERS = str.maketrans(
    dict.fromkeys("−‐‑‒–—―", "-")
    | dict.fromkeys("’‘", "'")
    | dict.fromkeys("*_\ufeff\u200b", " ")
    | {"×": "x", "İ": "I", "ı": "i", "ſ": "s", "\u212a": "K"}  # These letters match ASCII when case is ignored.
)


def pattern(verbose: str) -> re.Pattern[str]:
    """A verbose, caseless pattern in which `~` stands for one space."""
    return re.compile(verbose.replace("~", r"\ "), re.VERBOSE | re.IGNORECASE | re.ASCII)


def one_of(phrases: Iterable[str]) -> str:
    """A group that matches the longest of these phrases."""
    return f"(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True)))})"


def plain_lines(text: str) -> list[str]:
    """Lines without markup, each with single spaces."""
    text = text.translate(_CHARACTERS).replace("&amp;", "&").replace("&nbsp;", " ")
    if "<" in text:
        text = re.sub(r"</?[a-z]{1,6} ?/?>", lambda tag: "\n" if "br" in tag[0] else " ", text)
    lines = (" ".join(line.split()).lstrip(">#• ").removeprefix("- ") for line in text.splitlines())
    return [line for line in lines if line]


def excerpt(text: str) -> str:
    """Printed words, fit to stand inside a note's quotes."""
    text = printable(text).strip(" ,;.").translate({ord(mark): "'" for mark in '"“”'})
    return text if len(text) <= _NOTE_LENGTH else f"{text[:_NOTE_LENGTH]}..."


def unread(text: str) -> Defense:
    return Defense("unread", name=f"{excerpt(text)}.".replace("....", "..."))


def assumed(sentence: str) -> Defense:
    return Defense("assumed", name=sentence)
