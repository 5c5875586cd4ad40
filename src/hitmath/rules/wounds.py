"""What a creature's hit points decide besides its life: whether it is bloodied, and what a pool of them reaches."""

from collections.abc import Callable

from msgspec.structs import replace

from hitmath.model.creature import Creature
from hitmath.rules.body import Body, Harm, maximum
from hitmath.rules.conditions import BLOODIED
from hitmath.rules.damage.operations import Amount
from hitmath.rules.guard import Guard
from hitmath.rules.scene import Fact, Scene
from hitmath.rules.status import Lasting


class Bloodied(Fact, frozen=True):
    """It has half its hit points or fewer."""

    reads = "body"

    def holds(self, creature: Creature, harm: Harm, body: Body) -> Amount:
        return (2 * body.hp <= maximum(creature, body)) & (creature.max_hp is not None)


class _StartsBloodied(Fact, frozen=True):
    """For a target that never drops."""

    def holds(self, creature: Creature, harm: Harm, body: Body) -> Amount:
        return creature.hp is not None and Bloodied().holds(creature, harm, Body(creature.hp))


class _HasMaximum(Fact, frozen=True):
    def holds(self, creature: Creature, harm: Harm, body: Body) -> Amount:
        return creature.max_hp is not None


class AtMost(Fact, frozen=True):
    hp: int
    reads = "body"

    def holds(self, creature: Creature, harm: Harm, body: Body) -> Amount:
        return body.hp <= self.hp


class _StartsAtMost(Fact, frozen=True):
    """For a target that never drops."""

    hp: int

    def holds(self, creature: Creature, harm: Harm, body: Body) -> Amount:
        return creature.hp is not None and creature.hp <= self.hp


def has_at_most(scene: Scene, who: int, hp: int) -> bool:
    return scene.holds(who, AtMost(hp) if scene.has_hit_points(who) else _StartsAtMost(hp))


def least_that(holds: Callable[[int], bool], low: int, high: int) -> int:
    """A rule sees no amounts, so it finds one by halving. The answer is `high` if no lower one holds."""
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle + 1, high)
    return low


def attacks_bloodied(scene: Scene, who: int, known: bool) -> bool:
    """Every runner follows the hit points of an attacker that has any."""
    if known and scene.holds(who, _HasMaximum()):
        return scene.holds(who, Bloodied())
    scene.assume(f'The attacker is taken to have over half its hit points. Give them, or the state "{BLOODIED}".')
    return False


def guard_of(scene: Scene, who: int, attacking: bool = False) -> Guard:
    """With the modifiers that wait for it to be bloodied, if it is."""
    guard = scene.guard(who)
    if not guard.waits_for_wounds:
        return guard
    if not scene.holds(who, Bloodied() if attacking or scene.has_hit_points(who) else _StartsBloodied()):
        return guard
    status = scene.statuses[who]
    return scene.sheets[who].guard(replace(status, effects=(*status.effects, Lasting(BLOODIED))))
