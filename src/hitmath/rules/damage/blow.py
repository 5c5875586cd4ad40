"""A blow is an attack as it lands: the dice to roll, and the plan that takes them through the defenses."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from hitmath.errors import HitmathError, listed, quote
from hitmath.model.attack import Attack, Part
from hitmath.model.dice import Expr, Keep, Pool, bounds
from hitmath.rules.damage.critical import critical, weapon_part
from hitmath.rules.damage.facts import describe, facts_of, unstated
from hitmath.rules.damage.plan import Plan, arithmetic_of, plan_for
from hitmath.rules.damage.shape import BEST_OF, CAN_FALL_SHORT, Landing, Shaper, all_verdicts, lands
from hitmath.rules.editions import Ruleset
from hitmath.rules.guard import Guard


class TypeReading(Struct, frozen=True):
    """One way to read typeless damage. It has a plan for each type that two-type damage could count as."""

    plans: tuple[Plan, ...]

    def harm(self, rolled: Sequence[int]) -> list[int]:
        return max([plan.harm(plan.run(rolled)) for plan in self.plans])

    def works_like(self, other: "TypeReading") -> bool:
        return list(map(arithmetic_of, self.plans)) == list(map(arithmetic_of, other.plans))

    def worst(self, rolled: Sequence[int]) -> Plan:
        if len(self.plans) == 1:
            return self.plans[0]
        return max(self.plans, key=lambda plan: plan.harm(plan.run(rolled)))


class Thrown(Struct, frozen=True):
    """A part that lands, and how its dice are rolled."""

    clause: int
    part: int
    is_weapon_part: bool
    is_critical: bool
    best_of: int | None


class Doubt:
    """What would happen with a tag that the line left to a default. Most are never asked."""

    def __init__(self, rules: Ruleset, guard: Guard, tagged: Attack, landing: Landing) -> None:
        self._blow = rules, guard, tagged, landing

    @cached_property
    def readings(self) -> tuple[TypeReading, ...]:
        return _readings(*self._blow)


class Outline(Struct, frozen=True, eq=False):
    """All of a blow that does not depend on its dice."""

    thrown: tuple[Thrown, ...]
    readings: tuple[TypeReading, ...]
    """More than one if the type of typeless damage could matter."""
    plans: tuple[Plan, ...]
    """Those of every reading."""
    default: str
    doubts: dict[str, Doubt]
    """By their tags. Those that do the same share one."""
    house_rules: tuple[tuple[str, TypeReading], ...]
    """What would happen without each house rule."""
    assumed: tuple[str, ...]
    unread: tuple[str, ...]

    def decided(self, samples: Iterable[Sequence[int]]) -> list[str]:
        """A sentence on the defaults that change the result for any of these rolls."""
        idle, own = list(dict.fromkeys(self.doubts.values())), self.readings[0]
        for number, rolled in enumerate(samples):
            if number == 1 and all(other.works_like(own) for one in idle for other in one.readings):
                break
            harm = own.harm(rolled)
            if not (idle := [one for one in idle if all(other.harm(rolled) == harm for other in one.readings)]):
                break
        words = tuple([word for word, doubt in self.doubts.items() if doubt not in idle])
        return [_taken_as(self.default, words)] if words else []


@lru_cache(maxsize=256)
def _taken_as(default: str, words: tuple[str, ...]) -> str:
    return f"Taken as {default}; {listed(map(quote, words), 'or')} would change the result."


class Blow(Struct, frozen=True):
    dice: tuple[Expr, ...]
    """What each part rolls, in written order."""
    outline: Outline


def needs_a_type() -> HitmathError:
    return HitmathError(
        "The type of this damage changes the result against this target. "
        "Give it a type (8 slashing, 2d6 fire), or write untyped if it has none."
    )


def simply_lands(rules: Ruleset, guard: Guard, attack: Attack) -> bool:
    """Whether its plan is all that there is to one such attack with no roll, on a target with no HP and no states."""
    if not guard.only_lessens or rules.nonlethal != "none" or rules.massive_damage_save:
        return False
    if attack.flags or attack.save or attack.always:
        return False
    if attack.is_choosy or attack.cost or attack.ends or attack.raises_max_hp or attack.dispel is not None:
        return False
    for damage in attack.damage:
        if damage.when != "main":
            return False
        for part in damage.parts:
            if part.effects:
                return False
    return True


def blow_for(rules: Ruleset, guard: Guard, attack: Attack, landing: Landing) -> Blow:
    outline = outline_for(rules, guard, without_dice(attack), landing)
    return Blow(dice_for(rules, attack, outline), outline)


def dice_for(rules: Ruleset, attack: Attack, outline: Outline) -> tuple[Expr, ...]:
    dice = []
    for one in outline.thrown:
        amount = attack.damage[one.clause].parts[one.part].amount
        if one.is_critical:
            amount = critical(rules, attack, amount, one.is_weapon_part)
        dice.append(Pool((amount,) * one.best_of, Keep("h", 1)) if one.best_of else amount)
    return tuple(dice)


def stripped(attack: Attack) -> Attack:
    """Without its dice, its bonus to hit and its count. Many attacks differ only in those, and share an outline."""
    clauses = []
    for damage in attack.damage:
        parts = []
        for part in damage.parts:
            parts.append(Part(CAN_FALL_SHORT if bounds(part.amount)[0] < 1 else 0, part.types, part.tags, part.effects))
        clauses.append(replace(damage, parts=tuple(parts)))
    return replace(attack, damage=tuple(clauses), to_hit=None, count=1)


@lru_cache(maxsize=256)
def without_dice(attack: Attack) -> Attack:
    """`stripped`, for an attack that is asked about again. Equal results are one object, which compares quickly."""
    return _shared(stripped(attack))


@lru_cache(maxsize=1024)
def _shared(attack: Attack) -> Attack:
    return attack


def _thrown(attack: Attack, landing: Landing) -> Iterator[Thrown]:
    for clause, damage in enumerate(attack.damage):
        # Dice behind a save are not doubled.
        is_hit = damage.when in ("main", "once", "on hit", "sneak attack") and not attack.save
        weapon = weapon_part(damage.parts) if damage.when == "main" else None
        for part in range(len(damage.parts)) if lands(attack, clause, landing) else ():
            best_of = attack.best_of if is_hit and part == weapon and BEST_OF not in landing.spent else None
            yield Thrown(clause, part, part == weapon, is_hit and landing.outcome == "crit", best_of)


@lru_cache(maxsize=4096)
def outline_for(rules: Ruleset, guard: Guard, attack: Attack, landing: Landing) -> Outline:
    """The attack is without its dice."""
    thrown = tuple(_thrown(attack, landing))
    if landing.outcome == "crit":
        plain = outline_for(rules, guard, attack, replace(landing, outcome="hit"))
        if len(plain.thrown) == len(thrown):  # It has no more parts, only more dice.
            return replace(plain, thrown=thrown)
    readings = _readings(rules, guard, attack, landing)
    doubted = _doubted(rules, guard, attack)
    shared = {other: Doubt(rules, guard, other, landing) for _, other in doubted}
    doubts = {word: shared[other] for word, other in doubted}
    default = describe(facts_of(rules, attack))
    house = tuple((text, _readings(without, guard, attack, landing)[0]) for text, without in rules.house_rules)
    assumed = [*attack.assumed, *guard.assumed]
    if "nonlethal" in attack.tags and rules.nonlethal == "none":
        assumed.append(f"{rules.name} keeps no separate count of nonlethal damage, so it is taken as ordinary damage.")
    plans = tuple([plan for reading in readings for plan in reading.plans])
    unread = (*attack.unread, *guard.unread)
    return Outline(thrown, readings, plans, default, doubts, house, tuple(assumed), unread)


@lru_cache(maxsize=4096)
def _doubted(rules: Ruleset, guard: Guard, attack: Attack) -> list[tuple[str, Attack]]:
    """The tags that were left to a default and could matter, each with an attack that fares as it would."""
    # Only a weapon deals at least 1.
    if rules.minimum != "none" and any(part.amount == CAN_FALL_SHORT for part in attack.main):
        return _tagged(rules, attack)
    if not guard.cares_for_source:
        return []
    first = {all_verdicts(rules, guard, attack): attack}
    alike = [(word, first.setdefault(all_verdicts(rules, guard, one), one)) for word, one in _tagged(rules, attack)]
    return [(word, one) for word, one in alike if one is not attack]


@lru_cache(maxsize=1024)
def _tagged(rules: Ruleset, attack: Attack) -> list[tuple[str, Attack]]:
    return [(word, replace(attack, tags=attack.tags | {word})) for word in unstated(attack, facts_of(rules, attack))]


def _readings(rules: Ruleset, guard: Guard, attack: Attack, landing: Landing) -> tuple[TypeReading, ...]:
    readings = Shaper(rules, guard, attack, landing).readings()
    return tuple([TypeReading(tuple([plan_for(rules, guard, shape) for shape in shapes])) for shapes in readings])
