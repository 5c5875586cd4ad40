"""Where rules meet their runner: the combatants' statuses, and the questions that a rule may ask."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from hitmath import limits
from hitmath.model.attack import Attack
from hitmath.model.creature import Creature
from hitmath.model.dice import Expr
from hitmath.model.effect import Effect
from hitmath.rules.body import Body, Change, Harm
from hitmath.rules.conditions import INCAPACITATED
from hitmath.rules.damage.operations import Amount
from hitmath.rules.damage.shape import Outcome
from hitmath.rules.damage.triggers import Trigger
from hitmath.rules.editions import Ruleset
from hitmath.rules.guard import Guard
from hitmath.rules.sheet import Sheet
from hitmath.rules.status import Depth, Lasting, Status, Use

TrialKind: TypeAlias = Literal[
    "concentration", "undead-fortitude", "relentless-rage", "massive-damage", "death-save", "stabilize"
]
NewsKind: TypeAlias = Literal[
    "turn starts", "turn ends", "stops concentrating", "lets go", "falls", "regurgitates", "moves on"
]
EventKind: TypeAlias = Literal[
    "begins",
    "ends",
    "stays",
    "immune",
    "stands",
    "regains",
    "no regeneration",
    "dies",
    "spent",
    "full",
    "barred",
    "leeches",
    "spoils",
]


class Die(Struct, frozen=True, cache_hash=True):
    """How a d20, or another die that decides something, is rolled."""

    sides: int = 20
    count: int = 1
    highest: bool = True
    lucky: bool = False
    """One natural 1 is rolled again."""

    def rerolls(self, faces: list[int]) -> bool:
        return self.lucky and 1 in faces

    def natural(self, faces: list[int]) -> int:
        """The face that counts. A face past `count` is the lucky reroll."""
        if len(faces) > self.count:
            faces = faces.copy()
            faces.remove(1)
        return max(faces) if self.highest else min(faces)


D20 = Die()


class Roll(Struct, frozen=True, cache_hash=True, kw_only=True):
    """A die and a bonus against a number. The runner brings the creature's own numbers, so a rule never sees them."""

    name: str
    who: int
    """Whose numbers it takes: the target of an attack roll, or the maker of a save."""
    need: int = 0
    die: Die | None = D20
    bonus: Expr = 0
    why: tuple[str, ...] = ()
    """The states and effects that changed it."""

    reads: ClassVar[Literal["", "harm", "body"]] = ""
    results: ClassVar[Sequence[Any]] = (True, False)
    rollable: ClassVar[bool] = True
    """False if its bonus is not known, so that only the table can roll it."""
    telling_faces: ClassVar[tuple[int, ...]] = ()
    """Those that have a result of their own, so that a total could be mistaken for one."""
    is_bare_die: ClassVar[bool] = False
    """It succeeds on `need` or less, and nothing is added to it."""

    def numbers(self, creature: Creature, harm: Harm, body: Body) -> tuple[Amount, Amount]:
        """The creature's own bonus, and the number to reach."""
        return 0, self.need

    def margins(self) -> tuple[int, int]:
        """Beyond these two, no margin gives another result."""
        return -1, 0

    def possible(self) -> Sequence[Any]:
        return self.results

    def result(self, natural: int, margin: int) -> Any:
        return margin >= 0

    def passes(self, result: Any) -> bool:
        return bool(result)

    def stated(self, success: bool) -> Any:
        """The result, if the table says only how it went."""
        return success

    def assumed(self, creature: Creature, whose: str = "target") -> str:
        """A sentence, if a number that the creature lacks was taken for granted."""
        return ""


class Fact(Struct, frozen=True, cache_hash=True):
    """A question about the amounts of the hit that is landing, or about hit points."""

    reads: ClassVar[Literal["harm", "body"]] = "harm"
    is_of_amounts: ClassVar[bool] = False
    """It reads nothing of the creature but its maximum, so that it can be asked of many creatures at once."""

    def holds(self, creature: Creature, harm: Harm, body: Body) -> Amount:
        raise NotImplementedError


class Told(Struct, frozen=True):
    """What the table has settled about an attack."""

    outcome: Outcome | None = None
    saved: bool | int | None = None
    """Or the total of its save."""


class Event(Struct, frozen=True):
    """Something that happened, for a report to put into words."""

    kind: EventKind
    who: int
    name: str = ""
    effect: Lasting | None = None
    trigger: str = ""
    """How a hit reports it, if the hit is on that combatant."""


class News(Struct, frozen=True):
    """Something about one combatant that ends effects on any."""

    kind: NewsKind
    of: int


class Due(Struct, frozen=True, cache_hash=True):
    """Damage that is no attack, waiting to be dealt: ongoing damage, retaliation, or a share of another's."""

    victim: int
    attack: Attack
    name: str
    shared: bool = False
    answering: int | None = None
    """The creature that retaliates with it."""
    effect: str = ""
    """The name of the effect that deals it."""


