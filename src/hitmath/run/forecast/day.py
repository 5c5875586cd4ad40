"""Plays a day of one encounter or more so many times, in batches of lanes."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import TypeAlias

import numpy as np
from msgspec import Struct

from hitmath.rules.rests import COMES_BACK
from hitmath.rules.status import Rest
from hitmath.run.forecast.aims import Tactic
from hitmath.run.forecast.arrays import Array
from hitmath.run.forecast.encounter import Encounter, Survivors
from hitmath.run.forecast.figures import LOSSES, Figures, is_won, losses_of, rounds_of
from hitmath.run.forecast.forest import MOST_LEAVES
from hitmath.run.forecast.lanes import Lanes
from hitmath.run.forecast.roster import PARTY
from hitmath.run.forecast.story import Beat, Witness

Progress: TypeAlias = Callable[[int], None]
_LANES, _CELLS = 20_000, 500_000
"""The most in one batch."""


class Played(Struct, frozen=True):
    figures: list[Figures]
    """For each encounter, of the days that came to it."""
    wins: int
    """The days on which the party won every encounter."""
    losses: Array
    """How many days had each of `losses_of`."""
    typical: int
    worst: int
    best: int
    """The numbers of three of the days, from 0."""


class _Batch(Struct):
    """For each of its lanes."""

    won: Array
    losses: Array
    fortune: Array
    """How well it went for the party: the higher the better."""
    stories: list[list[Beat]]


class Schedule:
    def __init__(self, encounters: Sequence[Encounter], rests: Sequence[Rest | None], fights: int, seed: int) -> None:
        """There is one rest, or none, before each encounter but the first."""
        self.encounters, self.rests, self.fights, self.seed = encounters, rests, fights, seed
        for place, encounter in enumerate(encounters if rests else ()):
            encounter.roster.kept_for_later = {back: _share_to_come(rests, place, back) for back in ("short", "long")}
        self._size = min(_LANES, _CELLS // max(one.roster.width for one in encounters))

    def play(self, tactics: Sequence[Tactic], progress: Progress | None = None) -> Played:
        """`progress` is told how many have ended, after each round and each batch."""
        figures = [Figures(encounter.roster) for encounter in self.encounters]
        wins, losses, typical, ends = 0, np.zeros(LOSSES, np.int64), 0, list[tuple[float, int]]()
        for start in range(0, self.fights, self._size):
            batch = self._batch(start, tactics, figures, progress=progress)
            wins, losses = wins + int(batch.won.sum()), losses + batch.losses.sum(1)
            order = batch.fortune.argsort(kind="stable")
            typical = typical if start else order.item(len(order) // 2)
            ends = sorted([*ends, *[(batch.fortune.item(lane), start + lane) for lane in order[[0, -1]].tolist()]])
            del ends[1:-1]
            if progress:
                progress(start + len(order))
        return Played(figures, wins, losses, typical, ends[0][1], ends[-1][1])

    def story(self, tactics: Sequence[Tactic], number: int) -> list[list[Beat]]:
        """All that happened on one of the days, for each encounter that it came to. Its batch is played again."""
        figures = [Figures(encounter.roster) for encounter in self.encounters]
        return self._batch(number - number % self._size, tactics, figures, number % self._size).stories

    def _batch(
        self,
        start: int,
        tactics: Sequence[Tactic],
        figures: list[Figures],
        lane: int = -1,
        progress: Progress | None = None,
    ) -> _Batch:
        count, random = min(self._size, self.fights - start), np.random.default_rng([self.seed, start])
        batch = _Batch(np.zeros(count, bool), np.zeros((LOSSES, count), bool), np.zeros(count), [])
        lanes, carried = np.arange(count), None
        for encounter, own, rest in zip(self.encounters, figures, [*self.rests, None], strict=True):
            battle = encounter.battle(tactics)
            state = encounter.start(count, random, carried)
            own.begin(state, lanes)
            battle.on_round = partial(_end_round, own, start + count, progress if own is figures[-1] else None)
            with ExitStack() as stack:
                if lane in lanes:
                    batch.stories.append(stack.enter_context(Witness(battle, state, lane)).beats)
                battle.play(state, lanes, in_midst=bool(encounter.underway and encounter.underway.started))
            own.add(battle, state, lanes)
            if self.rests and sum([one.machine.forest.size for one in self.encounters]) > MOST_LEAVES:
                encounter.machine.forest.forget()
            _take_stock(batch, own, state, lanes)
            reserve = carried.reserve if carried else np.tile(state.roster.max_hp, (count, 1))
            lanes, carried = lanes[is_won(state, lanes)], Survivors(state, rest, reserve)
        batch.won[lanes] = True
        return batch


def _end_round(figures: Figures, begun: int, progress: Progress | None, state: Lanes, going: Array) -> None:
    figures.end_round(state, going)
    if progress:
        progress(begun - len(going))


def _share_to_come(rests: Sequence[Rest | None], place: int, back: str) -> float:
    """Of the encounters between two rests that bring a pool back, the share that come after this one."""
    ends = [-1, *[after for after, rest in enumerate(rests) if back in COMES_BACK[rest]], len(rests)]
    first, last = max(end for end in ends if end < place), min(end for end in ends if end >= place)
    return (last - place) / (last - first)


def _take_stock(batch: _Batch, figures: Figures, state: Lanes, lanes: Array) -> None:
    """Encounters won count most, then deaths, then hit points left, and last how long a lost fight was held."""
    batch.losses[:, lanes] |= losses_of(state, lanes)
    dead = state.tokens.are_lost(state.rows(state.token)[lanes, state.roster.sides[PARTY]])
    left = figures.party_share(state, lanes) + rounds_of(state, lanes) * 1e-6
    won = np.floor(batch.fortune[lanes] / 4) + is_won(state, lanes)
    batch.fortune[lanes] = 4 * won + 2 * (1 - dead.mean(1)) + np.minimum(left, 1.5)
