"""What a combatant is right now, apart from its hit points. Saved fights hold these values as they are."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from hitmath import limits
from hitmath.model.effect import Save
from hitmath.model.words import INSIDE

Life: TypeAlias = Literal["up", "staggered", "unconscious", "disabled", "dying", "stable", "dead"]
Depth: TypeAlias = Literal["up", "staggered", "knocked out", "disabled", "senseless", "down", "past", "drained"]
"""How deep its wounds go. `senseless` is knocked out at exactly 0 HP, and `past` is deep enough to kill."""
Rest: TypeAlias = Literal["short", "long"]
_Count: TypeAlias = Annotated[int, Meta(ge=0, le=limits.NUMBER)]

EMPTIED: tuple[Depth, ...] = ("disabled", "senseless", "down", "past", "drained")
"""The depths at which it has no hit points left."""
_AWAKE: tuple[Depth, ...] = ("up", "staggered", "disabled")
NOBODY = 0
"""Stands for the attacker of a hit that has none."""
REACTION = "reaction"


class _Value(Struct, frozen=True, cache_hash=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


class Lasting(_Value, frozen=True):
    """An effect that is on a combatant."""

    name: str
    grants: str = ""
    by: int | None = None
    """Who brought it, if that still matters."""
    held: bool = False
    """It ends with the concentration of whoever brought it."""
    clock: int | None = None
    turns: _Count | None = None
    """How many turns of `clock` have yet to start. It ends as the last of them does."""
    ends: bool = False
    """It lasts to the end of that turn."""
    save: Save | None = None
    """Made as each of its turns ends, to end it."""
    save_flags: tuple[str, ...] = ()
    source: Literal["", "magic", "spell"] = ""
    one_roll: bool = False
    """It ends with the first attack roll that it bears on."""
    gripped: bool = False
    """It ends when whoever brought it is incapacitated or dead."""
    fragile: bool = False
    """It ends when its bearer takes damage."""
    peaceful: bool = False
    """It ends when its bearer attacks."""
    level: _Count = 0
    """Of the spell that brought it."""
    buoyed: bool = False
    """It ends with its bearer's temporary hit points, and they with it."""
    curable: bool = False
    """It ends when its bearer is healed."""
    jolted: bool = False
    """Its save is also made when anyone but whoever brought it damages its bearer."""
    tethered: bool = False
    """It ends when whoever brought it has no hit points left."""
    sole: bool = False
    """It ends when whoever brought it brings such an effect on another."""

    @property
    def is_plain(self) -> bool:
        """Whether it is only a name, with nothing to end it."""
        return self == Lasting(self.name)

    @property
    def is_inside(self) -> bool:
        """Whether whoever brought it has swallowed or engulfed its bearer."""
        return self.name in INSIDE and self.by not in (None, NOBODY)


class Use(_Value, frozen=True):
    """Something that is spent, and what brings it back."""

    name: str
    count: _Count = 1
    back: Literal["turn", "short", "long"] = "long"
    recharge: Annotated[int, Meta(ge=1, le=6)] | None = None


class Progress(_Value, frozen=True):
    """What the later lines of an action ask about its earlier ones."""

    hit: bool = False
    crit: bool = False
    made: bool = False
    """The last line was made, or one before it that it stands in for."""
    skipping: bool = False
    unpaid: bool = False
    """The last line was not paid for, so neither are those that its price covers."""
    hits: tuple[int, ...] = ()
    """Whom this line has hit, once for each hit, if the next line counts them."""
    earlier_hits: tuple[int, ...] = ()
    """The same of the line before."""
    first_crit: bool = False
    """The first hit was critical."""
    hp_left: _Count | None = None
    """Of the pool of hit points that this line has rolled."""
    killed: bool = False


class Status(_Value, frozen=True):
    depth: Depth = "up"
    stable: bool = False
    dead: bool = False
    rising: bool = False
    """At 0 HP, with a save still to come that may keep it on its feet."""
    stopped: bool = False
    """Its regeneration is stopped for its next turn."""
    successes: _Count = 0
    failures: _Count = 0
    effects: tuple[Lasting, ...] = ()
    """Sorted, so that equal statuses compare equal. So are the next two."""
    spent: tuple[Use, ...] = ()
    this_turn: tuple[str, ...] = ()
    """What it has used that comes back as any turn starts."""
    rage_kept: bool = False
    raised: Annotated[int, Meta(ge=0, le=limits.NUMBER)] = 0
    """By how much its maximum hit points were raised. A body cannot tell, once it is drained as well."""
    progress: Progress | None = None

    @property
    def life(self) -> Life:
        if self.dead or self.depth == "drained":
            return "dead"
        if self.depth == "down" or self.depth == "past":
            return "stable" if self.stable else "dying"
        if self.depth == "knocked out" or self.depth == "senseless":
            return "unconscious"
        return self.depth

    @property
    def passed_out(self) -> bool:
        """Whether its wounds leave it alive and unconscious."""
        return self.depth not in _AWAKE and not self.rising and not self.dead

    @property
    def has_fallen(self) -> bool:
        return self.dead or self.depth in EMPTIED or self.passed_out

    @property
    def outward(self) -> "Status":
        """What of it makes its guard."""
        return Status(self.depth, effects=self.effects) if self.passed_out else Status(effects=self.effects)

    def used(self, name: str) -> int:
        return next((use.count for use in self.spent if use.name == name), 0)


FRESH = Status()
