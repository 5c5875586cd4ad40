"""What a part of an attack is (magic, silver, a weapon), and whether a defense covers it."""

from functools import lru_cache

from hitmath.model.attack import Attack, Part
from hitmath.model.defense import Defense
from hitmath.model.words import ALIGNMENTS, PHYSICAL, SAVES
from hitmath.rules.editions import Ruleset

Facts = frozenset[str]

_SOURCES = frozenset(("weapon", "spell", "hazard"))
_MAGIC = frozenset(("magic", "spell", "epic"))
DEFAULTED = frozenset(("magic", "nonmagical", "attack", "weapon", "spell", "hazard", "melee", "ranged"))
"""The facts that a default can decide."""
SOLID_ADAMANTINE = "solid adamantine"
"""An enhancement bonus can stand in for adamantine against resistance, but not against hardness."""


@lru_cache(maxsize=2048)
def facts_of(rules: Ruleset, attack: Attack, part: Part | None = None) -> Facts:
    """The line's tags, the part's own, and all that they imply."""
    tags = attack.tags
    if part and part.tags:
        overruled = (_SOURCES if part.tags & _SOURCES else set()) | {"nonmagical"}
        if "nonmagical" in part.tags:
            overruled |= _MAGIC | {tag for tag in tags if tag[0] == "+"}
        tags = tags - overruled | part.tags
    named = [name for damage in attack.damage for part in damage.parts for name in part.types]
    first = attack.main or [part for damage in attack.damage for part in damage.parts]
    physical = any(name in PHYSICAL for name in named) or any(not part.types for part in first[:1])
    if attack.helps:
        tags |= {"hazard"}
    return _implied(rules, tags, attack.launcher, SAVES[attack.save.ability] if attack.save else "", physical)


@lru_cache(maxsize=1024)
def _implied(rules: Ruleset, tags: Facts, launcher: Facts, behind_save: str, physical: bool) -> Facts:
    facts = set(tags)
    if bonus := max((int(tag.split()[0]) for tag in tags if tag[0] == "+"), default=0):
        facts |= {"weapon", *(tag for least, tag in rules.ladder if bonus >= least)}
    # Ammunition gains its launcher's magic and alignment, never its material.
    facts |= launcher.intersection(ALIGNMENTS) | ({"ranged"} if launcher else set())
    if tags & _MAGIC or any(tag in _MAGIC or tag[0] == "+" for tag in launcher):
        facts.add("magic")
    if "magic" not in facts:
        facts.add("nonmagical")
    if behind_save == "dex":  # Ruling: what can be dodged fills an area.
        facts.add("area")
    if "adamantine" in tags:
        facts.add(SOLID_ADAMANTINE)
    if "weapon" in facts or not (behind_save or "hazard" in tags):
        facts.add("attack")
        if physical and "spell" not in tags:
            facts.add("weapon")
    return frozenset(facts)


def reach_of(facts: Facts) -> str:
    """Unless the line says otherwise, a weapon is melee and anything else ranged."""
    return "ranged" if "ranged" in facts or not ("melee" in facts or "weapon" in facts) else "melee"


def unstated(attack: Attack, facts: Facts) -> list[str]:
    """The tags that the line could have had, where a default spoke in their place."""
    tags, words = attack.tags, []
    if "magic" not in facts and "nonmagical" not in tags:
        words.append("magic")
    lacks_reach = "attack" in facts and "melee" not in tags and "ranged" not in facts
    if not (tags & _SOURCES or attack.launcher or any(tag[0] == "+" for tag in tags)):
        if "nonmagical" not in tags:
            words.append("spell")
        if lacks_reach:
            words.append("hazard")
        if "weapon" not in facts:
            words.append("weapon")
    return [*words, "melee", "ranged"] if lacks_reach else words


def describe(facts: Facts) -> str:
    magic = "magical" if "magic" in facts else "nonmagical"
    if "attack" not in facts:
        return f"a {magic} effect, not an attack"
    return f"a {magic} {'weapon attack' if 'weapon' in facts else 'attack with no weapon'}"


def covers(rules: Ruleset, defense: Defense, type_: str, facts: Facts) -> bool:
    """Whether the defense names this damage, before asking if it is overcome."""
    return defense.needs <= facts and any(names(rules, defense, word, type_, facts) for word in defense.covers)


def names(rules: Ruleset, defense: Defense, word: str, type_: str, facts: Facts) -> bool:
    """Whether one word before the slash names this damage."""
    if word != type_ and type_ not in rules.words.groups.get(word, ()):
        return False
    if word in ("all", "spells"):
        return word == "all" or "spell" in facts
    # In a flat resistance, a physical type means weapon damage of that type.
    flat = defense.kind == "resistance" and defense.amount is not None and not rules.flat_any_source
    return "weapon" in facts or not (word == "weapons" or (flat and type_ in PHYSICAL))


def overcome_by(defense: Defense, type_: str, types: tuple[str, ...], facts: Facts) -> str:
    """The words after the slash that this damage has. A type overcomes for its own part only."""
    for way in defense.overcome:
        needed = [word for word in way if word not in facts]
        if not needed or (type_ in needed and all(word == type_ or word in types for word in needed)):
            return " and ".join(way)
    return ""
