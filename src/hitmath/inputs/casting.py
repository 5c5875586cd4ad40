"""Reads a spell by name with its clauses, and has its caster supply the rest."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from msgspec.structs import replace

from hitmath.content import casts, spells
from hitmath.content.boons import improved
from hitmath.content.casts import HIGHEST, Cast
from hitmath.content.names import choices, key
from hitmath.content.spells import Spell
from hitmath.errors import HitmathError, NotationError, listed, quote, suggest
from hitmath.model.attack import Turn
from hitmath.model.creature import Casting, Creature
from hitmath.model.words import TIMINGS
from hitmath.rules.editions import Ruleset
from hitmath.rules.sheet import sheet_for
from hitmath.rules.status import FRESH
from hitmath.text.notation.attack import parse_turn
from hitmath.text.notation.scanner import split_outside

_NUMBERS = {
    "dc": re.compile(r"dc ?([0-9]{1,6})"),
    "level": re.compile(r"(?:level|slot) ([0-9]{1,6})"),
    "caster_level": re.compile(r"caster level ([0-9]{1,6})"),
    "modifier": re.compile(r"modifier ([+-]?[0-9]{1,6})"),
    "targets": re.compile(r"([1-9][0-9]{0,5}) targets?"),
}
_BONUS = re.compile(r"([+-][0-9]{1,6}) damage")
_PRICE = re.compile(r"at will|[0-9]+ uses?|recharge .*|costs .*")
_DC_OVER_BONUS = 8
_POOL, _TWICE = " hp in all", "twice"


def spell_named(name: str, caster: Creature, rules: Ruleset) -> Spell | None:
    """One of the rules' edition. A caster brings its own spells from the other."""
    if re.search(r"\d", name):
        return None
    found = spells.lookup(name, rules.bestiary)
    other = None if found or not caster.casting else spells.in_any_edition(name, caster.source)
    return other if other and ways_to_cast(other, caster) else found


def ways_to_cast(spell: Spell, caster: Creature) -> list[tuple[Casting, list[str]]]:
    """Each casting that has the spell, with the spell's own clauses there."""
    return [
        (casting, [clause for clause in split_outside(clauses, ",") if clause.strip()])
        for casting in caster.casting
        for name, clauses in casting.spells.items()
        if key(name) == key(spell.name) or ("'" in name and spells.lookup(name, spell.edition) == spell)
    ]


def action_in_place_of(spell: Spell, casting: Casting, caster: Creature) -> str:
    """The name of the action that is this way to cast it, if one is."""
    texts = [casting.as_action(name) for name in casting.spells if key(name) == key(spell.name)]
    return next((name for name, text in caster.actions.items() if text in texts), "")


def name_of_cast(spell: Spell, asked: Sequence[str], caster: Creature) -> str:
    """What its uses go by."""
    fields, _ = _read(spell, asked)
    casting, _ = _way(spell, caster, fields.get("level"), fields.get("timing"))
    return action_in_place_of(spell, casting, caster) or spell.name


def slots_of(caster: Creature, rules: Ruleset) -> list[int]:
    """The levels of which it has any."""
    pools = sheet_for(rules, caster.defenses).guard(FRESH).pools
    return [level for level in range(1, HIGHEST + 1) if pools.get(f"slot {level}", (0,))[0]]


