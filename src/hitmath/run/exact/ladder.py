"""Wounds as a `Dist` over minus the target's hit points, so that damage adds on, for as long as those say it all."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from msgspec import Struct

from hitmath.model.creature import Creature
from hitmath.rules import arrival
from hitmath.rules.body import NO_HARM, Body, Change, Hurt
from hitmath.rules.dying import WAYS
from hitmath.rules.editions import Ruleset
from hitmath.rules.status import Depth
from hitmath.run.branches import Answer
from hitmath.run.exact.chances import chance_of
from hitmath.run.exact.distribution import CALL, NEVER, Dist, Floats, Ints, Work, tally
from hitmath.run.exact.matchup import Branch, State

Known: TypeAlias = dict[object, tuple[Any, Floats]]
"""What answers do to ranges of values, which no attack has a part in. The creatures must outlive it."""
_BLOCK = 64
"""Ranges are rounded out to this, so that they come again."""
_FAR = 1 << 60
_NO_RANGE = 1, 0
_SMALL = 500


class Rung(Struct, frozen=True, gc=False):
    """A branch, with the values that its damage must end at and the answers that come after that."""

    branch: Branch
    first: int
    last: int
    asked: tuple[Answer, ...]
    ends_it: bool
    """Whether the fight is then over."""


class Falls(Struct, frozen=True, gc=False):
    """The branches of a step, laid out for all its later uses."""

    others: list[Rung]
    stays: Sequence[tuple[State, Dist]] = ()
    """Those that only leave the target up, each with its damage."""
    ends: Sequence[tuple[State, int] | None] = ()
    """Of those that fell it and leave it at one value. None stands for all after which the fight is over."""
    low: int = 0
    chances: Floats = NEVER.p
    """A row for each value from `low` up, with the chance of each end."""

    def of(self, dist: Dist, work: Work) -> tuple[list[tuple[State, Any]], float]:
        """The shares that go on, and the chance that the fight is over. The `others` are left out."""
        work.spend(2 * CALL)
        shares, over, start = [], 0.0, dist.low - self.low
        for state, damage in self.stays:
            if (reached := work.convolve(dist, damage)).low < 0:
                shares.append((state, Dist(reached.low, reached.p[: -reached.low])))
        if not self.ends or start + len(dist.p) <= 0:
            return shares, over
        near, start = (dist.p, start) if start >= 0 else (dist.p[-start:], 0)
        masses = near.dot(self.chances[start : start + len(near)])
        for place, mass in enumerate(masses.tolist()):
            if not (end := self.ends[place]):
                over = mass
            elif mass:
                shares.append((end[0], Dist(end[1], masses[place : place + 1])))
        return shares, over


def fits_a_ladder(branch: Branch) -> bool:
    """Whether it lands on all of the target's wounds alike, and changes no more than its hit points."""
    nonlethal, _, drains = branch.more
    return not (nonlethal or drains or branch.met)


@lru_cache(maxsize=256)
def _ranges_of(rules: Ruleset, constitution: int | None) -> dict[Depth, tuple[int, int]]:
    way, creature = WAYS[rules.dying], Creature(constitution=constitution)
    dead_at = way.dead_at(creature)
    starts = sorted({0, 1, -dead_at} if dead_at > way.lowest else {0})
    ranges: dict[Depth, tuple[int, int]] = {"up": (-_FAR, -1)}
    for first, end in zip(starts, [*starts[1:], _FAR], strict=True):
        depth = arrival.depth_of(rules, creature, Body(-first))
        ranges[depth] = ranges.get(depth, (first,))[0], end - 1
    return ranges


