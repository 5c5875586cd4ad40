"""A token is a number that stands for a kind and a status, so that a lane can hold it."""

from typing import get_args

import numpy as np
from msgspec.structs import replace

from hitmath.errors import LimitError
from hitmath.rules.grants import heard_from, is_bound
from hitmath.rules.scene import NewsKind
from hitmath.rules.sides import Look, as_itself, as_target, look_of, only_hurts_later
from hitmath.rules.status import Lasting, Status
from hitmath.run.forecast.arrays import Array, Column, Memo, Numbered
from hitmath.run.forecast.roster import Kind, Roster

BITS = 17
TOKEN = (1 << BITS) - 1
ACTOR, TARGET = range(2)
_NEWS: tuple[NewsKind, ...] = get_args(NewsKind)
_SHORT = 3
"""A longer count of turns is kept beside the status, which would otherwise be a new one every round."""
Timer = tuple[Lasting, int]
"""An effect with one turn left, and how many it really has."""


class Tokens:
    """The two numbers past the roster's stand in for whichever of a kind is acting, and is the target."""

    def __init__(self, roster: Roster) -> None:
        self.roster, self.any_actor, self.any_victim = roster, roster.width, roster.width + 1
        self.looks = Numbered[tuple[Kind, Look]]()
        self.timers = Numbered[tuple[Timer, ...]](())
        self.counter = Numbered[str]().number
        """The number of something that can be spent."""
        self._clear()

    def _clear(self) -> None:
        roster = self.roster
        self.entries: list[tuple[Kind, Status]] = []
        self._numbers: dict[tuple[int, Status], int] = {}
        self.look = Column()
        self.acts, self.fights_on, self.fallen, self.dead = Column(bool), Column(np.int8), Column(bool), Column(bool)
        self.shields = Column(np.int8)
        """It stands in the front row."""
        self.covered = Column(bool)
        """Nobody else can reach it."""
        self.stone = Column(bool)
        self.holder = Column()
        """Whom it is inside, or 0."""
        self.footing, self._footings = Column(np.int8), Numbered[object]()
        """It is the same for two tokens of a kind that count alike for their side."""
        self.bound, self.any_bound = Column(bool), False
        """There may be some that it cannot aim at."""
        self.lulled, self.any_lulled = Column(bool), False
        self.skipping = Column(bool)
        """It is not making the line that its action has come to."""
        self.names = Column(bool, (roster.width + 2,))
        """The combatants that its effects name."""
        self.links = Column()
        """A number for whom they name and whose turns they count. It is 0 for nobody."""
        self._links = Numbered[object]((frozenset(), frozenset()))
        self.is_raw = Column(bool)
        """Whether it must be settled before a lane can hold it."""
        self.settled = Memo(self._settle)
        """For a raw token with its actor and target: the token that it becomes, and above it a place in `timers`."""
        self.any_linked = False
        self.waits: dict[NewsKind, Column] = {}
        """For each kind of news that any effect has waited for, from whom."""
        self.bare = Column(), Column()
        """The same without what no attack is any different for: as the attacker, and as the target."""
        self.hidden = Column(bool, (roster.width + 2,))
        """The combatants that are named by the effects which those two are without."""
        self.any_bare = False
        self.whole = Memo(self._whole)
        """For a role, a token, and what became of its bare one: that, with all that it was without."""

    def start_anew(self, held: Array) -> Array:
        """Forget all but these, and return their new numbers."""
        entries, numbers = self.entries, np.zeros(len(self.entries), np.int64)
        self._clear()
        for token in np.bincount(held).nonzero()[0].tolist():
            numbers[token] = self.of(*entries[token])
        return numbers[held]

    def are_lost(self, tokens: Array) -> Array:
        """Whether each is out for the rest of a day."""
        lost: Array = self.dead.array[tokens] | self.stone.array[tokens]
        return lost

    def of(self, kind: Kind, status: Status) -> int:
        if (token := self._numbers.get((kind.number, status))) is None:
            token = self._numbers[kind.number, status] = self._add(kind, status)
        return token

    def _add(self, kind: Kind, status: Status) -> int:
        token, look = len(self.entries), look_of(kind.sheet, status)
        if token >> BITS:
            raise LimitError("These combatants can stand in too many ways. Ask for fewer fights, or use fewer effects.")
        self.entries.append((kind, status))
        named = _named_in(status)
        self.look.append(self.looks.number((kind, look)))
        self.acts.append(look.acts)
        self.fights_on.append(look.fights_on)
        self.fallen.append(look.fallen)
        self.dead.append(look.dead)
        self.covered.append(look.has_total_cover)
        self.stone.append(look.is_stone)
        self.holder.append(next((one.by or 0 for one in status.effects if one.is_inside), 0))
        self.shields.append(kind.in_front and not (look.fallen or look.has_total_cover))
        self.footing.append(self._footings.number((look.fights_on, look.fallen, look.dead, look.has_total_cover)))
        self.bound.append(bound := is_bound(self.roster.rules, look.states))
        self.any_bound |= bound
        self.lulled.append(look.lulled)
        self.any_lulled |= look.lulled
        self.skipping.append(bool(status.progress and status.progress.skipping))
        self.names.reserve(1)
        self._add_waits(token, status)
        if named:
            self.names.array[token, list(named)] = self.any_linked = True
        links = frozenset(named), frozenset([one.clock for one in status.effects if one.clock is not None])
        self.links.append(self._links.number(links))
        self.is_raw.append(max(named, default=0) >= self.any_actor or any(map(_is_long, status.effects)))
        self._add_bare(token, kind, status)
        return token

    def _add_bare(self, token: int, kind: Kind, status: Status) -> None:
        unseen = self._unseen(status)
        self.hidden.reserve(1)
        for who in _named_in(Status(effects=unseen)):
            self.hidden.array[token, who] = True
        for column in self.bare:
            column.append(token)
        seen = replace(status, effects=tuple([one for one in status.effects if one not in unseen]))
        for column, bare in zip(self.bare, (seen, as_target(seen)), strict=True):
            if bare != status:
                number, self.any_bare = self.of(kind, bare), True
                column.array[token] = number

    def _unseen(self, status: Status) -> tuple[Lasting, ...]:
        if self.roster.any_dispels:
            return ()
        rules, asked = self.roster.rules, self.roster.asked_about
        unasked = [one for one in status.effects if one.name not in asked and one.name not in rules.conditions]
        return tuple([one for one in unasked if _only_names_its_source(one) or only_hurts_later(rules, one)])

    def _whole(self, key: int) -> int:
        (kind, status), before = self.entries[key & TOKEN], self.entries[key >> BITS & TOKEN][1]
        if key >> 2 * BITS == TARGET:
            status = as_itself(kind.sheet, status, before)
        if not status.dead and (unseen := self._unseen(before)):
            status = replace(status, effects=tuple(sorted([*status.effects, *unseen], key=repr)))
        return self.of(kind, status)

    def _add_waits(self, token: int, status: Status) -> None:
        for kind in _NEWS:
            whose = [who for one in status.effects for who in heard_from(self.roster.rules, one, kind)]
            if whose and kind not in self.waits:
                self.waits[kind] = Column(bool, self.names.array.shape[1:])
            if column := self.waits.get(kind):
                column.reserve(token + 1 - column.size)
                if whose:
                    column.array[token, whose] = True

    def _settle(self, key: int) -> int:
        """With the real combatants in place of the stand-ins, and its long effects no longer counted."""
        (kind, status), actor, victim = self.entries[key >> 16], (key >> 8) & 255, key & 255
        status = renumbered(status, {self.any_actor: actor, self.any_victim: victim})
        timers = tuple([(replace(one, turns=1), one.turns or 0) for one in status.effects if _is_long(one)])
        effects = {_untimed(one) if _is_long(one) else one for one in status.effects}
        token = self.of(kind, replace(status, effects=tuple(sorted(effects, key=repr))))
        return self.timers.number(timers) << BITS | token

    def running_out(self, token: int, effect: Lasting) -> int:
        """With a long effect counted again, if it is still there."""
        kind, status = self.entries[token]
        effects = [effect if one == _untimed(effect) else one for one in status.effects]
        return self.of(kind, replace(status, effects=tuple(sorted(effects, key=repr))))


def renumbered(status: Status, numbers: dict[int, int]) -> Status:
    def new(who: int | None) -> int | None:
        return None if who is None else numbers.get(who, who)

    effects = [replace(one, by=new(one.by), clock=new(one.clock)) for one in status.effects]
    if progress := status.progress:
        hits, earlier = ([numbers.get(who, who) for who in some] for some in (progress.hits, progress.earlier_hits))
        progress = replace(progress, hits=tuple(sorted(hits)), earlier_hits=tuple(sorted(earlier)))
    return replace(status, effects=tuple(sorted(effects, key=repr)), progress=progress)


def _named_in(status: Status) -> set[int]:
    named = {who for one in status.effects for who in (one.by, one.clock) if who is not None}
    return named.union(status.progress.hits, status.progress.earlier_hits) if status.progress else named


def _only_names_its_source(effect: Lasting) -> bool:
    return effect.by is not None and effect == Lasting(effect.name, by=effect.by)


def _is_long(effect: Lasting) -> bool:
    return (effect.turns or 0) > _SHORT


def _untimed(effect: Lasting) -> Lasting:
    return replace(effect, turns=None, clock=None)
