"""All that a creature can do, as turns."""

from collections.abc import Iterator
from contextlib import suppress

from hitmath.content import casts
from hitmath.content.casts import Cast
from hitmath.content.monster_spells import unplayed
from hitmath.content.names import key
from hitmath.content.spells import Spell
from hitmath.errors import HitmathError
from hitmath.inputs.actions import action_turn
from hitmath.inputs.casting import action_in_place_of, cast_turn, slots_of, spell_named, ways_to_cast
from hitmath.model.attack import Turn
from hitmath.model.creature import Creature
from hitmath.rules.editions import Ruleset
from hitmath.rules.sheet import sheet_for
from hitmath.rules.status import FRESH


def repertoire(creature: Creature, rules: Ruleset) -> dict[str, Turn]:
    """Its actions, and its spells at each level that gains something. `left_out` names what is not here."""
    return action_turns(creature, rules) | spell_turns(creature, rules)


def action_turns(creature: Creature, rules: Ruleset) -> dict[str, Turn]:
    turns = {}
    for name in creature.actions:
        with suppress(HitmathError):
            turns[name] = action_turn(creature, name, (), rules)
    return turns


def spell_turns(caster: Creature, rules: Ruleset) -> dict[str, Turn]:
    """Such as `Fireball`, `Fireball (level 4)`, `Chromatic Orb (cold)` and `Call Lightning (again)`."""
    return {f"{name} ({', '.join(way)})" if way else name: turn for name, way, turn in castings(caster, rules)}


def castings(caster: Creature, rules: Ruleset) -> Iterator[tuple[str, list[str], Turn]]:
    """Each spell's name, with the clauses and the turn of each way to cast it."""
    for spell in known_spells(caster, rules):
        states = () if "carried" in spell.forms[0].marks else None  # As in a fight, it takes newcomers.
        for clauses in ways_of(spell, caster, rules):
            with suppress(HitmathError):
                yield spell.name, clauses, cast_turn(spell, clauses, caster, rules, states=states)


def known_spells(caster: Creature, rules: Ruleset) -> list[Spell]:
    """But for those that an action of the same name stands in for."""
    own = set(map(key, caster.actions))
    found = (spell_named(name, caster, rules) for casting in caster.casting for name in casting.spells)
    return [
        spell for spell in dict.fromkeys(found) if spell and key(spell.name) not in own and _own_ways(spell, caster)
    ]


def _own_ways(spell: Spell, caster: Creature) -> list[list[str]]:
    return [own for casting, own in ways_to_cast(spell, caster) if not action_in_place_of(spell, casting, caster)]


def left_out(creature: Creature, rules: Ruleset) -> list[str]:
    """A sentence for each action or spell that could change a number, and is not in its repertoire."""
    notes = []
    for name in creature.actions:
        try:
            action_turn(creature, name, (), rules)
        except HitmathError as error:
            notes.append(f"{name}: {error.message}")
    return notes + spells_left_out(creature, rules)


def spells_left_out(creature: Creature, rules: Ruleset) -> list[str]:
    notes = unplayed(creature, rules.bestiary)
    guard = sheet_for(rules, creature.defenses).guard(FRESH)  # It is immune to a spell that its numbers count.
    for spell in [one for one in known_spells(creature, rules) if one.is_played and not guard.stops(one.name.lower())]:
        try:
            if why := _why_not(spell):
                notes.append(f"{spell.name} {why}.")
            else:
                cast_turn(spell, (), creature, rules)
        except HitmathError as error:
            notes.append(error.message)
    return notes


def _why_not(spell: Spell) -> str:
    if spell.time[0].isdigit():
        return f"takes {spell.time} to cast"
    if "if hit" in spell.forms[0].turn:
        return "is cast only after a hit"
    return (
        "is cast only when it is asked for" if all("aside" in one.marks or not one.turn for one in spell.forms) else ""
    )


def ways_of(spell: Spell, caster: Creature, rules: Ruleset) -> Iterator[list[str]]:
    """The clauses of each way to cast it that a caster might pick unasked."""
    if not spell.is_played or _why_not(spell):
        return
    levels = _levels(spell, caster, rules)
    for option in ["", *spell.options[1:]]:
        form = Cast(spell=spell, level=spell.level, option=option).form
        is_later = option and form.again == "free action"  # It comes only in its own round, or when a foe moves.
        for level in levels if "aside" not in form.marks and not is_later else ():
            clauses = list(filter(None, (option, level)))
            yield clauses
            if "carried" in form.marks or (form.again and (form.again != "free action" or len(spell.forms) == 1)):
                yield [*clauses, "again"]


def _apart(own: list[str], first: list[str]) -> list[str]:
    """What asks for a further way to cast a spell: its timing, or else its level."""
    new = [clause for clause in own if clause not in first]
    return [one for one in new if one.endswith(" action")] or [one for one in new if one.startswith("level")]


def _levels(spell: Spell, caster: Creature, rules: Ruleset) -> list[str]:
    """Its usual level, which needs no clause, and then the others."""
    first, *others = [[clause.strip() for clause in own] for own in _own_ways(spell, caster)]
    levels = ["", *(clause for own in others for clause in _apart(own, first))]
    is_free = any(clause.endswith(("use", "uses", "at will")) or clause.startswith("recharge") for clause in first)
    gains: dict[tuple[str, int], int] = {}
    for level in slots_of(caster, rules) if spell.level and not is_free else ():
        if level >= spell.level:
            cast = Cast(spell=spell, level=level, dc=0, to_hit="", modifier=0)
            gains.setdefault((casts.filled(cast), casts.targets_of(cast)), level)
    return [*levels, *(f"level {level}" for level in list(gains.values())[1:])]