NOTHING_TOLD = Told()


class Scene:
    """A rule changes the statuses, and asks for all that chance, hit points or a player decides."""

    def __init__(self, rules: Ruleset, sheets: dict[int, Sheet], statuses: dict[int, Status]) -> None:
        self.rules, self.sheets, self.statuses = rules, sheets, statuses
        self.due: tuple[Due, ...] = ()

    def guard(self, who: int) -> Guard:
        return self.sheets[who].guard(self.statuses[who])

    def update(self, who: int, **fields: Any) -> None:
        """For changes from which nothing follows. Effects and wounds go through `effects.put`."""
        self.statuses[who] = replace(self.statuses[who], **fields)

    def can_act(self, who: int) -> bool:
        status = self.statuses[who]
        return not (status.dead or status.rising or status.passed_out or INCAPACITATED in self.guard(who).states)

    def has_spent(self, who: int, name: str, count: int = 1) -> bool:
        """Whether it has spent at least so many."""
        return self.statuses[who].used(name) >= count

    def regain(self, who: int, backs: tuple[str, ...]) -> None:
        """Give back all that comes back in one of these ways."""
        if spent := self.statuses[who].spent:
            self.update(who, spent=tuple([use for use in spent if use.back not in backs]))

    def spend(self, who: int, use: Use) -> None:
        """A negative count gives uses back."""
        status = self.statuses[who]
        count = status.used(use.name) + use.count
        spent = [other for other in status.spent if other.name != use.name]
        if count:
            spent.append(replace(use, count=count))
        self.update(who, spent=tuple(sorted(spent, key=lambda one: one.name)))

    # What a runner answers.

    def roll(self, roll: Roll) -> Any:
        raise NotImplementedError

    def holds(self, who: int, fact: Fact) -> bool:
        raise NotImplementedError

    def change(self, who: int, change: Change, depths: Sequence[Depth]) -> Depth:
        """Change its hit points, and say which of these depths that leaves."""
        raise NotImplementedError

    def has_hit_points(self, who: int) -> bool:
        """False for a target that never drops."""
        return True

    def stands_for_many(self, who: int) -> bool:
        """Whether an attack that cannot reach it would go to another like it."""
        return False

    def can_regain(self, attacker: int) -> bool:
        """Whether the runner can give an attacker hit points by the damage that it deals."""
        return self.has_hit_points(attacker)

    def taken(self) -> int | None:
        """The damage of the hit that is landing, if the runner follows one amount at a time."""
        return None

    def add_up(self, who: int, name: str) -> None:
        """Count the damage of the hit that is landing as spent by this creature, until its next turn."""
        if amount := self.taken():
            self.spend(who, Use(name, min(amount, limits.NUMBER - self.statuses[who].used(name)), "turn"))

    def chooses(self, who: int, name: str) -> bool:
        """Whether it takes a reaction, or spends something, that would change this hit."""
        return False

    def renews(self, who: int) -> bool:
        """Whether it pays again for an effect that it still has. Whoever is told to does."""
        return True

    def holds_another(self, who: int) -> bool:
        """Whether it concentrates on an effect on anyone else who has not dropped."""
        standing = [status for other, status in self.statuses.items() if other != who and not status.has_fallen]
        return any(effect.held and effect.by == who for status in standing for effect in status.effects)

    def has_inside(self, who: int, count: int) -> bool:
        """Whether it has swallowed or engulfed at least so many."""
        held = [any(one.is_inside and one.by == who for one in status.effects) for status in self.statuses.values()]
        return sum(held) >= count

    def aims_at(self, victim: int) -> Told:
        """An attack on this creature begins. What has the table settled about it?"""
        return NOTHING_TOLD

    def postpones(self, kind: TrialKind, roll: Roll) -> bool:
        """Whether the runner leaves this roll to a player. It then calls `trials.conclude` with the result."""
        return not roll.rollable

    def entered(self, who: int, effect: Lasting) -> bool | None:
        """The result of the save to end an effect, if its player has already rolled it."""
        return None

    # What a runner is told.

    def passes_on(self, news: News) -> None:
        """It has reached everyone in the scene. A runner that keeps others out of the scene takes it to them."""

    def doubts_rage(self, who: int) -> None:
        """Nothing was seen to keep its rage up. Only the table can know that there was nothing, and end it."""

    def settled(self, who: int, name: str, success: bool, is_save: bool = True) -> None:
        """A check that needed no roll."""

    def withholds(self, effect: Effect) -> None:
        """The hit that is landing would bring this, but for what else the effect needs."""

    def trigger(self, trigger: Trigger) -> None:
        pass

    def tell(self, event: Event) -> None:
        pass

    def assume(self, note: str, who: int = 0, lacking: str = "") -> None:
        """A default decided something. With `lacking`, only if the creature has no such number."""
