"""Work that odds share or skip changes no figure."""

from collections import Counter
from itertools import product

import pytest

import hitmath

DEFENSES = [
    "",
    "resistance (fire)",
    "resistance (fire); vulnerability (fire)",
    "resistance (fire and cold); halve (all)",
    "immunity (fire)",
    "resistance 5 (fire)",
    "resistance (fire); threshold 12",
]


@pytest.mark.parametrize("rules", ["5e-2014", "3.5"])
@pytest.mark.parametrize("defenses", DEFENSES)
def test_any_modifier_gives_the_totals_of_its_hits(rules, defenses):
    for fire, cold in [(-3, 0), (0, 1), (1, 0), (2, 3), (7, 6), (64, 9), (1001, 2)]:
        attack = f"1d4{fire:+} fire + 1d3+{cold} cold, spell"
        rolls = product(range(1, 5), range(1, 4))
        totals = Counter(hitmath.hit(attack, defenses, rules=rules, rolls=faces).total for faces in rolls)
        expected = {total: count / 12 for total, count in totals.items()}
        assert hitmath.odds(attack, defenses, rules=rules).pmf == pytest.approx(expected)


@pytest.mark.parametrize("defenses", [*DEFENSES[:2], "evasion", "legendary resistance 1", "retaliate 1d6 fire"])
@pytest.mark.parametrize(
    "attack",
    [
        "+7 to hit, 2d6+4 slashing + 2d6 fire, advantage",
        "3x +5 to hit, 1d8+3 slashing, on miss 1d4 slashing, on crit 1d6 fire, crit 19",
        "2x +5 to hit, 1d6+3 piercing, vex",
        "2x +5 to hit, 1d6+3 piercing, once 2d6",
        "2x +5 to hit, 1d6+3 piercing, DC 12 str or prone",
        "2x DC 15 dex half, 8d6+1 fire",
    ],
)
def test_hit_points_do_not_change_a_rounds_damage(attack, defenses):
    target = {"ac": 15, "saves": {"dex": 2}, "defenses": defenses}
    plain, mortal = hitmath.odds(attack, target), hitmath.odds(attack, target | {"hp": 1000})
    assert (plain.pmf, plain.assumed) == (mortal.pmf, mortal.assumed)
    assert plain.mean == pytest.approx(mortal.mean, rel=1e-14) == plain.by_round[1]


LOOK_ALIKES = [
    "",
    "resistance (slashing)",
    "resistance (slashing from attacks/magic)",
    "resistance (slashing/silver) [hide]; resistance (spells)",
    "immunity (slashing/magic); vulnerability (slashing and fire)",
    "immunity (fire); resistance (fire and cold)",
    "immunity (all) if mist form; attacked with advantage if reckless",
    "resistance (all) unless sunlight; ongoing 5 fire if sunlight; save disadvantage if sunlight",
    "resistance (slashing) if prone",
    "resistance (all) if unconscious; regeneration 5 (fire) from 0",
    "regeneration 5 (fire) unless sunlight",
    "regeneration 5 (cold); regeneration 5 (fire)",
    "regeneration 5 (acid) from 0",
    "becomes (incapacitated) if antimagic; supernatural resistance (fire)",
    "regeneration 5 (magic)",
    "attackers gain kindled {on hit 1d4 cold}; immunity (cold)",
    "spell immunity 6",
    "spell immunity 6; immunity (slashing/magic)",
    "save advantage if bloodied",
    "relentless 7",
    "undead fortitude; magic save advantage",
    "reaction parry {+5 ac (melee)}; reactive",
]


@pytest.mark.parametrize("rules", ["5e-2014", "3.5"])
@pytest.mark.parametrize(
    "build",
    [
        "2x +5 to hit, 1d8+3 slashing",
        "2x +5 to hit, 1d8+3 slashing + 1d4 cold, magic, once 2d6",
        "+5 to hit, 1d8 silver slashing + 1d6 slashing, on crit 1d6 fire",
        "+5 to hit, 2d6 slashing and fire",
        "2x +5 to hit, 1d8+3 slashing, DC 12 str or prone",
        "2x +5 to hit, 1d8+3 fire, always reckless",
        "DC 14 dex half, 4d6 fire, spell, immunity as resistance",
        "DC 14 dex half, 4d6 fire, spell",
        "+5 to hit, 1d4 fire, DC 12 con or ongoing 1d4 fire (save ends, save when hurt)",
        "always keen {magic attacks; on hit 1d4 cold}, self; +5 to hit, 1d8+3 slashing",
        "always marked {marked 1d4 fire} (concentration), spell; 2x +5 to hit, 1d4 slashing",
        "2x +5 to hit, 1d4 slashing, you gain eager {on hit 1d4 fire}",
        "2x +5 to hit, 1d4 slashing, on hit 1d6 fire (against undead)",
    ],
)
def test_targets_that_share_a_sweep_get_the_odds_and_notes_that_each_has_alone(rules, build):
    targets = [
        {"ac": ac, "hp": hp, "max_hp": hp, "saves": {"con": ac - 10}, "type": kind, "defenses": defenses}
        for defenses in LOOK_ALIKES
        for ac, hp, kind in [(12, 14, "undead"), (17, 25, "beast")]
    ]
    for target, row in zip(targets, hitmath.sweep([build], targets, rounds=2, rules=rules), strict=True):
        alone = hitmath.odds(build, target, rounds=2, rules=rules)
        assert (row.mean, row.mean_per_round) == pytest.approx((alone.mean, alone.mean_per_round)), target
        assert row.killed_by == pytest.approx(alone.killed_by), target
        assert set(row["assumed"].splitlines()) == set(alone.assumed), target


