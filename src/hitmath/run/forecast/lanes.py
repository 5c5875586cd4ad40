"""The state of many fights. A cell is one combatant in one lane, and every array is a flat list of cells."""

import numpy as np
from msgspec.structs import astuple

from hitmath.rules.body import Body
from hitmath.rules.status import Lasting
from hitmath.run.forecast.arrays import Array, groups
from hitmath.run.forecast.errands import Errands
from hitmath.run.forecast.tokens import BITS, TOKEN, Tokens

_NEVER = np.iinfo(np.int16).max
"""Later than any turn of the longest fight."""
_COUNTERS = 16
"""Rows that nothing is written to take no memory."""
_FEW = 12
"""NumPy is slow over runs of memory that are shorter than this, so a small side is laid out along the lanes."""


class Lanes:
    def __init__(self, tokens: Tokens, count: int, random: np.random.Generator) -> None:
        self.tokens, self.roster, self.count, self.random = tokens, tokens.roster, count, random
        self.width = width = self.roster.width
        self.token, self.look = np.zeros(count * width, np.int64), np.zeros(count * width, np.int64)
        self.bodies: list[Array | None] = [np.zeros(count * width, np.int64), None, None, None, None]
        """A column for each field of a body, once any cell has had some of it."""
        self._spent = np.zeros((1, count * width), np.int32)
        """A row for each counter. The last is all 0, for those that nobody has spent."""
        self._backs: dict[str, str] = {}
        self.watched, self.named = np.zeros(count * width, bool), np.zeros(count * width, bool)
        """Whether its turns can matter to more than its own status, and whether any effect has named it."""
        self.fighting, self.shielding = np.zeros((2, 2, count), np.int16)
        """How many of each side fight on, and how many stand in its front row."""
        self._on = np.zeros(count, bool)
        self.dropped, self.first_to_drop = np.zeros(count * width, bool), np.zeros(count, np.int64)
        self.newly_dead: list[Array] = []
        self.errands = Errands(count)
        self.notes_deaths = False
        """Whether anyone acts as it dies, so that `newly_dead` is of use."""
        self.time = np.zeros(count, np.int64)
        """The turns gone by, the dead's too."""
        self.place = np.zeros(count * width, np.int16)
        """In the order of turns."""
        self._timers: dict[Lasting, Array] = {}
        self._soonest = np.full(count, _NEVER)
        self.dealt, self.taken = np.zeros(width), np.zeros(width)

    @property
    def hp(self) -> Array:
        assert self.bodies[0] is not None
        return self.bodies[0]

    def rows(self, cells: Array) -> Array:
        """The same array, with a row for each lane."""
        return cells.reshape(self.count, self.width)

    def side(self, lanes: Array, side: int) -> Array:
        """The cells of a side: a row for each of it, and a column for each lane."""
        who = self.roster.numbers[side]
        cells: Array = np.add(lanes * self.width, who, order="F" if len(who) > _FEW else "C")
        return cells

    def is_on(self, lanes: Array) -> Array:
        return self._on[lanes]

    def body(self, cells: Array) -> Body:
        return Body(*[0 if column is None else column[cells] for column in self.bodies])

    def set_body(self, cells: Array, body: Body) -> None:
        for field, values in enumerate(astuple(body)):
            column = self.bodies[field]
            if column is None and (values if isinstance(values, int) else np.count_nonzero(values)):
                column = self.bodies[field] = np.zeros(len(self.token), np.int64)
            if column is not None:
                column[cells] = values

    def counter(self, name: str, back: str) -> Array:
        """How much of it each cell has spent. `back` is what brings it back."""
        number, self._backs[name] = self.tokens.counter(name), back
        if number + 1 >= len(self._spent):
            used, self._spent = self._spent[:-1], np.zeros((2 * number + _COUNTERS, len(self.token)), np.int32)
            self._spent[: len(used)] = used
        spent: Array = self._spent[number]
        return spent

    @property
    def counters(self) -> dict[str, tuple[Array, str]]:
        return {name: (self.counter(name, back), back) for name, back in self._backs.items()}

    def spent(self, counters: Array, cells: Array) -> Array:
        spent: Array = self._spent.take(np.minimum(counters, len(self._spent) - 1) * len(self.token) + cells)
        return spent

    def regain(self, cells: Array, backs: tuple[str, ...]) -> None:
        for name, back in self._backs.items():
            if back in backs:
                self.counter(name, back)[cells] = 0

    def seat(self, who: int, token: int) -> None:
        """The same status in every lane."""
        lanes, everywhere = np.arange(self.count), np.full(self.count, who)
        tokens = self._settle(lanes, everywhere, np.full(self.count, token), everywhere, everywhere)
        self._write(lanes * self.width + who, tokens)
        self._note_links(lanes, tokens)
        self.fighting[self.roster.side_of[who]] += self.tokens.fights_on.array[token]
        self.shielding[self.roster.side_of[who]] += self.tokens.shields.array[token]
        self._on[:] = self.fighting.all(0)
        if self.tokens.fallen.array[token] and not self.tokens.dead.array[token]:
            self.drop(lanes, everywhere)

    def put(self, lanes: Array, who: Array, tokens: Array, actor: Array, victim: Array) -> None:
        """Give each a new status. `actor` and `victim` are those whom its stand-ins mean."""
        table, cells = self.tokens, lanes * self.width + who
        old = self.token[cells]
        if table.any_linked:
            tokens = self._settle(lanes, who, tokens, actor, victim)
            links = table.links.array[tokens]
            if len(anew := ((links != table.links.array[old]) & (links > 0)).nonzero()[0]):
                self._note_links(lanes[anew], tokens[anew])
        self._write(cells, tokens)
        if len(moved := (table.footing.array[tokens] != table.footing.array[old]).nonzero()[0]):
            lanes, who, old, tokens = lanes[moved], who[moved], old[moved], tokens[moved]
            sides = self.roster.side_of[who] * self.count + lanes
            for counts, each in ((self.fighting, table.fights_on.array), (self.shielding, table.shields.array)):
                counts.ravel()[sides] += each[tokens] - each[old]
            self._on[lanes] = np.logical_and(self.fighting[0][lanes], self.fighting[1][lanes])
            down = table.fallen.array[tokens] | table.fallen.array[old]
            self.drop(lanes[down], who[down])
            if self.notes_deaths:
                self.newly_dead.append(cells[moved][table.dead.array[tokens] & ~table.dead.array[old]])

    def drop(self, lanes: Array, who: Array) -> None:
        self.dropped[lanes * self.width + who] = True
        first = (self.first_to_drop[lanes] == 0) & (who < self.roster.sides[0].stop)
        self.first_to_drop[lanes[first]] = who[first]

    def _write(self, cells: Array, tokens: Array) -> None:
        self.token[cells], self.look[cells] = tokens, self.tokens.look.array[tokens]

    def _note_links(self, lanes: Array, tokens: Array) -> None:
        names = self.tokens.names.array
        places, who = np.divmod(names.take(tokens, 0).ravel().nonzero()[0], names.shape[1])
        named = lanes[places] * self.width + who
        self.named[named] = True
        if clocks := self.tokens.waits.get("turn starts"):
            self.watched[named[clocks.array[tokens[places], who]]] = True

    def _settle(self, lanes: Array, who: Array, tokens: Array, actor: Array, victim: Array) -> Array:
        if not len(raw := self.tokens.is_raw.array[tokens].nonzero()[0]):
            return tokens
        tokens, settled = tokens.copy(), self.tokens.settled((tokens[raw] << 16) | (actor[raw] << 8) | victim[raw])
        tokens[raw] = settled & TOKEN
        for number, alike in groups(settled >> BITS, but=0):
            for effect, turns in self.tokens.timers[number]:
                self._set_timer(lanes[raw[alike]], who[raw[alike]], effect, turns)
        return tokens

    def _set_timer(self, lanes: Array, who: Array, effect: Lasting, turns: int) -> None:
        """It is due as the last of so many turns of its clock starts."""
        if effect not in self._timers:
            self._timers[effect] = np.full(len(self.token), _NEVER, np.int16)
        turns_a_round, now = self.width - 1, self.time[lanes]
        wait = (self.place[lanes * self.width + (effect.clock or 0)] - now - 1) % turns_a_round + 1
        due = np.minimum(now + wait + (turns - 1) * turns_a_round, _NEVER)
        self._timers[effect][lanes * self.width + who] = due
        self._soonest[lanes] = np.minimum(self._soonest[lanes], due)

    def check_timers(self, lanes: Array) -> None:
        """Count again the long effects that end with the turn that is about to start."""
        if not self._timers or not len(lanes := lanes[self._soonest[lanes] <= self.time[lanes]]):
            return
        self._soonest[lanes] = _NEVER
        for effect, timers in list(self._timers.items()):
            places, who = (self.rows(timers)[lanes] <= self.time[lanes, None]).nonzero()
            cells = lanes[places] * self.width + who
            timers[cells] = _NEVER
            self._soonest[lanes] = np.minimum(self._soonest[lanes], self.rows(timers)[lanes].min(1))
            for token, alike in groups(self.token[cells]) if len(cells) else ():
                counted = np.full(len(cells[alike]), self.tokens.running_out(token, effect))
                self._write(cells[alike], counted)
                self._note_links(cells[alike] // self.width, counted)
