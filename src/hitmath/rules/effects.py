"""Lasting effects: how they begin, what follows from them, and how they end."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import LimitError
from hitmath.model.attack import Attack
from hitmath.model.creature import Creature
from hitmath.model.defense import BOOSTS, write_defenses
from hitmath.model.dice import Dice, Expr, add, bounds
from hitmath.model.effect import ACTIVE, UNTIL_ENDED, Effect, Save
from hitmath.model.words import DEADLY_EXHAUSTION
from hitmath.rules.body import Body, Harm, LoseTemporary
from hitmath.rules.conditions import (
    CONCENTRATING,
    EXHAUSTION,
    GRAPPLED,
    HELD_FAST,
    INCAPACITATED,
    PRONE,
    RAGING,
    SWALLOWED,
    exhaustion_level,
)
from hitmath.rules.damage.operations import Amount
from hitmath.rules.editions import Ruleset
from hitmath.rules.grants import granted, has_grant, hurts_on_their_turn, names_of, waits_on
from hitmath.rules.guard import ON_ITS_ATTACKS
from hitmath.rules.scene import Event, EventKind, Fact, News, Roll, Scene
from hitmath.rules.status import EMPTIED, NOBODY, Lasting, Status
from hitmath.text.notation.defenses import parse_grants

VEX = "vex"
"""It is on the attacker, and its `by` is the target."""
VEXING = frozenset((VEX, "vex on miss", "vex on crit"))


def lasting(
    rules: Ruleset,
    effect: Effect,
    by: int,
    on: int,
    save: Save | None = None,
    facts: Iterable[str] = (),
    level: int | None = None,
) -> Lasting:
    """The effect as it is on a creature. `facts` are the tags and flags of the line that brings it."""
    lasts, condition = effect.lasts, rules.conditions.get(effect.name)
    if lasts == UNTIL_ENDED and condition and condition.until_its_turn:
        lasts = replace(lasts, turns=1, its=True)
    needs_by = condition and condition.binds and by not in (on, NOBODY)
    if lasts == UNTIL_ENDED and not effect.grants and not needs_by:
        return Lasting(effect.name)
    save, timer = lasts.save or save, on if lasts.its else by
    facts = (*facts, "save disadvantage") if lasts.hindered else facts
    return Lasting(
        effect.name,
        effect.grants,
        by=by,
        held=lasts.concentration,
        clock=None if lasts.turns is None else timer,
        turns=lasts.turns,
        ends=lasts.ends,
        save=Save(save.dc, save.ability) if save and lasts.save_ends else None,
        save_flags=tuple(
            [flag for flag in ("save advantage", "save disadvantage") if lasts.save_ends and flag in facts]
        ),
        source=next((source for source in ("spell", "magic") if source in facts), ""),
        one_roll=lasts.one_roll,
        gripped=lasts.gripped,
        fragile=lasts.fragile,
        peaceful=lasts.peaceful,
        level=level or 0,
        buoyed=lasts.buoyed,
        curable=lasts.curable,
        jolted=lasts.jolted,
        tethered=lasts.tethered,
        sole=lasts.sole,
    )


def immunity_to(attack: Attack, by: int) -> Lasting:
    """What a target keeps from its save against a line that says `immune on save`."""
    return Lasting(f"immunity to a repeat of that {attack.save and attack.save.ability} save", by=by)


def begin(scene: Scene, who: int, new: Lasting) -> None:
    """A second one from the same source renews the first, and never shortens it. Levels of exhaustion add up."""
    status, guard = scene.statuses[who], scene.guard(who)
    caster = new.by or who  # One who is not in the scene held the effect that this one replaces.
    if status.dead or (new.held and caster in scene.statuses and CONCENTRATING not in scene.guard(caster).states):
        return
    if new.gripped and new.by in scene.statuses and not scene.can_act(new.by or who):
        return
    if new.tethered and new.by in scene.statuses and scene.statuses[new.by or who].has_fallen:
        return
    if guard.stops(new.name):
        scene.tell(Event("immune", who, new.name))
        return
    if SWALLOWED in guard.states and _is_a_grip(new):
        return
    others = [old for old in status.effects if not _renews(new, old)]
    if (condition := scene.rules.conditions.get(new.name)) and condition.only_worst:
        rivals = [old for old in others if old.name == new.name]
        if any(_severity(scene.rules, old) >= _severity(scene.rules, new) for old in rivals):
            return
        others = [old for old in others if old not in rivals]
    for old in status.effects:
        if _renews(new, old) and exhaustion_level(new.name) and new.is_plain:
            level = min(exhaustion_level(old.name) + exhaustion_level(new.name), DEADLY_EXHAUSTION)
            new = Lasting(f"{EXHAUSTION} {level}")
        elif _renews(new, old) and (old.turns or 0) > (new.turns or 0):
            new = old
    if len(others) >= limits.EFFECTS:
        raise LimitError(f"A creature holds at most {limits.EFFECTS} lasting effects. End some first.")
    if new.name not in guard.states or new not in status.effects:
        scene.tell(Event("begins", who, new.name, new))
    put(scene, who, replace(status, effects=tuple(sorted([*others, new], key=repr))))
    if new.name == SWALLOWED:
        end(scene, who, _is_a_grip)
    if others and scene.guard(who).has("worsens to"):
        end(scene, who, lambda effect: has_worse(scene, who, effect))
    if RAGING in scene.guard(who).states - guard.states:
        # Where damage cannot keep a rage up, it lasts through the turn after the one that starts it.
        scene.update(who, rage_kept=not scene.rules.damage_keeps_rage)
        if new.turns:  # SRD, Rage: it allows no concentration. States with no duration are taken as they are given.
            end_state(scene, who, CONCENTRATING)


def worsened(rules: Ruleset, effect: Lasting, who: int) -> list[Lasting]:
    """What takes its place when the save to end it fails."""
    by, stages = who if effect.by is None else effect.by, granted(rules, effect, "worsens to")
    return [lasting(rules, one.effect, by, who, effect.save, [effect.source]) for one in stages if one.effect]


def has_worse(scene: Scene, who: int, effect: Lasting) -> bool:
    """Whether the creature already has what this effect would worsen to, from anyone."""
    return bool(effect.grants) and any(
        old == Lasting(new.name) or replace(old, by=new.by, clock=new.clock, turns=new.turns) == new
        for new in worsened(scene.rules, effect, who)
        for old in scene.statuses[who].effects
    )


def _is_a_grip(effect: Lasting) -> bool:
    return effect.name == GRAPPLED or (effect.gripped and effect.name in HELD_FAST)


def pile_on(scene: Scene, who: int, new: Lasting, most: int) -> None:
    """Each further one has a name of its own, so that they add up. Past the most, nothing is added."""
    had = {effect.name for effect in scene.statuses[who].effects}
    names = [new.name, *[f"{new.name} {number}" for number in range(2, most + 1)]]
    if name := next((name for name in names if name not in had or not most), ""):
        begin(scene, who, replace(new, name=name))


def deepen(scene: Scene, who: int, new: Lasting) -> bool:
    """Add its ongoing damage to that of the one of its name that the creature has. Return whether it had one."""
    if not (old := next((one for one in scene.statuses[who].effects if one.name == new.name and one.grants), None)):
        return False
    (more,), (had, *others) = (parse_grants(one.grants, scene.rules.words) for one in (new, old))
    if [part.types for part in had.damage] != [part.types for part in more.damage]:
        return False
    parts = [replace(a, amount=_together(a.amount, b.amount)) for a, b in zip(had.damage, more.damage, strict=True)]
    deeper = replace(old, grants=write_defenses([replace(had, damage=tuple(parts)), *others]))
    scene.update(who, effects=tuple([one for one in scene.statuses[who].effects if one != old]))
    begin(scene, who, deeper)
    return True


def _together(one: Expr, other: Expr) -> Expr:
    if isinstance(one, Dice) and isinstance(other, Dice):
        whole = Dice(one.count + other.count, one.sides)
        if all(replace(dice, count=whole.count) == whole for dice in (one, other)):
            return whole
    return add((one, other))


def dispel(scene: Scene, who: int, level: int, bonus: int) -> None:
    """SRD, Dispel Magic: a spell above its level ends on a check of DC 10 plus that spell's level."""
    spells = dict.fromkeys([(one.by, one.level) for one in scene.statuses[who].effects if one.source == "spell"])
    ended = [
        (by, own)
        for by, own in spells
        if own <= level or scene.roll(Roll(name=f"check to dispel level {own}", who=who, need=10 + own, bonus=bonus))
    ]
    _expire(scene, who, lambda effect: effect.source == "spell" and (effect.by, effect.level) in ended)