def cast_turn(
    spell: Spell,
    asked: Sequence[str],
    caster: Creature,
    rules: Ruleset,
    dialect: str | None = None,
    typed_in: Sequence[str] | None = None,
    states: Collection[str] | None = None,
) -> Turn:
    """`asked` are the user's clauses. `typed_in` are those of an action that is this spell, and so takes no slot.

    `states` are the caster's effects, if it is in a fight.
    """
    fields, others = _read(spell, asked)
    casting, own = _way(spell, caster, fields.get("level"), fields.get("timing"))
    own_fields, own_others = _read(spell, own if typed_in is None else typed_in)
    if any(_PRICE.fullmatch(clause.lower()) for clause in others):
        kinds = {_kind(clause) for clause in others}
        own_others = [clause for clause in own_others if _kind(clause) not in kinds]
    fields = _supplied(casting) | {"level": spell.level} | own_fields | (given := fields)
    cast, clauses = Cast(spell=spell, has_newcomers=states is not None, **fields), [*own_others, *others]
    is_free = typed_in is not None or any(_PRICE.fullmatch(clause.lower()) for clause in own_others)
    slots = [] if is_free or not spell.level else slots_of(caster, rules)
    if "level" not in given:
        cast = _at_its_usual_level(cast, slots, {*(states or ()), *caster.states})
    _check_level(cast, caster, slots)
    if cast.again:
        clauses = [clause for clause in clauses if clause not in own_others or not _PRICE.fullmatch(clause.lower())]
    elif slots:
        clauses.append(f"costs slot {cast.level}")
    if caster.casting and typed_in is None and not ways_to_cast(spell, caster):
        clauses.append(f'assumed "{spell.name} is not among the caster\'s spells, and is cast all the same."')
    if spell.edition != rules.bestiary:
        clauses.append(f'assumed "{spell.name} is cast as {spell.edition.upper()} has it."')
    turn = _turn(cast, [clause for clause in clauses if clause.lower() != "at will"], rules, dialect)
    return improved(turn, spell, cast.level, casting.boons)


def check_own_clauses(caster: Creature, rules: Ruleset) -> None:
    """Refuse a spell that could never be cast as its caster lists it. A slot is needed only if it names a level."""
    for casting in caster.casting:
        for name, written in casting.spells.items():
            if not written or not (spell := spell_named(name, caster, rules)):
                continue
            own = split_outside(written, ",")
            typed_in = None if "level" in _read(spell, own)[0] else own
            try:
                cast_turn(spell, (), replace(caster, casting=(casting,)), rules, typed_in=typed_in)
            except NotationError as error:
                wrong = quote(error.text[error.start : error.end])
                raise HitmathError(f"The spell {spell.name} cannot take {wrong}. {error.message}") from None


def _kind(clause: str) -> str:
    return re.sub(r"[0-9]+ ?|s$", "", clause.lower())


