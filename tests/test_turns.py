"""Who attacks, turns made of named actions, and odds over the rounds of a fight."""

import json
from math import comb

import pytest

import hitmath
from hitmath import Creature, HitmathError
from hitmath.cli import main

BOAR = Creature(
    actions={
        "Tusk": "+0 to hit, 10 slashing",
        "Hoof": "4 bludgeoning",
        "Trample": "+0 to hit, 10 slashing; 2x 4 bludgeoning",
        "Squeal": "DC 11 con half, 12 thunder, recharge 5",
    }
)
EVEN = {"ac": 11, "saves": {"con": 0}}


@pytest.mark.parametrize(
    ("attack", "by_round"),
    [
        ("tusk", [5, 5]),
        ("Tusk, advantage", [7.5, 7.5]),
        ("3x tusk", [15, 15]),
        ("2x trample", [26, 26]),
        ("tusk; 2x hoof", [13, 13]),
        ("1 fire; tusk", [6, 6]),
        ("tusk; hoof, if hit", [7, 7]),
        ("trample, advantage", [15.5, 15.5]),
        ("trample, advantage; 3 fire", [18.5, 18.5]),
        ("trample, once 10", [23, 23]),
        ("2x hoof, 1 use", [8, 0]),
        ("squeal; tusk, otherwise", [9, 9 / 3 + 5 * 2 / 3]),
        ("hoof, always dazzle {+1 ac; immunity (fire, cold)} (concentration, 1 minute); tusk", [8.5, 8.5]),
        ("8 fire, always curse {when damaged: Wail}", [8, 8]),
        ('8 fire, assumed "Range: close."', [8, 8]),
    ],
)
def test_a_turn_of_the_attacker_s_actions(attack, by_round):
    assert list(hitmath.odds(attack, EVEN, attacker=BOAR, rounds=2).by_round.values()) == pytest.approx(by_round)


@pytest.mark.parametrize(
    ("attack", "message"),
    [
        ("horn", 'Choose "Tusk"'),
        ("tusk; horn", 'Choose "Tusk"'),
        ("tusk; 3 fier", "Did you mean fire?"),
        ("tusk, advantge", "Did you mean advantage?"),
        ("2x squeal", "only once"),
        ("squeal; squeal", "only once"),
        ("999x trample", "at most 1,000 attacks"),
        ("squeal, advantage", "save advantage"),
    ],
)
def test_a_bad_turn_of_actions_is_refused(attack, message):
    with pytest.raises(HitmathError, match=message):
        hitmath.hit(attack, EVEN, attacker=BOAR)


# Against AC 18 a troll's +7 hits half the time. Its bite is 1d6+4, and each claw 2d6+4.
BITE, CLAW = 0.5 * 7.5 + 0.05 * 3.5, 0.5 * 11 + 0.05 * 7
POISONED_BITE = 0.25 * 7.5 + 0.0025 * 3.5


