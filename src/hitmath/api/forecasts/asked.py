"""What a forecast may be given. Nothing here loads NumPy."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from hitmath.inputs import Target
from hitmath.model.creature import Creature

Row: TypeAlias = Literal["front", "back"]
Which: TypeAlias = Literal["typical", "worst", "best"] | int
SIDES = ("party", "foes")
FIGHTS = 10_000


class Fighter(Target, frozen=True, kw_only=True):
    """A member of a side. A `name` that no bestiary knows is a label."""

    count: int = 1
    initiative: int | None = None
    """Its bonus."""
    actions: dict[str, str] | None = None
    """By name, each a turn or a spell. They are added to its own."""
    row: Row | None = None
    order: list[str] | None = None
    """The names of its actions, turn by turn. The last is repeated."""
    surprised: bool = False
    level: int | None = None
    """A character's, for the XP difficulty."""
    cr: float | None = None


class Tactics(Struct, frozen=True, forbid_unknown_fields=True):
    """How each side picks its targets: the one with the fewest hit points, or any."""

    party: Literal["focus", "random"] = "focus"
    foes: Literal["focus", "random"] = "random"


class Headcount(Struct, frozen=True):
    """So many of one creature. A table has a row for each of several counts."""

    name: str
    creature: Creature
    counts: range = range(1, 2)
    order: tuple[str, ...] = ()
    surprised: bool = False


MemberLike: TypeAlias = str | Creature | Fighter | Headcount | Mapping[str, Any]
SideLike: TypeAlias = MemberLike | Sequence[MemberLike]