@pytest.mark.parametrize(
    ("turns", "states", "by_round"),
    [
        # The first blow wakes it, so the second is no critical hit.
        (["1 fire, 1 use", "1d1 slashing, melee"], ["unconscious (until hurt)"], [2, 1]),
        (["always hexed {ongoing 5 fire} (until hurt)", "1 cold"], [], [1, 1]),
        (["always hexed {ongoing 5 fire} (DC 1 con ends, save when hurt)", "1 cold"], [], [1, 1]),
        (["ends warded", "4 cold, 2 uses"], ["warded {resistance (cold)}"], [4, 4]),
        (["spell, always hexed {ongoing 5 fire}", "dispels +0, level 3"], [], [0, 0]),
        (["always hexed {ongoing 5 fire} (stacks 2)"] * 2, [], [10, 10]),
        # Each has only its own mark, though they share a name.
        ([f"1 cold, always hexed {{marked {amount} fire}}" for amount in (10, 100)], [], [2, 112]),
    ],
)
@pytest.mark.parametrize("more", [[], ["always restrained"]], ids=["apart", "together"])
def test_attackers_meet_the_effects_that_the_others_have_left(turns, states, by_round, more):
    odds = hitmath.odds([*turns, *more], {"states": states}, rounds=2)
    assert list(odds.by_round.values()) == pytest.approx(by_round)


def test_the_saves_to_end_a_harmless_effect_spend_the_targets_pool():
    """It fails every save but by a boost, of which it has two. One goes on the fire and one on the poison."""
    target = {"saves": {"con": 0}, "defenses": "pool 2 ki; save boost 20 (costs 1 ki)"}
    turns = ["DC 21 con, 10 fire", "always poisoned (DC 21 con ends)"]
    assert hitmath.odds(turns, target, rounds=2).by_round == pytest.approx({1: 0, 2: 10})


@pytest.mark.parametrize(
    ("turns", "defenses", "rules", "killed_by"),
    [
        # With no temporary hit points, the ward is gone at the next wound, which it halves.
        (["always warded {resistance (all)} (while temp hp last)", "2x 6 fire"], "", "5e-2014", [1, 1]),
        # The pool of 4 reaches it only once it is hurt.
        (["5 fire, 1 use", "9 cold, if 4d1 hp in all"], "", "5e-2014", [1, 1]),
        # The second blow falls short of 1, so it is nonlethal.
        (["8 slashing, melee"], "attackers gain pitted {-9 damage}", "pf1", [0, 0]),
        (["rolled 20 to hit, 8 slashing, you gain weary {-9 damage}"], "", "pf1", [0, 0]),
    ],
)
def test_a_kill_is_more_than_a_sum_where_wounds_change_later_hits(turns, defenses, rules, killed_by):
    odds = hitmath.odds(turns, {"ac": 9, "hp": 9, "max_hp": 9, "defenses": defenses}, rules=rules, rounds=2)
    assert list(odds.killed_by.values()) == killed_by


@pytest.mark.parametrize(
    ("turn", "more", "rules", "killed"),
    [
        ("20 slashing", {}, "5e-2014", 0),
        ("20 slashing", {}, "pf1", 0),
        ("20 slashing + 1 fire", {}, "5e-2014", 1),
        ("20 slashing and fire", {}, "5e-2014", 1),
        ("20 slashing, always chilled {no healing} (2 rounds)", {}, "5e-2014", 1),
        ("20 slashing, always drain", {}, "5e-2014", 1),
        ("20 slashing, kills at 0", {}, "5e-2014", 1),
        ("20 slashing", {"states": ["regeneration stopped"]}, "5e-2014", 1),
        ("20 slashing", {"states": ["character"]}, "5e-2014", 1),
        ("20 slashing", {"defenses": "regeneration 5 (fire) from 0; no healing"}, "5e-2014", 1),
        ("20 slashing, magic", {"defenses": "regeneration 5 (magic) from 0"}, "5e-2014", 1),
        ("20 slashing", {"defenses": "regeneration 5 from 0 unless unconscious"}, "5e-2014", 1),
    ],
)
def test_only_what_cannot_stop_a_regeneration_is_never_a_kill(turn, more, rules, killed):
    target = {"hp": 9, "max_hp": 9, "defenses": "regeneration 5 (fire) from 0"} | more
    odds, (row,) = hitmath.odds(turn, target, rules=rules), hitmath.sweep([turn], [target], rules=rules)
    assert (odds.killed_by, row.killed_by, odds.never) == ({1: killed}, {1: killed}, not killed)


