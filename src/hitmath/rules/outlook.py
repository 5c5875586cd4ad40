"""What a runner that follows every outcome may take for granted, so that it need not follow more than matters."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec.structs import asdict, replace

from hitmath.model.attack import GAINS, Attack
from hitmath.model.defense import NOTES, Defense
from hitmath.model.dice import bounds
from hitmath.model.effect import Duration, Effect
from hitmath.model.traits import TRAITS
from hitmath.rules import dying
from hitmath.rules.body import Body
from hitmath.rules.choices import answers_saves
from hitmath.rules.conditions import (
    ANTIMAGIC,
    CONCENTRATING,
    DEAD,
    FALLEN,
    HELD_FAST,
    SWALLOWED,
    UNCONSCIOUS,
    ZERO_HP,
    exhaustion_level,
)
from hitmath.rules.damage.operations import Amount
from hitmath.rules.editions import Ruleset
from hitmath.rules.effects import VEXING
from hitmath.rules.guard import ARITHMETIC, ON_ITS_ATTACKS, Guard, is_modifier
from hitmath.rules.sheet import Sheet, sheet_for, sheet_of, situations
from hitmath.rules.sides import heals, restores
from hitmath.rules.status import EMPTIED, FRESH, Lasting, Status
from hitmath.text.notation.modifiers import ABOUT_SAVES, OVER_TIME, SAVES_WHEN_HURT

_ANSWERING = frozenset(("death ward", *[kind for kind, trait in TRAITS.items() if trait.answers_wounds]))
_FELLING = (DEAD, ZERO_HP)
_HARMLESS = (*ON_ITS_ATTACKS, *NOTES)
_PRIVATE = (*_HARMLESS, *OVER_TIME, "marked")
"""What an effect can grant that no other attacker notices."""
_OWN_COURSE = ("turns", "its", "ends", "save_ends", "save", "hindered", "concentration", "gripped", "peaceful")


def guard_from(rules: Ruleset, effects: Iterable[Effect]) -> Guard:
    """All that these effects would bring."""
    return sheet_for(rules, "").guard(_under(effects))


def defenses_from(rules: Ruleset, effects: Iterable[Effect]) -> list[Defense]:
    """On or off."""
    return [defense for effect in effects for defense in sheet_for(rules, "").everything(_under([effect]))]


def _under(effects: Iterable[Effect]) -> Status:
    return Status(effects=tuple([Lasting(one.name, one.grants) for one in effects]))


def named_states(sheet: Sheet, status: Status, attacks: Iterable[Attack]) -> set[str]:
    """The states that a defense or an attack asks about."""
    asked = {name for attack in attacks for name in (*attack.advantage_if, *attack.ends, attack.only_if) if name}
    asked.update([name for attack in attacks for name in (*attack.unless, *attack.needs, *attack.hits_if)])
    asked.update([damage.only_if for attack in attacks for damage in attack.damage if damage.only_if])
    granted = [Lasting(effect.name, effect.grants) for attack in attacks for effect in attack.effects if effect.grants]
    return asked.union(situations(sheet.everything(replace(status, effects=(*status.effects, *granted)))))


def shows(rules: Ruleset, effect: Effect, named: set[str]) -> bool:
    """Whether an effect on the target can change what another attacker does, or be cut short or kept out by one."""
    guard = guard_from(rules, [effect])
    enders = [name for condition in rules.conditions.values() for name in condition.ended_by]
    enders += [name for name, condition in rules.conditions.items() if condition.only_worst]
    is_asked_about = not guard.states.isdisjoint((*named, *enders, *HELD_FAST, ANTIMAGIC, SWALLOWED))
    if is_asked_about or exhaustion_level(effect.name) or effect.deepens:
        return True
    unseen = _PRIVATE if _runs_its_course(effect.lasts) and not effect.stacks else _HARMLESS
    return any(defense.kind not in unseen for defense in (*guard.defenses, *[off for off, _ in guard.off]))


def _runs_its_course(lasts: Duration) -> bool:
    """Whether only time, the target's own saves and the attacker who brought it can end it."""
    return all(name in _OWN_COURSE or not value for name, value in asdict(lasts).items())


def matters(rules: Ruleset, effect: Effect, named: set[str]) -> bool:
    """Whether it can change the damage that the target takes."""
    does_more = effect.grants or effect.drains or effect.at_zero or effect.name in _FELLING
    return bool(does_more) or shows(rules, effect, named)


@lru_cache(maxsize=4096)
def jolts(rules: Ruleset, effect: Effect) -> bool:
    """Whether a wound calls for a roll while it lasts, or while an effect that comes of it does."""
    if effect.lasts.jolted or CONCENTRATING in guard_from(rules, [effect]).states:
        return True
    return any(
        one.kind == SAVES_WHEN_HURT or (one.effect and jolts(rules, one.effect))
        for one in defenses_from(rules, [effect])
    )


