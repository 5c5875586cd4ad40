"""Hit points, and the changes that rules make to them.

Every number here is an int for one hit, or an array of outcomes for odds. So nothing branches on one.
"""

from typing import ClassVar, get_args

from msgspec import Struct
from msgspec.structs import replace

from hitmath.model.creature import Creature
from hitmath.rules.damage.operations import Amount, at_most, over
from hitmath.rules.status import Depth

UNKNOWN = 10**15
"""Stands for hit points that were not given: no wound empties them, and no healing fills them."""
DEPTHS: tuple[Depth, ...] = get_args(Depth)


class Body(Struct, frozen=True, gc=False):
    hp: Amount
    temp_hp: Amount = 0
    nonlethal: Amount = 0
    drained: Amount = 0
    """How much lower its maximum is. Below 0, it is higher."""
    absorbed: Amount = 0
    """Healing that waits until the rest of a hit has landed."""


class Harm(Struct, frozen=True, gc=False):
    """The amounts of one hit."""

    total: Amount = 0
    nonlethal: Amount = 0
    drain: Amount = 0
    healing: Amount = 0

    def as_change(self, has_temp_hp: bool = True) -> Body:
        """What it adds to a body. Temporary hit points take it all at first, and `Hurt.settled` passes on the rest."""
        lost = self.nonlethal - self.total
        hp, temp_hp = (0, lost) if has_temp_hp else (lost, 0)
        return Body(hp, temp_hp, self.nonlethal, self.drain, self.healing)


NO_HARM = Harm()


def maximum(creature: Creature, body: Body) -> Amount:
    return (UNKNOWN if creature.max_hp is None else creature.max_hp) - body.drained


def stands(body: Body) -> Amount:
    """A quick test for the commonest depth, `up`."""
    return (body.hp > body.nonlethal) & (body.drained <= 0)


def depth_of(creature: Creature, body: Body, down_at: int, dead_at: int) -> Amount:
    """A place in `DEPTHS`: the last of these that holds."""
    left = body.hp + body.temp_hp
    signs = (
        body.nonlethal == left,
        body.nonlethal > left,
        body.hp == 0,
        (body.hp == 0) & (body.nonlethal > left),
        body.hp <= down_at,
        body.hp <= dead_at,
        maximum(creature, body) <= 0,
    )
    depth = 0
    for place, holds in enumerate(signs, 1):
        depth = depth + (place - depth) * holds
    return depth


class Change(Struct, frozen=True, cache_hash=True):
    barred_by: ClassVar[str] = "no healing"
    """For one that is a gain: the defense that stops it."""
    is_all_harm: ClassVar[bool] = False
    """With no harm, it changes nothing."""

    def apply(self, creature: Creature, body: Body, harm: Harm) -> Body:
        raise NotImplementedError


class Hurt(Change, frozen=True):
    """Takes a hit. It is a sum and then `settled`, so that odds can add up many at once."""

    overflows: bool = False
    """Nonlethal damage past maximum hit points is lethal."""
    least_maximum: int = 0
    stops_at_zero: bool = False
    """Below 0, hit points then only measure massive damage, for which a drain that is spared still counts."""
    is_all_harm = True

    def apply(self, creature: Creature, body: Body, harm: Harm) -> Body:
        add = harm.as_change()
        summed = Body(
            body.hp,
            body.temp_hp + add.temp_hp,
            body.nonlethal + add.nonlethal,
            body.drained + add.drained,
            add.absorbed,
        )
        return self.settled(creature, summed)

    def settled(self, creature: Creature, body: Body) -> Body:
        most = self.least_maximum + over(maximum(creature, body), self.least_maximum)
        excess = over(body.nonlethal, most) if self.overflows else 0
        temp_hp = body.temp_hp - excess
        hp = at_most(body.hp - over(-temp_hp), most)
        spared = most - maximum(creature, body)
        if self.least_maximum and self.stops_at_zero:
            hp = hp - spared * (hp <= 0)
        return Body(hp, over(temp_hp), body.nonlethal - excess, body.drained - spared, body.absorbed)