def test_a_sweep_knows_of_the_dice_that_an_attackers_wounds_switch_on():
    """Its first blow burns it to half its hit points, so its second adds cold, which the target resists."""
    attacker = {"hp": 10, "max_hp": 10, "defenses": "on hit 8 cold if bloodied"}
    (row,) = hitmath.sweep(["2x 1 slashing, melee"], ["retaliate 5 fire; resistance (cold)"], attacker=attacker)
    assert row.mean == 6


@pytest.mark.parametrize(
    ("build", "ability", "means"),
    [
        ("always hexed {vulnerability (fire); saves when hurt DC 11 wis}, 1 use; 2x 2 fire", "wis", [7.5, 6]),
        ("always concentrating; 4 fire; 10 cold, if concentrating", "con", [7, 14]),
    ],
)
def test_each_target_of_a_sweep_makes_its_own_save_when_it_is_hurt(build, ability, means):
    rows = hitmath.sweep([build], [{"saves": {ability: bonus}} for bonus in (-5, 10)], rounds=1)
    assert [row.mean for row in rows] == pytest.approx(means)


def test_a_sweep_keeps_an_immunity_to_what_a_condition_leaves_behind():
    """It is not left prone, so the blow hits 11 times in 20."""
    build = "always swallowed; ends swallowed; +5 to hit, 10 slashing, melee"
    assert hitmath.sweep([build], [{"ac": 15, "defenses": "immunity (prone)"}])[0].mean == pytest.approx(5.5)


def test_a_sweep_does_not_call_a_defense_off_that_its_targets_state_has_switched_on():
    target = {"hp": 9, "states": ["antimagic"], "defenses": "ongoing 2 fire if antimagic; relentless 5"}
    (row,) = hitmath.sweep(["4 cold"], [target], rounds=2)
    assert (row.killed_by, row["assumed"]) == ({1: 0, 2: 1}, "")


def test_a_miss_calls_for_no_save_of_a_zombie():
    zombie = {"ac": 10, "hp": 5, "defenses": "undead fortitude"}
    assert "The target's con save is taken as +0." in hitmath.odds("+5 to hit, 6 fire", zombie).assumed
    assert hitmath.odds("+5 to hit, 6 radiant", zombie).assumed == []


def test_a_save_to_keep_concentrating_spends_the_targets_pool():
    """Its one reroll goes on the DC 21 save that 42 damage calls for, so the cold lands."""
    target = {"saves": {"con": 0}, "states": ["concentrating"], "defenses": "pool 1 ki; save reroll 20 (costs 1 ki)"}
    assert hitmath.odds("42 fire; DC 21 con, 10 cold", target).mean == pytest.approx(52)


@pytest.mark.parametrize("temp_hp", [0, 2])
def test_a_target_that_saves_better_when_bloodied_does_so_once_it_is(temp_hp):
    """It fails the first save half the time, and the second a quarter of the time."""
    target = {"hp": 10, "max_hp": 10, "temp_hp": temp_hp, "saves": {"wis": 0}, "defenses": "save advantage if bloodied"}
    assert hitmath.odds("2x DC 11 wis, 7 fire", target).killed_by == pytest.approx({1: 1 / 8})


def test_an_attacker_that_is_burned_back_deals_damage_until_it_drops():
    """With 3 HP, it outlasts two burns of 1d2 a quarter of the time."""
    odds = hitmath.odds("1 slashing, melee", "retaliate 1d2 fire", attacker={"hp": 3}, rounds=4)
    assert odds.by_round == pytest.approx({1: 1, 2: 1, 3: 0.25, 4: 0})


def test_a_high_level_fighter_gets_its_odds_against_a_creature_that_burns_back():
    """Twelve burns of 3d6 cannot drop it, so they change nothing."""
    (row,) = hitmath.sweep(["fighter 20"], ["balor"], rounds=3)
    assert row.mean_per_round == pytest.approx(hitmath.odds("fighter 20", "balor", overrule=["retaliate"]).mean)


def test_one_costly_target_does_not_refuse_a_sweep_of_cheap_ones():
    targets = ["ogre", "azer", *[{"ac": 10, "hp": hp} for hp in range(1, 200)]]
    assert len(hitmath.sweep(["monk 8: stunning strike"], targets, rounds=3)) == 201
