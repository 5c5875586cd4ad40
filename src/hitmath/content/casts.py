"""Writes one casting of a spell in the notation.

A spell's turn has blanks. `<8+1>` is 8, and 1 more for each step: a slot level above its own, or a cantrip's upgrade.
`<3+1/2>` grows every second step, and `<1,2,2,3>` has a value for each. The others are filled in by `_Blanks.fill`.
"""

import re

from msgspec import Struct

from hitmath.content.spells import Form, Spell
from hitmath.errors import HitmathError, listed
from hitmath.model.areas import targets_in
from hitmath.model.attack import JOINED, MOVES, write_targets
from hitmath.model.effect import active
from hitmath.text.notation.scanner import split_outside

HIGHEST = 9
_UPGRADES = (5, 11, 17)
_BLANK = re.compile(r"<([^<>]+)>")
_SCALES = re.compile(r"<\d")
_GROWTH = re.compile(r"(\d+)(?:\+(\d+)(?:/(\d+))?)?")
_TIMINGS = {"bonus action": "bonus action", "reaction": "as a reaction", "free action": "free action"}
_NUMERALS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_DICE = re.compile(r"(\d+x )?\d+d\d")
_SEVERAL = re.compile(r"(?:<[^<>]+>|\d+)x ")
_SAVE = re.compile(r"DC \d+ \w+( half)?")
_NO_DICE = re.compile(r" \+ 0d\d+ \w+")


class Cast(Struct, frozen=True, kw_only=True):
    """A spell, and all that its caster decides or supplies."""

    spell: Spell
    level: int
    dc: int | None = None
    to_hit: str | None = None
    """The whole clause."""
    modifier: int | None = None
    caster_level: int | None = None
    option: str = ""
    again: bool = False
    """It is used again, on a turn after the one that cast it."""
    targets: int | None = None
    timing: str = ""
    """In place of its own."""
    if_needed: bool = False
    """A spell that moves is cast only if its caster cannot move it to the target."""
    has_newcomers: bool = False
    """Others may later enter its area, as they do at the table."""

    @property
    def reuse(self) -> str:
        """What it takes to use it again, if it can be."""
        form = self.form
        takes_newcomers = self.has_newcomers and self.is_kept_up and " " in form.targets and not form.is_note
        return form.again or ("free action" if takes_newcomers else "")

    @property
    def reusable_forms(self) -> list[Form]:
        return [form for form in self.spell.forms if form.again] or ([self.form] if self.reuse else [])

    @property
    def is_kept_up(self) -> bool:
        """Whether its caster goes on concentrating on it."""
        return "concentration" in self.lasts and "fleeting" not in self.form.marks

    @property
    def moves(self) -> bool:
        return "moves" in self.form.marks and (self.again or self.if_needed)

    @property
    def form(self) -> Form:
        forms = [form for form in self.spell.forms if self.option in ("", *form.options)]
        return next((form for form in forms if form.again and self.again), forms[0])

    @property
    def steps(self) -> int:
        if self.spell.level:
            return self.level - self.spell.level
        return sum([(self.caster_level or 1) >= upgrade for upgrade in _UPGRADES])

    @property
    def lasts(self) -> str:
        return self.spell.lasts_at(self.level)

    @property
    def state(self) -> str:
        """What its caster has while it lasts. A numeral keeps the slot, for when it is used again."""
        name = active(self.spell.name)
        is_raised = self.steps and any(_SCALES.search(form.turn) for form in self.reusable_forms)
        return f"{name} {_NUMERALS[self.level]}" if is_raised else name


def lines(cast: Cast) -> list[list[str]]:
    """The clauses of each line, but for the price."""
    spell, form = cast.spell, cast.form
    if cast.again and not cast.reuse:
        raise HitmathError(f"{spell.name} cannot be used again like that. Leave out again, and cast it anew.")
    written = [[clause.strip() for clause in split_outside(line, ",")] for line in split_outside(filled(cast), ";")]
    if not form.turn or form.is_note:
        note = written[0][0] or f'assumed "{spell.name} changes no number here."'
        written = [[_lasting(cast), "self", note]]
    elif not cast.if_needed and _needs_remembering(cast, written):
        written.append([_lasting(cast), "self"])
    targets, is_capped = cast.targets or targets_of(cast), _is_capped(form)
    for place, line in enumerate(written):
        if "weapon" not in form.marks:
            line.append(f"level {cast.level}")
        if "weapon" not in form.marks and _simply_lands(line):
            line.append("hazard")
        if place:
            line.append("likewise")
        is_aimed = len(written) > 1 and line[0].endswith("to hit")
        if "self" not in line and not is_aimed and (targets > 1 or is_capped):
            line.append(write_targets(targets, is_capped))
    written[0] += _opening(cast)
    return written