def on_their_makers(attacks: Iterable[Attack]) -> set[Effect]:
    """The effects that attackers give themselves. Any may switch on a defense of their own."""
    return {effect for attack in attacks if "self" in attack.flags for effect in attack.effects}


def without_idle_states(sheet: Sheet, status: Status, named: set[str]) -> Status:
    """Concentration need not be followed if nothing depends on it, and its saves spend nothing."""
    if CONCENTRATING in named or answers_saves(sheet.guard(status)):
        return status
    return replace(status, effects=tuple([effect for effect in status.effects if effect.name != CONCENTRATING]))


@lru_cache(maxsize=4096)
def is_restless(sheet: Sheet, status: Status) -> bool:
    """Whether chance has a part in its own turns, or its wounds in its states or its saves."""
    guard = sheet.guard(status)
    if any(map(guard.has, (*OVER_TIME, "each turn", "decoy", "duplicate", SAVES_WHEN_HURT))):
        return True
    if heeds_its_wounds(guard):
        return True
    return any(one.save or one.one_roll or one.fragile or one.name == CONCENTRATING for one in status.effects)


def heeds_its_wounds(guard: Guard) -> bool:
    return guard.waits_for_wounds and any(one.kind in (*ABOUT_SAVES, "each turn") for one, _ in guard.off)


def ends_effects(attack: Attack) -> bool:
    """Whether it can take off its target what another attacker would have met."""
    return "self" not in attack.flags and bool(attack.ends or attack.dispel is not None or heals(attack))


def carries_over(attack: Attack) -> bool:
    """Whether a turn with this attack can depend on the turns before it."""
    limited = attack.uses or attack.recharge or attack.cost or attack.boost or attack.gains
    return bool(limited or any(one.has_terms for one in attack.damage) or attack.flags & VEXING or attack.effects)


def lacks_its_roll(attack: Attack) -> bool:
    """Whether it has a clause that only an attack roll could bring into play, and no such roll."""
    if attack.to_hit is not None or attack.save:
        return False
    missable = any(damage.when in ("on miss", "on crit", "once on crit") for damage in attack.damage)
    needs_the_die = not attack.flags.isdisjoint(("lucky", *VEXING)) or attack.crit_range < 20
    return needs_the_die or (missable and "auto crit" not in attack.flags)


def never_dropping(sheet: Sheet, status: Status) -> Status:
    """The target for which damage is only counted. If it is down already, it is unconscious until it would rise."""
    if status.depth == "up" and not status.dead:
        return status
    rises = dying.regeneration_of(sheet.rules, sheet.guard(status), status.stopped) and not is_out(sheet, status)
    out_cold = Lasting(UNCONSCIOUS, clock=0, turns=1) if rises else Lasting(UNCONSCIOUS)
    return Status(effects=(*status.effects, out_cold) if status.passed_out else status.effects)


@lru_cache(maxsize=4096)
def is_out(sheet: Sheet, status: Status) -> bool:
    """Whether it is at 0 hit points for good, with nobody to help it."""
    if status.dead or status.depth not in EMPTIED or status.rising:
        return status.dead
    return not dying.comes_back(sheet.rules, sheet.guard(status))


def is_fed(sheet: Sheet, status: Status, attacks: Iterable[Attack]) -> bool:
    """Whether these attacks can bring a fallen monster back, by dealing damage that it absorbs."""
    if sheet.character or not (absorptions := sheet.guard(status).all("absorption")):
        return False
    absorbed = {word for defense in absorptions for word in defense.covers}
    types = absorbed.union(*[sheet.rules.words.groups.get(word, ()) for word in absorbed])
    return any(types.intersection(part.types) for one in attacks for damage in one.damage for part in damage.parts)


@lru_cache(maxsize=4096)
def only_counts_down(sheet: Sheet, status: Status = FRESH) -> bool:
    """Whether it drops for good as soon as the damage adds up to its hit points, as far as its own traits go."""
    is_steady = _ignores_its_wounds(sheet, status) and needs_its_hit_points_in_damage(sheet, status)
    defenses = sheet.everything(status)
    return is_steady and not any(map(_upsets_the_count, defenses)) and not _may_enfeeble(sheet.rules, defenses)


def _may_enfeeble(rules: Ruleset, defenses: Iterable[Defense]) -> bool:
    """Whether they could bring a hit below 1 damage, where that makes it nonlethal."""
    return rules.minimum == "nonlethal" and any(one.kind in ("damage", "attackers gain") for one in defenses)


def _ignores_its_wounds(sheet: Sheet, status: Status) -> bool:
    """Whether it meets attacks alike however few hit points it has left, temporary ones included."""
    return not any(effect.buoyed for effect in status.effects) and not heeds_its_wounds(sheet.guard(status))


@lru_cache(maxsize=4096)
def for_counting(sheet: Sheet) -> Sheet:
    """Without the traits that do nothing for a target that never drops."""
    kept = [one for one in sheet.defenses if one.kind not in _ANSWERING - {"absorption"} or one.only_if or one.unless]
    return sheet_of(sheet.rules, tuple(kept), sheet.character, sheet.overruled)


