"""The saves against one line, or against damage that is no attack."""

from collections.abc import Container, Iterable

from hitmath.model.attack import Attack, Damage
from hitmath.model.defense import Defense
from hitmath.model.effect import Effect
from hitmath.rules import checks, targets
from hitmath.rules.damage.facts import Facts, facts_of
from hitmath.rules.damage.shape import is_proof_against
from hitmath.rules.guard import Guard
from hitmath.rules.scene import Due, Scene

_STEADY = "save advantage against"
_HAZARD = frozenset(("hazard",))
_NONMAGICAL = 'The save is taken as against a nonmagical effect; "magic" or "spell" brings in magic resistance.'
_OF_ARMS = 'What a weapon\'s hit brings is taken as nonmagical. If magic resistance applies, add "save advantage".'


def due_from(defense: Defense, victim: int, what: str) -> Due:
    """Ongoing damage and retaliation are no attack, and are never critical."""
    attack = Attack((Damage(defense.damage),), save=defense.save, tags=_HAZARD | defense.damage[0].tags)
    return Due(victim, attack, defense.source or what, effect=defense.granted)


def make_saves(
    scene: Scene,
    who: int,
    attack: Attack,
    stated: bool | int | None,
    left_out: Container[int] = (),
    earned: set[Effect] | None = None,
) -> tuple[tuple[bool, ...], int]:
    """The result of each save, and how many Legendary Resistances went on those that need a wound.

    `stated` is a result, or a total, which is only a roll.
    `earned` gains the effects that a save failed badly enough for.
    """
    saves = attack.saves
    if not saves:
        return (True,) if stated is True else (), 0
    guard, facts = scene.guard(who), facts_of(scene.rules, attack)
    resists = guard.has("magic resistance") or guard.has("greater magic resistance")
    results, refund = [], 0
    places = [place for place, damage in enumerate(attack.damage) if damage.save]
    if attack.save:
        places.insert(0, len(attack.damage))
    for save, needs_a_wound, place in zip(saves, need_a_wound(attack), places, strict=True):
        clause = attack.damage[place] if place < len(attack.damage) else None
        staked, short = clause.effects if clause else attack.on_fail, 0
        magic = "magic" in facts and not is_feat_of_arms(clause, facts)
        if place in left_out or (clause and _only_deepens(guard, clause)):
            made = True
        elif is_proof_against(guard, save, attack.tags):
            scene.assume('Taken as an effect that needs a living body; "affects objects" would change the result.')
            made = True
        elif stated is None or (type(stated) is int and checks.foregone_save(scene, who, save, magic)):
            flags = targets.save_flags(scene, who, attack)
            if guard.has(_STEADY):
                types = [part.types for part in (clause.parts if clause else attack.main)]
                flags |= steadiness(guard, staked, attack.tags.union(*types))
            if resists and not magic and "nonmagical" not in attack.tags:
                scene.assume(_OF_ARMS if is_feat_of_arms(clause, facts) else _NONMAGICAL)
            grades = [effect.failed_by for effect in staked if effect.failed_by]
            short = checks.falls_short(scene, who, save, flags, magic, f"{save.ability} save", grades)
            made = not short
        elif isinstance(stated, bool):
            made = stated
            if not made and any(effect.failed_by for effect in attack.effects):
                scene.assume("A save that is said to fail is taken to fail narrowly. Add what a worse failure brings.")
        else:
            made, short = stated >= save.dc, save.dc - stated
        if earned is not None:
            earned.update([effect for effect in staked if 0 < effect.failed_by <= short])
        if not made and checks.resists_legendarily(scene, who):
            made, refund = True, refund + needs_a_wound
        results.append(made)
    return tuple(results), refund


def is_feat_of_arms(clause: Damage | None, facts: Facts) -> bool:
    """Whether its save is against only an effect of a weapon's hit. Ruling: that is no magic, even if the weapon is."""
    return bool(clause and not clause.parts) and "weapon" in facts and "spell" not in facts


def idle_in(scene: Scene, attack: Attack, victim: int) -> set[int]:
    """The places of the clauses that are not for this target. Nobody pays for a save with nothing at stake."""
    lasting = {effect.name for effect in scene.statuses[victim].effects if effect.turns != 0}
    return targets.unsuited(scene, attack, victim) | {
        place
        for place, clause in enumerate(attack.damage)
        if clause.cost and clause.effects and not clause.parts
        if all(one.name in lasting or scene.guard(victim).stops(one.name) for one in clause.effects)
    }


def _only_deepens(guard: Guard, clause: Damage) -> bool:
    """Whether all that is at stake is a wound which the creature has."""
    return not clause.parts and all(one.deepens and one.name in guard.states for one in clause.effects)


def steadiness(guard: Guard, effects: Iterable[Effect], words: Iterable[str]) -> frozenset[str]:
    """The flag that a save gains from the creature's own traits, if any. `words` are its tags and its damage types."""
    names = [name for defense in guard.all(_STEADY) for name in defense.conditions]
    against = [*words, *[effect.name for effect in effects]] if names else ()
    return frozenset(["save advantage" for name in against if name in names])


def need_a_wound(attack: Attack) -> list[bool]:
    """For each of its saves, whether it is skipped when flat resistance leaves no wound."""
    riders = [not damage.always for damage in attack.damage if damage.save]
    return [False, *riders] if attack.save else riders
