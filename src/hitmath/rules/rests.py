"""Rests, and what they bring back."""

from msgspec.structs import replace

from hitmath.model.creature import Creature
from hitmath.rules import dying, effects, recovery
from hitmath.rules.body import NO_HARM, Body, Heal, Restore, maximum
from hitmath.rules.conditions import RAGING
from hitmath.rules.damage.operations import Amount, at_most, over
from hitmath.rules.scene import Scene
from hitmath.rules.sheet import Sheet
from hitmath.rules.status import EMPTIED, FRESH, Rest, Status

CORPSE = Status("down", dead=True)
COMES_BACK: dict[Rest | None, tuple[str, ...]] = {
    None: ("turn",),
    "short": ("turn", "short"),
    "long": ("turn", "short", "long"),
}
_ROUNDS: dict[Rest, int] = {"short": 600, "long": 4800}


def rest(scene: Scene, who: int, length: Rest) -> bool:
    """Time passes for anyone. Return whether it gained from the rest, which takes 1 hit point at its start."""
    effects.let_time_pass(scene, who, _ROUNDS[length])
    if scene.statuses[who].depth in EMPTIED:
        if length == "long" and scene.statuses[who].stable and dying.WAYS[scene.rules.dying].wakes_by_itself:
            dying.heal(scene, who, Heal(1))
        return False
    effects.end_state(scene, who, RAGING)
    effects.stand_up(scene, who)
    scene.regain(who, COMES_BACK[length])
    recovery.recover(scene, who, rested=True)
    scene.update(who, this_turn=(), stopped=False)
    if length == "long":
        dying.heal(scene, who, Restore(scene.rules.long_rest_heals and not scene.guard(who).has(Heal.barred_by)))
        effects.lessen_exhaustion(scene, who)
        scene.update(who, raised=0)
    return True


def between_fights(
    sheet: Sheet, creature: Creature, body: Body, reserve: Amount, length: Rest | None
) -> tuple[Body, Amount]:
    """The hit points of one who lived, as the next fight starts, and what is left of its reserve for short rests.

    Rulings: its friends bring it round if it has fallen, and its Hit Dice are worth its maximum hit points.
    """
    body = replace(body, hp=body.hp + over(1, body.hp), nonlethal=0)
    heals = sheet.rules.long_rest_heals and not sheet.guard(FRESH).has(Heal.barred_by)
    if length == "long":
        return Restore(heals).apply(creature, body, NO_HARM), creature.max_hp
    gain = at_most(over(maximum(creature, body), body.hp), reserve) if length and heals else 0
    return replace(body, hp=body.hp + gain), reserve - gain
