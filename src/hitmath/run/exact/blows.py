"""The distribution of one blow: its plan, run on a grid over only the parts that a rule ties together."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple, TypeAlias

from msgspec import Struct

from hitmath.model.attack import Attack
from hitmath.model.dice import Expr, add, split_number
from hitmath.model.effect import Effect
from hitmath.rules.damage.blow import Blow, Outline, blow_for, needs_a_type
from hitmath.rules.damage.operations import (
    Amount,
    Choice,
    NeedsWound,
    Operation,
    Slot,
    precedes,
    run_all,
    total_of,
    unlabelled,
)
from hitmath.rules.damage.plan import Plan
from hitmath.rules.damage.shape import Landing
from hitmath.rules.editions import Ruleset
from hitmath.rules.guard import Guard
from hitmath.rules.strikes import Dealt
from hitmath.run.exact.dice import DiceOdds, is_everyday
from hitmath.run.exact.distribution import CALL, Dist, Keyed, Work, certain, mix

More: TypeAlias = tuple[int, int, tuple[int, ...]]
"""The nonlethal damage, the healing and the drains that come with some damage."""
NOTHING_MORE: More = (0, 0, ())

_TIED = "Too many large damage types are tied together by one defense. Use fewer types or fewer dice."
_FEW_PARTS = 4


class Share(NamedTuple):
    """A blow's outcomes that are alike in all but their total."""

    dealt: Dealt
    more: More
    damage: Dist


class Mark(Struct, frozen=True):
    """A fact that travels beside the total: an amount, or only whether it is above 0."""

    field: str
    """Of the plan."""
    effect: Effect | None = None
    is_amount: bool = False

    def slots(self, plan: Plan) -> tuple[Slot, ...]:
        found = getattr(plan, self.field)
        return tuple(found.get(self.effect, ()) if self.effect else found)


class Watch(Struct, frozen=True, cache_hash=True):
    """What must be known of a blow besides its total."""

    effects: tuple[Effect, ...] = ()
    no_wound: bool = False
    survival: bool = False
    """All that bears on hit points."""


_UNWATCHED = Watch()


def _marks(watch: Watch, plans: tuple[Plan, ...]) -> tuple[Mark, ...]:
    marks = [Mark("effects", effect) for effect in watch.effects]
    if watch.no_wound:
        marks.append(Mark("no_wound"))
    if watch.survival:
        marks += [
            Mark("stops_regeneration"),
            Mark("radiant"),
            Mark("nonlethal", None, True),
            Mark("healing", None, True),
        ]
        marks += [Mark("drains", effect, True) for effect in watch.effects]
    return tuple([mark for mark in marks if any(mark.slots(plan) for plan in plans)])


def _shares(marks: tuple[Mark, ...], keyed: Keyed) -> list[Share]:
    return [_share(marks, values, damage) for values, damage in keyed.items()]


def _share(marks: tuple[Mark, ...], values: tuple[int, ...], damage: Dist) -> Share:
    found = {(mark.field, mark.effect): value for mark, value in zip(marks, values, strict=True) if value}
    effects = tuple([effect for field, effect in found if field == "effects" and effect])
    flags = [(field, None) in found for field in ("no_wound", "stops_regeneration", "radiant", "healing")]
    drains = tuple([found["drains", effect] for effect in effects if ("drains", effect) in found])
    more = found.get(("nonlethal", None), 0), found.get(("healing", None), 0), drains
    return Share(Dealt(effects, *flags), NOTHING_MORE if more == NOTHING_MORE else more, damage)


_Marked: TypeAlias = tuple[tuple[bool, tuple[Slot, ...]], ...]
"""For each mark, whether it is an amount, and the slots that set it."""


