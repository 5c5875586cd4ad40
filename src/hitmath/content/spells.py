"""The SRDs' spells, by name."""

import re
from functools import cache
from os.path import dirname, join

from msgspec import Struct

from hitmath.content.names import Names, key

EDITIONS = ("srd-5.1", "srd-5.2")
_COLUMNS = 9
_INVENTOR = re.compile(r"^\s*\w+['’]s\s+")


class Form(Struct, frozen=True):
    """One way to cast a spell. `turn` is notation, with the blanks that `content.casts` fills in."""

    targets: str
    """An area such as `sphere 20`, or a count and its growth by the slot: `3+1`."""
    options: tuple[str, ...]
    turn: str
    again: str
    """What it takes to use it again while the spell lasts, such as `bonus action`."""
    marks: frozenset[str]
    """`aside`: not for a caster to pick unasked. `weapon`: a weapon attack. `fleeting`: over once it is cast.

    `any`: it takes any number of targets, though it has no area. `moves`: used again, it goes to a new target.
    `both`: its casting takes the bonus action too. `carried`: its area goes with its caster, to whoever is left.
    """

    @property
    def is_note(self) -> bool:
        return self.turn.startswith(("unread", "assumed"))


class Spell(Struct, frozen=True):
    name: str
    edition: str
    level: int
    time: str
    lasts: str
    """Such as `concentration, 1 minute`. Empty if it is instantaneous."""
    forms: tuple[Form, ...]
    longer: tuple[tuple[int, str], ...] = ()
    """What it lasts instead, from each of these slot levels up. A row has `1 hour; 3: 8 hours`."""

    def lasts_at(self, level: int) -> str:
        return next((lasts for start, lasts in reversed(self.longer) if start <= level), self.lasts)

    @property
    def options(self) -> list[str]:
        return [option for form in self.forms for option in form.options]

    @property
    def is_played(self) -> bool:
        """Whether it changes any number."""
        return any(form.turn and not form.is_note for form in self.forms)

    @property
    def is_unread(self) -> bool:
        """Whether it could change a number, and is not played."""
        return not self.is_played and self.forms[0].turn.startswith("unread")


@cache
def _rows(edition: str) -> dict[str, list[str]]:
    path = join(dirname(__file__), "data", f"spells-{edition.removeprefix('srd-')}.txt")
    with open(path, encoding="utf-8") as file:
        _, *lines = file.read().splitlines()
    rows: dict[str, list[str]] = {}
    for line in lines:
        rows.setdefault(key(line.partition(" | ")[0]), []).append(line)
    return rows


def lookup(name: str, edition: str | None) -> Spell | None:
    """The spell of this full name. The SRDs leave out a name's inventor, as in `Melf's acid arrow`."""
    if edition not in EDITIONS:
        return None
    rows = _rows(edition)
    found = rows.get(key(name)) or rows.get(key(_INVENTOR.sub("", name)))
    return _spell(found, edition) if found else None


def _spell(lines: list[str], edition: str) -> Spell:
    rows = [[cell.strip() for cell in line.split("|")] + [""] * _COLUMNS for line in lines]
    name, level, time, durations = rows[0][:4]
    lasts, *others = durations.split("; ")
    longer = [(int(start), own) for start, _, own in [other.partition(": ") for other in others]]
    forms = [Form(row[4], tuple(row[5].split()), row[6], row[7], frozenset(row[8].split())) for row in rows]
    return Spell(name, edition, int(level), time, lasts, tuple(forms), tuple(longer))


def in_any_edition(name: str, first: str | None) -> Spell | None:
    return next((spell for edition in (first, *EDITIONS) if (spell := lookup(name, edition))), None)


def every(edition: str | None) -> list[Spell]:
    return [_spell(lines, edition) for lines in _rows(edition).values()] if edition in EDITIONS else []


def nearest(name: str, edition: str | None) -> list[str]:
    """What a name that is no spell's may have meant."""
    return [near.lower() for near in Names(spell.name for spell in every(edition)).nearest(name)]
