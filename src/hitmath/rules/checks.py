"""Attack rolls, saves and the other rolls that decide how a hit lands."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from hitmath.errors import HitmathError
from hitmath.model.creature import Creature
from hitmath.model.defense import Defense
from hitmath.model.dice import Expr, add, bounds
from hitmath.model.effect import Save
from hitmath.model.words import SAVES
from hitmath.rules import wounds
from hitmath.rules.body import Body, Harm
from hitmath.rules.conditions import COVER, HELPLESS
from hitmath.rules.damage.operations import Amount
from hitmath.rules.editions import Ruleset
from hitmath.rules.effects import end
from hitmath.rules.guard import Guard
from hitmath.rules.scene import Die, Roll, Scene
from hitmath.rules.spending import can_pay, pay, pools_left
from hitmath.rules.status import Lasting, Use

LEGENDARY = "legendary resistance"


class Reach(Roll, frozen=True, kw_only=True):
    """A roll whose result is its margin, as far as anything can still turn it."""

    short: int = 0
    """A miss by up to this much may yet be boosted."""
    clear: int = 0
    """A hit by less than this may yet be parried."""

    def margins(self) -> tuple[int, int]:
        return -self.short - 1, self.clear

    def possible(self) -> Sequence[Any]:
        return range(-self.short - 1, self.clear + 1)

    def result(self, natural: int, margin: int) -> Any:
        return min(max(margin, -self.short - 1), self.clear)

    def passes(self, result: Any) -> bool:
        return bool(result >= 0)


class AttackRoll(Reach, frozen=True, kw_only=True):
    """Its result is its margin, and whether it threatens a critical hit. `need` is added to the target's AC."""

    crit_range: int = 20
    sure: int = 20
    """From this face up, it hits any AC."""
    touch: bool = False
    flat_footed: bool = False
    least: int = 0
    """An AC below this counts as this."""
    dex_lost: int = 0
    """How much of its Dexterity bonus `need` has taken away already."""

    def numbers(self, creature: Creature, harm: Harm, body: Body) -> tuple[Amount, Amount]:
        ac = creature.touch_ac if self.touch else creature.ac
        if ac is None:
            needs = "This attack has a roll to hit, so the target needs {}. Give it one, or leave out the roll.".format
            if self.touch:
                raise HitmathError(needs("a touch_ac"), ("target", "touch_ac"), needs("a touch AC"))
            raise HitmathError(needs("an AC"), ("target", "ac"))
        if self.flat_footed:
            ac -= max(0, (_dex_bonus(creature) or 0) - self.dex_lost)
        return 0, max(ac + self.need, self.least) if self.least else ac + self.need

    def possible(self) -> Sequence[Any]:
        return [
            (margin, threat) for margin in super().possible() for threat in (False, True) if margin >= 0 or not threat
        ]

    def result(self, natural: int, margin: int) -> Any:
        if natural == 1:
            return -self.short - 1, False
        margin = self.clear if natural >= self.sure else super().result(natural, margin)
        return margin, margin >= 0 and natural >= self.crit_range

    def passes(self, result: Any) -> bool:
        return bool(result[0] >= 0)

    def assumed(self, creature: Creature, whose: str = "target") -> str:
        if not self.flat_footed or _dex_bonus(creature) is not None:
            return ""
        needed = "flat_footed_ac" if creature.flat_footed_ac is None else "an ac of at least its flat_footed_ac"
        return f"The target is taken to have no Dexterity bonus to lose from its AC. Give {needed}."


def _dex_bonus(creature: Creature) -> int | None:
    """What it loses from its AC when it is flat-footed, if its numbers tell."""
    if creature.ac is None or creature.flat_footed_ac is None or creature.ac < creature.flat_footed_ac:
        return None
    return creature.ac - creature.flat_footed_ac


class Short(Struct, frozen=True):
    """The result of a save that has failed by so little that a boost could turn it."""

    by: int

    def __bool__(self) -> bool:
        return False


class SaveRoll(Roll, frozen=True, kw_only=True):
    ability: str = ""
    """None for a death save."""
    naturals: bool = False
    """A 1 always fails, and a 20 always succeeds."""
    reach: int = 0
    """A failure by up to this much is `Short`."""

    def numbers(self, creature: Creature, harm: Harm, body: Body) -> tuple[Amount, Amount]:
        return (self.ability and creature.save_bonus(self.ability)) or 0, self.dc(creature, harm)

    def dc(self, creature: Creature, harm: Harm) -> Amount:
        return self.need

    def result(self, natural: int, margin: int) -> Any:
        if self.naturals and natural in (1, 20):
            return natural == 20
        return Short(-margin) if -self.reach <= margin < 0 else margin >= 0

    def margins(self) -> tuple[int, int]:
        return -self.reach - 1, 0

    def possible(self) -> Sequence[Any]:
        return (*self.results, *map(Short, range(1, self.reach + 1))) if self.reach else self.results

    def assumed(self, creature: Creature, whose: str = "target") -> str:
        if self.ability and creature.save_bonus(self.ability) is None:
            return f"The {whose}'s {self.ability} save is taken as +0."
        if HELPLESS in self.why:
            return "Being helpless is taken to lower its Reflex save by 5, as if its Dexterity modifier were +0."
        return ""