class Ladder:
    """The depths of one target's wounds, each as a range of values."""

    def __init__(self, rules: Ruleset, creature: Creature, work: Work, known: Known) -> None:
        self.creature, self.work, self._known = creature, work, known
        self._ranges = _ranges_of(rules, creature.constitution)

    def rungs(self, branches: list[Branch], is_over: Callable[[State], bool]) -> list[Rung]:
        """Without the branches to a depth that hit points alone never give."""
        rungs = []
        for branch in branches:
            asked = branch.wounds
            if not asked or not isinstance(asked[0].question, Hurt):
                rungs.append(Rung(branch, -_FAR, _FAR, asked, is_over(branch.state)))
            elif span := self._ranges.get(asked[0].answer):
                rungs.append(Rung(branch, *span, asked[1:], is_over(branch.state)))
        return rungs

    def hurt(self, dist: Dist, rung: Rung) -> Dist:
        """The share that a branch's damage leaves at the branch's depth."""
        damage, first, last = rung.branch.damage, rung.first, rung.last
        self.work.spend(2 * CALL)
        near = dist.between(first - damage.high, last - damage.low) if first >= 0 else dist
        return self.work.convolve(near, damage).between(first, last).trimmed()

    def answered(self, share: Dist, answers: tuple[Answer, ...], absorbed: int) -> Dist:
        """The part of a share that gives these answers, with the changes among them made."""
        self.work.spend(3 * CALL + 20 * len(share.p))
        values, chances = self._ends(share.low, share.high + 1, answers, absorbed)
        p = share.p * chances
        return Dist(values, p.sum(keepdims=True)).trimmed() if isinstance(values, int) else tally(values, p)

    def _ends(self, low: int, end: int, answers: tuple[Answer, ...], absorbed: int) -> tuple[Any, Any]:
        """Where each value of a range ends, and its chance of giving these answers. One number may stand for all."""
        first, last = low - low % _BLOCK, end + -end % _BLOCK
        if (found := self._known.get(key := (id(self.creature), answers, absorbed, first, last))) is None:
            found = self._followed(np.arange(first, last), answers, absorbed)
            if end - low <= _SMALL and len(self._known) < _SMALL:
                self._known[key] = found
        part = slice(low - first, end - first)
        values, chances = found
        return values if isinstance(values, int) else values[part], chances[part]

    def _followed(self, values: Ints, answers: tuple[Answer, ...], absorbed: int) -> tuple[Any, Floats]:
        self.work.spend(len(answers) * (3 * CALL + 40 * len(values)))
        hp, chances = -values, np.ones(len(values))
        for asked in answers:
            body = Body(hp, absorbed=absorbed)
            if isinstance(asked.question, Change):
                hp = asked.question.apply(self.creature, body, NO_HARM).hp
                first, last = self._ranges.get(asked.answer, _NO_RANGE)
                chances = chances * ((hp <= -first) & (hp >= -last))
            else:
                chances = chances * chance_of(asked.question, asked.answer, self.creature, NO_HARM, body)
        return -hp, chances

    def falls(self, rungs: list[Rung], is_up: bool, highest: int) -> Falls:
        """For values up to `highest`, and below 0 only if it `is_up`. Where the fight is over, any value will do."""
        most = max([rung.branch.damage.high for rung in rungs], default=0)
        if most + highest > _SMALL:
            return Falls(rungs)
        rows: dict[tuple[State, int] | None, Floats] = {}
        others, stays = [], []
        for rung in rungs:
            branch, damage = rung.branch, rung.branch.damage
            if is_up and rung.last < 0 and not rung.asked and not rung.ends_it:
                stays.append((branch.state, damage))
                continue
            if rung.first < 0 and (is_up or rung.last > 0):
                others.append(rung)
                continue
            low, end = max(rung.first, 0), min(rung.last, highest + damage.high) + 1
            if low >= end:
                continue
            value, chances = self._ends(low, end, rung.asked, branch.more[1])
            if isinstance(value, int) or rung.ends_it:
                self.work.spend(4 * CALL + _SMALL * len(damage.p))
                reached = np.zeros(most + highest + len(damage.p))
                reached[low + most - damage.low : end + most - damage.low] = chances
                key, row = None if rung.ends_it else (branch.state, value), np.correlate(reached, damage.p)
                rows[key] = rows[key] + row if key in rows else row
            else:
                others.append(rung)
        return Falls(others, stays, list(rows), -most, np.array(list(rows.values())).T)
