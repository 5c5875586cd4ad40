"""Round after round against a target that never drops: the damage of each, and of all so far."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import lru_cache, reduce
from typing import TypeAlias

from hitmath.model.creature import Creature
from hitmath.rules import outlook, turn
from hitmath.rules.body import Body
from hitmath.rules.days import Day, Lull
from hitmath.rules.status import Status
from hitmath.run.branches import TARGET, Pair, certain_end, paths_of
from hitmath.run.exact.distribution import CALL, NOTHING, Dist, mix
from hitmath.run.exact.matchup import Bout, Branch, Carrier, Land, Merge, State, Steps
from hitmath.run.exact.party import Attacker, Foe, Party

Joint: TypeAlias = tuple[tuple[tuple[Status, Body | None], ...], Status]
"""Each attacker's status and hit points, and the target's status."""


class Passage:
    """Phases that most often change nothing, or change it for certain."""

    def __init__(self, steps: list[turn.Step]) -> None:
        self.steps: Steps = [(step, 1) for step in steps]
        self.phases = tuple([step.phase for step in steps])
        self.parts = [Passage([step]) for step in steps] if len(steps) > 1 else []


@lru_cache(maxsize=1024)
def passages(who: int) -> tuple[Passage, Passage, Passage]:
    """The opening of a turn, its closing, and a whole turn with no action in it."""
    return Passage(turn.opening(who)), Passage(turn.closing(who)), Passage(turn.opening(who) + turn.closing(who))


def start_of(attackers: list[Attacker], target: Status) -> Joint:
    return tuple([(attacker.status, attacker.body) for attacker in attackers]), target


def view(joint: Joint, place: int) -> State:
    """What one attacker's turn can see of it."""
    status, body = joint[0][place]
    return Pair(status, joint[1]), body


def rejoined(joint: Joint, place: int, state: State) -> Joint:
    sides, (pair, body) = joint[0], state
    return (*sides[:place], (pair.attacker, body), *sides[place + 1 :]), pair.target


def merged(shares: Iterable[tuple[Joint, Carrier]], merge: Merge[Carrier]) -> dict[Joint, Carrier]:
    alike: dict[Joint, list[Carrier]] = {}
    for joint, share in shares:
        alike.setdefault(joint, []).append(share)
    return {joint: merge(shares) for joint, shares in alike.items()}


def played(
    states: dict[Joint, Carrier], place: int, bout: Bout, steps: Steps, land: Land[Carrier], merge: Merge[Carrier]
) -> dict[Joint, Carrier]:
    """The other attackers stay as they are, so each way that they can be is played on its own."""
    apart: dict[object, tuple[Joint, dict[State, Carrier]]] = {}
    for joint, share in states.items():
        others = joint[0][:place], joint[0][place + 1 :]
        apart.setdefault(others, (joint, {}))[1][view(joint, place)] = share
    after = {}
    for joint, own in apart.values():
        for state, share in bout.play(steps, own, land, merge).items():
            after[rejoined(joint, place, state)] = share
    return after