class _Group(Struct, frozen=True, cache_hash=True):
    """Amounts that rules tie together. They are independent of all others."""

    start: tuple[int, ...]
    fed: tuple[int, ...]
    """The amounts that dice are rolled into."""
    operations: tuple[Operation, ...]
    counted: tuple[Slot, ...]
    marks: _Marked
    steps: int

    def odds(self, rolled: list[Dist], work: Work) -> Keyed:
        if self.counted and len(rolled) == 1 and not self.marks:
            if not self.operations:
                return {(): rolled[0]}
            if len(rolled[0].p) > 1:
                return {(): work.mapped(rolled[0], self._total, self.steps)}
        return work.grid(rolled, self._evaluate, self.steps, _TIED)

    def slides(self, feeds: "_Feeds") -> Iterator[tuple[int, int, int]]:
        period = 0 if self.marks else prod([operation.period() for operation in self.operations])
        for place, parts in enumerate(feeds if period else ()):
            more = [period if other == place else 0 for other in range(len(feeds))]
            gain = self._evaluate(more)[1] - self._evaluate([0] * len(feeds))[1]
            yield from [(part, period, gain) for part in parts]

    def _total(self, values: Amount) -> Amount:
        amounts: list[Amount] = list(self.start)
        amounts[self.fed[0]] = values
        return total_of(run_all(self.operations, amounts), self.counted)

    def _evaluate(self, grids: list[Any]) -> tuple[list[Amount], Amount]:
        amounts: list[Amount] = list(self.start)
        for place, grid in enumerate(grids):
            amounts[self.fed[place]] = grid
        run_all(self.operations, amounts)
        return _mark(amounts, self.marks), total_of(amounts, self.counted)


_Rolled: TypeAlias = tuple[tuple[Expr, ...], ...]
"""The dice that go into each amount of a group."""
_Feeds: TypeAlias = tuple[tuple[int, ...], ...]
"""The parts that go into each amount that a group is fed."""
_Fed: TypeAlias = tuple[_Group, _Feeds]


class _Layout(Struct, frozen=True, eq=False):
    """A plan's independent groups, and what is then done to their total."""

    groups: tuple[_Fed, ...]
    on_the_total: _Group | None
    marks: tuple[Mark, ...]
    slides: list[tuple[int, int, int]]
    """Each part whose number only moves the total: each so much of it adds so much."""
    is_light: bool
    """Whether it needs no grid, and has few shares."""

    def slid(self, dice: tuple[Expr, ...]) -> tuple[tuple[Expr, ...], int]:
        """The dice with as little of their numbers as can be, and the offset that makes up for the rest."""
        rolled, offset = list(dice), 0
        for part, period, gain in self.slides:
            rest, number = split_number(rolled[part])
            if number:
                rolled[part] = add((rest, number % period)) if number % period else rest
                offset += number // period * gain
        return tuple(rolled), offset


class BlowOdds:
    """Distributions of blows. A type that meets the same rules in many of them is computed once."""

    def __init__(self, dice: DiceOdds) -> None:
        self.dice = dice
        self._groups: dict[tuple[_Group, _Rolled], Keyed] = {}
        self._blows: dict[tuple[Guard, Attack, Landing, Watch], tuple[Blow, list[Share]]] = {}
        self._known: dict[tuple[_Layout, tuple[Expr, ...]], list[Share]] = {}

    def of(
        self, rules: Ruleset, guard: Guard, attack: Attack, landing: Landing, watch: Watch
    ) -> tuple[Blow, list[Share]]:
        if (found := self._blows.get(key := (guard, attack, landing, watch))) is None:
            blow = blow_for(rules, guard, attack, landing)
            self.dice.work.spend(CALL * (len(blow.dice) + 1) * (15 + 10 * len(guard.defenses)))
            if layout := _layout_of(blow.outline, watch):
                shares = self._by_groups(layout, blow.dice)
            else:
                marks = _marks(watch, blow.outline.plans)
                shares = _shares(marks, _every_reading(blow, marks, self.dice))
            found = self._blows[key] = blow, shares
        return found

    def _by_groups(self, layout: _Layout, dice: tuple[Expr, ...]) -> list[Share]:
        rolled, offset = layout.slid(dice)
        if (shares := _everyday(layout, rolled) or self._known.get((layout, rolled))) is None:
            shares = self._known[layout, rolled] = self._worked_out(layout, rolled)
        return [Share(dealt, more, damage.plus(offset)) for dealt, more, damage in shares] if offset else shares

    def _worked_out(self, layout: _Layout, rolled: tuple[Expr, ...]) -> list[Share]:
        dice, result = self.dice, None
        for group, feeds in layout.groups:
            exprs = tuple([tuple(map(rolled.__getitem__, parts)) for parts in feeds])
            if (keyed := self._groups.get((group, exprs))) is None:
                keyed = self._groups[group, exprs] = group.odds(list(map(dice.sum_of, exprs)), dice.work)
            result = _joined(result, keyed, layout.marks, dice) if result else keyed
        result = result or {(): certain(0)}
        if layout.on_the_total:
            result = layout.on_the_total.odds([result[()]], dice.work)
        return _shares(layout.marks, result)


