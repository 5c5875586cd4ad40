"""Odds that follow hit points and nonlethal damage side by side, as a regenerating 3.5 creature needs."""

from collections import Counter

import pytest

import hitmath

TROLL = {"ac": 16, "hp": 20, "max_hp": 20, "flat_footed_ac": 16, "defenses": "regeneration 5 (fire, acid)"}
TURNS = ["+4 to hit, 12 slashing, ranged", "+4 to hit, 6 fire, ranged"]


def counted_kills(rounds):
    """Each attack hits on a 12, or on a 7 once the troll is out cold. Damage with no dice is not multiplied."""
    troll, kills = {(20, 0): 1.0}, []
    for _ in range(rounds):
        for lethal, nonlethal in ((0, 12), (6, 0)):
            after = Counter()
            for (hp, bruises), share in troll.items():
                hits = (14 if bruises > hp else 9) / 20
                after[hp, bruises] += share * (1 - hits)
                after[hp - lethal, bruises + nonlethal] += share * hits
            troll = {body: share for body, share in after.items() if body[0] > 0}
        healed = Counter()
        for (hp, bruises), share in troll.items():
            healed[hp, max(0, bruises - 5)] += share
        troll = healed
        kills.append(1 - sum(troll.values()))
    return kills


@pytest.mark.parametrize("rounds", [4, 7, 25])
def test_a_troll_that_is_out_cold_is_easier_to_burn(rounds):
    odds = hitmath.odds(TURNS, TROLL, rules="3.5", rounds=rounds)
    assert list(odds.killed_by.values()) == pytest.approx(counted_kills(rounds), abs=1e-12)


def test_the_mean_round_of_the_kill_looks_past_the_rounds_asked_for():
    odds = hitmath.odds(TURNS, TROLL, rules="3.5", rounds=4)
    assert odds.mean_rounds == pytest.approx(1 + sum(1 - chance for chance in counted_kills(100)), abs=1e-9)


def test_a_party_gets_its_odds_against_a_troll_for_twenty_rounds():
    party = [
        "+12 to hit, 2d6+9 slashing; +7 to hit, 2d6+9 slashing",
        "2x +9 to hit, 1d6+2 piercing + 1d6 fire, once 4d6",
        "+5 to hit, 2d4 acid, spell",
    ]
    troll = TROLL | {"hp": 63, "max_hp": 63}
    short, long = (hitmath.odds(party, troll, rules="3.5", rounds=rounds) for rounds in (6, 20))
    assert short.killed_by[6] == pytest.approx(long.killed_by[6], abs=1e-12)
    assert 0.1 < short.killed_by[6] < 0.9


def test_the_mean_round_of_a_slow_kill_on_a_troll_does_not_depend_on_the_rounds_asked_for():
    troll = {"ac": 18, "hp": 63, "defenses": "regeneration 5 (acid, fire)"}
    brief, long = (
        hitmath.odds("2x +9 to hit, 1d8+4 slashing + 1d6 fire", troll, rules="3.5", rounds=rounds) for rounds in (1, 50)
    )
    assert brief.mean_rounds == pytest.approx(1 + sum(1 - chance for chance in long.killed_by.values()), abs=1e-9)


def test_healing_can_wake_a_target_from_far_more_nonlethal_damage_than_it_has_hit_points():
    """Out cold, it is hit on an 8 and not a 13. Three heals of 20 leave 39 of the 99, and it wakes."""
    turns = ["99 bludgeoning, nonlethal, 1 use", "heal 20", "+5 to hit, 30 fire, ranged"]
    odds = hitmath.odds(turns, {"hp": 40, "max_hp": 40, "ac": 18, "flat_footed_ac": 18}, rules="3.5", rounds=4)
    bodies, kills = {(40, 99): 1.0}, []
    for _ in range(4):
        after = Counter()
        for (hp, bruises), share in bodies.items():
            healed, left = min(hp + 20, 40), max(bruises - 20, 0)
            hits = (13 if left > healed else 8) / 20
            after[healed, left] += share * (1 - hits)
            after[healed - 30, left] += share * hits
        bodies = {body: share for body, share in after.items() if body[0] > 0}
        kills.append(1 - sum(bodies.values()))
    assert list(odds.killed_by.values()) == pytest.approx(kills, abs=1e-12)
