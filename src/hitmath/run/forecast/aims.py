"""Whom each line is aimed at."""

from functools import cache
from typing import Any, Literal, TypeAlias

import numpy as np
from msgspec import Struct

from hitmath.model.attack import Attack, Turn
from hitmath.rules import hindrances, sides, targets
from hitmath.rules.sides import Look
from hitmath.rules.status import Status
from hitmath.run.forecast.arrays import Array, Column, Memo
from hitmath.run.forecast.lanes import Lanes
from hitmath.run.forecast.questions import Asked, Question
from hitmath.run.forecast.roster import Kind
from hitmath.run.forecast.tokens import BITS, TOKEN, Tokens
from hitmath.run.forecast.worth import Appraiser, unconditional

Tactic: TypeAlias = Literal["focus", "random"]
NEVER, LAST_RESORT, USUAL, PREFERRED = range(4)
"""How much a target appeals. Where only effects matter, the more they are worth the higher it goes."""
STEP = 1 << 24
"""One step of appeal outweighs any hit points."""
NOBODY, OUT = STEP, 256 * STEP
_NOT_KNOWN, _NEVER_STEPS = -128, 2


class Aim(Struct, frozen=True, eq=False):
    number: int
    kind: Kind
    attack: Attack
    side: int
    """Of its targets."""
    mends: bool
    """It is for whoever needs hit points most."""
    hinders: bool
    """It deals no damage, and so goes where its effects are worth most."""
    is_melee: bool

    @property
    def afflicts(self) -> bool:
        """It hinders, and is aimed at foes."""
        return self.hinders and self.side != self.kind.side