class GradedSave(SaveRoll, frozen=True, kw_only=True):
    """Its result is 0 for a success, and otherwise the largest of the `grades` by which it fell short."""

    grades: tuple[int, ...] = (1,)

    def margins(self) -> tuple[int, int]:
        return -self.grades[-1], 0

    def possible(self) -> Sequence[Any]:
        return (0, *self.grades)

    def result(self, natural: int, margin: int) -> Any:
        if super().result(natural, margin):
            return 0
        return max([grade for grade in self.grades if grade <= -margin], default=1)

    def passes(self, result: Any) -> bool:
        return not result


def d20(advantage: bool, disadvantage: bool, dice: int = 2, lucky: bool = False) -> Die:
    """Advantage and disadvantage cancel."""
    if advantage == disadvantage:
        return Die(lucky=lucky)
    return Die(20, dice, True, lucky) if advantage else Die(20, 2, False, lucky)


def initiative_die(rules: Ruleset, guard: Guard, surprised: bool = False) -> Die:
    return d20(guard.has("initiative advantage"), disadvantage=surprised and not rules.surprise)


def boost_at_hand(scene: Scene, who: int, boosts: Iterable[Defense]) -> Defense | None:
    return next((one for one in boosts if can_pay(scene, who, one.cost)), None)


def spend_boost(scene: Scene, who: int, boost: Defense) -> None:
    pay(scene, who, boost.cost)
    end(scene, who, lambda effect: effect.one_roll and effect.name == boost.granted)


def bonus_of(modifiers: Iterable[Defense], *others: Expr) -> Expr:
    bonuses = [bonus for bonus in (*others, *[modifier.bonus for modifier in modifiers]) if bonus]
    numbers = [bonus for bonus in bonuses if isinstance(bonus, int)]
    return sum(numbers) if len(numbers) == len(bonuses) else add(bonuses)


def sources(*modifiers: list[Defense]) -> tuple[str, ...]:
    return tuple({modifier.source or str(modifier): None for some in modifiers for modifier in some})


def save_fields(scene: Scene, who: int, ability: str, flags: Iterable[str] = ()) -> dict[str, Any]:
    """The fields of a `SaveRoll`, with all that the creature's states do to it."""
    bonuses, better, worse = (_on_save(scene, who, kind, ability) for kind in ("to saves", *_EDGES))
    if "ignore cover" in flags:
        bonuses = [one for one in bonuses if one.granted not in COVER]
    return {
        "who": who,
        "ability": ability,
        "naturals": scene.rules.natural_saves,
        "die": d20(bool(better) or _EDGES[0] in flags, bool(worse) or _EDGES[1] in flags),
        "bonus": bonus_of(bonuses),
        "why": sources(bonuses, better, worse),
    }


_EDGES = ("save advantage", "save disadvantage")


def _on_save(scene: Scene, who: int, kind: str, ability: str) -> list[Defense]:
    guard = scene.guard(who)
    if guard.waits_for_wounds and any(one.kind == kind for one, _ in guard.off):
        guard = wounds.guard_of(scene, who)
    return [one for one in guard.all(kind) if bears_on(one, ability)]


def bears_on(modifier: Defense, ability: str) -> bool:
    return not modifier.abilities or SAVES.get(ability) in modifier.abilities


def foregone_save(scene: Scene, who: int, save: Save, magic: bool) -> tuple[bool, str] | None:
    """The result of a save that needs no roll, and the reason."""
    if failing := _on_save(scene, who, "fails saves", save.ability):
        return False, f"while {sources(failing)[0]}"
    return (
        (True, "with greater magic resistance") if magic and scene.guard(who).has("greater magic resistance") else None
    )


def save_roll(scene: Scene, who: int, save: Save, flags: Iterable[str], magic: bool, name: str) -> SaveRoll:
    if magic and (
        scene.guard(who).has("magic resistance") or _on_save(scene, who, "magic save advantage", save.ability)
    ):
        flags = (*flags, "save advantage")
    return SaveRoll(name=name, need=save.dc, **save_fields(scene, who, save.ability, flags))


def makes_save(scene: Scene, who: int, save: Save, flags: Iterable[str], magic: bool, name: str) -> bool:
    return not falls_short(scene, who, save, flags, magic, name)


