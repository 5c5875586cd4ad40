"""Takes many lanes down their trees at once, and answers each question on the way."""

from functools import partial
from typing import Any

import numpy as np
from msgspec import Struct

from hitmath.rules.body import NO_HARM, Harm
from hitmath.run.forecast.arrays import Array, groups_as_met
from hitmath.run.forecast.forest import Forest
from hitmath.run.forecast.lanes import Lanes
from hitmath.run.forecast.questions import Asked
from hitmath.run.forecast.trees import (
    COUNT,
    DAMAGE,
    DRAW,
    LEAF,
    QUESTION,
    ROLL,
    SPENT,
    THE_ACTOR,
    THE_TARGET,
    WHOSE,
)


class Play(Struct):
    """One rule each, for some lanes. A lane is here once at most."""

    lanes: Array
    actor: Array
    victim: Array
    luck: Array | None = None
    """For the first damage, if several targets share its roll."""

    def at(self, places: Array | slice) -> "Play":
        return Play(self.lanes[places], self.actor[places], self.victim[places])


class Walk:
    def __init__(self, forest: Forest, state: Lanes, play: Play, watched: int | None) -> None:
        self.forest, self.trees, self.state, self.play, self.watched = forest, forest.trees, state, play, watched
        self.totals: list[int] = []
        """The damage that was drawn in the lane that is watched."""
        self._drawn: Array | None = None
        """The outcome of the last damage in each lane."""

    def leaves(self, nodes: Array) -> Array:
        """Lanes wait at the dearer nodes for the others to come up, so that each sort is answered for all at once."""
        sorts = self.trees.sort.array[nodes]
        while len(nodes) and (sort := sorts.item(sorts.argmin())) != LEAF:
            places = (sorts == sort).nonzero()[0]
            asking = nodes[places]
            nodes[places] = reached = self.forest.children(asking, self._answers(sort, asking, places))
            sorts[places] = self.trees.sort.array[reached]
        return nodes

    def _answers(self, sort: int, nodes: Array, places: Array) -> Array:
        trees, state, play = self.trees, self.state, self.play
        if sort == ROLL:
            return trees.answer.array[trees.outcomes(nodes, state.random.random(len(nodes)))]
        if sort == SPENT:
            who = np.where(trees.field(WHOSE, nodes) == THE_ACTOR, play.actor[places], play.victim[places])
            spent = state.spent(trees.field(DRAW, nodes), play.lanes[places] * state.width + who)
            return np.greater_equal(spent, trees.field(COUNT, nodes))
        if sort < QUESTION:
            return trees.answer.array[self._deal(nodes, places, to_target=sort > DAMAGE)]
        answers = np.empty(len(nodes), np.int64)
        for asking, alike in groups_as_met(trees.field(WHOSE, nodes)):
            answers[alike] = self._ask(asking, nodes[alike], places[alike])
        return answers

    def _ask(self, asking: int, nodes: Array, places: Array) -> Any:
        number, of_target = divmod(asking, 2)
        lanes, who = self.play.lanes[places], (self.play.victim if of_target else self.play.actor)[places]
        harm, details = partial(self._harm, places), partial(self.trees.field, DRAW, nodes)
        return self.trees.questions[number].answers(
            Asked(self.state, lanes, who, lanes * self.state.width + who, harm, details)
        )

    def _harm(self, places: Array) -> Harm:
        return NO_HARM if self._drawn is None else self.trees.harm_in(self._drawn[places])

    def _deal(self, nodes: Array, places: Array, to_target: bool) -> Array:
        """Draw the damage, and return its outcomes."""
        trees, state, play = self.trees, self.state, self.play
        luck = state.random.random(len(nodes))
        if play.luck is not None:
            shared, play.luck[places] = play.luck[places], -1
            if len(some := ((shared >= 0) & (trees.field(WHOSE, nodes) == THE_ACTOR)).nonzero()[0]):
                luck[some] = trees.shared_luck(nodes[some], shared[some])
        if self._drawn is None:
            self._drawn = np.zeros(len(play.lanes), np.int64)
        self._drawn[places] = outcomes = trees.outcomes(nodes, luck)
        totals, actor, victim = trees.harm[0].array[outcomes], play.actor[places], play.victim[places]
        if self.watched is not None:
            self.totals += totals[places == self.watched].tolist()
        dealer, totals = trees.field(WHOSE, nodes), totals.astype(float)
        np.copyto(dealer, actor, where=dealer == THE_ACTOR)
        np.copyto(dealer, victim, where=dealer == THE_TARGET)
        state.taken += np.bincount(victim if to_target else actor, totals, state.width)
        state.dealt += np.bincount(dealer, totals, state.width)
        return outcomes
