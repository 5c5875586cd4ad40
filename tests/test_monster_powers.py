"""The SRDs' monsters do what their stat blocks say, in hits, odds, fights and forecasts."""

import json

import pytest
from test_hit_points_decide import DUMMY, FIRST, NEW, OLD, do, fight_of, look

import hitmath
from hitmath.content import catalog
from hitmath.text.readers import read_creatures

HERO = DUMMY | {"states": ["character"]}


def names_on(fight, name):
    one = look(fight, name)
    return {*one.states, *[effect.name for effect in one.effects]}


def dealt_in_a_round(attacker, target, rules=OLD):
    """By a forecast, in which the target then ends the fight."""
    target = target | {"initiative": -40, "actions": {"end": "always dead"}}
    found = hitmath.forecast([target], [attacker | {"initiative": 40}], rules=rules, fights=6000, seed=1)
    return target["hp"] - found.combatants[0].hp_left


@pytest.mark.parametrize(("bestiary", "least"), [("srd-5.1", 301), ("srd-5.2", 297)])
def test_most_of_a_bestiary_has_nothing_unread(bestiary, least):
    texts = [(one.unread, one.defenses, *one.actions.values()) for one in catalog.search(bestiary)]
    assert sum(not unread and not any('unread "' in text for text in rest) for unread, *rest in texts) >= least


@pytest.mark.parametrize(
    "text",
    [
        "+5 to hit, 1d6 fire, you gain eager {advantage} (one roll, this turn)",
        "+5 to hit, 1d6 fire, always blinded (with advantage)",
        "+5 to hit, 1d6 fire, DC 9 con or cut {ongoing 1d6 acid} (until healed) (deepens)",
        "DC 9 wis, on fail charmed (save ends at disadvantage, save when hurt)",
        "dispels +3 DC 14",
        "if 5d8 hp in all, unless blinded or immune to charmed, up to 2 targets, always prone",
    ],
)
def test_a_clause_prints_as_it_is_written(text):
    assert str(hitmath.Turn.parse(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        "1d6 fire, you gain eager {advantage}",
        "+5 to hit, 1d6 fire, you gain eager {advantage} (save ends)",
        "1d6 fire, always blinded (with advantage)",
        "+5 to hit, 1d6 fire, always prone (deepens)",
        "DC 9 wis, on fail charmed (save when hurt)",
        "1d6 fire, instead 1d4 fire",
        "always gas {each turn 3 poisoned}",
        "always gas {each turn 6 in 6 poisoned}",
        "always prone, if 900d8 hp in all",
    ],
)
def test_a_clause_that_could_do_nothing_is_refused(text):
    with pytest.raises(hitmath.HitmathError):
        hitmath.Turn.parse(text)


def test_a_balors_critical_hit_rolls_its_dice_three_times():
    hit = hitmath.hit("balor: longsword", DUMMY, rules=OLD, outcome="crit", rolls=[1] * 18)
    assert hit.by_type == {"slashing": 9 + 8, "lightning": 9}


def test_an_assassin_hits_the_surprised_critically():
    odds = hitmath.odds("assassin: shortsword", {"ac": 17}, attacker={"states": ["surprise"]}, rules=OLD)
    assert (odds.hit_chance, odds.crit_chance) == pytest.approx((0.75, 0.75))


def test_a_pirate_captains_hit_gives_advantage_on_its_next_roll_of_that_turn():
    chances = [0.5, 0.5 * 0.75 + 0.5 * 0.5]
    chances.append(chances[1] * 0.75 + (1 - chances[1]) * 0.5)
    crits = [0.05, *[before * 0.0975 + (1 - before) * 0.05 for before in chances[:2]]]
    mean, target = 13 * sum(chances) + 9 * sum(crits), DUMMY | {"ac": 18}
    odds = hitmath.odds("pirate captain: multiattack", target, rules=NEW, rounds=2)
    assert list(odds.by_round.values()) == pytest.approx([mean, mean])
    rapiers = {"ac": 10, "hp": 9, "actions": {"go": catalog.find("pirate captain", "srd-5.2").actions["Multiattack"]}}
    assert dealt_in_a_round(rapiers, target, NEW) == pytest.approx(mean, rel=0.04)


def test_an_infernal_wound_deepens_with_no_save_and_closes_with_healing():
    fight = fight_of(devil="bearded devil", ana=HERO)
    for saved in (True, False, True, True):
        do(fight, "hit", attack="devil: glaive", targets=["ana"], outcome="hit", saved=saved)
    assert ["ongoing 3d10 untyped" in str(effect) for effect in look(fight, "ana").effects] == [True]
    do(fight, "heal", amount=1, targets=["ana"])
    assert not look(fight, "ana").effects


