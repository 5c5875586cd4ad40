"""`hitmath.hit`."""

import random
from collections.abc import Sequence

from hitmath.api.inputs import RulesLike, TargetLike, TurnLike, creature_for, ruleset, turn_for
from hitmath.model.attack import Attack
from hitmath.rolling.dice import Roller
from hitmath.rolling.hit import resolve
from hitmath.rolling.result import Hit
from hitmath.rules.d20 import Outcome
from hitmath.rules.guard import guard_for

_UNSEEDED = random.random


def hit(
    attack: TurnLike,
    target: TargetLike = None,
    *,
    rules: RulesLike = None,
    bestiary: str | None = None,
    dialect: str | None = None,
    outcome: Outcome | None = None,
    saved: bool | None = None,
    rolls: Sequence[int] | None = None,
    d20: int | None = None,
    reactions: Sequence[str] = (),
    overrule: Sequence[str] = (),
    seed: int | None = None,
) -> Hit:
    """Resolve one attack against one target.

    >>> hit("8 slashing + 2 fire", "resistance 5 (weapons) and 3 (fire)").by_type
    {'slashing': 3, 'fire': 0}

    Whatever the table has not settled with `outcome`, `d20`, `saved` or `rolls` is rolled, repeatably with a
    `seed`. The target takes the `reactions` named, and does without the defenses in `overrule`.
    """
    in_use = ruleset(rules)
    creature = creature_for(target, in_use, bestiary)
    if not isinstance(attack, Attack):
        attack = turn_for(attack, in_use, bestiary, dialect).only()
    guard = guard_for(in_use, creature.defenses, creature.states, tuple(overrule))
    roller = Roller(_UNSEEDED if seed is None else random.Random(seed).random)
    return resolve(in_use, guard, attack, creature, roller, outcome, saved, rolls, d20, reactions)
