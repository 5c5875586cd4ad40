"""A turn, in order, as phases. Each changes the scene, and returns the strikes that are ready to land.

A runner plays a phase, deals each strike's damage and calls `strikes.land`. While damage is due, it plays `DEAL_DUE`.
"""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from hitmath.errors import HitmathError
from hitmath.model.attack import Attack
from hitmath.model.defense import Defense
from hitmath.model.effect import Save
from hitmath.rules import checks, dying, effects, hindrances, marks, spending, swallowing, targets, trials, wounds
from hitmath.rules.aiming import Aiming
from hitmath.rules.conditions import CONCENTRATING, INCAPACITATED, RAGING, UNCONSCIOUS
from hitmath.rules.damage.shape import Landing
from hitmath.rules.grants import hurts_on_their_turn
from hitmath.rules.lines import Line
from hitmath.rules.saves import due_from, make_saves, steadiness
from hitmath.rules.scene import Die, Event, News, Roll, Scene
from hitmath.rules.status import Lasting, Progress, Use
from hitmath.rules.strikes import Strike


class Phase(Struct, frozen=True, cache_hash=True):
    who: int

    def play(self, scene: Scene) -> list[Strike]:
        raise NotImplementedError


class Start(Phase, frozen=True):
    """Effects that end as the turn starts, and then ongoing damage. A dead creature's place still counts."""

    def play(self, scene: Scene) -> list[Strike]:
        who = self.who
        for anyone, status in scene.statuses.items():
            if status.this_turn:
                scene.update(anyone, this_turn=())
        swallowing.start_counting(scene)
        for bearer in list(scene.statuses):
            _hurt_by_a_turn(scene, who, bearer)
        effects.spread(scene, News("turn starts", who))
        if not scene.statuses[who].dead:
            regain_reaction(scene, who)
            waits = any(one.kind == "each turn" for one, _ in scene.guard(who).off)
            for one in (wounds.guard_of(scene, who) if waits else scene.guard(who)).all("each turn"):
                _risk(scene, who, one)
            own = [one for one in scene.guard(who).all("ongoing") if not (one.on_your_turn and one.granted)]
            scene.due += tuple([due_from(one, who, _ONGOING) for one in own])
        return []


def hear(scene: Scene, news: News, who: int) -> None:
    """All that news does to one who was not in its scene."""
    if news.kind == "turn starts":
        _hurt_by_a_turn(scene, news.of, who)
    effects.reach(scene, news, who)


def _hurt_by_a_turn(scene: Scene, starting: int, who: int) -> None:
    """The damage that one creature takes as the turn of another starts, even from an effect that then ends."""
    for effect in scene.statuses[who].effects:
        if (effect.by or who) == starting and hurts_on_their_turn(scene.rules, effect):
            ongoing = _in_force(scene, who, effect, "ongoing")
            scene.due += tuple([due_from(one, who, _ONGOING) for one in ongoing if one.on_your_turn])


class Recover(Phase, frozen=True):
    """Regeneration, then a roll if it is dying. Then it stands up, and rolls to recharge."""

    def play(self, scene: Scene) -> list[Strike]:
        who = self.who
        dying.regenerate(scene, who)
        trials.attempt(scene, who, dying.WAYS[scene.rules.dying].trial)
        effects.stand_up(scene, who)
        for use in scene.statuses[who].spent if not scene.statuses[who].dead else ():
            if use.recharge and scene.roll(
                Roll(name=f"roll to recharge {use.name}", who=who, need=use.recharge, die=_D6)
            ):
                scene.spend(who, replace(use, count=-1))
        return []


class Wane(Phase, frozen=True):
    """Damage that comes as the turn ends, and the save of a creature that was hurt from inside."""

    def play(self, scene: Scene) -> list[Strike]:
        scene.due += tuple([due_from(one, self.who, _ONGOING) for one in scene.guard(self.who).all("ongoing at end")])
        scene.due += swallowing.saves_due(scene, self.who)
        return []