def test_a_wound_deepens_in_odds_and_forecasts():
    turn = "2x 1 slashing, DC 11 con or cut {ongoing 1d4 acid} (deepens)"
    mean = 2 + 0.5 * 5 + 0.25 * 2.5
    assert hitmath.odds(turn, DUMMY, rounds=1).by_round[1] == pytest.approx(mean)
    assert hitmath.odds([turn[3:]] * 2, DUMMY, rounds=1).by_round[1] == pytest.approx(mean)
    assert dealt_in_a_round({"ac": 10, "hp": 9, "actions": {"go": turn}}, DUMMY) == pytest.approx(mean, rel=0.04)


@pytest.mark.parametrize("rules", [OLD, NEW])
@pytest.mark.parametrize(("clause", "blinds"), [("", False), (", advantage", True)])
def test_a_darkmantle_blinds_only_with_advantage(rules, clause, blinds):
    hit = hitmath.hit(f"darkmantle: crush{clause}", DUMMY, rules=rules, outcome="hit")
    assert hit.effects == {"attached": True, "blinded": blinds}


def test_antimagic_stops_animated_armor_and_dispelling_may():
    with pytest.raises(hitmath.HitmathError, match="incapacitated"):
        hitmath.hit("slam", DUMMY, attacker={"name": "animated armor", "states": ["antimagic"]}, rules=OLD)
    odds = hitmath.odds("dispel magic, DC 15; 10 force, if unconscious", "animated armor", rules=OLD)
    assert odds.mean == pytest.approx(0.65 * 10)


@pytest.mark.parametrize(
    ("attack", "edge"),
    [("DC 11 dex, 1 fire", False), ("DC 11 dex, 1 fire, spell", True), ("DC 13 con, 2 poison", True)],
)
def test_a_duergar_saves_with_advantage_against_poison_and_spells(attack, edge):
    assert hitmath.odds(attack, "duergar", rules=OLD).mean == pytest.approx(0.25 if edge else 0.5)


def test_an_enlarged_duergar_doubles_its_dice():
    fight = fight_of(duergar="duergar", ana=HERO)
    do(fight, "hit", attack="duergar: enlarge")
    do(fight, "hit", attack="duergar: war pick", targets=["ana"], outcome="hit", rolls=[8, 8])
    assert look(fight, "ana").hp == 500 - 18


def test_a_fetid_cloud_asks_for_a_save_each_turn():
    turn = f"{catalog.find('dretch', 'srd-5.1').actions['Fetid Cloud']}; 10 force, if poisoned"
    assert list(hitmath.odds(turn, DUMMY, rules=OLD, rounds=3).by_round.values()) == pytest.approx([0, 5, 5])


def test_gibbering_costs_three_turns_in_four():
    gibbering = catalog.find("gibbering mouther", "srd-5.1").actions["Gibbering"]
    mouther = FIRST | {
        "ac": -30,
        "actions": {"babble": gibbering, "end": "1 force; always dead, if marked; always marked"},
    }
    hero = DUMMY | {"actions": {"go": "2x +0 to hit, 100 slashing"}}
    found = hitmath.forecast([hero], [mouther], rules=OLD, fights=6000, seed=1)
    attacks = 0.55 * 2 + 0.45 * 0.25
    assert 1000 - found.combatants[1].hp_left == pytest.approx(95 * attacks, rel=0.04)


def test_only_a_melee_attack_is_left_to_the_gibbering():
    attacker = {"states": ["gibbering {only melee attacks}"]}
    lines = ("+0 to hit, 5 slashing", "+0 to hit, 5 fire, ranged", "DC 10 dex half, 5 fire")
    assert [hitmath.odds(line, DUMMY, attacker=attacker).mean > 0 for line in lines] == [True, False, False]


@pytest.mark.parametrize(("rules", "hp", "left"), [(OLD, 90, 0), (NEW, 20, 0), (NEW, 21, 18)])
def test_a_death_glare_drops_the_frightened(rules, hp, left):
    fight = fight_of(rules, hag="sea hag", ana=HERO | {"hp": hp, "states": ["character", "frightened"]})
    do(fight, "hit", attack="hag: death glare", targets=["ana"], saved=False, **({"rolls": [1] * 3} if left else {}))
    assert (look(fight, "ana").hp, look(fight, "ana").status) == (left, "up" if left else "dying")
    if rules == NEW:
        with pytest.raises(hitmath.HitmathError, match="not recharged"):
            do(fight, "hit", attack="hag: death glare", targets=["ana"])


def test_odds_count_a_drop_to_0_as_a_kill():
    target = DUMMY | {"states": ["frightened"]}
    assert hitmath.odds("sea hag: death glare", target, rules=OLD, rounds=2).killed_by == pytest.approx(
        {1: 0.5, 2: 0.75}
    )


def test_the_save_to_stop_fearing_a_sea_hag_has_disadvantage():
    turn = f"{catalog.find('sea hag', 'srd-5.1').actions['Horrific Appearance']}, 1 use; 8 force, if frightened"
    assert list(hitmath.odds(turn, DUMMY, rules=OLD, rounds=2).by_round.values()) == pytest.approx([4, 3])


