"""Parses effects: a name, what it grants in braces, and how long it lasts in parentheses."""

import re

from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import suggest
from hitmath.model.attack import write_parts
from hitmath.model.effect import LIMITS, UNTIL_ENDED, Duration, Effect, Save
from hitmath.model.words import DEADLY_EXHAUSTION, SAVE_SPELLINGS, SAVES, UNTYPED
from hitmath.text.notation.costs import at_terms
from hitmath.text.notation.damage import read_damage, read_types
from hitmath.text.notation.dice import at_dice, read_sum
from hitmath.text.notation.scanner import Scanner

_AFTER_NAME = ("and", "or", "with")
_CLAUSE_WORDS = (
    *("advantage", "disadvantage", "vex", "crit", "ignore", "always", "once", "if", "lucky", "launcher", "cantrip"),
    *("otherwise", "likewise"),
)
_ONSETS = ("failed", "stable", "stacks", "with", "deepens")
_MOST_STACKED = 10
_ROUNDS = {"round": 1, "rounds": 1, "minute": 10, "minutes": 10, "hour": 600, "hours": 600}
_BARE_DURATION = re.compile(r" (?:save ends|until (?:your|its) next turn(?: ends)?)$")
_DURATIONS = (
    "For example: (save ends), (3 rounds), (until your next turn), (until its next turn ends), (concentration)."
)


def read_effects(scan: Scanner) -> tuple[Effect, ...]:
    """Effects joined by `and`."""
    effects = [read_effect(scan)]
    while scan.accept("and") or scan.accept("with"):
        effects.append(read_effect(scan))
    return tuple(dict.fromkeys(effects))


def read_effects_of_a_part(scan: Scanner) -> tuple[Effect, ...]:
    """The same after `with`, where more damage may follow."""
    start, effects = scan.at, read_effects(scan)
    if any(effect.name == effect.grants and " + " in effect.name for effect in effects):
        raise scan.error("Is all of this ongoing? Put the part with the ongoing damage last, or use always.", start)
    return effects


def read_effect(scan: Scanner) -> Effect:
    start, effect = scan.at, _effect(scan)
    while scan.token == "(" and scan.peek() in _ONSETS:
        scan.take()
        before, effect = effect, _with_onset(scan, effect)
        if effect == before or effect.drains:
            raise scan.error("This effect cannot take that, or already has it.", start)
        scan.expect(")")
    return effect


def _with_onset(scan: Scanner, effect: Effect) -> Effect:
    if scan.accept("failed by"):
        return replace(effect, failed_by=scan.number("how far the save falls short", 1, limits.BOOST))
    if scan.accept("stacks"):
        return replace(effect, stacks=scan.number("how many add up", 2, _MOST_STACKED))
    if scan.accept("with advantage"):
        return replace(effect, needs_advantage=True)
    if scan.accept("deepens"):
        return replace(effect, deepens=True)
    scan.expect("stable at 0", "For example: (failed by 5), (stable at 0), (stacks 3).")
    return replace(effect, at_zero=True)


def _effect(scan: Scanner) -> Effect:
    start = scan.at
    if scan.token == "ongoing" and at_dice(scan.peek()):
        scan.take()
        name = f"ongoing {write_parts(read_damage(scan))}"
        return Effect(name, name, _duration(scan))
    if scan.token == "bleed" and at_dice(scan.peek()) and scan.peek() != "{":
        scan.take()
        return Effect("bleed", f"ongoing {read_sum(scan)} {UNTYPED}", _duration(scan))
    if scan.token == "drain" and (scan.peek() in scan.words.types or not _is_name(scan.peek())):
        scan.take()
        types = read_types(scan)
        if len(types) > 1 or _duration(scan) != UNTIL_ENDED:
            raise scan.error("A drain takes one type or none, and lasts until a long rest.", start)
        return Effect(" ".join(("drain", *types)), drains=types[0] if types else "all")
    name = _name(scan)
    effect = Effect(name, _grants(scan), _duration(scan))
    if not effect.grants and scan.tokens[start] in ("ongoing", "drain"):
        _check_not_damage(scan, name.split(), start)
    return effect


def _check_not_damage(scan: Scanner, words: list[str], start: int) -> None:
    """Ongoing damage with no amount, or a drain of a misspelt type, would be a name that does nothing."""
    if words[0] == "ongoing" and (len(words) == 1 or words[1] in (*scan.words.types, "damage")):
        raise scan.error("Ongoing damage needs its amount first: ongoing 1d6 fire.", start)
    if words[0] == "drain" and len(words) == 2 and (hint := suggest(words[1], scan.words.types)):
        error = scan.error(f"A drain takes a damage type. {hint} Put any other name in double quotes.", start)
        error.has_guess = True
        raise error


