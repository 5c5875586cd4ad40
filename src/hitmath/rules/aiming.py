"""Makes one attack on one creature: the roll, what answers it, the saves, and what it spends."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import astuple, replace

from hitmath import limits
from hitmath.errors import LimitError
from hitmath.model.attack import JOINED, ROLLED, Attack
from hitmath.model.defense import Defense
from hitmath.model.dice import bounds
from hitmath.model.effect import Effect, Save
from hitmath.rules import checks, hindrances, reactions, sides, spending, targets, wounds
from hitmath.rules.conditions import BLINDED, BLOODIED, COVER, GRAPPLED, INVISIBLE, RAGING
from hitmath.rules.damage.critical import immune_to_criticals
from hitmath.rules.damage.facts import Facts, facts_of, reach_of
from hitmath.rules.damage.shape import Landing, Outcome
from hitmath.rules.editions import Ruleset
from hitmath.rules.effects import VEX, begin, end, end_with_roll, immunity_to, lasting, pile_on
from hitmath.rules.grants import is_mark_of
from hitmath.rules.guard import ON_ITS_ATTACKS, UNGUARDED, Guard, is_modifier
from hitmath.rules.lines import Line
from hitmath.rules.saves import due_from, idle_in, is_feat_of_arms, make_saves, steadiness
from hitmath.rules.scene import Scene
from hitmath.rules.sheet import doubt_about
from hitmath.rules.status import Lasting, Progress, Use
from hitmath.rules.strikes import Strike, keep_rage, on_landing, tagged, vex
from hitmath.text.notation.modifiers import ABOUT_SAVES, TAGGING

_NO_FACE = limits.NUMBER + 1
_OTHER_REACH = {"melee": "ranged", "ranged": "melee"}


class _Circumstances(Struct, frozen=True):
    """The modifiers of both sides that bear on one attack."""

    better: list[Defense]
    worse: list[Defense]
    to_hit: list[Defense]
    ac: list[Defense]
    flat_footed: list[Defense]
    critical: list[Defense]
    extras: list[Defense]
    retaliation: list[Defense]
    boosts: list[Defense]
    spoils: int
    """The temporary hit points that the attacker gains if the target drops."""


_ORDINARY = _Circumstances([], [], [], [], [], [], [], [], [], 0)


class Aiming:
    """`known` is false if nobody was named as the attacker. Whoever's turn it is then only times it and pays for it."""

    def __init__(self, scene: Scene, line: Line, who: int, victim: int, known: bool) -> None:
        self.scene, self.line, self.attack = scene, line, line.attack
        self.who, self.victim, self.known = who, victim, known
        self.guard, self.own = scene.guard(victim), scene.guard(who) if known else UNGUARDED
        if self.own.waits_for_wounds:
            self.own = wounds.guard_of(scene, who, attacking=True)
        self.met = scene.statuses[victim].outward
        told = scene.aims_at(victim)
        if told.outcome and (line.hit_or_miss or sides.marks(scene.rules, self.attack)):
            told = replace(told, outcome=None)
        self.told = replace(told, saved=None) if told.saved and line.leaves_the_save else told
        facts = facts_of(scene.rules, self.attack)
        self.tags = _tags_from(self.own, facts) if self.own.modifies else frozenset()
        if self.tags:
            self.attack = tagged(self.attack, self.tags)
            facts = facts_of(scene.rules, self.attack)
        self.default = "" if "melee" in facts or "ranged" in facts else reach_of(facts)
        self.facts = facts | {self.default}

    def strike(self) -> Strike:
        scene, attack, line = self.scene, self.attack, self.line
        present = self._circumstances(self.facts, self.known)
        self._note_defaults(present)
        outcome = self._outcome(present)
        critical_by = checks.sources(present.critical) if outcome == "hit" else ()
        critical = outcome != "miss" and bool(outcome == "crit" or "auto crit" in attack.flags or present.critical)
        if line.gated and JOINED in attack.flags:
            critical = self._joins_a_critical(critical)
        if outcome != "miss":
            outcome = "crit" if critical and not immune_to_criticals(self.guard, attack) else "hit"
        dodged = outcome != "miss" and self._reacts()
        earned: set[Effect] = set()
        landing, refund = self._landing(outcome, dodged, critical and outcome == "hit" and self._bursts(), earned)
        if "immune on save" in attack.flags and landing.saves[:1] == (True,):
            begin(scene, self.victim, immunity_to(attack, self.who))
        if attack.to_hit is not None:
            self._after_the_roll(outcome)
        hit = outcome != "miss" and not attack.save  # A line whose main damage is behind a save is no hit.
        if hit and (line.watched or line.counted):
            self._remember_hit(outcome)
        if hit:
            self._retaliate(present.retaliation)
            for effect in attack.gains:
                begin(scene, self.who, lasting(scene.rules, effect, self.who, self.who))
        if present is not _ORDINARY:
            self._bear_on_attacker(hit)
        if self.who != self.victim and RAGING in scene.guard(self.who).states:
            keep_rage(scene, self.who, attack, self.facts)
        facts, effects = self.facts | attack.flags, attack.effects
        return Strike(
            self.who,
            self.victim,
            self.met,
            landing,
            extras=tuple(present.extras) if hit else (),
            brings=tuple(
                (effect, self._lasting(effect, save, facts)) for effect, save in effects.items() if not effect.drains
            ),
            unearned=self._unearned(effects, earned) if effects else (),
            vexes=hit and "vex" in attack.flags,
            refund=refund,
            critical_by=critical_by if outcome == "crit" else (),
            tags=self.tags,
            line=on_landing(attack),
            spoils=present.spoils,
            destroys=attack.destroys is not None and targets.is_weak_enough(scene, self.victim, attack.destroys),
            instead=spending.in_place_of_main(scene, self.who, attack, self.known) if line.limited else None,
            watched=line.watched,
        )

    def _unearned(self, effects: Iterable[Effect], earned: set[Effect]) -> tuple[Effect, ...]:
        has_advantage = self.advantage and not self.disadvantage
        return tuple(
            [
                one
                for one in effects
                if (one.failed_by and one not in earned) or (one.needs_advantage and not has_advantage)
            ]
        )

    def _joins_a_critical(self, is_stated: bool) -> bool:
        if (progress := self.scene.statuses[self.who].progress) and progress.hit:
            return progress.first_crit
        if not self.told.outcome:
            self.scene.assume('It is taken to follow a hit that was not critical. If that was, say "crit".')
        return is_stated

    def _lasting(self, effect: Effect, save: Save | None, facts: Facts) -> Lasting:
        if any(effect in clause.effects and is_feat_of_arms(clause, facts) for clause in self.attack.damage):
            facts -= {"magic"}
        facts |= steadiness(self.guard, [effect], facts)
        return lasting(self.scene.rules, effect, self.who, self.victim, save, facts, self.attack.level)

    def _circumstances(self, facts: Facts, known: bool) -> _Circumstances:
        attack, guard, own = self.attack, self.guard, self.own if known == self.known else self.scene.guard(self.who)
        if not guard.modifies and not own.modifies:
            return _ORDINARY
        rolled = attack.to_hit is not None and not self.told.outcome
        if not rolled and "attack" not in facts:
            return replace(_ORDINARY, spoils=own.amount("spoils"))
        edged = rolled or ("attack" in facts and spending.weighs_its_roll(attack))
        strikes = "attack" in facts and not attack.save
        is_its_own = strikes and JOINED not in attack.flags
        deals, may_crit = is_its_own and bool(attack.main), strikes and self.told.outcome != "crit"

        def found(counts: bool, side: Guard, kind: str) -> list[Defense]:
            return [one for one in side.all(kind) if one.needs <= facts] if counts and side.has(kind) else []

        every_mark = found(deals and known, guard, "marked")
        marks = [mark for mark in every_mark if is_mark_of(self.scene, self.who, self.victim, mark)]
        to_hit = found(rolled, own, "to hit")
        if BLINDED in guard.states:  # 3.5 and pf1 give the invisible their bonus only against those who can see.
            to_hit = [one for one in to_hit if one.granted != INVISIBLE]

        def unseen(side: Guard, kind: str, viewer: int, seen: int) -> list[Defense]:
            return [one for one in found(edged, side, kind) if one.granted != INVISIBLE or not self._sees(viewer, seen)]

        return _Circumstances(
            better=unseen(own, "advantage", self.victim, self.who) + found(edged, guard, "attacked with advantage"),
            worse=found(edged, own, "disadvantage")
            + unseen(guard, "attacked with disadvantage", self.who, self.victim),
            to_hit=to_hit,
            ac=[
                one
                for one in found(rolled, guard, "ac")
                if not ("ignore cover" in attack.flags and one.granted in COVER)
            ],
            flat_footed=found(rolled, own, "denies dex") + found(rolled, guard, "loses dex"),
            critical=found(may_crit, guard, "hits are critical") + found(may_crit, own, "critical hits"),
            extras=found(deals, own, "damage") + found(deals, own, "on hit") + marks,
            retaliation=found(is_its_own and "melee" in facts, guard, "retaliate"),
            boosts=found(rolled, own, "boost"),
            spoils=own.amount("spoils"),
        )

    def _sees(self, viewer: int, invisible: int) -> bool:
        scene = self.scene
        if viewer == self.who and not self.known:
            return False
        if scene.guard(viewer).has("sees invisible") or scene.guard(viewer).has("truesight"):
            return True
        return any(is_mark_of(scene, viewer, invisible, mark) for mark in scene.guard(invisible).all("revealed"))

    def _note_defaults(self, present: _Circumstances) -> None:
        scene, default = self.scene, self.default
        for effect in self.attack.effects:
            if not effect.drains and (doubt := doubt_about(scene.rules, effect.name, effect.grants)):
                scene.assume(doubt)
        for name in sorted(self.own.states):
            if (condition := scene.rules.conditions.get(name)) and condition.attacking:
                scene.assume(condition.attacking)
        saver = wounds.guard_of(scene, self.victim) if self.guard.waits_for_wounds and self.attack.saves else self.guard
        for side, who, is_attacker in ((saver, self.victim, False), (self.own, self.who, True)):
            for why in switched_off(scene.rules, side, self.attack, is_attacker) if side.off else ():
                scene.assume(why, who)
        if self.told.outcome == "miss":
            return
        if any(one.granted == INVISIBLE for one in (*present.better, *present.worse)):
            scene.assume('Nobody is taken to see the invisible. One with blindsight or truesight has "sees invisible".')
        if default and (other := self._circumstances(self.facts ^ set(_OTHER_REACH), self.known)) != present:
            pairs = [(a, b) for a, b in zip(astuple(present), astuple(other), strict=True) if a != b]
            causes = checks.sources(*[[one for one in a + b if (one in a) != (one in b)] for a, b in pairs])
            kinds = [kind for part in self.attack.main for kind in part.types]
            change = f"what {' or '.join(causes)} does to {' '.join(['the', *kinds[:1], 'attack'])}"
            scene.assume(f'Taken as a {default} attack; "{_OTHER_REACH[default]}" would change {change}.')
        if not self.known and self._circumstances(self.facts, known=True) != present:
            scene.assume('No attacker was named, so nobody\'s effects count for this attack. Name one with "by".')

    # The attack roll.

    def _outcome(self, present: _Circumstances) -> Outcome:
        attack, told = self.attack, self.told
        self._find_edge(present, vexed=attack.to_hit is not None and self._spend_vex())
        is_sure = attack.to_hit is None or not self.guard.states.isdisjoint(attack.hits_if)
        outcome = told.outcome or ("hit" if is_sure else self._roll_to_hit(present))
        can_be_stopped = "stopped by shield" in attack.flags and outcome != "miss"
        if can_be_stopped and reactions.is_shielded(self.scene, self.victim, self.who):
            return "miss"
        stated = told.outcome is not None or (told.saved is not None and attack.to_hit is None)
        has_checks = attack.to_hit is not None or attack.save is not None or attack.caster_level is not None
        rolled = has_checks and not stated
        lands = outcome != "miss" and hindrances.gets_past(
            self.scene, self.own, self.guard, self.victim, attack, rolled
        )
        return outcome if lands else "miss"

    def _bursts(self) -> bool:
        return self.scene.rules.bursts_always and any("crit" in damage.when for damage in self.attack.damage)

    def _spend_vex(self) -> bool:
        effects = self.scene.statuses[self.who].effects
        others = tuple([effect for effect in effects if (effect.name, effect.by) != (VEX, self.victim)])
        if others != effects:
            self.scene.update(self.who, effects=others)
        return others != effects

    def _find_edge(self, present: _Circumstances, vexed: bool) -> None:
        flags = self.attack.flags
        self.granted = [name for name in self.attack.advantage_if if name in self.guard.states]
        if vexed:
            self.granted.append(VEX)
        advantage = bool(present.better or self.granted or "advantage" in flags or "triple advantage" in flags)
        self.advantage = advantage and not self.guard.has("denies advantage") and "no advantage" not in flags
        self.disadvantage = bool(present.worse or "disadvantage" in flags)
        is_aimed = self.own.states and self.attack.to_hit is not None
        if is_aimed and hindrances.is_held_by_another(self.scene, self.who, self.victim):
            self.granted.append(GRAPPLED)
            self.disadvantage = True

    def _roll_to_hit(self, present: _Circumstances) -> Outcome:
        scene, attack, rules = self.scene, self.attack, self.scene.rules
        if "spell" in attack.tags and self.guard.has("greater magic resistance"):
            scene.settled(self.victim, "spell attack against greater magic resistance", False, is_save=False)
            return "miss"
        plain = self._attack_roll(present)
        if present is not _ORDINARY and hindrances.meets_a_decoy(scene, self.own, self.victim, plain):
            return "miss"
        boost = attack.boost
        if boost and boost.uses and scene.has_spent(self.who, str(boost), boost.uses):
            boost = None
        granted = checks.boost_at_hand(scene, self.who, present.boosts) if present.boosts and not boost else None
        dice = boost.dice if boost else granted and granted.bonus
        parries = reactions.parries(scene, self.victim, self.facts)
        short, clear = bounds(dice)[1] if dice else 0, parries[-1][0] if parries else 0
        if clear > limits.BOOST:
            raise LimitError(f"A reaction adds at most {limits.BOOST} to AC.")
        margin, threat = scene.roll(replace(plain, short=short, clear=clear))
        if dice and -short <= margin < 0:
            if granted:
                checks.spend_boost(scene, self.who, granted)
            elif boost and boost.uses:
                scene.spend(self.who, Use(str(boost)))
            roll = checks.Reach(name="boost", who=self.victim, need=-margin, die=None, bonus=dice, clear=clear)
            margin = scene.roll(roll)
        enough = [one for bonus, one in parries if margin < bonus]
        if margin < 0 or any(reactions.react(scene, self.victim, one, self.who) for one in enough):
            return "miss"
        if present is not _ORDINARY and hindrances.hits_a_duplicate(scene, self.own, self.victim):
            return "miss"
        if threat and rules.confirm_criticals and (self._bursts() or not immune_to_criticals(self.guard, attack)):
            threat = plain.passes(scene.roll(replace(plain, name="roll to confirm", crit_range=21)))
        return "crit" if threat else "hit"

    def _attack_roll(self, present: _Circumstances) -> checks.AttackRoll:
        attack, flags = self.attack, self.attack.flags
        modifiers = present.better, present.worse, present.to_hit, present.ac, present.flat_footed
        roll = checks.AttackRoll(
            name="attack roll",
            who=self.victim,
            need=sum([one.bonus for one in present.ac if isinstance(one.bonus, int)]),
            die=checks.d20(
                self.advantage, self.disadvantage, 3 if "triple advantage" in flags else 2, "lucky" in flags
            ),
            bonus=checks.bonus_of(present.to_hit, attack.to_hit or 0),
            why=tuple(dict.fromkeys((*self.granted, *checks.sources(*modifiers)))),
            crit_range=attack.crit_range,
            sure=20 if self.scene.rules.confirm_criticals else attack.crit_range,
            touch="touch" in attack.tags,
            least=self.guard.amount("ac at least"),
            flat_footed=bool(present.flat_footed),
            dex_lost=self._dex_lost(present.ac) if present.flat_footed else 0,
        )
        if ROLLED in flags:  # The total holds all that changes the roll, and does not tell what the die showed.
            why = checks.sources(present.ac, present.flat_footed)
            return replace(roll, die=None, bonus=attack.to_hit or 0, crit_range=_NO_FACE, sure=_NO_FACE, why=why)
        return roll

    def _dex_lost(self, modifiers: list[Defense]) -> int:
        conditions = self.scene.rules.conditions
        clumsy = [one.bonus for one in modifiers if one.granted in conditions and conditions[one.granted].lowers_dex]
        return -sum([bonus for bonus in clumsy if isinstance(bonus, int)])

    # What follows from it.

    def _landing(self, outcome: Outcome, dodged: bool, bursts: bool, earned: set[Effect]) -> tuple[Landing, int]:
        """With the Legendary Resistances that went on saves which need a wound."""
        scene, line = self.scene, self.line
        spends = line.once or line.limited
        gone: frozenset[int] = frozenset()
        if spends:
            gone = spending.left_out(scene, self.who, line, self._states(), idle_in(scene, self.attack, self.victim))
        saves, refund = (
            ((), 0) if outcome == "miss" else make_saves(scene, self.victim, self.attack, self.told.saved, gone, earned)
        )
        landing = Landing(outcome, saves, dodged, gone, bursts)
        if spends:
            spending.use_up(scene, self.who, line, landing)
        return landing, refund

    def _states(self) -> frozenset[str]:
        """Those that its clauses can ask for."""
        states = spending.states_to_ask(self.own, self.guard)
        if self.advantage == self.disadvantage:
            return states
        return states | {"advantage" if self.advantage else "disadvantage"}

    def _after_the_roll(self, outcome: Outcome) -> None:
        end_with_roll(self.scene, self.who if self.known else None, self.victim)
        if f"vex on {outcome}" in self.attack.flags:
            vex(self.scene, self.who, self.victim)

    def _remember_hit(self, outcome: Outcome) -> None:
        progress = self.scene.statuses[self.who].progress or Progress()
        if self.line.watched:
            first_crit = progress.first_crit if progress.hit else outcome == "crit"
            progress = replace(progress, hit=True, crit=progress.crit or outcome == "crit", first_crit=first_crit)
        if progress.hits.count(self.victim) < self.line.counted and not (self.line.first_counts and progress.hits):
            progress = replace(progress, hits=tuple(sorted((*progress.hits, self.victim))))
        self.scene.update(self.who, progress=progress)

    def _reacts(self) -> bool:
        """Take a reaction that lessens the damage, if the target will. Return whether that is Uncanny Dodge."""
        scene, victim = self.scene, self.victim
        for reaction in reactions.against_damage(scene, victim, self.attack) if self.guard.has("reaction") else ():
            self.met = reactions.react(scene, victim, reaction, self.who) or self.met
        dodgeable = self.guard.has(reactions.DODGE) and "attack" in self.facts and bool(self.attack.damage)
        return dodgeable and reactions.takes(scene, victim, reactions.DODGE, self.who)

    def _retaliate(self, defenses: list[Defense]) -> None:
        for defense in defenses:
            if not self.known:
                self.scene.assume(f'No attacker was named, so {defense} hurts nobody. Name one with "by".')
            elif self.who != self.victim:
                self.scene.due += (replace(due_from(defense, self.who, "retaliation"), answering=self.victim),)

    def _bear_on_attacker(self, hit: bool) -> None:
        """What its own attack ends on it, and what a hit leaves on its weapon."""
        scene, who = self.scene, self.who
        if not self.known or who == self.victim or self.attack.helps:
            return
        end(scene, who, lambda effect: effect.peaceful)
        for one in self.guard.all("attackers gain") if hit else ():
            if one.effect and {"melee", "weapon"} <= self.facts and "magic" not in self.facts:
                pile_on(scene, who, lasting(scene.rules, one.effect, who, who), one.effect.stacks)


@lru_cache(maxsize=1024)
def switched_off(rules: Ruleset, guard: Guard, attack: Attack, is_attacker: bool) -> list[str]:
    """A sentence for each modifier of one side that is off, and could bear on this attack."""
    facts = facts_of(rules, attack)
    facts |= {reach_of(facts)}

    def would_count(defense: Defense) -> bool:
        if not is_modifier(defense) or (defense.kind in ON_ITS_ATTACKS) != is_attacker or not defense.needs <= facts:
            return False
        if defense.kind == "each turn" and defense.only_if == (BLOODIED,):  # Its wounds switch that on.
            return False
        if defense.kind in ABOUT_SAVES:
            return any(checks.bears_on(defense, save.ability) for save in attack.saves)
        return "attack" in facts if is_attacker else not attack.helps

    return [why for defense, why in guard.off if would_count(defense)]


def _tags_from(own: Guard, facts: Facts) -> frozenset[str]:
    given = [tag for kind, tag in TAGGING.items() for one in own.all(kind) if one.needs <= facts]
    return frozenset(given if "attack" in facts else ())
