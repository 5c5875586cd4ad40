"""The attackers of a round, set up against targets. Those who cannot affect each other are followed apart."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import groupby

from msgspec import Struct

from hitmath import limits
from hitmath.errors import HitmathError, LimitError, quote
from hitmath.model.attack import Attack, Turn
from hitmath.model.creature import Creature
from hitmath.model.dice import bounds
from hitmath.model.effect import Effect
from hitmath.rules import arrival, outlook, turn
from hitmath.rules.body import Body
from hitmath.rules.choices import UNBIDDEN, answers_saves
from hitmath.rules.dying import cannot_die
from hitmath.rules.editions import Ruleset
from hitmath.rules.interests import Interests, interests_of
from hitmath.rules.lines import CONDITIONAL, Line, lines_of
from hitmath.rules.narrowing import outlasts
from hitmath.rules.scene import Scene
from hitmath.rules.sheet import Sheet
from hitmath.rules.status import FRESH, Status
from hitmath.rules.turn import Phase, Step
from hitmath.run.branches import TARGET, cast_of
from hitmath.run.exact.blows import BlowOdds, Watch
from hitmath.run.exact.dice import DiceOdds
from hitmath.run.exact.distribution import CALL, Work, check_span
from hitmath.run.exact.matchup import Matchup, Steps


class Foe(Struct, frozen=True):
    """The target, as it starts."""

    creature: Creature
    sheet: Sheet
    status: Status
    notes: tuple[str, ...] = ()


def foe_of(rules: Ruleset, creature: Creature, overrule: tuple[str, ...] = ()) -> Foe:
    sheet = arrival.sheet_of_creature(rules, creature)
    status, notes = arrival.status_of(sheet, creature, TARGET, last=True)
    return Foe(creature, sheet.overruling(overrule, status) if overrule else sheet, status, notes)


class Attacker:
    """In the first round it is already in the midst of its turn, with the states that it was given."""

    def __init__(self, rules: Ruleset, who: int, action: Turn, creature: Creature) -> None:
        for flag in action.attacks[0].flags & CONDITIONAL:
            raise HitmathError(f'"{flag}" needs an earlier attack in the same turn. Join them with a semicolon.')
        self.who, self.attacks, self.creature = who, action.attacks, creature
        self.sheet = arrival.sheet_of_creature(rules, creature)
        self.status, self.notes = arrival.status_of(self.sheet, creature, who)
        if creature.states or creature.hp is not None:
            turn.require_able(Scene(rules, {who: self.sheet}, {who: self.status}), who)
        self.body: Body | None = None if creature.hp is None else arrival.body_of(rules, creature)
        self.lines = lines_of(action)
        phases = _phases(who, tuple(self.lines), tuple([attack.count for attack in action.attacks]))
        self.acting: Steps = [
            (Step(phase, None if place is None else action.attacks[place]), times) for phase, place, times in phases
        ]


@lru_cache(maxsize=1024)
def _phases(who: int, lines: tuple[Line, ...], counts: tuple[int, ...]) -> list[tuple[Phase, int | None, int]]:
    """Each phase of an action, the place of the attack whose dice it deals, and how many times in a row it comes."""
    attacks = [Attack(count=count) for count in counts]
    places = {id(attack): place for place, attack in enumerate(attacks)}
    runs = [list(run) for _, run in groupby(turn.acting(who, attacks, lines, [(TARGET,)]), id)]
    return [(run[0].phase, places.get(id(run[0].attack)), len(run)) for run in runs]


class Party:
    """One build, ready to meet targets."""

    def __init__(
        self, rules: Ruleset, turns: Sequence[tuple[Turn, Creature]], work: Work, reactions: Sequence[str] = ()
    ) -> None:
        self.rules, self.work, self.choices = rules, work, UNBIDDEN.union(reactions)
        self.attacks = [attack for action, _ in turns for attack in action.attacks]
        self.count = sum([attack.count for attack in self.attacks])
        if not 1 <= self.count <= limits.ATTACKS:
            raise LimitError(f"A round holds from 1 to {limits.ATTACKS:,} attacks, and this has {self.count:,}.")
        if self.count > 10 and any(attack.to_hit is not None for attack in self.attacks):
            parts = [(one.count, part) for one in self.attacks for damage in one.damage for part in damage.parts]
            check_span(sum([count * bounds(part.amount)[1] for count, part in parts]))
        self.attackers = [Attacker(rules, who, *own) for who, own in enumerate(turns, 1)]
        self.effects = tuple(dict.fromkeys([effect for attack in self.attacks for effect in attack.effects]))
        self.jolts = any(outlook.jolts(rules, effect) for effect in self.effects)
        """Whether its effects make a wound call for a save."""
        self.odds = BlowOdds(DiceOdds(work))
        self.matchups: dict[object, Matchup] = {}

    def check_against(self, foe: Foe) -> None:
        self._afford_saves(foe.status)
        for attacker in self.attackers:
            self._afford_saves(attacker.status)
            for attack in () if attacker.creature.actions else attacker.attacks:
                for name in attack.advantage_if:
                    self._check_brought(name, foe)

    def _afford_saves(self, status: Status) -> None:
        if status.effects and (saves := outlook.saves_to_end(status)):
            self.work.afford(2**saves * saves * 8 * CALL, "Give fewer states that a save ends.")

    def _check_brought(self, name: str, foe: Foe) -> None:
        if name not in outlook.guard_from(self.rules, self.effects).states | foe.sheet.guard(foe.status).states:
            raise HitmathError(
                f"No attack of this round brings {quote(name)}, so its advantage never comes. "
                f'Add the effect (DC 15 str or {name}), or write plain "advantage".'
            )

    def named_states(self, foe: Foe) -> set[str]:
        return outlook.named_states(foe.sheet, foe.status, self.attacks)

    def start(self, foe: Foe) -> Status:
        if not foe.status.effects:
            return foe.status
        return outlook.without_idle_states(foe.sheet, foe.status, self.named_states(foe))

    def matchup(self, attacker: Attacker, foe: Foe, mortal: bool, survival: bool = False) -> Matchup:
        """`survival` follows what a hit does to regeneration, though it does not follow the target's hit points."""
        creature = foe.creature
        # Where a wound can call for a roll, the target's own numbers are part of the matchup.
        rolls = mortal or foe.status.effects or self.jolts or outlook.is_restless(foe.sheet, foe.status)
        numbers = (creature.max_hp, *creature.saves.items()) if rolls else None
        kind = creature.type if creature.type and self._asks_types else ""
        key = attacker.who, foe.sheet, foe.status, mortal, survival, numbers, kind
        if (found := self.matchups.get(key)) is None:
            followed = ((TARGET,) if mortal else ()) + (() if attacker.body is None else (attacker.who,))
            drains = mortal and (not self.only_wounds or outlook.is_restless(foe.sheet, foe.status))
            cast = cast_of(attacker.who, attacker.sheet, foe.sheet, self.choices, followed, drains)
            watch = Watch(self._watched(foe, mortal), answers_saves(foe.sheet.guard(foe.status)), mortal or survival)
            found = self.matchups[key] = Matchup(cast, attacker.creature, creature, self.odds, watch)
        return found

    def _watched(self, foe: Foe, mortal: bool) -> tuple[Effect, ...]:
        if not self.effects:
            return ()
        named = self.named_states(foe)
        needed = outlook.on_their_makers(self.attacks)
        if answers_saves(foe.sheet.guard(foe.status)):  # Even an idle effect's saves may spend what others need.
            needed |= {one for one in self.effects if one.lasts.save_ends}
        watched = [
            one
            for one in self.effects
            if (one in needed or outlook.matters(self.rules, one, named)) and (mortal or not one.drains)
        ]
        if len(watched) > limits.ODDS_EFFECTS:
            raise LimitError(f"Odds follow at most {limits.ODDS_EFFECTS} effects in a round.")
        return tuple(watched)

    def groups(self, foe: Foe) -> list[list[Attacker]]:
        """Attackers who must be followed together, for a target that never drops."""
        if len(self.attackers) == 1:
            return [self.attackers]
        named = self.named_states(foe) if self.effects else set()
        shown = any(not effect.drains and outlook.shows(self.rules, effect, named) for effect in self.effects)
        shared = shown or self.choices != UNBIDDEN or any(map(outlook.ends_effects, self.attacks))
        if shared or outlook.is_restless(foe.sheet, self.start(foe)):
            return [self.attackers]
        resists, groups = answers_saves(foe.sheet.guard(foe.status)), dict[object, list[Attacker]]()
        for attacker in self.attackers:
            if resists and any(attack.saves or attack.effects for attack in attacker.attacks):
                key: object = "shared"
            else:
                key = attacker.who if attacker.body or any(map(outlook.carries_over, attacker.attacks)) else "steady"
            groups.setdefault(key, []).append(attacker)
        return list(groups.values())

    def cannot_kill(self, foe: Foe) -> bool:
        """Whether that is plain with no round played."""
        if foe.status is not FRESH or not cannot_die(self.rules, foe.sheet.guard(FRESH)) or not self.only_wounds:
            return False
        return self.interests is not None and outlasts(foe.sheet, self.interests)

    @cached_property
    def interests(self) -> Interests | None:
        attacks = tuple([line.attack for one in self.attackers for line in one.lines])
        own = tuple([defense for one in self.attackers for defense in one.sheet.everything(one.status)])
        exposed = any(one.body or one.sheet.guard(one.status).states for one in self.attackers)
        return interests_of(self.rules, attacks, own, exposed, self.choices)

    @cached_property
    def _asks_types(self) -> bool:
        return any(attack.creature_types for attack in self.attacks)

    @cached_property
    def bolsters(self) -> bool:
        return outlook.bolsters(self.attacks)

    @cached_property
    def only_wounds(self) -> bool:
        return all(outlook.only_wounds(self.rules, one.attacks, one.sheet.guard(one.status)) for one in self.attackers)
