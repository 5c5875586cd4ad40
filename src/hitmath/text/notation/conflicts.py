"""Finds the clauses of an attack that cannot go together."""

import re

from hitmath.model.attack import GAINS, INSTEAD, JOINED, ROLLED, TO_HALF, Attack
from hitmath.model.effect import Effect, Save

ADVANTAGES = ("advantage", "disadvantage", "triple advantage")
_ON_SAVES = ("save advantage", "save disadvantage")
_ONE_WOUND = re.compile(r"ongoing \d[^;]*", re.IGNORECASE)
_CONTRADICTIONS = (
    *(("nonmagical", tag) for tag in ("magic", "spell", "epic")),
    *(("hazard", tag) for tag in ("melee", "ranged")),
    ("melee", "ranged"),
)


def problem_with(attack: Attack, traded: bool) -> str:
    """A sentence, if there is any."""
    mends = attack.dispel is not None or attack.ends or attack.raises_max_hp or "stabilizes" in attack.flags
    if not (attack.damage or attack.always or attack.on_fail or mends):
        return "The attack deals nothing. Add its damage, such as 2d6+4 slashing."
    if traded and (attack.to_hit is None or not attack.main):
        return "A trade such as -5/+10 needs an attack roll and damage to change."
    if attack.on_fail and not attack.save:
        return '"on fail" needs a save against the main damage, such as DC 15 dex half.'
    if problem := _problem_with_rolls(attack):
        return problem
    if attack.flags and (problem := _problem_with_flags(attack)):
        return problem
    if len(attack.damage) > 1 and len({damage.when for damage in attack.damage}.intersection(GAINS)) > 1:
        return 'Give "heal" and "temp hp" a line each, joined by a semicolon.'
    if attack.destroys is not None and not any(effect.grants for effect in attack.effects):
        return '"destroys" stands in for an effect with braces: DC 13 wis or turned {incapacitated}.'
    if not attack.main and any(damage.when == INSTEAD for damage in attack.damage):
        return f'"{INSTEAD}" needs main damage to take the place of.'
    if attack.hp_pool and attack.count > 1:
        return "A pool of hit points is rolled once. Give each roll a line of its own."
    if attack.best_of and not attack.main:
        return '"once best of" needs damage to roll again.'
    if len(attack.tags) < 2:
        return ""
    if "nonmagical" in attack.tags and any(tag[0] == "+" for tag in attack.tags):
        return "A weapon with an enhancement bonus cannot be nonmagical."
    for one, other in _CONTRADICTIONS:
        if one in attack.tags and other in attack.tags:
            return f"An attack cannot be both {one} and {other}."
    return ""


def _problem_with_rolls(attack: Attack) -> str:
    if attack.to_hit is None and (unrolled := attack.flags.intersection(ADVANTAGES)):
        if attack.saves:
            return (
                f'"{min(unrolled)}" is for an attack roll, and this line has none. '
                'For the target\'s save, write "save advantage" or "save disadvantage".'
            )
        return f'"{min(unrolled)}" needs an attack roll, such as +7 to hit. For a save, there is "save advantage".'
    if ROLLED in attack.flags and (attack.flags.intersection((*ADVANTAGES, "lucky")) or attack.count > 1):
        return "A total that was rolled is for one attack, and already counts its advantage or luck."
    if attack.boost and attack.to_hit is None:
        return "A boost needs an attack roll, such as +7 to hit."
    if (not attack.flags.isdisjoint(_ON_SAVES) or attack.save_disadvantage_against) and not attack.saves:
        return "Advantage or disadvantage on a save needs a save, such as DC 15 dex half."
    if attack.gains and (attack.to_hit is None or not all(map(is_simple, attack.gains))):
        return '"you gain" needs an attack roll, and an effect with at most braces and a time: eager {advantage}.'
    for effect, save in attack.effects.items():
        if effect.needs_advantage and attack.to_hit is None:
            return '"with advantage" needs an attack roll, such as +7 to hit.'
        if effect.deepens and (not _ONE_WOUND.fullmatch(effect.grants) or effect.stacks or attack.save):
            return '"deepens" is for ongoing damage that a hit brings: DC 12 con or cut {ongoing 1d6 acid} (deepens).'
        if effect.failed_by and not any(_saves_against(attack, effect)):
            return f'"failed by" needs the save that brings the effect. Write DC 13 con or {effect}.'
        if effect.lasts.save_ends and not (save or effect.lasts.save):
            return (
                f'"save ends" needs one save to repeat. Write DC 13 con or {effect}, '
                f"or name the save: {effect.name} (DC 13 con ends)."
            )
        if effect.lasts.save_ends and not effect.lasts.save and len(_saves_against(attack, effect)) > 1:
            return f"Two saves bring {effect}. Name the one that ends each: {effect.name} (DC 13 con ends)."
    return ""


def is_simple(effect: Effect) -> bool:
    """Whether it can begin with no attack or save to say how."""
    lasts = effect.lasts
    is_bare = effect == Effect(effect.name, effect.grants, lasts)
    return is_bare and not lasts.concentration and (not lasts.save_ends or bool(lasts.save))


def _saves_against(attack: Attack, effect: Effect) -> set[Save | None]:
    own: set[Save | None] = {damage.save for damage in attack.damage if effect in damage.effects}
    return own | {attack.save} if effect in attack.on_fail else own


def _problem_with_flags(attack: Attack) -> str:
    flags = attack.flags
    if "half on miss" in flags and (attack.to_hit is None or not attack.main):
        return '"half on miss" needs an attack roll and damage.'
    if JOINED in flags and (attack.to_hit is not None or attack.save):
        return f'A line that says "{JOINED}" has no attack roll, and no save against its damage.'
    if "immune on save" in flags and not attack.save:
        return '"immune on save" needs a save against the whole line, such as DC 13 wis.'
    if "self" in flags and attack.to_hit is not None:
        return 'A line that says "self" has no attack roll.'
    if "revives" in flags and all(damage.when != "heal" for damage in attack.damage):
        return '"revives" needs the hit points that come back, such as: heal 1.'
    if TO_HALF in flags and all(damage.when != "heal" for damage in attack.damage):
        return f'"{TO_HALF}" needs the healing that it stops, such as: heal 25.'
    if "regain drained" in flags and not any(effect.drains for effect in attack.effects):
        return '"regain drained" needs a drain, such as: always drain necrotic.'
    return ""
