"""What wounds and healing do to a life: dropping, last stands, dying and death."""

from collections.abc import Sequence
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from hitmath.model.creature import Creature
from hitmath.rules.body import (
    DEPTHS,
    UNKNOWN,
    Absorb,
    Body,
    Change,
    Harm,
    Heal,
    Hurt,
    Regenerate,
    SetHp,
    StandAt,
    depth_of,
    maximum,
)
from hitmath.rules.damage.operations import Amount
from hitmath.rules.damage.triggers import Trigger
from hitmath.rules.editions import Ruleset
from hitmath.rules.effects import end, end_state, lessen_exhaustion, put
from hitmath.rules.grants import has_grant
from hitmath.rules.guard import Guard
from hitmath.rules.scene import Event, Fact, Scene, TrialKind
from hitmath.rules.sheet import Sheet
from hitmath.rules.status import EMPTIED, Depth, Status, Use
from hitmath.rules.wounds import Bloodied

_SPARING = ("leaves 1 hp", "leaves 1 maximum")
AT_ZERO = (*_SPARING, "kills at 0")
"""The flags of a line that change what happens at 0 hit points, or at a maximum of 0."""
DEATH_SAVES = 3
MASSIVE_DAMAGE = 50
AVERAGE_CONSTITUTION = 10
NO_MAXIMUM = "The maximum HP is not known, so {}. Give max_hp."
NO_CONSTITUTION = f"The target's Constitution is taken as {AVERAGE_CONSTITUTION}. Give constitution."


class AtLeast(Fact, frozen=True):
    """The damage taken is at least so much."""

    amount: int
    lethal: bool = False
    is_of_amounts = True

    def holds(self, creature: Creature, harm: Harm, body: Body) -> Amount:
        return (harm.total - harm.nonlethal if self.lethal else harm.total) >= self.amount


class Overkill(Fact, frozen=True):
    """What is left over past 0 is at least the maximum hit points, as they were before this hit drained any."""

    reads = "body"
    is_of_amounts = True

    def holds(self, creature: Creature, harm: Harm, body: Body) -> Amount:
        return -body.hp >= maximum(creature, body) + harm.drain


class WholeMaximum(Fact, frozen=True):
    """The damage taken is at least the maximum hit points."""

    is_of_amounts = True

    def holds(self, creature: Creature, harm: Harm, body: Body) -> Amount:
        return harm.total >= maximum(creature, body) + harm.drain


DAMAGED = AtLeast(1)
RELENTLESS_RAGE = "relentless rage"


class Way(Struct, frozen=True):
    """A way of dying."""

    trial: ClassVar[TrialKind]
    """What a dying creature rolls on its turn."""
    depths: ClassVar[tuple[Depth, ...]]
    down_at: ClassVar[int]
    lowest: ClassVar[int]
    """The least hit points that a creature can have."""
    wakes_by_itself: ClassVar[bool] = False
    """SRD: a stable creature regains 1 hit point within four hours."""

    def dead_at(self, creature: Creature) -> int:
        raise NotImplementedError

    def is_dead(self, sheet: Sheet, guard: Guard, status: Status) -> bool:
        """For a creature with no hit points left."""
        raise NotImplementedError

    def heals_when_down(self, rules: Ruleset, guard: Guard, stopped: bool) -> bool:
        """Whether regeneration and fast healing work on a creature with no hit points left."""
        return True

    def kills_outright(self, scene: Scene, who: int, was_up: bool) -> bool:
        return False

    def at_zero(self, scene: Scene, who: int, status: Status, was_up: bool, critical: bool) -> Status:
        """What a wound does that leaves no hit points."""
        return status

    def depth(self, creature: Creature, body: Body) -> Amount:
        return depth_of(creature, body, self.down_at, self.dead_at(creature))


