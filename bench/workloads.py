"""The workloads that hitmath is timed on beside its peers."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count, cycle, islice
from pathlib import Path

import d20
import dyce
import icepool
from peers import Peer
from timing import process

import hitmath

HITMATH = str(Path(sys.executable).with_name("hitmath"))
HITS = 2_000
PARTY = [
    "3x +9 to hit, 2d6ro<=2+5 slashing",
    "2x +9 to hit, 1d6+5 piercing, advantage, once 6d6",
    "3x +9 to hit, 1d10+5 force, spell",
    "2x +9 to hit, 1d8+5 slashing + 2d6 fire",
]
FULL_ATTACK = "; ".join(
    f"+{bonus} to hit, 2d6+16 slashing + 1d6 fire + 2d6 untyped, crit 17" for bonus in (28, 28, 23, 18, 13)
)
LIBRARIES = {"icepool": Peer(icepool.Die), "dyce": Peer(dyce.H)}


@dataclass
class Workload:
    name: str
    required: float
    ours: Callable
    peers: dict[str, Callable]
    calls: int = 1
    """How many times one run does the work."""
    compared: bool = field(default=True, kw_only=True)


def modelled(name, required, ours, method, *arguments):
    peers = {library: lambda peer=peer: getattr(peer, method)(*arguments) for library, peer in LIBRARIES.items()}
    return Workload(name, required, ours, peers)


def mean_of(attack, rules=None, **target):
    return lambda: hitmath.odds(attack, target, rules=rules).mean


def third_round(rounds, defenses, **target):
    target |= {"ac": 18, "hp": 256, "defenses": f"resistance (fire); {defenses}"}
    return lambda: hitmath.odds(PARTY, target, rounds=rounds).killed_by[3]


def rolled_hits():
    texts = [f"2d6+{number} slashing + 2d6 fire" for number in range(HITS)]
    theirs = [f"2d6+{number} [slashing] + 2d6 [fire]" for number in range(HITS)]
    attack, tree = hitmath.Attack.parse(texts[4]), d20.parse(theirs[4])
    target = hitmath.Creature(defenses="resistance (fire)")
    yield Workload(
        "1. Roll and explain, new text each time",
        2,
        lambda: [hitmath.hit(text, "resistance (fire)").explain() for text in texts],
        {"d20": lambda: [str(d20.roll(text)) for text in theirs]},
        HITS,
        compared=False,
    )
    yield Workload(
        "2. The same, parsed beforehand",
        2,
        lambda: [hitmath.hit(attack, target).explain() for _ in texts],
        {"d20": lambda: [str(d20.roll(tree)) for _ in texts]},
        HITS,
        compared=False,
    )


@dataclass(frozen=True)
class Build:
    attacks: int
    bonus: int
    dice: int
    sides: int
    modifier: int
    type: str
    extra: str
    magic: bool
    once: int

    def __str__(self):
        damage = f"{self.dice}d{self.sides}+{self.modifier} {self.type}" + f" + 2d6 {self.extra}" * bool(self.extra)
        return (
            f"{self.attacks}x +{self.bonus} to hit, {damage}"
            + ", magic" * self.magic
            + f", once {self.once}d6" * bool(self.once)
        )


def builds():
    """Twenty builds of about the party's level."""
    choices = (
        (2, 3, 2, 3),
        (5, 7, 9, 11, 8),
        (2, 1, 1),
        (6, 8, 12, 6, 10, 8),
        (3, 4, 5),
        ("slashing", "piercing", "bludgeoning", "force", "slashing", "fire", "piercing"),
        ("", "radiant", "", "cold", "poison"),
        (False, True, False),
        (0, 0, 6, 0, 0, 4, 0),
    )
    return [Build(*values) for values in islice(zip(*map(cycle, choices), strict=False), 20)]


class Monster:
    """A creature as the peers need it. They are spared reading defenses, and all that heals or resists a kill."""

    FACTORS = {0: lambda die: die * 0, 4: lambda die: die // 2, 8: lambda die: die, 16: lambda die: die * 2}  # noqa: RUF012

    def __init__(self, creature, kinds):
        self.ac, self.hp = creature.ac, creature.hp
        self.plain = not any(
            word in creature.defenses for word in ("regeneration", "fortitude", "relentless", "absorp")
        )
        self.taken = {
            (kind, magic): hitmath.hit(f"8 {kind}, weapon{', magic' * magic}", creature).total if kind else 8
            for kind, magic in kinds
        }

    def factor(self, kind, magic):
        return self.FACTORS[self.taken[kind, magic]]


def bestiary_sweep():
    twenty, creatures = builds(), hitmath.bestiary("srd-5.1")
    kinds = {(kind, build.magic) for build in twenty for kind in (build.type, build.extra)}
    monsters = [Monster(creature, kinds) for creature in creatures]
    plain = [monster.plain for monster in monsters] * len(twenty)

    def figures(cells):
        return [figure for (mean, killed), both in zip(cells, plain, strict=True) for figure in (mean, killed * both)]

    def ours():
        rows = hitmath.sweep([str(build) for build in twenty], hitmath.bestiary("srd-5.1"), rounds=3)
        return figures((row["mean"], row["killed_by_3"]) for row in rows)

    peers = {name: lambda peer=peer: figures(peer.sweep(twenty, monsters)) for name, peer in LIBRARIES.items()}
    return Workload(f"9. 20 builds against {len(creatures)} monsters", 40, ours, peers)


def icepool_keep_highest(offset):
    """On faces that it has not seen, since it keeps every pool's result."""
    return float(icepool.Die(range(offset + 1, offset + 7)).highest(40, 20).mean() - 20 * offset)


def workloads():
    yield from rolled_hits()
    attack = "+7 to hit, 2d6+4 slashing + 2d6 fire, advantage"
    yield modelled("3. One attack", 5, mean_of(attack, ac=16, defenses="resistance (fire)"), "one_attack")
    attack, resists = "3x +7 to hit, 2d6ro<=2+4 slashing + 1d6 fire, once 5d6", "resistance (fire and slashing)"
    yield modelled("4. Three attacks with Sneak Attack", 15, mean_of(attack, ac=16, defenses=resists), "sneak_attack")
    for row, required, dice in ((5, 20, 20), (6, 250, 200)):
        attack = f"DC 19 dex half, {dice}d6 fire + {dice}d6 bludgeoning, spell"
        ours = mean_of(attack, saves={"dex": 5}, defenses="resistance (fire)")
        yield modelled(f"{row}. A save against {dice}d6 + {dice}d6", required, ours, "meteors", dice)
    yield modelled("7. A party for 20 rounds", 400, third_round(20, ""), "party", 20)
    yield modelled("8a. With regeneration", 100, third_round(20, "regeneration 10 (acid, fire) from 0"), "troll", 20)
    yield modelled(
        "8b. With Undead Fortitude", 100, third_round(20, "undead fortitude", saves={"con": 7}), "zombie", 20
    )
    yield bestiary_sweep()
    offsets = count()
    theirs = {"icepool": lambda: icepool_keep_highest(next(offsets))}
    yield Workload("10. 40d6kh20", 10, mean_of("40d6kh20 force"), theirs)
    ours = process(HITMATH, "hit", "2d6+4 slashing + 2d6 fire", "--vs", "resistance (fire)")
    yield Workload(
        "11. A whole process", 1.5, ours, {"d20": process(sys.executable, "-c", "import d20; d20.roll('2d6')")}
    )
    ours = mean_of(FULL_ATTACK, "3.5", ac=34, defenses="DR 15/adamantine")
    yield modelled("12. A 3.5 full attack against DR", 15, ours, "full_attack")
