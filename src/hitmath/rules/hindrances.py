"""What comes between a creature and its attack: a limit on its turn or its aim, a ward, or a false target."""

from msgspec.structs import replace

from hitmath.model.attack import Attack
from hitmath.model.creature import Creature
from hitmath.model.defense import Defense
from hitmath.model.words import UNTYPED
from hitmath.rules import checks
from hitmath.rules.body import Body, Harm
from hitmath.rules.conditions import BLINDED, CHARMED, GRAPPLED, SWALLOWED
from hitmath.rules.damage.facts import covers, facts_of, overcome_by, reach_of
from hitmath.rules.damage.operations import Amount
from hitmath.rules.editions import Ruleset
from hitmath.rules.effects import end
from hitmath.rules.grants import names_of
from hitmath.rules.guard import Guard
from hitmath.rules.lines import OFF_TURN
from hitmath.rules.scene import Die, Roll, Scene
from hitmath.rules.status import NOBODY, Status

ONE_ACTION = "one action"
_ONE_ATTACK, _ACTION, _BONUS = "one attack", "action", "bonus action"
_TO_DECOY = (11, 8, 6)
"""SRD 5.1, Mirror Image: the d20 that turns an attack on one of so many."""
_TO_DUPLICATE = 3
"""SRD 5.2, Mirror Image: the d6, of one for each, that turns a hit on one."""
_DECOY_AC = 10


def is_too_slow(scene: Scene, who: int, attack: Attack) -> bool:
    if why := why_barred(scene, who, attack):
        scene.assume(f"An attack or a line is left out: its maker {why}.")
    return bool(why)


def why_barred(scene: Scene, who: int, attack: Attack) -> str:
    """Why its turn has no room left for this attack, if it has none."""
    if bar := _forbidden(scene, who, attack):
        return f"is {bar.source or 'hindered'}, with {bar.kind}"
    done = scene.statuses[who].this_turn
    taken = [_ONE_ATTACK if one == _ONE_ATTACK else _other(one) for one in _claims(scene, who, attack)]
    if not any(one in done for one in taken):
        return ""
    limit = "one attack" if _ONE_ATTACK in taken and _ONE_ATTACK in done else "an action or a bonus action"
    return f"has only {limit} a turn"


def _forbidden(scene: Scene, who: int, attack: Attack) -> Defense | None:
    guard = scene.guard(who)
    bars = [*guard.all("no actions"), *(() if _BONUS in attack.flags else guard.all("only bonus actions"))]
    if guard.has("only melee attacks") and (
        attack.to_hit is None or reach_of(facts_of(scene.rules, attack)) != "melee"
    ):
        bars = [*bars, *guard.all("only melee attacks")]
    return bars[0] if bars and attack.flags.isdisjoint((*OFF_TURN, "free action")) else None


def take_time(scene: Scene, who: int, attack: Attack) -> None:
    if claims := _claims(scene, who, attack):
        scene.update(who, this_turn=tuple(sorted({*scene.statuses[who].this_turn, *claims})))


def _other(timing: str) -> str:
    return _ACTION if timing == _BONUS else _BONUS


def _claims(scene: Scene, who: int, attack: Attack) -> list[str]:
    guard, flags, claims = scene.guard(who), attack.flags, []
    if not guard.modifies or flags & OFF_TURN:
        return []
    if attack.to_hit is not None and any(one.needs <= facts_of(scene.rules, attack) for one in guard.all(_ONE_ATTACK)):
        claims.append(_ONE_ATTACK)
    if guard.has(ONE_ACTION) and flags.isdisjoint(("free action", "likewise")):
        claims.append(_BONUS if _BONUS in flags else _ACTION)
    return claims


def can_aim_at(scene: Scene, who: int, attack: Attack, victim: int) -> bool:
    if why := why_not_at(scene, who, attack, victim):
        scene.assume(f"A target is passed over: the attacker {why}.")
    return not why


def why_not_at(scene: Scene, who: int, attack: Attack, victim: int) -> str:
    """What of either keeps it from aiming at the target, if anything does."""
    is_swallowed = any(one.name == SWALLOWED and one.is_inside for one in scene.statuses[victim].effects)
    is_outside = victim != who and "self" not in attack.flags and SWALLOWED not in attack.ends
    if is_swallowed and is_outside and not scene.stands_for_many(victim):
        return "cannot reach one who is swallowed"
    return why_kept_from(scene.rules, scene.statuses[who], who, attack, victim)


def why_kept_from(rules: Ruleset, status: Status, who: int, attack: Attack, victim: int) -> str:
    """SRD: the charmed cannot harm their charmer, and total cover lies between the swallowed and all outside."""
    for effect in status.effects if victim != who and "self" not in attack.flags else ():
        names = () if effect.by in (None, NOBODY, who) else names_of(rules, effect)
        if CHARMED in names and victim == effect.by and not attack.helps:
            return "is charmed, and cannot harm its charmer"
        if SWALLOWED in names and victim != effect.by:
            return "is swallowed, and cannot reach those outside"
    return ""


