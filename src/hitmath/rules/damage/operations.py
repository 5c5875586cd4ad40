"""The arithmetic of defenses.

An amount is an int for one hit, or a NumPy array of every outcome for odds. So nothing here branches on an
amount, or changes one in place: no `if`, `min`, `max`, `not` or `+=`.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import gcd
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

Amount: TypeAlias = Any


def halved(amount: Amount) -> Amount:
    return amount // 2


def halved_up(amount: Amount) -> Amount:
    return (amount + 1) // 2


def nothing(amount: Amount) -> Amount:
    return amount * 0


def over(amount: Amount, number: Amount = 0) -> Amount:
    """How far it is above the number, if at all."""
    return (amount - number) * (amount > number)


def at_most(amount: Amount, cap: Amount) -> Amount:
    return amount - over(amount, cap)


def precedes(one: list[Amount], other: list[Amount]) -> Amount:
    """`one < other`, as lists compare."""
    lower: Amount = False
    for mine, theirs in zip(reversed(one), reversed(other), strict=True):
        lower = (mine < theirs) | ((mine == theirs) & lower)
    return lower


@lru_cache(maxsize=1024)
def less(number: int) -> Callable[[Amount], Amount]:
    """It is cached so that equal operations compare equal, and odds can share their results."""
    return lambda amount: over(amount, number)


class Scale(Struct, frozen=True):
    percent: int

    def __call__(self, amount: Amount) -> Amount:
        return amount * self.percent // 100


class Step(Struct, frozen=True, omit_defaults=True):
    """One row of a hit's arithmetic. The changes add up to the damage taken."""

    rule: str
    """`roll`, `overcome`, or the kind of rule that changed the damage."""
    type: str
    """The damage type, or nothing for a row about the whole hit."""
    change: int
    detail: str
    """The dice or the defense, in notation."""
    dice: list[int] = []
    """The faces rolled."""
    by: str = ""
    """What overcame the defense."""


Trace: TypeAlias = list[Step] | None


class Slot(Struct, frozen=True, gc=False):
    """A place in the list of amounts, and the type that it is shown under."""

    at: int
    label: str


def unlabelled(slots: Iterable[Slot]) -> tuple[Slot, ...]:
    return tuple([Slot(slot.at, "") for slot in slots])


class Operation(Struct, frozen=True, gc=False):
    """One rule acting on some of a hit's amounts. With a trace, it also writes down what it changed."""

    rule: str
    detail: str
    slots: tuple[Slot, ...]

    def run(self, amounts: list[Amount], trace: Trace) -> None:
        raise NotImplementedError

    def touches(self) -> set[int]:
        """The amounts that it reads or writes, which odds must treat together."""
        return {slot.at for slot in self.slots}

    def unworded(self) -> "Operation":
        """Those that do the same arithmetic are then equal, whatever the defense and the type."""
        return replace(self, rule="", detail="", slots=unlabelled(self.slots))

    def period(self) -> int:
        """Each so much more damage adds the same to its result, whatever came before. 0 if there is no such amount."""
        return 0

    def put(self, slot: Slot, amount: Amount, amounts: list[Amount], trace: Trace) -> None:
        if trace is not None and amount != amounts[slot.at]:
            trace.append(Step(self.rule, slot.label, amount - amounts[slot.at], self.detail))
        amounts[slot.at] = amount


def run_all(operations: Iterable[Operation], amounts: list[Amount], trace: Trace = None) -> list[Amount]:
    for operation in operations:
        operation.run(amounts, trace)
    return amounts


def total_of(amounts: list[Amount], slots: Iterable[Slot]) -> Amount:
    total = None  # Adding an array to 0 would copy it.
    for slot in slots:
        total = amounts[slot.at] if total is None else total + amounts[slot.at]
    return 0 if total is None else total


