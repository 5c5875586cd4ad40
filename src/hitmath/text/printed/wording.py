"""What every translator needs: plain text to read, and safe notes to write."""

import re
from collections.abc import Iterable

from hitmath.errors import printable
from hitmath.model.defense import Defense

_DIE = r"\d{0,9}d\d{1,9}"
DICE = rf"{_DIE} (?:~?[-+]~?(?:{_DIE}|\d{{1,9}}\b(?!~?\(\d{{0,9}}d))){{0,6}}"
"""Dice with their modifiers, for use inside a `pattern`."""
COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}

_NOTE_LENGTH = 160
_ENTITIES = {"amp": "&", "nbsp": " ", "mdash": "-", "ndash": "-", "shy": ""}
_CHARACTERS = str.maketrans(
    dict.fromkeys("−‐‑‒–—―", "-")
    | dict.fromkeys("’‘", "'")
    | dict.fromkeys("*_\ufeff\u200b", " ")
    | {"\xad": ""}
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
    text = text.translate(_CHARACTERS)
    if "&" in text:
        text = re.sub(r"&(amp|nbsp|shy|[mn]dash);?", lambda entity: _ENTITIES[entity[1]], text)
    if "<" in text:
        text = re.sub(r"</?[a-z]{1,6} ?/?>", lambda tag: "\n" if "br" in tag[0] else " ", text)
    text = re.sub(r"(?i)\bcold(?:-|-forged )?iron\b", "cold iron", text)
    lines = (" ".join(line.split()).lstrip(">#• ").removeprefix("- ") for line in text.splitlines())
    return [line for line in lines if line]


def split_outside(text: str, separator: str) -> list[str]:
    """The pieces between matches of `separator` that no parenthesis encloses."""
    pieces, start, depth = [], 0, 0
    for found in re.finditer(rf"[()]|{separator}", text, re.IGNORECASE):
        if found[0] in ("(", ")"):
            depth = depth + 1 if found[0] == "(" else max(depth - 1, 0)
        elif not depth:
            pieces.append(text[start : found.start()])
            start = found.end()
    return [piece.strip() for piece in (*pieces, text[start:]) if piece.strip()]


def excerpt(text: str) -> str:
    """Printed words, fit to stand inside a note's quotes."""
    text = " ".join(printable(text).split()).strip(" ,;.")
    text = re.sub('["“”]', "'", text)
    return text if len(text) <= _NOTE_LENGTH else f"{text[:_NOTE_LENGTH]}.."


def unread(text: str, quoted: str = "") -> Defense:
    """Printed words that were not understood, or a sentence about them and then the words."""
    return Defense("unread", name=f"{excerpt(text)}: '{excerpt(quoted)}'." if quoted else f"{excerpt(text)}.")


def without_quotes(notes: str) -> str:
    """Notes, alone or within notation, less the words that `unread` quoted."""
    return re.sub(r""": '[^"]*'(?=\.(?:"|$))""", "", notes)


def assumed(sentence: str) -> Defense:
    return Defense("assumed", name=sentence)
