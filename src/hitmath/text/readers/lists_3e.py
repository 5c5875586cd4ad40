"""The Pathfinder layout, which late 3.5 books use too: a title with a CR, then lines that open with a label."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from hitmath.text.printed.wording import pattern
from hitmath.text.readers.block import Entry
from hitmath.text.readers.rows import SheetRow
from hitmath.text.readers.stats_3e import KIND

ABILITY = re.compile(r"([A-Z][^.:()]{1,50}\((?:Ex|Su|Sp|Ps)\b[^()]{0,12}\))[:.]? ?(.*)")
"""A special ability's name, and the start of its text."""

_TITLE = pattern(
    r"(?P<name>.{1,200}?)[~,-]+\(?CR:?~?(?P<cr>\d[\d/⁄]{0,4}|-+)(?:~?/~?MR~\d+)?\)?(?:[~,;]+\(?XP:?~[\d,]+\)?)?$"
)
_ARMOR = re.compile(r"(?:Defenses? )?AC:? -?\d")
_LABEL = re.compile(
    r"""(AC|hp|HP|CR|XP|Init|Senses|Aura|Speed|Spd|Melee|Ranged|Space|Special\ Attacks?|Atk\ Options
    |Special\ Actions|Spell\ Resistance|Abilities|Base\ Atk|Feats|Skills|Languages|SQ|Special\ Qualities
    |(?:Combat\ |Other\ )?Gear|Possessions|Environment|Organization|Treasure|Source
    |DR|SR|Immune|Resist|Weakness(?:es)?|Defensive\ Abilities)\b:?\ ?
    |(?=(Fort|Str)(?:itude)?:?\ )|(?=((?:\w+\ )?Spell[\w-]*))""",
    re.VERBOSE,
)
_RENAMED = {"Fort": "Saves", "Str": "Abilities", "Atk Options": "Special Attacks", "Special Actions": "Special Attacks"}
SECTION = pattern(r"(?:(?P<stats>defenses?|offense|statistics)|tactics|ecology|special~abilities|description):?$")
_HEADING_IN_LINE = re.compile(r"\b(DEFENSES?|OFFENSE|STATISTICS|TACTICS|ECOLOGY|SPECIAL ABILITIES)\b")
_RUN_ON = re.compile(
    r"""(?<![(,:])(?<!Saves)(?<!Abilities)\ (?=(?:Special\ Attacks|SQ|Melee|Ranged|Feats|Skills)\b|Space\ \d
    |(?:hp|Speed|AC)\ \d+(?:,|\ \(|\ ft)|Fort\ [-+]\d+,\ Ref|Str\ [\d-]+,\ Dex
    |Spell-Like\ Abilities\ \(|Spells\ (?:Known|Prepared)\ \()""",
    re.VERBOSE,
)
_DEFENSES = ("hp", "HP", "Saves", "DR", "SR", "Immune", "Resist", "Weakness", "Weaknesses", "Defensive Abilities")
_OPEN_END = pattern(r"(?:[,;(/+-]|\b(?:and|or|plus|to))$")
_HEAD = 12
"""The most lines that stand before a block's AC."""


def with_headings_apart(rows: list[SheetRow]) -> Iterator[SheetRow]:
    """Text from a PDF may run a block's sections together."""
    for row in rows:
        pieces = [piece for piece in map(str.strip, _HEADING_IN_LINE.split(row.text)) if piece]
        if len(pieces) > 1 and not row.level:
            yield from (SheetRow(row.number, [piece], [0], spaced=True) for piece in pieces)
        else:
            yield row


def opens_list(rows: Sequence[SheetRow], index: int) -> bool:
    """An AC in a note on tactics may start a line too, but has no line of hit points or saves near it."""
    if not _ARMOR.match(line := rows[index].text):
        return False
    near = [piece for row in rows[max(0, index - 2) : index + 8] for piece in _RUN_ON.split(row.text)]
    hit_points = any(re.match(r"(?i)hp:? \d", piece) for piece in near)
    saves = any(re.match(r"(?:Saves:? )?Fort(?:itude)?\b", piece) for piece in near)
    return (hit_points or saves) if "touch" in line.lower() else (hit_points and saves)


def start_of(rows: Sequence[SheetRow], floor: int, anchor: int) -> int:
    """The row of the block's name: the one with its CR, else the one above its other opening lines."""
    near = range(anchor - 1, max(floor, anchor - _HEAD - 1), -1)
    if (titled := next((index for index in near if _TITLE.match(rows[index].text)), None)) is not None:
        return titled
    kinds = (index for index in near if KIND.match(rows[index].text))
    kind = next(kinds, next((index for index in near if rows[index].text.startswith("Init")), anchor))
    named = (i for i in near if i < kind and not _LABEL.match(rows[i].text) and not SECTION.match(rows[i].text))
    return next(named, kind)


def read_list(rows: Sequence[SheetRow]) -> tuple[str, str, list[Entry], list[str]]:
    """Its name, its line of size and type, its labelled values and its lines of prose."""
    lines = _with_whole_asides([row.text for row in rows[:_HEAD]]) + [row.text for row in rows[_HEAD:]]
    head = takewhile(lambda line: not _ARMOR.match(line), lines[:_HEAD])
    kind = next((line for line in reversed(list(head)) if KIND.match(line) and not _TITLE.match(line)), "")
    name, fields = "", []
    if titled := _TITLE.match(lines[0]):
        name, fields = titled["name"], [Entry("CR", titled["cr"])]
    elif not (lines[0] == kind or _LABEL.match(lines[0]) or SECTION.match(lines[0])):
        name = lines[0]
    prose: list[str] = []
    wraps = False
    for line, is_stat in _sections([line for line in lines[bool(name) :] if line != kind]):
        if is_stat and (label := _LABEL.match(line)) and not (wraps and fields[-1].text.endswith(",")):
            printed = label[label.lastindex or 0]
            fields.append(Entry(_RENAMED.get(printed, printed), line[label.end() :]))
            wraps = True
        elif wraps := is_stat and wraps and bool(joint := _joint(fields[-1], line)):
            fields[-1] = Entry(fields[-1].name, fields[-1].text + joint + line)
        else:
            prose.append(line)
    return name, kind, fields, prose


def _with_whole_asides(lines: list[str]) -> list[str]:
    """A narrow column may break a line in or before its subtypes."""
    whole: list[str] = []
    for line in lines:
        if whole and (line[0] == "(" or (whole[-1].count("(") > whole[-1].count(")") and not _LABEL.match(line))):
            whole[-1] += f" {line}"
        else:
            whole.append(line)
    return whole


def _sections(lines: list[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is among the statistics. Prose may start with any word."""
    is_stat, headed = True, any(line.lower().startswith("statistics") for line in lines if SECTION.match(line))
    for line in lines:
        if section := SECTION.match(line):
            is_stat = bool(section["stats"])
        elif (is_stat or (not headed and re.match(r"Str:? [\d-]+, Dex", line))) and not ABILITY.match(line):
            is_stat = True
            yield from ((piece, True) for piece in _RUN_ON.split(line))
        else:
            is_stat = False
            yield line, False


def _joint(field: Entry, line: str) -> str:
    """What joins a line to the value before it, if it is more of that value."""
    text = field.text
    if not text or not line[0].isupper() or _OPEN_END.search(text[-9:]) or text.count("(") > text.count(")"):
        return " "
    return "; " if field.name in _DEFENSES else ""