@pytest.mark.parametrize(
    ("words", "mean"),
    [
        (["troll: multiattack"], BITE + 2 * CLAW),
        (["troll: bite; 2x claw"], BITE + 2 * CLAW),
        (["multiattack", "--by", "troll"], BITE + 2 * CLAW),
        (["troll: bite", "troll: claw"], BITE + CLAW),
        (["bite", "--by", "troll", "--by-state", "poisoned"], POISONED_BITE),
        (["troll: bite", "--by", "poisoned"], POISONED_BITE),
        (["troll: bite", "--by", "poisoned (concentration, 2 rounds), prone"], POISONED_BITE),
        (["troll: bite", "--by", "fury {+2 damage; +1 ac}"], BITE + 1),
        (["troll: bite", "--by-state", "poisoned, invisible"], BITE),
    ],
)
def test_naming_the_attacker(words, mean, capsys):
    assert main(["odds", *words, "--ac", "18", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["mean"] == pytest.approx(mean)


def test_the_owner_of_an_action_takes_the_retaliation_and_stops_when_it_drops():
    hit = hitmath.hit("troll: multiattack", "retaliate 50 cold", outcome="hit")
    assert (len(hit.hits), [one.hp for one in hit.retaliation]) == (2, [34, 0])


@pytest.mark.parametrize(
    ("attacker", "defenses", "by_round"),
    [
        ({"states": ["prone"]}, "", [2.5, 5, 5]),
        ({"states": ["poisoned (2 rounds)"]}, "", [2.5, 2.5, 5]),
        ({"states": ["poisoned (DC 11 con ends)"]}, "", [2.5, 3.75, 4.375]),
        ({"states": ["ongoing 5 fire"], "hp": 7}, "", [5, 5, 0]),
        ({"hp": 5}, "retaliate 5 fire", [5, 2.5, 1.25]),
    ],
)
def test_the_attacker_changes_over_the_rounds(attacker, defenses, by_round):
    odds = hitmath.odds("+0 to hit, 10 slashing", EVEN | {"defenses": defenses}, attacker=attacker, rounds=3)
    assert list(odds.by_round.values()) == pytest.approx(by_round)


SURGE = {"surge": "2x 10 slashing; 2x 10 slashing, 1 use", "steady": "3x 10 slashing"}


@pytest.mark.parametrize(
    ("rounds", "surge", "leaders"), [(None, 80 / 3, ["steady"]), (1, 40, ["surge"]), (2, 30, [*SURGE])]
)
def test_builds_are_ranked_by_their_mean_over_the_rounds(rounds, surge, leaders):
    sweep = hitmath.sweep(SURGE, rounds=rounds)
    assert [(row.mean, row.mean_per_round) for row in sweep] == [pytest.approx((40, surge)), pytest.approx((30, 30))]
    assert sweep.leaders() == [leaders]


@pytest.mark.parametrize(
    ("words", "said", "unsaid"),
    [
        (["odds", "10 fire", "--hp", "15", "--rounds", "2", "--character"], "dropped to 0", "kill"),
        (["odds", "10 fire", "--hp", "15", "--rounds", "2"], "killed", "dropped"),
        (["odds", "10 fire, 1 use", "--hp", "15", "--character"], "lets this drop it to 0", "kill"),
        (["compare", "10 fire", "--hp", "15", "--rounds", "2", "--character"], "a drop to 0 by round 2", "kill"),
        (["compare", *SURGE.values(), "--vs", "evasion"], "* 30.00", "* 26.67"),
        (["odds", "10 fire, recharge 5"], "can be used up", "damage a round"),
        (["odds", "10 fire, recharge 5", "--rounds", "2"], "6.67 a round over 2 rounds: 10.00, 3.33", "used up"),
        (["odds", "troll: multiattack", "--ac", "18"], "Each of attacks 2 to 3 hits 50.0%", "Attack 2"),
        (["odds", "barbarian 5: raging attack", "--ac", "11"], "Each of attacks 2 to 3 hits 97.8%", "attacks 4"),
        (["odds", "8 fire; +0 to hit, 1 cold, if hit", "--ac", "11"], "Attack 2, when it is made, hits", "Attack 1"),
    ],
)
def test_what_the_command_says(words, said, unsaid, capsys):
    assert main(words) == 0
    printed = capsys.readouterr().out
    assert (said in printed, unsaid in printed) == (True, False)


def fewer_than(count, tries, chance):
    return sum(comb(tries, k) * chance**k * (1 - chance) ** (tries - k) for k in range(min(count, tries + 1)))


def test_a_party_with_uses_against_legendary_resistance():
    party = [
        "2x +8 to hit, 2d6+5 slashing; 2x +8 to hit, 2d6+5 slashing, 1 use",
        "2x +8 to hit, 1d8+5 slashing, on hit 10 radiant (3 uses)",
        "DC 16 dex, 8d6 lightning, 4 uses; +8 to hit, 2d10 cold, otherwise",
        "+8 to hit, 20 force, boost 2 (2 uses)",
    ]
    dragon = {"ac": 19, "hp": 256, "saves": {"dex": 5}, "defenses": "legendary resistance 3"}
    odds = hitmath.odds(party, dragon, rounds=6)
    for past, mean in enumerate(odds.by_round.values()):
        fighter = (2 if past else 4) * (0.5 * 12 + 0.05 * 7)
        paladin = 2 * (0.5 * 9.5 + 0.05 * 4.5) + sum(5 * fewer_than(3, 2 * past + n, 0.5) for n in (0, 1))
        wizard = 14 * (1 - fewer_than(3, past, 0.5)) if past < 4 else 0.55 * 11
        bard = 10 + 2 * fewer_than(2, past, 0.1)
        assert mean == pytest.approx(fighter + paladin + wizard + bard)
    assert 0 == odds.killed_by[1] < odds.killed_by[4] < odds.killed_by[6] < 1


TROLL = {"hp": 63, "max_hp": 63, "constitution": 23, "defenses": "regeneration 5 (fire, acid)"}
GOLEM = {"hp": 12, "max_hp": 12, "defenses": "absorption (fire)"}


@pytest.mark.parametrize(
    ("rules", "attack", "target", "dies_in"),
    [
        ("3.5", "20 slashing", TROLL, None),
        ("3.5", "20 fire", TROLL, 4),
        ("3.5", "20 slashing; 10 acid", TROLL, 7),
        ("3.5", "20 slashing; 10 acid, 5 uses", TROLL, None),
        ("pf1", "20 slashing", TROLL, None),
        ("pf1", "20 slashing; 1 fire", TROLL, 5),
        ("5e-2014", "50 slashing", "troll", None),
        ("5e-2014", "10 slashing, always drain", "troll", 9),
        ("3.5", "6 bludgeoning, nonlethal", {"hp": 10}, None),
        ("5e-2014", "4 fire; 6 cold", GOLEM, 4),
        ("5e-2014", "10 fire; 6 cold", GOLEM, None),
        ("5e-2014", "6 cold, always ongoing 6 fire", GOLEM, None),
        ("5e-2014", "10 fire, 2 uses", {"hp": 21}, None),
        ("5e-2014", "10 fire, always ongoing 1 fire, 1 use", {"hp": 15}, 5),
        ("5e-2014", "10 fire, always ongoing 1 fire (4 rounds), 1 use", {"hp": 15}, None),
        ("5e-2024", "1 fire, always exhaustion", {"hp": 100}, 6),
    ],
)
def test_the_round_of_a_sure_kill_or_never(rules, attack, target, dies_in):
    odds = hitmath.odds(attack, target, rules=rules, rounds=10)
    assert odds.killed_by == pytest.approx({n: float(dies_in is not None and n >= dies_in) for n in range(1, 11)})
    assert odds.never == (dies_in is None)


@pytest.mark.parametrize("hp", [None, 30])
def test_an_effect_that_may_have_landed_stops_counting_when_it_ends(hp):
    turn = "+0 to hit, 10 slashing; +0 to hit, 10 cold, always stunned (until your next turn ends), 1 use"
    odds = hitmath.odds(turn, {"ac": 11, "hp": hp}, rounds=4)
    assert list(odds.by_round.values()) == pytest.approx([10, 6.25, 5, 5])


def test_a_note_says_whose_save_is_missing():
    odds = hitmath.odds("+0 to hit, 8 fire", EVEN, attacker={"states": ["poisoned (DC 11 con ends)"]}, rounds=2)
    assert odds.assumed == ["The attacker's con save is taken as +0."]
