"""Fifth-edition stat blocks as text, in the 2014 and 2024 layouts: plain, pasted from a PDF, or in Markdown."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from hitmath.errors import HitmathError
from hitmath.readers.block import ABILITIES, Block, at
from hitmath.readers.entries import opening, split_entries, unwrap
from hitmath.readers.fields import read_fields
from hitmath.readers.markup import unmark

_SIZE = "(?:tiny|small|medium|large|huge|gargantuan)"
_KIND = re.compile(rf"(?:legendary )?{_SIZE}(?: (?:or|to) (?:{_SIZE}|smaller|larger))?,? ([a-z][a-z ]*)", re.IGNORECASE)
_AC = re.compile(r"(?:armou?r class|ac)\b[:.]?(?: ?\d|$| equal)", re.IGNORECASE)
_HP = re.compile(r"(?:hit points|hp)\b[:.]?(?: ?\d|$| equal| half)", re.IGNORECASE)
_DEFENSES = r"(?:Damage|Condition) (?:Resistances?|Immunit(?:y|ies)|Vulnerabilit(?:y|ies)|Threshold)"
_LABELS = (
    rf"{_DEFENSES}|Armou?r Class|AC|Hit Points|HP|Initiative|Speed|Saving Throws?|Saves|Skills|Senses|Languages?|Gear"
    r"|Resistances|Immunities|Vulnerabilities|Challenge(?: Rating)?|CR|Proficiency(?: Bonus)?"
)
_LABEL = re.compile(
    rf"({_LABELS}|(?-i:Resist(?:ance|ant|s)?|Immun(?:e|ity)|Vulnerab(?:le|ility)|Weakness(?:es)?|Damage [A-Z]\w+)"
    r"|STR|MOD|Perception|Stealth|Habitat|Treasure|Environment|Source|XP)\b[:.]? ?",
    re.IGNORECASE,
)
_NEXT_LABEL = re.compile(rf"(?<!Damage)(?<!Condition) (?=(?:{_LABELS})\b:? [^(])")
_STRAY_DEFENSES = re.compile(rf"{_DEFENSES}\b(?!\.)")
_SECTION = re.compile(
    r"((?:bonus|legendary|mythic|lair|villain) actions?|traits|actions|reactions|regional effects|description):?",
    re.IGNORECASE,
)
_SCORE = r"([+-]?\d{1,2})(?: ?\([+-]? ?\d{1,2}\))?"
_SCORE_ROW = re.compile(r"\b" + r"\w* ".join(ABILITIES) + r"\w*" + rf" {_SCORE}" * 6, re.IGNORECASE)
_SCORE_CELL = re.compile(
    rf"\b(s ?tr|d ?ex|c ?on|i ?nt|w ?is|c ?ha)[a-z]*:? (?=\d){_SCORE}(?: [+-]?\d+ ([+-]?\d+)\b)?", re.IGNORECASE
)
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w -][^\n]*\n|\n){1,200}?---\n")
_NEAR = 4


def read(text: str) -> Iterator[Block]:
    if (front := _FRONT_MATTER.match(text)) and re.match(r"---\n\s*[\w-]+:", text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    numbered = [(number, line) for number, line in enumerate(unmark(text).split("\n"), 1) if line]
    lines = [line for _, line in numbered]
    starts = [_start(lines, index) for index, line in enumerate(lines) if _AC.match(line) and _opens(lines, index)]
    for start, end in pairwise([*dict.fromkeys(starts), len(lines)]):
        place = f"Line {numbered[start][0]}"
        with at(place):
            block = _block(lines[start:end], place)
        yield block


def _opens(lines: Sequence[str], index: int) -> bool:
    """Whether a line that starts with an AC is a creature's, and not part of a wrapped sentence."""
    after_kind = index > 0 and _KIND.match(lines[index - 1])
    near = lines[max(0, index - 2) : index + _NEAR + 1]
    return bool(after_kind or any(map(_HP.match, near)) or (index < 2 and _NEXT_LABEL.search(lines[index])))


