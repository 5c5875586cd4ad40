"""A roll of dice, in words."""

from msgspec import Struct

from hitmath.run.table.dice import RolledDie
from hitmath.run.table.shown import Term

_SHOWN = 100


class Roll(Struct):
    """A total, and each die that went into it."""

    total: int
    notation: str
    """The dice as they were read, in a spelling that needs no dialect."""
    terms: list[Term]
    comment: str

    def explain(self) -> str:
        """A row for each term, then the total."""
        width = max([len(term.notation) for term in self.terms], default=0)
        rows = [f"  {term.notation.ljust(width)}  {_dice(term.dice)}" for term in self.terms]
        return "\n".join([*rows, f"  {self.comment}{': ' if self.comment else ''}{self.notation} = {self.total}"])

    def __str__(self) -> str:
        return self.explain()


def _dice(dice: list[RolledDie]) -> str:
    more = [f"... {len(dice):,} dice"] if len(dice) > _SHOWN else []
    return ", ".join([*map(_die, dice[:_SHOWN]), *more])


def _die(die: RolledDie) -> str:
    fates = [fate for fate in ("rerolled", "exploded", "dropped") if getattr(die, fate)]
    if die.value != die.face and not die.rerolled:
        fates.insert(0, f"counts as {die.value}")
    return f"{die.face} ({', '.join(fates)})" if fates else str(die.face)
