"""One roll of damage for several targets, each with defenses of its own.

They share a number from 0 to 1, which stands for the roll of the line's first part. No defense makes a higher roll hurt
less, so with no other dice it is also each target's place among its own totals. Further parts need rolls of their own.
"""

import numpy as np

from hitmath.model.dice import has_dice
from hitmath.rules.damage.blow import Blow
from hitmath.rules.damage.operations import total_of
from hitmath.run.exact.dice import DiceOdds
from hitmath.run.forecast.arrays import Array

_TIES = 1 << 40


def has_later_dice(blow: Blow) -> bool:
    return any(has_dice(dice) for dice, key in zip(blow.dice, _keys(blow), strict=True) if key)


def _keys(blow: Blow) -> list[int]:
    """A number for each part that lands, which is the same for every target. The line's first part has 0."""
    return [thrown.clause << 16 | thrown.part for thrown in blow.outline.thrown]


class InParts:
    def __init__(self, blow: Blow, dice: DiceOdds, totals: Array, p: Array) -> None:
        """`totals` and `p` are those of the blow's outcomes, in order."""
        self._plans, self._totals, self._reach = blow.outline.readings[0].plans, totals, np.append(0, p.cumsum())
        dists = zip(_keys(blow), map(dice.of, blow.dice), strict=True)
        self._parts = [(key, dist.low, dist.p.cumsum()[:-1]) for key, dist in dists]

    def luck(self, shared: Array) -> Array:
        """The luck that draws the total which these rolls come to."""
        rolled = [low + reach.searchsorted(_derived(shared, key), "right") for key, low, reach in self._parts]
        totals = np.zeros(len(shared))
        for plan in self._plans:  # Damage of two types counts as the worse.
            totals = np.maximum(totals, total_of(plan.run(rolled), plan.damage))
        least, most = (self._reach[self._totals.searchsorted(totals, side)] for side in ("left", "right"))
        luck: Array = least + (most - least) * _derived(shared, _TIES)
        return luck


def _derived(luck: Array, key: int) -> Array:
    """For each key but 0, other luck that follows from this and has nothing in common with it: a step of SplitMix64."""
    if not key:
        return luck
    bits = luck.view(np.uint64) + np.uint64(key * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    return (bits >> np.uint64(11)) / 2**53
