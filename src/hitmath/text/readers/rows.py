"""Splits text into rows of plain cells, whether tabs, pipes, a drawn grid or runs of spaces mark the columns."""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from hitmath.text.readers.markup import unmark
from hitmath.text.readers.values import tidy

_BORDER = re.compile(r"\+[-=:]{3}[-=:+]*+\s*+$")
_RULE = re.compile(r" *+-{3,}+(?: ++-{3,}+){1,30} *+")
_PIPE = re.compile(r"(?<!\\)\|")
_LINK = re.compile(r"\[\[[^\[\]|\n]{0,300}\|")
_SPACED = re.compile(r"\S++(?: \S++)*+")
_MARKED = re.compile(r"[*_<#>\[\\`•]|^\s*- ")
_SUPERSCRIPT = re.compile(r"\^\w{1,3}\^|<sup>[^<>]{0,9}</sup>")


class SheetRow(NamedTuple):
    number: int
    cells: list[str]
    columns: list[int]
    """Where each cell is: its index, or where spaces align the cells, its first character's."""
    spaced: bool
    level: int = 0
    """Of a Markdown heading."""

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))


def read_rows(text: str) -> list[SheetRow]:
    """Those that have any text."""
    rows = []
    ruled: list[int] = []
    for number, line in _logical_lines(text):
        if isinstance(line, list):
            row = SheetRow(number, list(map(_plain, line)), list(range(len(line))), spaced=False)
        elif _RULE.fullmatch(line):  # One stands above a table and one below, with a dash for each character.
            starts = [dashes.start() for dashes in re.finditer("-+", line)]
            ruled = [] if starts == ruled else starts
            continue
        else:
            level = len(line) - len(line.lstrip("#"))
            ruled = [] if level else ruled
            starts = _starts(line, ruled)
            cells = [_plain(line[start:end]) for start, end in pairwise([*starts, len(line)])]
            row = SheetRow(number, cells, starts, True, level)
        if row.text.strip("-=: "):
            rows.append(row)
    return rows


def _starts(line: str, ruled: list[int]) -> list[int]:
    """A cell starts after two spaces, or after one where the cell before it fills its column."""
    starts = [cell.start() for cell in _SPACED.finditer(line)]
    if len(starts) < len(ruled):
        return sorted({*starts, *(at for at in ruled if 0 < at < len(line) and line[at - 1] == " " != line[at])})
    return starts


def _logical_lines(text: str) -> Iterator[tuple[int, str | list[str]]]:
    """A line, or its cells if it has separators. The lines between two borders of a grid are one row."""
    grid: list[list[str]] | None = None
    for number, line in enumerate([*text.split("\n"), ""], 1):
        line = line.lstrip("> ") if line.startswith(">") else line
        piped = line.lstrip().startswith("|")
        cells = _PIPE.split(_LINK.sub("[[", line.strip()[1:].removesuffix("|"))) if piped else []
        if grid is not None and piped:
            grid.append(cells)
            continue
        if grid:
            yield number - len(grid), [" ".join(parts) for parts in zip_longest(*grid, fillvalue="")]
        grid = [] if _BORDER.match(line) else None
        if grid is None and line.strip():
            yield number, cells or (line.rstrip().split("\t") if "\t" in line else line)


def _plain(cell: str) -> str:
    cell = _SUPERSCRIPT.sub("", cell)
    return (unmark(cell) if _MARKED.search(cell) else tidy(cell)).strip()
