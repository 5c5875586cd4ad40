"""Rolls dice expressions, from a random source or from faces rolled at the table."""

import random
from collections.abc import Callable, Sequence
from math import floor, prod

from msgspec import Struct

from hitmath import limits
from hitmath.errors import HitmathError, LimitError
from hitmath.model.arguments import whole_number
from hitmath.model.dice import Dice, Expr, Keep, Minus, Product, Quotient, Reroll, Sum

_SEEDS = 2**128


class RolledDie(Struct, omit_defaults=True):
    """One face that was rolled, and what became of it."""

    face: int
    value: int
    """What it is worth, unless it was rerolled or dropped."""
    rerolled: bool = False
    exploded: bool = False
    dropped: bool = False


def chance_from(seed: int | None) -> Callable[[], float]:
    return random.random if seed is None else random.Random(whole_number("seed", seed, -_SEEDS, _SEEDS)).random


class Roller:
    def __init__(self, random: Callable[[], float]) -> None:
        self.random = random
        self.rolled = 0

    def draw(self, count: int, sides: int) -> list[int]:
        random, faces = self.random, []
        for _ in range(count):
            faces.append(floor(random() * sides) + 1)
        return faces

    def roll(self, expr: Expr, faces: list[int]) -> int:
        """Return the result, and add each face that was rolled to `faces`."""
        if type(expr) is Dice:
            changed = expr.rerolls or expr.explode or expr.keep or expr.counts
            if changed or expr.least is not None or expr.most is not None:
                return total_of_dice(self.fall(expr, faces))
            drawn = self.draw(expr.count, expr.sides)
            faces += drawn
            return sum(drawn)
        if type(expr) is Sum:
            total = 0
            for term in expr.terms:
                total += term if type(term) is int else self.roll(term, faces)
            return total
        if isinstance(expr, int):
            return expr
        if isinstance(expr, Minus):
            return -self.roll(expr.of, faces)
        if isinstance(expr, Product):
            return prod(self.roll(factor, faces) for factor in expr.factors)
        if isinstance(expr, Quotient):
            return int(expr.divide(self.roll(expr.of, faces)))
        return expr.keep.total([self.roll(member, faces) for member in expr.members])

    def fall(self, dice: Dice, faces: list[int]) -> list[RolledDie]:
        """Every face of one term, in the order rolled. A reroll or an added die follows its die."""
        if dice.rerolls and dice.rerolls[0].cap:
            return self._some_rerolled(dice, dice.rerolls[0], faces)
        if not dice.explode and not dice.keep:
            return [die for _ in range(dice.count) for die in self._settled(dice, dice.rerolls, faces)]
        explode, chains = dice.explode, []
        left = (explode.cap or limits.FACES) if explode else 0
        for _ in range(dice.count):
            chain = self._settled(dice, dice.rerolls, faces)
            while explode and left and chain[-1].face in explode.faces:
                chain[-1].exploded, left = True, left - 1
                chain += self._settled(dice, dice.rerolls if explode.rerolls_added else (), faces)
                chain[-1].value -= explode.penalty
                if not explode.chains:
                    break
            chains.append(chain)
        if dice.keep:
            drop(dice.keep, chains, [total_of_dice(chain) for chain in chains])
        return [die for chain in chains for die in chain]

    def _settled(self, dice: Dice, rerolls: Sequence[Reroll], faces: list[int]) -> list[RolledDie]:
        """One die and its rerolls."""
        chain = [self._die(dice, faces)]
        for reroll in rerolls:
            while reroll.faces.low <= chain[-1].face <= reroll.faces.high:
                chain[-1].rerolled = True
                chain.append(self._die(dice, faces))
                if reroll.once:
                    break
        return chain

    def _some_rerolled(self, dice: Dice, reroll: Reroll, faces: list[int]) -> list[RolledDie]:
        """The choice needs all the dice on the table, so these rerolls come after them."""
        first = [self._die(dice, faces) for _ in range(dice.count)]
        order = sorted(first, key=lambda die: die.face) if reroll.lowest else first
        chosen = [die for die in order if die.face in reroll.faces][: reroll.cap]
        for die in chosen:
            die.rerolled = True
        return first + [self._die(dice, faces) for _ in chosen]

    def _die(self, dice: Dice, faces: list[int]) -> RolledDie:
        self.rolled += 1
        if self.rolled > limits.FACES:
            raise LimitError(f"This takes more than {limits.FACES:,} rolls. Use fewer dice, rerolls or explosions.")
        faces += self.draw(1, dice.sides)
        return RolledDie(faces[-1], dice.worth(faces[-1]))


def total_of_dice(dice: Sequence[RolledDie]) -> int:
    return sum([die.value for die in dice if not die.rerolled and not die.dropped])


def drop(keep: Keep, groups: Sequence[Sequence[RolledDie]], totals: Sequence[int]) -> None:
    """Mark the dice of each group that is not kept."""
    if keep.which == "=":
        places = [place for place, total in enumerate(totals) if total != keep.number]
    else:
        places = sorted(range(len(totals)), key=totals.__getitem__, reverse=keep.which == "h")[keep.number :]
    for place in places:
        for die in groups[place]:
            die.dropped = not die.rerolled


class OutOfRolls(HitmathError):
    """The faces that were given ran out."""


class TableRoller(Roller):
    """Hands out the faces that were rolled at the table."""

    def __init__(self, faces: Sequence[int]) -> None:
        self.faces = list(faces)
        self.used = self.rolled = 0

    def draw(self, count: int, sides: int) -> list[int]:
        drawn = self.faces[self.used : self.used + count]
        for place, face in enumerate(drawn, self.used + 1):
            if type(face) is not int or not 1 <= face <= sides:
                raise HitmathError(
                    f"Roll number {place} is for a d{sides}, so it must be from 1 to {sides}. "
                    'In place of the faces you can give their sum: "27 total", or "20 slashing + 7 fire".'
                )
        if len(drawn) < count:
            raise OutOfRolls("Too few rolls.")
        self.used += count
        return drawn
