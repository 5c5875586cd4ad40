"""What hangs on a creature's hit points or on a save's margin, alike in hits, odds, fights and forecasts."""

from collections import Counter
from itertools import product

import pytest

import hitmath
from hitmath import Fight, HitmathError

OLD, NEW = "5e-2014", "5e-2024"
DUMMY = {"ac": 10, "hp": 500, "max_hp": 500, "saves": dict.fromkeys(("str", "dex", "con", "int", "wis", "cha"), 0)}
FIRST = {"ac": 10, "hp": 1000, "initiative": 40}


def fight_of(rules=OLD, **creatures):
    """They act in the order given."""
    fight = Fight(rules=rules)
    for place, (name, creature) in enumerate(creatures.items()):
        fight.add(creature, name=name, initiative=30 - place)
    return fight


def do(fight, what, **fields):
    return fight.do({"do": what, "seed": 1} | fields)


def look(fight, name):
    return next(one for one in fight.show().combatants if one.name == name)


def chance_to_reach(count, sides, total):
    sums = Counter(map(sum, product(range(1, sides + 1), repeat=count)))
    return sum(ways for rolled, ways in sums.items() if rolled >= total) / sides**count


@pytest.mark.parametrize(
    ("rules", "swarm", "hp", "mean"),
    [
        (OLD, "swarm of rats", 13, 7),
        (OLD, "swarm of rats", 12, 3.5),
        (NEW, "swarm of ravens", 6, 5.5),
        (NEW, "swarm of ravens", 5, 2.5),
        (NEW, "swarm of venomous snakes", 18, 6.5 + 10.5),
    ],
)
def test_a_swarm_at_half_its_hit_points_deals_less(rules, swarm, hp, mean):
    attack = "beaks" if "ravens" in swarm else "bites"
    odds = hitmath.odds(attack, {"ac": -20}, attacker={"name": swarm, "hp": hp}, rules=rules)
    crit = mean - {5.5: 2, 17: 4}.get(mean, 0)
    assert odds.mean == pytest.approx(0.95 * mean + 0.05 * crit)


def test_a_swarm_weakens_in_a_fight_and_a_critical_hit_doubles_its_lower_dice():
    fight = fight_of(rats="swarm of rats", ana=DUMMY)
    do(fight, "hit", attack="rats: bites", targets=["ana"], outcome="hit", rolls=[6, 6])
    do(fight, "hit", attack="12 fire", targets=["rats"])
    do(fight, "hit", attack="rats: bites", targets=["ana"], outcome="hit", rolls=[6])
    do(fight, "hit", attack="rats: bites", targets=["ana"], outcome="crit", rolls=[6, 6])
    assert look(fight, "ana").hp == 500 - 12 - 6 - 12


def test_a_swarm_weakens_in_a_forecast_and_under_retaliation():
    swarm = {"ac": 10, "hp": 20, "initiative": 40, "actions": {"bite": "8 piercing, instead 2 piercing (if bloodied)"}}
    foe = {"ac": 10, "hp": 100, "actions": {"swat": "5 fire"}}
    assert hitmath.forecast([swarm], [foe], fights=20, seed=1).combatants[1].hp_left == 100 - 8 - 8 - 2 - 2
    thorny = {"defenses": "retaliate 5 fire"}
    odds = hitmath.odds(swarm["actions"]["bite"], thorny, attacker={"hp": 20, "max_hp": 20}, rounds=4)
    assert list(odds.by_round.values()) == [8, 8, 2, 2]


def test_an_attacker_with_no_hit_points_is_taken_to_be_whole():
    line = "8 piercing, instead 2 piercing (if bloodied)"
    hit = hitmath.hit(line, {"states": ["bloodied"]})
    assert (hit.total, any("over half" in note for note in hit.assumed)) == (8, True)
    assert hitmath.hit(line, {}, attacker={"states": ["bloodied"]}).total == 2


@pytest.mark.parametrize(("hp", "attack", "save"), [(34, 0.55, 0.45), (33, 1 - 0.45**2, 1 - 0.55**2)])
def test_bloodied_frenzy_follows_from_hit_points(hp, attack, save):
    berserker = {"name": "berserker", "hp": hp}
    assert hitmath.odds("greataxe", {"ac": 15}, attacker=berserker, rules=NEW).hit_chance == pytest.approx(attack)
    assert hitmath.odds("DC 12 wis, 1 fire", berserker, rules=NEW).mean == pytest.approx(1 - save)