class Heal(Change, frozen=True):
    """Restores hit points, and cures as much nonlethal damage."""

    amount: int

    def apply(self, creature: Creature, body: Body, harm: Harm) -> Body:
        return _healed(body, self.amount, maximum(creature, body))


class Absorb(Change, frozen=True):
    """Takes up the healing that came with a hit."""

    wasted: bool = False
    to_half: bool = False
    """It stops at half of the maximum."""

    def apply(self, creature: Creature, body: Body, harm: Harm) -> Body:
        return replace(body if self.wasted else self.gain(creature, body), absorbed=0)

    def gain(self, creature: Creature, body: Body) -> Body:
        most = maximum(creature, body)
        return _healed(body, body.absorbed, most // 2 if self.to_half else most)


class AbsorbAsTemporary(Absorb, frozen=True):
    barred_by = "no temporary hp"

    def gain(self, creature: Creature, body: Body) -> Body:
        return _with_temporary(body, body.absorbed)


class Leech(Change, frozen=True):
    """An attacker regains half of the damage that it dealt, or all that it drained."""

    drained: bool

    def apply(self, creature: Creature, body: Body, harm: Harm) -> Body:
        return _healed(body, harm.drain if self.drained else harm.total // 2, maximum(creature, body))


class RaiseMaximum(Change, frozen=True):
    """Hit points rise with it. Like temporary ones, two such gains do not add up."""

    amount: int
    before: int = 0
    """An earlier rise, which a drain may hide."""

    def apply(self, creature: Creature, body: Body, harm: Harm) -> Body:
        gain = over(self.amount, self.before + over(-body.drained, self.before))
        return replace(body, hp=body.hp + gain, drained=body.drained - gain)


class Regenerate(Change, frozen=True):
    """With no known maximum, it stops at the hit points that the creature started with."""

    amount: int
    cures: int | None = None
    """If set, so much nonlethal damage goes, and the amount is spent on what is left of that first."""

    def apply(self, creature: Creature, body: Body, harm: Harm) -> Body:
        amount = self.amount
        if self.cures is not None:
            left = over(body.nonlethal, self.cures)
            body, amount = replace(body, nonlethal=over(left, amount)), over(amount, left)
        most = maximum(creature, body) if creature.max_hp is not None else (creature.hp or 0) - body.drained
        return _healed(body, amount, most)


class Bleed(Change, frozen=True):
    def apply(self, creature: Creature, body: Body, harm: Harm) -> Body:
        return replace(body, hp=body.hp - 1)


class SetHp(Change, frozen=True):
    hp: int

    def apply(self, creature: Creature, body: Body, harm: Harm) -> Body:
        return replace(body, hp=self.hp)


class StandAt(Change, frozen=True):
    """It has these hit points in place of none."""

    hp: int

    def apply(self, creature: Creature, body: Body, harm: Harm) -> Body:
        return replace(body, hp=at_most(self.hp, maximum(creature, body)))


class GrantTemporary(Change, frozen=True):
    """Temporary hit points never add up: the larger amount stays."""

    amount: int
    barred_by = "no temporary hp"

    def apply(self, creature: Creature, body: Body, harm: Harm) -> Body:
        return _with_temporary(body, self.amount)


class LoseTemporary(Change, frozen=True):
    def apply(self, creature: Creature, body: Body, harm: Harm) -> Body:
        return replace(body, temp_hp=0)


class Restore(Change, frozen=True):
    """A night's rest: it ends a drain, and may heal every wound."""

    heals: bool
    barred_by = ""

    def apply(self, creature: Creature, body: Body, harm: Harm) -> Body:
        return Body(creature.max_hp) if self.heals else replace(body, hp=at_most(body.hp, creature.max_hp), drained=0)


def _with_temporary(body: Body, amount: Amount) -> Body:
    return replace(body, temp_hp=body.temp_hp + over(amount, body.temp_hp))


def _healed(body: Body, amount: Amount, most: Amount) -> Body:
    hp = body.hp + at_most(amount, over(most, body.hp))
    return replace(body, hp=hp, nonlethal=over(body.nonlethal, amount))