class End(Phase, frozen=True):
    """Saves that end effects, then effects that end with the turn."""

    def play(self, scene: Scene) -> list[Strike]:
        who = self.who
        for effect in scene.statuses[who].effects:
            if not effect.save or effect not in scene.statuses[who].effects:
                continue
            if _shakes_off(scene, who, effect, effect.save):
                effects.end(scene, who, effect.__eq__)
            else:
                scene.due += tuple([due_from(one, who, _ONGOING) for one in _in_force(scene, who, effect, "on fail")])
                _worsen(scene, who, effect)
        effects.spread(scene, News("turn ends", who))
        _check_rage(scene, who)
        scene.update(who, this_turn=())
        return []


class _Acting(Phase, frozen=True):
    line: Line
    victims: tuple[int, ...]
    known: bool = True
    """Whether `who` was named as the attacker, and is not merely the one whose turn it is."""
    forced: bool = False
    """It is made though the attacker cannot act, or cannot aim at its target."""

    def is_hindered(self, scene: Scene) -> bool:
        """Only an effect can limit its turn."""
        return bool(scene.statuses[self.who].effects) and self.known and not (self.forced or self.line.off_turn)

    def living(self, scene: Scene, weighed: bool = False) -> Sequence[int]:
        """The targets that it can go on against. None, if the attacker can no longer act."""
        if self.known and not self.forced and "on death" not in self.line.attack.flags and not scene.can_act(self.who):
            return ()
        if self.is_hindered(scene) and hindrances.is_too_slow(scene, self.who, self.line.attack):
            return ()
        victims: Sequence[int] = self.victims
        if self.known and not self.forced:
            victims = [one for one in victims if hindrances.can_aim_at(scene, self.who, self.line.attack, one)]
        return targets.of(scene, self.who, self.line, victims, weighed)


class Open(_Acting, frozen=True):
    """Decides whether a line is made, and pays for it."""

    free: bool = False
    """It is made though it is spent."""
    alone: bool = False
    """Its line has one target in all."""

    def play(self, scene: Scene) -> list[Strike]:
        who, line, flags = self.who, self.line, self.line.attack.flags
        progress = scene.statuses[who].progress or Progress()
        progress = replace(progress, hits=(), earlier_hits=progress.hits, hp_left=None)
        scene.update(who, progress=progress)
        stood_down = progress.made and ("otherwise" in flags or ("likewise" in flags and progress.skipping))
        missed = ("if hit" in flags and not progress.hit) or ("if crit" in flags and not progress.crit)
        missed = missed or ("if kill" in flags and not progress.killed)
        unpaid = progress.unpaid and "likewise" in flags
        made = not (stood_down or missed or unpaid) and bool(self.living(scene))
        if made and (way := marks.way_of(scene, who, line.attack, self.victims)) != "cast":
            if made := way == "move":
                marks.lift(scene, who)
        elif made and self._is_in_force(scene) and (line.prepares or not scene.renews(who)):
            made = False
        elif made and spending.is_spent(scene, who, line) and not self.free:
            scene.tell(Event("full" if spending.is_full(scene, who, line.attack) else "spent", who, line.name))
            # One attack of a Multiattack that stands in for another may have uses of its own.
            made, unpaid = False, bool(line.attack.cost) or flags.isdisjoint(("otherwise", "likewise"))
        elif made:
            self._pay(scene)
            if self.alone and line.attack.hp_pool:
                made = bool(targets.within_pool(scene, who, line.attack.hp_pool, self.victims, last=True))
        elif "spell" in line.attack.tags and "likewise" not in flags and not stood_down:
            unpaid = missed or not self._pay_in_vain(scene)
        scene.update(who, progress=replace(progress, made=made or stood_down, skipping=not made, unpaid=unpaid))
        return []

    def _pay_in_vain(self, scene: Scene) -> bool:
        """SRD: a spell that is cast on an invalid target still spends its slot. Return whether it could be cast."""
        if self.line.attack.only_if or (self.known and not self.forced and not scene.can_act(self.who)):
            return False
        if self.is_hindered(scene) and hindrances.why_barred(scene, self.who, self.line.attack):
            return False
        if spending.is_spent(scene, self.who, self.line) and not self.free:
            return False
        meant = targets.earned(scene, self.who, self.line.attack, self.victims)
        if self.line.attack.is_choosy and not all(scene.statuses[one].dead for one in meant):
            self._pay(scene)
        return True

    def _is_in_force(self, scene: Scene) -> bool:
        """Whether it would only pay again for effects that its maker has, and that outlast this turn."""
        attack = self.line.attack
        if not self.line.name or "self" not in attack.flags or attack.damage or not attack.always:
            return False
        lasting = {effect.name for effect in scene.statuses[self.who].effects if effect.turns != 0}
        return all(effect.name in lasting for effect in attack.always)

    def _pay(self, scene: Scene) -> None:
        spending.pay_for(scene, self.who, self.line)
        progress = scene.statuses[self.who].progress or Progress()
        if self.line.concentrates and not marks.goes_on(scene, self.who, self.line.attack):
            is_one_spell = "likewise" in self.line.attack.flags and CONCENTRATING in scene.guard(self.who).states
            if not (is_one_spell and progress.made):
                effects.concentrate(scene, self.who)
        marks.cast(scene, self.who, self.line.attack)


