"""A strike is an attack on its way to one creature, with all decided but its damage dice. Here it lands."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from hitmath.model.attack import GAINS, MOVES, TO_HALF, Attack, Damage, Part
from hitmath.model.defense import Defense
from hitmath.model.dice import add
from hitmath.model.effect import Effect, Save
from hitmath.model.words import UNTYPED
from hitmath.rules import checks, dying, effects, marks, swallowing, trials
from hitmath.rules.body import Absorb, AbsorbAsTemporary, GrantTemporary, Harm, Heal, Leech, RaiseMaximum
from hitmath.rules.checks import LEGENDARY
from hitmath.rules.conditions import CONCENTRATING, DEAD, RAGING, ZERO_HP
from hitmath.rules.damage.critical import weapon_part
from hitmath.rules.damage.operations import Amount, at_most
from hitmath.rules.damage.shape import Landing
from hitmath.rules.damage.triggers import Trigger
from hitmath.rules.effects import VEX, begin, cure, deepen, dispel, end, end_with_temporary, pile_on
from hitmath.rules.grants import granted, has_grant
from hitmath.rules.guard import Guard
from hitmath.rules.scene import Due, Event, News, Scene
from hitmath.rules.sheet import Sheet
from hitmath.rules.status import EMPTIED, Lasting, Progress, Status, Use
from hitmath.text.notation.modifiers import SAVES_WHEN_HURT

_PLAIN = Attack()
_REGAINED = "regain"
_ON_LANDING = frozenset((*dying.AT_ZERO, "revives", "stabilizes", "regain half", "regain drained", MOVES))


class Strike(Struct, frozen=True, cache_hash=True):
    by: int
    victim: int
    met: Status
    """The victim as its damage finds it: only the effects and the depth of wounds that make its guard."""
    landing: Landing
    extras: tuple[Defense, ...] = ()
    """What effects add to its damage."""
    brings: tuple[tuple[Effect, Lasting], ...] = ()
    """Each effect that it may bring, and how that would last."""
    unearned: tuple[Effect, ...] = ()
    """Those of them for which its save did not fail badly enough."""
    vexes: bool = False
    refund: int = 0
    """Legendary Resistances that were spent on saves which need a wound."""
    critical_by: tuple[str, ...] = ()
    """The states that made it critical."""
    due: Due | None = None
    """What it deals, if it is not its line's attack."""
    tags: frozenset[str] = frozenset()
    """Those that the attacker gives to its attacks."""
    line: Attack = _PLAIN
    """Its line without the dice, if that does more as it lands than wound and bring effects."""
    spoils: int = 0
    """The temporary hit points that the attacker gains if the victim drops."""
    destroys: bool = False
    """The victim dies in place of taking an effect."""
    instead: int | None = None
    """The place of the clause whose dice stand in for the main damage."""
    watched: bool = False
    """A later line asks how it went."""

    def guard(self, victim: Sheet) -> Guard:
        return victim.guard(self.met).for_damage

    def dealing(self, attack: Attack) -> Attack:
        """The line's attack with all that effects add. Their dice come after its own."""
        attack = tagged(attack, self.tags)
        if self.instead is not None:
            attack = _with_main(attack, attack.damage[self.instead].parts)
        return with_extras(attack, self.extras) if self.extras else attack


def with_extras(attack: Attack, extras: Sequence[Defense]) -> Attack:
    for extra in extras:
        if extra.bonus is None:
            attack = replace(attack, damage=(*attack.damage, Damage(extra.damage, "on hit")))
            continue
        parts, place = list(attack.main), weapon_part(attack.main)
        parts[place] = replace(parts[place], amount=add((parts[place].amount, extra.bonus)))
        attack = _with_main(attack, tuple(parts))
    return attack


def _with_main(attack: Attack, parts: tuple[Part, ...]) -> Attack:
    return replace(attack, damage=tuple([Damage(parts) if one.when == "main" else one for one in attack.damage]))


def on_landing(attack: Attack) -> Attack:
    does_more = (
        attack.regains or attack.ends or attack.raises_max_hp or any(damage.when in GAINS for damage in attack.damage)
    )
    return attack if does_more or attack.dispel is not None or not attack.flags.isdisjoint(_ON_LANDING) else _PLAIN


def tagged(attack: Attack, tags: frozenset[str]) -> Attack:
    if not tags:
        return attack
    return replace(attack, tags=(attack.tags - {"nonmagical"} if "magic" in tags else attack.tags) | tags)