def _is_name(token: str) -> bool:
    return token[:1].isalpha() and token not in _AFTER_NAME


def _name(scan: Scanner) -> str:
    start = scan.at
    if scan.token[:1] == '"':
        name = scan.quoted().lower()
        if not name.strip() or re.fullmatch(r"exhaustion (?![1-6]$)\d+", name):
            raise scan.error(f"An effect needs a name, and exhaustion a level from 1 to {DEADLY_EXHAUSTION}.", start)
        return name
    name = scan.name("the name of an effect", _AFTER_NAME)
    if name == "exhaustion" and scan.at_number():
        return f"{name} {scan.number('a level of exhaustion', 1, DEADLY_EXHAUSTION)}"
    if scan.peek() in _ROUNDS:
        raise scan.error(f"Put the duration in parentheses. {_DURATIONS}", start)
    words = name.split()
    endings = " ".join(words[-2:]), words[-1], words[-1].removesuffix("s")
    strays = [tag for tag in endings if tag in scan.words.tags] + [word for word in words if word in _CLAUSE_WORDS]
    if _BARE_DURATION.search(name):
        raise scan.error(f"Put the duration in parentheses. {_DURATIONS}", start)
    if strays and scan.token != "{":
        raise scan.error(
            f'"{strays[0]}" is no part of an effect. Write it as a clause of its own, after a comma.', start
        )
    return name


def _grants(scan: Scanner) -> str:
    """The text between braces. The scanner notes its place, for the parser of statements to check."""
    if scan.token != "{":
        return ""
    opened, depth = scan.at, 0
    while depth := depth + (scan.token == "{") - (scan.token[:1] == "}"):
        if not scan.take():
            raise scan.expected('"}"')
    if scan.at == opened + 1 or scan.token != "}":
        raise scan.expected("what the effect does, and then }", "For example: bless {+1d4 to hit; +1d4 to saves}.")
    scan.braces.append((scan.span(opened)[1], scan.span(scan.at)[0]))
    scan.take()
    return " ".join(scan.written(opened + 1, scan.at - 1).split())


def at_duration(scan: Scanner) -> bool:
    opening = scan.peek() in ("save", "until", "concentration", "dc", "one", "while", "this") or scan.peek(2) in _ROUNDS
    return scan.token == "(" and opening


def _duration(scan: Scanner) -> Duration:
    if scan.token != "(" or at_terms(scan) or scan.peek() in _ONSETS:
        return UNTIL_ENDED
    lasts = UNTIL_ENDED
    while scan.take() != ")":
        start, lasts, before = scan.at, _limited(scan, lasts), lasts
        if lasts == before:
            raise scan.error("The effect already has a limit of this kind.", start)
        if scan.token not in (",", ")"):
            raise scan.expected('")"')
    if lasts.jolted and not lasts.save_ends:
        raise scan.error('"save when hurt" goes with the save that ends it: (save ends, save when hurt).', scan.at - 1)
    return lasts


def _limited(scan: Scanner, lasts: Duration) -> Duration:
    """With the limit that comes next, unless it has one of that kind."""
    for phrase, field in LIMITS.items():
        if scan.accept(phrase):
            return replace(lasts, **{field: True})
    if scan.token in ("save", "dc"):
        save = read_save(scan) if scan.take() == "dc" else None
        scan.expect("ends", _DURATIONS)
        hindered = scan.accept("at disadvantage")
        return lasts if lasts.save_ends else replace(lasts, save_ends=True, save=save, hindered=hindered)
    if scan.accept("this turn"):
        timed = replace(lasts, turns=0, ends=True)
    elif scan.accept("until your next turn"):
        timed = replace(lasts, turns=1, ends=scan.accept("ends"))
    elif scan.accept("until its next turn"):
        timed = replace(lasts, turns=1, its=True, ends=scan.accept("ends"))
    elif scan.peek() in _ROUNDS:
        rounds = _ROUNDS[scan.peek()]
        timed = replace(lasts, turns=rounds * scan.number("a length of time", 1, limits.NUMBER // rounds))
        scan.take()
    else:
        raise scan.expected("a duration", _DURATIONS)
    return timed if lasts.turns is None else lasts


def read_save(scan: Scanner) -> Save:
    """What follows `DC`."""
    dc = scan.number("a DC")
    ability = read_ability(scan)
    scan.accept("save")
    return Save(dc, ability, half=scan.accept("half") or scan.accept("for half"))


def read_ability(scan: Scanner) -> str:
    if scan.token not in SAVE_SPELLINGS:
        raise scan.unknown("save", SAVE_SPELLINGS, f"The saves are {', '.join(SAVES)}.")
    return SAVE_SPELLINGS[scan.take()]