class Group:
    """Attackers who affect each other. It keeps one distribution of damage for each state that they can be in."""

    def __init__(self, attackers: list[Attacker], bouts: list[Bout]) -> None:
        self.attackers, self.bouts, self.work = attackers, bouts, bouts[0].work
        self._turns: dict[tuple[int, bool, State], dict[State, Dist]] = {}
        self._rounds: dict[Joint, tuple[dict[Joint, Dist], float]] = {}

    def first_attacks(self, target: Status) -> dict[Joint, Dist]:
        self._start = start_of(self.attackers, target)
        states = {self._start: NOTHING}
        for place in range(len(self.attackers)):
            states = self._after(states, place, opens=False)
        return states

    def finish_first(self, states: dict[Joint, Dist]) -> tuple[dict[Joint, Dist], float]:
        """The states after the first round, and the mean of what the target's own turn adds."""
        idle = all(opens or self._opens_idly(place, state) for place, opens, state in self._turns)
        after, mean = self._after(states, -1, opens=True), self._mean(states, -1)
        if idle:  # Any round from the same start is then like the first.
            self._rounds[self._start] = after, mean + sum([dist.mean for dist in states.values()])
        return after, mean

    def next_round(self, states: dict[Joint, Dist], cap: int) -> tuple[dict[Joint, Dist], float]:
        """The states after one more round, and its mean. Totals are followed no further than `cap`."""
        if len(states) > 1:
            return self._round(states, cap)
        ((joint, so_far),) = states.items()
        if (found := self._rounds.get(joint)) is None:
            found = self._rounds[joint] = self._round({joint: NOTHING}, None)
        so_far, convolve = so_far.capped(cap), self.work.convolve
        return {after: convolve(so_far, dist.capped(cap - so_far.low)) for after, dist in found[0].items()}, found[1]

    def next_fight(self, states: dict[Joint, Dist], rested: bool) -> dict[Joint, Dist]:
        """The attackers as the time between two fights leaves them, before a target that is as the first one was."""
        self.work.spend(10 * CALL * len(states) * len(self.attackers))
        shares = []
        for joint, dist in states.items():
            for place, (attacker, bout) in enumerate(zip(self.attackers, self.bouts, strict=True)):
                pair, body = view(joint, place)
                (path,) = paths_of(bout.cast, Lull(attacker.who, rested), pair)
                joint = rejoined(joint, place, (path.after, body))
            shares.append(((joint[0], self._start[1]), dist.capped(0)))
        return merged(shares, mix)

    def _round(self, states: dict[Joint, Dist], cap: int | None) -> tuple[dict[Joint, Dist], float]:
        mean = 0.0
        for place in (*range(len(self.attackers)), -1):
            if cap is not None:
                states = {joint: dist.capped(cap) for joint, dist in states.items()}
            if place >= 0 and len(states) > 1 and len({view(joint, place)[1] for joint in states}) > 1:
                states, added = self._all_at_once(states, place)
            else:
                added, states = self._mean(states, place), self._after(states, place, opens=True)
            mean = mean + added
        return states, mean

    def _all_at_once(self, states: dict[Joint, Dist], place: int) -> tuple[dict[Joint, Dist], float]:
        """A turn and its mean. An attacker that gets hurt has too many states to work out a whole turn from each."""
        bout, attacker, means = self.bouts[place], self.attackers[place], []
        opening, closing, _ = passages(attacker.who)

        def land(so_far: Dist, branches: list[Branch]) -> list[tuple[State, Dist]]:
            means.extend([so_far.mass * branch.damage.mean for branch in branches if branch.damage.high])
            return bout.added(so_far, branches)

        steps = [*opening.steps, *attacker.acting, *closing.steps]
        return played(states, place, bout, steps, land, mix), sum(means, 0.0)

    def _after(self, states: dict[Joint, Dist], place: int, opens: bool) -> dict[Joint, Dist]:
        """One more turn: an attacker's, or at place -1 the target's."""
        convolve, side = self.work.convolve, max(place, 0)
        shares = [
            (rejoined(joint, side, after), convolve(so_far, dist))
            for joint, so_far in states.items()
            for after, dist in self.turn(place, opens, view(joint, side)).items()
        ]
        self.work.spend(CALL * len(shares))
        return dict(shares) if len(shares) == 1 else merged(shares, mix)

    def _mean(self, states: dict[Joint, Dist], place: int) -> float:
        shares: dict[State, float] = {}
        for joint, so_far in states.items():
            state = view(joint, max(place, 0))
            shares[state] = shares.get(state, 0.0) + (so_far.mass if len(states) > 1 else 1.0)
        mean = 0.0
        for state, share in shares.items():
            mean = mean + share * sum(
                [dist.mean for dist in self.turn(place, True, state).values() if dist is not NOTHING]
            )
        return mean

    def turn(self, place: int, opens: bool, state: State) -> dict[State, Dist]:
        if (found := self._turns.get((place, opens, state))) is None:
            found = self._turns[place, opens, state] = self._play(place, opens, state)
        return found

    def _play(self, place: int, opens: bool, state: State) -> dict[State, Dist]:
        if place < 0:
            return self._through(self.bouts[0], passages(TARGET)[2], state)
        bout, attacker = self.bouts[place], self.attackers[place]
        opening, closing, _ = passages(attacker.who)
        if opens and self._opens_idly(place, state):
            return self.turn(place, False, state)
        before = self._through(bout, opening, state) if opens else bout.damage(attacker.acting, state)
        shares: dict[State, list[Dist]] = {}
        for middle, first in before.items():
            rest = self.turn(place, False, middle) if opens else self._through(bout, closing, middle)
            for after, second in rest.items():
                shares.setdefault(after, []).append(self.work.convolve(first, second))
        return {after: mix(dists) for after, dists in shares.items()}

    def _opens_idly(self, place: int, state: State) -> bool:
        opening = passages(self.attackers[place].who)[0]
        return certain_end(self.bouts[place].cast, opening.phases, state[0]) == state[0]

    def _through(self, bout: Bout, passage: Passage, state: State) -> dict[State, Dist]:
        if pair := certain_end(bout.cast, passage.phases, state[0]):
            return {(pair, state[1]): NOTHING}
        return bout.damage(passage.steps, state)