def _severity(rules: Ruleset, effect: Lasting) -> int:
    """The least plus the most of its ongoing damage, which orders plain dice as their means do."""
    parts = [part for defense in parse_grants(effect.grants, rules.words) for part in defense.damage]
    return sum([sum(bounds(part.amount)) for part in parts])


def _renews(new: Lasting, old: Lasting) -> bool:
    if exhaustion_level(new.name) and exhaustion_level(old.name):
        old = replace(old, name=new.name)
    return replace(old, turns=new.turns, level=new.level) == new


def as_it_is_now(status: Status, effect: Lasting) -> Lasting | None:
    """The same effect with the time that it now has left, or None if it has ended."""
    alike = (one for one in status.effects if replace(one, turns=effect.turns, clock=effect.clock) == effect)
    return effect if effect in status.effects else next(alike, None)


def end(scene: Scene, who: int, ends: Callable[[Lasting], bool]) -> None:
    status = scene.statuses[who]
    if ended := [effect for effect in status.effects if ends(effect)]:
        left = replace(status, effects=tuple([effect for effect in status.effects if effect not in ended]))
        remaining = {name for effect in left.effects for name in names_of(scene.rules, effect)}
        for effect in ended:
            condition = scene.rules.conditions.get(effect.name)
            kind: EventKind = "stays" if effect.name in remaining else "ends"
            scene.tell(Event(kind, who, effect.name, effect, condition.lost if condition else ""))
        if any(effect.buoyed for effect in ended) and scene.has_hit_points(who):
            scene.change(who, LoseTemporary(), (status.depth,))
        put(scene, who, left)


