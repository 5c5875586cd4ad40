"""Attacks: what is rolled, what it deals, and when."""

from collections.abc import Callable
from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct

from hitmath.errors import HitmathError
from hitmath.model.creature import written_cr
from hitmath.model.dice import Expr, has_dice, is_negative, terms
from hitmath.model.effect import Effect, Save
from hitmath.model.words import STANDARD, Vocabulary

When: TypeAlias = Literal[
    "main", "instead", "save", "on hit", "on crit", "on miss", "once", "once on crit", "sneak attack", "heal", "temp hp"
]
INSTEAD = "instead"
"""A clause that takes the place of the main damage, while its maker has a state."""
GAINS = ("heal", "temp hp")
"""The clauses whose dice the target gains."""
IF_IT_HIT = "if it hit"
HITS_NEEDED = {IF_IT_HIT: 1} | {f"if {count} hits": count for count in (2, 3, 4)}
"""The flags of a line that needs so many hits on its target from the line before it."""
ANOTHER = "if hit another"
"""The flag of a line that needs a hit on some other target from the line before it."""
JOINED = "same hit"
"""The flag of a line that adds to the turn's first hit, and is no hit of its own."""
SHARING = "same uses"
"""The flag of a line that spends the uses or the recharge of the line before it."""
MOVES = "moves"
"""The flag of a line whose effect goes on to a new target for free, once the last one has dropped."""
TO_HALF = "to half"
"""The flag of a line whose healing stops at half of its target's maximum."""
IMMUNE_TO = "immune to "
ROLLED = "rolled"
"""The flag of an attack whose `to_hit` is the total that the table rolled."""


class Part(Struct, frozen=True, gc=False):
    """One roll of one type. It has no `types` if none was written, and two if it is both at once."""

    amount: Expr
    types: tuple[str, ...] = ()
    tags: frozenset[str] = frozenset()
    effects: tuple[Effect, ...] = ()

    def __str__(self) -> str:
        return self.written(first=True)

    def written(self, first: bool) -> str:
        amount = str(self.amount)
        if not first:
            leading = terms(self.amount)[0]
            if has_dice(self.amount) and not has_dice(leading):
                amount = f"+ ({amount})"  # Or the number might be the last part's.
            else:
                amount = f"- {amount[1:]}" if is_negative(leading) else f"+ {amount}"
        effects = f"with {' and '.join(map(str, self.effects))}" if self.effects else ""
        return _words(amount, *sorted(self.tags), " and ".join(self.types), effects)


def write_parts(parts: tuple[Part, ...]) -> str:
    return " ".join([part.written(first=not place) for place, part in enumerate(parts)])


LEGENDARY_POOL, ONE_LEGENDARY = "legendary actions", "legendary action"
"""Two spellings of one pool."""


class Cost(Struct, frozen=True):
    """So much from one of its owner's pools. A spell slot's pool is `slot 3`."""

    pool: str
    amount: int = 1

    def __str__(self) -> str:
        if (self.pool, self.amount) == (LEGENDARY_POOL, 1):
            return f"costs 1 {ONE_LEGENDARY}"
        return f"costs {self.pool}" if self.pool.startswith("slot ") else f"costs {self.amount} {self.pool}"


class Damage(Struct, frozen=True, gc=False):
    """One clause of damage. A "save" clause has a save of its own, and may bring `effects` on a failure."""

    parts: tuple[Part, ...]
    when: When = "main"
    save: Save | None = None
    effects: tuple[Effect, ...] = ()
    always: bool = False
    uses: int | None = None
    cost: Cost | None = None
    only_if: str = ""
    """A state that the attacker or the target must have."""
    against: tuple[str, ...] = ()
    """It counts only against these types of creature."""
    once: bool = False
    """For a "save" clause: at most once a turn."""
    fallback: bool = False
    """It counts only if the clause before it does not."""

    @property
    def has_terms(self) -> bool:
        return bool(self.uses or self.cost or self.only_if or self.against or self.once or self.fallback)

    def __str__(self) -> str:
        terms = [
            self.uses and write_uses(self.uses),
            self.cost,
            self.only_if and f"if {self.only_if}",
            self.once and "once",
            self.against and f"against {' or '.join(self.against)}",
        ]
        opening = str(self.save or "") if self.when in ("main", "save") else self.when
        written = ", ".join([str(term) for term in terms if term])
        return _words(
            "always" if self.always else "",
            "else" if self.fallback else opening,
            str(self.parts[0].amount) if self.when in GAINS else write_parts(self.parts),
            f"or {' and '.join(map(str, self.effects))}" if self.effects else "",
            f"({written})" if written else "",
        )


class Ignore(Struct, frozen=True):
    """`ignore resistance`, `ignore immunity` or `immunity as resistance`, for some types or for all."""

    what: str
    types: tuple[str, ...] = ()

    def __str__(self) -> str:
        return _words(self.what, " and ".join(self.types))