class Aims:
    def __init__(self, tokens: Tokens, appraiser: Appraiser) -> None:
        self.tokens, self.roster, self.appraiser = tokens, tokens.roster, appraiser
        self.all: list[Aim] = []
        self._known: dict[tuple[Kind, Attack], Aim] = {}
        self._alike, self._firsts = dict[Aim, Aim](), dict[object, Aim]()
        self._delays = np.full((64, 64), _NOT_KNOWN, np.int8)
        """In steps, for each look: two rows for each aim, the second for when the targets' front row stands."""
        self._most_hp, self._mends = Column(), Column(bool)
        self._any_most_hp = self._any_personal = False
        self._personal = Column(bool)
        self.forget_tokens()
        self.searches, self.search = Column(width=(3 + self.roster.width,)), cache(self._search)
        """For each: its aim, the least appeal, the number of its kinds, and each combatant's place among those."""

    def forget_tokens(self) -> None:
        self._is_closed, self._is_kept = Memo(self._is_closed_to), Memo(self._is_kept_from)

    def _unpacked(self, key: int) -> tuple[Attack, Kind, Status, int, int]:
        return self.all[key >> 16 + BITS].attack, *self.tokens.entries[key >> 16 & TOKEN], key >> 8 & 255, key & 255

    def _is_closed_to(self, key: int) -> int:
        """By the target's status."""
        attack, kind, status, actor, victim = self._unpacked(key)
        return not targets.is_open_to(kind.sheet, status, victim, attack, actor)

    def _is_kept_from(self, key: int) -> int:
        """By the actor's."""
        attack, _, status, actor, victim = self._unpacked(key)
        return bool(hindrances.why_kept_from(self.roster.rules, status, actor, attack, victim))

    def of(self, kind: Kind, attack: Attack) -> Aim:
        if (aim := self._known.get((kind, attack))) is None:
            side, mends = kind.side if attack.helps else 1 - kind.side, attack.helps and sides.restores(attack)
            hinders = not mends and not Turn((attack,)).deals_damage and not sides.marks(self.roster.rules, attack)
            is_melee = sides.is_melee(self.roster.rules, attack)
            aim = self._known[kind, attack] = Aim(len(self.all), kind, attack, side, mends, hinders, is_melee)
            self.all.append(aim)
            self._most_hp.append(attack.most_hp or NOBODY)
            self._mends.append(mends)
            self._any_most_hp |= bool(attack.most_hp)
            self._personal.append(targets.minds_its_maker(attack))
            self._any_personal |= targets.minds_its_maker(attack)
        return aim

    def like(self, aim: Aim) -> Aim:
        """The first line that can be aimed at just the same targets, as a spell can with any slot."""
        if aim not in self._alike:
            attack, turn = aim.attack, unconditional(Turn((aim.attack,)))
            reached = [self.appraiser.reaches(turn, aim.kind, kind) for kind in self.roster.of_side(aim.side)]
            names = frozenset([effect.name for effect in attack.effects if aim.hinders])
            key = aim.side, aim.hinders, names, aim.is_melee, attack.most_hp, attack.only_if, attack.needs, *reached
            is_apart = "not itself" in attack.flags or targets.minds_its_maker(attack)
            self._alike[aim] = aim if is_apart else self._firsts.setdefault(key, aim)
        return self._alike[aim]

    def _search(self, aim: Aim, least: int, kinds: tuple[Kind, ...]) -> int:
        places = np.full(len(self.roster.kinds), len(kinds))
        places[[kind.number for kind in kinds]] = range(len(kinds))
        return self.searches.append([aim.number, least, len(kinds), *places[self.roster.kind_of]])

    def appeal(self, aim: Aim, kind: Kind, look: Look) -> int:
        attack, turn = aim.attack, unconditional(Turn((aim.attack,)))
        if look.dead or kind.side != aim.side or (attack.needs and look.states.isdisjoint(attack.needs)):
            return NEVER
        if kind is aim.kind and "not itself" in attack.flags:
            return NEVER
        if kind is not aim.kind and look.has_total_cover:
            return NEVER
        if aim.mends:
            return USUAL if (look.heals if sides.heals(attack) else look.standing) else NEVER
        if not look.fights_on or not self.appraiser.reaches(turn, aim.kind, kind):
            return NEVER
        if aim.hinders:
            fresh = not {effect.name for effect in attack.effects} <= look.states and look.acts
            if not fresh and not sides.slays(attack):
                return NEVER
            if not attack.only_if and not attack.hp_pool:  # A pool goes to the fewest hit points first.
                return self._rank(aim, turn, kind)
        elif look.fallen:
            stops = not look.stopped and self.appraiser.worth(turn, aim.kind, kind).stops > 0
            return USUAL if stops else LAST_RESORT
        return PREFERRED if attack.only_if in look.states else USUAL

    def _rank(self, aim: Aim, turn: Turn, kind: Kind) -> int:
        others = [other for other in self.roster.of_side(aim.side) if other is not kind]
        if not others:
            return USUAL
        own, *rest = (self.appraiser.worth(turn, aim.kind, one) for one in (kind, *others))
        lesser = [abs(one.lasting) + one.damage < abs(own.lasting) + own.damage for one in rest]
        return min(USUAL + sum(lesser), 100)

    def _delay(self, place: int) -> int:
        row, column = divmod(place, self._delays.shape[1])
        aim, is_shielded, (kind, look) = self.all[row // 2], row % 2, self.tokens.looks[column]
        appeal = NEVER if aim.is_melee and is_shielded and not kind.in_front else self.appeal(aim, kind, look)
        return _NEVER_STEPS if appeal == NEVER else -appeal

    def delays(self, state: Lanes, lanes: Array, actors: Array, aims: Array, side: int, cells: Array) -> Array:
        """For these cells of a side, a score that is the lower the more each appeals to its lane's line."""
        (rows, looks), sizes = self._delays.shape, (2 * len(self.all), len(self.tokens.looks))
        if sizes[0] > rows or sizes[1] > looks:
            grown = [
                (0, 2 * size - room if size > room else 0) for size, room in zip(sizes, (rows, looks), strict=True)
            ]
            self._delays = np.pad(self._delays, grown, constant_values=_NOT_KNOWN)
        places = state.look[cells]
        places += (2 * aims + (state.shielding[side][lanes] > 0)) * self._delays.shape[1]
        steps = self._delays.ravel()[places]
        if steps.item(steps.argmin()) == _NOT_KNOWN:
            for place in set(places[steps == _NOT_KNOWN].tolist()):
                self._delays.flat[place] = self._delay(place)
            steps = self._delays.ravel()[places]
        delays: Array = np.multiply(steps, STEP, dtype=np.int64)
        if self._any_most_hp:
            delays[state.hp[cells] > self._most_hp.array[aims]] = OUT

        def rule_out(is_out: Memo, some: Array, tokens: Array) -> None:
            keys = (aims[some] << BITS | tokens) << 16 | actors[some] << 8 | self.roster.numbers[side]
            delays[:, some] += OUT * is_out(keys.ravel()).reshape(keys.shape)

        if self._any_personal and len(some := self._personal.array[aims].nonzero()[0]):
            rule_out(self._is_closed, some, state.token[cells[:, some]])
        if self.tokens.any_bound:
            tokens = state.token[lanes * state.width + actors]
            if len(some := self.tokens.bound.array[tokens].nonzero()[0]):
                rule_out(self._is_kept, some, tokens[some])
        if len(mends := self._mends.array[aims].nonzero()[0]):
            own = cells[:, mends]
            delays[:, mends] += OUT * (state.hp[own] >= self.roster.max_hp[own[:, :1] % state.width])
        return delays

    def ranking(self, state: Lanes, lanes: Array, actors: Array, aims: Array, side: int, by_chance: bool) -> Array:
        """A score for each of a side. The lowest is picked first, and `NOBODY` or more never."""
        cells = state.side(lanes, side)
        scores = self.delays(state, lanes, actors, aims, side, cells)
        scores += state.random.integers(STEP // 2, size=cells.shape) if by_chance else state.hp[cells]
        return scores


def numbered(scores: Array, who: Array) -> Array:
    """Puts each one's number in the lowest byte of its score, where it breaks ties and outlasts a sort."""
    scores <<= 8
    scores |= who
    return scores


class First(Question, frozen=True):
    """The place of the first kind of a search that has anyone who appeals enough. Its detail is the search."""

    aims: Aims
    side: int

    def answers(self, asked: Asked) -> Any:
        state, searches = asked.state, self.aims.searches.array.take(asked.details(), 0).T
        aims, least, count, places = *searches[:3], searches[3:][state.roster.sides[self.side]]
        delays = self.aims.delays(state, asked.lanes, asked.who, aims, self.side, state.side(asked.lanes, self.side))
        return np.where(delays <= -STEP * least, places, count).min(0)