class Dealt(Struct, frozen=True, cache_hash=True):
    """What a strike's damage came to, apart from its amounts."""

    effects: tuple[Effect, ...] = ()
    no_wound: bool = False
    stops_regeneration: bool = False
    radiant: bool = False
    heals: bool = False


def harm_of(total: Amount, nonlethal: Amount, healing: Amount, drains: Sequence[Amount]) -> Harm:
    """`drains` has the share of the damage that each draining effect takes, of those that happen."""
    return Harm(total, nonlethal, at_most(sum(drains), total) if drains else 0, healing)


def land(scene: Scene, strike: Strike, dealt: Dealt) -> None:
    """Its wound, then its effects, then the saves that the wound calls for."""
    who = strike.victim
    if dealt.no_wound and strike.refund:
        scene.spend(who, Use(LEGENDARY, -strike.refund))
    if dealt.stops_regeneration:
        scene.update(who, stopped=True)
    if not (strike.due and strike.due.shared):
        _share(scene, who)
    if strike.by != who and scene.statuses[strike.by].effects:
        swallowing.count_damage(scene, strike.by, who)
    if strike.due and swallowing.REGURGITATION in dealt.effects:
        effects.spread(scene, News("regurgitates", who))
    if "revives" in strike.line.flags:
        dying.revive(scene, who)
    spares = bool(dealt.effects) and scene.statuses[who].depth not in EMPTIED and any(e.at_zero for e in dealt.effects)
    owed = dying.take(scene, who, strike.landing.outcome == "crit", dealt.radiant, strike.line.flags, spares)
    if dealt.heals and scene.has_hit_points(who):
        gains = {damage.when for damage in strike.line.damage}
        if TO_HALF in strike.line.flags:
            scene.assume("It heals no further than half of the maximum.")
        change = AbsorbAsTemporary() if "temp hp" in gains else Absorb(to_half=TO_HALF in strike.line.flags)
        dying.heal(scene, who, change, stabilizes="temp hp" not in gains, cures="heal" in gains)
    if scene.statuses[who].effects:
        _shake(scene, strike)
    if strike.line is not _PLAIN and strike.landing.outcome != "miss":
        _mend(scene, strike)
    for effect, lasting in strike.brings:
        if effect.deepens and strike.landing.outcome != "miss" and deepen(scene, who, lasting):
            continue
        if effect in dealt.effects:
            _bring(scene, strike, effect, lasting, spares)
    states = scene.guard(who).states
    # A hit that deals nothing disrupts no spell, and keeps up no rage.
    if CONCENTRATING in states and scene.holds(who, dying.DAMAGED):
        owed.append("concentration")
    for kind in owed:
        trials.attempt(scene, who, kind)
    if RAGING in scene.guard(who).states and scene.rules.damage_keeps_rage and scene.holds(who, dying.DAMAGED):
        scene.update(who, rage_kept=True)
        scene.trigger(Trigger("rage-kept"))
    if strike.vexes and scene.holds(who, dying.DAMAGED):
        vex(scene, strike.by, who)
    if strike.spoils:
        _take_spoils(scene, strike)
    if strike.watched and scene.statuses[who].dead:
        scene.update(strike.by, progress=replace(scene.statuses[strike.by].progress or Progress(), killed=True))


def _shake(scene: Scene, strike: Strike) -> None:
    """End the effects that do not outlast a wound."""
    who = strike.victim
    if any(effect.fragile for effect in scene.statuses[who].effects) and scene.holds(who, dying.DAMAGED):
        end(scene, who, lambda effect: effect.fragile)
    end_with_temporary(scene, who)
    for effect in scene.statuses[who].effects:
        way_out = _way_out(scene, effect, strike.by)
        if way_out and way_out.save and scene.holds(who, dying.DAMAGED):
            save, flags, is_magic, name = checks.save_to_end(effect, way_out.save)
            flags = (*flags, "save advantage") if way_out.advantage else flags
            if checks.saves(scene, who, save, flags, is_magic, name):
                end(scene, who, effect.__eq__)


def _way_out(scene: Scene, effect: Lasting, attacker: int) -> Defense | None:
    """The save that this attacker's damage calls for."""
    if effect.jolted and effect.by != attacker:
        return Defense(SAVES_WHEN_HURT, save=effect.save)
    return next(iter(granted(scene.rules, effect, SAVES_WHEN_HURT)), None)


