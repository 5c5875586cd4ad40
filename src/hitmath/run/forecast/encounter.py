"""Sets up one encounter in a batch of lanes: everyone's start, the order of turns, and what the party brings along."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from hitmath.rules import arrival, recovery, rests
from hitmath.rules.checks import initiative_die
from hitmath.rules.guard import Guard
from hitmath.rules.status import FRESH, Rest, Status
from hitmath.run.forecast.aims import Tactic
from hitmath.run.forecast.arrays import Array
from hitmath.run.forecast.battle import Battle
from hitmath.run.forecast.lanes import Lanes
from hitmath.run.forecast.machine import Machine
from hitmath.run.forecast.roster import PARTY, Member, Roster
from hitmath.run.forecast.worth import Appraiser


class Underway(Struct, frozen=True):
    """A fight that has begun."""

    order: tuple[int, ...]
    turn: int
    """Whose turn it is."""
    started: bool = True


class Survivors(Struct, frozen=True):
    """The party, as an earlier encounter left it."""

    state: Lanes
    rest: Rest | None
    reserve: Array
    """For each lane and member, the hit points that rests can still give back."""


class Encounter:
    def __init__(self, roster: Roster, underway: Underway | None = None) -> None:
        self.roster, self.underway, self.appraiser = roster, underway, Appraiser(roster)
        self.notes: list[tuple[str, int]] = []
        self._statuses = {who: self._status_of(who, member) for who, member in roster.members.items()}
        self.machine = Machine(roster)
        self._battles: dict[tuple[Tactic, ...], Battle] = {}

    def _status_of(self, who: int, member: Member) -> Status:
        if member.status:
            return member.status
        surprise, creature = self.roster.rules.surprise, member.creature
        if member.surprised and surprise:
            creature = replace(creature, states=(*creature.states, surprise))
        status, notes = arrival.status_of(self.roster.kinds[self.roster.kind_of[who]].sheet, creature, who)
        self.notes += [(note, who) for note in notes]
        return status

    def battle(self, tactics: Sequence[Tactic]) -> Battle:
        if tuple(tactics) not in self._battles:
            self._battles[tuple(tactics)] = Battle(self.machine, self.appraiser, tactics)
        return self._battles[tuple(tactics)]

    def start(self, count: int, random: np.random.Generator, carried: Survivors | None = None) -> Lanes:
        state = Lanes(self.machine.tokens, count, random)
        self._take_places(state)
        for who, member in self.roster.members.items():
            cells, status = np.arange(who, count * state.width, state.width), self._statuses[who]
            state.set_body(cells, arrival.body_of(self.roster.rules, member.creature, member.drained))
            for use in [use for use in status.spent if not use.recharge]:
                state.counter(use.name, use.back)[cells] = use.count
                state.watched[cells] = True
            status = replace(status, spent=tuple([use for use in status.spent if use.recharge]))
            state.seat(who, state.tokens.of(self.roster.kinds[self.roster.kind_of[who]], status))
        if carried:
            self._carry(state, carried)
        return state

    def _take_places(self, state: Lanes) -> None:
        places, members = state.rows(state.place), self.roster.members
        if self.underway:
            places[:, self.underway.order] = np.arange(len(members))
            state.time[:] = self.underway.order.index(self.underway.turn)
            return
        totals = state.random.random((state.count, len(members)))  # The fraction breaks ties.
        for column, (who, member) in enumerate(members.items()):
            guard = self.roster.kinds[self.roster.kind_of[who]].sheet.guard(self._statuses[who])
            die = initiative_die(self.roster.rules, guard, member.surprised)
            faces = state.random.integers(1, die.sides + 1, (die.count, state.count))
            totals[:, column] += (faces.max(0) if die.highest else faces.min(0)) + member.creature.initiative
        np.put_along_axis(places[:, 1:], (-totals).argsort(1), np.arange(len(members)), 1)

    def _carry(self, state: Lanes, carried: Survivors) -> None:
        before, lanes, party = carried.state, np.arange(state.count), self.roster.sides[PARTY]
        for name, (spent, back) in before.counters.items():
            kept = back not in rests.COMES_BACK[carried.rest]
            state.rows(state.counter(name, back))[:, party] = before.rows(spent)[:, party] * kept
        for who in range(party.start, party.stop):
            kind, old = self.roster.kinds[self.roster.kind_of[who]], lanes * before.width + who
            _recover(state, lanes * state.width + who, kind.sheet.guard(FRESH), rested=carried.rest is not None)
            body, carried.reserve[:, who] = rests.between_fights(
                kind.sheet, kind.creature, before.body(old), carried.reserve[:, who], carried.rest
            )
            dead = before.tokens.are_lost(before.token[old])
            state.set_body(lanes * state.width + who, replace(body, hp=body.hp * ~dead))
            rested = state.tokens.of(kind, Status(effects=self._statuses[who].effects))
            tokens = np.where(dead, state.tokens.of(kind, rests.CORPSE), rested)
            everywhere = np.full(state.count, who)
            state.put(lanes, everywhere, tokens, everywhere, everywhere)
        state.dropped[:], state.first_to_drop[:], state.newly_dead = False, 0, []


def _recover(state: Lanes, cells: Array, guard: Guard, rested: bool) -> None:
    counters = state.counters
    backs = {name: back for name, (_, back) in counters.items()}
    changes = recovery.changes(guard, lambda name: counters[name][0][cells] if name in counters else 0, rested)
    for name, counts in changes.items():
        if np.any(counts):
            state.counter(name, backs.get(name, "long"))[cells] += counts