class DeathSaves(Way, frozen=True):
    """Hit points stop at 0. A monster dies there, and a character makes death saves."""

    trial = "death-save"
    depths = ("up", "down", "drained")
    down_at = 0
    lowest = 0
    wakes_by_itself = True

    def dead_at(self, creature: Creature) -> int:
        return -UNKNOWN

    def is_dead(self, sheet: Sheet, guard: Guard, status: Status) -> bool:
        if sheet.character and not guard.has("destroyed at 0"):
            return status.failures >= DEATH_SAVES
        return not cannot_die(sheet.rules, guard) and not status.stable  # A troll dies only at the start of its turn.

    def heals_when_down(self, rules: Ruleset, guard: Guard, stopped: bool) -> bool:
        return cannot_die(rules, guard) and not stopped

    def kills_outright(self, scene: Scene, who: int, was_up: bool) -> bool:
        scene.assume(NO_MAXIMUM.format("massive damage is not checked"), who, "max_hp")
        return scene.holds(who, Overkill()) or (not was_up and scene.holds(who, WholeMaximum()))

    def at_zero(self, scene: Scene, who: int, status: Status, was_up: bool, critical: bool) -> Status:
        if scene.sheets[who].character and not status.rising and (was_up or scene.holds(who, DAMAGED)):
            if not was_up:  # Ruling: also when temporary hit points took it all.
                failures = 2 if critical else 1
                scene.trigger(Trigger("death-failure", count=failures))
                status = replace(status, failures=min(DEATH_SAVES, status.failures + failures))
            if status.depth != "drained" and self.kills_outright(scene, who, was_up):
                scene.trigger(Trigger("massive-damage"))
                status = replace(status, dead=True)
        scene.change(who, SetHp(0), (status.depth,))
        return status


class MinusTen(Way, frozen=True):
    """Hit points go below 0, where a creature bleeds until it is stable or dead."""

    trial = "stabilize"
    depths = DEPTHS
    down_at = -1
    lowest = -UNKNOWN

    def dead_at(self, creature: Creature) -> int:
        return -10

    def is_dead(self, sheet: Sheet, guard: Guard, status: Status) -> bool:
        deep_enough = status.depth == "past" or guard.has("destroyed at 0")
        return deep_enough and not (cannot_die(sheet.rules, guard) and not status.stopped)


class MinusConstitution(MinusTen, frozen=True):
    def dead_at(self, creature: Creature) -> int:
        return -constitution_of(creature)

    def at_zero(self, scene: Scene, who: int, status: Status, was_up: bool, critical: bool) -> Status:
        if status.depth in ("down", "past") and not scene.guard(who).has("destroyed at 0"):
            scene.assume(NO_CONSTITUTION, who, "constitution")
        return status


WAYS: dict[str, Way] = {"death saves": DeathSaves(), "minus 10": MinusTen(), "minus constitution": MinusConstitution()}


def constitution_of(creature: Creature) -> int:
    return AVERAGE_CONSTITUTION if creature.constitution is None else creature.constitution


def cannot_die(rules: Ruleset, guard: Guard) -> bool:
    """Whether the creature outlasts any damage while its regeneration works."""
    regeneration = guard.best("regeneration")
    if not regeneration or rules.regeneration == "nonlethal":
        return False
    return regeneration.from_zero or rules.regeneration == "undying"


def comes_back(rules: Ruleset, guard: Guard) -> bool:
    """Whether it can rise from 0 hit points on its own."""
    if cannot_die(rules, guard):
        return True
    return guard.has("fast healing") and WAYS[rules.dying].heals_when_down(rules, guard, stopped=False)


def judged(sheet: Sheet, status: Status) -> Status:
    """The status, dead if its wounds have killed it, and without what only the dying keep."""
    if status.depth not in EMPTIED:
        return replace(status, stable=False, rising=False, successes=0, failures=0)
    if status.depth == "drained":
        return replace(status, dead=True, stable=False, rising=False)
    if not status.rising and WAYS[sheet.rules.dying].is_dead(sheet, sheet.guard(status), status):
        status = replace(status, dead=True)
    if status.dead or status.life not in ("dying", "stable"):
        return replace(status, stable=False, successes=0)
    return replace(status, successes=0, failures=0) if status.stable else status


def review(scene: Scene, who: int, status: Status) -> None:
    put(scene, who, judged(scene.sheets[who], status))


