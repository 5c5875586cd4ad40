"""A plan is the actions of one turn, laid out as moves in arrays. A move is one attack on one target."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from hitmath.model.attack import ANOTHER, Attack
from hitmath.rules import turn
from hitmath.rules.lines import Line
from hitmath.run.forecast.aims import Aims, Tactic
from hitmath.run.forecast.arrays import Column
from hitmath.run.forecast.machine import Machine
from hitmath.run.forecast.rehearsal import Rehearsal
from hitmath.run.forecast.roster import Kind, Option

OVER = -1
ITSELF, AS_BEFORE, NEXT_PICKED, FIRST_PICK = range(4)
"""How a move finds its target. From `FIRST_PICK` on: twice the targets' side, and 1 more if they go by chance."""
RULE, FINDS, AIM, PLACE, PICKS, AVOIDS, GATED, NEXT, NEXT_ATTACK, NEXT_LINE = FIELDS = range(10)
"""The columns of a move. `PLACE` is that of its target among the `PICKS` of its attack."""


class Plans:
    def __init__(self, machine: Machine, aims: Aims, tactics: Sequence[Tactic]) -> None:
        self.machine, self.aims, self.tactics = machine, aims, tactics
        self.moves = Column(width=(len(FIELDS),))
        self.first_move = Column()
        self.options: list[tuple[Option, ...]] = []
        self.option_of_move: list[Option] = []
        self._numbers: dict[tuple[Option, ...], int] = {}
        self._rules: dict[object, int] = {}
        self._close = machine.forest.add(_close)
        self.of(machine.roster.kinds[0], [])

    def of(self, kind: Kind, options: Sequence[Option]) -> int:
        """Plan 0 is to do nothing."""
        if (number := self._numbers.get(tuple(options))) is None:
            number = self._numbers[tuple(options)] = len(self.options)
            self.options.append(tuple(options))
            start = self.moves.size
            for option in options:
                self._add_option(kind, option)
            ahead = self.moves.array[start : self.moves.size, NEXT:]
            ahead[ahead >= self.moves.size] = OVER
            self.first_move.append(start if options else OVER)
        return number

    def _add_option(self, kind: Kind, option: Option) -> None:
        closes, last = any(line.gated for line in option.lines), option.turn.attacks[-1]
        in_one = closes and last.count == 1 and (last.targets or 1) == 1
        for attack, line in zip(option.turn.attacks, option.lines, strict=True):
            self._add_line(kind, attack, line, line is option.lines[0], closes=in_one and line is option.lines[-1])
        if closes and not in_one:
            after = self.moves.size + 1
            self.moves.append((self._close, ITSELF, 0, 0, 1, False, False, after, after, after))
        self.option_of_move += [option] * (self.moves.size - len(self.option_of_move))

    def _add_line(self, kind: Kind, attack: Attack, line: Line, is_first: bool, closes: bool) -> None:
        aim = self.aims.of(kind, attack)
        picks = 1 if "self" in attack.flags else min(attack.targets or 1, self.machine.roster.size(aim.side))
        by_chance = aim.side != kind.side and self.tactics[kind.side] == "random" and not attack.hp_pool
        finds = FIRST_PICK + 2 * aim.side + by_chance
        if "self" in attack.flags or (attack.follows and not is_first):
            finds = ITSELF if "self" in attack.flags else AS_BEFORE
        end = self.moves.size + attack.count * picks
        for number in range(attack.count):
            next_attack = self.moves.size + picks
            for place in range(picks):
                rule = self._rule(attack, line, opens=line.gated and not number and not place, closes=closes)
                move = rule, NEXT_PICKED if place else finds, aim.number, place, picks, ANOTHER in attack.flags
                self.moves.append(np.array((*move, line.gated, self.moves.size + 1, next_attack, end)))

    def _rule(self, attack: Attack, line: Line, opens: bool, closes: bool) -> int:
        if (attack, line, opens, closes) not in self._rules:
            self._rules[attack, line, opens, closes] = self.machine.forest.add(
                partial(_swing, attack, line, opens, closes)
            )
        return self._rules[attack, line, opens, closes]


def _swing(attack: Attack, line: Line, opens: bool, closes: bool, scene: Rehearsal) -> None:
    who, victim = scene.actor, scene.victim
    is_left_alone = victim and attack.follows and attack.damage and scene.statuses[victim].has_fallen
    victims = (victim,) if victim and not is_left_alone else ()
    if opens:
        scene.play([turn.Step(turn.Open(who, line, victims))])
    scene.play([turn.Step(turn.Swing(who, line, victims), attack)])
    if closes:
        _close(scene)


def _close(scene: Rehearsal) -> None:
    scene.play([turn.Step(turn.Close(scene.actor))])
