"""Class features that have rules of their own, in hits, odds, fights and forecasts."""

import pytest
from msgspec import convert
from msgspec.structs import replace

import hitmath
from hitmath import Fight, HitmathError
from hitmath.cli import main
from hitmath.content.classes.build import build
from hitmath.model.character import Character
from hitmath.model.defense import write_defenses
from hitmath.text.notation.defenses import parse_defenses

OLD, NEW = "5e-2014", "5e-2024"
INSPIRED = "inspired {boost 1d4; save boost 1d4} (one roll)"


def fight_of(rules, *names):
    fight = Fight(rules=rules)
    for name in names:
        fight.add(name, name=name.rstrip(" 0123456789"))
    return fight


def who(view, name):
    return next(one for one in view.combatants if one.name == name)


@pytest.mark.parametrize(
    "text",
    [
        "recovers 1 rage (short rest)",
        "recovers 3 slot levels (short rest, once) [arcane recovery]",
        "recovers 1 slot 3 (between fights, once)",
        "recovers up to 4 ki (between fights)",
        "relentless rage 22 if raging; persistent rage",
        "rally 8; defy death 18; initiative advantage; spoils 6",
        "boost 1d8; save boost 1d10 (costs 1 luck)",
    ],
)
def test_a_statement_prints_as_it_was_written(text):
    assert write_defenses(parse_defenses(text)) == text


@pytest.mark.parametrize(
    "text", ["recovers 1 rage", "recovers 0 ki (short rest)", "defy death 21", "relentless rage 0", "boost 0", "spoils"]
)
def test_a_statement_that_cannot_be_played_is_refused(text):
    with pytest.raises(HitmathError):
        parse_defenses(text)


@pytest.mark.parametrize(
    ("turn", "attacker", "target", "means"),
    [
        # A d4 turns 2.5 of the 4 faces that fall short by up to 4, and is kept on the other 16.
        ("+9 to hit, 8 cold", {"states": [INSPIRED]}, {}, [5, 4.8, 4.64]),
        ("+9 to hit, 8 cold", "boost 1d4 (costs 1 luck); pool 1 luck", {}, [5, 4.8, 4.64]),
        ("+9 to hit, 8 cold", "boost 1d4", {}, [5, 5, 5]),
        ("DC 11 wis, 8 cold", "", {"states": [INSPIRED]}, [3, 3.2, 3.36]),
        ("DC 11 wis, 8 cold", "", {"defenses": "save boost 1d4 (costs 1 luck); pool 1 luck"}, [3, 3.2, 3.36]),
        ("+9 to hit, 8 cold; DC 11 wis, 8 cold", "", {"states": [INSPIRED]}, [7, 7.2, 7.36]),
    ],
)
def test_a_boost_is_spent_only_on_a_roll_that_it_could_turn(turn, attacker, target, means):
    odds = hitmath.odds(turn, {"ac": 20} | target, attacker=attacker, rounds=3)
    assert list(odds.by_round.values()) == pytest.approx(means)


def test_several_attackers_meet_the_same_save_reroll():
    target = {"defenses": "save reroll (costs 1 grit); pool 1 grit"}
    assert hitmath.odds(["DC 11 wis, 8 cold"] * 2, target).mean == pytest.approx(2 + 3)


@pytest.mark.parametrize(
    ("attacks", "target", "rider"),
    [
        ("+9 to hit, 1d8 slashing", {}, "once 2d8 radiant"),
        ("2x +9 to hit, 1d8 slashing, crit 18", {}, "once 2d8 radiant"),
        ("2x +9 to hit, 1d8 slashing", {"name": "vrock"}, "once 3d8 radiant"),
        ("2x +9 to hit, 1d8 slashing", {"states": ["paralyzed"]}, "once 2d8 radiant"),
        ("2x +9 to hit, 1d8 slashing", {"states": ["hex {marked 1d6 necrotic}"]}, "once 2d8 radiant"),
    ],
)
def test_a_smite_is_part_of_the_first_hit(attacks, target, rider):
    cast, written = (
        hitmath.odds(turn, {"ac": 20} | target, attacker="pool 1 ki", rules=NEW)
        for turn in (f"{attacks}; divine smite", f"{attacks}, {rider}")
    )
    assert cast.mean == pytest.approx(written.mean)


def test_a_smite_is_doubled_at_the_table():
    hit = hitmath.hit("+9 to hit, 1d8 slashing; divine smite", {"ac": 20}, rules=NEW, d20=20, rolls=[1] * 6)
    assert hit.total == 6


