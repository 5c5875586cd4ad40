"""The rolls that a creature owes after a wound or while it is dying. At the table, a player may roll them later."""

from itertools import count
from typing import Any

from msgspec.structs import replace

from hitmath.model.creature import Creature
from hitmath.rules.body import Bleed, Body, Harm, Heal
from hitmath.rules.checks import SaveRoll, Short, roll_save, save_fields
from hitmath.rules.conditions import CONCENTRATING
from hitmath.rules.damage.operations import Amount, at_most, over
from hitmath.rules.dying import DEATH_SAVES, NO_CONSTITUTION, RELENTLESS_RAGE, constitution_of, heal, review, stand_at
from hitmath.rules.effects import end_state, stand_up
from hitmath.rules.scene import Die, Roll, Scene, TrialKind
from hitmath.rules.spending import EDGES
from hitmath.rules.status import Status, Use

_DYING_DC, _MASSIVE_DAMAGE_DC = 10, 15
_RAGE_DC, _RAGE_STEP = 10, 5
_TO_STAND: tuple[TrialKind, ...] = ("undead-fortitude", "relentless-rage")
LIFE_OR_DEATH: tuple[TrialKind, ...] = (*_TO_STAND, "massive-damage")
"""Until these are rolled, nobody knows whether the creature is alive."""


class WoundSave(SaveRoll, frozen=True, kw_only=True):
    """Its DC comes from the damage taken, unless `need` already holds it."""

    reads = "harm"

    def dc(self, creature: Creature, harm: Harm) -> Amount:
        return self.need or self.from_damage(creature, harm.total)

    def from_damage(self, creature: Creature, damage: Amount) -> Amount:
        raise NotImplementedError


class FortitudeSave(WoundSave, frozen=True, kw_only=True):
    def from_damage(self, creature: Creature, damage: Amount) -> Amount:
        return 5 + damage


