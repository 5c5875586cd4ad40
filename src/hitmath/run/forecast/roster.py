"""Who fights. Combatants that differ only in how they stand are of one kind, and share what is worked out."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import force_setattr, replace

from hitmath.model.attack import Turn
from hitmath.model.creature import Creature
from hitmath.rules import arrival
from hitmath.rules.dying import constitution_of
from hitmath.rules.editions import Ruleset
from hitmath.rules.lines import Line
from hitmath.rules.outlook import named_states
from hitmath.rules.sheet import Sheet
from hitmath.rules.status import FRESH, Status
from hitmath.run.forecast.arrays import Array

PARTY, FOES = 0, 1
_BLANK = Creature()


class Option(Struct, frozen=True, eq=False):
    """One of a combatant's actions."""

    name: str
    turn: Turn
    lines: tuple[Line, ...]

    @property
    def timing(self) -> str:
        """Empty for the turn's action."""
        return min(self.turn.attacks[0].flags & TIMINGS, default="")


TIMINGS = frozenset(("bonus action", "free action", "legendary action", "as a reaction", "on death"))


class Member(Struct, frozen=True, kw_only=True):
    """Members are numbered from 1, the party first. The effects in a `status` name them by those numbers."""

    name: str
    creature: Creature
    options: tuple[Option, ...]
    unplayed: tuple[str, ...] = ()
    """The names of its other actions."""
    order: tuple[str, ...] = ()
    """The names of the options that it takes, turn by turn. The last is repeated."""
    surprised: bool = False
    status: Status | None = None
    """If it is in the midst of a fight. Otherwise it has its creature's states."""
    drained: int = 0


class Kind(Struct, frozen=True, eq=False):
    number: int
    side: int
    name: str
    """Of the first such combatant."""
    creature: Creature
    sheet: Sheet
    options: tuple[Option, ...]
    order: tuple[str, ...]
    members: list[int]

    @property
    def in_front(self) -> bool:
        return self.creature.row == "front"

    def timed(self, timing: str) -> list[Option]:
        return [option for option in self.options if option.timing == timing]


class Roster:
    def __init__(self, rules: Ruleset, party: Sequence[Member], foes: Sequence[Member]) -> None:
        self.rules, self.members = rules, dict(enumerate([*party, *foes], 1))
        self.width = len(self.members) + 1
        """Of a lane. Its place 0 stands for nobody."""
        self.sides = slice(1, len(party) + 1), slice(len(party) + 1, self.width)
        self.numbers = [np.arange(side.start, side.stop)[:, None] for side in self.sides]
        """Those of each side, as a column."""
        self.kept_for_later: dict[str, float] = {}
        """The share of each pool that the party saves for later encounters, by what brings the pool back."""
        kinds: dict[object, Kind] = {}
        numbers = [0]
        for who, member in self.members.items():
            side, creature = int(who > len(party)), _at_full_health(member.creature)
            key = side, msgspec.json.encode(creature), member.order
            if key not in kinds:
                sheet = arrival.sheet_of_creature(rules, creature)
                kinds[key] = Kind(len(kinds), side, member.name, creature, sheet, member.options, member.order, [])
            kinds[key].members.append(who)
            numbers.append(kinds[key].number)
        self.kinds = list(kinds.values())
        self._kinds_by_side = [[kind for kind in self.kinds if kind.side == side] for side in (PARTY, FOES)]
        self.kind_of = np.array(numbers)
        self.side_of = np.array([self.kinds[number].side for number in numbers])
        self.max_hp = np.array([self.kinds[number].creature.max_hp for number in numbers])
        self._constitution = np.array([constitution_of(self.kinds[number].creature) for number in numbers])

    @cached_property
    def asked_about(self) -> set[str]:
        """The states that anyone's defenses or attacks ask about."""
        asked: set[str] = set()
        for kind in self.kinds:
            asked |= named_states(kind.sheet, FRESH, [one for option in kind.options for one in option.turn.attacks])
        return asked

    @cached_property
    def any_dispels(self) -> bool:
        options = [option for kind in self.kinds for option in kind.options]
        return any(attack.dispel is not None for option in options for attack in option.turn.attacks)

    def as_one(self, who: Array) -> Creature:
        """A creature whose maximum and Constitution are arrays, so that one change serves all of these."""
        creature = copy(_BLANK)
        force_setattr(creature, "max_hp", self.max_hp[who])
        force_setattr(creature, "constitution", self._constitution[who])
        return creature

    def of_side(self, side: int) -> list[Kind]:
        return self._kinds_by_side[side]

    def size(self, side: int) -> int:
        return int(self.sides[side].stop - self.sides[side].start)


def _at_full_health(creature: Creature) -> Creature:
    most, states = creature.max_hp or creature.hp, tuple({arrival.CHARACTER}.intersection(creature.states))
    return replace(creature, name="", hp=most, max_hp=most, temp_hp=0, nonlethal=0, death_failures=0, states=states)