def small_blow(outline: Outline, dice: tuple[Expr, ...]) -> tuple[Dist, float] | None:
    """Its total and the mean of that, if they take too little work to need a budget."""
    if not (layout := _layout_of(outline, _UNWATCHED)):
        return None
    rolled, offset = layout.slid(dice)
    if not (found := _everyday_total(layout, rolled)):
        return None
    total, mean = found
    return total.plus(offset), mean + offset


@lru_cache(maxsize=2048)
def _everyday_total(layout: _Layout, rolled: tuple[Expr, ...]) -> tuple[Dist, float] | None:
    return (shares[0].damage, shares[0].damage.mean) if (shares := _everyday(layout, rolled)) else None


@lru_cache(maxsize=2048)
def _everyday(layout: _Layout, rolled: tuple[Expr, ...]) -> list[Share] | None:
    """A small blow is kept for later questions. None for any other."""
    if layout.is_light and len(rolled) <= _FEW_PARTS and all(map(is_everyday, rolled)):
        return BlowOdds(DiceOdds(Work()))._worked_out(layout, rolled)
    return None


@lru_cache(maxsize=4096)
def _layout_of(outline: Outline, watch: Watch) -> _Layout | None:
    """None if it has several plans."""
    return _layout(outline.plans[0], _marks(watch, outline.plans)) if len(outline.plans) == 1 else None


@lru_cache(maxsize=4096)
def _layout(plan: Plan, marks: tuple[Mark, ...]) -> _Layout:
    start, counted = tuple(plan.start), plan.damage

    def group(places: set[int], operations: Sequence[Operation]) -> _Fed:
        feeds: dict[int, list[int]] = {}
        for part, slot in enumerate(plan.feeds):
            if slot.at in places:
                feeds.setdefault(slot.at, []).append(part)
        own = [(mark.is_amount, _among(places, mark.slots(plan))) for mark in marks]
        watched = tuple(own) if any(slots for _, slots in own) else ()
        steps = _steps(operations) + len(watched)
        unworded = tuple([operation.unworded() for operation in operations])
        fed = _Group(start, tuple(feeds), unworded, _among(places, counted), watched, steps)
        return fed, tuple(map(tuple, feeds.values()))

    # A rule on the whole hit needs only its total, unless it spares a part or its parts are read afterwards.
    spares = any(row.detail == operation.detail for row in plan.rows for operation in plan.closing)
    if not plan.closing or not plan.closing[0].slots or spares or marks:
        groups, on_the_total = [group(*tied) for tied in _tied(plan, plan.operations + plan.closing)], None
    else:
        first = plan.closing[0].slots[0]
        on_the_total = _Group(start, (first.at,), plan.closing, (first,), (), len(plan.closing))
        groups = [group(*tied) for tied in _tied(plan, plan.operations)]
    return _laid_out(tuple(groups), on_the_total, marks)


def _among(places: set[int], slots: Iterable[Slot]) -> tuple[Slot, ...]:
    """Without their labels, so that damage of any type can share a group."""
    return unlabelled([slot for slot in slots if slot.at in places])


