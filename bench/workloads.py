"""Rows 1 to 12. A row's first input is the question as its name states it, and no input is asked twice."""

import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from time import process_time

import d20
import dyce
import icepool
import yipe
from builds import full_build, monsters_for, plain_build, twenties
from peers import Peer
from timing import HITMATH, children_time, execute, timed

import hitmath

LIBRARIES = {"icepool": Peer(icepool.Die), "dyce": Peer(dyce.H)}
PARTY = [
    "3x +9 to hit, 2d6ro<=2+{} slashing",
    "2x +9 to hit, 1d6+{} piercing, advantage, once 6d6",
    "3x +9 to hit, 1d10+{} force, spell",
    "2x +9 to hit, 1d8+{} slashing + 2d6 fire",
]
ATTACK = "+{} to hit, 2d6+{} slashing + 2d6 fire, advantage"
SNEAK_ATTACK = "3x +{} to hit, 2d6ro<=2+{} slashing + 1d6 fire, once 5d6"


@dataclass
class Workload:
    name: str
    required: float
    """The least ratio to the first peer."""
    ours: Callable
    """Like each peer, it gives the time of every input, and the answers."""
    peers: dict[str, Callable]
    known: float | None = None
    """The first input's mean, or its chance of a kill by round 3."""
    compared: bool = True


def timer(work, inputs, clock=process_time):
    return partial(timed, work, inputs, clock)


def modelled(model, inputs):
    return {name: timer(partial(model, peer), inputs) for name, peer in LIBRARIES.items()}


def varied(bonus, modifier, against, count=60):
    """A bonus, a damage modifier that no other input has, and an AC or a DC."""
    near = partial(random.Random(3).randint, -3, 3)
    others = [(bonus + near(), other, against + near()) for other in range(count) if other != modifier]
    return [(bonus, modifier, against), *others]


def rolled_hits(name, required, parsed):
    texts = [f"2d6+{modifier} slashing + 2d6 fire" for modifier in range(4, 2004)]
    theirs = [f"2d6+{modifier} [slashing] + 2d6 [fire]" for modifier in range(4, 2004)]
    target = hitmath.Creature(defenses="resistance (fire)") if parsed else "resistance (fire)"
    attacks = [hitmath.Attack.parse(text) for text in texts] if parsed else texts

    def peer():
        return timed(lambda roll: str(d20.roll(roll)), [d20.parse(text) for text in theirs] if parsed else theirs)

    ours = timer(lambda attack: hitmath.hit(attack, target).explain(), attacks)
    return Workload(name, required, ours, {"d20": peer}, compared=False)


def means(questions):
    odds = hitmath.odds

    def mean(question):
        found = odds(*question)
        found.percentile(100)  # The peers build the whole distribution, and the mean alone may not need it.
        return found.mean

    return timer(mean, questions)


def attacks(text, inputs, **target):
    return means([(text.format(bonus, modifier), {"ac": ac, **target}) for bonus, modifier, ac in inputs])


def saves(dice, inputs, **target):
    text = "DC {0} dex half, {1}d6+{2} fire + {1}d6 bludgeoning, spell"
    return means([(text.format(dc, dice, more), {"saves": {"dex": dex}, **target}) for dex, more, dc in inputs])


def attack_odds(name, required, text, defenses, model, known):
    inputs = varied(7, 4, 16)
    peers = modelled(lambda peer, given: model(peer, *given), inputs)
    return Workload(name, required, attacks(text, inputs, defenses=defenses), peers, known)


def save_odds(name, required, dice, count, known):
    inputs = varied(5, 0, 19, count)
    peers = modelled(lambda peer, given: peer.meteors(dice, *given), inputs)
    return Workload(name, required, saves(dice, inputs, defenses="resistance (fire)"), peers, known)


def party_odds(name, required, model, known, defenses="", **target):
    modifiers, odds = (5, 4, 6, 3, 7), hitmath.odds
    target |= {"ac": 18, "hp": 256, "defenses": f"resistance (fire); {defenses}"}
    parties = [[member.format(modifier) for member in PARTY] for modifier in modifiers]

    def killed(party):
        killed_by = odds(party, target, rounds=20).killed_by
        return [killed_by[number] for number in range(1, 21)]

    return Workload(name, required, timer(killed, parties), modelled(model, modifiers), known)