def test_relentless_rage_gets_harder_each_time():
    target = {"hp": 5, "max_hp": 50, "defenses": "relentless rage 1 if raging", "states": ["raging"]}
    odds = hitmath.odds("10 fire", target, rounds=4)
    assert list(odds.killed_by.values()) == pytest.approx([0.45, 1 - 0.55 * 0.3, 1 - 0.55 * 0.3 * 0.05, 1])


@pytest.mark.parametrize(("rules", "hp"), [(OLD, 1), (NEW, 22)])
def test_a_raging_barbarian_is_asked_for_its_save(rules, hp):
    fight = fight_of(rules, "barbarian 11")
    fight.do("state", on=["raging"], targets=["barbarian"])
    assert "DC 10" in fight.hit("120 fire", "barbarian").prompts[0].text
    assert fight.answer(choice="yes").combatants[0].hp == hp
    assert "DC 15" in fight.hit("30 fire", "barbarian").prompts[0].text
    assert fight.answer(choice="no").combatants[0].status == "dying"


@pytest.mark.parametrize(("states", "damage", "status"), [([], 120, "dying"), (["raging"], 300, "dead")])
def test_relentless_rage_needs_a_rage_and_a_wound_that_does_not_kill(states, damage, status):
    hit = hitmath.hit(f"{damage} fire", {"name": "barbarian 11", "states": states})
    assert (hit.status, [one for one in hit.triggers if one.kind == "relentless-rage"]) == (status, [])


@pytest.mark.parametrize(("hp", "rounds"), [(40, 6), (20, 3), (10, 1)])
def test_a_rally_comes_only_at_half_or_below(hp, rounds):
    odds = hitmath.odds("10 fire", {"hp": hp, "max_hp": 40, "defenses": "rally 5"}, rounds=6)
    assert list(odds.killed_by.values()) == [0] * (rounds - 1) + [1] * (7 - rounds)


@pytest.mark.parametrize(("rules", "face", "hp"), [(NEW, 18, 1), (NEW, 17, 0), (OLD, 18, 0)])
def test_a_survivor_defies_death(rules, face, hp):
    fight = fight_of(rules, "fighter 18")
    fight.hit("190 fire", "fighter")
    fight.next()
    assert fight.answer(face=face).combatants[0].hp == hp


@pytest.mark.parametrize(("damage", "temp_hp"), [(6, 0), (7, 9)])
def test_a_warlock_gains_by_a_kill(damage, temp_hp):
    view = fight_of(OLD, "warlock 5", "goblin").hit(f"{damage} fire", "goblin", by="warlock")
    assert who(view, "warlock").temp_hp == temp_hp


@pytest.mark.parametrize(
    ("spell", "targets", "hp"),
    [("cure wounds, level 2", ["ogre"], 5), ("mass healing word", ["ogre", "orc"], 6), ("bless", ["ogre"], 1)],
)
def test_a_blessed_healer_regains_once_for_a_spell(spell, targets, hp):
    fight = fight_of(OLD, "cleric 6", "ogre", "orc")
    fight.do("set", to={"hp": 1}, targets=["all"])
    assert who(fight.hit(spell, *targets, by="cleric"), "cleric").hp == hp


def test_a_blessed_healer_gains_nothing_more_from_its_own_healing():
    fight = fight_of(OLD, "cleric 6")
    fight.do("set", to={"hp": 1}, targets=["all"])
    assert fight.hit("cure wounds", "cleric", by="cleric", rolls=[1]).combatants[0].hp == 1 + (1 + 4 + 3)


def test_a_disciple_of_life_revives_to_1_hit_point():
    fight = fight_of(OLD, "cleric 5", "orc")
    fight.hit("99 fire", "orc")
    assert who(fight.hit("revivify", "orc", by="cleric"), "orc").hp == 1


@pytest.mark.parametrize(
    ("level", "target", "kill"), [(4, "zombie", 0), (5, "zombie", 0.7), (5, "ghoul", 0), (8, "ghoul", 0.75)]
)
def test_weak_undead_are_destroyed(level, target, kill):
    odds = hitmath.odds(f"cleric {level}: turn undead", target, rounds=1)
    assert odds.killed_by[1] == pytest.approx(kill)


def test_an_aura_reaches_an_ally_until_the_paladin_drops():
    fight = fight_of(OLD, "paladin 6", "ogre")
    fight.hit("aura of protection", "ogre", "paladin", by="paladin")

    def bonuses():
        hits = fight.hit("DC 12 dex, 1 fire", "ogre", "paladin", preview=True).result.hits
        return [struck.hit.checks[0].bonus for struck in hits]

    assert bonuses() == [-1 + 2, 0 + 2]
    fight.hit("60 fire", "paladin")
    assert bonuses()[0] == -1


