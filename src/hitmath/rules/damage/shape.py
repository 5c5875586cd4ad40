"""The shape of a hit: all that its plan needs to know of an attack and of how it landed, which is no dice."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import LimitError
from hitmath.model.attack import GAINS, Attack, Damage, Ignore, Part
from hitmath.model.effect import Effect, Save
from hitmath.model.words import PHYSICAL, SAVES, UNTYPED
from hitmath.rules.damage.critical import against_precision, weapon_part
from hitmath.rules.damage.facts import Facts, covers, facts_of, overcome_by
from hitmath.rules.editions import Ruleset
from hitmath.rules.guard import Guard

Outcome: TypeAlias = Literal["hit", "crit", "miss"]

BEST_OF = -1
"""Stands for `once best of` among the places of damage clauses."""
CAN_FALL_SHORT = -1
"""Stands in place of dice that can roll less than 1. Any others are 0."""
FORTITUDE = "fortitude effects"
_JUST_HALF = Save(0, "str", half=True)


class Landing(Struct, frozen=True, cache_hash=True):
    """How an attack lands."""

    outcome: Outcome = "hit"
    saves: tuple[bool, ...] = ()
    """One for each of the attack's saves. On a line with none, one that succeeded just halves the damage."""
    dodged: bool = False
    spent: frozenset[int] = frozenset()
    """The places of the damage clauses that are used up."""
    bursts: bool = False
    """It is no critical hit only because the target is immune, and its `on crit` dice still land."""


class Source(Struct, frozen=True, cache_hash=True, gc=False):
    """What a plan needs to know of a part. Parts that are alike in all of this are added up at once."""

    type: str
    label: str
    types: tuple[str, ...]
    rides: Literal["", "wound", "always"]
    """For damage with a save of its own: whether it needs a wound."""
    spared: Literal["", "half", "all"]
    """What a save took away."""
    spared_by: str
    precision: str
    """The defense that stops it for want of a vital spot."""
    minimum: bool
    nonlethal: bool
    heals: bool
    facts: Facts


class Shape(Struct, frozen=True, cache_hash=True, gc=False):
    """A hit without its dice."""

    sources: tuple[Source, ...]
    negative: frozenset[str] = frozenset()
    """The types that have a part which can fall below 0."""
    wound: str = ""
    """The main damage's first type."""
    ignores: tuple[Ignore, ...] = ()
    level: int | None = None
    dodged: bool = False
    effects: tuple[tuple[Effect, str], ...] = ()
    """Each effect, and what it needs: a type taken, "wound", "always" or "never"."""
    bare_spell: bool = False
    """It is a spell on a foe, with effects and no damage."""


def lands(attack: Attack, place: int, landing: Landing) -> bool:
    when, outcome = attack.damage[place].when, landing.outcome
    if outcome == "miss" or when == "on miss":
        grazes = when == "on miss" or (when == "main" and "half on miss" in attack.flags)
        return outcome == "miss" and grazes and place not in landing.spent
    if when in ("main", "save", *GAINS):
        return place not in landing.spent
    critical = outcome == "crit" or landing.bursts
    # A line whose main damage is behind a save is no hit.
    return not attack.save and place not in landing.spent and (critical or "crit" not in when)


class _Landed(Struct, frozen=True, gc=False):
    damage: Damage
    part: Part
    saved: bool | None

    @property
    def key(self) -> "_Key":
        return self.part.types, self.damage.save is not None


_Key: TypeAlias = tuple[tuple[str, ...], bool]
"""Parts with the same key take the same type: their written types, and whether they have a save of their own."""