class Swing(_Acting, frozen=True):
    """One attack, on each of its targets at once."""

    weighed: bool = False
    """Its line has one target, whose hit points were looked at as it opened."""

    def play(self, scene: Scene) -> list[Strike]:
        victims = self.living(scene, self.weighed) if self.is_made(scene) else ()
        if self.line.attack.hp_pool and not self.weighed:
            victims = targets.within_pool(scene, self.who, self.line.attack.hp_pool, victims, last=False)
        if victims and self.is_hindered(scene):
            hindrances.take_time(scene, self.who, self.line.attack)
        for victim in victims:
            if scene.statuses[victim].effects and not hindrances.dares(scene, self.who, self.line.attack, victim):
                victims = [other for other in victims if other != victim]
        return [Aiming(scene, self.line, self.who, victim, self.known).strike() for victim in victims]

    def is_made(self, scene: Scene) -> bool:
        progress = scene.statuses[self.who].progress
        return not (self.line.gated and progress and progress.skipping)


class Close(Phase, frozen=True):
    """Ends an action that had anything to remember."""

    def play(self, scene: Scene) -> list[Strike]:
        scene.update(self.who, progress=None)
        return []


class _DealDue(Phase, frozen=True):
    def play(self, scene: Scene) -> list[Strike]:
        due, scene.due = scene.due[0], scene.due[1:]
        if scene.statuses[due.victim].dead:
            return []
        saves, _ = make_saves(scene, due.victim, due.attack, None)
        return [Strike(due.victim, due.victim, scene.statuses[due.victim].outward, Landing("hit", saves), due=due)]


DEAL_DUE = _DealDue(0)
_D6 = Die(6)
_ONGOING = "ongoing damage"


class Step(Struct, frozen=True):
    """A phase, and for a swing the attack whose dice it deals."""

    phase: Phase
    attack: Attack | None = None


def opening(who: int) -> list[Step]:
    """A turn up to the point at which the creature acts."""
    return [Step(Start(who)), Step(Recover(who))]


def acting(
    who: int,
    attacks: Sequence[Attack],
    lines: Sequence[Line],
    victims: Sequence[tuple[int, ...]],
    known: bool = True,
    forced: bool = False,
    free: bool = False,
) -> list[Step]:
    """An action. `victims` has those of each attack in turn, and the last of them take the rest."""
    steps, number, everyone = [], 0, victims[0] if victims else ()
    for attack, line in zip(attacks, lines, strict=True):
        own = [victims[min(place, len(victims) - 1)] for place in range(number, number + attack.count)]
        own = [everyone] * attack.count if attack.follows else own
        number += attack.count * attack.takes_a_target
        everyone, weighed = tuple(dict.fromkeys(victim for some in own for victim in some)), False
        if line.gated:
            weighed = len(everyone) == 1
            steps.append(Step(Open(who, line, everyone, known, forced, free, weighed)))
        if line.concentrates:  # As it opens, it may end the spell that its `if` asks for.
            line = replace(line, attack=replace(line.attack, only_if=""))
        swings = {some: Step(Swing(who, line, some, known, forced, weighed), attack) for some in set(own)}
        steps += [swings[some] for some in own]
    return [*steps, Step(Close(who))] if any(line.gated for line in lines) else steps


