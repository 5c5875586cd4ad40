"""Rolls dice so that each can be shown, with what became of it."""

from collections.abc import Callable

from msgspec import Struct

from hitmath.model.dice import Dice, Expr, Pool
from hitmath.run.table.dice import RolledDie, Roller, drop, total_of_dice


class Term(Struct):
    """The dice of one term, such as 4d6kh3, in the order rolled."""

    notation: str
    dice: list[RolledDie]


class ShowingRoller(Roller):
    def __init__(self, random: Callable[[], float]) -> None:
        super().__init__(random)
        self.terms: list[Term] = []

    def roll(self, expr: Expr, faces: list[int]) -> int:
        if isinstance(expr, Dice):
            self.terms.append(Term(str(expr), self.fall(expr, faces)))
            return total_of_dice(self.terms[-1].dice)
        if not isinstance(expr, Pool):
            return super().roll(expr, faces)
        totals, groups = [], []
        for member in expr.members:
            start = len(self.terms)
            totals.append(self.roll(member, faces))
            groups.append([die for term in self.terms[start:] for die in term.dice])
        drop(expr.keep, groups, totals)
        return expr.keep.total(totals)
