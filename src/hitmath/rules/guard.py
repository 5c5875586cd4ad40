"""A guard: the defenses that are on right now, and the states that a creature is in."""

from functools import cached_property, lru_cache

from hitmath.model.defense import NOTES, Defense
from hitmath.model.traits import TRAITS
from hitmath.model.words import ENERGY
from hitmath.rules.conditions import BLOODIED
from hitmath.text.notation.costs import RESOURCES
from hitmath.text.notation.modifiers import BONUSES, MODIFIERS, OVER_TIME, TAGGING

_TRIGGERS = [kind for kind, trait in TRAITS.items() if trait.triggers]
ARITHMETIC = (*NOTES, *[kind for kind, trait in TRAITS.items() if trait.arithmetic])
_BEYOND_DAMAGE = (*RESOURCES, *[kind for kind, trait in TRAITS.items() if trait.beyond_damage])
_STACKING = ("subtract", "halve", "resistance", *OVER_TIME)
"""Only these kinds count twice when they are there twice."""
ON_ITS_ATTACKS = (
    *("advantage", "disadvantage", "to hit", "damage", "on hit", "denies dex", "misses", "boost", "critical hits"),
    *TAGGING,
)
"""The modifiers that bear only on a creature's own attacks."""
_SYNONYMS = {"paralysis": "paralyzed"}


class Guard:
    """Defenses by kind. Equal guards are one object, so a cache can key on it cheaply."""

    def __init__(
        self, defenses: tuple[Defense, ...], off: tuple[tuple[Defense, str], ...], states: frozenset[str]
    ) -> None:
        self.defenses = defenses
        self.off = off
        """Each defense that is switched off, and a sentence that says why."""
        self.states = states
        """With those that follow from others."""
        self._kinds: dict[str, list[Defense]] = {}
        for defense in sorted(set(defenses), key=str) if len(defenses) > 1 else defenses:
            copies = defenses.count(defense) if defense.kind in _STACKING else 1
            self._kinds.setdefault(defense.kind, []).extend([defense] * copies)
        self.assumed, self.unread = ([note.name for note in defenses if note.kind == kind] for kind in NOTES)
        self.conditions = immunities(self.all("immunity"))
        self.triggered = any(kind in self._kinds for kind in _TRIGGERS)
        self.modifies = any(map(is_modifier, defenses))
        self.only_lessens = all(kind in ARITHMETIC for kind in self._kinds) and not off
        """Whether it only changes amounts, and has no say in how a hit lands or in what follows."""
        self.cares_for_source = any(map(_cares_for_source, defenses))
        self.waits_for_wounds = any(BLOODIED in one.only_if and is_modifier(one) for one, _ in off)

    @cached_property
    def for_damage(self) -> "Guard":
        """Without what no plan reads, so that a prone ogre shares its plans with one that stands."""
        defenses = tuple([one for one in self.defenses if not is_modifier(one) and one.kind not in _BEYOND_DAMAGE])
        return guard_of(defenses, tuple([pair for pair in self.off if not is_modifier(pair[0])]), frozenset())

    @cached_property
    def pools(self) -> dict[str, tuple[int, str]]:
        """The size of each, and what fills it. Those of one name add up."""
        found: dict[str, tuple[int, str]] = {}
        for defense in self.defenses:
            for name, size in defense.pools:
                had, back = found.get(name, (0, ""))
                found[name] = had + size, back if had else defense.back
        return found

    def all(self, kind: str) -> list[Defense]:
        """In an order that does not depend on how they were written."""
        return self._kinds.get(kind, [])

    def has(self, kind: str) -> bool:
        return kind in self._kinds

    def best(self, kind: str) -> Defense | None:
        """The largest of a kind that does not stack."""
        return max(self._kinds[kind], key=lambda defense: defense.amount or 0) if kind in self._kinds else None

    def amount(self, kind: str) -> int:
        return (best.amount or 0) if (best := self.best(kind)) else 0

    def stops(self, effect: str) -> bool:
        """Immunity to exhaustion covers each of its levels."""
        return effect.rstrip(" 0123456789") in self.conditions


guard_of = lru_cache(maxsize=4096)(Guard)


def immunities(defenses: list[Defense]) -> dict[str, Defense]:
    """Each effect that these defenses stop."""
    named = {name: defense for defense in defenses if defense.kind == "immunity" for name in defense.conditions}
    return named | {_SYNONYMS[name]: defense for name, defense in named.items() if name in _SYNONYMS}


def is_modifier(defense: Defense) -> bool:
    return defense.kind in MODIFIERS or defense.kind in BONUSES


def _cares_for_source(defense: Defense) -> bool:
    """Whether it can tell a sword from a spell or a fall, or magic from none."""
    if defense.needs or defense.overcome or defense.kind == "spell immunity":
        return True
    if defense.kind == "resistance" and defense.amount is not None:
        return any(word not in ENERGY for word in defense.covers)
    return "weapons" in defense.covers or "spells" in defense.covers


UNGUARDED = guard_of((), (), frozenset())