@pytest.mark.parametrize(("rules", "damage", "stays"), [(OLD, 10, True), (OLD, 11, False), (NEW, 11, True)])
def test_the_2014_wild_shape_ends_with_the_forms_hit_points(rules, damage, stays):
    fight = fight_of(rules, dru="druid 2")
    do(fight, "hit", attack="dru: wild shape")
    do(fight, "hit", attack=f"{damage} fire", targets=["dru"])
    assert ("wild shape" in look(fight, "dru").states) == stays


def test_the_forms_hit_points_end_with_it():
    fight = fight_of(dru="druid 2")
    do(fight, "hit", attack="dru: wild shape")
    do(fight, "state", off=["wild shape"], targets=["dru"])
    assert look(fight, "dru").temp_hp == 0


def test_what_lasts_with_temporary_hit_points_ends_in_odds_and_forecasts():
    target = {"ac": 10, "hp": 12, "temp_hp": 4, "states": ["shell {resistance (fire)} (while temp hp last)"]}
    assert hitmath.odds("8 fire", target, rounds=3).killed_by == {1: 0, 2: 0, 3: 1}
    assert hitmath.odds("12 fire", target, rounds=2).killed_by == {1: 0, 2: 1}
    sides = [FIRST | {"actions": {"go": "12 fire"}}], [target | {"actions": {"go": "1 fire"}}]
    assert hitmath.forecast(*sides, fights=20, seed=1).mean_rounds == 2


@pytest.mark.parametrize(("spell", "dice", "hp"), [("sleep", (5, 8), 25), ("color spray", (6, 10), 38)])
def test_a_pool_of_hit_points_is_rolled(spell, dice, hp):
    target, chance = {"ac": 10, "hp": hp}, chance_to_reach(*dice, hp)
    turn = f"{spell}; 100 force, if {'unconscious' if spell == 'sleep' else 'blinded'}"
    odds = hitmath.odds(turn, target, rules=OLD, rounds=1)
    assert (odds.mean, odds.killed_by[1]) == pytest.approx((100 * chance, chance))
    sides = [FIRST | {"actions": {"go": turn}}], [target | {"actions": {"go": "1 fire"}}]
    found = hitmath.forecast(*sides, rules=OLD, fights=4000, seed=1)
    assert found.party_hp[1].over == pytest.approx(chance, abs=0.03)
    hits = [hitmath.hit(turn, target, rules=OLD, seed=seed) for seed in range(300)]
    assert sum(hit.total for hit in hits) / 30_000 == pytest.approx(chance, abs=0.1)


def test_sleep_goes_from_the_weakest_up_and_passes_over_those_that_it_cannot_affect():
    hps = {"a": 9, "b": 4, "c": 8, "d": 7, "undead": 1, "steady": 1, "asleep": 1}
    more = {"undead": {"name": "zombie"}, "steady": {"defenses": "immunity (charmed)"}}
    creatures = {name: {"ac": 10, "hp": hp} | more.get(name, {}) for name, hp in hps.items()}
    fight = fight_of(mage="wizard 1", **creatures)
    do(fight, "state", on=["unconscious"], targets=["asleep"])
    do(fight, "hit", attack="mage: sleep, if 19 hp in all", targets=list(hps))
    assert [name for name in hps if "unconscious" in look(fight, name).states] == ["b", "c", "d", "asleep"]


def test_a_forecast_shares_one_pool_among_its_targets():
    caster = FIRST | {"actions": {"go": "always dead, if 12 hp in all, 4 targets"}}
    foes = {"name": "Newt", "count": 5, "ac": 10, "hp": 5, "actions": {"go": "1 fire"}}
    assert hitmath.forecast([caster], [foes], fights=20, seed=1).combatants[0].hp_left == 1000 - 3 - 1


