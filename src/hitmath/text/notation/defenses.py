"""Parses defense statements, and hands printed stat-block lines to their translator."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import LimitError, NotationError
from hitmath.model.defense import NOTES, SOURCE_WORDS, Defense
from hitmath.model.traits import TRAITS
from hitmath.model.words import CONDITIONS, STANDARD, STATES, Vocabulary
from hitmath.text.notation.conflicts import is_simple
from hitmath.text.notation.costs import RESOURCES, read_resource
from hitmath.text.notation.modifiers import MODIFIERS, ONLY_IN_EFFECTS, read_modifier
from hitmath.text.notation.scanner import PLAIN, Scanner, check_text

_SOURCES = {plural: tag for tag, plural in SOURCE_WORDS.items()}
_STATEMENT = re.compile(r'(?:&amp;|"[^"\n]*"|\([^()\n]*\)|\{[^{}\n]*\}|[^;\n])+')
_EXAMPLE = "For example: resistance 5 (weapons/magic); immunity (poison)."


@lru_cache(maxsize=1024)
def parse_defenses(text: str, words: Vocabulary = STANDARD) -> tuple[Defense, ...]:
    check_text(text, "The list of defenses")
    defenses = tuple(_defenses(text.translate(PLAIN).replace("\r", "\n"), words))
    if len(defenses) > limits.DEFENSES:
        raise LimitError(f"The target has {len(defenses):,} defenses. The limit is {limits.DEFENSES}.")
    return defenses


@lru_cache(maxsize=1024)
def parse_grants(text: str, words: Vocabulary = STANDARD) -> tuple[Defense, ...]:
    """What an effect grants: defenses, and also conditions by name."""
    check_text(text, "An effect")
    grants = tuple(_defenses(text.translate(PLAIN).replace("\r", "\n"), words, STATES))
    if len(grants) > limits.DEFENSES:
        raise LimitError(f"An effect grants {len(grants):,} things. The limit is {limits.DEFENSES}.")
    return grants


def check_grants(scan: Scanner) -> None:
    """Refuse what does not parse between the braces that the scanner has passed."""
    for start, end in scan.braces:
        if scan.text.count("{", start, end) > limits.NESTING:
            raise LimitError(f"An effect holds at most {limits.NESTING} pairs of braces.")
        try:
            parse_grants(scan.text[start:end], scan.words)
        except NotationError as error:
            raise error.moved(scan.text, start + error.start, start + error.end) from None


def _defenses(text: str, words: Vocabulary, conditions: tuple[str, ...] = ()) -> Iterator[Defense]:
    """A printed line has semicolons of its own, so a run of text that is not notation is translated as one.

    A run goes on past a statement of notation within a line, such as the `evasion` of a list of qualities.
    """
    run: list[str] = []
    first_error: NotationError | None = None
    inside: list[Defense] = []
    end = 0
    for match in _STATEMENT.finditer(text):
        if not match[0].strip(" \t."):
            continue
        start, new_line, end = match.start(), "\n" in text[end : match.start()], match.end()
        try:
            found = _statement(Scanner(match[0], words), conditions)
        except NotationError as error:
            first_error = first_error or error.moved(text, start + error.start, start + error.end)
            run += ["\n" if new_line else ";", match[0]]
            continue
        inside += found
        if new_line or not run:
            yield from (*_printed(run, first_error, words), *inside)
            run, first_error, inside = [], None, []
    yield from (*_printed(run, first_error, words), *inside)


def _printed(run: list[str], error: NotationError | None, words: Vocabulary) -> Iterator[Defense]:
    if not error:
        return
    from hitmath.text.printed.lines import translate_lines  # Its patterns are slow to compile.

    statements = translate_lines("".join(run[1:]), words)
    if statements is None:
        raise error
    for statement in statements:
        yield from _statement(Scanner(statement, words))


def _statement(scan: Scanner, conditions: tuple[str, ...] = ()) -> list[Defense]:
    if note := scan.phrase(NOTES):
        found = [Defense(note, name=scan.quoted())]
    elif condition := scan.phrase(conditions):
        found = [_switches(scan, Defense("condition", name=condition))]
    else:
        supernatural = scan.phrase(("supernatural", "extraordinary")) == "supernatural"
        if kind := scan.phrase(TRAITS):
            found = _entries(scan, Defense(kind, supernatural=supernatural))
        elif resource := read_resource(scan):
            found = [_switches(scan, resource)]
        elif modifier := read_modifier(scan):
            found = [_switches(scan, replace(modifier, supernatural=supernatural))]
            check_grants(scan)
            _check_playable(scan, modifier, in_effect=bool(conditions))
        elif (state := scan.text.strip().lower()) in STATES:
            raise scan.error(f"{state.capitalize()} is a state, not a defense. Give it with the target's states.")
        else:
            raise scan.unknown("defense", [*TRAITS, *MODIFIERS, *RESOURCES, *conditions], _EXAMPLE)
    scan.accept(".")
    if scan.token:
        raise scan.expected("the end of this defense", "Separate defenses with a semicolon.")
    return found


def _check_playable(scan: Scanner, modifier: Defense, in_effect: bool) -> None:
    """Refuse a modifier that nothing would ever bring into play."""
    if modifier.kind in ONLY_IN_EFFECTS and not in_effect:
        raise scan.error(f"This is for whoever brings it, so it goes in an effect: curse {{{modifier}}}.", 0)
    if (effect := modifier.effect) and (effect.failed_by or effect.at_zero):
        raise scan.error('"failed by" and "stable at 0" are for an effect that an attack brings.', 0)
    if effect and (effect.needs_advantage or effect.deepens):
        raise scan.error('"with advantage" and "deepens" are for an effect that an attack brings.', 0)
    if effect and modifier.kind in ("each turn", "dispelled into") and not is_simple(effect):
        raise scan.error("This takes an effect with at most braces and a time: dazed {no actions} (this turn).", 0)
    if modifier.effect and modifier.kind == "reaction":
        grants = parse_grants(modifier.effect.grants, scan.words)
        if not any(one.covers or (one.kind == "ac" and isinstance(one.bonus, int) and one.bonus > 0) for one in grants):
            raise scan.error("A reaction must raise AC or meet damage: {+5 ac}, {resistance (fire)}.", 0)


def _entries(scan: Scanner, blank: Defense) -> list[Defense]:
    found = [_entry(scan, blank)]
    while TRAITS[blank.kind].scope == "must" and (scan.accept("and") or scan.accept(",")):
        if scan.token != "(" and not scan.at_number():
            raise scan.expected("another amount, as in 5 (weapons) and 3 (fire)", "A new defense follows a ;")
        found.append(_entry(scan, blank))
    return found


def _entry(scan: Scanner, defense: Defense) -> Defense:
    kind, trait = defense.kind, TRAITS[defense.kind]
    if trait.amount == "must" or (trait.amount == "may" and scan.at_number()):
        defense = replace(defense, amount=scan.number(f"the amount of {kind}", *trait.bounds))
        if kind == "miss chance":
            scan.accept("%")
    if trait.scope == "must" or (trait.scope == "may" and scan.token == "("):
        example = kind if defense.amount is None else f"{kind} 5"
        scan.expect("(", f"For example: {example} (fire).")
        defense = _scope(scan, defense)
    if trait.overcome and scan.accept("( all /"):
        defense = replace(defense, covers=("all",), overcome=_ways(scan, types=False))
        scan.expect(")")
    if kind == "regeneration":
        defense = _regeneration(scan, defense)
    defense = _switches(scan, defense)
    if trait.named:
        scan.expect(":", f"For example: {kind} (fire): Aversion to Fire.")
        defense = replace(defense, name=_text_until(scan, "", "the name of the trait"))
    return defense


def _switches(scan: Scanner, defense: Defense) -> Defense:
    """When it is on, and where it comes from."""
    if scan.phrase(("if", "while")):
        defense = replace(defense, only_if=_situations(scan))
    if scan.accept("unless"):
        defense = replace(defense, unless=_situations(scan))
    if scan.accept("["):
        defense = replace(defense, source=_text_until(scan, "]", "where this defense comes from"))
        scan.expect("]")
    return defense


def _scope(scan: Scanner, defense: Defense) -> Defense:
    words = scan.words
    covers: list[str] = []
    conditions: list[str] = []
    allowed = CONDITIONS if defense.kind == "immunity" else ()
    while not (covers or conditions) or scan.phrase((", and", ",", "and")):
        if allowed and scan.token[:1] == '"':
            conditions.append(scan.quoted().lower())
        elif condition := scan.phrase(allowed):
            conditions.append(condition)
        elif (scan.token in words.types or scan.token in words.groups) and scan.peek() != "iron":
            covers.append(words.types.get(scan.token, scan.token))
            scan.take()
        else:
            hint = "Put the name of any other effect in double quotes." if allowed else "A tag goes after a slash."
            raise scan.unknown("damage type", [*words.types, *words.groups, *allowed], hint)
    needs: set[str] = set()
    if covers and scan.accept("from"):
        while not needs or scan.at_word():
            needs.add(_word(scan, words.tags | _SOURCES))
    overcome = _ways(scan) if covers and scan.accept("/") and not scan.accept("-") else ()
    scan.expect(")")
    covered, stopped = tuple(dict.fromkeys(covers)), tuple(dict.fromkeys(conditions))
    return replace(defense, covers=covered, conditions=stopped, needs=frozenset(needs), overcome=overcome)


def _ways(scan: Scanner, commas: bool = False, types: bool = True) -> tuple[tuple[str, ...], ...]:
    """`and` needs all, `or` needs one, and `and` binds tighter."""
    known = scan.words.types | scan.words.tags | _SOURCES if types else scan.words.tags
    ways = [[_word(scan, known)]]
    while joint := scan.phrase(("and", "or", ",", ", or", ", and") if commas else ("and", "or")):
        if joint != "and":
            ways.append([])
        ways[-1].append(_word(scan, known))
    if scan.token == ",":
        raise scan.error("After the slash, write and if all are needed, or or if one is enough.")
    return tuple(dict.fromkeys(tuple(dict.fromkeys(way)) for way in ways))


def _word(scan: Scanner, known: dict[str, str]) -> str:
    if not (word := scan.phrase(known)):
        raise scan.unknown("tag or type", known, "For example: magic, silver, good.")
    return known[word]


def _regeneration(scan: Scanner, defense: Defense) -> Defense:
    ways: list[tuple[str, ...]] = []
    if scan.accept("("):
        for way in _ways(scan, commas=True):
            # People write "acid and fire" for a list: no creature needs both at once.
            ways += [(word,) for word in way] if all(word in scan.words.types for word in way) else [way]
        scan.expect(")")
    return replace(defense, overcome=tuple(dict.fromkeys(ways)), from_zero=scan.accept("from 0"))


def _situations(scan: Scanner) -> tuple[str, ...]:
    situations: list[str] = []
    while not situations or scan.accept("or"):
        scan.accept("in")
        situations.append(scan.name("a situation, such as dim light", ("or", "and", "unless", "in")))
    return tuple(dict.fromkeys(situations))


def _text_until(scan: Scanner, end: str, what: str) -> str:
    start = scan.at
    while scan.token not in (end, ""):
        scan.take()
    if scan.at == start:
        raise scan.expected(what)
    return scan.written(start, scan.at)