@pytest.mark.parametrize("rules", [OLD, NEW])
@pytest.mark.parametrize(("hp", "saved", "dies"), [(0, False, True), (0, True, False), (1, False, False)])
def test_a_wisp_feeds_on_the_fallen(rules, hp, saved, dies):
    fight = fight_of(rules, wisp={"name": "will-o'-wisp", "hp": 1}, ana=HERO | {"hp": hp})
    do(fight, "hit", attack="wisp: consume life", targets=["ana"], saved=saved)
    assert (look(fight, "ana").status == "dead", look(fight, "wisp").hp > 1) == (dies, dies)


def test_a_line_can_wait_for_a_kill_in_a_forecast():
    hero = FIRST | {"actions": {"go": "5 fire; 5 fire, if kill"}}
    foes = [{"ac": 10, "hp": hp, "actions": {"go": "1 fire"}} for hp in (10, 10, 15)]
    assert hitmath.forecast([hero], foes, fights=10, seed=1).mean_rounds == 5


def test_a_harpys_song_is_shaken_by_anothers_blow_and_not_by_her_own():
    fight = fight_of(harpy="harpy", orc="orc", ana=HERO | {"saves": {"wis": 20}})
    do(fight, "hit", attack="harpy: luring song", targets=["ana"], saved=False)
    do(fight, "hit", attack="harpy: club", targets=["ana"], outcome="hit")
    assert "incapacitated" in names_on(fight, "ana")
    do(fight, "hit", attack="orc: greataxe", targets=["ana"], outcome="hit")
    assert "incapacitated" not in names_on(fight, "ana")


def test_a_cloud_of_insects_hinders_concentration():
    target = DUMMY | {"states": ["concentrating", "distracted {concentration disadvantage}"]}
    assert hitmath.odds("1 fire; 100 force, if concentrating", target, rules=NEW).mean == pytest.approx(
        1 + 100 * 0.55**2
    )


def test_a_stone_giant_may_catch_a_rock():
    giant, rock = {"name": "stone giant", "states": ["hurled rock"]}, "10 bludgeoning, ranged, weapon"
    assert hitmath.odds(rock, giant, rules=OLD, reactions=["catch"]).mean == pytest.approx(10 * 0.2)


def test_a_hobgoblin_captain_leads_until_it_drops():
    fight = fight_of(NEW, captain="hobgoblin captain", ana=HERO)
    do(fight, "hit", attack="captain: aura of authority", targets=["ana"])
    assert "led" in names_on(fight, "ana")
    do(fight, "state", on=["stunned"], targets=["captain"])
    assert "led" not in names_on(fight, "ana")


@pytest.mark.parametrize(("more", "is_read"), [("", True), (", and takes 3 (1d6) fire damage", False)])
def test_an_entry_with_a_figure_to_spare_is_not_taken_as_known(more, is_read):
    text = (
        "The newt adheres to anything that touches it. A Small or smaller creature adhered to the newt is also "
        f"grappled{more}. Ability checks made to escape are hard."
    )
    (newt,) = read_creatures(json.dumps({"name": "Newt", "ac": 12, "hp": 30, "traits": {"Glue": text}}))
    assert ("Glue" in newt.actions, bool(newt.unread or "unread" in newt.defenses)) == (is_read, not is_read)


@pytest.mark.parametrize(
    ("rules", "foes"),
    [
        (OLD, ["harpy", "sea hag", "dretch", "duergar", "darkmantle", "will-o'-wisp", "ghast", "mimic"]),
        (OLD, ["androsphinx", "bearded devil", "chain devil", "clay golem", "kraken", "gibbering mouther"]),
        (NEW, ["sea hag", "djinni", "hobgoblin captain", "pirate captain", "sphinx of wonder", "mummy lord"]),
    ],
)
def test_a_forecast_plays_them(rules, foes):
    found = hitmath.forecast(["fighter 9", "bard 9", "druid 9"], foes, rules=rules, fights=100, seed=1)
    assert found.win + found.lose + found.draw == pytest.approx(1)


def test_a_pit_fiend_casts_two_fireballs_for_one_recharge():
    odds = hitmath.odds("pit fiend: fireball", DUMMY | {"saves": {"dex": -20}}, rules=NEW, rounds=2)
    assert list(odds.by_round.values()) == pytest.approx([70, 35])


@pytest.mark.parametrize(("rules", "reaction", "left"), [(OLD, "shield", [500, 495]), (NEW, "protection", [500, 500])])
def test_a_shield_guardian_raises_its_masters_ac(rules, reaction, left):
    fight, found = fight_of(rules, guardian="shield guardian", ana=HERO), []
    do(fight, "hit", attack=f"guardian: {reaction}", targets=["ana"])
    for _ in left:
        do(fight, "hit", attack="rolled 11 to hit, 5 fire", targets=["ana"])
        found.append(look(fight, "ana").hp)
    assert found == left