def _bring(scene: Scene, strike: Strike, effect: Effect, lasting: Lasting, spares: bool) -> None:
    who = strike.victim
    is_unearned = effect in strike.unearned or (effect.at_zero and not (spares and scene.statuses[who].stable))
    if is_unearned or effects.has_worse(scene, who, lasting):
        scene.withholds(effect)
    elif effect.name == DEAD or (strike.destroys and scene.has_hit_points(who)):
        dying.slay(scene, who)
    elif effect.name == ZERO_HP:
        dying.drop(scene, who)
    elif MOVES in strike.line.flags:
        begin(scene, who, marks.as_kept(scene, strike.by, lasting))
    else:
        if lasting.sole:
            effects.move_on(scene, strike.by, who)
        pile_on(scene, who, lasting, effect.stacks)


def _take_spoils(scene: Scene, strike: Strike) -> None:
    status = scene.statuses[strike.victim]
    if status.depth not in EMPTIED or strike.met.depth in EMPTIED or strike.by == strike.victim:
        return
    if status.rising:
        scene.assume(f"If the target fails its save, give the attacker {strike.spoils} temporary hit points.")
    elif scene.can_regain(strike.by):
        dying.heal(scene, strike.by, GrantTemporary(strike.spoils), stabilizes=False)
        scene.tell(Event("spoils", strike.by))


def keep_rage(scene: Scene, who: int, attack: Attack, facts: frozenset[str]) -> None:
    """Where damage does not keep a rage up, forcing a save does."""
    if "attack" in facts or (attack.saves and not scene.rules.damage_keeps_rage):
        scene.update(who, rage_kept=True)


def vex(scene: Scene, attacker: int, target: int) -> None:
    begin(scene, attacker, Lasting(VEX, by=target, clock=attacker, turns=1, ends=True))


def _mend(scene: Scene, strike: Strike) -> None:
    who, line = strike.victim, strike.line
    for name in line.ends:
        cure(scene, who, name)
    if line.dispel is not None:
        dispel(scene, who, line.level or 0, line.dispel)
        _unmake(scene, strike)
    if "stabilizes" in line.flags:
        dying.stabilize(scene, who)
    if line.raises_max_hp and scene.has_hit_points(who):
        _raise_maximum(scene, who, line.raises_max_hp)
    if line.flags & {"regain half", "regain drained"} and strike.by != who and scene.can_regain(strike.by):
        dying.heal(scene, strike.by, Leech("regain drained" in line.flags))
        scene.tell(Event("leeches", strike.by))
    if line.regains and strike.by != who and scene.can_regain(strike.by):
        _regain_once(scene, strike.by, line.regains)


def _unmake(scene: Scene, strike: Strike) -> None:
    """SRD 5.1, Antimagic Susceptibility: a Constitution save against the caster's DC."""
    who, dc = strike.victim, strike.line.dispel_dc
    for effect in [one.effect for one in scene.guard(who).all("dispelled into") if one.effect]:
        if dc is None:
            scene.assume(f'The target is taken to save against being {effect.name}. Give the caster\'s DC: "DC 15".')
        elif not checks.saves(scene, who, Save(dc, "con"), (), True, "con save against being dispelled"):
            begin(scene, who, effects.lasting(scene.rules, effect, strike.by, who))


def _raise_maximum(scene: Scene, who: int, amount: int) -> None:
    before = scene.statuses[who].raised
    dying.heal(scene, who, RaiseMaximum(amount, before), stabilizes=False)
    if not scene.statuses[who].dead and not scene.guard(who).has(RaiseMaximum.barred_by):
        scene.update(who, raised=max(amount, before))


def _regain_once(scene: Scene, who: int, amount: int) -> None:
    """One line may land on several, and its maker regains once for them all."""
    if _REGAINED not in (this_turn := scene.statuses[who].this_turn):
        scene.update(who, this_turn=tuple(sorted((*this_turn, _REGAINED))))
        dying.heal(scene, who, Heal(amount))
        scene.tell(Event("leeches", who))


def _share(scene: Scene, who: int) -> None:
    """Whoever bonded itself to the creature takes the same damage."""
    for effect in scene.statuses[who].effects:
        if effect.by not in (None, who) and has_grant(scene.rules, effect, "shares damage"):
            if (amount := scene.taken()) is None:
                scene.assume(f"The damage that {effect.name} passes on to its caster is not counted.")
            elif amount and effect.by in scene.statuses:
                attack = Attack((Damage((Part(amount, (UNTYPED,)),)),), tags=frozenset(("hazard", "magic")))
                scene.due += (Due(effect.by, attack, effect.name, shared=True),)
