"""Dice expressions: a number, dice, or a sum, product, quotient or pool of them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias, final

from msgspec import Struct


class Faces(Struct, frozen=True):
    """The faces from `low` to `high`."""

    low: int
    high: int

    def __contains__(self, face: int) -> bool:
        return self.low <= face <= self.high

    def written(self, word: str, sides: int) -> str:
        """A modifier that acts on these faces."""
        if self.low == 1 or self.high == sides:
            return f"{word}<={self.high}" if self.low == 1 else f"{word}>={self.low}"
        equals = "" if word in ("ro", "rr") else "="
        return "".join(f"{word}{equals}{face}" for face in range(self.low, self.high + 1))


class Reroll(Struct, frozen=True):
    """Roll again a die that shows one of these faces: once, or until it does not."""

    faces: Faces
    once: bool
    cap: int | None = None
    """At most so many dice: the first that show such a face, or the `lowest`."""
    lowest: bool = False

    def written(self, sides: int) -> str:
        text = self.faces.written("ro" if self.once else "rr", sides)
        return f"{text}{'lowest' if self.lowest else 'cap'}{self.cap}" if self.cap else text


class Explode(Struct, frozen=True):
    """Add a die for each that shows one of these faces."""

    faces: Faces
    style: str = "!"
    """An added die is rerolled like any other in "!", and is not in "x". In "xo" it does not explode either.

    "!!" counts it as part of the die that exploded, and "!p" takes 1 off it.
    """
    cap: int | None = None
    """At most so many are added, for all the dice together."""

    def written(self, sides: int) -> str:
        text = self.style if self.faces.low == sides else self.faces.written(self.style, sides)
        return f"{text}cap{self.cap}" if self.cap else text

    @property
    def rerolls_added(self) -> bool:
        return self.style[0] == "!"

    @property
    def chains(self) -> bool:
        return self.style != "xo"

    @property
    def penalty(self) -> int:
        return 1 if self.style == "!p" else 0


class Keep(Struct, frozen=True):
    """Keep the `number` highest ("h") or lowest ("l"), or all that equal it ("=")."""

    which: str
    number: int

    def __str__(self) -> str:
        return f"k{self.which}{self.number}"

    def total(self, values: Sequence[int]) -> int:
        if self.which == "=":
            return self.number * values.count(self.number)
        return sum(sorted(values, reverse=self.which == "h")[: self.number])


@final
class Dice(Struct, frozen=True, cache_hash=True):
    count: int
    sides: int
    rerolls: tuple[Reroll, ...] = ()
    """Each acts on what the one before it left."""
    explode: Explode | None = None
    least: int | None = None
    most: int | None = None
    keep: Keep | None = None
    counts: Faces | None = None
    """A die is worth 1 if it shows one of these, and otherwise 0."""

    @lru_cache(maxsize=1024)  # noqa: B019 - equal dice are one key, and hold nothing else
    def __str__(self) -> str:
        text = f"{self.count}d{self.sides}"
        if self.rerolls:
            text += "then".join([reroll.written(self.sides) for reroll in self.rerolls])
        if self.explode:
            text += self.explode.written(self.sides)
        if self.counts:
            text += self.counts.written("count", self.sides)
        if self.least is not None:
            text += f"min{self.least}"
        if self.most is not None:
            text += f"max{self.most}"
        return f"{text}{self.keep}" if self.keep else text

    def worth(self, face: int) -> int:
        """What a die that shows this face counts as."""
        if self.counts:
            return int(face in self.counts)
        if self.least is not None and face < self.least:
            return self.least
        return self.most if self.most is not None and face > self.most else face

    @property
    def capped(self) -> bool:
        """Whether the dice share a number of rerolls or explosions, and so are not independent."""
        return bool((self.rerolls and self.rerolls[0].cap) or (self.explode and self.explode.cap))


class Minus(Struct, frozen=True):
    of: "Expr"

    def __str__(self) -> str:
        return f"-({self.of})" if isinstance(self.of, Sum) else f"-{self.of}"


@final
class Sum(Struct, frozen=True, gc=False):
    terms: tuple["Expr", ...]

    def __str__(self) -> str:
        return "+".join(map(str, self.terms)).replace("+-", "-")


class Product(Struct, frozen=True):
    factors: tuple["Expr", ...]

    def __str__(self) -> str:
        return "*".join(f"({f})" if isinstance(f, Sum | Product) or is_negative(f) else str(f) for f in self.factors)


class Quotient(Struct, frozen=True):
    """A division by a positive number, made whole by "floor", "ceil", "round" (a half goes up) or "trunc"."""

    of: "Expr"
    by: int
    rounding: str

    def __str__(self) -> str:
        above = self.of if isinstance(self.of, Dice) else f"({self.of})"
        return f"{self.rounding}({above}/{self.by})"

    def divide(self, value: Any) -> Any:
        """For a number, or an array of them."""
        ups = {"floor": 0, "ceil": self.by - 1, "round": self.by // 2, "trunc": (value < 0) * (self.by - 1)}
        return (value + ups[self.rounding]) // self.by


class Pool(Struct, frozen=True):
    """Whole rolls to choose among: `{2d6,2d6}kh1`."""

    members: tuple["Expr", ...]
    keep: Keep

    def __str__(self) -> str:
        return f"{{{','.join(map(str, self.members))}}}{self.keep}"


Expr: TypeAlias = int | Dice | Minus | Sum | Product | Quotient | Pool


def terms(expr: Expr) -> tuple[Expr, ...]:
    return expr.terms if type(expr) is Sum else (expr,)


def add(exprs: Iterable[Expr]) -> Expr:
    """The sum, flattened."""
    flat: list[Expr] = []
    for expr in exprs:
        flat += expr.terms if type(expr) is Sum else (expr,)
    return flat[0] if len(flat) == 1 else Sum(tuple(flat))


def split_number(expr: Expr) -> tuple[Expr, int]:
    """All but the number that it ends with, and that number."""
    if type(expr) is Sum and isinstance(number := expr.terms[-1], int):
        return expr.terms[0] if len(expr.terms) == 2 else Sum(expr.terms[:-1]), number
    return expr, 0


def negate(expr: Expr) -> Expr:
    if isinstance(expr, int):
        return -expr
    return expr.of if isinstance(expr, Minus) else Minus(expr)


def is_negative(expr: Expr) -> bool:
    """Whether it is written with a leading minus."""
    return expr < 0 if isinstance(expr, int) else isinstance(expr, Minus)


def has_dice(expr: Expr) -> bool:
    if type(expr) is Dice:
        return True
    if isinstance(expr, int):
        return False
    if type(expr) is Sum:
        return type(expr.terms[0]) is Dice or any(map(has_dice, expr.terms))
    if isinstance(expr, (Minus, Quotient)):
        return has_dice(expr.of)
    return any(map(has_dice, expr.factors if isinstance(expr, Product) else expr.members))


def bounds(expr: Expr) -> tuple[int, int]:
    """Limits that the result stays within, not counting explosions."""
    if type(expr) is Dice:
        return _dice_bounds(expr)
    if type(expr) is Sum:
        low = high = 0
        for term in expr.terms:
            least, most = (term, term) if type(term) is int else bounds(term)
            low, high = low + least, high + most
        return low, high
    if isinstance(expr, int):
        return expr, expr
    if isinstance(expr, Minus):
        low, high = bounds(expr.of)
        return -high, -low
    if isinstance(expr, Quotient):
        low, high = bounds(expr.of)
        return expr.divide(low), expr.divide(high)
    if isinstance(expr, Product):
        ends = [1]
        for pair in map(bounds, expr.factors):
            ends = [end * bound for end in (min(ends), max(ends)) for bound in pair]
        return min(ends), max(ends)
    lows, highs = zip(*map(bounds, expr.members), strict=True)
    return expr.keep.total(lows), expr.keep.total(highs)


@lru_cache(maxsize=1024)
def _dice_bounds(dice: Dice) -> tuple[int, int]:
    if dice.keep and dice.keep.which == "=":
        return 0, dice.count * dice.keep.number
    kept = dice.keep.number if dice.keep else dice.count
    return (0, kept) if dice.counts else (kept * dice.worth(1), kept * dice.worth(dice.sides))
