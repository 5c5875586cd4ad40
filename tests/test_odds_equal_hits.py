"""Odds are what `hit` gives over every face of every die, under every ruleset."""

from functools import cache
from itertools import islice

import pytest
import strategies as s
from enumeration import every_hit, every_roll, tally
from hypothesis import assume, given, settings
from msgspec.structs import replace

import hitmath
from hitmath import Creature

MOST_ROLLS = 4_000


@settings(max_examples=settings.default.max_examples * 2)
@given(s.tiny_attacks, s.defenses, s.rulesets)
def test_one_attack(attack, defenses, rules):
    target = Creature(defenses=defenses, ac=14, saves={"dex": 2})
    hits = list(islice(every_hit(attack, target, rules), MOST_ROLLS))
    assume(len(hits) < MOST_ROLLS)
    assert hitmath.odds(attack, target, rules=rules).pmf == pytest.approx(tally((hit.total, p) for hit, p in hits))


@pytest.mark.parametrize(
    "attack",
    [
        "+3 to hit, 1 fire, lucky",
        "+3 to hit, 1 fire, lucky, advantage, crit 19",
        "+3 to hit, 1d2 fire, lucky, disadvantage",
        "+3 to hit, 1 fire, triple advantage, on crit 2",
        "+3 to hit, 1 fire, triple advantage, disadvantage",
        "+3-1d4 to hit, 1d2 fire",
        "3 fire, spell, caster level 7",
    ],
)
def test_ways_to_roll_the_d20(attack):
    target = Creature(defenses="spell resistance 15", ac=14)
    assert hitmath.odds(attack, target).pmf == pytest.approx(tally((h.total, p) for h, p in every_hit(attack, target)))


@pytest.mark.parametrize(
    "dice",
    [
        *("5d3kh2", "5d3kl3", "4d4dl1", "4d4dh3", "3d4ro<=2kh2", "3d4min2max3kh2", "4d3k=2", "3d3kh3", "2d6ro3ro4"),
        *("{1d4,1d6,2d2}kh2", "{1d4+1,1d6,3}dh1", "{1d4,1d6}kh2", "{1d4-3,1d2}kl1", "(1d4-2)*1d3", "10-(1d4+1d3)"),
    ],
)
def test_dice(dice):
    amount = hitmath.Attack.parse(f"{dice}+20").main[0].amount
    assert hitmath.odds(f"{dice}+20").pmf == pytest.approx(tally(every_roll(lambda roller: roller.roll(amount, []))))


def killed_by_hits(attacks, target, rules, rounds, regains=0, dead_at=None):
    """Play every roll of every round with `hit`. A state is the target, or None once it is down for good."""

    @cache
    def after(attack, hp, temp_hp, defenses, states):
        before = replace(target, hp=hp, temp_hp=temp_hp, defenses=defenses, states=states)
        return tally(
            (state, chance * share)
            for hit, chance in every_hit(attack, before, rules)
            for state, share in follow(hit, before, dead_at)
        )

    states, killed = {(target.hp, target.temp_hp, target.defenses, target.states): 1.0}, {}
    for number in range(1, rounds + 1):
        for attack in attacks:
            states = tally(
                (new, p * q)
                for state, p in states.items()
                for new, q in (after(attack, *state) if state else {None: 1}).items()
            )
        states = tally((state and own_turn(*state, target.max_hp, regains, dead_at), p) for state, p in states.items())
        killed[number] = states.get(None, 0)
    return killed


def follow(hit, target, dead_at):
    """Answer the hit's triggers as the table would. Every save here is at +0."""
    triggers, defenses = {trigger.kind: trigger for trigger in hit.triggers}, target.defenses
    states = tuple({*target.states, "regeneration stopped"}) if "regeneration-stopped" in triggers else target.states
    if "relentless" in triggers:
        used = triggers["relentless"].name
        defenses = ";".join(d for d in defenses.split(";") if d.strip(" 0123456789") != used)
    alive = 1.0
    if "massive-damage" in triggers and triggers["massive-damage"].dc:
        alive = 6 / 20
        yield None, 1 - alive
    if "undead-fortitude" in triggers:
        saves = max(0, 21 - triggers["undead-fortitude"].dc) / 20
        yield (1, 0, defenses, states), saves
        alive -= saves
    out = hit.status == "dead" or (hit.hp <= 0 and dead_at is None)
    yield None if out else (hit.hp, hit.temp_hp, defenses, states), alive


def own_turn(hp, temp_hp, defenses, states, max_hp, regains, dead_at):
    if "regeneration stopped" in states:
        return None if dead_at is not None and hp <= dead_at else (hp, temp_hp, defenses, ())
    return min(max_hp, hp + regains), temp_hp, defenses, states


SWORD, TORCH = "+5 to hit, 1d4+1 slashing", "DC 12 dex, 1d3 fire"


@pytest.mark.parametrize(
    ("attacks", "target", "rules", "options"),
    [
        ([SWORD, SWORD], {"temp_hp": 3}, None, {}),
        ([SWORD, SWORD], {"defenses": "undead fortitude"}, None, {}),
        ([SWORD, "1d3-1 radiant"], {"defenses": "undead fortitude; relentless 3"}, None, {}),
        ([SWORD, "1d12 cold"], {"defenses": "relentless endurance; relentless 2", "states": ["character"]}, None, {}),
        ([SWORD, TORCH], {"defenses": "regeneration 2 (fire)"}, None, {"regains": 2}),
        ([SWORD, TORCH], {"defenses": "regeneration 2 (fire)", "hp": 3, "temp_hp": 6}, None, {"regains": 2}),
        ([SWORD, TORCH], {"defenses": "regeneration 3 (fire) from 0"}, None, {"regains": 3, "dead_at": 0}),
        (
            [TORCH, SWORD],
            {"defenses": "regeneration 3 (fire) from 0; relentless 3"},
            None,
            {"regains": 3, "dead_at": 0},
        ),
        (["1d6 cold + 1d3 fire", TORCH], {"defenses": "absorption (fire)", "hp": 4, "temp_hp": 2}, None, {}),
        (["1d8 cold + 1d2-1 fire"], {"defenses": "absorption (fire)", "states": ["character"]}, None, {}),
        (["1d8 cold + 1d2-1 fire"], {"defenses": "absorption (fire); undead fortitude"}, None, {}),
        (
            [SWORD, TORCH],
            {"defenses": "regeneration 1 (fire)", "constitution": 3},
            "pf1",
            {"regains": 1, "dead_at": -3},
        ),
        (["1d8 cold", "1d6 fire"], {"defenses": "fast healing 2"}, "3.5", {"regains": 2, "dead_at": -10}),
        ([SWORD, TORCH], {"defenses": "regeneration 5 (fire)", "hp": 4}, "3.5", {}),
        (["1d4-2 piercing", "1d3 cold"], {}, "pf1", {}),
        (["1d6+46 cold"], {"hp": 150, "max_hp": 150}, "3.5", {}),
    ],
)
def test_rounds_to_kill(attacks, target, rules, options):
    target = Creature(**{"ac": 13, "hp": 7, "max_hp": 7} | target)
    odds = hitmath.odds("; ".join(attacks), target, rules=rules, rounds=4)
    assert odds.killed_by[4] > 0
    assert odds.killed_by == pytest.approx(killed_by_hits(attacks, target, rules, 4, **options), abs=1e-12)
