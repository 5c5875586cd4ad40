"""The reactions that change a hit, which a target may choose to take."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from hitmath.errors import HitmathError, listed, quote, suggest
from hitmath.model.attack import GAINS, Attack, Cost
from hitmath.model.defense import Defense
from hitmath.model.effect import UNTIL_ENDED, Duration, Effect
from hitmath.rules.checks import LEGENDARY, has_legendary_resistance, makes_save
from hitmath.rules.damage.facts import Facts, covers, facts_of, overcome_by
from hitmath.rules.effects import begin, lasting
from hitmath.rules.guard import Guard
from hitmath.rules.scene import Scene
from hitmath.rules.spending import can_pay, pay
from hitmath.rules.status import REACTION, Status, Use
from hitmath.text.notation.defenses import parse_grants

DODGE, _SHIELD = "uncanny dodge", "shield"
REACTIONS = (DODGE, LEGENDARY)
"""Those with rules of their own. A creature can have others: `reaction shield {+5 ac}`."""
_REACTED = Effect("reacting", grants="no reactions", lasts=Duration(turns=0))


def reactions_of(guard: Guard) -> list[str]:
    own = [defense.effect.name for defense in guard.all("reaction") if defense.effect]
    return [*[name for name in REACTIONS if guard.has(name)], *own]


def check_known(names: Iterable[str], guards: Sequence[Guard], needed: bool = True) -> None:
    """Each name must be a reaction. If it is `needed`, one of these guards must have it."""
    own = [name for guard in guards for name in reactions_of(guard)]
    for name in names:
        if name not in (known := list(dict.fromkeys((*REACTIONS, *own)))):
            hint = suggest(name, known, f"Those that change a hit are {listed(known)}.")
            raise HitmathError(f"Unknown reaction {quote(name)}. {hint}")
        if needed and name not in own:
            raise HitmathError(f"The target does not have {name}. Add it to the target's defenses.")


def can_react(scene: Scene, who: int) -> bool:
    return scene.can_act(who) and not scene.guard(who).has("no reactions") and not scene.has_spent(who, REACTION)


def why_not(scene: Scene, who: int, name: str) -> str:
    """Why a creature cannot take a reaction that it has, if it cannot."""
    if name == LEGENDARY:
        return "" if has_legendary_resistance(scene, who) else "has no use of Legendary Resistance left"
    if not scene.can_act(who):
        return "is incapacitated, and cannot take a reaction"
    if barred := scene.guard(who).all("no reactions"):
        return f"is {barred[0].source or 'hindered'}, and cannot take a reaction"
    if scene.has_spent(who, REACTION):
        return "has used its reaction. It comes back as its turn starts"
    for one in scene.guard(who).all("reaction"):
        if not one.effect or one.effect.name != name:
            continue
        if (one.amount and scene.has_spent(who, name, one.amount)) or not can_pay(scene, who, _price(scene, who, one)):
            return f"has no use of {name} left"
    return ""


def _price(scene: Scene, who: int, reaction: Defense) -> Cost | None:
    """A spell takes the lowest slot that will do."""
    if not reaction.cost or not reaction.cost.pool.startswith("slot "):
        return reaction.cost
    slots = (Cost(pool) for pool in sorted(scene.guard(who).pools) if pool.startswith("slot "))
    return next((one for one in slots if one.pool >= reaction.cost.pool and can_pay(scene, who, one)), reaction.cost)


def takes(scene: Scene, who: int, name: str, attacker: int) -> bool:
    if why_not(scene, who, name) or not scene.chooses(who, name):
        return False
    if scene.guard(who).has("reactive"):
        begin(scene, who, lasting(scene.rules, _REACTED, attacker, who))
    else:
        scene.spend(who, Use(REACTION, back="turn"))
    return True


def parries(scene: Scene, who: int, facts: Facts) -> list[tuple[int, Defense]]:
    """The reactions at hand that raise AC against this attack, and by how much. The smallest comes first."""
    found = []
    for reaction, effect in _at_hand(scene, who):
        bonuses = [one.bonus for one in _grants(scene, effect) if one.kind == "ac" and one.needs <= facts]
        if (bonus := sum([bonus for bonus in bonuses if isinstance(bonus, int)])) > 0:
            found.append((bonus, reaction))
    return sorted(found, key=lambda pair: pair[0])


def is_shielded(scene: Scene, who: int, attacker: int) -> bool:
    """Whether the spell Shield is on it, or is now cast."""
    at_hand = [reaction for reaction, effect in _at_hand(scene, who) if effect.name == _SHIELD]
    return _SHIELD in scene.guard(who).states or any(react(scene, who, one, attacker) for one in at_hand[:1])


def against_damage(scene: Scene, who: int, attack: Attack) -> list[Defense]:
    """The reactions at hand that bring a defense against some of this damage."""
    rules = scene.rules
    parts = [part for damage in attack.damage if damage.when not in GAINS for part in damage.parts]
    return [
        reaction
        for reaction, effect in _at_hand(scene, who)
        if any(
            _lessens(scene, who, defense, type_, part.types, facts_of(rules, attack, part))
            for defense in _grants(scene, effect)
            for part in parts
            for type_ in part.types or rules.words.all_types
        )
    ]


def against_effects(names: Iterable[str]) -> list[str]:
    """Those of these reactions that could still change a hit which brings effects and deals no damage."""
    return [name for name in names if name != DODGE]


def _lessens(scene: Scene, who: int, defense: Defense, type_: str, types: tuple[str, ...], facts: Facts) -> bool:
    """Damage is halved only once, and nothing adds to an immunity."""
    guard = scene.guard(who)
    halves = defense.kind == "resistance" and defense.amount is None
    as_good = [one for one in guard.all("resistance") if halves and one.amount is None]
    works, *covered = (
        covers(scene.rules, one, type_, facts) and not overcome_by(one, type_, types, facts)
        for one in (defense, *guard.all("immunity"), *as_good)
    )
    return works and not any(covered)


def react(scene: Scene, who: int, reaction: Defense, attacker: int) -> Status | None:
    """If it is taken, the creature with its effect. One with no duration is for this attack alone."""
    effect = reaction.effect
    if not effect or not takes(scene, who, effect.name, attacker):
        return None
    if reaction.amount:
        scene.spend(who, Use(effect.name))
    pay(scene, who, _price(scene, who, reaction))
    if reaction.save and not makes_save(scene, who, reaction.save, (), False, f"save for {effect.name}"):
        return None
    scene.settled(who, f"the reaction {effect.name}", True, is_save=False)
    new, status = lasting(scene.rules, effect, who, who), scene.statuses[who]
    if effect.lasts != UNTIL_ENDED:
        begin(scene, who, new)
    return replace(status.outward, effects=(*status.effects, new))


def _at_hand(scene: Scene, who: int) -> list[tuple[Defense, Effect]]:
    """One whose effect is still on would add nothing to it."""
    return [
        (one, one.effect)
        for one in scene.guard(who).all("reaction")
        if one.effect
        and not why_not(scene, who, one.effect.name)
        and all(effect.name != one.effect.name for effect in scene.statuses[who].effects)
    ]


def _grants(scene: Scene, effect: Effect) -> tuple[Defense, ...]:
    return parse_grants(effect.grants, scene.rules.words)
