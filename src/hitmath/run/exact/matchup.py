"""One attacker against one target: the rules' paths, weighed by their chances and joined with their damage."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, reduce
from itertools import repeat
from operator import mul
from typing import Any, TypeAlias, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from hitmath.model.attack import Attack
from hitmath.model.creature import Creature
from hitmath.rules.arrival import depth_of
from hitmath.rules.body import NO_HARM, Body, Change, Harm
from hitmath.rules.damage.blow import Blow, without_dice
from hitmath.rules.damage.shape import Landing, lands
from hitmath.rules.guard import Guard
from hitmath.rules.scene import Roll
from hitmath.rules.strikes import Dealt, Strike, harm_of
from hitmath.rules.turn import DEAL_DUE, Step
from hitmath.run.branches import TARGET, Answer, Cast, Note, Pair, Path, certain_end, for_aiming, paths_after, paths_of
from hitmath.run.exact.blows import NOTHING_MORE, BlowOdds, More, Share, Watch
from hitmath.run.exact.chances import UNFOLLOWED, chance_of, results_of
from hitmath.run.exact.distribution import CALL, NOTHING, Dist, mix, stacked, weighted

State: TypeAlias = tuple[Pair, Body | None]
"""The statuses, and the attacker's hit points if they are followed. The target's are outside it."""
Steps: TypeAlias = list[tuple[Step, int]]
"""Each step, and how many times in a row it is played."""
_Wounded: TypeAlias = tuple[Body | None, Dist]
"""An attacker's hit points, and their chance as a share of no damage."""
_Way: TypeAlias = tuple[State, tuple[Answer, ...], More, tuple[Answer, ...]]
"""All of a branch but its damage."""
Carrier = TypeVar("Carrier")
"""A share of the outcomes: a target's damage, or its wounds."""
Land: TypeAlias = Callable[[Carrier, list["Branch"]], Iterable[tuple[State, Carrier]]]
Merge: TypeAlias = Callable[[list[Carrier]], Carrier]

_NO_DAMAGE = [Share(Dealt(), NOTHING_MORE, NOTHING)]
_DUE = Step(DEAL_DUE)


class Branch(Struct, frozen=True, gc=False):
    """A share of one step's outcomes, alike in all but the target's damage."""

    state: State
    wounds: tuple[Answer, ...]
    """The changes to the target's hit points and the questions about them, each with the answer that leads here."""
    more: More
    met: tuple[Answer, ...]
    """Those that were answered as its strike was aimed, before any of its damage."""
    damage: Dist