def is_held_by_another(scene: Scene, who: int, victim: int) -> bool:
    """SRD 5.2, Grappled: it has disadvantage against any target but its grappler."""
    if GRAPPLED not in scene.guard(who).states or not scene.rules.conditions[GRAPPLED].fixes_its_aim:
        return False
    holders = {one.by for one in scene.statuses[who].effects if GRAPPLED in names_of(scene.rules, one)}
    if holders <= {None, who}:
        scene.assume('The grappled attacker is taken to attack its grappler. Against another, add "disadvantage".')
    return bool(holders - {None, who, victim})


def dares(scene: Scene, who: int, attack: Attack, victim: int) -> bool:
    """Whether it can bring itself to target the creature. No ward stops an area, or a hazard."""
    if not (wards := scene.guard(victim).all("ward")) or victim == who or attack.helps:
        return True
    is_area = "area" in attack.tags or (attack.to_hit is None and (attack.targets or 1) > 1)
    for ward in () if is_area or facts_of(scene.rules, attack).isdisjoint(("attack", "spell")) else wards:
        name = f"save against {ward.source or ward.kind}"
        if ward.save and not checks.makes_save(scene, who, ward.save, (), True, name):
            scene.assume(f"Whoever fails the {name} loses the attack, and takes no other target.")
            return False
    return True


def gets_past(scene: Scene, own: Guard, guard: Guard, victim: int, attack: Attack, rolled: bool) -> bool:
    """Miss chances, of which only the highest counts, and then spell resistance."""
    wards: list[tuple[Defense, int, int | None]] = [
        (one, 100, (one.amount or 0) + 1) for one in _miss_chance(scene.rules, own, guard, attack)
    ]
    if "spell" in attack.tags and (resistance := guard.best("spell resistance")):
        need = None if attack.caster_level is None else (resistance.amount or 0) - attack.caster_level
        wards.append((resistance, 20, need))
    for ward, sides, need in wards:
        if need is None:
            scene.assume(f'The attack is taken to get past {ward}; give "caster level N" to roll it.')
        elif not rolled:
            scene.assume(f"The attack is taken to get past {ward}; it is rolled only with an attack roll or a save.")
        elif not scene.roll(Roll(name=f"roll to get past {ward}", who=victim, need=need, die=Die(sides))):
            return False
    return True


def _miss_chance(rules: Ruleset, own: Guard, guard: Guard, attack: Attack) -> list[Defense]:
    if not guard.has("miss chance") and not own.has("misses"):
        return []
    part = attack.main[0] if attack.main else None
    facts, types = facts_of(rules, attack, part), (part and part.types) or (UNTYPED,)
    chances = [
        defense
        for defense in (*guard.all("miss chance"), *own.all("misses"))
        if (covers(rules, defense, types[0], facts) if defense.covers else "attack" in facts)
        and not overcome_by(defense, types[0], types, facts)
    ]
    return sorted(chances, key=lambda defense: (defense.amount, str(defense)))[-1:]


class _DecoyRoll(checks.AttackRoll, frozen=True, kw_only=True):
    def numbers(self, creature: Creature, harm: Harm, body: Body) -> tuple[Amount, Amount]:
        return 0, _DECOY_AC + creature.initiative


def meets_a_decoy(scene: Scene, own: Guard, victim: int, roll: checks.AttackRoll) -> bool:
    """Whether the attack is made on a decoy, which a hit destroys."""
    decoys = scene.guard(victim).all("decoy")
    if not decoys or _sees_past(scene, own):
        return False
    need = _TO_DECOY[min(len(decoys), len(_TO_DECOY)) - 1]
    if not scene.roll(Roll(name="roll to turn the attack on a decoy", who=victim, need=need)):
        return False
    scene.assume("A decoy's AC is taken as 10 plus its owner's initiative bonus, which stands in for its Dexterity.")
    on_it = _DecoyRoll(name="attack roll on a decoy", who=victim, die=roll.die, bonus=roll.bonus, sure=roll.sure)
    if on_it.passes(scene.roll(replace(on_it, crit_range=roll.crit_range))):
        end(scene, victim, lambda effect: effect.name == decoys[-1].granted)
    return True


def hits_a_duplicate(scene: Scene, own: Guard, victim: int) -> bool:
    """Whether a duplicate takes the hit, and is destroyed."""
    duplicates = scene.guard(victim).all("duplicate")
    if not duplicates or _sees_past(scene, own):
        return False
    die = Die(6, len(duplicates))
    if taken := scene.roll(Roll(name="roll to turn the hit on a duplicate", who=victim, need=_TO_DUPLICATE, die=die)):
        end(scene, victim, lambda effect: effect.name == duplicates[-1].granted)
    return bool(taken)


def _sees_past(scene: Scene, own: Guard) -> bool:
    if BLINDED in own.states or own.has("truesight"):
        return True
    scene.assume('The attacker is taken to go by plain sight. If it has blindsight, give it "truesight".')
    return False