def for_aiming(sheet: Sheet) -> Sheet:
    """Without the defenses that meet only damage, and so have no say in how an attack lands."""
    silent = _ANSWERING.union(ARITHMETIC)
    kept = [
        one
        for one in sheet.defenses
        if one.kind not in silent or one.conditions or (is_modifier(one) and (one.only_if or one.unless))
    ]
    return sheet_of(sheet.rules, tuple(kept), False, sheet.overruled)


@lru_cache(maxsize=4096)
def falls_for_good(sheet: Sheet, status: Status) -> bool:
    """Whether nothing answers a wound: no trait keeps it up, heals it by a hit, or brings it back from 0."""
    answers = [one for one in sheet.everything(status) if _upsets_the_count(one)]
    only_heals = all(one.kind == "regeneration" and not one.from_zero for one in answers)
    only_heals = only_heals and _ignores_its_wounds(sheet, status)
    return only_heals and sheet.rules.regeneration == "stoppable" and needs_its_hit_points_in_damage(sheet, status)


@lru_cache(maxsize=4096)
def can_be_stopped(sheet: Sheet, status: Status) -> bool:
    """Whether a hit could stop its regeneration."""
    return any(one.kind == "regeneration" and one.overcome for one in sheet.everything(status))


@lru_cache(maxsize=4096)
def needs_its_hit_points_in_damage(sheet: Sheet, status: Status) -> bool:
    """Whether it is safe from any wounds that add up to less than its hit points."""
    return status.depth == "up" and not status.dead and not dying.forces_massive_save(sheet.rules, sheet.guard(status))


def only_wounds(rules: Ruleset, attacks: Sequence[Attack], attacker: Guard) -> bool:
    """Whether these attacks do nothing to hit points but take their damage off them."""
    effects = [effect for attack in attacks for effect in attack.effects]
    for one in effects:
        if one.drains or one.at_zero or one.lasts.buoyed or exhaustion_level(one.name) or one.name in _FELLING:
            return False
    for attack in [attack for attack in attacks if "self" not in attack.flags]:
        gains = attack.raises_max_hp or any(damage.when in GAINS for damage in attack.damage)
        asks = attack.most_hp or attack.only_if == FALLEN or "if kill" in attack.flags
        if gains or asks or attack.destroys is not None or not attack.flags.isdisjoint(dying.AT_ZERO):
            return False
    brought = guard_from(rules, [*effects, *[effect for attack in attacks for effect in attack.gains]])
    if any(map(_upsets_the_count, (*brought.defenses, *attacker.all("on hit")))):
        return False
    if rules.nonlethal == "none":
        return True
    parts = [(attack, part) for attack in attacks for damage in attack.damage for part in damage.parts]
    feeble = rules.minimum == "nonlethal" and any(bounds(part.amount)[0] < 1 for _, part in parts)
    nonlethal = any("nonlethal" in attack.tags | part.tags for attack, part in parts)
    return not (nonlethal or feeble or _may_enfeeble(rules, (*attacker.defenses, *brought.defenses)))


def bolsters(attacks: Iterable[Attack]) -> bool:
    """Whether these attacks can give their target temporary hit points, or a higher maximum."""
    given = [attack for attack in attacks if "self" not in attack.flags]
    return any(one.raises_max_hp or any(damage.when == "temp hp" for damage in one.damage) for one in given)


def saves_to_end(status: Status) -> int:
    """How many saves it makes as its turn ends."""
    return sum([effect.save is not None for effect in status.effects])


def _upsets_the_count(defense: Defense) -> bool:
    return defense.kind in _ANSWERING or any("nonlethal" in part.tags or part.effects for part in defense.damage)


def nonlethal_cure(sheet: Sheet, status: Status, attacks: Sequence[Attack]) -> int | None:
    """The most nonlethal damage that goes in a round, if that can only knock it out and nothing else helps it."""
    if sheet.rules.nonlethal != "separate" or any(restores(one) for one in attacks if "self" not in one.flags):
        return None
    brought = guard_from(sheet.rules, [effect for attack in attacks for effect in attack.effects])
    helps = [one for one in (*sheet.everything(status), *brought.defenses) if one.kind in _ANSWERING]
    if any(one.kind not in ("regeneration", "fast healing") for one in helps):
        return None
    return sum([one.amount or 0 for one in helps])


def peril(sheet: Sheet, status: Status, body: Body) -> list[Amount]:
    """Measures of how near it is to its end, the higher the nearer. Past some depths, more changes nothing."""
    rules, guard = sheet.rules, sheet.guard(status)
    measures = [body.drained] if status.depth == "past" else [body.drained, -body.hp - body.temp_hp]
    harmless = rules.nonlethal == "separate" or guard.has("regeneration")
    return measures if harmless and status.passed_out else [*measures, body.nonlethal]