@pytest.mark.parametrize(
    ("defenses", "turn", "rests", "fights"),
    [
        ("pool 3 rage; recovers 1 rage (short rest)", "3 fire, costs 1 rage", 2, [3, 1, 1]),
        ("pool 3 rage; recovers 1 rage (short rest)", "3 fire, costs 1 rage", 0, [3, 0, 0]),
        ("pool 3 ki; recovers 3 ki (between fights, once)", "3 fire, costs 1 ki", 0, [3, 3, 0]),
        ("pool 4 ki; recovers up to 2 ki (between fights)", "3 fire, costs 1 ki", 0, [3, 2, 2]),
        ("slots 1/3; recovers 5 slot levels (short rest, once)", "3 fire, costs slot 2", 2, [3, 2, 0]),
        ("slots 0/0/0/0/0/1; recovers 9 slot levels (short rest, once)", "3 fire, costs slot 6", 2, [1, 0, 0]),
        ("slots 0/2; recovers 1 slot 2 (between fights, once)", "3 fire, costs slot 2", 0, [2, 1, 0]),
    ],
)
def test_a_day_gives_back_what_is_recovered(defenses, turn, rests, fights):
    odds = hitmath.odds(turn, {}, attacker=defenses, fights=3, short_rests=rests)
    assert list(odds.by_fight.values()) == pytest.approx(fights)


@pytest.mark.parametrize(("rest", "left"), [("short rest", [1, 1, 0]), ("long rest", [1, 1, 1])])
def test_a_forecast_recovers_once_between_long_rests(rest, left):
    defenses = "pool 2 ki; recovers 2 ki (short rest, once)"
    actions = {"Zap": "9 fire, costs 2 ki", "Poke": "1 fire"}
    hero = {"name": "Ada", "hp": 99, "ac": 30, "defenses": defenses, "actions": actions, "order": ["Zap"]}
    foes = [{"name": "Post", "hp": 9, "ac": 1, "actions": {"Wobble": "+0 to hit, 1 cold"}}]
    day = hitmath.forecast_day([hero], [foes, rest, foes, rest, foes], fights=20, seed=1)
    assert [one.combatants[0].did.get("Zap", 0) for one in day.encounters] == left


def test_a_wizard_recovers_its_highest_slots_once():
    fight = fight_of(OLD, "wizard 5", "tarrasque")
    for spell in ("fireball", "fireball", "burning hands"):
        fight.hit(spell, "tarrasque", by="wizard")
    for _ in range(2):
        pools = who(fight.do("rest", length="short"), "wizard").pools
        assert {pool.name: pool.left for pool in pools} == {"slot 1": 3, "slot 2": 3, "slot 3": 1}


def test_advantage_on_initiative_wins_two_duels_in_three():
    plain = {"hp": 1, "ac": 1, "actions": {"Jab": "1 fire"}}
    quick = plain | {"name": "Ada", "defenses": "initiative advantage"}
    assert hitmath.forecast([quick], [plain | {"name": "Bo"}], seed=1).win == pytest.approx(2 / 3, abs=0.02)


def test_a_fight_rolls_initiative_with_advantage():
    assert "initiative with advantage" in " ".join(fight_of(OLD, "barbarian 7").next().result.events)


@pytest.mark.parametrize(
    ("name", "rules", "ac"), [("wizard 1", OLD, 15), ("sorcerer 1", NEW, 15), ("sorcerer 4", NEW, 16)]
)
def test_mage_armor_counts_where_nothing_is_better(name, rules, ac):
    assert hitmath.creature(name, rules=rules).ac == ac


@pytest.mark.parametrize(("hp", "max_hp"), [(62, 64), (64, 64), (20, 64)])
def test_hit_points_can_be_set_up_to_a_raised_maximum(hp, max_hp):
    fight = fight_of(OLD, "ogre")
    fight.hit("raise hp 5", "ogre")
    fight.do("set", to={"hp": hp}, targets=["ogre"])
    ogre = fight.do("set", to={"ac": 9}, targets=["ogre"]).combatants[0]
    assert (ogre.hp, ogre.max_hp) == (hp, max_hp)


