"""Rounds to a kill, hit by hit, for a target on which more than the sum of the damage matters.

While its hit points say all there is to say, they are a `Dist` on a `Ladder`. Otherwise they are `Bodies`.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from msgspec.structs import replace

from hitmath.rules import arrival, outlook
from hitmath.rules.body import DEPTHS, NO_HARM, Body, Change, Harm, Hurt
from hitmath.rules.dying import WAYS
from hitmath.rules.scene import Fact
from hitmath.rules.status import Depth, Status
from hitmath.rules.strikes import harm_of
from hitmath.run.branches import TARGET, Answer, sole_path
from hitmath.run.exact import bodies
from hitmath.run.exact.bodies import Bodies
from hitmath.run.exact.chances import chance_of
from hitmath.run.exact.distribution import CALL, NEVER, Dist, certain, mix
from hitmath.run.exact.ladder import Falls, Known, Ladder, fits_a_ladder
from hitmath.run.exact.matchup import Bout, Branch, State, Steps
from hitmath.run.exact.party import Foe, Party
from hitmath.run.exact.rounds import Group, Joint, Passage, merged, passages, played, rejoined, start_of, view

Wounds: TypeAlias = Dist | Bodies
_Changes: TypeAlias = tuple[Hurt | None, Bodies, Harm, list[Branch]]
"""How some amounts are taken, what they add to a body, what later questions read of them, and their branches."""
_NEGLIGIBLE = 5e-17
"""Taken from 1, it leaves the same float."""
_LIKELY = 0.01
_SHORT = 3
"""So many rounds are quicker to play than to show that they cannot kill."""
_UNSEEN = 1e-25
"""Beside a likely kill, all the bodies that are less likely than this cannot change a float."""


class Siege:
    def __init__(self, party: Party, foe: Foe, horizon: int = 0, known: Known | None = None) -> None:
        """With a `horizon`, it may forget what only later rounds could tell apart. `forgot` then says so."""
        self.horizon, self.forgot = horizon, False
        self._cure = outlook.nonlethal_cure(foe.sheet, foe.status, party.attacks) if horizon else None
        self.may_forget = bool(self._cure)
        self.party, self.foe, self.work, self.creature = party, foe, party.work, foe.creature
        self.way, self.start = WAYS[party.rules.dying], arrival.body_of(party.rules, foe.creature)
        self.bouts = [Bout(party.matchup(attacker, foe, mortal=True), [foe.creature]) for attacker in party.attackers]
        self._whole_turns: list[Group] = []
        """Where nothing answers a wound, each attacker's turn lands as one sum."""
        if not self.start.temp_hp and party.only_wounds and outlook.falls_for_good(foe.sheet, foe.status):
            stoppable = outlook.can_be_stopped(foe.sheet, foe.status)
            met = foe if stoppable else replace(foe, sheet=outlook.for_counting(foe.sheet))
            self._whole_turns = [
                Group([attacker], [Bout(party.matchup(attacker, met, False, survival=stoppable), [foe.creature])])
                for attacker in party.attackers
            ]
        self.is_fed = outlook.is_fed(foe.sheet, foe.status, party.attacks)
        self._changes: dict[int, list[_Changes]] = {}
        self._aimed: dict[int, dict[tuple[Answer, ...], list[Branch]]] = {}
        self._idle: dict[Passage, set[Joint]] = defaultdict(set)
        """The states that each is known to leave as they are."""
        self._standing: dict[int, list[Branch]] = {}
        self._counts_falls = True
        """Once a kill is likely, it is just as exact to follow only the outcomes that the target outlives."""
        self._ladder = Ladder(party.rules, foe.creature, self.work, {} if known is None else known)
        self._falls: dict[tuple[int, bool, int], Falls] = {}
        wounds: Wounds = certain(-self.start.hp - self.start.temp_hp)
        if party.bolsters or self.start.nonlethal or (self.start.temp_hp and self.start.hp <= 0):
            wounds = Bodies.of(self.start, np.ones(1))
        over = self._is_out(foe.status)
        self.alive: dict[Joint, Wounds] = {} if over else {start_of(party.attackers, party.start(foe)): wounds}
        self.killed = float(over)
        self._before: dict[Joint, Wounds] = {}
        """How it stood before the last round, until `never` has looked at that."""
        self._never = party.cannot_kill(foe)
        self.rounds = 0

    @property
    def never(self) -> bool:
        """Whether no run of luck ever kills it. If the worst that can happen got no worse in a round, it never will."""
        before, self._before = self._before, {}
        if before and self.rounds > 1 and not self.killed:
            self._never = all(self._no_worse(joint, before.get(joint)) for joint in self.alive)
        return self._never

    def next_round(self) -> float:
        """Play a round and the target's turn. Return the chance that it is down for good by now."""
        if not self.alive or self._never or (self.rounds >= _SHORT and self.never):
            return self.killed
        self._before = states = self.alive
        self._counts_falls = self.killed < _LIKELY
        for place, attacker in enumerate(self.party.attackers):
            if self._whole_turns:
                states = merged(self._in_one_sum(states, place), self._merge)
                continue
            opening, closing, _ = passages(attacker.who)
            states = self._through(states, place, opening) if self.rounds else states
            states = self._through(self._play(states, place, attacker.acting), place, closing)
        self.alive = self._through(states, 0, passages(TARGET)[2])
        self.rounds += 1
        is_likely = self.killed >= _LIKELY
        standing = sum([wounds.mass for wounds in self.alive.values()]) if is_likely else 1.0
        if not self._counts_falls:
            self.killed = max(self.killed, 1.0 - standing)
        if standing < _NEGLIGIBLE:
            self.alive = {}
        self.killed = min(self.killed, 1.0) if self.alive else 1.0
        return self.killed

    def _in_one_sum(self, states: dict[Joint, Wounds], place: int) -> Iterator[tuple[Joint, Wounds]]:
        for joint, wounds in states.items():
            assert isinstance(wounds, Dist)
            for after, damage in self._whole_turns[place].turn(0, self.rounds > 0, view(joint, place)).items():
                standing, fallen = self.work.convolve(wounds, damage).split(0)
                if fallen:
                    self.killed += fallen.mass
                if standing:
                    yield rejoined(joint, place, after), standing

    def _no_worse(self, joint: Joint, before: Wounds | None) -> bool:
        if before is None:
            return False
        old, new = (
            outlook.peril(self.foe.sheet, joint[1], self._bodies(one).body) for one in (before, self.alive[joint])
        )
        return all(now.max() <= then.max() for then, now in zip(old, new, strict=True))

    def _through(self, states: dict[Joint, Wounds], place: int, passage: Passage) -> dict[Joint, Wounds]:
        if self._idle[passage].issuperset(states):
            return states
        if (passed := self._for_certain(states, place, passage)) is not None:
            return passed
        if not passage.parts:
            return self._play(states, place, passage.steps)
        for part in passage.parts:
            states = self._through(states, place, part)
        return states

    def _for_certain(self, states: dict[Joint, Wounds], place: int, passage: Passage) -> dict[Joint, Wounds] | None:
        """None unless it goes one way from each state, and ends no fight."""
        bout, moved = self.bouts[place], {}
        for joint in states:
            pair, body = view(joint, place)
            if not (path := sole_path(bout.cast, passage.phases, pair)):
                return None
            if path.said:
                bout.matchup.heed(path)
            if path.after == pair and not path.wounds:
                self._idle[passage].add(joint)
            elif self._is_out(path.after.target):
                return None
            else:
                moved[joint] = rejoined(joint, place, (path.after, body)), path.wounds
        if not moved:
            return states
        shares = []
        for joint, wounds in states.items():
            after, changes = moved.get(joint, (joint, ()))
            shares.append((after, self._answered(wounds, changes, 0)))
        return merged(shares, self._merge)

    def _play(self, states: dict[Joint, Wounds], place: int, steps: Steps) -> dict[Joint, Wounds]:
        return played(states, place, self.bouts[place], steps, self._land, self._merge)

    def _land(self, wounds: Wounds, branches: list[Branch]) -> list[tuple[State, Wounds]]:
        if type(wounds) is not Dist or not (falls := self._falls_of(branches, wounds)):
            if any(branch.met for branch in branches):
                return self._land_as_aimed(wounds, branches)
            return self._land_on_bodies(wounds, branches if self._counts_falls else self._outlived(branches))
        standing, fallen = falls.of(wounds, self.work)
        for rung in falls.others:
            if rung.ends_it and not self._counts_falls:
                continue
            share: Wounds = self._ladder.hurt(wounds, rung)
            if rung.asked:
                share = self._answered(share, rung.asked, rung.branch.more[1])
            if rung.ends_it:
                fallen += share.mass
            elif len(share.p):
                standing.append((rung.branch.state, share))
        if self._counts_falls:
            self.killed += fallen
        return standing

    def _land_as_aimed(self, wounds: Wounds, branches: list[Branch]) -> list[tuple[State, Wounds]]:
        """Each branch lands on the share of the target that it was aimed at."""
        if (aimed := self._aimed.get(id(branches))) is None:
            aimed = self._aimed[id(branches)] = {}
            for branch in branches:
                aimed.setdefault(branch.met, []).append(replace(branch, met=()))
        shares = [(self._answered(wounds, met, 0), alike) for met, alike in aimed.items()]
        return [landed for share, alike in shares if share for landed in self._land(share, alike)]

    def _land_on_bodies(self, wounds: Wounds, branches: list[Branch]) -> list[tuple[State, Wounds]]:
        standing = []
        for state, part in self._on_bodies(wounds, branches):
            if self._is_over(state):
                self.killed += part.mass
            else:
                standing.append((state, part))
        return standing

    def _falls_of(self, branches: list[Branch], dist: Dist) -> Falls | None:
        highest = dist.low + len(dist.p) - 1
        key = id(branches), dist.low < 0, highest if highest > 0 else 0
        if (falls := self._falls.get(key)) is None and all(map(fits_a_ladder, branches)):
            rungs = self._ladder.rungs(branches, self._is_over)
            falls = self._falls[key] = Falls(rungs) if self.start.temp_hp else self._ladder.falls(rungs, *key[1:])
        return falls

    def _outlived(self, branches: list[Branch]) -> list[Branch]:
        """The bout keeps its lists alive, so they can be known by their ids."""
        if (found := self._standing.get(id(branches))) is None:
            found = self._standing[id(branches)] = [one for one in branches if not self._is_over(one.state)]
        return found

    def _on_bodies(self, wounds: Wounds, branches: list[Branch]) -> Iterator[tuple[State, Wounds]]:
        before = self._bodies(wounds)
        for hurt, changes, harm, alike in self._as_changes(branches):
            after = bodies.added(before, changes, self.work)
            by_depth = self._by_depth(hurt.settled(self.creature, after.body), after) if hurt else {}
            for branch in alike:
                share = by_depth.get(branch.wounds[0].answer) if hurt else after
                if share and (found := self._answered(share, branch.wounds[1:] if hurt else branch.wounds, 0, harm)):
                    yield branch.state, found

    def _as_changes(self, branches: list[Branch]) -> list[_Changes]:
        """Branches that differ only in their amounts become one, and those with the same amounts go together."""
        if id(branches) not in self._changes:
            merged: dict[object, tuple[Branch, list[Bodies]]] = {}
            for branch in branches:
                change = harm_of(branch.damage.values, *branch.more).as_change(
                    self.party.bolsters or self.start.temp_hp > 0
                )
                _, shares = merged.setdefault((branch.state, branch.wounds), (branch, []))
                shares.append(Bodies.of(change, branch.damage.p))
            found: dict[object, _Changes] = {}
            for branch, shares in merged.values():
                first = branch.wounds and branch.wounds[0].question
                hurt = first if isinstance(first, Hurt) else None
                for changes, harm in _by_drain(bodies.together(shares, self.work), branch):
                    key = hurt, changes.columns.tobytes(), changes.p.tobytes(), harm
                    found.setdefault(key, (hurt, changes, harm, []))[3].append(branch)
            self._changes[id(branches)] = list(found.values())
        return self._changes[id(branches)]

    def _answered(self, share: Wounds, answers: tuple[Answer, ...], absorbed: int, harm: Harm = NO_HARM) -> Wounds:
        """The part of a share that gives these answers, with the changes among them made."""
        if not share or not answers:
            return share
        if isinstance(share, Dist) and not self.start.temp_hp:
            return self._ladder.answered(share, answers, absorbed)
        left: Bodies | None = self._bodies(share, absorbed)
        for asked in answers:
            if not left:
                break
            question, body = asked.question, left.body
            self.work.spend(3 * CALL + 40 * len(left.p))
            if isinstance(question, Change):
                left = self._by_depth(question.apply(self.creature, body, NO_HARM), left).get(asked.answer)
            else:
                left = left.times(chance_of(question, asked.answer, self.creature, harm, body))
        return left or NEVER

    def _by_depth(self, body: Body, share: Bodies) -> dict[Depth, Bodies]:
        self.work.spend(25 * CALL + 50 * len(share.p))
        changed = Bodies.of(body, share.p)
        places = self.way.depth(self.creature, changed.body)
        return {DEPTHS[place]: changed.where(places == place) for place in np.flatnonzero(np.bincount(places))}

    def _bodies(self, wounds: Wounds, absorbed: int = 0) -> Bodies:
        """A `Dist` counts temporary hit points too, which it does only until anything heals the target."""
        if isinstance(wounds, Bodies):
            return wounds
        pool = -wounds.values
        hp = np.minimum(pool, self.start.hp) if self.start.temp_hp else pool
        return Bodies.of(Body(hp, pool - hp, absorbed=absorbed), wounds.p).where(wounds.p > 0)

    def _merge(self, shares: list[Wounds]) -> Wounds:
        if len(shares) == 1 and type(shares[0]) is Dist:
            return shares[0]
        plain = [share for share in shares if type(share) is Dist]
        if len(plain) == len(shares):
            return mix(plain)
        whole = bodies.together([self._forgetting(self._bodies(share)) for share in shares], self.work)
        return whole if self._counts_falls else whole.where(whole.p >= min(_UNSEEN, whole.p.max()))

    def _forgetting(self, share: Bodies) -> Bodies:
        """Past the nonlethal damage that keeps it out cold to the horizon, more changes nothing."""
        if self._cure is None:
            return share
        body, cured = share.body, self._cure * max(self.horizon - self.rounds, 1)
        enough = np.maximum(body.hp + body.temp_hp, 0) + 1 + cured
        if (body.nonlethal <= enough).all():
            return share
        self.forgot = self.forgot or self._cure > 0
        return Bodies.of(replace(body, nonlethal=np.minimum(body.nonlethal, enough)), share.p)

    def _is_over(self, state: State) -> bool:
        return self._is_out(state[0].target)

    def _is_out(self, status: Status) -> bool:
        return status.dead if self.is_fed else outlook.is_out(self.foe.sheet, status)


def _by_drain(changes: Bodies, branch: Branch) -> list[tuple[Bodies, Harm]]:
    """A sum of bodies forgets what the last hit drained, so each drain goes apart if the branch asks about that."""
    if not any(isinstance(asked.question, Fact) and asked.question.is_of_amounts for asked in branch.wounds):
        return [(changes, NO_HARM)]
    drains = changes.body.drained
    return [(changes.where(drains == drain), Harm(drain=drain)) for drain in np.unique(drains).tolist()]