class _HasTemporary(Fact, frozen=True):
    reads = "body"

    def holds(self, creature: Creature, harm: Harm, body: Body) -> Amount:
        return body.temp_hp > 0


def end_with_temporary(scene: Scene, who: int) -> None:
    """SRD 5.1, Wild Shape: a form ends when its hit points are gone."""
    if not (buoyed := [effect for effect in scene.statuses[who].effects if effect.buoyed]):
        return
    if not scene.has_hit_points(who):
        scene.assume(f"A creature that never drops is taken to keep {buoyed[0].name}.")
    elif not scene.holds(who, _HasTemporary()):
        end(scene, who, lambda effect: effect.buoyed)


def end_state(scene: Scene, who: int, name: str) -> None:
    """End each effect that is this state, or grants it."""
    end(scene, who, lambda effect: _brings(scene.rules, effect, name))


def cure(scene: Scene, who: int, name: str) -> None:
    """The same, but what a hold grants goes only with the hold."""
    end(scene, who, lambda effect: _brings(scene.rules, effect, name) and (effect.name == name or not effect.gripped))


def _brings(rules: Ruleset, effect: Lasting, name: str) -> bool:
    return name in names_of(rules, effect) or (name == EXHAUSTION and exhaustion_level(effect.name) > 0)


def lessen_exhaustion(scene: Scene, who: int) -> None:
    for effect in scene.statuses[who].effects:
        if (level := exhaustion_level(effect.name)) and f"{EXHAUSTION} {level}" in scene.rules.conditions:
            end(scene, who, effect.__eq__)
            if level > 1:
                begin(scene, who, replace(effect, name=f"{EXHAUSTION} {level - 1}"))
            return


def put(scene: Scene, who: int, status: Status) -> None:
    """Give a combatant a new status, with all that follows from its states."""
    was, before = scene.statuses[who], scene.guard(who).states
    scene.statuses[who] = status
    conditions, after = scene.rules.conditions, scene.guard(who).states
    is_deadly, frail = _follows_from(scene.rules, after)
    if is_deadly and not status.dead and scene.has_hit_points(who):
        scene.tell(Event("dies", who, EXHAUSTION))
        scene.update(who, dead=True)
    dead = scene.statuses[who].dead
    for name, is_ended in frail:
        if is_ended or dead:
            end_state(scene, who, name)
    for name in sorted(before - after):
        if name in conditions and conditions[name].leaves:
            begin(scene, who, Lasting(conditions[name].leaves))
    if CONCENTRATING in before and CONCENTRATING not in after:
        spread(scene, News("stops concentrating", who))
    if (dead and not was.dead) or (INCAPACITATED in after and INCAPACITATED not in before):
        spread(scene, News("lets go", who))
    if (dead or status.depth in EMPTIED) and not (was.dead or was.depth in EMPTIED):
        spread(scene, News("falls", who))
    if dead and not was.dead:
        plain = tuple([effect for effect in scene.statuses[who].effects if effect.is_plain])
        scene.update(who, effects=plain)


@lru_cache(maxsize=1024)
def _follows_from(rules: Ruleset, states: frozenset[str]) -> tuple[bool, list[tuple[str, bool]]]:
    """Whether these states kill; and each that another could end, with whether one does."""
    own = {name: rules.conditions[name] for name in sorted(states) if name in rules.conditions}
    frail = [(name, not states.isdisjoint(one.ended_by)) for name, one in own.items() if one.ended_by]
    return any(one.kills for one in own.values()), frail