@pytest.mark.parametrize(
    ("changes", "turn", "damage"),
    [
        ({"class": "barbarian 1", "weapons": ["longbow", "greataxe"]}, "greataxe", 1 + 3 + 2),
        ({"class": "barbarian 1", "weapons": ["greataxe", "longbow"]}, "longbow", 1 + 2),
        ({"class": "barbarian 1"}, "javelin", 1 + 3 + 2),
        ({"class": "barbarian 1", "weapons": [{"name": "Axe", "damage": "1d12min3 slashing"}]}, "axe", 3 + 3 + 2),
    ],
)
def test_rage_adds_to_the_weapons_that_use_strength(changes, turn, damage):
    hero = build(convert(changes, Character), revised=True)
    attacker = replace(hero, states=("raging",))
    assert hitmath.hit(turn, {}, attacker=attacker, rules=NEW, outcome="hit", rolls=[1]).total == damage


@pytest.mark.parametrize(
    ("spell", "named"),
    [("fireball, 1 yuse", "yuse"), ("fireball, level 2", "level from 3"), ("fireball, level 9", "no slot of level 9")],
)
def test_a_mistake_in_a_spells_clauses_is_refused_at_import(spell, named, tmp_path, capsys):
    (path := tmp_path / "ada.toml").write_text(f'name = "Ada"\nclass = "wizard 5"\nspells = ["{spell}"]')
    assert main(["import", str(path)]) == 2
    assert named in capsys.readouterr().err


@pytest.mark.parametrize("rules", [OLD, NEW])
def test_a_forecast_takes_a_warlock_who_can_boost_a_concentration_save(rules):
    assert hitmath.forecast(["warlock 8", "bard 15"], ["troll"], rules=rules, fights=20, seed=1).win > 0.5


def test_a_forecast_gives_allies_the_aura():
    wolf = {"name": "Howler", "hp": 200, "ac": 10, "actions": {"Nip": "+0 to hit, 1 piercing"}}
    found = hitmath.forecast(["paladin 6", "fighter 6"], [wolf], fights=50, seed=1)
    assert found.combatants[0].did["Aura of Protection"] == 1


@pytest.mark.parametrize(
    ("turn", "target", "mean"),
    [("hex; magic missile", {}, 3 * 3.5), ("magic missile", {"defenses": "resistance (all from attacks)"}, 3 * 3.5)],
)
def test_a_spell_with_no_roll_is_no_attack(turn, target, mean):
    assert hitmath.odds(turn, target, rules=NEW).mean == pytest.approx(mean)


@pytest.mark.parametrize(
    ("hero", "foes", "win"),
    [
        # It acts second, and needs one turn: it must make a DC 10 save.
        ({"hp": 5, "max_hp": 50, "defenses": "relentless rage 1", "initiative": -99}, 1, 0.55),
        # It drops one foe a turn, and takes 20 and then 10.
        ({"hp": 21, "initiative": 99}, 3, 0),
        ({"hp": 21, "defenses": "spoils 5", "initiative": 99}, 3, 1),
        ({"hp": 21, "defenses": "rally 10", "initiative": 99}, 3, 1),
    ],
)
def test_a_forecast_plays_what_keeps_a_character_up(hero, foes, win):
    body = {"ac": 1, "actions": {"Jab": "10 fire"}}
    foe = body | {"name": "Imp lamp", "hp": 10, "count": foes}
    assert hitmath.forecast([body | hero | {"name": "Ada"}], [foe], seed=1).win == pytest.approx(win, abs=0.02)


def test_a_forecast_destroys_weak_undead():
    cleric = {"name": "cleric 5", "order": ["turn undead"], "initiative": 99}
    assert hitmath.forecast([cleric], ["zombie"], seed=1).party_hp[1].over == pytest.approx(0.7, abs=0.02)


def test_a_sheet_cannot_recover_a_pool_that_it_lacks(tmp_path, capsys):
    (path := tmp_path / "ada.toml").write_text(
        'name = "Ada"\nclass = "monk 5"\ndefenses = "recovers 1 qi (short rest)"'
    )
    assert main(["import", str(path)]) == 2
    assert 'no pool of "qi"' in capsys.readouterr().err


def test_a_party_recovers_on_its_way_to_the_next_fight():
    main(["party", "new", "solo", "monk 2", "--rules", NEW])
    main(["fight", "new", "first", "--party", "solo", "--rules", NEW])
    Fight().hit("patient defense", by="monk")
    main(["fight", "new", "second", "--party", "solo", "--carry", "--rules", NEW])
    monk = Fight().show().combatants[0]
    assert ([pool.left for pool in monk.pools], "uncanny metabolism" in monk.spent) == ([2], True)
