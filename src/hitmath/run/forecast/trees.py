"""Each way that a rule has gone so far, as a tree in arrays: a node is a question, and a leaf what came of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from hitmath import limits
from hitmath.model.attack import Attack
from hitmath.rules.body import NO_HARM, Body, Harm
from hitmath.rules.damage.blow import Blow
from hitmath.rules.damage.shape import Landing
from hitmath.rules.editions import Ruleset
from hitmath.rules.guard import Guard
from hitmath.rules.scene import Roll
from hitmath.rules.strikes import Dealt, harm_of
from hitmath.run.exact.blows import BlowOdds, Watch
from hitmath.run.exact.chances import chance_of
from hitmath.run.exact.dice import DiceOdds
from hitmath.run.exact.distribution import Work
from hitmath.run.forecast.areas import InParts, has_later_dice
from hitmath.run.forecast.arrays import Array, Column, Numbered, groups
from hitmath.run.forecast.questions import Question
from hitmath.run.forecast.roster import Kind

THE_ACTOR, THE_TARGET = -1, -2
SPENT, ROLL, DAMAGE, QUESTION, LEAF = 0, 1, 2, 4, 5
"""The sorts of node. Damage has two numbers: one for the actor, and the next for its target."""
FIRST_EDGE, DRAW, WHOSE, COUNT = _FIELDS = range(4)
"""The columns of a node. `WHOSE` is the dealer of its damage: a combatant, 0, `THE_ACTOR` or `THE_TARGET`.

One that is `SPENT` asks whether `WHOSE` has spent at least `COUNT` of the counter whose number is `DRAW`.
For a `QUESTION`, `WHOSE` is twice its number, and 1 more if it is about the target. `DRAW` is its detail.
"""
_ALMOST_1 = 1 - 1e-9
"""Luck is added to a draw's number, and must not round up to the next."""
_SLICES = 256
_BOUNDS = np.linspace(0, 1 - 1e-12, _SLICES + 1)


class Draw(Struct, frozen=True, eq=False):
    """Answers that are drawn by chance alone."""

    number: int
    answers: Sequence[Any]
    likeliest: int
    blow: tuple[Attack, Blow] | None = None
    is_harmless: bool = False
    totals: range = range(1)


class Trees:
    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.questions = Numbered[Question]()
        self.sort, self.nodes = Column(np.int8), Column(width=(len(_FIELDS),))
        self.edges = Column(fill=-1)
        self.reach, self.answer = Column(float), Column()
        """For each outcome of each draw: the draw's number plus the chance up to this one, and its answer."""
        self._guide = Column()
        """For each draw, the outcome of each equal slice of luck, or -1 if the slice holds several."""
        self.harm = [Column() for _ in NO_HARM.__struct_fields__]
        self._harms = [True] + [False] * (len(self.harm) - 1)
        """Whether any outcome has had some of each."""
        self._draws: dict[object, Draw] = {}
        self.in_parts: dict[int, InParts] = {}
        """The draws that several targets share part by part, by their numbers."""
        self._work = Work()
        self._odds = BlowOdds(DiceOdds(self._work))
        self._add_outcomes(np.ones(1), np.zeros(1), [np.zeros(1)] * len(self.harm))  # Outcome 0 is no harm.

    def node(self, sort: int, answers: int = 0, draw: int = 0, whose: int = 0, count: int = 0) -> int:
        self.nodes.append((self.edges.reserve(answers), draw, whose, count))
        return self.sort.append(sort)

    def field(self, column: int, nodes: Array) -> Array:
        values: Array = self.nodes.array[:, column][nodes]
        return values

    def roll(self, kind: Kind, roll: Roll) -> Draw:
        if (draw := self._draws.get((kind, roll))) is None:
            chances = {one: chance_of(roll, one, kind.creature, NO_HARM, Body(0)) for one in roll.possible()}
            answers = [one for one, chance in chances.items() if chance]
            p = np.array([chances[one] for one in answers])
            number = self._add_outcomes(p, np.arange(len(p)), [np.zeros(len(p))] * len(self.harm))
            draw = self._draws[kind, roll] = Draw(number, answers, int(p.argmax()))
        return draw

    def damage(self, guard: Guard, attack: Attack, landing: Landing) -> Draw:
        """Its outcomes are in order of their totals, so that targets with the same luck take the same roll."""
        if (draw := self._draws.get((guard, attack, landing))) is None:
            self._work.left = limits.WORK
            blow, shares = self._odds.of(self.rules, guard, attack, landing, Watch(tuple(attack.effects), True, True))
            answers: list[Dealt] = list(dict.fromkeys([share.dealt for share in shares]))
            rows = []
            for dealt, more, damage in shares:
                harm = harm_of(damage.values, *more)
                fields = [getattr(harm, name) for name in harm.__struct_fields__]
                rows.append(np.broadcast_arrays(damage.p, answers.index(dealt), *fields))
            table = np.concatenate(rows, 1)
            table = table[:, table[0] > 0]
            p, places, *harms = table[:, np.lexsort(table[:1:-1])]
            self._harms = [had or bool(values.any()) for had, values in zip(self._harms, harms, strict=True)]
            likeliest = int(places[p.argmax()])
            number, totals = self._add_outcomes(p, places, harms), range(int(harms[0][0]), int(harms[0][-1]) + 1)
            draw = Draw(number, answers, likeliest, (attack, blow), not table[2:].any(), totals)
            self._draws[guard, attack, landing] = draw
            if (attack.targets or 1) > 1 and has_later_dice(blow):
                self.in_parts[number] = InParts(blow, self._odds.dice, harms[0], p)
        return draw

    def _add_outcomes(self, p: Array, answers: Array, harms: list[Array]) -> int:
        number, reach = self._guide.size // _SLICES, np.minimum(np.cumsum(p), 1)
        reach[-1] = 1
        start = self.reach.extend(number + reach)
        bounds = reach.searchsorted(_BOUNDS, "right")
        self._guide.extend(np.where(bounds[:-1] == bounds[1:], start + bounds[1:], -1))
        self.answer.extend(answers)
        for column, values in zip(self.harm, harms, strict=True):
            column.extend(values)
        return number

    def outcomes(self, nodes: Array, luck: Array) -> Array:
        points = self.field(DRAW, nodes) + luck * _ALMOST_1
        places: Array = self._guide.array[(points * _SLICES).astype(np.int64)]
        if len(unsure := (places < 0).nonzero()[0]):
            places[unsure] = self.reach.array[: self.reach.size].searchsorted(points[unsure], "right")
        return places

    def shared_luck(self, nodes: Array, luck: Array) -> Array:
        """For each node's own draw, from that which all the targets of an attack share."""
        for number, alike in groups(self.field(DRAW, nodes)) if self.in_parts else ():
            if in_parts := self.in_parts.get(number):
                luck[alike] = in_parts.luck(luck[alike])
        return luck

    def harm_in(self, outcomes: Array) -> Harm:
        return Harm(*[one.array[outcomes] if some else 0 for one, some in zip(self.harm, self._harms, strict=True)])
