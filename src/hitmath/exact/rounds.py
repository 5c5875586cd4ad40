"""One round of attacks, as a distribution for each state that the round can be in.

Sneak Attack, vex and the like depend on earlier hits. Keeping the states apart keeps the joint distribution right.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from hitmath.exact.blows import DEALT, FIRST_EFFECT, HEALING, RADIANT, STOPPED, Marked, Watch, blow_odds
from hitmath.exact.chances import outcomes, save_chance
from hitmath.exact.dice import DiceOdds
from hitmath.exact.distribution import CALL, Dist, certain, mix
from hitmath.exact.script import BEST_OF, Line, Script, State
from hitmath.model.attack import Attack
from hitmath.model.creature import Creature
from hitmath.rules import d20
from hitmath.rules.blow import Blow, Landing, blow_for, lands
from hitmath.rules.d20 import Outcome
from hitmath.rules.facts import facts_of
from hitmath.rules.guard import Guard
from hitmath.rules.hitpoints import allows_fortitude
from hitmath.rules.reactions import LEGENDARY
from hitmath.rules.rulesets import Ruleset

States: TypeAlias = dict[State, Dist]


class Branch(Struct, frozen=True):
    """A share of one attack's outcomes, alike in all but their damage."""

    state: State
    damage: Dist
    fortitude: bool
    """Whether Undead Fortitude may answer it."""
    healing: int


Land: TypeAlias = Callable[[Dist, Branch], Iterable[tuple[State, Dist]]]


