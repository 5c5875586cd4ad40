"""Parses attacks and turns: clauses separated by commas, attacks by semicolons."""

from functools import lru_cache

from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import NotationError, quote
from hitmath.model.attack import (
    GAINS,
    INSTEAD,
    Attack,
    Damage,
    Turn,
)
from hitmath.model.dice import Expr, Product, Quotient, add, has_dice
from hitmath.model.effect import Effect
from hitmath.model.words import STANDARD, Vocabulary
from hitmath.text.notation.attack_rolls import changed
from hitmath.text.notation.clauses import NO_EFFECT, OPENINGS, Clauses
from hitmath.text.notation.conflicts import problem_with
from hitmath.text.notation.costs import USES
from hitmath.text.notation.defenses import check_grants
from hitmath.text.notation.dice import at_dice
from hitmath.text.notation.effects import (
    at_duration,
    read_effect,
)
from hitmath.text.notation.masteries import mastered
from hitmath.text.notation.pasted import Macro, is_pasted
from hitmath.text.notation.scanner import Scanner, check_text, dialect_named

_ENDS = ("", ",", ";")


@lru_cache(maxsize=256)
def parse_turn(text: str, dialect: str | None = None, words: Vocabulary = STANDARD) -> Turn:
    check_text(text, "The attack")
    scan = Scanner(text, words, None if dialect is None else dialect_named(dialect))
    try:
        return _turn(scan)
    except NotationError as error:
        refusal = error
    if is_pasted(scan.text):
        try:
            return _macro(Scanner(text, words, scan.dialect))
        except NotationError as error:
            refusal = error
    if scan.braces:
        raise refusal
    from hitmath.text.printed.actions import translate_action  # Its patterns are slow to compile.

    if (translated := translate_action(scan.text, words)) is None:
        raise refusal
    try:
        return _turn(Scanner(translated, words))
    except NotationError as error:  # Its place is in a text that the user never saw.
        whole = scan.error(error.message, 0)
        raise error.moved(whole.text, whole.start, whole.end) from None


def _macro(scan: Scanner) -> Turn:
    notes = Macro(scan).notes
    first, *others = _turn(scan).attacks
    told = {kind: tuple(dict.fromkeys((*getattr(first, kind), *more))) for kind, more in notes.items()}
    return Turn((replace(first, **told), *others))


def _turn(scan: Scanner) -> Turn:
    attacks = _attacks(scan)
    while scan.token and scan.accept(";") and scan.token:
        attacks += _attacks(scan)
    if scan.braces:
        check_grants(scan)
    return Turn(tuple(attacks))


Turn.parser = parse_turn


@lru_cache(maxsize=256)
def parse_effect(text: str, words: Vocabulary = STANDARD) -> Effect:
    """One effect on its own, as a state is given."""
    check_text(text, "A state")
    scan = Scanner(text, words)
    if at_duration(scan):
        raise scan.error(NO_EFFECT)
    effect = read_effect(scan)
    if scan.token:
        raise scan.expected("the end of this state", "A duration goes in parentheses: poisoned (3 rounds).")
    check_grants(scan)
    return effect


def _attacks(scan: Scanner) -> list[Attack]:
    """One, or one for each bonus of `+12/+7 to hit`."""
    start, clauses = scan.at, Clauses(scan)
    first = _attack(clauses)
    if clauses.masteries and clauses.later:
        raise scan.error("A mastery goes on a line with one bonus to hit.", start)
    if not clauses.later:
        return mastered(scan, start, first, clauses.masteries) if clauses.masteries else [first]
    if first.uses or first.recharge or "otherwise" in first.flags:
        raise scan.error("Write these as separate attacks, to say which uses are whose.", start)
    return [first, *[replace(first, to_hit=changed(first.to_hit, step)) for step in clauses.later]]


def _attack(clauses: Clauses) -> Attack:
    scan, start = clauses.scan, clauses.scan.at
    if scan.token in _ENDS:
        raise scan.expected("an attack", "For example: 2d6+4 slashing.")
    if scan.token[-1] == "x" and scan.token[:-1].isdigit():
        scan.token = scan.token[:-1]
        clauses.fields["count"] = scan.number("the number of attacks", 1, limits.ATTACKS)
    clauses.read()
    while scan.token == ",":
        scan.take()
        clauses.read()
    if scan.token not in _ENDS:
        raise _stray(scan)
    if sum([len(damage.parts) for damage in clauses.damage]) > limits.PARTS:
        raise scan.error(f"Too many damage parts. The limit is {limits.PARTS}.", start)
    if not clauses.fields and len(clauses.damage) == 1 and clauses.damage[0].when == "main":
        return Attack(tuple(clauses.damage))
    return _whole(clauses, start)


def _stray(scan: Scanner) -> NotationError:
    if at_duration(scan):
        return scan.error(NO_EFFECT)
    if scan.token == "(" and scan.peek(2) in USES:
        return scan.error('Uses in parentheses follow a boost or extra damage. For the whole line, write ", 2 uses".')
    if scan.token in scan.words.tags or scan.token in OPENINGS:
        return scan.error(f"Put a comma before {quote(scan.token)}.")
    if scan.token == "and" or scan.token in scan.words.types:
        return scan.error("Join parts with + (1d8 slashing + 1d6 fire), and two types of one roll with and.")
    if scan.at_word():
        return scan.unknown("word", [*scan.words.types, *scan.words.tags, *OPENINGS, "half", "with"])
    return scan.expected("a comma or the end of the attack", "Parts are joined by +." if at_dice(scan.token) else "")


def _whole(clauses: Clauses, start: int) -> Attack:
    """Put the clauses together, and refuse those that cannot go together."""
    trade, empowered = clauses.fields.pop("trade", None), clauses.fields.pop("empowered", False)
    attack = Attack(tuple(map(_half_again, clauses.damage) if empowered else clauses.damage), **clauses.fields)
    lone = attack.damage[0] if len(attack.damage) == 1 else None
    if lone and lone.save and lone.parts and attack.to_hit is None and not attack.save and not lone.has_terms:
        # "DC 15 dex half 8d6 fire" has no hit to ride on, so it is the main damage.
        attack = replace(attack, damage=(Damage(lone.parts),), save=lone.save, on_fail=attack.on_fail + lone.effects)
    if problem := problem_with(attack, traded=trade is not None):
        raise clauses.scan.error(problem, start)
    if trade and attack.to_hit is not None:
        damage = tuple(_plus(one, trade[1]) if one.when in ("main", INSTEAD) else one for one in attack.damage)
        attack = replace(attack, damage=damage, to_hit=add((attack.to_hit, trade[0])))
    return attack


def _plus(damage: Damage, amount: Expr) -> Damage:
    first, *rest = damage.parts
    return replace(damage, parts=(replace(first, amount=add((first.amount, amount))), *rest))


def _half_again(damage: Damage) -> Damage:
    """SRD: an empowered spell's variable amounts, bonuses included, are half again as much."""
    parts = [
        replace(part, amount=Quotient(Product((3, part.amount)), 2, "floor")) if has_dice(part.amount) else part
        for part in damage.parts
    ]
    return replace(damage, parts=tuple(parts)) if damage.when in ("main", INSTEAD, "save", *GAINS) else damage
