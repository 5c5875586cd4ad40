"""Adds up what came of an encounter, batch by batch."""

from collections import Counter

import numpy as np

from hitmath.run.forecast.arrays import Array
from hitmath.run.forecast.battle import ROUNDS, Battle
from hitmath.run.forecast.lanes import Lanes
from hitmath.run.forecast.roster import FOES, PARTY, Roster

LOSSES = 3
_BINS = 101
"""The party's hit points are counted in hundredths of their maximum."""


class Figures:
    """Sums over the fights. An array has a place for each combatant, by its number."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self.fights = self.wins = self.draws = self.rounds = 0
        self.losses = np.zeros(LOSSES, np.int64)
        """How many fights had each of `losses_of`."""
        self.drops, self.dies, self.stone, self.first, self.hp, self.dealt, self.taken = np.zeros((7, roster.width))
        self.spent: dict[str, Array] = {}
        self.did: list[Counter[str]] = [Counter() for _ in range(roster.width)]
        self.party_hp = np.zeros((ROUNDS + 1, _BINS), np.int64)
        """For the end of each round, how many fights had the party at each share of its hit points."""
        self.lengths = np.zeros(ROUNDS + 1, np.int64)
        self.notes: dict[tuple[str, int], None] = {}
        """Each with the number of the kind that it is about."""
        self._batch, self._counted = np.zeros(0, np.int64), 0

    def begin(self, state: Lanes, lanes: Array) -> None:
        self._batch, self._counted = lanes, 0
        self.end_round(state, lanes)

    def end_round(self, state: Lanes, going: Array) -> None:
        """A fight that has ended stays as it ended."""
        self.party_hp[self._counted] += self._shares(state)
        self._counted += 1

    def _shares(self, state: Lanes) -> Array:
        share = np.rint(self.party_share(state, self._batch) * (_BINS - 1)).astype(np.int64)
        return np.bincount(np.minimum(share, _BINS - 1), minlength=_BINS)

    def party_share(self, state: Lanes, lanes: Array) -> Array:
        party = self.roster.sides[PARTY]
        share: Array = np.maximum(state.hp[state.side(lanes, PARTY)], 0).sum(0) / self.roster.max_hp[party].sum()
        return share

    def add(self, battle: Battle, state: Lanes, lanes: Array) -> None:
        self.party_hp[self._counted :] += self._shares(state)
        lengths, tokens = rounds_of(state, lanes), state.rows(state.token)[lanes]
        dropped, dead = state.rows(state.dropped)[lanes], state.tokens.dead.array[tokens]
        self.fights += len(lanes)
        self.wins += int(is_won(state, lanes).sum())
        self.draws += int((state.fighting[:, lanes] > 0).all(0).sum())
        self.rounds += int(lengths.sum())
        self.lengths += np.bincount(lengths, minlength=ROUNDS + 1)
        self.losses += losses_of(state, lanes).sum(1)
        self.drops += dropped.sum(0)
        self.dies += (dead & dropped).sum(0)
        self.stone += state.tokens.stone.array[tokens].sum(0)
        self.first += np.bincount(state.first_to_drop[lanes], minlength=state.width)
        self.hp += (np.maximum(state.rows(state.hp)[lanes], 0) * ~dead).sum(0)
        self.dealt += state.dealt
        self.taken += state.taken
        for name, (spent, back) in state.counters.items():
            if back != "turn":
                self.spent[name] = self.spent.get(name, 0) + state.rows(spent)[lanes].sum(0)
        self._add_choices(battle)
        self.notes |= battle.machine.forest.take_notes()

    def _add_choices(self, battle: Battle) -> None:
        for plan, who in zip(*battle.taken.array.nonzero(), strict=True):
            for option in battle.plans.options[plan]:
                self.did[who][option.name] += battle.taken.array.item(plan, who)
        battle.taken.array[:] = 0


def losses_of(state: Lanes, lanes: Array) -> Array:
    """A row each for whether anyone of the party has dropped, has died in this fight, and is now stone."""
    party = state.roster.sides[PARTY]
    dropped, tokens = state.rows(state.dropped)[lanes, party], state.rows(state.token)[lanes, party]
    losses: Array = np.any([dropped, state.tokens.dead.array[tokens] & dropped, state.tokens.stone.array[tokens]], 2)
    return losses


def is_won(state: Lanes, lanes: Array) -> Array:
    """If both sides end at once, the party has lost."""
    won: Array = (state.fighting[PARTY, lanes] > 0) & (state.fighting[FOES, lanes] == 0)
    return won


def rounds_of(state: Lanes, lanes: Array) -> Array:
    rounds: Array = np.minimum(state.time[lanes] // (state.width - 1) + 1, ROUNDS)
    return rounds