@lru_cache(maxsize=4096)
def _laid_out(groups: tuple[_Fed, ...], on_the_total: _Group | None, marks: tuple[Mark, ...]) -> _Layout:
    """Plans that do the same to their dice have one layout, and so share their distributions."""
    slides = [] if on_the_total else [slide for one, feeds in groups for slide in one.slides(feeds)]
    is_light = all(len(feeds) <= 1 for _, feeds in groups) and not any(mark.is_amount for mark in marks)
    return _Layout(groups, on_the_total, marks, slides, is_light)


def _tied(plan: Plan, operations: Iterable[Operation]) -> list[tuple[set[int], list[Operation]]]:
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


def _mark(amounts: list[Amount], marks: _Marked) -> list[Amount]:
    return [total_of(amounts, slots) if is_amount else 1 * (total_of(amounts, slots) > 0) for is_amount, slots in marks]


def _steps(operations: Iterable[Operation]) -> int:
    """About how many passes over the grid they take."""
    steps = 0
    for operation in operations:
        steps += len(operation.slots)
        if isinstance(operation, Choice):
            steps += sum(_steps(alternative) + 2 * len(operation.slots) for alternative in operation.alternatives)
        elif isinstance(operation, NeedsWound):
            steps += _steps(operation.trial)
    return steps


def _joined(one: Keyed, other: Keyed, marks: tuple[Mark, ...], dice: DiceOdds) -> Keyed:
    """A group that sets no mark has the empty key."""
    if len(one) == len(other) == 1 and () in one and () in other:
        return {(): dice.work.convolve(one[()], other[()])}
    widest = max(len(dist.p) for dist in one.values()) + max(len(dist.p) for dist in other.values())
    dice.work.spend(len(one) * len(other) * (CALL + 60 * widest))  # Each sum is also kept, which costs memory.
    shares: dict[tuple[int, ...], list[Dist]] = {}
    for a, first in one.items():
        for b, second in other.items():
            values = tuple([x + y if mark.is_amount else x | y for mark, x, y in zip(marks, a, b, strict=False)])
            shares.setdefault(values or a or b, []).append(dice.work.convolve(first, second))
    return {values: mix(dists) for values, dists in shares.items()}


def _every_reading(blow: Blow, marks: tuple[Mark, ...], dice: DiceOdds) -> Keyed:
    """Two-type damage counts as the worse type, roll by roll. Typeless damage must come out the same as any type."""
    plans = blow.outline.plans
    alike: dict[tuple[int, ...], list[int]] = {}
    for part in range(len(blow.dice)):
        alike.setdefault(tuple(plan.feeds[part].at for plan in plans), []).append(part)

    def worst(choices: tuple[Plan, ...], rolled: list[Amount]) -> list[Amount]:
        """The total and the marks of the worst of them."""
        best: list[Amount] = []
        for plan in choices:
            amounts = plan.run(rolled)
            harm, marked = plan.harm(amounts), tuple([(mark.is_amount, mark.slots(plan)) for mark in marks])
            trial = [*harm, total_of(amounts, plan.damage), *_mark(amounts, marked)]
            worse = precedes(best[: len(harm)], harm) if best else False
            best = [old + (new - old) * worse for old, new in zip(best or trial, trial, strict=True)]
        return best[len(harm) :]

    def evaluate(grids: list[Any]) -> tuple[list[Amount], Amount]:
        firsts = dict(zip((parts[0] for parts in alike.values()), grids, strict=True))
        rolled = [firsts.get(part, 0) for part in range(len(blow.dice))]
        first, *others = (worst(reading.plans, rolled) for reading in blow.outline.readings)
        differs = sum(mine != theirs for other in others for mine, theirs in zip(first, other, strict=True))
        return [1 * (differs > 0), *first[1:]], first[0]

    axes = [dice.sum_of([blow.dice[part] for part in parts]) for parts in alike.values()]
    steps = sum(_steps(plan.operations + plan.closing) + 10 for plan in plans)
    keyed = dice.work.grid(axes, evaluate, steps, _TIED)
    if any(differs for differs, *_ in keyed):
        raise needs_a_type()
    return {values[1:]: damage for values, damage in keyed.items()}
