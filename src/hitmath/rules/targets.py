"""Which of its targets a line is made on."""

from collections.abc import Container, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from hitmath.errors import listed
from hitmath.model.attack import ANOTHER, IMMUNE_TO, Attack, write_targets
from hitmath.model.creature import Creature
from hitmath.model.dice import Expr, bounds
from hitmath.rules.body import NO_HARM, Body, Harm
from hitmath.rules.conditions import CHARMED, FALLEN, GRAPPLED, is_adjective
from hitmath.rules.damage.operations import Amount
from hitmath.rules.effects import immunity_to
from hitmath.rules.grants import names_of
from hitmath.rules.lines import Line, hits_needed
from hitmath.rules.scene import Fact, Roll, Scene
from hitmath.rules.sheet import Sheet
from hitmath.rules.spending import lacking_state, states_to_ask
from hitmath.rules.status import EMPTIED, Progress, Status
from hitmath.rules.wounds import has_at_most, least_that

_OWN_DOING = frozenset((GRAPPLED, CHARMED))


class _PoolRoll(Roll, frozen=True, kw_only=True):
    """Its result is its total."""

    def margins(self) -> tuple[int, int]:
        return bounds(self.bonus)

    def possible(self) -> Sequence[Any]:
        least, most = bounds(self.bonus)
        return range(least, most + 1)

    def result(self, natural: int, margin: int) -> Any:
        return margin


class _IsOneOf(Fact, frozen=True):
    types: tuple[str, ...]
    """The empty one stands for a creature whose type is not known."""

    def holds(self, creature: Creature, harm: Harm, body: Body) -> Amount:
        return bool(types_among(creature, self.types))


def types_among(creature: Creature, types: Container[str]) -> tuple[str, ...]:
    """Those of them that the creature is. One with no type has the empty one."""
    return tuple([word for word in creature.type.lower().replace("(", " ").split() or [""] if word in types])


class _RatedAtMost(Fact, frozen=True):
    cr: float | None
    """With None, it holds of a creature that has no rating."""

    def holds(self, creature: Creature, harm: Harm, body: Body) -> Amount:
        if self.cr is None:
            return creature.cr is None
        return creature.cr is not None and creature.cr <= self.cr


def is_weak_enough(scene: Scene, victim: int, cr: float) -> bool:
    if scene.holds(victim, _RatedAtMost(None)):
        scene.assume("The target's challenge rating is not known, so it is not destroyed.")
        return False
    return scene.holds(victim, _RatedAtMost(cr))


def would_destroy(attack: Attack, creature: Creature) -> bool:
    """Whether the creature dies in place of taking its effects."""
    return attack.destroys is not None and bool(_RatedAtMost(attack.destroys).holds(creature, NO_HARM, Body(0)))


def of(scene: Scene, who: int, line: Line, victims: Sequence[int], weighed: bool = False) -> list[int]:
    """`weighed` says that their hit points were found low enough as the line opened."""
    flags = line.attack.flags
    if "self" in flags:
        victims = (who,)
    living = [victim for victim in victims if not scene.statuses[victim].dead or "revives" in flags]
    if "not itself" in flags and who in living:
        scene.assume("It is for another creature, and passes over its maker.")
        living.remove(who)
    if "immune on save" in flags:
        immune = [victim for victim in living if immunity_to(line.attack, who) in scene.statuses[victim].effects]
        if immune:
            scene.assume("A target that has saved against it is safe from it.")
        living = [victim for victim in living if victim not in immune]
    if who in living and line.attack.helps and _has_it_built_in(scene, who, line.attack):
        scene.assume(f"Its maker's own numbers already count {line.attack.always[0].name}.")
        living.remove(who)
    if not line.gated:
        return living
    living = earned(scene, who, line.attack, living)
    if line.attack.is_choosy:
        return [one for one in living if _suits(scene, who, line, one) and (weighed or _is_low(scene, line, one))]
    return living


def earned(scene: Scene, who: int, attack: Attack, victims: Sequence[int]) -> list[int]:
    """Those for whom the hits of the line before make it due."""
    hits = (scene.statuses[who].progress or Progress()).earlier_hits
    if ANOTHER in attack.flags:
        victims = [victim for victim in victims if hits and victim not in hits]
    return [victim for victim in victims if hits.count(victim) >= hits_needed(attack.flags)]


def _has_it_built_in(scene: Scene, who: int, attack: Attack) -> bool:
    """A sheet that counts an effect among its numbers is immune to it."""
    gives = attack.always and not attack.damage
    return bool(gives) and all(effect.grants and scene.guard(who).stops(effect.name) for effect in attack.always)


def save_flags(scene: Scene, victim: int, attack: Attack) -> frozenset[str]:
    """The line's flags, as they bear on this target's saves."""
    hindered = attack.save_disadvantage_against and scene.holds(victim, _IsOneOf(attack.save_disadvantage_against))
    return attack.flags | {"save disadvantage"} if hindered else attack.flags


