"""The little that a combatant looks at when it chooses what to do."""

from typing import Any

import numpy as np

from hitmath.run.forecast.aims import OUT, STEP, Aims, numbered
from hitmath.run.forecast.questions import Asked, Question

COUNTS = (1, 2, 3, 4, 6, 9, 16)
_PLACES = np.searchsorted(COUNTS[1:], range(COUNTS[-1] + 1), "right")
WELL, HURT, DOWN = NEEDS = range(3)


class Count(Question, frozen=True):
    """How many of a side fight on, as the place of the last of `COUNTS` that they come to.

    Those whom a blow would only rouse are left out, so that they are no reason to use an area.
    """

    side: int

    def answers(self, asked: Asked) -> Any:
        state, counts = asked.state, asked.state.fighting[self.side][asked.lanes]
        if state.tokens.any_lulled:
            counts = counts - state.tokens.lulled.array[state.token[state.side(asked.lanes, self.side)]].sum(0)
        return _PLACES.take(counts, mode="clip")


class Open(Question, frozen=True):
    """The same of those that a line could be aimed at. Its detail is the aim."""

    aims: Aims
    side: int

    def answers(self, asked: Asked) -> Any:
        state, cells = asked.state, asked.state.side(asked.lanes, self.side)
        delays = self.aims.delays(state, asked.lanes, asked.who, asked.details(), self.side, cells)
        return _PLACES.take((delays < 0).sum(0), mode="clip")


class Lead(Question, frozen=True):
    """The kind of the foe that is next in line: twice its number, and 1 more if it is down and may rise."""

    side: int
    by_chance: bool

    def answers(self, asked: Asked) -> Any:
        state, cells = asked.state, asked.state.side(asked.lanes, self.side)
        scores = state.random.integers(STEP // 2, size=cells.shape) if self.by_chance else state.hp[cells]
        fallen = state.tokens.fallen.array
        delays = np.where(state.tokens.fights_on.array, -STEP * fallen, OUT)
        who = numbered(scores + delays[state.token[cells]], state.roster.numbers[self.side]).min(0) & 255
        return 2 * state.roster.kind_of[who] + fallen[state.token[asked.lanes * state.width + who]]


class Need(Question, frozen=True):
    """How badly anyone of a side needs hit points. With no side, the one who asks."""

    side: int | None
    temporary: bool
    """It is about temporary ones, which do nothing for the fallen or for those who have some."""

    def answers(self, asked: Asked) -> Any:
        state, cells, who = asked.state, asked.cells[None], asked.who
        if self.side is not None:
            cells, who = state.side(asked.lanes, self.side), state.roster.numbers[self.side]
        tokens, body = state.token[cells], state.body(cells)
        alive, fallen = ~state.tokens.dead.array[tokens], state.tokens.fallen.array[tokens]
        covered = state.tokens.covered.array
        alive &= ~(covered[tokens] | covered[state.token[asked.cells]]) | (who == asked.who)
        hurt = alive & (2 * (body.hp - body.nonlethal) <= state.roster.max_hp[who] - body.drained)
        if self.temporary:
            return (hurt & ~fallen & (body.temp_hp == 0) & (body.drained >= 0)).any(0)
        return np.where((alive & fallen).any(0), DOWN, hurt.any(0))


class Round(Question, frozen=True):
    """How many rounds have gone by, up to a limit."""

    most: int

    def answers(self, asked: Asked) -> Any:
        state = asked.state
        return np.minimum(state.time[asked.lanes] // (state.width - 1), self.most)
