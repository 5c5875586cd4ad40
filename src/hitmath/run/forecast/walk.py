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
from hitmath.run.forecast.trees import DAMAGE, LEAF, QUESTION, ROLL, SPENT, THE_ACTOR, THE_TARGET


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
        start = play.lanes * state.width
        own = start + play.actor
        self.cells = own, own if play.victim is play.actor else start + play.victim
        """Of the actors, and of their targets."""
        self.totals: list[int] = []
        """The damage that was drawn in the lane that is watched."""
        self._drawn: Array | None = None
        """The outcome of the last damage in each lane."""

    def leaves(self, nodes: Array) -> Array:
        """Lanes wait at the dearer nodes for the others to come up, so that each sort is answered for all at once."""
        sorts = self.trees.nodes.sort[nodes]
        while len(nodes) and (sort := sorts.item(sorts.argmin())) != LEAF:
            places = (sorts == sort).nonzero()[0]
            asking = nodes[places]
            nodes[places] = reached = self.forest.children(asking, self._answers(sort, asking, places))
            sorts[places] = self.trees.nodes.sort[reached]
        return nodes

    def _answers(self, sort: int, nodes: Array, places: Array) -> Array:
        trees, state, table = self.trees, self.state, self.trees.nodes
        if sort == ROLL:
            return trees.answer.array[trees.outcomes(nodes, state.random.random(len(nodes)))]
        if sort == SPENT:
            own, other = self.cells
            cells = own[places]
            if other is not own:
                np.putmask(cells, table.whose[nodes] == THE_TARGET, other[places])
            return np.greater_equal(state.spent(table.draw[nodes], cells), table.count[nodes])
        if sort < QUESTION:
            return trees.answer.array[self._deal(nodes, places, to_target=sort > DAMAGE)]
        answers = np.empty(len(nodes), np.int64)
        for asking, alike in groups_as_met(table.whose[nodes]):
            answers[alike] = self._ask(asking, nodes, alike, places[alike])
        return answers

    def _ask(self, asking: int, nodes: Array, alike: Array | slice, places: Array) -> Any:
        number, of_target = divmod(asking, 2)
        lanes, who = self.play.lanes[places], (self.play.victim if of_target else self.play.actor)[places]
        cells, harm = self.cells[of_target][places], partial(self._harm, places)
        asked = Asked(self.state, lanes, who, cells, harm, lambda: self.trees.nodes.draw[nodes[alike]])
        return self.trees.questions[number].answers(asked)

    def _harm(self, places: Array) -> Harm:
        return NO_HARM if self._drawn is None else self.trees.harm_in(self._drawn[places])

    def _deal(self, nodes: Array, places: Array, to_target: bool) -> Array:
        """Draw the damage, and return its outcomes."""
        trees, state, play = self.trees, self.state, self.play
        luck, dealer = state.random.random(len(nodes)), trees.nodes.whose[nodes]
        by_actor = dealer == THE_ACTOR
        if play.luck is not None:
            shared, play.luck[places] = play.luck[places], -1
            if len(some := ((shared >= 0) & by_actor).nonzero()[0]):
                luck[some] = trees.shared_luck(nodes[some], shared[some])
        if self._drawn is None:
            self._drawn = np.zeros(len(play.lanes), np.int64)
        self._drawn[places] = outcomes = trees.outcomes(nodes, luck)
        totals, actor, victim = trees.harm[0].array[outcomes], play.actor[places], play.victim[places]
        if self.watched is not None:
            self.totals += totals[places == self.watched].tolist()
        totals = totals.astype(float)
        np.putmask(dealer, by_actor, actor)
        np.putmask(dealer, dealer == THE_TARGET, victim)
        state.taken += np.bincount(victim if to_target else actor, totals, state.width)
        state.dealt += np.bincount(dealer, totals, state.width)
        return outcomes