def _start(lines: Sequence[str], index: int) -> int:
    """The name is above the size and type, if those are given, and else above the first labelled line."""
    above = range(index - 1, max(-1, index - _NEAR - 1), -1)
    if kinds := [row for row in above if row and _KIND.match(lines[row])]:
        return kinds[0] - 1
    return next((row for row in above if not _LABEL.match(lines[row])), 0 if index < _NEAR else index)


def _block(lines: Sequence[str], place: str) -> Block:
    name, rating = ("", "") if _AC.match(lines[0]) or _HP.match(lines[0]) else _title(lines[0])
    lines = lines[bool(name) :]
    kind = _KIND.match(lines[0])
    header, body = _header(lines[bool(kind) :])
    record: list[tuple[str, object]] = [("name", name), ("type", kind and kind[1]), *header, ("cr", rating)]
    record = [pair for pair in record if pair[0].lower() != "str"]
    record += _abilities(" ".join(lines[: len(lines) - len(body)]))
    for section, text in _sections(body):
        record.append((section, text[0] if _STRAY_DEFENSES.match(section) else [*map(list, split_entries(text))]))
    block = read_fields(record, place)
    if not any(_HP.match(label) for label, _ in header):
        raise HitmathError(f"{name or 'The stat block'} has no Hit Points line. Is all of it here?")
    return block


def _title(line: str) -> tuple[str, str]:
    """Some publishers put the challenge rating beside the name."""
    line = re.sub(r"(?i)^(?:title|name): ", "", line)
    match = re.search(r" \(?(?:CR|challenge) ([\d/]+)\)?$", line, re.IGNORECASE)
    return (line[: match.start()], match[1]) if match else (line, "")


def _header(lines: Sequence[str]) -> tuple[list[tuple[str, str]], Sequence[str]]:
    """The labelled lines, each with the lines that it wraps onto, and then what follows them."""
    fields: list[tuple[str, list[str]]] = [("", [])]
    end = len(lines)
    for index, line in enumerate(lines):
        label, entry = _LABEL.match(line), opening(line)
        closed = fields[-1][0].lower().startswith(("cr", "challenge", "proficiency")) and any(fields[-1][1])
        if _SECTION.fullmatch(line) or (entry and _is_trait(entry.name, line)):
            end = index
            break
        if label:
            parts = [_LABEL.split(part, maxsplit=1) for part in _NEXT_LABEL.split(line)]
            fields += [(part[1], [part[2]]) for part in parts if len(part) == 3]
        elif closed and len(fields) > _NEAR and not line.startswith("("):
            end = index
            break
        else:
            fields[-1][1].append(line)
    return [(label, unwrap(text)) for label, text in fields], lines[end:]


def _is_trait(name: str, line: str) -> bool:
    """`Speed Burst. It can...` is one. `Speed 30 ft.` and `Languages: Common` are not."""
    label = _LABEL.match(name)
    ends_name = line[len(name) :].startswith(". ") or not label
    is_field = label and (not name[label.end() :][:1].isupper() or "," in name)
    return bool(ends_name and not is_field and line[len(name) + 1 :] and name[0].isupper() and " ft" not in name)


def _abilities(header: str) -> Iterator[tuple[str, object]]:
    if row := _SCORE_ROW.search(header):
        yield from zip(ABILITIES, row.groups(), strict=True)
        return
    for name, score, save in _SCORE_CELL.findall(header):
        yield name, score
        yield f"{name} save", save


def _sections(lines: Sequence[str]) -> list[tuple[str, list[str]]]:
    sections: list[tuple[str, list[str]]] = [("traits", [])]
    for line in lines:
        if heading := _SECTION.fullmatch(line):
            sections.append((heading[1], []))
        elif stray := _STRAY_DEFENSES.match(line):  # A PDF's columns can come out of order.
            sections.insert(0, (stray[0], [line[stray.end() :].lstrip(": ")]))
        else:
            sections[-1][1].append(line)
    return sections