def saves(scene: Scene, who: int, save: Save, flags: Iterable[str], magic: bool, name: str) -> bool:
    """With Legendary Resistance, if it comes to that."""
    return makes_save(scene, who, save, flags, magic, name) or resists_legendarily(scene, who)


def save_to_end(effect: Lasting, save: Save) -> tuple[Save, tuple[str, ...], bool, str]:
    """The same save as the one that brought the effect, with the same advantages."""
    return save, effect.save_flags, bool(effect.source), f"{save.ability} save to end {effect.name}"


def falls_short(
    scene: Scene, who: int, save: Save, flags: Iterable[str], magic: bool, name: str, grades: Sequence[int] = ()
) -> int:
    """0 for a save that is made. Otherwise the largest of these grades by which it fails, or 1."""
    if foregone := foregone_save(scene, who, save, magic):
        scene.settled(who, f"{foregone[1]}, the {name}", foregone[0])
        return int(not foregone[0])
    roll = save_roll(scene, who, save, flags, magic, name)
    if not scene.guard(who).modifies and not grades:
        return int(not scene.roll(roll))
    if not grades:
        return int(not roll_save(scene, roll))
    short = _shortfall(scene, roll, grades)
    again = _reroll(scene, roll) if short else None
    return _shortfall(scene, again, grades) if again else short


def _shortfall(scene: Scene, roll: SaveRoll, grades: Sequence[int]) -> int:
    reach = with_reach(scene, roll).reach
    short = scene.roll(GradedSave(**asdict(roll), grades=tuple(sorted({*range(1, reach + 2), *grades}))))
    if 0 < short <= reach:
        short = _boost(scene, roll, short, is_graded=True)
    return max([grade for grade in (0, 1, *grades) if grade <= short])


def roll_save(scene: Scene, roll: SaveRoll) -> Any:
    """Its result, after any boost and reroll."""
    result = scene.roll(with_reach(scene, roll))
    return result if roll.passes(result) else second_chances(scene, roll, result)


def with_reach(scene: Scene, roll: SaveRoll) -> SaveRoll:
    """The roll, telling apart the failures that a boost at hand could turn."""
    boosts = scene.guard(roll.who).all("save boost")
    boost = boost_at_hand(scene, roll.who, boosts) if boosts else None
    return replace(roll, reach=bounds(boost.bonus or 0)[1]) if boost else roll


def second_chances(scene: Scene, roll: SaveRoll, result: Any) -> Any:
    """What becomes of a failed save. A boost is spent only on a failure that it could turn."""
    result = _boosted(scene, roll, result)
    again = None if roll.passes(result) else _reroll(scene, roll)
    return _boosted(scene, again, scene.roll(with_reach(scene, again))) if again else result


def _boosted(scene: Scene, roll: SaveRoll, result: Any) -> Any:
    return roll.stated(not _boost(scene, roll, result.by)) if isinstance(result, Short) else result


def _boost(scene: Scene, roll: SaveRoll, short: int, is_graded: bool = False) -> int:
    """By how much the save still falls short. Unless it is graded, any failure counts as 1."""
    boost = boost_at_hand(scene, roll.who, scene.guard(roll.who).all("save boost"))
    assert boost and boost.bonus
    spend_boost(scene, roll.who, boost)
    name, grades = f"boost to the {roll.name}", short - 1 if is_graded else 0
    return -int(scene.roll(Reach(name=name, who=roll.who, need=short, die=None, bonus=boost.bonus, short=grades)))


def _reroll(scene: Scene, roll: SaveRoll) -> SaveRoll | None:
    """The first that it can pay for. Its result stands, so there is never a second."""
    for reroll in scene.guard(roll.who).all("save reroll"):
        if can_pay(scene, roll.who, reroll.cost):
            pay(scene, roll.who, reroll.cost)
            return replace(roll, name=f"rerolled {roll.name}", bonus=bonus_of((), roll.bonus, reroll.amount or 0))
    return None


def counted_uses(scene: Scene, who: int) -> dict[str, tuple[int, int]]:
    """What is left of each of its pools and of its Legendary Resistance, and their sizes."""
    size = scene.guard(who).amount(LEGENDARY)
    left = max(size - scene.statuses[who].used(LEGENDARY), 0)
    return pools_left(scene, who) | ({LEGENDARY: (left, size)} if size else {})


def has_legendary_resistance(scene: Scene, who: int) -> bool:
    uses = scene.guard(who).amount(LEGENDARY)
    return uses > 0 and not scene.has_spent(who, LEGENDARY, uses)


def resists_legendarily(scene: Scene, who: int) -> bool:
    """Whether it turns a failed save into a success."""
    if not has_legendary_resistance(scene, who) or not scene.chooses(who, LEGENDARY):
        return False
    scene.spend(who, Use(LEGENDARY))
    scene.settled(who, f"with {LEGENDARY}, the save", True)
    return True
