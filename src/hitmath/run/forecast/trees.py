"""Each way that a rule has gone so far, as a tree in arrays: a node is a question, and a leaf what came of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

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
_ALMOST_1 = 1 - 1e-9
"""Luck is added to a draw's number, and must not round up to the next."""
_SLICES, _ROOM = 256, 1024
_BOUNDS = np.linspace(0, 1 - 1e-12, _SLICES + 1)


class Draw(Struct, frozen=True, eq=False):
    """Answers that are drawn by chance alone."""

    number: int
    answers: Sequence[Any]
    likeliest: int
    blow: tuple[Attack, Blow] | None = None
    is_harmless: bool = False
    totals: range = range(1)
    usual: Harm = NO_HARM


class Nodes:
    """An array for each field. `whose` is the dealer of a node's damage: a combatant, 0, `THE_ACTOR` or `THE_TARGET`.

    One that is `SPENT` asks whether `whose` has spent at least `count` of the counter whose number is `draw`.
    For a `QUESTION`, `whose` is twice its number, and 1 more if it is about the target. `draw` is its detail.
    """

    def __init__(self) -> None:
        self.size, self.edges = 0, Column(fill=-1)
        self.sort = np.zeros(_ROOM, np.int8)
        self.first_edge, self.draw, self.whose, self.count = self._fields = np.zeros((4, _ROOM), np.int64)

    def add(self, sort: int, answers: int, draw: int = 0, whose: int = 0, count: int = 0) -> int:
        if (node := self.size) == len(self.sort):
            self.sort, self._fields = np.tile(self.sort, 2), np.tile(self._fields, 2)
            self.first_edge, self.draw, self.whose, self.count = self._fields
        self.size, self.sort[node] = node + 1, sort
        if answers:
            self.first_edge[node], self.draw[node] = self.edges.reserve(answers), draw
            self.whose[node], self.count[node] = whose, count
        return node


class Trees:
    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.questions = Numbered[Question]()
        self.nodes = Nodes()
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
            rows = [np.empty((2 + len(self.harm), len(share.damage.p))) for share in shares]
            for row, (dealt, more, damage) in zip(rows, shares, strict=True):
                row[0], row[1] = damage.p, answers.index(dealt)
                row[2], row[3], row[4], row[5] = astuple(harm_of(damage.values, *more))
            table = np.concatenate(rows, 1)
            table = table[:, table[0] > 0]
            p, places, *harms = table[:, np.lexsort(table[:1:-1])]
            present = [bool(np.count_nonzero(values)) for values in harms]
            self._harms = [had or has for had, has in zip(self._harms, present, strict=True)]
            likeliest, usual = int(places[p.argmax()]), Harm(int(harms[0][p.argmax()]))
            number, totals = self._add_outcomes(p, places, harms), range(int(harms[0][0]), int(harms[0][-1]) + 1)
            draw = Draw(number, answers, likeliest, (attack, blow), not any(present), totals, usual)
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
        points = self.nodes.draw[nodes] + luck * _ALMOST_1
        places: Array = self._guide.array[(points * _SLICES).astype(np.int64)]
        if len(unsure := (places < 0).nonzero()[0]):
            places[unsure] = self.reach.array[: self.reach.size].searchsorted(points[unsure], "right")
        return places

    def shared_luck(self, nodes: Array, luck: Array) -> Array:
        """For each node's own draw, from that which all the targets of an attack share."""
        for number, alike in groups(self.nodes.draw[nodes]) if self.in_parts else ():
            if in_parts := self.in_parts.get(number):
                luck[alike] = in_parts.luck(luck[alike])
        return luck

    def harm_in(self, outcomes: Array) -> Harm:
        return Harm(*[one.array[outcomes] if some else 0 for one, some in zip(self.harm, self._harms, strict=True)])
