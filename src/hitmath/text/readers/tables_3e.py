"""The 3.5 layout: a table of labelled rows, with a creature in each column."""

import re
from collections.abc import Sequence
from itertools import takewhile

from hitmath import limits
from hitmath.errors import LimitError
from hitmath.text.printed.wording import pattern
from hitmath.text.readers.block import Entry
from hitmath.text.readers.rows import SheetRow
from hitmath.text.readers.stats_3e import ASIDE, KIND, SIZE, field_of, key_of

_OTHER_LABELS = (
    *("speed", "baseattackgrapple", "baseattack", "spacereach", "facereach", "feats", "epicfeats", "damage"),
    *ASIDE,
)
_LABEL = re.compile(r"([A-Z][A-Za-z/ ]{1,24}?) ?: ?(.*)")
_HIT_POINTS = pattern(r"\d~?hp\b")
_NAME_AND_KIND = pattern(
    rf"""(?P<name>.*)(?<![^~]) (?P<kind>{SIZE}~(?:aberration|animal|construct|dragon|elemental|fey|giant|ooze|outsider
    |(?:monstrous~)?humanoid|(?:magical~)?beast|plant|undead|vermin|shapechanger)~?(?:\([^()]*\))?)"""
)
_LONGEST_WRAP = 12
"""Lines that one value may take."""
_LONGEST_HEAD = 300


def opens_table(rows: Sequence[SheetRow], index: int) -> bool:
    """Prose and other tables speak of Hit Dice too, but give no hit points, or no AC under them."""
    if not rows[index].text[:8].lower().startswith("hit dice") or not _labelled(rows[index])[0]:
        return False
    under = ((field_of(_labelled(row)[0]), row) for row in rows[index + 1 : index + _LONGEST_WRAP])
    near = takewhile(lambda pair: pair[0] != "hit dice", under)
    armor = any(field == "ac" and re.search(r"\d", row.text) for field, row in near)
    return armor or any(_HIT_POINTS.search(row.text) for row in rows[index : index + 2])


def _is_known(label: str) -> bool:
    return bool(field_of(label)) or key_of(label) in _OTHER_LABELS


def _is_indented(row: SheetRow) -> bool:
    """It starts past the column of labels."""
    return row.columns[0] > 8


def _labelled(row: SheetRow) -> tuple[str, SheetRow]:
    """Its label if it has one, and the row without it."""
    first = row.cells[0]
    if _is_indented(row):
        return "", row
    if found := _LABEL.fullmatch(first):
        return found[1], row._replace(cells=[found[2], *row.cells[1:]])
    if (
        first[:1].isupper()
        and first[-1].isalpha()
        and _is_known(first)
        and (row.level or len(row.cells) > 1 or " " in first)
    ):
        return first, row._replace(cells=["", *row.cells[1:]])
    return "", row


class StatTable:
    """The table whose Hit Dice row is the first of these rows."""

    def __init__(self, rows: Sequence[SheetRow]) -> None:
        self.fields: list[tuple[str, SheetRow]] = []
        self.length = _length(rows)
        for row in rows[: self.length]:
            label, rest = _labelled(row)
            if not label and not self.fields[-1][1].spaced and row.cells[0]:  # A line break inside a cell.
                label, last = self.fields.pop()
                first, *others = [row.text] if row.spaced else row.cells
                cells = [*last.cells[:-1], f"{last.cells[-1]} {first}", *others]
                rest = last._replace(cells=cells, columns=list(range(len(cells))))
            self.fields.append((label, rest))
        self.first = self.fields[0][1]
        filled = [(place, cell) for place, cell in zip(self.first.columns, self.first.cells, strict=True) if cell]
        several = sum(bool(_HIT_POINTS.search(cell)) for _, cell in filled) > 1 or not self.first.spaced
        self.places = [place for place, _ in filled] if several and filled else [0]
        if len(self.places) > limits.TABLE_COLUMNS:
            raise LimitError(f"The table has too many columns. The limit is {limits.TABLE_COLUMNS}.")

    def cells(self, row: SheetRow, shared: bool = True) -> list[str]:
        """One for each creature. A lone cell spans the table, unless the row has empty cells for the others."""
        count = len(self.places)
        filled = [(place, cell) for place, cell in zip(row.columns, row.cells, strict=True) if cell]
        if count == 1 or (shared and len(filled) == 1 and len(row.cells) <= 2 and row.cells[-1]):
            return [row.text] * count
        if len(filled) == count:
            return [cell for _, cell in filled]
        cells = [""] * count
        for place, cell in filled:
            column = min(range(count), key=lambda index: abs(self.places[index] - place))
            cells[column] = f"{cells[column]} {cell}".strip()
        return cells

    def columns(self) -> list[list[Entry]]:
        columns: list[list[Entry]] = [[] for _ in self.places]
        for label, row in self.fields:
            for column, cell in zip(columns, self.cells(row, shared=bool(label)), strict=True):
                column.append(Entry(label, cell) if label else Entry(column[-1].name, f"{column.pop().text} {cell}"))
        return columns

    def heads(self, above: Sequence[SheetRow]) -> tuple[list[tuple[str, str]], int]:
        """Each creature's name if its column has one, and its size and type. Also how many rows these take."""
        texts = [""] * len(self.places)
        taken = 0
        for row in reversed(above[-4:]):
            label, rest = _labelled(row)
            row = rest if key_of(label) in ("sizetype", "sizeandtype", "type", "name") else row
            in_table = len(row.cells) > 1 or _is_indented(row)
            if row.level or not (in_table or (not taken and KIND.match(row.text))) or (label and row is not rest):
                break
            texts = [
                f"{cell} {text}".strip() for cell, text in zip(self.cells(row, not row.spaced), texts, strict=True)
            ]
            taken += 1
        return [_name_and_kind(re.sub(r"[][]", "", text[:_LONGEST_HEAD])) for text in texts], taken


def _length(rows: Sequence[SheetRow]) -> int:
    """To its last known label, and the lines that this one's value wraps onto."""
    seen: set[str] = set()
    end = 0
    for index, row in enumerate(rows):
        label = _labelled(row)[0]
        known = _is_known(label)
        again = key_of(label) in seen and (index > end or field_of(label) == "hit dice" or "challengerating" in seen)
        if index - end > _LONGEST_WRAP or again or (row.level and not known):
            break
        if known:
            seen.add(key_of(label))
        if known or (index == end and _goes_on(rows[index - 1], row)):
            end = index + 1
        elif len(seen) > 1 and "challengerating" in seen and not label and len(row.text) > 60:
            break
    return end


def _goes_on(last: SheetRow, row: SheetRow) -> bool:
    """The next table's head may follow this one's last row."""
    if not _labelled(last)[1].text or last.text.endswith(","):
        return True
    return row.spaced and row.number == last.number + 1 and (_is_indented(row) or not row.text[0].isupper())


def _name_and_kind(text: str) -> tuple[str, str]:
    if found := _NAME_AND_KIND.fullmatch(text):
        return found["name"].strip(" ,"), found["kind"]
    return ("", text) if KIND.match(text) else (text, "")