class Boost(Struct, frozen=True):
    """Dice that are added to an attack roll that has just missed."""

    dice: Expr
    uses: int | None = None

    def __str__(self) -> str:
        return f"boost {self.dice} ({write_uses(self.uses)})" if self.uses else f"boost {self.dice}"


class Attack(Struct, frozen=True, cache_hash=True, gc=False):
    """One line of a turn: `2x +7 to hit, 2d6+4 slashing, magic`."""

    damage: tuple[Damage, ...] = ()
    """In written order, which is the order of `rolls`."""
    count: int = 1
    to_hit: Expr | None = None
    save: Save | None = None
    """A save against the main damage."""
    flags: frozenset[str] = frozenset()
    """Clauses of fixed words, such as `advantage` and `vex`."""
    tags: frozenset[str] = frozenset()
    launcher: frozenset[str] = frozenset()
    crit_range: int = 20
    crit_multiplier: int = 2
    level: int | None = None
    caster_level: int | None = None
    uses: int | None = None
    recharge: int | None = None
    targets: int | None = None
    boost: Boost | None = None
    best_of: int | None = None
    ignores: tuple[Ignore, ...] = ()
    always: tuple[Effect, ...] = ()
    on_fail: tuple[Effect, ...] = ()
    advantage_if: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    cost: Cost | None = None
    ends: tuple[str, ...] = ()
    """The states that it takes off its target."""
    raises_max_hp: int | None = None
    only_if: str = ""
    """A state that the attacker or the target must have."""
    most_hp: int | None = None
    """It is made only on a target with so many hit points or fewer. With a pool, the most that can be rolled."""
    against: tuple[str, ...] = ()
    not_against: tuple[str, ...] = ()
    """Types of creature."""
    save_disadvantage_against: tuple[str, ...] = ()
    regains: int | None = None
    """The hit points that its maker regains, once a turn, as it lands on another."""
    destroys: float | None = None
    """A target of this challenge rating or lower dies in place of taking its effects."""
    dispel: int | None = None
    """It ends spells up to its `level`, and higher ones by a check with this bonus."""
    hp_pool: Expr | None = None
    """It reaches creatures with so many hit points in all, the weakest first."""
    unless: tuple[str, ...] = ()
    """It passes over a target with one of these states, or with an immunity: `immune to charmed`."""
    capped: bool = False
    """It cannot be made on more than its `targets`."""
    gains: tuple[Effect, ...] = ()
    """What a hit gives its maker."""
    dispel_dc: int | None = None
    """Its caster's, for a target that must save against being dispelled."""
    needs: tuple[str, ...] = ()
    """Its target must have one of these states. Whoever opens a turn with it has judged that it does."""
    hits_if: tuple[str, ...] = ()
    """It hits with no roll, if its target has one of these states."""
    room: int | None = None
    """It cannot be made while its maker has so many swallowed or engulfed."""

    @staticmethod
    def parse(text: str, dialect: str | None = None, words: Vocabulary = STANDARD) -> "Attack":
        """Read one attack, in hitmath's notation or as a stat block prints it."""
        return Turn.parse(text, dialect, words).only()

    @property
    def main(self) -> tuple[Part, ...]:
        for damage in self.damage:
            if damage.when == "main":
                return damage.parts
        return ()

    @property
    def runs_out(self) -> bool:
        """Whether it, or a clause of it, has uses or a recharge."""
        return bool(self.recharge) or any(one and one.uses for one in (self, self.boost, *self.damage))

    @property
    def is_choosy(self) -> bool:
        """Whether it is made only on some targets."""
        return bool(self.only_if or self.needs or self.most_hp or self.against or self.not_against or self.unless)

    @property
    def creature_types(self) -> list[str]:
        """Those that it treats in a way of their own."""
        by_clause = [name for damage in self.damage for name in damage.against]
        return [*self.against, *self.not_against, *self.save_disadvantage_against, *by_clause]

    @property
    def helps(self) -> bool:
        """Whether it is meant for its maker or a friend, and so is no attack."""
        if "self" in self.flags or "ally" in self.flags:
            return True
        for damage in self.damage:
            if damage.when not in GAINS:
                return False
        return bool(self.damage)

    @property
    def takes_a_target(self) -> bool:
        """Of its own, when a turn is split among several. A mark goes on that of the attack after it."""
        return self.flags.isdisjoint(("self", MOVES)) and not self.follows

    @property
    def follows(self) -> bool:
        """Whether it goes where the line before it went, as what a hit brings does."""
        rides = "if hit" in self.flags and self.to_hit is None and (self.targets or 1) == 1
        return (rides or not self.flags.isdisjoint(HITS_NEEDED)) and not self.helps

    @property
    def saves(self) -> list[Save]:
        """The save against the main damage, then those with damage or effects of their own."""
        found = [self.save] if self.save else []
        return found + [damage.save for damage in self.damage if damage.save]

    @property
    def effects(self) -> dict[Effect, Save | None]:
        """Each effect, and the save that goes with it: its own clause's, else the line's only one."""
        found: dict[Effect, Save | None] = {}
        for effect in self.always + self.on_fail:
            found[effect] = self._shared_save()
        for damage in self.damage:
            effects = damage.effects
            for part in damage.parts:
                effects += part.effects
            for effect in effects:
                found[effect] = damage.save or self._shared_save()
        return found

    def _shared_save(self) -> Save | None:
        saves = self.saves
        return self.save or (saves[0] if len(saves) == 1 else None)

    def __str__(self) -> str:
        critical = _words(
            "" if self.crit_range == 20 else str(self.crit_range),
            "" if self.crit_multiplier == 2 else f"x{self.crit_multiplier}",
        )
        opening, dc = f"{ROLLED} " if ROLLED in self.flags else "+", self.dispel_dc
        clauses = [
            "" if self.to_hit is None else f"{opening}{self.to_hit} to hit".replace("+-", "-"),
            str(self.save or ""),
            *map(str, self.damage),
            *sorted(self.tags),
            self.launcher and _words("launcher", *sorted(self.launcher)),
            "" if self.level is None else f"level {self.level}",
            "" if self.caster_level is None else f"caster level {self.caster_level}",
            critical and f"crit {critical}",
            *sorted(self.flags - {ROLLED}),
            self.best_of and f"once best of {self.best_of}",
            self.boost,
            self.uses and write_uses(self.uses),
            self.recharge and f"recharge {self.recharge}",
            self.room and f"room for {self.room}",
            self.cost,
            self.ends and f"ends {' and '.join(self.ends)}",
            "" if self.dispel is None else _words(f"dispels {self.dispel:+}", f"DC {dc}" if dc else ""),
            self.raises_max_hp and f"raise hp {self.raises_max_hp}",
            self.regains and f"regain {self.regains}",
            self.destroys is not None and f"destroys cr {written_cr(self.destroys)}",
            self.only_if and f"if {self.only_if}",
            self.most_hp and (f"if {self.hp_pool} hp in all" if self.hp_pool else f"if {self.most_hp} hp or fewer"),
            self.needs and f"needs {' or '.join(self.needs)}",
            self.unless and f"unless {' or '.join(self.unless)}",
            self.against and f"against {' and '.join(self.against)}",
            self.not_against and f"not against {' and '.join(self.not_against)}",
            self.save_disadvantage_against
            and f"save disadvantage against {' and '.join(self.save_disadvantage_against)}",
            self.targets and write_targets(self.targets, self.capped),
            *map(str, self.ignores),
            *(f"always {effect}" for effect in self.always),
            *(f"on fail {effect}" for effect in self.on_fail),
            *(f"you gain {effect}" for effect in self.gains),
            *(f"advantage if {effect}" for effect in self.advantage_if),
            *(f"hits if {effect}" for effect in self.hits_if),
            *(f'assumed "{note}"' for note in self.assumed),
            *(f'unread "{note}"' for note in self.unread),
        ]
        count = "" if self.count == 1 else f"{self.count}x"
        return _words(count, ", ".join(str(clause) for clause in clauses if clause))


