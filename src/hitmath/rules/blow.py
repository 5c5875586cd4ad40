"""A blow is an attack as it lands: the dice to roll, and the plan that takes them through the defenses."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import HitmathError, LimitError, listed, quote
from hitmath.model.attack import Attack, Damage, Part, Save
from hitmath.model.dice import Expr, Keep, Pool, bounds
from hitmath.model.words import PHYSICAL, UNTYPED
from hitmath.rules.critical import critical, weapon_part
from hitmath.rules.d20 import Outcome, spared
from hitmath.rules.facts import covers, describe, facts_of, overcome_by, unstated
from hitmath.rules.guard import Guard
from hitmath.rules.operations import Amount, total_of
from hitmath.rules.plan import Plan, Shape, Source, plan_for
from hitmath.rules.rulesets import Ruleset


class Landing(Struct, frozen=True, cache_hash=True):
    """How an attack lands."""

    outcome: Outcome = "hit"
    saves: tuple[bool, ...] = ()
    """One for each of the attack's saves. On a line with none, one that succeeded just halves the damage."""
    dodged: bool = False
    spent: frozenset[int] = frozenset()
    """The clauses of damage that are used up; -1 is `once best of`."""


class Reading(Struct, frozen=True):
    """One way to read typeless damage. It has a plan for each type that two-type damage could count as."""

    plans: tuple[Plan, ...]

    def total(self, rolled: Sequence[int]) -> int:
        plan = self.worst(rolled)
        return int(total_of(plan.run(rolled), plan.damage))

    def worst(self, rolled: Sequence[int]) -> Plan:
        if len(self.plans) == 1:
            return self.plans[0]
        return max(self.plans, key=lambda plan: harm(plan, plan.run(rolled)))


class Outline(Struct, frozen=True):
    """All of a blow that does not depend on its dice."""

    readings: tuple[Reading, ...]
    """More than one if the type of typeless damage could matter."""
    default: str
    doubts: tuple[tuple[str, tuple[Reading, ...]], ...]
    """What would happen with each tag that the line left to a default."""
    house_rules: tuple[tuple[str, Reading], ...]
    """What would happen without each house rule."""
    assumed: tuple[str, ...]
    unread: tuple[str, ...]

    def decided(self, samples: Sequence[Sequence[int]]) -> list[str]:
        """A sentence on the defaults that change the total for any of these rolls."""
        totals = [(rolled, self.readings[0].total(rolled)) for rolled in samples]
        words = [
            quote(word)
            for word, readings in self.doubts
            if any(other.total(rolled) != total for rolled, total in totals for other in readings)
        ]
        return [f"Taken as {self.default}; {listed(words, 'or')} would change the result."] if words else []


class Blow(Struct, frozen=True):
    dice: tuple[Expr, ...]
    """What each part rolls, in written order."""
    outline: Outline


def harm(plan: Plan, amounts: list[Amount]) -> Amount:
    """Ranks results by how bad they are for the target: damage, then less healing, then what the damage stops."""
    stops = total_of(amounts, plan.stops_regeneration + plan.radiant) > 0
    return 4 * total_of(amounts, plan.damage) + 2 * (total_of(amounts, plan.healing) == 0) + stops


def needs_a_type() -> HitmathError:
    return HitmathError(
        "The type of this damage changes the result against this target. "
        "Give it a type (8 slashing, 2d6 fire), or write untyped if it has none."
    )


def blow_for(rules: Ruleset, guard: Guard, attack: Attack, landing: Landing) -> Blow:
    dice: list[Expr] = []
    changed = landing.outcome == "crit" or attack.best_of
    for place, damage in enumerate(attack.damage):
        if lands(attack, place, landing):
            rewritten = changed and damage.when in ("main", "once", "on hit")
            dice += _rolled_for(rules, attack, damage, landing) if rewritten else [part.amount for part in damage.parts]
    return Blow(tuple(dice), _outline(rules, guard, _without_dice(attack), landing))