def forget(scene: Scene, gone: int) -> None:
    """A combatant has left. What it timed now goes by the rounds, and what hurt on its turns by the bearer's."""
    for who, status in scene.statuses.items():
        kept = [_without(scene.rules, one, gone) for one in status.effects if (one.name, one.by) != (VEX, gone)]
        if tuple(kept) != status.effects:
            scene.update(who, effects=tuple(sorted(kept, key=repr)))


def _without(rules: Ruleset, effect: Lasting, gone: int) -> Lasting:
    if effect.clock == gone:
        effect = replace(effect, clock=NOBODY)
    return replace(effect, by=None) if effect.by == gone and hurts_on_their_turn(rules, effect) else effect


def concentrate(scene: Scene, who: int) -> None:
    """A new spell ends the one before."""
    spread(scene, News("stops concentrating", who))
    begin(scene, who, Lasting(CONCENTRATING))


def spread(scene: Scene, news: News) -> None:
    for who in list(scene.statuses):
        if scene.statuses[who].effects:
            reach(scene, news, who)
    scene.passes_on(news)


def move_on(scene: Scene, who: int, to: int) -> None:
    """What it keeps on only one at a time ends on all but this one."""
    news = News("moves on", who)
    for other in [other for other in scene.statuses if other != to]:
        reach(scene, news, other)
    scene.passes_on(news)


def reach(scene: Scene, news: News, who: int) -> None:
    """End the effects on one combatant that were waiting for this."""

    def waits(effect: Lasting) -> bool:
        return waits_on(scene.rules, effect, news.kind) == news.of

    if not any(map(waits, scene.statuses[who].effects)):
        return
    if news.kind == "turn starts":
        _expire(scene, who, lambda effect: waits(effect) and effect.turns == 0)  # It came in another's turn.
        count_down(scene, who, 1, waits)
        _expire(scene, who, lambda effect: waits(effect) and effect.turns == 0 and not effect.ends)
    elif news.kind == "turn ends":
        _expire(scene, who, waits)
    else:
        end(scene, who, waits)


def count_down(scene: Scene, who: int, turns: int, timed: Callable[[Lasting], bool]) -> None:
    counted = [
        replace(effect, turns=max(0, effect.turns - turns)) if effect.turns and timed(effect) else effect
        for effect in scene.statuses[who].effects
    ]
    scene.update(who, effects=tuple(sorted(counted, key=repr)))


def _expire(scene: Scene, who: int, is_over: Callable[[Lasting], bool]) -> None:
    """A caster stops concentrating when its spell, or the last that came of it, has run out."""
    held = [effect for effect in scene.statuses[who].effects if effect.held and is_over(effect)]
    end(scene, who, is_over)
    for effect in held:
        if effect.by == who and ACTIVE in effect.name:
            end_state(scene, who, CONCENTRATING)
        elif effect.by is not None and effect.by in scene.statuses:
            stop_if_idle(scene, effect.by)


def stop_if_idle(scene: Scene, caster: int) -> None:
    """End a concentration that holds nothing."""
    if not any(one.held and one.by == caster for status in scene.statuses.values() for one in status.effects):
        end_state(scene, caster, CONCENTRATING)


def let_time_pass(scene: Scene, who: int, rounds: int) -> None:
    """Ruling: any time between fights holds enough saves."""
    count_down(scene, who, rounds, lambda _: True)
    _expire(scene, who, lambda effect: effect.turns == 0 or effect.save is not None)
    stop_if_idle(scene, who)


def end_with_roll(scene: Scene, attacker: int | None, target: int) -> None:
    """An attack roll uses up the effects that were waiting for one."""
    for who, is_attacker in ((attacker, True), (target, False)):
        for effect in scene.statuses[who].effects if who is not None else ():
            if not effect.one_roll or any(has_grant(scene.rules, effect, kind) for kind in BOOSTS):
                continue  # A boost bears only on the roll that it is spent on.
            if any(has_grant(scene.rules, effect, kind) for kind in ON_ITS_ATTACKS) == is_attacker:
                end(scene, who or 0, effect.__eq__)


def stand_up(scene: Scene, who: int) -> None:
    """Only `prone` with no duration ends this way."""
    status, fallen = scene.statuses[who], Lasting(PRONE)
    if fallen in status.effects and scene.can_act(who) and scene.guard(who).states.isdisjoint(HELD_FAST):
        put(scene, who, replace(status, effects=tuple([effect for effect in status.effects if effect != fallen])))
        if PRONE not in scene.guard(who).states:
            scene.tell(Event("stands", who))