class Turn(Struct, frozen=True, cache_hash=True, gc=False):
    """The attacks of one creature's turn, in order."""

    attacks: tuple[Attack, ...]
    parser: ClassVar[Callable[[str, str | None, Vocabulary], "Turn"]]
    """The notation builds on these values, so it puts its parser here."""

    @staticmethod
    def parse(text: str, dialect: str | None = None, words: Vocabulary = STANDARD) -> "Turn":
        """Read attacks joined by `;`."""
        return Turn.parser(text, dialect, words)

    @property
    def deals_damage(self) -> bool:
        return any(one.parts and one.when not in GAINS for attack in self.attacks for one in attack.damage)

    @property
    def has_save(self) -> bool:
        return any(attack.saves for attack in self.attacks)

    @property
    def awaits_roll(self) -> bool:
        """Whether it has an attack roll still to be made."""
        return any(attack.to_hit is not None and ROLLED not in attack.flags for attack in self.attacks)

    @property
    def has_outcome(self) -> bool:
        """Whether it can hit, miss or be critical."""
        return any(attack.to_hit is not None or (bool(attack.main) and not attack.save) for attack in self.attacks)

    def only(self) -> Attack:
        if len(self.attacks) > 1:
            raise HitmathError("This is a turn of several attacks. Read it with Turn.parse.")
        return self.attacks[0]

    def __str__(self) -> str:
        return "; ".join(map(str, self.attacks))


def _words(*words: str) -> str:
    return " ".join(filter(None, words))


def write_uses(count: int) -> str:
    return "1 use" if count == 1 else f"{count} uses"


def write_targets(count: int, capped: bool = False) -> str:
    return _words("up to" if capped else "", "1 target" if count == 1 else f"{count} targets")