@lru_cache(maxsize=256)
def _without_dice(attack: Attack) -> Attack:
    """Many attacks differ only in their dice, and share an outline. An amount of -1 says that it can fall below 1."""
    clauses = []
    for damage in attack.damage:
        parts = [Part(-(bounds(part.amount)[0] < 1), part.types, part.tags, part.effects) for part in damage.parts]
        clauses.append(replace(damage, parts=tuple(parts)))
    return replace(attack, damage=tuple(clauses), to_hit=None, count=1)


def lands(attack: Attack, place: int, landing: Landing) -> bool:
    when, outcome = attack.damage[place].when, landing.outcome
    if outcome == "miss" or when == "on miss":
        return outcome == "miss" and when == "on miss" and place not in landing.spent
    if when in ("main", "save"):
        return True
    # A line whose main damage is behind a save is no hit.
    return not attack.save and place not in landing.spent and (outcome == "crit" or "crit" not in when)


def _rolled_for(rules: Ruleset, attack: Attack, damage: Damage, landing: Landing) -> Iterator[Expr]:
    weapon = weapon_part(damage.parts) if damage.when == "main" else None
    for place, part in enumerate(damage.parts):
        amount = part.amount
        if landing.outcome == "crit" and not attack.save:  # Dice behind a save are not doubled.
            amount = critical(rules, attack, amount, place == weapon)
        if attack.best_of and place == weapon and -1 not in landing.spent and not attack.save:
            amount = Pool((amount,) * attack.best_of, Keep("h", 1))
        yield amount


@lru_cache(maxsize=1024)
def _outline(rules: Ruleset, guard: Guard, attack: Attack, landing: Landing) -> Outline:
    readings = _readings(rules, guard, attack, landing)
    doubts, default = [], ""
    feeble = rules.minimum != "none" and any(
        part.amount == -1 for part in attack.main
    )  # Only a weapon deals at least 1.
    if guard.cares_for_source or feeble:
        facts = facts_of(rules, attack)
        default, met = describe(facts), _meetings(rules, guard, attack)
        for word in unstated(attack, facts):
            other = replace(attack, tags=attack.tags | {word})
            if feeble or _meetings(rules, guard, other) != met:
                doubts.append((word, _readings(rules, guard, other, landing)))
    house = tuple((text, _readings(without, guard, attack, landing)[0]) for text, without in rules.house_rules)
    assumed = [*attack.assumed, *guard.assumed]
    if "nonlethal" in attack.tags and rules.nonlethal == "none":
        assumed.append(f"{rules.name} keeps no separate count of nonlethal damage, so it is taken as ordinary damage.")
    return Outline(readings, default, tuple(doubts), house, tuple(assumed), (*attack.unread, *guard.unread))


def _meetings(rules: Ruleset, guard: Guard, attack: Attack) -> list[object]:
    """Which defenses hold against which parts. If a tag does not change this, it changes nothing."""
    parts = {(part.types, part.tags): part for damage in attack.damage for part in damage.parts}.values()
    return [
        _verdicts(rules, guard, type_, part.types, facts)
        for part in parts
        for facts in [facts_of(rules, attack, part)]
        for type_ in part.types or _could_be(rules, attack, part)
    ]


def _verdicts(rules: Ruleset, guard: Guard, type_: str, types: tuple[str, ...], facts: frozenset[str]) -> object:
    held = [
        not overcome_by(defense, type_, types, facts)
        and (covers(rules, defense, type_, facts) or defense.kind == "regeneration")
        for defense in guard.defenses
    ]
    spell = "spell" in facts and guard.has("spell immunity")
    return (*held, spell, type_ == "radiant" and guard.has("undead fortitude"))


def _could_be(rules: Ruleset, attack: Attack, part: Part) -> tuple[str, ...]:
    return PHYSICAL if "weapon" in facts_of(rules, attack, part) else rules.words.all_types


_Key = tuple[tuple[str, ...], bool]
"""Parts with the same key take the same type: their written types, and whether they have a save of their own."""