def unsuited(scene: Scene, attack: Attack, victim: int) -> set[int]:
    """The places of the clauses that are for other types of creature than this."""
    choosy = {place: damage.against for place, damage in enumerate(attack.damage) if damage.against}
    if choosy and scene.holds(victim, _IsOneOf(("",))):
        scene.assume(f"The target's type is not known, and is taken to be no {listed(choosy[min(choosy)], 'or')}.")
        return set(choosy)
    return {place for place, types in choosy.items() if not scene.holds(victim, _IsOneOf(types))}


def minds_its_maker(attack: Attack) -> bool:
    """Whether it matters who brought the effects on its target."""
    return "immune on save" in attack.flags or not _OWN_DOING.isdisjoint(attack.needs)


def is_open_to(sheet: Sheet, status: Status, victim: int, attack: Attack, who: int) -> bool:
    is_immune = "immune on save" in attack.flags and immunity_to(attack, who) in status.effects
    return not is_immune and _qualifies(sheet, status, victim, attack, who)


def _qualifies(sheet: Sheet, status: Status, victim: int, attack: Attack, who: int) -> bool:
    """Another's grapple or charm does not count. One that came from nobody in particular does."""
    if not attack.needs:
        return True
    own = [name for one in status.effects if one.by in (None, victim, who) for name in names_of(sheet.rules, one)]
    return any(name in own or name not in _OWN_DOING for name in sheet.guard(status).states.intersection(attack.needs))


def _suits(scene: Scene, who: int, line: Line, victim: int) -> bool:
    attack = line.attack
    has_fallen = attack.only_if == FALLEN and scene.statuses[victim].depth in EMPTIED
    if attack.only_if and not has_fallen and attack.only_if not in states_to_ask(scene.guard(who), scene.guard(victim)):
        scene.assume(lacking_state(attack.only_if))
        return False
    guard = scene.guard(victim)
    if not _qualifies(scene.sheets[victim], scene.statuses[victim], victim, attack, who):
        wanted = listed(attack.needs, "or")
        if not line.presumes:
            _pass_over(scene, line, f"What needs a target that is {wanted} is left out while it is not.")
            return False
        scene.assume(f"It needs a target that is {wanted}, and this one is taken to qualify.")
    for name in attack.unless:
        if guard.stops(name.removeprefix(IMMUNE_TO)) if name.startswith(IMMUNE_TO) else name in guard.states:
            verb = "is" if is_adjective(scene.rules.conditions, name) else "has"
            _pass_over(scene, line, f"It passes over a target that {verb} {name}.")
            return False
    if attack.against and scene.holds(victim, _IsOneOf(("",))):
        scene.assume(f"The target's type is not known, and is taken to be {attack.against[0]}.")
    elif attack.against and not scene.holds(victim, _IsOneOf(attack.against)):
        only = "" if "otherwise" in attack.flags else f": it works only on {listed(attack.against, 'or')}"
        _pass_over(scene, line, f"The target's type spares it{only}.")
        return False
    if attack.not_against and scene.holds(victim, _IsOneOf(attack.not_against)):
        _pass_over(scene, line, f"The target's type spares it: it does nothing to {listed(attack.not_against, 'or')}.")
        return False
    return True


def _pass_over(scene: Scene, line: Line, why: str) -> None:
    """Nothing is lost where another line stands in for this one."""
    if not line.has_a_stand_in:
        scene.assume(why)


def _is_low(scene: Scene, line: Line, victim: int) -> bool:
    attack = line.attack
    if attack.most_hp and not attack.hp_pool and not has_at_most(scene, victim, attack.most_hp):
        _pass_over(scene, line, f"It works only while the target is known to have {attack.most_hp} HP or fewer.")
        return False
    return True


def within_pool(scene: Scene, who: int, pool: Expr, victims: Sequence[int], last: bool) -> list[int]:
    """SRD 5.1, Sleep: one roll, less the hit points of each that it reaches, from the fewest up.

    A runner may bring the targets one at a time, so what is left is kept, unless these are the `last`.
    """
    progress = scene.statuses[who].progress or Progress()
    if not victims:
        return []
    left = progress.hp_left
    if left is None:
        left = scene.roll(_PoolRoll(name="roll of hit points", who=victims[0], die=None, bonus=pool))
    low = [one for one in victims if has_at_most(scene, one, left)]
    reached = low
    if not last and all(map(scene.has_hit_points, low)):
        reached = []
        for hp, one in sorted([(least_that(partial(has_at_most, scene, one), 0, left), one) for one in low]):
            if hp <= left:
                reached.append(one)
                left -= hp
        scene.update(who, progress=replace(progress, hp_left=left))
    if len(reached) < len(victims):
        scene.assume(f"A target is reached only if its hit points are known to fit in what is left of the {pool}.")
    return [one for one in victims if one in reached]


def too_many(attack: Attack, victims: Sequence[int]) -> str:
    """A sentence, if the line cannot be made on so many."""
    if not attack.capped or "self" in attack.flags or attack.follows or len(victims) <= (most := attack.targets or 1):
        return ""
    level = f" at level {attack.level}" if attack.level else ""
    return f"That takes {write_targets(most, capped=True)}{level}, and not {len(victims)}."