class Tally:
    """All of a party's damage. The groups are independent, so their totals are convolved only when they are read."""

    def __init__(self, party: Party, foe: Foe, targets: Sequence[Creature] = ()) -> None:
        """`targets` differ from the foe only in their ACs and saves."""
        party.check_against(foe)
        self.party, self.work = party, party.work
        start, targets = outlook.never_dropping(foe.sheet, party.start(foe)), targets or [foe.creature]
        self.groups = [
            Group(attackers, [Bout(party.matchup(attacker, foe, mortal=False), targets) for attacker in attackers])
            for attackers in party.groups(foe)
        ]
        self._states = [group.first_attacks(start) for group in self.groups]
        self._opened = self._states
        self.first = self._sum(self._states).trimmed()
        """The damage of the first round's attacks."""
        self.mean = self.first.mean
        self.bouts = [bout for group in self.groups for bout in group.bouts]
        self._means: list[float] = []
        self._recurs = self._steady = False

    def totals(self, rounds: int, cap: int) -> Dist:
        """The damage of so many rounds, followed no further than `cap`. Ask round by round, with one cap."""
        while len(self._means) < rounds:
            self._next_round(cap)
        return self._sum(self._states, cap)

    def means(self, rounds: int) -> list[float]:
        """Of each round."""
        if len(self._means) < rounds:
            ahead = copy(self)
            ahead._means = self._means.copy()
            while len(ahead._means) < rounds and not ahead._steady:
                ahead._next_round(cap=0)
            return ahead._means + ahead._means[-1:] * (rounds - len(ahead._means))
        return self._means[:rounds]

    def by_fight(self, day: Day, rounds: int) -> list[float]:
        """The mean damage a round in each fight of a day."""
        if day.fights == 1:
            return [sum(self.means(rounds)) / rounds]
        totals = [self.mean, *[0.0] * (day.fights - 1)]
        for group, opened in zip(self.groups, self._opened, strict=True):
            states, mean = group.finish_first(opened)
            totals[0] = totals[0] + mean
            for fight in range(day.fights):
                if fight:
                    states = group.next_fight(states, day.rests_before(fight + 1))
                for _ in range(rounds if fight else rounds - 1):
                    states, mean = group.next_round(states, cap=0)
                    totals[fight] = totals[fight] + mean
        return [total / rounds for total in totals]

    def has_run_dry(self, rounds: int) -> bool:
        """Whether no round after these can deal any damage."""
        return self._recurs and not self._means[rounds - 1]

    def _next_round(self, cap: int) -> None:
        if self._means:
            rounds = [group.next_round(states, cap) for group, states in zip(self.groups, self._states, strict=True)]
            self._recurs = all(new.keys() <= old.keys() for (new, _), old in zip(rounds, self._states, strict=True))
            self._steady = self._recurs and all(len(old) == 1 for old in self._states)
        else:
            rounds = [group.finish_first(states) for group, states in zip(self.groups, self._states, strict=True)]
        self._states = [states for states, _ in rounds]
        self._means.append(sum([mean for _, mean in rounds], 0.0 if self._means else self.mean))

    def _sum(self, groups: list[dict[Joint, Dist]], cap: int | None = None) -> Dist:
        totals = [mix(list(states.values())) for states in groups]
        if len(totals) == 1:
            return totals[0]
        return reduce(self.work.convolve, totals if cap is None else [total.capped(cap) for total in totals])