def _readings(rules: Ruleset, guard: Guard, attack: Attack, landing: Landing) -> tuple[Reading, ...]:
    first = attack.main[0].types if attack.main else ()
    landed = [
        (damage, part if part.types or damage.save else replace(part, types=first))
        for place, damage in enumerate(attack.damage)
        if lands(attack, place, landing)
        for part in damage.parts
    ]
    typeless: dict[_Key, Sequence[str]] = {}
    both: dict[_Key, Sequence[str]] = {}
    for damage, part in landed:
        if len(part.types) > 1:
            both[_key(damage, part)] = part.types
        elif not part.types:
            typeless[_key(damage, part)] = _distinct_types(rules, guard, attack, part, landed)
    if prod(map(len, (*typeless.values(), *both.values()))) > limits.READINGS:
        raise LimitError(f"The types of this damage can be read in more than {limits.READINGS} ways. Name them.")
    keys = [*typeless, *both]
    return tuple(
        Reading(
            tuple(
                plan_for(rules, guard, _shape(rules, guard, attack, landing, landed, dict(zip(keys, one + other))))  # noqa: B905
                for other in product(*both.values())
            )
        )
        for one in product(*typeless.values())
    )


def _key(damage: Damage, part: Part) -> _Key:
    return part.types, damage.save is not None


def _distinct_types(
    rules: Ruleset, guard: Guard, attack: Attack, part: Part, landed: list[tuple[Damage, Part]]
) -> list[str]:
    """One of each sort of type that typeless damage could be, as far as this target can tell them apart."""
    facts = facts_of(rules, attack, part)
    named = {name for _, other in landed for name in other.types}
    named |= {name for ignore in attack.ignores for name in ignore.types}
    sorts: dict[object, str] = {}
    for type_ in _could_be(rules, attack, part):
        sorts.setdefault((_verdicts(rules, guard, type_, (), facts), type_ in named and type_), type_)
    return list(sorts.values())


def _shape(
    rules: Ruleset,
    guard: Guard,
    attack: Attack,
    landing: Landing,
    landed: list[tuple[Damage, Part]],
    chosen: dict[_Key, str],
) -> Shape:
    saved = _saved(attack, landing)
    sources, negative, wound = [], set(), ""
    effects = [(name, "never") for damage in attack.damage for part in damage.parts for name in part.effects]
    main = [part for damage, part in landed if damage.when == "main"]
    weapon = main[weapon_part(tuple(main))] if main and rules.minimum != "none" else None
    precision = "sneak attack" in guard.conditions or (rules.crit_immunity_stops_once and guard.has("crit immunity"))
    for damage, part in landed:
        type_, facts = chosen.get(_key(damage, part)) or part.types[0], facts_of(rules, attack, part)
        save = damage.save or attack.save or Save(0, "str", half=True)
        rides: Literal["", "wound", "always"] = "" if not damage.save else "always" if damage.always else "wound"
        result = saved.get(id(damage) if damage.save else 0)
        sources.append(
            Source(
                type_,
                rules.named(type_) if part.types else UNTYPED,
                part.types if len(part.types) > 1 else (),
                rides,
                *(("", "") if result is None else spared(rules, guard, save, result)),
                precision=precision and damage.when == "once",
                minimum=part is weapon and part.amount == -1 and "weapon" in facts,
                nonlethal="nonlethal" in facts and rules.nonlethal != "none",
                facts=facts,
            )
        )
        negative |= {type_} if part.amount == -1 else set()
        wound = wound or (type_ if damage.when == "main" else "")
        effects += [(name, type_) for name in part.effects]
    effects += _clause_effects(attack, landing, saved)
    return Shape(tuple(sources), frozenset(negative), wound, attack.ignores, attack.level, landing.dodged, (*effects,))


def _saved(attack: Attack, landing: Landing) -> dict[int, bool]:
    """Each save's result: under 0 for the main damage, else under its clause's id."""
    riders = [id(damage) for damage in attack.damage if damage.save]
    return dict(zip([0] * (attack.save is not None or not riders) + riders, landing.saves, strict=False))


def _clause_effects(attack: Attack, landing: Landing, saved: dict[int, bool]) -> Iterator[tuple[str, str]]:
    for name in attack.always:
        yield name, "never" if landing.outcome == "miss" else "always"
    for name in attack.on_fail:
        yield name, "never" if saved.get(0, True) else "always"
    for damage in attack.damage:
        for name in damage.effects:
            yield name, "never" if saved.get(id(damage), True) else "always" if damage.always else "wound"