def bestiary_sweep(name, required, make):
    lists, sweep = twenties(make, 4), hitmath.sweep

    def cells(builds):
        return [(row["mean"], row["killed_by_3"]) for row in sweep(builds, hitmath.bestiary("srd-5.1"), rounds=3)]

    def comparable(times, answers, monsters):
        plain = [monster.plain for monster in monsters] * 20
        return times, [
            [(mean, killed if both else 0) for (mean, killed), both in zip(answer, plain, strict=True)]
            for answer in answers
        ]

    def ours():
        return comparable(*timed(cells, [[str(build) for build in builds] for builds in lists]), monsters_for([]))

    def theirs(peer):
        monsters = monsters_for(lists)
        return comparable(*timed(lambda builds: peer.sweep(builds, monsters), lists), monsters)

    return Workload(name, required, ours, {library: partial(theirs, peer) for library, peer in LIBRARIES.items()})


def keep_highest(name, required):
    pools = list(product((40, 39, 41, 38, 42), (20, 19, 21, 18, 22)))
    ours = means([(f"{count}d6kh{kept} force",) for count, kept in pools])

    def on_new_faces(numbered):
        # On a plain d6, each pool would be a step that icepool has kept from the pools before it.
        offset, (count, kept) = numbered
        return float(icepool.Die(range(6 * offset + 1, 6 * offset + 7)).highest(count, kept).mean() - 6 * offset * kept)

    return Workload(name, required, ours, {"icepool": timer(on_new_faces, list(enumerate(pools)))}, 98.71512886)


def whole_process(name, required):
    ours = [(HITMATH, "hit", f"2d6+{more} slashing + 2d6 fire", "--vs", "resistance (fire)") for more in range(4, 12)]
    theirs = [(sys.executable, "-c", f"import d20; d20.roll('2d6+{more}')") for more in range(16)]
    peers = {"d20": timer(execute, theirs, children_time)}
    return Workload(name, required, timer(execute, ours, children_time), peers, compared=False)


def undefended_attack(name, required):
    inputs = varied(7, 4, 16)
    return Workload(name, required, attacks(ATTACK, inputs), {"@yipe/dice": partial(yipe.timed, "attack", inputs)})


def undefended_save(name, required):
    inputs = varied(5, 0, 19)

    def peer():
        # It halves the total, where hitmath halves each type: a quarter of a point more on each success.
        times, found = yipe.timed("save", inputs)
        return times, [mean - (21 - dc + dex) / 20 / 4 for mean, (dex, _, dc) in zip(found, inputs, strict=True)]

    return Workload(name, required, saves(20, inputs), {"@yipe/dice": peer})


ROWS = {
    "1": partial(rolled_hits, "Roll and explain a hit, from text", 2.5, parsed=False),
    "2": partial(rolled_hits, "The same, parsed beforehand", 2, parsed=True),
    "3": partial(attack_odds, "Odds of one attack", 8, ATTACK, "resistance (fire)", Peer.one_attack, 12.99375),
    "4": partial(
        attack_odds,
        "Three with Sneak Attack",
        20,
        SNEAK_ATTACK,
        "resistance (fire and slashing)",
        Peer.sneak_attack,
        23.11,
    ),
    "5": partial(save_odds, "A save against 20d6 + 20d6", 20, 20, 60, 86.24375),
    "6": partial(save_odds, "A save against 200d6 + 200d6", 250, 200, 10, 865.86875),
    "7": partial(party_odds, "A party for 20 rounds", 200, Peer.party, 0.855480009),
    "8a": partial(party_odds, "With regeneration", 100, Peer.troll, None, "regeneration 10 (acid, fire) from 0"),
    "8b": partial(
        party_odds, "With Undead Fortitude", 100, Peer.zombie, 0.773977865, "undead fortitude", saves={"con": 7}
    ),
    "9a": partial(bestiary_sweep, "20 builds against SRD 5.1", 60, full_build),
    "9b": partial(bestiary_sweep, "20 plain weapons against SRD 5.1", 25, plain_build),
    "10": partial(keep_highest, "40d6kh20", 10),
    "11": partial(whole_process, "`hitmath hit`, a whole process", 1.5),
    "12a": partial(undefended_attack, "Row 3 with no defenses", 1),
    "12b": partial(undefended_save, "Row 5 with no defenses", 1),
}


def run_ours(row):
    return ROWS[row]().ours()