class Pooled(Operation, frozen=True):
    """Applies a function to a running sum, so that a halving rounds once and a flat amount is spent once."""

    apply: Callable[[Amount], Amount]

    def run(self, amounts: list[Amount], trace: Trace) -> None:
        before = after = None
        for slot in self.slots:
            amount = amounts[slot.at]
            before = amount if before is None else before + amount
            reached = self.apply(before)
            amounts[slot.at], after = reached if after is None else reached - after, reached
            if trace is not None and amounts[slot.at] != amount:
                trace.append(Step(self.rule, slot.label, amounts[slot.at] - amount, self.detail))

    def period(self) -> int:
        if isinstance(self.apply, Scale):
            return 100 // gcd(self.apply.percent, 100)
        return 2 if self.apply in (halved, halved_up, nothing) else 0


class Floor(Operation, frozen=True):
    """A type never goes below 0. A negative part comes off the others of its type."""

    def run(self, amounts: list[Amount], trace: Trace) -> None:
        left = over(total_of(amounts, self.slots))
        for slot in self.slots:
            kept = at_most(over(amounts[slot.at]), left)
            left = left - kept
            self.put(slot, kept, amounts, trace)


class Minimum(Operation, frozen=True):
    """Less than 1 in the first slot becomes 1 in the last."""

    def run(self, amounts: list[Amount], trace: Trace) -> None:
        rolled, least = self.slots[0], self.slots[-1]
        short = amounts[rolled.at] < 1
        self.put(rolled, over(amounts[rolled.at]), amounts, trace)
        self.put(least, amounts[least.at] + short, amounts, trace)


class MoveToHealing(Operation, frozen=True):
    """Moves the first slot's damage into the last, which is healing."""

    def run(self, amounts: list[Amount], trace: Trace) -> None:
        damage, healing = self.slots
        amounts[healing.at] = amounts[damage.at]
        self.put(damage, nothing(amounts[damage.at]), amounts, trace)


class Threshold(Operation, frozen=True):
    least: int

    def run(self, amounts: list[Amount], trace: Trace) -> None:
        lands = total_of(amounts, self.slots) >= self.least
        for slot in self.slots:
            self.put(slot, amounts[slot.at] * lands, amounts, trace)


class Choice(Operation, frozen=True):
    """The alternative that leaves the lowest total. A tie spares the alphabetically first type."""

    alternatives: tuple[tuple[Operation, ...], ...]
    types: tuple[tuple[Slot, ...], ...]

    def run(self, amounts: list[Amount], trace: Trace) -> None:
        best, chosen = run_all(self.alternatives[0], amounts.copy()), 0
        for number, alternative in enumerate(self.alternatives[1:], 1):
            trial = run_all(alternative, amounts.copy())
            ranked = (self.slots, *self.types[:-1])
            better = precedes([total_of(trial, slots) for slots in ranked], [total_of(best, slots) for slots in ranked])
            for slot in self.slots:
                best[slot.at] = best[slot.at] + (trial[slot.at] - best[slot.at]) * better
            if trace is not None and better:
                chosen = number
        if trace is None:
            amounts[:] = best
        else:
            run_all(self.alternatives[chosen], amounts, trace)


class NeedsWound(Operation, frozen=True):
    """Stops what rides on a wound when flat resistance leaves none of that wound."""

    opened: Slot
    shut: Slot
    """One of these two ends at 1, and the other at 0."""
    wound: tuple[Slot, ...]
    trial: tuple[Operation, ...]
    """What happens to the main damage, up to flat resistance and without halving resistance."""

    def run(self, amounts: list[Amount], trace: Trace) -> None:
        passes = total_of(run_all(self.trial, amounts.copy()), self.wound) > 0
        amounts[self.opened.at], amounts[self.shut.at] = 1 * passes, 1 - passes
        for slot in self.slots:
            self.put(slot, amounts[slot.at] * passes, amounts, trace)
        if trace is not None and not passes and not self.slots:
            trace.append(Step(self.rule, "", 0, self.detail))

    def touches(self) -> set[int]:
        touched = {slot.at for slot in (*self.slots, *self.wound, self.opened, self.shut)}
        for operation in reversed(self.trial):
            if operation.touches() & touched:
                touched |= operation.touches()
        return touched
