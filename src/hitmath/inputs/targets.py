"""Turns what a caller may pass as rules or as a creature into values."""

import re
from collections.abc import Mapping
from functools import lru_cache
from os import PathLike
from typing import Any, TypeAlias, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from hitmath import limits
from hitmath.errors import HitmathError, LimitError, NotationError, quote, suggest
from hitmath.model.creature import Creature, Skipped
from hitmath.model.mismatch import mismatch
from hitmath.model.words import SAVE_SPELLINGS, SAVES, Vocabulary
from hitmath.rules.editions import FIFTH_2014, Ruleset
from hitmath.rules.house import HouseRules, house_ruleset, ruleset_named
from hitmath.text.notation.defenses import parse_defenses


class Target(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A creature to start from, by name or as a stat block, and whatever differs from it."""

    name: str | None = None
    statblock: str | None = None
    defenses: str | None = None
    ac: int | None = None
    hp: int | None = None
    max_hp: int | None = None
    temp_hp: int | None = None
    death_failures: int | None = None
    saves: dict[str, int] | None = None
    states: list[str] | None = None
    touch_ac: int | None = None
    flat_footed_ac: int | None = None
    """For 3.5 and pf1: its AC when it is denied its Dexterity bonus."""
    nonlethal: int | None = None
    constitution: int | None = None
    spell_level: int | None = None
    type: str | None = None


RulesLike: TypeAlias = str | PathLike[str] | Mapping[str, Any] | HouseRules | Ruleset | None
TargetLike: TypeAlias = str | Creature | Target | Mapping[str, Any] | None

NOBODY = Creature()
_START_FROM = ("name", "statblock")
_T = TypeVar("_T")


def convert(value: object, schema: type[_T]) -> _T:
    """Check plain data against a schema, and suggest the field that a misspelt one meant."""
    try:
        return msgspec.convert(value, schema)
    except (msgspec.ValidationError, RecursionError, UnicodeError) as error:
        if unknown := re.match(r"Object contains unknown field `(.*?)`(?: - at `\$\.(.*)`)?$", str(error), re.S):
            known = (
                *getattr(schema, "__struct_fields__", ()),
                *Target.__struct_fields__,
                *HouseRules.__struct_fields__,
            )
            where = f" in {unknown[2]}" if unknown[2] else ""
            hint = f"It belongs {'outside' if where else 'in the target'}." if unknown[1] in known else ""
            raise HitmathError(
                f"Unknown field {quote(unknown[1])}{where}. {hint or suggest(unknown[1], known)}"
            ) from None
        raise mismatch(error) from None


def read_toml(path: str | PathLike[str]) -> dict[str, Any]:
    from hitmath.text.readers import decode
    from hitmath.text.readers.toml_files import curly_quotes, loads

    text = ""
    try:
        with open(path, "rb") as file:
            content = file.read(limits.REQUEST + 1)
        if len(content) > limits.REQUEST:
            raise LimitError(f"it is over the limit of {limits.REQUEST:,} bytes")
        text = decode(content)
        return loads(text)
    except (OSError, ValueError, RecursionError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise HitmathError(f"Cannot read {path} as TOML: {str(cause)[:200]}.{curly_quotes(text)}") from None


def ruleset(rules: RulesLike) -> Ruleset:
    if rules is None:
        return FIFTH_2014
    if isinstance(rules, Ruleset):
        return rules
    if isinstance(rules, str):
        return ruleset_named(rules)
    if isinstance(rules, PathLike):
        return house_ruleset(read_toml(rules))
    if isinstance(rules, Mapping | HouseRules):
        return house_ruleset(rules)
    raise HitmathError('rules must be a name such as "3.5", a path to house rules, or their table.')


def creature_for(target: TargetLike, rules: Ruleset, bestiary: str | None = None) -> Creature:
    if bestiary is not None:
        from hitmath.content import catalog

        bestiary = catalog.bestiary_named(bestiary.lower())
    if isinstance(target, Creature):
        return _from_own(target, bestiary or rules.bestiary) if target.name and not target.source else target
    if isinstance(target, str):
        return _plain_defenses(target, rules.words) or _from_text(target, rules, bestiary or rules.bestiary)
    if target is None:
        return NOBODY
    if not isinstance(target, Target):
        target = convert(target, Target)
        if (target.name, target.statblock, target.saves, target.states) == (None, None, None, None):
            return _described(target)
    return changed(_base(target, rules, bestiary or rules.bestiary), target)


@lru_cache(maxsize=256)
def _described(target: Target) -> Creature:
    return changed(NOBODY, target)


def changed(base: Creature, target: Target) -> Creature:
    """The creature with the target's numbers in place of its own, and the target's defenses added."""
    fields = {key: value for key, value in asdict(target).items() if value is not None and key not in _START_FROM}
    if target.defenses is not None:
        fields["defenses"] = "\n".join(filter(None, (base.defenses, target.defenses)))
    if target.states is not None and "character" in base.states and "character" not in target.states:
        fields["states"] = ["character", *target.states]
    if target.saves is not None:
        given = {SAVES.get(SAVE_SPELLINGS.get(name.lower(), "")) for name in target.saves}
        fields["saves"] = {name: bonus for name, bonus in base.saves.items() if SAVES[name] not in given} | target.saves
    if target.ac is not None and target.flat_footed_ac is None:
        fields["flat_footed_ac"] = flat_footed_at(base, target.ac)
    if target.hp is None and target.max_hp is not None:
        fields["hp"] = target.max_hp
    elif target.max_hp is None and target.hp is not None and base.max_hp is not None:
        fields["max_hp"] = max(target.hp, base.max_hp)  # Hit dice can be rolled above their average.
    return Creature(**fields if base is NOBODY else asdict(base) | fields)


def flat_footed_at(creature: Creature, ac: int) -> int | None:
    """With another AC, it keeps its Dexterity bonus."""
    if creature.ac is None or creature.flat_footed_ac is None:
        return creature.flat_footed_ac
    return ac - creature.ac + creature.flat_footed_ac


def variant(base: Creature, defenses: str) -> Creature:
    """The creature with more defenses, under a name that says so."""
    name = " + ".join(filter(None, (base.name, defenses.strip())))
    return replace(changed(base, Target(defenses=defenses.strip())), name=name)


def _from_own(own: Creature, bestiary: str | None) -> Creature:
    """As in a request, a known name is a creature to start from. Any other is a label, if there is more to go on."""
    from hitmath.content import catalog

    given = msgspec.to_builtins(own)
    if not (base := catalog.lookup(own.name, bestiary) if len(given) > 1 else catalog.find(own.name, bestiary)):
        return own
    return overlaid(base, own)


def overlaid(base: Creature, own: Creature) -> Creature:
    """`base`, changed by all that `own` sets."""
    given = msgspec.to_builtins(own)
    target = Target(**{key: given.pop(key) for key in Target.__struct_fields__ if key in given})
    return replace(changed(base, target), **given)


def _base(target: Target, rules: Ruleset, bestiary: str | None) -> Creature:
    if target.name is None and target.statblock is None:
        return NOBODY
    from hitmath.content import catalog

    if target.statblock is None:
        return _named(target.name or "", rules, bestiary) or catalog.find(target.name or "", bestiary, rules.bestiary)
    from hitmath.text.readers import read_creatures

    skipped: list[Skipped] = []
    found = read_creatures(
        target.statblock, rules.words, skip=skipped.append, known=catalog.finder(bestiary, rules.bestiary)
    )
    return catalog.choose(found, target.name, skipped)


@lru_cache(maxsize=256)
def _plain_defenses(text: str, words: Vocabulary) -> Creature | None:
    """Text that is clearly no name needs no look-up."""
    if text.strip() and not re.match(
        r"(?i)\s*(resistance|immunity|vulnerability|subtract|threshold)\b[\s\d]*[(\d]", text
    ):
        return None
    parse_defenses(text, words)
    return Creature(defenses=text)


def _named(text: str, rules: Ruleset, bestiary: str | None) -> Creature | None:
    """By its name alone, or with more defenses: `troll; resistance (slashing)`."""
    from hitmath.content import catalog

    name, _, more = text.partition(";")
    if found := catalog.lookup(text, bestiary, rules.bestiary):
        return found
    return variant(found, more) if more and (found := catalog.lookup(name, bestiary, rules.bestiary)) else None


def _from_text(text: str, rules: Ruleset, bestiary: str | None) -> Creature:
    from hitmath.content import catalog

    if found := _named(text, rules, bestiary):
        return found
    try:
        parse_defenses(text, rules.words)
    except NotationError as error:
        from hitmath.text.readers import is_statblock

        if ac := re.fullmatch(r"(?i)\s*ac:? *(\d{1,6})\s*", text):
            raise HitmathError(f"An AC is no defense. Give it apart: --ac {ac[1]}, or the field ac.") from None
        if is_statblock(text):
            return _base(Target(statblock=text), rules, bestiary)
        if error.unknown == "defense" and not error.start and re.fullmatch(r"[^\d(;\n]*\d*", text):
            try:
                return catalog.find(text, bestiary, rules.bestiary)
            except HitmathError as unknown:
                if unknown.has_guess or not error.has_guess:
                    raise unknown from None
        raise
    return Creature(defenses=text)
