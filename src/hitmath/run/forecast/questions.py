"""The rules' questions, answered in many lanes at once: each gives the place of its answer in a list."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct

from hitmath.rules.body import Change, Harm, stands
from hitmath.rules.dying import WAYS
from hitmath.rules.scene import Fact, Roll
from hitmath.run.exact.chances import chance_of
from hitmath.run.forecast.arrays import Array
from hitmath.run.forecast.lanes import Lanes
from hitmath.run.forecast.roster import Kind


class Asked(Struct):
    """Where a question is asked, and of whom."""

    state: Lanes
    lanes: Array
    who: Array
    cells: Array
    harm: Callable[[], Harm]
    details: Callable[[], Array]
    """A number that was asked with it, in which the lanes may differ."""


class Question(Struct, frozen=True):
    def answers(self, asked: Asked) -> Any:
        raise NotImplementedError


class Holds(Question, frozen=True):
    kind: Kind | None
    """None if the fact is of amounts alone."""
    fact: Fact

    def answers(self, asked: Asked) -> Any:
        creature = self.kind.creature if self.kind else asked.state.roster.as_one(asked.who)
        return self.fact.holds(creature, asked.harm(), asked.state.body(asked.cells))


class HoldsAnother(Question, frozen=True):
    """Whether anyone else who has not dropped has an effect that it concentrates on."""

    def answers(self, asked: Asked) -> Any:
        state, tokens = asked.state, asked.state.rows(asked.state.token)[asked.lanes]
        if not (waits := state.tokens.waits.get("stops concentrating")):
            return np.zeros(len(tokens), bool)
        held = waits.array[tokens, asked.who[:, None]]
        held[np.arange(len(held)), asked.who] = False
        return (held & ~state.tokens.fallen.array[tokens]).any(1)


class HasInside(Question, frozen=True):
    """Whether it has swallowed or engulfed at least so many."""

    count: int

    def answers(self, asked: Asked) -> Any:
        holders = asked.state.tokens.holder.array[asked.state.rows(asked.state.token)[asked.lanes]]
        return (holders == asked.who[:, None]).sum(1) >= self.count


class Total(Question, frozen=True):
    """The damage of the hit that is landing, less the least that it could be."""

    least: int

    def answers(self, asked: Asked) -> Any:
        return asked.harm().total - self.least


class AddsUp(Question, frozen=True):
    """It counts the damage of the hit that is landing, and has one answer."""

    name: str

    def answers(self, asked: Asked) -> Any:
        asked.state.counter(self.name, "turn")[asked.cells] += asked.harm().total
        asked.state.watched[asked.cells] = True
        return 0


class Applies(Question, frozen=True):
    """It makes the change, and gives the depth that it leaves."""

    change: Change
    is_open: bool
    """False if it can leave only one depth, which is then the one answer."""

    def answers(self, asked: Asked) -> Any:
        state, roster = asked.state, asked.state.roster
        body = self.change.apply(roster.as_one(asked.who), state.body(asked.cells), asked.harm())
        state.set_body(asked.cells, body)
        if not self.is_open:
            return 0
        depths, is_hurt = np.zeros(len(asked.cells), np.int64), np.empty(len(asked.cells), bool)
        if len(hurt := np.logical_not(stands(body), out=is_hurt).nonzero()[0]):
            depths[hurt] = WAYS[roster.rules.dying].depth(roster.as_one(asked.who[hurt]), state.body(asked.cells[hurt]))
        return depths


class Rolls(Question, frozen=True):
    """A roll whose chances depend on the damage, or on hit points."""

    kind: Kind
    roll: Roll

    def answers(self, asked: Asked) -> Any:
        body, harm = asked.state.body(asked.cells), asked.harm()
        luck, place = asked.state.random.random(len(asked.cells)), 0
        for result in self.roll.possible()[:-1]:
            luck = luck - chance_of(self.roll, result, self.kind.creature, harm, body)
            place = place + (luck >= 0)
        return place