def take(
    scene: Scene, who: int, critical: bool, radiant: bool, flags: frozenset[str], spares: bool = False
) -> list[TrialKind]:
    """Take the hit that is landing, and return the saves that it calls for. One that `spares` leaves it stable."""
    rules, way, guard, was = scene.rules, WAYS[scene.rules.dying], scene.guard(who), scene.statuses[who]
    if was.dead or not scene.has_hit_points(who):
        return []
    overflows = rules.nonlethal == "overflows" and not guard.has("regeneration")
    if overflows and scene.holds(who, _NONLETHAL):
        scene.assume(NO_MAXIMUM.format("nonlethal damage never turns lethal"), who, "max_hp")
    was_up = was.depth not in EMPTIED
    hurt = Hurt(overflows, least_maximum=0 if flags.isdisjoint(_SPARING) else 1, stops_at_zero=way.lowest == 0)
    status = replace(was, depth=scene.change(who, hurt, way.depths))
    if status.stable and scene.holds(who, AtLeast(1, lethal=True)):
        status = replace(status, stable=False)
    if was_up and status.depth in EMPTIED and status.depth != "drained":
        if "leaves 1 hp" in flags or _is_warded(scene, who):
            status = replace(scene.statuses[who], depth=to_one_hit_point(scene, who))
        else:
            status = _last_stand(scene, who, status, allows_fortitude=not critical and not radiant)
    if status.depth in EMPTIED and "kills at 0" in flags and scene.holds(who, DAMAGED):
        status = replace(status, dead=True, rising=False)
    if status.depth in EMPTIED:
        status = way.at_zero(scene, who, status, was_up, critical)
        if spares and was_up and not status.rising:
            status = replace(status, stable=True)
    review(scene, who, status)
    if scene.statuses[who].dead:
        return []
    owed: list[TrialKind] = []
    if scene.statuses[who].rising and not was.rising:
        owed.append("relentless-rage" if guard.has(RELENTLESS_RAGE) else "undead-fortitude")
    if forces_massive_save(rules, guard) and scene.holds(who, AtLeast(MASSIVE_DAMAGE, lethal=True)):
        owed.append("massive-damage")
    return owed


class _Nonlethal(Fact, frozen=True):
    def holds(self, creature: Creature, harm: Harm, body: Body) -> Amount:
        return harm.nonlethal > 0


_NONLETHAL = _Nonlethal()


def forces_massive_save(rules: Ruleset, guard: Guard) -> bool:
    return rules.massive_damage_save and "massive damage" not in guard.conditions


def _is_warded(scene: Scene, who: int) -> bool:
    """A death ward answers once."""
    if not scene.guard(who).has("death ward"):
        return False
    end(scene, who, lambda effect: has_grant(scene.rules, effect, "death ward"))
    return True


def slay(scene: Scene, who: int) -> None:
    """Death with no damage."""
    if scene.has_hit_points(who) and not scene.statuses[who].dead and not _is_warded(scene, who):
        depths = [depth for depth in WAYS[scene.rules.dying].depths if depth in EMPTIED]
        review(scene, who, replace(scene.statuses[who], depth=scene.change(who, SetHp(0), depths), dead=True))


def drop(scene: Scene, who: int) -> None:
    """To 0 hit points, with no damage for any trait to answer."""
    status = scene.statuses[who]
    if scene.has_hit_points(who) and not status.dead and status.depth not in EMPTIED:
        depths = [depth for depth in WAYS[scene.rules.dying].depths if depth in EMPTIED]
        review(scene, who, replace(status, depth=scene.change(who, SetHp(0), depths)))


def revive(scene: Scene, who: int) -> None:
    """It is about to be healed, from 0. SRD 5.2 and the 2014 errata: it returns with one level of exhaustion fewer."""
    if scene.statuses[who].dead and scene.statuses[who].depth != "drained":
        depths = [depth for depth in WAYS[scene.rules.dying].depths if depth in EMPTIED]
        scene.update(who, dead=False, stable=True, failures=0, depth=scene.change(who, SetHp(0), depths))
        lessen_exhaustion(scene, who)


def take_back_death(scene: Scene, who: int) -> None:
    """The table says that it lives. If its wounds would kill it again, it has 1 hit point."""
    status = replace(scene.statuses[who], dead=False, failures=0)
    if status.depth != "drained" and judged(scene.sheets[who], status).dead:
        status = replace(status, depth=to_one_hit_point(scene, who))
    review(scene, who, status)


def stabilize(scene: Scene, who: int) -> None:
    if scene.statuses[who].life == "dying":
        review(scene, who, replace(scene.statuses[who], stable=True))