class Shaper:
    def __init__(self, rules: Ruleset, guard: Guard, attack: Attack, landing: Landing) -> None:
        self.rules, self.guard, self.attack, self.landing = rules, guard, attack, landing
        results = iter(landing.saves)
        has_riders = any(damage.save for damage in attack.damage)
        self.main_saved = next(results, None) if attack.save or not has_riders else None
        self.saved = [next(results, None) if damage.save else self.main_saved for damage in attack.damage]
        first = attack.main[0].types if attack.main else ()
        self.landed = [
            _Landed(damage, part if part.types or damage.save else replace(part, types=first), self.saved[place])
            for place, damage in enumerate(attack.damage)
            if lands(attack, place, landing)
            for part in damage.parts
        ]

    def readings(self) -> list[list[Shape]]:
        """For each way to read typeless damage, a shape for each type that two-type damage could count as."""
        both = {one.key: one.part.types for one in self.landed if len(one.part.types) > 1}
        typeless = {one.key: self._distinct_types(one.part) for one in self.landed if not one.part.types}
        if prod(map(len, both.values())) * prod(map(len, typeless.values())) > limits.READINGS:
            raise LimitError(f"The types of this damage can be read in more than {limits.READINGS} ways. Name them.")
        keys = [*typeless, *both]
        return [
            [self._shape(dict(zip(keys, one + other, strict=True))) for other in product(*both.values())]
            for one in product(*typeless.values())
        ]

    def _distinct_types(self, part: Part) -> list[str]:
        """One of each sort of type that typeless damage could be, as far as this target can tell them apart."""
        facts = facts_of(self.rules, self.attack, part)
        named = {name for one in self.landed for name in one.part.types}
        named |= {name for ignore in self.attack.ignores for name in ignore.types}
        sorts: dict[object, str] = {}
        for type_ in _could_be(self.rules, facts):
            sorts.setdefault((_verdicts(self.rules, self.guard, type_, (), facts), type_ in named and type_), type_)
        return list(sorts.values())

    def _shape(self, chosen: dict[_Key, str]) -> Shape:
        typed = [(one, chosen.get(one.key) or one.part.types[0]) for one in self.landed]
        main = [(one, type_) for one, type_ in typed if one.damage.when == "main"]
        weapon = main[weapon_part(self.attack.main)][0] if main and self.rules.minimum != "none" else None
        bringing = [pair for pair in typed if pair[0].damage.when != "main" or self.landing.outcome != "miss"]
        return Shape(
            sources=tuple([self._source(one, type_, one is weapon) for one, type_ in typed]),
            negative=frozenset([type_ for one, type_ in typed if one.part.amount == CAN_FALL_SHORT]),
            wound=main[0][1] if main else "",
            ignores=self.attack.ignores,
            level=self.attack.level,
            dodged=self.landing.dodged,
            effects=(*[(effect, type_) for one, type_ in bringing for effect in one.part.effects], *self._others()),
            bare_spell=not typed and "spell" in self.attack.tags and not self.attack.helps,
        )

    def _source(self, one: _Landed, type_: str, is_weapon_part: bool) -> Source:
        rules, guard, damage, part = self.rules, self.guard, one.damage, one.part
        facts, save = facts_of(rules, self.attack, part), damage.save or self.attack.save or _JUST_HALF
        no_vitals = damage.when in ("once", "sneak attack") and against_precision(rules, guard, self.attack)
        spared: tuple[Literal["", "half", "all"], str] = ("", "")
        if one.saved is not None:
            spared = _spared(rules, guard, save, one.saved)
        if one.saved and is_proof_against(guard, save, self.attack.tags):
            spared = "all", f"immunity ({FORTITUDE})"
        if damage.when == "main" and self.landing.outcome == "miss":
            spared = "half", "half on a miss"
        if damage.when in GAINS:
            label = "healing" if damage.when == "heal" else "temporary HP"
            return Source(type_, label, (), "", "", "", "", minimum=False, nonlethal=False, heals=True, facts=facts)
        return Source(
            type_,
            rules.named(type_) if part.types else UNTYPED,
            part.types if len(part.types) > 1 else (),
            _needs(damage) if damage.save else "",
            *spared,
            precision=rules.named(str(no_vitals)) if no_vitals else "",
            minimum=is_weapon_part and part.amount == CAN_FALL_SHORT and "weapon" in facts,
            nonlethal="nonlethal" in facts and rules.nonlethal != "none",
            heals=False,
            facts=facts,
        )

    def _others(self) -> Iterator[tuple[Effect, str]]:
        for effect in self.attack.always:
            yield effect, "never" if self.landing.outcome == "miss" else "always"
        for effect in self.attack.on_fail:
            yield effect, "always" if self.main_saved is False else "never"
        for damage, saved in zip(self.attack.damage, self.saved, strict=True):
            for effect in damage.effects:
                yield effect, _needs(damage) if saved is False else "never"
            for part in damage.parts:  # So that those of a part that did not land are listed too.
                yield from ((effect, "never") for effect in part.effects)


def is_proof_against(guard: Guard, save: Save, tags: Facts) -> bool:
    """SRD: what has no life is immune to all that allows a Fortitude save, unless that also works on objects."""
    return FORTITUDE in guard.conditions and SAVES[save.ability] == "con" and "affects objects" not in tags


def _spared(rules: Ruleset, guard: Guard, save: Save, saved: bool) -> tuple[Literal["", "half", "all"], str]:
    """What a save takes away, and by what rule."""
    if not save.half:
        return ("all", "save") if saved else ("", "")
    nimble = ("improved evasion", "evasion") if SAVES[save.ability] == "dex" else ()
    evasion = next((kind for kind in ("avoidance", *nimble) if guard.has(kind)), "")
    if saved:
        return ("all", evasion) if evasion else ("half", "save for half")
    return ("half", evasion) if evasion and (evasion != "evasion" or rules.evasion_halves_failure) else ("", "")


def all_verdicts(rules: Ruleset, guard: Guard, attack: Attack) -> tuple[object, ...]:
    """Which defenses hold against which parts. If a tag does not change this, it changes nothing."""
    parts = {(part.types, part.tags): part for damage in attack.damage for part in damage.parts}.values()
    return tuple(
        _verdicts(rules, guard, type_, part.types, facts)
        for part in parts
        for facts in [facts_of(rules, attack, part)]
        for type_ in part.types or _could_be(rules, facts)
    )


@lru_cache(maxsize=4096)
def _verdicts(rules: Ruleset, guard: Guard, type_: str, types: tuple[str, ...], facts: Facts) -> object:
    held = [
        not overcome_by(defense, type_, types, facts)
        and (covers(rules, defense, type_, facts) or defense.kind == "regeneration")
        for defense in guard.defenses
    ]
    spell = "spell" in facts and guard.has("spell immunity")
    return (*held, spell, type_ == "radiant" and guard.has("undead fortitude"))


def _could_be(rules: Ruleset, facts: Facts) -> Sequence[str]:
    return PHYSICAL if "weapon" in facts else rules.words.all_types


def _needs(rider: Damage) -> Literal["always", "wound"]:
    """Whether what follows its failed save comes in any case, or only with a wound."""
    return "always" if rider.always else "wound"
