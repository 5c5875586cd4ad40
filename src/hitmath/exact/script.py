"""A round as a script: its attacks in order, and what each must remember of those before it."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import HitmathError, LimitError, quote
from hitmath.model.attack import Attack, Save, Turn
from hitmath.rules.d20 import saves_of

BEST_OF = -1
"""Stands for `once best of` among the places of damage clauses."""
_MOST_EFFECTS = 16


class State(Struct, frozen=True, cache_hash=True, gc=False):
    """All that an attack's result depends on, apart from dice and hit points."""

    # Through the fight:
    used: tuple[int, ...] = ()
    """Of each resource with a number of uses."""
    vex: int = 0
    """A bit for each attacker that has advantage on its next attack roll."""
    legendary: int = 0
    relentless: bool = False
    endurance: bool = False
    under_temp: int | None = None
    """The hit points beneath the temporary ones, while any of those are left."""
    # Until the target's turn:
    inflicted: int = 0
    stopped: bool = False
    dodged: bool = False
    # Within one attacker's turn:
    once: int = 0
    hit: bool = False
    crit: bool = False
    made: bool = False

    def next_round(self) -> "State":
        return replace(self, inflicted=0, stopped=False, dodged=False)


class Line(Struct, frozen=True):
    """One attack of a turn, with its share of the state."""

    attack: Attack
    strike: Attack
    """The attack without its roll and count: those that differ in nothing else land alike."""
    saves: list[Save]
    attacker: int
    """The attacker's bit."""
    once: dict[int, int]
    """The bit of each clause that works once a turn."""
    limited: dict[int, tuple[int, int]]
    """The resource and the uses of each clause that has a number of them."""
    resource: int | None
    """The resource that the whole line uses."""
    advantage_if: int
    later_once: int
    """What later lines of the turn will ask: the rest is forgotten, so that states merge."""
    later_flags: frozenset[str]
    followed_by_otherwise: bool


class Script:
    def __init__(self, turns: Sequence[Turn]) -> None:
        self.attacks = [attack for turn in turns for attack in turn.attacks]
        self.count = sum([attack.count for attack in self.attacks])
        if not 1 <= self.count <= limits.ATTACKS:
            raise LimitError(f"A round holds from 1 to {limits.ATTACKS:,} attacks, and this has {self.count:,}.")
        self.effects = tuple(dict.fromkeys([name for attack in self.attacks for name in attack.advantage_if]))
        self._check_effects()
        self.resources = 0
        self.lines = [line for place, turn in enumerate(turns) for line in self._lines(turn, 1 << place)]

    def _check_effects(self) -> None:
        if len(self.effects) > _MOST_EFFECTS:
            raise LimitError(f'"advantage if" can name at most {_MOST_EFFECTS} effects in a round.')
        for name in self.effects:
            if not any(name in effects_of(attack) for attack in self.attacks):
                raise HitmathError(
                    f"No attack of this round brings {quote(name)}, so its advantage never comes. "
                    f'Add the effect (DC 15 str or {name}), or write plain "advantage".'
                )

    def _lines(self, turn: Turn, attacker: int) -> list[Line]:
        first = turn.attacks[0].flags
        for flag in ("if hit", "if crit", "otherwise") if first else ():
            if flag in first:
                raise HitmathError(f'"{flag}" needs an earlier attack in the same turn. Join them with a semicolon.')
        lines: list[Line] = []
        bits: dict[object, int] = {}
        resources: dict[object, int] = {}
        later_once, later_flags, otherwise = 0, frozenset[str](), False
        for attack in reversed(turn.attacks):
            once, limited = {}, {}
            # Attacks of one turn that name the same clause share it. A clause named twice in one attack counts twice.
            for place, damage in enumerate(attack.damage):
                if damage.uses or damage.when[:4] == "once":
                    key = damage, attack.damage[:place].count(damage)
                    if damage.when[:4] == "once":
                        once[place] = bits.setdefault(key, 1 << len(bits))
                    if damage.uses:
                        limited[place] = self._resource(resources, key), damage.uses
            if attack.best_of:
                once[BEST_OF] = bits.setdefault(BEST_OF, 1 << len(bits))
            resource = self._resource(resources, len(lines)) if attack.uses else None
            wanted = sum([1 << self.effects.index(name) for name in attack.advantage_if])
            lines.append(
                Line(
                    attack,
                    replace(attack, to_hit=None, count=1),
                    saves_of(attack),
                    attacker,
                    once,
                    limited,
                    resource,
                    wanted,
                    later_once,
                    later_flags,
                    otherwise,
                )
            )
            later_once |= sum(once.values())
            later_flags, otherwise = later_flags | attack.flags, "otherwise" in attack.flags
        return lines[::-1]

    def _resource(self, resources: dict[object, int], key: object) -> int:
        if key not in resources:
            resources[key], self.resources = self.resources, self.resources + 1
        return resources[key]


def effects_of(attack: Attack) -> set[str]:
    named = [*attack.always, *attack.on_fail]
    for damage in attack.damage:
        named += [*damage.effects, *(name for part in damage.parts for name in part.effects)]
    return set(named)
