"""The chance of each answer to a rule's question."""

from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np
from msgspec.structs import replace

from hitmath.model.creature import Creature
from hitmath.rules.body import NO_HARM, Body, Harm
from hitmath.rules.damage.operations import Amount
from hitmath.rules.scene import Die, Fact, Roll
from hitmath.run.exact.dice import DiceOdds
from hitmath.run.exact.distribution import Work

UNFOLLOWED = Body(0)
"""For a question that does not read hit points."""


def chance_of(question: Roll | Fact, answer: Any, creature: Creature, harm: Harm, body: Body) -> Amount:
    """A number, or an array if the question reads amounts that are arrays."""
    if isinstance(question, Fact):
        return question.holds(creature, harm, body) == answer
    own, need = question.numbers(creature, harm, body)
    if isinstance(lead := own - need, int):
        return _chances(question, lead).get(answer, 0.0)
    lowest, chances = _by_lead(question, answer)
    return chances.take(lead - lowest, mode="clip")


def results_of(roll: Roll, creature: Creature) -> dict[Any, float]:
    """The chance of each result of a roll that comes before any damage."""
    own, need = roll.numbers(creature, NO_HARM, UNFOLLOWED)
    return _chances(roll, own - need)


@cache
def ways(die: Die | None) -> dict[int, int]:
    """How many of the equally likely rolls give each face."""
    if die is None:
        return {0: 1}
    faces = range(1, die.sides + 1)
    if not die.lucky:
        counts = [face**die.count - (face - 1) ** die.count for face in faces]
        return dict(zip(faces, counts if die.highest else reversed(counts), strict=True))
    found = dict.fromkeys(faces, 0)
    for first in map(list, product(faces, repeat=die.count)):
        rolls = [[*first, spare] for spare in faces] if die.rerolls(first) else [first]
        for roll in rolls:
            found[die.natural(roll)] += die.sides // len(rolls)
    return found


@lru_cache(maxsize=16_384)
def _chances(roll: Roll, lead: int) -> dict[Any, float]:
    """`lead` is the creature's own bonus less the number to reach. The die is counted in whole numbers."""
    if isinstance(roll.bonus, int) and roll.bonus:  # Only the sum of the two matters.
        return _chances(_without_bonus(roll), lead + roll.bonus)
    (lowest, highest), counts = roll.margins(), ways(roll.die)
    found: dict[Any, float] = {}
    for natural, count in counts.items():
        if not roll.bonus:
            margins = [(natural + lead, 1.0)]
        else:
            clipped = _bonuses(roll).plus(natural + lead).capped(highest).negated().capped(-lowest).negated()
            margins = list(enumerate(clipped.p.tolist(), clipped.low))
        for margin, chance in margins:
            result = roll.result(natural, margin)
            found[result] = found.get(result, 0) + count * chance
    total = sum(counts.values())
    return {result: count / total for result, count in found.items()}


@lru_cache(maxsize=256)
def _without_bonus(roll: Roll) -> Roll:
    return replace(roll, bonus=0)


@lru_cache(maxsize=256)
def _bonuses(roll: Roll) -> Any:
    return DiceOdds(Work()).of(roll.bonus)


@lru_cache(maxsize=1024)
def _by_lead(roll: Roll, answer: Any) -> tuple[int, Any]:
    """The chance for each lead from the lowest that matters to the highest."""
    bonuses, sides = _bonuses(roll), roll.die.sides if roll.die else 0
    worst, best = roll.margins()
    lowest, highest = worst - bonuses.high - sides, best - bonuses.low
    Work().afford(100_000 * (highest - lowest) * len(bonuses.p))
    return lowest, np.array([_chances(roll, lead).get(answer, 0.0) for lead in range(lowest, highest + 1)])
