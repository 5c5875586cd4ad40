"""Critical hits: each kind rewrites the dice, so rolls and odds need know nothing of it."""

from collections.abc import Callable
from functools import lru_cache

from msgspec.structs import replace

from hitmath.model.attack import Attack, Part
from hitmath.model.defense import Defense
from hitmath.model.dice import Dice, Expr, Minus, Pool, Product, Quotient, Sum, add, bounds, has_dice, negate, terms
from hitmath.model.words import PHYSICAL
from hitmath.rules.damage.facts import overcome_by
from hitmath.rules.editions import Ruleset
from hitmath.rules.guard import Guard


def weapon_part(parts: tuple[Part, ...]) -> int:
    """The place of the first physical part, else of the first."""
    return next((place for place, part in enumerate(parts) if any(name in PHYSICAL for name in part.types)), 0)


def immune_to_criticals(guard: Guard, attack: Attack) -> bool:
    return bool(_holding(guard, "crit immunity", attack))


def against_precision(rules: Ruleset, guard: Guard, attack: Attack) -> Defense | None:
    """The defense that leaves no vital spot for `once` and `sneak attack` dice, if there is one."""
    found = [guard.conditions.get("sneak attack"), *_holding(guard, "precision immunity", attack)]
    if rules.crit_immunity_stops_once:
        found += _holding(guard, "crit immunity", attack)
    return next(filter(None, found), None)


def _holding(guard: Guard, kind: str, attack: Attack) -> list[Defense]:
    """Only a tag that the line itself states overcomes these."""
    return [defense for defense in guard.all(kind) if not overcome_by(defense, "", (), attack.tags)]


def critical(rules: Ruleset, attack: Attack, amount: Expr, is_weapon_part: bool) -> Expr:
    """What a part rolls on a critical hit."""
    if not has_dice(amount) and not any(has_dice(part.amount) for damage in attack.damage for part in damage.parts):
        return amount  # A total that was already rolled.
    return _KINDS[rules.critical](amount, attack.crit_multiplier if is_weapon_part else 1)


@lru_cache(maxsize=1024)
def _twice(dice: Expr) -> Expr:
    if isinstance(dice, Dice) and not dice.keep:
        return replace(dice, count=2 * dice.count)
    return add((dice, _without_numbers(dice)))  # Rolled again: 2d6kh1 is not 4d6kh1.


def _plus_maximum(dice: Expr) -> Expr:
    return add((dice, bounds(_without_numbers(dice))[1]))


def _each_roll(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """Change every roll that is added. Fixed numbers count once, and so do subtracted dice (ruling)."""
    if type(expr) is Dice:
        return change(expr)
    if type(expr) is Sum:
        return add([term if isinstance(term, int) else _each_roll(term, change) for term in expr.terms])
    if isinstance(expr, Minus) or not has_dice(expr):
        return expr
    if isinstance(expr, Quotient):
        return replace(expr, of=_each_roll(expr.of, change))
    if isinstance(expr, Product) and sum(map(has_dice, expr.factors)) == 1:
        return Product(tuple(_each_roll(factor, change) for factor in expr.factors))
    return change(expr)


def _without_numbers(expr: Expr) -> Expr:
    if isinstance(expr, Minus) or not has_dice(expr):
        return 0
    if isinstance(expr, Sum):
        return add([term for term in map(_without_numbers, expr.terms) if term != 0] or [0])
    if isinstance(expr, Quotient):
        return replace(expr, of=_without_numbers(expr.of))
    if isinstance(expr, Pool):
        return Pool(tuple(map(_without_numbers, expr.members)), expr.keep)
    if isinstance(expr, Product):
        return Product(tuple(_without_numbers(factor) if has_dice(factor) else factor for factor in expr.factors))
    return expr


def _repeated(expr: Expr, times: int) -> Expr:
    """Roll it so many times, modifiers included. All of a term's dice come before the next term's."""
    if isinstance(expr, int):
        return expr * times
    if isinstance(expr, Dice) and not expr.keep:
        return replace(expr, count=times * expr.count)
    if isinstance(expr, Minus):
        return negate(_repeated(expr.of, times))
    return add(_repeated(term, times) for term in terms(expr)) if isinstance(expr, Sum) else add([expr] * times)


_KINDS: dict[str, Callable[[Expr, int], Expr]] = {
    "double dice": lambda amount, _: _each_roll(amount, _twice),
    "multiply": _repeated,
    "maximum plus roll": lambda amount, _: _each_roll(amount, _plus_maximum),
    "double total": lambda amount, _: Product((2, amount)),
}