def filled(cast: Cast) -> str:
    blanks = _Blanks(cast)
    turn = _NO_DICE.sub("", _BLANK.sub(lambda blank: blanks.fill(blank[1]), cast.form.turn))
    if blanks.missing:
        example = ", ".join((cast.spell.name.lower(), *blanks.missing.values()))
        raise HitmathError(
            f'{cast.spell.name} needs {listed(blanks.missing)}. Write, for example, "{example}", '
            f'or name a caster that knows it: "NAME: {cast.spell.name.lower()}".'
        )
    return turn


def targets_of(cast: Cast) -> int:
    shape, _, feet = cast.form.targets.partition(" ")
    return targets_in(shape, int(feet)) if feet else _grown(shape or "1", cast.steps)


def _is_capped(form: Form) -> bool:
    """An area takes all who are in it, and each dart or beam may have a target of its own."""
    return " " not in form.targets and "any" not in form.marks and not _SEVERAL.match(form.turn)


def _simply_lands(line: list[str]) -> bool:
    """Damage with no roll and no save is no attack, so neither Hex nor Uncanny Dodge bears on it."""
    is_rolled = any(clause.endswith("to hit") or _SAVE.fullmatch(clause) for clause in line)
    return not is_rolled and JOINED not in line and "hazard" not in line and any(map(_DICE.match, line))


def _needs_remembering(cast: Cast, written: list[list[str]]) -> bool:
    """Whether the caster needs an effect: to use the spell again, or to concentrate on."""
    if cast.again:
        return False
    is_held = any("(concentration" in clause for line in written for clause in line)
    return (cast.is_kept_up and not is_held) or bool(cast.reusable_forms)


def _lasting(cast: Cast) -> str:
    return f'always "{cast.state}" {_duration(cast.lasts or "until your next turn")}'


def _opening(cast: Cast) -> list[str]:
    spell, form = cast.spell, cast.form
    clauses = [cast.timing or _TIMINGS.get(cast.reuse if cast.again else spell.time, ""), MOVES * cast.moves]
    if "both" in form.marks and not cast.again and not cast.timing:
        clauses.append("with bonus action")
    if cast.again and not form.again and f"always {spell.name.lower()} " in form.turn:
        clauses.append(f"unless {spell.name.lower()}")
    if cast.again:
        clauses.append(f"if {cast.state}")
    elif form.again and not cast.moves:
        clauses.append(f"assumed \"This casts {spell.name}. To use it on a later turn, add 'again'.\"")
    if not cast.option and len(spell.options) > 1:
        others = [option for option in spell.options if option != form.options[0]]
        clauses.append(f'assumed "{spell.name} is cast as {form.options[0]}. For another, add {listed(others, "or")}."')
    if spell.time[0].isdigit():
        clauses.append(f'assumed "The {spell.time} of casting {spell.name} are taken to be over."')
    if cast.caster_level is None and not spell.level and _SCALES.search(form.turn):
        clauses.append("assumed \"The caster is taken to be below level 5. If not, add 'caster level 5' or more.\"")
    return list(filter(None, clauses))


def _duration(*limits: str) -> str:
    """Days are longer than any fight, and so go uncounted."""
    kept = [one for one in ", ".join(limits).split(", ") if one and one != "until ended" and "day" not in one]
    return f"({', '.join(kept)})" if kept else ""


def _grown(written: str, steps: int) -> int:
    if not (growth := _GROWTH.fullmatch(written)):
        return int(written.split(",")[: steps + 1][-1])
    return int(growth[1]) + int(growth[2] or 0) * (steps // int(growth[3] or 1))


class _Blanks:
    def __init__(self, cast: Cast) -> None:
        self.cast = cast
        self.missing: dict[str, str] = {}
        """Each number that was not given, and how to give it."""

    def fill(self, blank: str) -> str:
        cast = self.cast
        match blank.split(", "):
            case ["dc"]:
                return f"DC {self._given(cast.dc, 'its save DC', 'DC 15')}"
            case ["melee" | "ranged"]:
                return f"{self._given(cast.to_hit, 'its attack bonus', '+7 to hit')}, {blank}"
            case ["modifier"]:
                return f"{self._modifier():+}" if self._modifier() else ""
            case ["check"]:
                unknown = ', assumed "The caster\'s modifier is taken as +0."'
                dc = f" DC {cast.dc}" if cast.dc else ""
                return f"+0{dc}{unknown}" if cast.modifier is None else f"{cast.modifier:+}{dc}"
            case ["bursts"]:
                return f"!cap{self._modifier()}" if self._modifier() > 0 else ""
            case ["option"]:
                return cast.option or cast.form.options[0]
            case ["lasts", "con ends"]:
                return _duration(cast.lasts, f"{self.fill('dc')} con ends")
            case ["lasts", *more]:
                return _duration(cast.lasts, *more)
        return str(_grown(blank, cast.steps))

    def _modifier(self) -> int:
        return int(self._given(self.cast.modifier, "its caster's ability modifier", "modifier 4"))

    def _given(self, value: int | str | None, what: str, example: str) -> int | str:
        if value is None:
            self.missing[what] = example
        return value or 0
