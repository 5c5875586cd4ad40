"""Defenses: everything about a target that changes damage or answers it."""

from collections.abc import Iterable

from msgspec import Struct

from hitmath.errors import listed
from hitmath.model.words import CONDITIONS

NOTES = ("assumed", "unread")
"""Kinds that only carry a sentence to the result."""

SOURCE_WORDS = {"attack": "attacks", "weapon": "weapons", "spell": "spells"}


class Defense(Struct, frozen=True, cache_hash=True):
    """One statement, such as `resistance 5 (weapons/magic)`. `kind` is its opening words."""

    kind: str
    amount: int | None = None
    covers: tuple[str, ...] = ()
    """Types and groups."""
    needs: frozenset[str] = frozenset()
    """Tags that the damage must have: `from attacks`."""
    overcome: tuple[tuple[str, ...], ...] = ()
    """The damage gets through if it has every word of any one of these."""
    conditions: tuple[str, ...] = ()
    from_zero: bool = False
    supernatural: bool = False
    only_if: tuple[str, ...] = ()
    """It is off until one of these states is set."""
    unless: tuple[str, ...] = ()
    """It is on until one of these states is set."""
    source: str = ""
    name: str = ""
    """The trait that it triggers, or a note's sentence."""

    def __str__(self) -> str:
        if self.kind in NOTES:
            return f'{self.kind} "{self.name}"'
        words = [
            "supernatural" * self.supernatural,
            self.kind,
            "" if self.amount is None else str(self.amount),
            f"({scope})" if (scope := self._scope()) else "",
            "from 0" * self.from_zero,
            self.only_if and f"if {' or '.join(self.only_if)}",
            self.unless and f"unless {' or '.join(self.unless)}",
            self.source and f"[{self.source}]",
        ]
        return " ".join(str(word) for word in words if word) + (f": {self.name}" if self.name else "")

    def _scope(self) -> str:
        ways = [" and ".join(way) for way in self.overcome]
        if self.kind == "regeneration":
            return ", ".join(ways)
        names = [*self.covers, *(name if name in CONDITIONS else f'"{name}"' for name in self.conditions)]
        scope = ", ".join(names) if self.conditions or not names else listed(names)
        if self.needs:
            needs = sorted(self.needs, key=lambda tag: (tag in SOURCE_WORDS, tag))
            scope += " from " + " ".join(SOURCE_WORDS.get(tag, tag) for tag in needs)
        return f"{scope}/{' or '.join(ways)}" if ways else scope


def write_defenses(defenses: Iterable[Defense]) -> str:
    return "; ".join(map(str, defenses))