def _last_stand(scene: Scene, who: int, status: Status, allows_fortitude: bool) -> Status:
    """Ruling: one trait answers a hit, the surest and cheapest first. Any radiant damage denies Undead Fortitude."""
    guard = scene.guard(who)
    relentless, endurance = (guard.has(name) and not scene.has_spent(who, name) for name in ("relentless", _ENDURANCE))
    if relentless and not scene.holds(who, AtLeast(guard.amount("relentless") + 1)):
        return _stand(scene, who, status, Use("relentless", back="short"))
    if endurance or guard.has(RELENTLESS_RAGE):
        if WAYS[scene.rules.dying].kills_outright(scene, who, was_up=True):
            return status
        return _stand(scene, who, status, Use(_ENDURANCE)) if endurance else replace(status, rising=True)
    return replace(status, rising=True) if guard.has("undead fortitude") and allows_fortitude else status


_ENDURANCE = "relentless endurance"


def _stand(scene: Scene, who: int, status: Status, use: Use) -> Status:
    scene.spend(who, use)
    scene.trigger(Trigger("relentless", name=use.name))
    return replace(status, depth=to_one_hit_point(scene, who), spent=scene.statuses[who].spent)


def to_one_hit_point(scene: Scene, who: int) -> Depth:
    return stand_at(scene, who, 1)


def stand_at(scene: Scene, who: int, hp: int) -> Depth:
    change = SetHp(1) if hp == 1 else StandAt(hp)
    return scene.change(who, change, [depth for depth in WAYS[scene.rules.dying].depths if depth not in EMPTIED])


def heal(scene: Scene, who: int, change: Change, stabilizes: bool = True, cures: bool = False) -> None:
    """The dead regain nothing. Any healing stops the bleeding."""
    status = scene.statuses[who]
    if status.dead:
        return
    if scene.guard(who).has(change.barred_by):
        scene.tell(Event("barred", who, change.barred_by))
        if not isinstance(change, Absorb):
            return
        change = replace(change, wasted=True)
    if type(change) is Absorb:
        scene.assume(NO_MAXIMUM.format("healing is not capped"), who, "max_hp")
    depth = scene.change(who, change, _no_deeper(scene.rules, status.depth))
    review(scene, who, replace(status, depth=depth, stable=status.stable or stabilizes))
    if cures or (isinstance(change, Heal) and change.amount):
        for name in [name for name, condition in scene.rules.conditions.items() if condition.cured]:
            end_state(scene, who, name)
        end(scene, who, lambda effect: effect.curable)


def _no_deeper(rules: Ruleset, depth: Depth) -> Sequence[Depth]:
    depths = WAYS[rules.dying].depths
    return depths[: depths.index("senseless" if depth == "disabled" else depth) + 1]


def regeneration_of(rules: Ruleset, guard: Guard, stopped: bool) -> Regenerate | None:
    """What comes back as the creature's turn starts."""
    fast, regeneration = guard.amount("fast healing"), guard.amount("regeneration")
    if rules.regeneration == "nonlethal":  # SRD: it cures only nonlethal damage, and fast healing cures that first.
        return Regenerate(fast, cures=regeneration) if fast or regeneration else None
    amount = fast if stopped else fast + regeneration
    return Regenerate(amount) if amount else None


def _rally(scene: Scene, who: int, amount: int) -> None:
    scene.assume(NO_MAXIMUM.format("it never rallies"), who, "max_hp")
    if scene.holds(who, Bloodied()):
        heal(scene, who, Regenerate(amount))
        scene.tell(Event("regains", who))


def regenerate(scene: Scene, who: int) -> None:
    """A monster that only its regeneration kept alive at 0 dies without it."""
    rules, guard, status = scene.rules, scene.guard(who), scene.statuses[who]
    if status.dead or not scene.has_hit_points(who):
        return
    barred = guard.has(Regenerate.barred_by)
    if guard.has("rally") and not barred and status.depth not in EMPTIED:
        _rally(scene, who, guard.amount("rally"))
    change = None if barred else regeneration_of(rules, guard, status.stopped)
    if status.depth in EMPTIED and not WAYS[rules.dying].heals_when_down(rules, guard, status.stopped or barred):
        change = None
        if cannot_die(rules, guard) and not scene.sheets[who].character:
            scene.tell(Event("dies", who, "regeneration"))
            review(scene, who, replace(status, dead=True, stopped=False))
            return
    if (status.stopped or barred) and guard.has("regeneration"):
        scene.tell(Event("no regeneration", who))
    scene.update(who, stopped=False)
    if change:
        scene.assume(NO_MAXIMUM.format("regeneration stops at the starting HP"), who, "max_hp")
        heal(scene, who, change, stabilizes=change.amount > 0)
        scene.tell(Event("regains", who))