def _read(spell: Spell, clauses: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
    """The fields of a cast, and the clauses that are plain notation."""
    fields: dict[str, Any] = {}
    others = []
    for clause in clauses:
        if not clause.strip():
            raise HitmathError(f"A clause of {spell.name} is empty. Take out the spare comma.")
        field, value = _field(spell, " ".join(clause.lower().replace("\N{MINUS SIGN}", "-").split()))
        if not field:
            others.append(clause.strip())
        elif fields.setdefault(field, value) != value:
            raise HitmathError(f"{spell.name} already has a clause like {quote(clause.strip())}. Keep one.")
    return fields, others


def _field(spell: Spell, words: str) -> tuple[str, object]:
    for field, pattern in _NUMBERS.items():
        if number := pattern.fullmatch(words):
            return field, int(number[1])
    if words.endswith("to hit"):
        return "to_hit", words
    if words in spell.options:
        return "option", words
    if words in TIMINGS:
        return "timing", words
    return ("again", True) if words == "again" else ("", None)


def _way(spell: Spell, caster: Creature, level: int | None, timing: str | None) -> tuple[Casting, list[str]]:
    """A character may have prepared other spells than its ready-made ones."""
    ways = ways_to_cast(spell, caster)
    ways = [way for way in ways if _read(spell, way[1])[0].get("timing") == timing] or ways
    fitting = [way for way in ways if _read(spell, way[1])[0].get("level", spell.level) == level]
    return next(iter([*fitting, *ways]), (caster.casting[0] if caster.casting else Casting(), []))


def _supplied(casting: Casting) -> dict[str, Any]:
    bonus = casting.dc - _DC_OVER_BONUS if casting.to_hit is None and casting.dc else casting.to_hit
    dc = casting.to_hit + _DC_OVER_BONUS if casting.dc is None and casting.to_hit is not None else casting.dc
    to_hit = None if bonus is None else f"{bonus:+} to hit"
    return {"dc": dc, "to_hit": to_hit, "modifier": casting.modifier, "caster_level": casting.caster_level}


def _at_its_usual_level(cast: Cast, slots: list[int], states: set[str]) -> Cast:
    """The level at which it was cast, if it is used again. A warlock has only slots above a spell's own level."""
    higher = [replace(cast, level=level) for level in range(cast.level, HIGHEST + 1)]
    active = [one for one in higher if cast.again and one.state in states]
    return next(iter([*active, *[one for one in higher if one.level in slots]]), cast)


def _check_level(cast: Cast, caster: Creature, slots: list[int]) -> None:
    name, lowest = cast.spell.name, cast.spell.level
    if not lowest and cast.level:
        raise HitmathError(f'{name} is a cantrip, and takes no slot. It grows with "caster level {cast.level}".')
    if not lowest <= cast.level <= HIGHEST:
        raise HitmathError(f"{name} is cast at a level from {lowest} to {HIGHEST}, and not at {cast.level}.")
    if cast.caster_level == 0:
        raise HitmathError("A caster level is 1 or more.")
    if slots and cast.level not in slots and not cast.again:
        raise HitmathError(
            f"{caster.name or 'The caster'} has no slot of level {cast.level} for {name}. "
            f"It has level {listed(map(str, slots))}."
        )


def _turn(cast: Cast, clauses: list[str], rules: Ruleset, dialect: str | None) -> Turn:
    """A price goes on the first line. What bears on a save goes wherever there is one."""
    lines, second = casts.lines(cast), None
    if any(clause.lower() == _TWICE for clause in clauses):  # One price covers both.
        clauses = [clause for clause in clauses if clause.lower() != _TWICE]
        first, *rest = casts.lines(cast)
        second = [*[one for one in first if one not in TIMINGS], "likewise"]
        lines += [second, *rest]
    saving = [line for line in lines if any(re.match("(always )?DC ", clause) for clause in line)] or lines[:1]
    alike = [line for line in lines if line is lines[0] or line is second or "otherwise" in line]
    for clause in clauses:
        words = clause.lower()
        if bonus := _BONUS.fullmatch(words):
            _add_damage(cast.spell, alike, bonus[1])
            continue
        if _PRICE.fullmatch(words) or words.startswith("assumed"):
            takers = lines[:1]
        else:
            takers = saving if words.startswith("save ") else alike
        for line in takers:
            if words.endswith(_POOL):  # The table has rolled it.
                line[:] = [one for one in line if not one.endswith(_POOL)]
            line.append(clause)
    try:
        return parse_turn("; ".join(map(", ".join, lines)), dialect, rules.words)
    except NotationError as error:
        if cast.spell.options and error.text[error.start : error.end] in clauses:
            wrong = error.text[error.start : error.end]
            hint = suggest(wrong, cast.spell.options, f"Its options are {choices(cast.spell.options, 'and')}.")
            raise HitmathError(f"{cast.spell.name} cannot take {quote(wrong)}. {hint}") from None
        raise


def _add_damage(spell: Spell, lines: list[list[str]], bonus: str) -> None:
    for line in lines:
        place = next((place for place, clause in enumerate(line) if re.match(r"\d+d\d", _bare(clause))), None)
        if place is None:
            raise HitmathError(f"{spell.name} rolls no damage as it is cast, to add {bonus} to.")
        line[place] = re.sub(r"\d+d\d\S*", lambda dice: dice[0] + bonus, line[place], count=1)


def _bare(clause: str) -> str:
    return re.sub(r"^\d+x ", "", clause)


def unknown_spell(name: str, rules: Ruleset) -> str:
    """A sentence that names the spell that was likely meant, if there is one."""
    if other := spells.in_any_edition(name, None):
        where = "5e-2014" if other.edition == spells.EDITIONS[0] else "5e-2024"
        return f"{other.name} is a spell of the rules {where}, and not of {rules.name}. Use those, or write it out."
    near = spells.nearest(name, rules.bestiary)
    return f"No spell is named {quote(name)}. Did you mean {choices(near)}?" if near else ""