class ConcentrationSave(WoundSave, frozen=True, kw_only=True):
    cap: int | None

    def from_damage(self, creature: Creature, damage: Amount) -> Amount:
        dc = 10 + over(damage // 2, 10)
        return at_most(dc, self.cap) if self.cap else dc


class ConcentrationCheck(WoundSave, frozen=True, kw_only=True):
    rollable = False

    def from_damage(self, creature: Creature, damage: Amount) -> Amount:
        return 10 + damage + (creature.spell_level or 0)

    def assumed(self, creature: Creature, whose: str = "target") -> str:
        if creature.spell_level is None and not self.need:
            return "The spell being cast is taken as level 0. Give spell_level, which adds to the DC."
        return ""


class DeathSave(SaveRoll, frozen=True, kw_only=True):
    results = ("twenty", "made", "failed", "one")
    telling_faces = (1, 20)
    rises_on: int = 20
    """From this face up, it counts as a 20."""

    def result(self, natural: int, margin: int) -> Any:
        if natural >= self.rises_on:
            return "twenty"
        if natural == 1:
            return "one"
        return Short(-margin) if -self.reach <= margin < 0 else self.stated(margin >= 0)

    def passes(self, result: Any) -> bool:
        return result in ("twenty", "made")

    def stated(self, success: bool) -> Any:
        return "made" if success else "failed"


class PercentChance(Roll, frozen=True, kw_only=True):
    is_bare_die = True

    def result(self, natural: int, margin: int) -> Any:
        return natural <= self.need


class StabilizeCheck(Roll, frozen=True, kw_only=True):
    """A Constitution check, less the creature's negative hit points."""

    reads = "body"

    def numbers(self, creature: Creature, harm: Harm, body: Body) -> tuple[Amount, Amount]:
        return (constitution_of(creature) - 10) // 2 + body.hp, self.need

    def result(self, natural: int, margin: int) -> Any:
        return natural == 20 or margin >= 0

    def assumed(self, creature: Creature, whose: str = "target") -> str:
        return NO_CONSTITUTION if creature.constitution is None else ""


def roll_for(scene: Scene, who: int, kind: TrialKind, dc: int = 0) -> Roll:
    """`dc` is that of a roll which was put off."""
    rules = scene.rules
    if kind == "death-save":
        defiance = scene.guard(who).all("defy death")
        fields = save_fields(scene, who, "", ["save advantage"] if defiance else [])
        rises_on = min([one.amount or 20 for one in defiance], default=20)
        return DeathSave(name="death save", need=_DYING_DC, rises_on=rises_on, **fields)
    if kind == "relentless-rage":
        used = next(used for used in count() if not scene.has_spent(who, RELENTLESS_RAGE, used + 1))
        return SaveRoll(
            name="Relentless Rage save", need=_RAGE_DC + _RAGE_STEP * used, **save_fields(scene, who, "con")
        )
    if kind == "stabilize" and rules.stabilize == "percent":
        return PercentChance(name="d100 to stabilize", who=who, need=10, die=Die(100))
    if kind == "stabilize":
        return StabilizeCheck(name="Constitution check to stabilize", who=who, need=_DYING_DC)
    if kind == "massive-damage":
        return SaveRoll(name="save against massive damage", need=_MASSIVE_DAMAGE_DC, **save_fields(scene, who, "fort"))
    if kind == "undead-fortitude":
        return FortitudeSave(name="Undead Fortitude save", need=dc, **save_fields(scene, who, "con"))
    if rules.concentration == "damage and level":
        return ConcentrationCheck(name="concentration check", who=who, need=dc)
    edges = [f"save {edge}" for edge in EDGES if scene.guard(who).has(f"concentration {edge}")]
    fields = save_fields(scene, who, "con", edges)
    return ConcentrationSave(name="concentration save", need=dc, cap=rules.concentration_cap, **fields)


def is_owed(scene: Scene, who: int, kind: TrialKind) -> bool:
    """Whether the roll still has anything to decide."""
    status = scene.statuses[who]
    if status.dead:
        return False
    if kind == "concentration":
        return CONCENTRATING in scene.guard(who).states
    if kind in _TO_STAND:
        return status.rising
    return kind == "massive-damage" or (status.life == "dying" and not status.rising)


def attempt(scene: Scene, who: int, kind: TrialKind) -> None:
    if is_owed(scene, who, kind):
        roll = roll_for(scene, who, kind)
        if not scene.postpones(kind, roll):
            conclude(scene, who, kind, result_of(scene, roll))


def result_of(scene: Scene, roll: Roll) -> Any:
    """SRD: what adds to any saving throw, or rerolls it, works on these saves too."""
    return roll_save(scene, roll) if isinstance(roll, SaveRoll) else scene.roll(roll)


def conclude(scene: Scene, who: int, kind: TrialKind, result: Any) -> None:
    status = scene.statuses[who]
    if kind == "death-save":
        _count_death_save(scene, who, status, result)
    elif kind in _TO_STAND:
        if kind == "relentless-rage":
            scene.spend(who, Use(RELENTLESS_RAGE, back="short"))
        depth = stand_at(scene, who, scene.guard(who).amount(RELENTLESS_RAGE) or 1) if result else status.depth
        review(scene, who, replace(scene.statuses[who], rising=False, depth=depth))
    elif kind == "stabilize" and result:
        review(scene, who, replace(status, stable=True))
    elif kind == "stabilize":
        review(scene, who, replace(status, depth=scene.change(who, Bleed(), ("down", "past"))))
    elif kind == "massive-damage" and not result:
        review(scene, who, replace(status, dead=True))
    elif kind == "concentration" and not result:
        end_state(scene, who, CONCENTRATING)


def _count_death_save(scene: Scene, who: int, status: Status, result: str) -> None:
    """A 1 fails twice. A 20 gives 1 hit point, and the turn goes on."""
    if result == "twenty":
        heal(scene, who, Heal(1))
        stand_up(scene, who)
    elif result == "made":
        successes = status.successes + 1
        review(scene, who, replace(status, successes=successes, stable=successes >= DEATH_SAVES))
    else:
        failures = status.failures + (2 if result == "one" else 1)
        review(scene, who, replace(status, failures=min(failures, DEATH_SAVES)))
