"""Parses damage: dice with types, tags and effects."""

import re
from collections.abc import Callable
from typing import TypeAlias

from msgspec.structs import replace

from hitmath import limits
from hitmath.model.attack import Part
from hitmath.model.dice import Dice, Expr, Sum, add, bounds, has_dice
from hitmath.model.effect import Effect
from hitmath.model.words import UNTYPED
from hitmath.text.notation.dice import read_sum
from hitmath.text.notation.scanner import Scanner

_SIGNS = ("+", "-")
_ENDS = frozenset((*_SIGNS, "", ",", ";", "(", "or"))
_USUAL_DICE = {f"{count}d{sides}": Dice(count, sides) for count in range(1, 21) for sides in (4, 6, 8, 10, 12)}
_USUAL_NUMBER = re.compile("[0-9]{1,4}").fullmatch

Effects: TypeAlias = Callable[[Scanner], tuple[Effect, ...]]


def read_usual_damage(scan: Scanner) -> tuple[Part, ...]:
    """Takes nothing unless the whole clause is like `2d6+4 slashing + 1d6 fire`, which needs no check."""
    tokens, at, rolled, parts = scan.tokens, scan.at, scan.dice, []
    while dice := _USUAL_DICE.get(tokens[at]):
        amount: Expr = dice
        if tokens[at + 1] == "+" and _USUAL_NUMBER(tokens[at + 2]):
            amount, at = Sum((dice, int(tokens[at + 2]))), at + 2
        if not (type_ := scan.words.types.get(tokens[at + 1])):
            break
        parts.append(Part(amount, (type_,)))
        at, rolled = at + 2, rolled + dice.count
        if tokens[at] in ("", ",", ";") and rolled <= limits.DICE:
            scan.dice, scan.cut = rolled, 0
            scan.take(at - scan.at)
            return tuple(parts)
        if tokens[at] != "+":
            break
        at += 1
    return ()


def read_damage(scan: Scanner, first: Expr | None = None, effects: Effects | None = None) -> tuple[Part, ...]:
    """A type closes a part: every term since the type before it.

    `first` is an amount that was already read. `effects` reads what follows `with`, where that is allowed.
    """
    parts: list[Part] = []
    while True:
        start = scan.at
        closed = scan.token in _SIGNS and scan.peek() == "("  # In parentheses, a number's place is clear.
        amount = read_sum(scan) if parts or first is None else first
        if scan.cut and parts and (scan.cut > 1 or bounds(amount)[0] < 0):
            raise scan.error(
                "A fraction is cut off the whole roll. With several parts, put floor(...) around each.", start
            )
        part = _typed(scan, amount, effects)
        if parts and not part.types:
            scan.cut = 0
            return _with_leftover(scan, parts, part, start)
        if parts and isinstance(amount, Sum) and not closed and not has_dice(amount.terms[0]) and has_dice(amount):
            raise scan.error(
                f"Which type is the {scan.written(start + 1, start + 2)}? "
                "Put a number after its own dice: 1d8+3 slashing + 2d6 fire, or 1d8 slashing + 2d6+3 fire.",
                start,
            )
        parts.append(part)
        if scan.token not in _SIGNS:
            scan.cut = 0
            return tuple(parts)
        if not part.types:
            raise scan.error("Give this damage a type before adding more to it.", start)


def read_types(scan: Scanner) -> tuple[str, ...]:
    """Types joined by `and`, if any come next."""
    known = scan.words.types
    if scan.token not in known:
        return ()
    types = [known[scan.take()]]
    while scan.token == "and" and scan.peek() in known:
        scan.take()
        types.append(known[scan.take()])
    return tuple(types) if len(types) == 1 else tuple(sorted(set(types)))


def _typed(scan: Scanner, amount: Expr, effects: Effects | None) -> Part:
    if scan.token in scan.words.types and scan.peek() in _ENDS:
        return Part(amount, (scan.words.types[scan.take()],))
    start = scan.at
    bracketed = scan.accept("[")
    tags = set()
    while tag := scan.phrase(scan.words.tags):
        tags.add(scan.words.tags[tag])
    types = read_types(scan)
    scan.accept("damage")
    if not types and (bracketed or (scan.at_word() and scan.token not in ("with", "or", "to"))):
        known = [*scan.words.types, *scan.words.tags]
        raise scan.unknown("damage type", known, f"The types are {', '.join(scan.words.all_types)}.")
    if tags and not types:
        raise scan.error("A tag goes before a type (8 magic fire), or after a comma (8, magic).", start)
    if UNTYPED in types and len(types) > 1:
        raise scan.error("Damage cannot be untyped and of a type.", start)
    if bracketed:
        scan.expect("]")
    return Part(amount, types, frozenset(tags), effects(scan) if effects and scan.accept("with") else ())


def _with_leftover(scan: Scanner, parts: list[Part], leftover: Part, start: int) -> tuple[Part, ...]:
    """Typeless terms at the end belong to the one type before them."""
    last = parts[-1]
    if any((part.types, part.tags) != (last.types, last.tags) for part in parts):
        raise scan.error(
            f"Which type is the {scan.written(start + 1, scan.at)}? "
            "Put it before its type: 1d8+3 slashing + 2d6 fire, or 1d8 slashing + 2d6+3 fire.",
            start,
        )
    effects = tuple(dict.fromkeys(last.effects + leftover.effects))
    return (*parts[:-1], replace(last, amount=add((last.amount, leftover.amount)), effects=effects))