def closing(who: int) -> list[Step]:
    return [Step(Wane(who)), Step(End(who))]


def why_idle(scene: Scene, who: int) -> str:
    """The state that keeps a creature from acting, if one does."""
    status, sheet = scene.statuses[who], scene.sheets[who]
    if scene.can_act(who):
        return ""
    if status.dead or status.rising or status.passed_out:
        return status.life if status.life != "stable" else UNCONSCIOUS
    if scene.guard(who).has("becomes"):
        return INCAPACITATED
    alone = (one.name for one in status.effects if INCAPACITATED in sheet.guard(replace(status, effects=(one,))).states)
    return next(alone, INCAPACITATED)


def require_able(scene: Scene, who: int) -> None:
    if state := why_idle(scene, who):
        raise HitmathError(f"The attacker is {state}, and cannot act.")


def regain_reaction(scene: Scene, who: int) -> None:
    scene.regain(who, ("turn",))


def roll_to_end(scene: Scene, who: int, effect: Lasting) -> Roll | None:
    """None if no roll can end the effect, or if none is needed."""
    if not effect.save or checks.foregone_save(scene, who, effect.save, bool(effect.source)):
        return None
    return checks.save_roll(scene, who, *checks.save_to_end(effect, effect.save))


def _risk(scene: Scene, who: int, risk: Defense) -> None:
    """An effect begins, unless a save or a die decides otherwise."""
    if not risk.effect or scene.guard(who).stops(risk.effect.name):
        return
    name = risk.source or risk.effect.name
    if risk.chance:
        faces, sides = risk.chance
        comes = scene.roll(trials.PercentChance(name=f"d{sides} for {name}", who=who, need=faces, die=Die(sides)))
    elif not risk.save:
        comes = True
    else:
        is_magic = any(one.source and one.name == risk.granted for one in scene.statuses[who].effects)
        flags = steadiness(scene.guard(who), [risk.effect], ())
        comes = not checks.saves(scene, who, risk.save, flags, is_magic, f"{risk.save.ability} save against {name}")
    if comes:
        effects.begin(scene, who, effects.lasting(scene.rules, risk.effect, who, who))


def _in_force(scene: Scene, who: int, effect: Lasting, kind: str) -> list[Defense]:
    """What this effect grants that is on, and not what another of its name does."""
    status = scene.statuses[who]
    kept = tuple([one for one in status.effects if one == effect or one.name != effect.name])
    guard = scene.sheets[who].guard(replace(status, effects=kept))
    return [one for one in guard.all(kind) if one.granted == effect.name]


def _worsen(scene: Scene, who: int, effect: Lasting) -> None:
    """A failed save to end it puts another effect in its place."""
    for worse in effects.worsened(scene.rules, effect, who) if _in_force(scene, who, effect, "worsens to") else ():
        effects.end(scene, who, effect.__eq__)
        effects.begin(scene, who, worse)


def _shakes_off(scene: Scene, who: int, effect: Lasting, save: Save) -> bool:
    made = scene.entered(who, effect)
    if made is None:
        made = checks.makes_save(scene, who, *checks.save_to_end(effect, save))
    return made or checks.resists_legendarily(scene, who)


def resist_after_all(scene: Scene, who: int, effect: Lasting) -> None:
    """Spend Legendary Resistance on a save to end an effect, which has already failed."""
    if not checks.has_legendary_resistance(scene, who):
        raise HitmathError("No use of Legendary Resistance is left.")
    scene.spend(who, Use(checks.LEGENDARY))
    effects.end(scene, who, effect.__eq__)


def is_raging(scene: Scene, who: int) -> bool:
    return RAGING in scene.guard(who).states


def end_rage(scene: Scene, who: int) -> None:
    effects.end_state(scene, who, RAGING)


def _check_rage(scene: Scene, who: int) -> None:
    if is_raging(scene, who) and scene.rules.rage_needs_upkeep and not scene.guard(who).has("persistent rage"):
        if not scene.statuses[who].rage_kept:
            scene.doubts_rage(who)
        scene.update(who, rage_kept=False)
