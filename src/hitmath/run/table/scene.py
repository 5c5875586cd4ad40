"""Answers the rules' questions with dice and with what the table has said, and keeps what each strike did."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import HitmathError, LimitError
from hitmath.model.attack import Attack
from hitmath.model.creature import Creature
from hitmath.model.effect import Effect
from hitmath.rules import trials, turn
from hitmath.rules.arrival import depth_of
from hitmath.rules.body import NO_HARM, Absorb, Body, Change, Harm, maximum
from hitmath.rules.checks import AttackRoll, SaveRoll
from hitmath.rules.damage.operations import Step as Row
from hitmath.rules.damage.operations import total_of
from hitmath.rules.damage.shape import Outcome, lands
from hitmath.rules.damage.triggers import Trigger
from hitmath.rules.editions import Ruleset
from hitmath.rules.reactions import against_effects, can_react
from hitmath.rules.saves import need_a_wound
from hitmath.rules.scene import Event, Fact, Roll, Scene, Told, TrialKind
from hitmath.rules.sheet import Sheet
from hitmath.rules.status import Depth, Status
from hitmath.rules.strikes import Dealt, Strike, harm_of, land
from hitmath.run.table.cup import Cup
from hitmath.run.table.damage import work_out, written_blow
from hitmath.run.table.dice import Roller
from hitmath.run.table.result import Check, Result


class Rulings(Struct, frozen=True):
    """What the table has said of an action, for one of its targets. It holds for each attack."""

    outcome: Outcome | None = None
    saved: bool | int | None = None
    """Or the total of its save."""
    d20: int | None = None
    reactions: tuple[str, ...] = ()
    """Each is taken as soon as it can be, or with `#2` after its name, against the second attack on it."""


class Landed(Struct):
    """One strike, as it is worked out."""

    victim: int
    number: int = 0
    """Among the attacks that its action has made on this creature. It is 0 for damage that was due."""
    swing: int = 0
    """Its place among all that the action could make, which its dice go by."""
    name: str = ""
    """Of the damage that was due."""
    answering: int | None = None
    """The creature that retaliated with it."""
    checks: list[Check] = []
    saves: list[Check] = []
    assumed: list[str] = []
    before_saves: int | None = None
    """How many of those were said before its first save."""
    offers: list[str] = []
    """The reactions that could have changed it."""
    result: Result | None = None
    harm: Harm = NO_HARM
    dealt: Dealt = Dealt()


class Owed(Struct):
    """A roll that is left to a player."""

    who: int
    kind: TrialKind
    dc: int
    landed: Landed | None


_NO_RULINGS = Rulings()


class Table(Scene):
    def __init__(
        self,
        rules: Ruleset,
        sheets: dict[int, Sheet],
        statuses: dict[int, Status],
        creatures: dict[int, Creature],
        bodies: dict[int, Body],
        cup: Cup,
    ) -> None:
        super().__init__(rules, sheets, statuses)
        self.creatures, self.bodies, self.cup = creatures, bodies, cup
        self.rulings: dict[int, Rulings] = {}
        self.landed: list[Landed] = []
        self.owed: list[Owed] = []
        self.remarks: list[str] = []
        """What was taken for granted between strikes."""
        self.taken_reactions: set[tuple[int, str]] = set()
        self.cut_short = False
        """Whether an attack was not made, or was rolled and missed, so that some of the table's dice may go unused."""
        self.spared: int | None = None
        """A creature whose hit points are left as they are."""
        self.current: Landed | None = None
        self._aimed: dict[int, Landed] = {}
        self._made: Counter[int] = Counter()
        self._swing = self._faces = 0
        self._earlier: list[Check] = []
        """Rolls that were made for a whole line, to go with its first result."""
        self._purposes: Counter[str] = Counter()

    def play(self, steps: Iterable[turn.Step]) -> None:
        for step in steps:
            phase = step.phase
            if isinstance(phase, turn.Swing):
                self._swing += 1
                self._roll_owed(self.owed if phase.is_made(self) else [])
            elif isinstance(phase, turn.Recover):
                self._settle_life(phase.who)
            strikes = phase.play(self)
            self.cut_short |= isinstance(phase, turn.Swing) and len(strikes) < len(phase.victims)
            self._deal_all(strikes, step.attack)
            while self.due:
                due = self.due[0]
                self._settle_life(due.victim)
                self.current = self._aimed[due.victim] = Landed(due.victim, name=due.name, answering=due.answering)
                self._deal_all(turn.DEAL_DUE.play(self), None)

    def _deal_all(self, strikes: list[Strike], attack: Attack | None) -> None:
        """Everyone is hit at once: a caster who drops does not yet take its spell from the others."""
        for strike in strikes:
            self.current = landed = self._aimed[strike.victim]
            self._deal(landed, strike, strike.due.attack if strike.due else strike.dealing(attack or Attack()))
        for strike in strikes:
            self.current = landed = self._aimed[strike.victim]
            self.landed.append(landed)
            self.about_to_land(landed)
            land(self, strike, landed.dealt)
            self._fill_in(landed)
        self.current = None

    def withholds(self, effect: Effect) -> None:
        if (landed := self.current) and landed.result:
            left = tuple([one for one in landed.dealt.effects if one != effect])
            landed.dealt = replace(landed.dealt, effects=left)
            landed.result.effects[effect.name] = any(one.name == effect.name for one in left)

    def about_to_land(self, landed: Landed) -> None:
        """For a fight to keep its account in order."""

    def _deal(self, landed: Landed, strike: Strike, attack: Attack) -> None:
        landing = strike.landing
        guard = strike.guard(self.sheets[strike.victim])
        blow = written_blow(self.rules, guard, attack, landing)
        clauses = [(place, damage) for place, damage in enumerate(attack.damage) if lands(attack, place, landing)]
        parts = {f"{place}.{at}": part for place, damage in clauses for at, part in enumerate(damage.parts)}
        name = self._purpose(f"{strike.due.name} {strike.victim}") if strike.due else str(self._swing)
        rolled, faces = self.cup.damage(strike, blow, name, parts)
        self._count(sum(map(len, faces)))
        result, plan, amounts = work_out(guard, landing, blow, rolled, faces)
        happen = tuple([effect for effect, slots in plan.effects.items() if total_of(amounts, slots) > 0])
        nonlethal, healing, no_wound, stops, radiant = (
            total_of(amounts, slots)
            for slots in (plan.nonlethal, plan.healing, plan.no_wound, plan.stops_regeneration, plan.radiant)
        )
        drains = [total_of(amounts, slots) for effect, slots in plan.drains.items() if effect in happen]
        landed.harm = harm_of(result.total, nonlethal, healing, drains)
        landed.dealt = Dealt(happen, no_wound > 0, stops > 0, radiant > 0, healing > 0)
        if no_wound and all(need_a_wound(attack)):  # There turned out to be nothing to save against.
            landed.checks = [check for check in landed.checks if check not in landed.saves]
            landed.assumed = landed.assumed[: landed.before_saves]
        if not result.total:
            landed.offers = against_effects(landed.offers) if happen and not no_wound else []
        if not can_react(self, strike.victim):
            result.triggers = [trigger for trigger in result.triggers if trigger.kind != "reaction"]
        result.steps += [Row("state", "", 0, f"{name}: the hit is critical") for name in strike.critical_by[:1]]
        result.steps += [Row("state", "", 0, str(extra)) for extra in strike.extras]
        said = self._rulings(landed).saved
        result.saved = landing.saves[0] if landing.saves else said if isinstance(said, bool) else None
        result.checks, landed.result = landed.checks, result

    def _fill_in(self, landed: Landed) -> None:
        """The hit points after a strike, and all that was said along the way."""
        result, who = landed.result, landed.victim
        assert result
        creature, body, status = self.creatures[who], self.bodies[who], self.statuses[who]
        if creature.hp is not None:
            result.hp, result.death_failures, result.status = body.hp, status.failures, status.life
        if creature.hp is not None or creature.temp_hp:
            result.temp_hp = body.temp_hp
        if self.rules.nonlethal != "none" and (creature.hp is not None or body.nonlethal):
            result.nonlethal = body.nonlethal
        if (landed.harm.drain or body.drained < 0) and creature.max_hp is not None:
            result.max_hp = maximum(creature, body)
        offers = [Trigger("reaction", name=name) for name in dict.fromkeys(landed.offers)]
        result.triggers = [*[trigger for trigger in result.triggers if trigger not in offers], *offers]
        result.assumed = list(dict.fromkeys(result.assumed + landed.assumed))

    def _settle_life(self, who: int) -> None:
        self._roll_owed([owed for owed in self.owed if owed.who == who and owed.kind in trials.LIFE_OR_DEATH])

    def _roll_owed(self, chosen: list[Owed]) -> None:
        """The action cannot go on without these, so they are rolled."""
        for owed in chosen.copy():
            roll = trials.roll_for(self, owed.who, owed.kind, owed.dc)
            if roll.rollable and owed.landed and owed.landed.result:
                self.owed.remove(owed)
                self.current = owed.landed
                owed.landed.result.triggers.remove(Trigger(owed.kind, owed.dc))
                if trials.is_owed(self, owed.who, owed.kind):
                    trials.conclude(self, owed.who, owed.kind, trials.result_of(self, roll))
                self._fill_in(owed.landed)
        self.current = None

    def _rulings(self, landed: Landed | None) -> Rulings:
        return self.rulings.get(landed.victim, _NO_RULINGS) if landed and landed.number else _NO_RULINGS

    def _purpose(self, name: str) -> str:
        self._purposes[name] += 1
        return f"{name} {self._purposes[name]}"

    # The rules' questions.

    def aims_at(self, victim: int) -> Told:
        self._made[victim] += 1
        self.current = self._aimed[victim] = Landed(victim, self._made[victim], self._swing)
        if self._earlier:
            self.current.checks, self._earlier = self._earlier, []
        rulings = self._rulings(self.current)
        return Told(rulings.outcome, rulings.saved)

    def roll(self, roll: Roll) -> Any:
        swing = self.current.swing if self.current else 0
        roller = self.cup.roller(self._purpose(f"{roll.name} {roll.who} {swing}"), str(roll.who))
        opens = isinstance(roll, AttackRoll) and roll.crit_range <= 20
        check, result = self.rolled(roll, roller, self._rulings(self.current).d20 if opens else None)
        self.cut_short |= not check.success and not isinstance(roll, SaveRoll)
        self.record(roll.who, check, isinstance(roll, SaveRoll))
        answered = self.current and self.current.answering is not None
        if note := roll.assumed(self.creatures[roll.who], "attacker" if answered else "target"):
            self.assume(note)
        return result

    def rolled(self, roll: Roll, roller: Roller, face: int | None = None) -> tuple[Check, Any]:
        """`face` is what the die showed at the table."""
        own, need = roll.numbers(self.creatures[roll.who], self._harm(), self.bodies[roll.who])
        faces: list[int] = []
        if not roll.die:
            natural, bonus = roller.roll(roll.bonus, faces), 0
            return self._checked(roll, faces, natural, bonus, need)
        if face is not None and not 1 <= face <= roll.die.sides:
            raise HitmathError(f"The face of a d{roll.die.sides} is from 1 to {roll.die.sides}.")
        faces = [face] if face else roller.draw(roll.die.count, roll.die.sides)
        if not face and roll.die.rerolls(faces):
            faces += roller.draw(1, roll.die.sides)
        added: list[int] = []
        bonus = own + roller.roll(roll.bonus, added)
        if added:
            self._count(len(added))
        return self._checked(roll, faces, face or roll.die.natural(faces), bonus, need)

    def _count(self, faces: int) -> None:
        self._faces += faces
        if self._faces > limits.ACTION_FACES:
            raise LimitError(f"This takes more than {limits.ACTION_FACES:,} rolls. Use fewer dice, attacks or targets.")

    def _checked(self, roll: Roll, faces: list[int], natural: int, bonus: int, need: int) -> tuple[Check, Any]:
        result = roll.result(natural, natural + bonus - need)
        return Check(roll.name, faces, natural, bonus, need, roll.passes(result), list(roll.why)), result

    def _harm(self) -> Harm:
        return self.current.harm if self.current else NO_HARM

    def holds(self, who: int, fact: Fact) -> bool:
        return bool(fact.holds(self.creatures[who], self._harm(), self.bodies[who]))

    def change(self, who: int, change: Change, depths: Sequence[Depth]) -> Depth:
        before = self.bodies[who]
        body = self.bodies[who] = change.apply(self.creatures[who], before, self._harm())
        if type(change) is Absorb and self.current and self.current.result:
            self.current.result.healed = body.hp - before.hp if self.creatures[who].hp is not None else before.absorbed
        return depth_of(self.rules, self.creatures[who], body)

    def has_hit_points(self, who: int) -> bool:
        return who != self.spared

    def taken(self) -> int:
        return int(self._harm().total)

    def chooses(self, who: int, name: str) -> bool:
        wanted = self._rulings(self.current).reactions
        if self.current and (name in wanted or f"{name} #{self.current.number}" in wanted):
            self.taken_reactions.add((who, name))
            return True
        if self.current and self.current.number:
            self.current.offers.append(name)
        return False

    def postpones(self, kind: TrialKind, roll: Roll) -> bool:
        creature = self.creatures[roll.who]
        dc = roll.numbers(creature, self._harm(), self.bodies[roll.who])[1]
        self.owed.append(Owed(roll.who, kind, dc, self.current))
        self.trigger(Trigger(kind, dc))
        if not roll.rollable and (note := roll.assumed(creature)):
            self.assume(note)
        return True

    # What the rules say.

    def record(self, who: int, check: Check, is_save: bool = False) -> None:
        if self.current and self.current.result:
            self.current.result.aftermath.append(check)
        elif self.current:
            self.current.checks.append(check)
            if is_save and not self.current.saves:
                self.current.before_saves = len(self.current.assumed)
            if is_save:
                self.current.saves.append(check)
        elif not is_save:
            self._earlier.append(check)

    def settled(self, who: int, name: str, success: bool, is_save: bool = True) -> None:
        self.record(who, Check(name, [], 0, 0, 0, success), is_save)

    def trigger(self, trigger: Trigger) -> None:
        if self.current and self.current.result:
            self.current.result.triggers.append(trigger)

    def tell(self, event: Event) -> None:
        if self.is_trigger(event):
            self.trigger(Trigger(event.trigger))

    def is_trigger(self, event: Event) -> bool:
        """Whether the hit that is landing reports it."""
        return bool(event.trigger and self.current and self.current.result and self.current.victim == event.who)

    def assume(self, note: str, who: int = 0, lacking: str = "") -> None:
        creature = self.creatures.get(who)
        needless = lacking and creature and (creature.hp is None or getattr(creature, lacking) is not None)
        notes = self.current.assumed if self.current else self.remarks
        if not needless and note not in notes:
            notes.append(note)

    def untouched(self, victim: int) -> Result:
        """The result of an action none of whose lines was made."""
        landed = Landed(victim, result=(result := Result("miss", None, 0, {}, [], [], [], [])))
        self._fill_in(landed)
        result.checks = self._earlier
        return result