class Matchup:
    """All that does not depend on the target's AC or on its saves against attacks, for targets to share."""

    def __init__(self, cast: Cast, attacker: Creature, target: Creature, odds: BlowOdds, watch: Watch) -> None:
        self.cast, self.odds, self.watch, self.work = cast, odds, watch, odds.dice.work
        self.aiming = for_aiming(cast)
        self.attacker, self.target = attacker, target
        self.blows: dict[tuple[int, Guard, Attack, Landing], tuple[Blow, list[Share]]] = {}
        """By the victim, and by what the blow is made of."""
        self.notes: dict[Note | Roll, None] = {}
        self._ways: dict[tuple[int, State, tuple[Path, ...]], list[Branch]] = {}
        self._wounded: dict[object, list[_Wounded]] = {}

    def ways(self, step: Step, state: State, paths: tuple[Path, ...], bodies: list[Body | None]) -> list[Branch]:
        """A step's branches, each with a row of damage for each path, still to be weighed by the path's chance."""
        if (found := self._ways.get((id(step), state, paths))) is None:
            rows: dict[_Way, list[tuple[int, Dist]]] = defaultdict(list)
            for row, path in enumerate(paths):
                for way, damage in self._ends(path, step.attack, bodies[row], len(paths)):
                    rows[way].append((row, damage))
            found = self._ways[id(step), state, paths] = [
                Branch(*way, stacked(len(paths), shares)) for way, shares in rows.items()
            ]
        return found

    def _ends(self, path: Path, attack: Attack | None, body: Body | None, among: int) -> list[tuple[_Way, Dist]]:
        """Each way that a path can end, with its share of the target's damage. It is one `among` so many paths."""
        if not (strike := path.strike):
            self.work.spend(2 * CALL)
            return [(((path.after, body), path.wounds, NOTHING_MORE, ()), NOTHING)]
        found: list[tuple[_Way, Dist]] = []
        for dealt, more, damage in self._shares(strike, attack):
            is_harmless = damage is NOTHING and more is NOTHING_MORE  # A miss that deals nothing.
            afterwards = paths_after(self.cast, strike, dealt, path.after, is_harmless)
            self.work.spend(len(afterwards) * (3 * CALL + 40 * among * len(damage.p)))
            harm = None
            for end in afterwards:
                if strike.victim != TARGET:
                    for after, share in self._on_the_attacker(end, more, damage, body):
                        self.work.spend(2 * CALL)
                        self.heed(end)
                        found.append((((end.after, after), (), NOTHING_MORE, ()), share))
                    continue
                share = damage
                if end.others:
                    harm = harm or harm_of(damage.values, *more)
                    share = damage.times(self.weigh(end, self.target, harm, body)[0]).trimmed()
                if len(share.p):
                    if end.said:
                        self.heed(end)
                    found.append((((end.after, body), end.wounds, more, path.wounds), share))
        return found

    def _on_the_attacker(self, end: Path, more: More, damage: Dist, body: Body | None) -> list[_Wounded]:
        """Its hit points are part of the state, so each amount is followed on its own."""
        if (found := self._wounded.get(key := (end.others, more, id(damage), body))) is None:
            self.work.spend(3 * CALL * len(damage.p))
            found = self._wounded[key] = []
            for amount, share in enumerate(damage.p.tolist(), damage.low):
                chance, after = self.weigh(end, self.target, harm_of(amount, *more), body)
                if chance and share:
                    found.append((after, NOTHING.times(share * chance)))
        return found

    def guard_met(self, strike: Strike, attack: Attack) -> Guard | None:
        """None if the strike deals no damage."""
        if strike.landing.outcome == "miss" and not _any_lands(without_dice(attack), strike.landing):
            return None
        return strike.guard(self.cast.target if strike.victim == TARGET else self.cast.sheet)

    def _shares(self, strike: Strike, own: Attack | None) -> list[Share]:
        attack = strike.due.attack if strike.due else strike.dealing(own)  # type: ignore[arg-type]
        if not (guard := self.guard_met(strike, attack)):
            return _NO_DAMAGE
        landing = strike.landing
        if (found := self.blows.get(key := (strike.victim, guard, attack, landing))) is None:
            watch = self.watch if strike.victim == TARGET else replace(self.watch, survival=True)
            found = self.blows[key] = self.odds.of(self.cast.target.rules, guard, attack, landing, watch)
        return found[1]

    def weigh(self, path: Path, target: Creature, harm: Harm, body: Body | None) -> tuple[Any, Body | None]:
        """The chance of a path's answers, but for those about the target's hit points; and the attacker's after it."""
        chances = []
        for asked in path.others:
            question = asked.question
            creature, own = (target, None) if asked.who == TARGET else (self.attacker, body)
            if not isinstance(question, Change):
                chances.append(chance_of(question, asked.answer, creature, harm, own or UNFOLLOWED))
            elif own:
                body = question.apply(creature, own, harm)
                if depth_of(self.cast.target.rules, creature, body) != asked.answer:
                    return 0.0, body
        return reduce(mul, chances) if chances else 1.0, body

    def heed(self, path: Path) -> None:
        self.notes.update(dict.fromkeys(path.said))


@lru_cache(maxsize=1024)
def _any_lands(attack: Attack, landing: Landing) -> bool:
    return any(lands(attack, place, landing) for place in range(len(attack.damage)))


