"""A day of several fights, and what an attacker brings from one to the next."""

from msgspec import Struct
from msgspec.structs import replace

from hitmath.errors import listed
from hitmath.rules import effects, recovery, rests
from hitmath.rules.conditions import RAGING
from hitmath.rules.scene import Scene
from hitmath.rules.status import FRESH
from hitmath.rules.strikes import Strike
from hitmath.rules.turn import Phase


class Day(Struct, frozen=True):
    fights: int = 1
    short_rests: int = 0

    def rests_before(self, fight: int) -> bool:
        """The rests cut the day into even stretches, the longer ones first. Fights count from 1."""
        stretches = self.short_rests + 1
        return (fight - 1) * stretches // self.fights > (fight - 2) * stretches // self.fights

    @property
    def assumed(self) -> list[str]:
        if self.fights == 1:
            return []
        after = [str(fight - 1) for fight in range(2, self.fights + 1) if self.rests_before(fight)]
        return [
            f"A day of {self.fights} fights, "
            + (
                f"with a short rest after {'fight' if len(after) == 1 else 'fights'} {listed(after)}. "
                if after
                else "with no rest. "
            )
            + "Each has a fresh target, uses are spent as soon as they can be, and the attackers never drop."
        ]


ONE_FIGHT = Day()
_LULL = 100
"""Ruling: ten minutes pass between fights, which is enough for any save or recharge."""


class Lull(Phase, frozen=True):
    """The time between two fights. The last one's target is gone, with all that was on it."""

    rested: bool

    def play(self, scene: Scene) -> list[Strike]:
        who = self.who
        scene.statuses |= {gone: FRESH for gone in scene.statuses if gone != who}
        if self.rested:
            rests.rest(scene, who, "short")
        else:
            effects.let_time_pass(scene, who, _LULL)
            effects.end_state(scene, who, RAGING)
            recovery.recover(scene, who, rested=False)
        for use in scene.statuses[who].spent:
            if use.recharge:
                scene.spend(who, replace(use, count=-use.count))
        return []