@pytest.mark.parametrize(
    ("spell", "most"),
    [("bless", 3), ("bless, level 2", 4), ("hold person", 1), ("cure wounds", 1), ("mass healing word", 6)],
)
def test_a_spell_takes_only_so_many_targets(spell, most):
    names = [f"m{letter}" for letter in "abcdefg"]
    fight = fight_of(cleric="cleric 9", **dict.fromkeys(names, DUMMY))
    with pytest.raises(HitmathError, match=f"up to {most} target.*and not {most + 1}"):
        do(fight, "hit", attack=f"cleric: {spell}", targets=names[: most + 1])
    do(fight, "hit", attack=f"cleric: {spell}", targets=names[:most])
    do(fight, "hit", attack=f"cleric: {spell}", targets=names, force=True)
    do(fight, "hit", attack="cleric: flame strike", targets=names)


INSPIRED = "inspired {save boost 6} (one roll)"


@pytest.mark.parametrize(
    ("answer", "holds", "kept"),
    [({"face": 10}, True, True), ({"face": 4}, True, False), ({"total": 4}, True, False), ({"face": 3}, False, True)],
)
def test_a_boost_reaches_a_concentration_save(answer, holds, kept):
    fight = fight_of(ana=DUMMY | {"states": ["character", "concentrating", INSPIRED]})
    do(fight, "hit", attack="5 fire", targets=["ana"])
    do(fight, "answer", **answer)
    names = [*look(fight, "ana").states, *[effect.name for effect in look(fight, "ana").effects]]
    assert ("concentrating" in names, "inspired" in names) == (holds, kept)


@pytest.mark.parametrize(("face", "tally"), [(4, (1, 0)), (3, (0, 1)), (1, (0, 2))])
def test_a_boost_reaches_a_death_save_but_not_a_1(face, tally):
    boost = "inspired {save boost 9} (one roll)" if face == 1 else INSPIRED
    fight = fight_of(ana={"hp": 0, "max_hp": 20, "states": ["character", boost]})
    do(fight, "next")
    do(fight, "answer", face=face)
    assert (look(fight, "ana").death_successes, look(fight, "ana").death_failures) == tally


@pytest.mark.parametrize(
    ("defense", "damage", "chance"),
    [
        ("save boost 1d6", 10, 0.55 + 3.5 / 20),
        ("save boost 1d6", 46, (4 + 3 + 2 + 1) / 120),
        ("save boost 1d12", 58, (4 + 3 + 2 + 1) / 240),
        ("save boost 1d12; save reroll", 10, 1 - 0.15**2),
        ("save reroll", 10, 1 - 0.45**2),
    ],
)
def test_odds_and_forecasts_count_a_second_chance_to_keep_concentration(defense, damage, chance):
    target = DUMMY | {"hp": 60, "defenses": defense, "states": ["concentrating"]}
    turn = f"{damage} fire; 100 force, if concentrating"
    assert hitmath.odds(turn, target, rules=OLD).mean == pytest.approx(damage + 100 * chance)
    sides = [FIRST | {"actions": {"go": turn}}], [target | {"actions": {"go": "1 fire"}}]
    found = hitmath.forecast(*sides, rules=OLD, fights=4000, seed=1)
    assert found.party_hp[1].over == pytest.approx(chance, abs=0.03)


@pytest.mark.parametrize("build", ["DC 12 wis, 8 fire", "sleep; 5 force, if unconscious", "swarm of rats: bites"])
def test_a_sweep_tells_targets_apart_by_their_hit_points(build):
    frenzied = DUMMY | {"max_hp": 60, "defenses": "save advantage if bloodied"}
    targets = [frenzied | {"hp": hp} for hp in (60, 31, 30, 15)]
    rows = hitmath.sweep({"it": build}, targets, rules=OLD)
    assert [row["mean"] for row in rows] == pytest.approx([hitmath.odds(build, one, rules=OLD).mean for one in targets])


def test_a_forecast_spends_a_pool_on_the_weakest_first_whatever_its_tactics():
    caster = {"ac": 10, "hp": 1, "initiative": 40, "actions": {"go": "always dead, if 12 hp in all, 4 targets"}}
    foes = [{"ac": 10, "hp": hp, "actions": {"go": "1 fire"}} for hp in (9, 5, 4)]
    found = hitmath.forecast([caster], foes, tactics={"party": "random"}, fights=50, seed=1)
    assert [one.dies for one in found.combatants[1:]] == [0, 1, 1]