class Bout:
    """A matchup against some targets' ACs and saves. With several targets, each is a column of every distribution."""

    def __init__(self, matchup: Matchup, targets: Sequence[Creature]) -> None:
        self.matchup, self.work, self.cast, self.targets = matchup, matchup.work, matchup.cast, targets
        self._results: dict[Roll, list[dict[Any, float]]] = {}
        self.taken: list[tuple[Step, Path, list[float]]] = []
        """The paths that have a chance, each with its step and that chance against each target."""
        self._branches: dict[tuple[int, State], list[Branch]] = {}
        """By the ids of steps, which their callers keep alive."""

    def weighed(self, step: Step, state: State) -> tuple[list[Path], list[list[float]], list[Body | None]]:
        paths, chances, bodies = [], [], []
        found = paths_of(self.matchup.aiming if step.attack else self.cast, step.phase, state[0])
        self.work.spend(CALL * (len(found) + 1) * (len(self.targets) + 1))
        for path in found:
            each, body = self._weigh(path, state[1])
            if any(each):
                paths.append(path)
                chances.append(each)
                bodies.append(body)
        return paths, chances, bodies

    def _weigh(self, path: Path, body: Body | None) -> tuple[list[float], Body | None]:
        """Its chance against each target. Most paths hang on one roll, which they share."""
        if len(path.others) != 1 or (asked := path.others[0]).who != TARGET or not isinstance(asked.question, Roll):
            weighed = [self.matchup.weigh(path, target, NO_HARM, body) for target in self.targets]
            return [chance for chance, _ in weighed], weighed[0][1]
        roll, answer = asked.question, asked.answer
        if (results := self._results.get(roll)) is None:
            results = self._results[roll] = [results_of(roll, target) for target in self.targets]
        return [one.get(answer, 0.0) for one in results], body

    def branches(self, step: Step, state: State) -> list[Branch]:
        found = self._branches.get((id(step), state))
        if found is None and not step.attack and (pair := certain_end(self.cast, (step.phase,), state[0])):
            found = self._branches[id(step), state] = [Branch((pair, state[1]), (), NOTHING_MORE, (), NOTHING)]
        elif found is None:
            paths, chances, bodies = self.weighed(step, state)
            self.taken += zip(repeat(step), paths, chances)
            weights = np.array(chances if len(self.targets) > 1 else [each[0] for each in chances], float)
            ways = self.matchup.ways(step, state, tuple(paths), bodies)
            found = self._branches[id(step), state] = [
                Branch(way.state, way.wounds, way.more, way.met, weighted(way.damage, weights)) for way in ways
            ]
        return found

    def play(
        self, steps: Steps, states: dict[State, Carrier], land: Land[Carrier], merge: Merge[Carrier]
    ) -> dict[State, Carrier]:
        """Each state carries its share of the outcomes through the steps, and `land` adds a step's branches to it."""
        for step, times in steps:
            for _ in range(times):
                shares: dict[State, list[Carrier]] = {}
                now = step
                while states:
                    due: dict[State, list[Carrier]] = {}
                    for state, carrier in states.items():
                        for after, share in land(carrier, self.branches(now, state)):
                            (due if after[0].due else shares).setdefault(after, []).append(share)
                    now, states = _DUE, {state: merge(carriers) for state, carriers in due.items()} if due else {}
                states = {state: merge(carriers) for state, carriers in shares.items()}
        return states

    def damage(self, steps: Steps, state: State) -> dict[State, Dist]:
        """What these steps deal to a target that never drops, for each state that they can end in."""
        states = {state: NOTHING}
        for step, times in steps:
            if len(states) == 1:
                ((state, dist),) = states.items()
                branches = self.branches(step, state)
                if len(branches) == 1 and branches[0].state == state:  # Each time is like the last.
                    states = {state: self.work.convolve(dist, self.work.power(branches[0].damage, times))}
                    continue
            states = self.play([(step, times)], states, self.added, mix)
        return states

    def added(self, dist: Dist, branches: list[Branch]) -> list[tuple[State, Dist]]:
        return [(branch.state, self.work.convolve(dist, branch.damage)) for branch in branches]
