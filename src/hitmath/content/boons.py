"""Changes a spell's turn as its caster's features do."""

import re
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from hitmath.content.names import key
from hitmath.content.spells import Spell
from hitmath.model.attack import Attack, Damage, Part, Turn
from hitmath.model.creature import Boon
from hitmath.model.dice import Dice, Expr, Faces, Reroll, add, bounds, terms

_MARK_DIE = re.compile(r"(?<=marked 1)d\d+")


def improved(turn: Turn, spell: Spell, level: int, boons: Iterable[Boon]) -> Turn:
    """`level` is that of the slot."""
    attacks = list(turn.attacks)
    for boon in boons:
        if (boon.spells and key(spell.name) not in boon.spells) or (boon.cantrips and spell.level):
            continue
        is_done = False
        for place, attack in enumerate(attacks):
            if not is_done or "otherwise" in attack.flags:
                attacks[place] = _changed(attack, boon, level)
                is_done = is_done or (boon.kind == "one roll" and attacks[place] != attack)
    return Turn(tuple(attacks))


def _changed(attack: Attack, boon: Boon, level: int) -> Attack:
    if boon.kind.endswith("healing") and "revives" in attack.flags:
        return attack  # Ruling: the hit points that the dead come back with are not restored to them.
    if boon.kind == "shared healing":
        heals = level and any(damage.when == "heal" for damage in attack.damage)
        return replace(attack, regains=boon.amount + level) if heals else attack
    if boon.kind == "more healing":
        return _amounts(attack, "heal", lambda amount: _plus(amount, boon.amount + level)) if level else attack
    if boon.kind == "highest healing":
        return _amounts(attack, "heal", lambda amount: bounds(amount)[1])
    if boon.kind == "mark die":
        grown = [replace(one, grants=_MARK_DIE.sub(f"d{boon.amount}", one.grants)) for one in attack.always]
        return replace(attack, always=tuple(grown))
    parts = [part for part in attack.main if not boon.type or boon.type in part.types]
    if not parts or attack.helps:
        return attack
    if boon.kind == "highest damage":
        return _amounts(attack, "main", lambda amount: bounds(amount)[1])
    if boon.kind == "reroll":
        return _amounts(attack, "main", lambda amount: add([_rerolled(one, boon.amount) for one in terms(amount)]))
    if boon.kind == "half on save":
        return replace(attack, save=replace(attack.save, half=True)) if attack.save else attack
    if boon.kind == "half on miss":
        return attack if attack.to_hit is None else replace(attack, flags=attack.flags | {"half on miss"})
    if boon.kind == "one roll" and attack.count > 1:
        return replace(attack, damage=(*attack.damage, Damage((Part(boon.amount, parts[0].types),), "once")))
    return _amounts(attack, "main", lambda amount: _plus(amount, boon.amount), only=parts[0])


def _amounts(attack: Attack, when: str, change: Callable[[Expr], Expr], only: Part | None = None) -> Attack:
    def changed(damage: Damage) -> Damage:
        parts = [replace(one, amount=change(one.amount)) if not only or one is only else one for one in damage.parts]
        return replace(damage, parts=tuple(parts))

    return replace(attack, damage=tuple([changed(one) if one.when == when else one for one in attack.damage]))


def _plus(amount: Expr, bonus: int) -> Expr:
    dice = [one for one in terms(amount) if not isinstance(one, int)]
    flat = bonus + sum([one for one in terms(amount) if isinstance(one, int)])
    return add([*dice, flat] if flat or not dice else dice)


def _rerolled(term: Expr, most: int) -> Expr:
    """The lowest of the dice that are below their average."""
    if not isinstance(term, Dice):
        return term
    reroll = Reroll(Faces(1, term.sides // 2), once=True)
    return replace(term, rerolls=(replace(reroll, cap=most, lowest=True) if most < term.count else reroll,))
