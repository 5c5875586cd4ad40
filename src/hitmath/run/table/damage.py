"""Runs a blow's plan on dice that were rolled, and writes down each step."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from hitmath.model.attack import Attack
from hitmath.model.creature import Creature
from hitmath.model.dice import Expr
from hitmath.rules.damage.blow import Outline, blow_for, dice_for, needs_a_type, outline_for, simply_lands, stripped
from hitmath.rules.damage.operations import Step, total_of
from hitmath.rules.damage.plan import Plan
from hitmath.rules.damage.shape import Landing
from hitmath.rules.damage.triggers import trait_triggers
from hitmath.rules.editions import Ruleset
from hitmath.rules.guard import Guard
from hitmath.rules.sheet import sheet_for
from hitmath.rules.status import FRESH
from hitmath.run.table.dice import Roller
from hitmath.run.table.result import Result

_PLAIN_HIT = Landing()


class WrittenBlow(Struct, frozen=True):
    """A blow with its dice written out."""

    dice: tuple[Expr, ...]
    written: tuple[str, ...]
    outline: Outline
    house_rules: tuple[str, ...]
    """Those that changed the dice, as only those on critical hits can."""


@lru_cache(maxsize=256)
def written_blow(rules: Ruleset, guard: Guard, attack: Attack, landing: Landing) -> WrittenBlow:
    blow = blow_for(rules, guard, attack, landing)
    house = [text for text, without in rules.house_rules if blow_for(without, guard, attack, landing).dice != blow.dice]
    return WrittenBlow(blow.dice, tuple(map(str, blow.dice)), blow.outline, tuple(house))


def land_simply(rules: Ruleset, attacks: tuple[Attack, ...], target: Creature, roller: Roller) -> Result | None:
    """The result of plain damage on bare defenses, where the rules of a turn have nothing to add. Otherwise None."""
    if len(attacks) > 1 or target.hp is not None or target.states or target.temp_hp or target.nonlethal:
        return None
    attack = attacks[0]
    if attack.count > 1 or attack.to_hit is not None:
        return None
    if not (found := _simple_outline(rules, target.defenses, stripped(attack))):
        return None
    guard, outline = found
    dice = dice_for(rules, attack, outline)
    written, rolled, faces = [], [], []
    for expr in dice:
        own: list[int] = []
        faces.append(own)
        rolled.append(roller.roll(expr, own))
        written.append(str(expr))
    return work_out(guard, _PLAIN_HIT, WrittenBlow(dice, tuple(written), outline, ()), rolled, faces)[0]


@lru_cache(maxsize=256)
def _simple_outline(rules: Ruleset, defenses: str, bare: Attack) -> tuple[Guard, Outline] | None:
    guard = sheet_for(rules, defenses).guard(FRESH)
    return (guard, outline_for(rules, guard, bare, _PLAIN_HIT)) if simply_lands(rules, guard, bare) else None


def work_out(
    guard: Guard, landing: Landing, blow: WrittenBlow, rolled: Sequence[int], faces: Sequence[list[int]]
) -> tuple[Result, Plan, list[int]]:
    """The result before hit points, the plan that gave it, and the plan's final amounts."""
    outline = blow.outline
    plan = outline.readings[0].worst(rolled)
    steps, total = [], 0
    by_type: dict[str, int] = {}
    for place, slot in enumerate(plan.feeds):
        steps.append(Step("roll", slot.label, rolled[place], blow.written[place], faces[place]))
        by_type[slot.label] = 0
    steps += plan.rows
    amounts = plan.run(rolled, steps)
    for slot in plan.damage:
        by_type[slot.label] += amounts[slot.at]
        total += amounts[slot.at]
    for slot in plan.gains:
        by_type.pop(slot.label, None)
    result = Result(
        landing.outcome, None, total, by_type, steps, [], [*outline.assumed, *plan.assumed], [*outline.unread]
    )
    if len(outline.readings) > 1:
        _check_readings(outline, rolled)
    if outline.doubts:
        result.assumed += outline.decided([rolled])
    if outline.house_rules:
        changed = [text for text, without in outline.house_rules if without.harm(rolled)[0] != total]
        steps += [Step("house rule", "", 0, f"house rule: {text}") for text in (*blow.house_rules, *changed)]
    for effect, slots in plan.effects.items():
        result.effects[effect.name] = result.effects.get(effect.name, False) or total_of(amounts, slots) > 0
    if guard.triggered:
        result.triggers += trait_triggers(plan, rolled, amounts)
    return result, plan, amounts


def _check_readings(outline: Outline, rolled: Sequence[int]) -> None:
    """Typeless damage must come out the same as any type that it could be."""
    upshots = []
    for reading in outline.readings:
        plan = reading.worst(rolled)
        amounts = plan.run(rolled)
        happen = [effect for effect, slots in plan.effects.items() if total_of(amounts, slots) > 0]
        drains = [total_of(amounts, plan.drains[effect]) for effect in happen if effect in plan.drains]
        upshots.append((plan.harm(amounts), happen, drains, list(trait_triggers(plan, rolled, amounts))))
    if any(upshot != upshots[0] for upshot in upshots):
        raise needs_a_type()
