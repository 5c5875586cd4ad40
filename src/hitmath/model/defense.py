"""Defenses: statements about a creature, of all that changes its rolls and the damage that it takes or deals."""

from collections.abc import Iterable

from msgspec import Struct

from hitmath.errors import listed
from hitmath.model.attack import Cost, Part, write_parts
from hitmath.model.dice import Expr
from hitmath.model.effect import Effect, Save
from hitmath.model.words import CONDITIONS

NOTES = ("assumed", "unread")
"""Kinds that only carry a sentence to the result."""

BOOSTS = ("boost", "save boost")
RECOVERIES = ("recovers", "recovers up to")

SOURCE_WORDS = {"attack": "attacks", "weapon": "weapons", "spell": "spells"}


class Defense(Struct, frozen=True, cache_hash=True):
    """One statement, such as `resistance 5 (weapons/magic)`. `kind` is its opening words."""

    kind: str
    amount: int | None = None
    covers: tuple[str, ...] = ()
    """Types and groups."""
    needs: frozenset[str] = frozenset()
    """Tags that the damage or the attack must have: `from attacks`, `(melee)`."""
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
    """The trait that it triggers, the condition that it brings, the pool that it recovers, or a note's sentence."""
    granted: str = ""
    """The effect that brought it, if it is not the creature's own."""
    bonus: Expr | None = None
    """What it adds to AC, attack rolls, saves or damage."""
    abilities: tuple[str, ...] = ()
    """The saves that it is about, if not all."""
    damage: tuple[Part, ...] = ()
    save: Save | None = None
    effect: Effect | None = None
    """What a reaction brings. `amount` is then its uses."""
    cost: Cost | None = None
    """Of a reaction, a reroll or a boost."""
    pools: tuple[tuple[str, int], ...] = ()
    """The name and the size of each pool that it gives."""
    back: str = ""
    """What fills them sooner than a long rest: `short rest` or `each turn`. For a recovery, when it comes."""
    once: bool = False
    """For a recovery: it works once between two long rests."""
    chance: tuple[int, int] | None = None
    """So many faces of a die with so many sides bring its effect."""
    advantage: bool = False
    """Its save has it."""
    on_your_turn: bool = False
    """Its ongoing damage comes on the turns of whoever brought the effect."""

    def __str__(self) -> str:
        if self.kind in NOTES:
            return f'{self.kind} "{self.name}"'
        words = [
            "supernatural" if self.supernatural else "",
            self._opening(),
            f"({scope})" if (scope := self._scope()) else "",
            "from 0" if self.from_zero else "",
            self.only_if and f"if {' or '.join(self.only_if)}",
            self.unless and f"unless {' or '.join(self.unless)}",
            self.source and f"[{self.source}]",
        ]
        text = " ".join([str(word) for word in words if word])
        return (
            f"{text}: {self.name}" if self.name and self.kind not in ("condition", "situation", *RECOVERIES) else text
        )

    def _opening(self) -> str:
        if self.kind == "condition":
            return self.name
        if self.kind == "situation":
            return f"situation {self.name}"
        if self.kind == "slots":
            return f"slots {'/'.join([str(size) for _, size in self.pools])}"
        if self.pools:
            return f"pool {self.pools[0][1]} {self.pools[0][0]}"
        if self.kind in RECOVERIES:
            return f"{self.kind} {self.amount} {self.name}"
        if self.bonus is not None and self.kind not in BOOSTS:
            return f"+{self.bonus} {self.kind}".replace("+-", "-")
        if self.damage:
            when = "on your turn" if self.on_your_turn else ""
            return " ".join(filter(None, (self.kind, str(self.save or ""), write_parts(self.damage), when)))
        if self.effect:
            price = self.cost or (self.amount and f"{self.amount} uses")
            return " ".join(filter(None, (self.kind, self._test(), str(self.effect), f"({price})" if price else "")))
        amount = self.bonus if self.kind in BOOSTS else self.amount
        opening = self.kind if amount is None else f"{self.kind} {amount}"
        if self.save:
            return f"{opening} {self.save}{' with advantage' if self.advantage else ''}"
        return f"{opening} ({self.cost})" if self.cost else opening

    def _test(self) -> str:
        """The roll that decides whether its effect comes."""
        if self.chance:
            return f"{self.chance[0]} in {self.chance[1]}"
        if self.save and self.kind != "reaction":
            return f"{self.save} or"
        return str(self.save or "")

    def _scope(self) -> str:
        ways = [" and ".join(way) for way in self.overcome]
        if self.pools or self.kind in RECOVERIES:
            return f"{self.back}, once" if self.once else self.back
        if self.kind == "regeneration":
            return ", ".join(ways)
        if self.abilities or (self.needs and not self.covers):
            return " and ".join(self.abilities) or " ".join(sorted(self.needs))
        names = [*self.covers, *(name if name in CONDITIONS else f'"{name}"' for name in self.conditions)]
        scope = ", ".join(names) if self.conditions or not names else listed(names)
        if self.needs:
            needs = sorted(self.needs, key=lambda tag: (tag in SOURCE_WORDS, tag))
            scope += " from " + " ".join(SOURCE_WORDS.get(tag, tag) for tag in needs)
        return f"{scope}/{' or '.join(ways)}" if ways else scope


def write_defenses(defenses: Iterable[Defense]) -> str:
    return "; ".join(map(str, defenses))
