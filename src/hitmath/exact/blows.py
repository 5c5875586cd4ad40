"""The distribution of one blow: its plan, run on a grid over only the parts that a rule ties together."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from msgspec import Struct

from hitmath.exact.dice import DiceOdds
from hitmath.exact.distribution import CALL, Dist, certain, mix
from hitmath.model.dice import Expr, add
from hitmath.rules.blow import Blow, harm, needs_a_type
from hitmath.rules.operations import Amount, Choice, Gate, Operation, Slot, run_all, total_of
from hitmath.rules.plan import Plan

DEALT, STOPPED, RADIANT, FIRST_EFFECT = 1, 2, 4, 8
"""Bits of a mark. Each watched effect has one more, and the healing stands above them all."""
HEALING = 1 << 20

Marked: TypeAlias = dict[int, Dist]
"""Damage by mark: the facts that travel beside the total."""

_TIED = "Too many large damage types are tied together by one defense. Use fewer types or fewer dice."


class Watch(Struct, frozen=True):
    """What must be known of a blow besides its total."""

    dealt: bool = False
    effects: tuple[str, ...] = ()
    survival: bool = False
    """Whether it healed the target, stopped its regeneration or was radiant."""
    lethal_only: bool = False

    def marks(self, plan: Plan) -> list[tuple[int, tuple[Slot, ...]]]:
        marks = [(FIRST_EFFECT << place, plan.effects.get(name, ())) for place, name in enumerate(self.effects)]
        if self.dealt:
            marks.append((DEALT, plan.damage))
        if self.survival:
            marks += [(STOPPED, plan.stops_regeneration), (RADIANT, plan.radiant), (HEALING, plan.healing)]
        return [mark for mark in marks if mark[1]]

    def counted(self, plan: Plan) -> tuple[Slot, ...]:
        return tuple(slot for slot in plan.damage if slot not in plan.nonlethal) if self.lethal_only else plan.damage


def blow_odds(blow: Blow, watch: Watch, dice: DiceOdds) -> Marked:
    readings = blow.outline.readings
    if len(readings) > 1 or len(readings[0].plans) > 1:
        return _every_reading(blow, watch, dice)
    plan = readings[0].plans[0]
    marks, counted = watch.marks(plan), watch.counted(plan)
    # A rule on the whole hit needs only its total, unless something else is read off its parts afterwards.
    on_total = not marks and len(counted) == len(plan.damage) and _on_the_total(plan)
    fed: dict[int, list[Expr]] = {}
    for slot, expr in zip(plan.feeds, blow.dice, strict=True):
        fed.setdefault(slot.at, []).append(expr)
    result = {0: certain(0)}
    for places, operations in _groups(plan, plan.operations if on_total else plan.operations + plan.closing):
        rolled = {at: dice.of(add(fed[at])) for at in places if at in fed}
        result = _joined(result, _group(plan, places, operations, rolled, counted, marks, dice), dice)
    if on_total and plan.closing and plan.closing[0].slots:
        total = {plan.closing[0].slots[0].at: result[0]}
        return _group(plan, set(total), plan.closing, total, counted, [], dice)
    return result


def _on_the_total(plan: Plan) -> bool:
    return not any(row.detail == operation.detail for row in plan.rows for operation in plan.closing)


def _groups(plan: Plan, operations: Iterable[Operation]) -> list[tuple[set[int], list[Operation]]]:
    """The sets of amounts that are independent of each other, each with its operations in order."""
    group_of = [{at} for at in range(len(plan.start))]
    touched = [(operation, operation.touches()) for operation in operations]
    for _, places in touched:
        if len(places) > 1:
            merged = set().union(*(group_of[at] for at in places))
            for at in merged:
                group_of[at] = merged
    return [
        (group, [operation for operation, places in touched if places and places <= group])
        for at, group in enumerate(group_of)
        if at == min(group)
    ]


def _group(
    plan: Plan,
    places: set[int],
    operations: list[Operation] | tuple[Operation, ...],
    rolled: dict[int, Dist],
    counted: tuple[Slot, ...],
    marks: list[tuple[int, tuple[Slot, ...]]],
    dice: DiceOdds,
) -> Marked:
    own = [slot for slot in counted if slot.at in places]
    marks = [(bit, inside) for bit, slots in marks if (inside := tuple(slot for slot in slots if slot.at in places))]
    if own and len(rolled) == 1 and not operations and not marks:
        return {0: next(iter(rolled.values()))}

    def evaluate(grids: list[Any]) -> tuple[Amount, Amount]:
        amounts = plan.start.copy()
        for at, grid in zip(rolled, grids, strict=True):
            amounts[at] = grid
        return _mark(run_all(operations, amounts), marks), total_of(amounts, own)

    return dice.work.grid(list(rolled.values()), evaluate, _steps(operations) + len(marks), _TIED)


def _mark(amounts: list[Amount], marks: list[tuple[int, tuple[Slot, ...]]]) -> Amount:
    mark = 0
    for bit, slots in marks:
        amount = total_of(amounts, slots)
        mark = mark + bit * (amount if bit == HEALING else amount > 0)
    return mark


def _steps(operations: Iterable[Operation]) -> int:
    """About how many passes over the grid they take."""
    steps = 0
    for operation in operations:
        steps += len(operation.slots)
        if isinstance(operation, Choice):
            steps += sum(_steps(alternative) + 2 * len(operation.slots) for alternative in operation.alternatives)
        elif isinstance(operation, Gate):
            steps += _steps(operation.earlier + operation.flat)
    return steps


def _joined(one: Marked, other: Marked, dice: DiceOdds) -> Marked:
    if len(one) == len(other) == 1 and 0 in one and 0 in other:
        return {0: dice.work.convolve(one[0], other[0])}
    dice.work.spend(len(one) * len(other) * CALL)
    shares: dict[int, list[Dist]] = {}
    for a, first in one.items():
        for b, second in other.items():
            mark = (a | b) % HEALING + (a // HEALING + b // HEALING) * HEALING
            shares.setdefault(mark, []).append(dice.work.convolve(first, second))
    return {mark: mix(dists) for mark, dists in shares.items()}


def _every_reading(blow: Blow, watch: Watch, dice: DiceOdds) -> Marked:
    """Two-type damage counts as the worse type, roll by roll. Typeless damage must come out the same as any type."""
    plans = [plan for reading in blow.outline.readings for plan in reading.plans]
    alike: dict[tuple[int, ...], list[int]] = {}
    for part in range(len(blow.dice)):
        alike.setdefault(tuple(plan.feeds[part].at for plan in plans), []).append(part)

    def worst(choices: tuple[Plan, ...], rolled: list[Amount]) -> list[Amount]:
        best: list[Amount] = [-1, 0, 0]
        for plan in choices:
            amounts = plan.run(rolled)
            trial = harm(plan, amounts), _mark(amounts, watch.marks(plan)), total_of(amounts, watch.counted(plan))
            worse = trial[0] > best[0]
            best = [old + (new - old) * worse for old, new in zip(best, trial, strict=True)]
        return best[1:]

    def evaluate(grids: list[Any]) -> tuple[Amount, Amount]:
        firsts = dict(zip((parts[0] for parts in alike.values()), grids, strict=True))
        rolled = [firsts.get(part, 0) for part in range(len(blow.dice))]
        (mark, total), *others = (worst(reading.plans, rolled) for reading in blow.outline.readings)
        differs = sum((mark != other_mark) | (total != other_total) for other_mark, other_total in others) > 0
        return mark - (mark + 1) * differs, total

    axes = [dice.of(add(blow.dice[part] for part in parts)) for parts in alike.values()]
    steps = sum(_steps(plan.operations + plan.closing) + 10 for plan in plans)
    marked = dice.work.grid(axes, evaluate, steps, _TIED)
    if -1 in marked:
        raise needs_a_type()
    return marked
