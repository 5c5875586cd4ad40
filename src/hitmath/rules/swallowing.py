"""SRD, Swallow: enough damage from inside in one turn calls for a save, or all who were swallowed come back up."""

from hitmath.model.attack import Attack
from hitmath.model.defense import Defense
from hitmath.model.effect import Effect
from hitmath.rules.grants import granted
from hitmath.rules.scene import Due, Scene
from hitmath.rules.status import Use

REGURGITATION = Effect("regurgitation")
FROM_INSIDE = "damage from inside"
"""What it has dealt in this turn is counted as uses of this."""


def count_damage(scene: Scene, who: int, victim: int) -> None:
    if any(holder == victim for holder, _ in _ways_out(scene, who)):
        scene.add_up(who, FROM_INSIDE)


def saves_due(scene: Scene, ending: int) -> tuple[Due, ...]:
    """As a turn ends: for the wounds of whoever took it, and of any others who struck in it."""
    others = [who for who, status in scene.statuses.items() if who != ending and status.used(FROM_INSIDE)]
    return tuple(
        Due(holder, Attack(save=way.save, tags=frozenset(("nonmagical",)), on_fail=(REGURGITATION,)), "wounds within")
        for who in (ending, *others)
        for holder, way in _ways_out(scene, who)
        if scene.has_spent(who, FROM_INSIDE, way.amount or 1)
    )


def start_counting(scene: Scene) -> None:
    """As any turn starts."""
    for who, status in scene.statuses.items():
        if status.spent and (dealt := status.used(FROM_INSIDE)):
            scene.spend(who, Use(FROM_INSIDE, -dealt, "turn"))


def _ways_out(scene: Scene, who: int) -> list[tuple[int, Defense]]:
    """Each with the creature that has swallowed it."""
    effects = scene.statuses[who].effects
    return [(one.by, way) for one in effects if one.by for way in granted(scene.rules, one, "regurgitated at")]