class Matchup:
    """A script against a guard. Targets that differ only in AC, saves and hit points share all that is here."""

    def __init__(
        self, rules: Ruleset, guard: Guard, script: Script, dice: DiceOdds, watch: Watch, dodges: bool
    ) -> None:
        self.rules, self.guard, self.script, self.dice, self.dodges = rules, guard, script, dice, dodges
        self.watch = replace(watch, effects=script.effects)
        self.blows: dict[tuple[Attack, Landing], tuple[Blow, Marked]] = {}
        self._ways: dict[tuple[int, State, bool, Outcome, tuple[bool, ...]], list[Branch]] = {}
        self.start = State(
            used=(0,) * script.resources,
            legendary=guard.amount(LEGENDARY),
            relentless=guard.has("relentless"),
            endurance=guard.has("relentless endurance"),
        )

    def ways(self, place: int, state: State, last: bool, outcome: Outcome, saves: tuple[bool, ...]) -> list[Branch]:
        """What follows from an attack that has this outcome and these saves."""
        key = place, state, last, outcome, saves
        if (found := self._ways.get(key)) is None:
            found = self._ways[key] = list(self._find_ways(self.script.lines[place], state, last, outcome, saves))
        return found

    def _find_ways(
        self, line: Line, state: State, last: bool, outcome: Outcome, saves: tuple[bool, ...]
    ) -> Iterator[Branch]:
        attack = line.attack
        while state.legendary and False in saves:
            failed = saves.index(False)
            state, saves = replace(state, legendary=state.legendary - 1), (*saves[:failed], True, *saves[failed + 1 :])
        dodged = self.dodges and outcome != "miss" and not state.dodged and "attack" in facts_of(self.rules, attack)
        spent = [clause for clause, bit in line.once.items() if state.once & bit]
        spent += [clause for clause, (resource, uses) in line.limited.items() if state.used[resource] >= uses]
        landing = Landing(outcome, saves, dodged, frozenset(spent if outcome != "miss" or line.limited else ()))
        after = _after(line, state, last, landing)
        marked = self._marked(attack, landing)
        self.dice.work.spend(2 * CALL * len(marked))
        for mark, damage in marked.items():
            state = after
            if mark % HEALING:
                vexes = mark & DEALT and outcome != "miss" and not attack.save
                state = replace(
                    after,
                    vex=after.vex | (line.attacker if vexes else 0),
                    inflicted=after.inflicted | mark % HEALING // FIRST_EFFECT,
                    stopped=after.stopped or bool(mark & STOPPED),
                )
            fortitude = self.watch.survival and allows_fortitude(self.guard, outcome == "crit", bool(mark & RADIANT))
            yield Branch(state, damage, fortitude, mark // HEALING)

    def _marked(self, attack: Attack, landing: Landing) -> Marked:
        if landing.outcome == "miss" and all(damage.when != "on miss" for damage in attack.damage):
            return {0: certain(0)}
        if (attack, landing) not in self.blows:
            self.dice.work.spend(20 * CALL * (1 + len(self.guard.defenses) // 4) * len(attack.damage))
            blow = blow_for(self.rules, self.guard, attack, landing)
            watch = replace(self.watch, dealt=True) if "vex" in attack.flags else self.watch
            self.blows[attack, landing] = blow, blow_odds(blow, watch, self.dice)
        return self.blows[attack, landing][1]


def _after(line: Line, state: State, last: bool, landing: Landing) -> State:
    """The state after an attack, apart from what depends on its damage."""
    attack, once, used = line.attack, state.once, state.used
    hit = landing.outcome != "miss" and not attack.save
    for clause, bit in line.once.items():
        once |= bit * (hit if clause == BEST_OF else lands(attack, clause, landing))
    for clause, (resource, _) in line.limited.items():
        used = _one_more(used, resource) if lands(attack, clause, landing) else used
    return replace(
        state,
        used=used,
        vex=state.vex if attack.to_hit is None else state.vex & ~line.attacker,
        dodged=state.dodged or landing.dodged,
        once=once & line.later_once if last else once,
        hit=(state.hit or hit) and "if hit" in line.later_flags,
        crit=(state.crit or (hit and landing.outcome == "crit")) and "if crit" in line.later_flags,
    )


def _one_more(used: tuple[int, ...], resource: int) -> tuple[int, ...]:
    return (*used[:resource], used[resource] + 1, *used[resource + 1 :])


class Round:
    """A matchup against one AC and one set of saves."""

    def __init__(self, matchup: Matchup, target: Creature) -> None:
        self.matchup, self.target, self.work = matchup, target, matchup.dice.work
        self._chances: dict[tuple[int, bool], list[tuple[Outcome, tuple[bool, ...], float]]] = {}
        self._branches: dict[tuple[int, State, bool], list[Branch]] = {}
        self._whole: dict[State, States] = {}

    def whole(self, state: State) -> States:
        """The damage of a whole round that starts in this state."""
        if state not in self._whole:
            self._whole[state] = self.play({state: certain(0)})
        return self._whole[state]

    def play(self, states: States, land: Land | None = None) -> States:
        """Make every attack of the round. Its damage is added on, unless `land` has more to do with each hit."""
        for place, line in enumerate(self.matchup.script.lines):
            acting, waiting = _who_acts(line, states)
            for repeat in range(line.attack.count, 0, -1):
                shares: dict[State, list[Dist]] = {}
                for state, dist in acting.items():
                    for branch in self.branches(place, state, repeat == 1 or not line.once):
                        if land is None:
                            shares.setdefault(branch.state, []).append(self.work.convolve(dist, branch.damage))
                            continue
                        for after, share in land(dist, branch):
                            shares.setdefault(after, []).append(share)
                acting = {state: mix(dists) for state, dists in shares.items()}
            states = merged([*acting.items(), *waiting]) if waiting else acting
        return states

    def branches(self, place: int, state: State, last: bool) -> list[Branch]:
        if (found := self._branches.get((place, state, last))) is None:
            line = self.matchup.script.lines[place]
            granted = bool(state.vex & line.attacker or state.inflicted & line.advantage_if)
            shares: dict[tuple[State, bool, int], list[Dist]] = {}
            for outcome, saves, chance in self.chances(place, granted):
                for way in self.matchup.ways(place, state, last, outcome, saves):
                    self.work.spend(CALL + 2 * len(way.damage.p))
                    shares.setdefault((way.state, way.fortitude, way.healing), []).append(way.damage.times(chance))
            found = [Branch(key[0], mix(dists), key[1], key[2]) for key, dists in shares.items()]
            self._branches[place, state, last] = found
        return found

    def chances(self, place: int, granted: bool) -> list[tuple[Outcome, tuple[bool, ...], float]]:
        """Each outcome of an attack with each result of its saves, and the chance of it."""
        if (found := self._chances.get((place, granted))) is None:
            rules, guard, attack = self.matchup.rules, self.matchup.guard, self.matchup.script.lines[place].attack
            saves: list[tuple[tuple[bool, ...], float]] = [((), 1.0)]
            for save in d20.saves_of(attack):
                how, bonus = d20.save_d20(rules, guard, attack), self.target.save_bonus(save.ability) or 0
                odds = list(zip((True, False), save_chance(rules, how, bonus, save.dc), strict=True))
                self.work.spend(len(saves) * 100 * CALL, "Use fewer saves in one attack.")
                saves = [((*so_far, result), p * q) for so_far, p in saves for result, q in odds if q]
            ac = None if attack.to_hit is None else d20.armor_class(attack, self.target)
            found = self._chances[place, granted] = [
                (outcome, results, chance * share)
                for outcome, chance in outcomes(rules, guard, attack, ac, granted, self.matchup.dice).items()
                for results, share in (saves if outcome != "miss" else [((), 1.0)])
            ]
        return found


def _who_acts(line: Line, states: States) -> tuple[States, list[tuple[State, Dist]]]:
    """The states in which the line's attacks are made, and those in which they are not."""
    flags, uses = line.attack.flags, line.attack.uses
    if not (uses or line.followed_by_otherwise or "if hit" in flags or "if crit" in flags or "otherwise" in flags):
        return states, []
    acting, waiting = [], []
    for state, dist in states.items():
        taken = "otherwise" in flags and state.made
        spent = line.resource is not None and state.used[line.resource] == uses
        if taken or spent or ("if hit" in flags and not state.hit) or ("if crit" in flags and not state.crit):
            waiting.append((_skipped(line, state, taken), dist))
        else:
            used = state.used if line.resource is None else _one_more(state.used, line.resource)
            acting.append((replace(state, used=used, made=line.followed_by_otherwise), dist))
    return merged(acting), waiting


def _skipped(line: Line, state: State, taken: bool) -> State:
    return replace(
        state,
        once=state.once & line.later_once,
        hit=state.hit and "if hit" in line.later_flags,
        crit=state.crit and "if crit" in line.later_flags,
        made=taken and line.followed_by_otherwise,
    )


def merged(shares: Iterable[tuple[State, Dist]]) -> States:
    alike: dict[State, list[Dist]] = {}
    for state, dist in shares:
        if dist:
            alike.setdefault(state, []).append(dist)
    return {state: mix(dists) for state, dists in alike.items()}
