"""Finds 3.5 and Pathfinder stat blocks in text, each with its name and its description."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise, takewhile

from hitmath import limits
from hitmath.text.readers.block import Block, Entry, attempt
from hitmath.text.readers.clutter import check_clutter
from hitmath.text.readers.lists_3e import ABILITY, SECTION, opens_list, read_list, start_of, with_headings_apart
from hitmath.text.readers.rows import SheetRow, read_rows
from hitmath.text.readers.stats_3e import read_stats
from hitmath.text.readers.tables_3e import StatTable, opens_table

Found = tuple[int, int, StatTable | None]
"""A block's first row, its row of Hit Dice or AC, and its table if it is one."""

_LONGEST_TITLE = 80
_MOST_TABLES = 6


def read(text: str) -> Iterator[Block]:
    check_clutter(text)
    rows = list(with_headings_apart(read_rows(text)))
    found = [*_find(rows), (len(rows), len(rows), None)]
    for index, (start, anchor, table) in enumerate(found[:-1]):
        if table:
            yield from _columns(table, rows, start, anchor, _after(rows, found[index : index + _MOST_TABLES]))
        else:
            end = min(found[index + 1][0], anchor + limits.BLOCK_LINES)
            name, kind, fields, prose = read_list([rows[start], *_section(rows[start], rows[start + 1 : end])])
            yield _block(rows[start], name, kind, fields, list(_entries(prose)))


def _after(rows: Sequence[SheetRow], found: Sequence[Found]) -> Sequence[SheetRow]:
    """The text under a table. Tables that stand one under another share it."""
    for (_, anchor, table), (start, _, _) in pairwise(found):
        if not table or start > anchor + table.length:
            return rows[anchor + table.length : min(start, anchor + limits.BLOCK_LINES)] if table else []
        if rows[start : start + 1] and rows[start].level:
            break
    return []


def _find(rows: Sequence[SheetRow]) -> Iterator[Found]:
    floor = 0
    for index in range(len(rows)):
        if index < floor:
            continue
        if opens_table(rows, index):
            table = StatTable(rows[index : index + limits.BLOCK_LINES])
            start = index - table.heads(rows[max(floor, index - 4) : index])[1]
            yield (start - 1 if start > floor and _is_title(rows[start - 1]) else start), index, table
            floor = index + table.length
        elif opens_list(rows, index):
            yield start_of(rows, floor - 1, index), index, None
            floor = index + 1


def _columns(
    table: StatTable, rows: Sequence[SheetRow], start: int, anchor: int, after: Sequence[SheetRow]
) -> Iterator[Block]:
    heads, taken = table.heads(rows[start:anchor])
    above = rows[max(0, start - limits.BLOCK_LINES) : start]
    titles = [rows[start]] if start < anchor - taken else (row for row in reversed(above) if row.level)
    title = next(filter(_is_title, titles), None)
    description = list(_entries(row.text for row in _section(title, after)))
    columns = table.columns()
    printed = [" ".join(field.text for field in fields).lower() for fields in columns]
    for (name, kind), fields, own in zip(heads, columns, printed, strict=True):
        # An ability that only another column lists is that creature's.
        its = [one for one in description if _lists(own, one) or not any(_lists(other, one) for other in printed)]
        yield _block(rows[start], name or (title.text if title else ""), kind, fields, its)


def _lists(column: str, ability: Entry) -> bool:
    return ability.name.partition("(")[0].strip().lower() in column


def _block(first: SheetRow, name: str, kind: str, fields: list[Entry], description: list[Entry]) -> Block:
    place = f"Line {first.number}"
    block = attempt(place, name, partial(read_stats, name, kind, fields, description))
    block.place = place
    return block


def _is_title(row: SheetRow) -> bool:
    """It is not a sentence, nor the heading of a part of some creature's description."""
    text = row.text
    sentence = not row.level and (text.endswith((".", ":")) or text[0].islower() or len(text) > _LONGEST_TITLE)
    return not (sentence or ABILITY.match(text) or text.lower() in ("combat", "skills", "feats"))


def _section(title: SheetRow | None, rows: Sequence[SheetRow]) -> Iterable[SheetRow]:
    """In a chapter, a creature's text ends at the next title of its own rank."""
    level = title.level if title else 0
    return takewhile(lambda row: not (0 < row.level <= level and _is_title(row) and not SECTION.match(row.text)), rows)


def _entries(lines: Iterable[str]) -> Iterator[Entry]:
    """Each special ability under its name. Any text before the first has none."""
    found: list[tuple[str, list[str]]] = [("", [])]
    for line in lines:
        if ability := ABILITY.match(line):
            found.append((ability[1], [ability[2]]))
        else:
            found[-1][1].append(line)
    return (Entry(name, " ".join(text).strip()) for name, text in found if name or text)
