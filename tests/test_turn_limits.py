"""Riders that follow a hit, lost turns, and the choices that a forecast may not make."""

import pytest
from test_hit_points_decide import DUMMY, NEW, OLD
from test_table_questions import fight_of

import hitmath
from hitmath import HitmathError


def told(party, foes):
    found = hitmath.forecast(party, foes, fights=60, seed=1)
    return {one.name: one.did for one in found.combatants}


SURE, SAFE = DUMMY | {"ac": 5}, DUMMY | {"ac": 50}


@pytest.mark.parametrize("rider", ["always prone, if hit", "always prone, if it hit"])
@pytest.mark.parametrize("order", [["ann", "bob"], ["bob", "ann"]])
@pytest.mark.parametrize("split", [True, False])
def test_a_rider_lands_on_the_target_that_was_hit(rider, order, split):
    fight = fight_of(OLD, Ox=DUMMY, Ann=SURE, Bob=SAFE)
    view = fight.hit(f"2x +5 to hit, 1 acid; {rider}", *order, d20=10, split=split)
    assert ["prone" in view[name].states for name in ("Ann", "Bob")] == [True, False]


def test_each_gore_has_its_own_rider():
    fight = fight_of(NEW, Tusker={"name": "mammoth", "states": ["charging"]}, Ann=SURE, Bob=SAFE)
    view = fight.hit("multiattack", "ann", "bob", d20=10, split=True)
    assert ["prone" in view[name].states for name in ("Ann", "Bob")] == [True, False]


def test_a_smite_joins_one_hit():
    fight = fight_of(OLD, Ox=DUMMY, Ann=SURE, Bob=SURE)
    view = fight.hit("2x +5 to hit, 1 acid; 10 radiant, if hit, same hit", "ann", "bob", d20=10, split=True)
    assert [DUMMY["hp"] - view[name].hp for name in ("Ann", "Bob")] == [11, 1]


@pytest.mark.parametrize(("hp", "smitten"), [(99, ["Ann"]), (1, [])])
def test_a_smite_by_name_is_for_the_first_target_that_was_hit(hp, smitten):
    fight = fight_of(NEW, Pal="paladin 5", Ann=SURE | {"hp": hp}, Bob=SURE)
    view = fight.hit("attack; divine smite", "ann", "bob", d20=10, split=True)
    assert [one.name for one in view.result.hits if "radiant" in one.explanation] == smitten


def test_what_a_creature_does_to_itself_is_no_hit():
    turn = "always keen {+1 ac}, self; +0 to hit, 0 acid; 10 fire, if hit"
    assert hitmath.odds(turn, DUMMY | {"ac": 11}).mean == pytest.approx(5)


def test_a_forecast_keeps_a_rider_on_its_target():
    ox = {"ac": 10, "hp": 20, "actions": {"gore": "rolled 10 to hit, 1 acid; always dead, if it hit"}}
    party = [SAFE | {"actions": {"poke": "1 acid"}}, SURE | {"actions": {"poke": "1 acid"}}]
    found = hitmath.forecast(party, [ox], fights=200, seed=1)
    assert [one.dies for one in found.combatants[:2]] == pytest.approx([0, 1], abs=0.02)


def test_the_chance_of_an_attack_that_waits_is_that_of_when_it_is_made():
    assert hitmath.odds("grick: multiattack", DUMMY | {"ac": 15}).attacks[1].hit == pytest.approx(0.5)
    assert hitmath.odds("vampire: multiattack (grapple)", DUMMY | {"ac": 20}).attacks[1].hit == pytest.approx(0.5)


@pytest.mark.parametrize(("hp", "status"), [(3, "dying"), (2, "dead")])
def test_massive_damage_goes_by_the_maximum_before_the_drain(hp, status):
    hero, bite = {"hp": hp, "max_hp": 24, "states": ["character"]}, "6 piercing + 20 necrotic, always drain necrotic"
    assert hitmath.hit(bite, hero).status == status
    found = hitmath.forecast([hero | {"ac": 1, "actions": {"a": "1 acid"}}], [DUMMY | {"actions": {"a": bite}}])
    assert found.combatants[0].dies == (status == "dead")


def test_a_lost_turn_is_refused_and_costs_nothing():
    fight = fight_of(OLD, Cora="cleric 5", Bram="fighter 5")
    fight.hit("always halted {no actions} (1 minute)", "cora")
    with pytest.raises(HitmathError, match="Cora is halted"):
        fight.hit("cure wounds", "bram")
    assert fight.hit("cure wounds", "bram", force=True)["Cora"].spent == ["slot 1"]


@pytest.mark.parametrize(("rules", "heals"), [(OLD, True), (NEW, False)])
def test_the_2014_stinking_cloud_leaves_the_bonus_action(rules, heals):
    fight = fight_of(rules, Wiz="wizard 5", Bram={"name": "fighter 5", "hp": 1})
    fight.hit("stinking cloud, DC 99", "bram")
    fight.next()
    with pytest.raises(HitmathError):
        fight.hit("attack", "wiz")
    if heals:
        assert fight.hit("second wind")["Bram"].hp > 1
    else:
        with pytest.raises(HitmathError):
            fight.hit("second wind")


def test_a_legendary_action_outlasts_a_lost_turn():
    fight = fight_of(NEW, Ann=DUMMY | {"states": ["charmed"]}, Eel={"name": "aboleth", "hp": 1})
    fight.hit("always halted {no actions} (1 minute)", "eel")
    assert fight.hit("eel: psychic drain", "ann")["Eel"].hp > 1


@pytest.mark.parametrize("rules", [OLD, NEW])
def test_a_groveller_is_prone_from_its_turn_to_its_next(rules):
    fight = fight_of(rules, Cora="cleric 5", Ogre="ogre")
    seen = [fight.hit("command, grovel", "ogre", saved=False), *(fight.next() for _ in range(3))]
    assert ["prone" in view["Ogre"].states for view in seen] == [False, True, True, False]


def test_a_spell_off_the_list_is_paid_for_with_the_tables_roll_too():
    fight = fight_of(OLD, Wiz="wizard 5", Ogre="ogre")
    assert fight.hit("guiding bolt, rolled 25 to hit", "ogre")["Wiz"].spent == ["slot 1"]


def test_rays_are_made_one_at_a_time_for_one_slot():
    fight = fight_of(OLD, Wiz="wizard 5", Giant="hill giant")
    for _ in range(3):
        view = fight.hit("scorching ray #1, rolled 25 to hit", "giant", rolls="7 fire")
    assert (view["Giant"].max_hp - view["Giant"].hp, view["Wiz"].spent.count("slot 2")) == (21, 1)


def test_a_total_takes_the_place_of_an_actions_advantage():
    fight = fight_of(OLD, Ulf="barbarian 2", Ogre="ogre")
    assert fight.hit("reckless attack, rolled 25 to hit", "ogre", rolls="9 slashing")["Ogre"].hp == 50


def test_legendary_resistance_is_counted():
    fight = fight_of(OLD, Wyrm="adult red dragon")
    view = fight.hit("DC 99 dex, 1 acid", "wyrm", reactions={"wyrm": ["legendary resistance"]})
    assert [(one.left, one.size) for one in view["Wyrm"].pools if "resistance" in one.name] == [(2, 3)]


def test_a_save_is_rerolled_only_once():
    target = DUMMY | {"defenses": "save reroll; save reroll (costs 1 luck); pool 1 luck"}
    assert hitmath.odds("DC 11 dex, 8 acid", target).mean == pytest.approx(2)


@pytest.mark.parametrize(("action", "frightens"), [("+9 to hit, 5 acid", True), ("DC 9 dex half, 5 acid", False)])
def test_a_presence_goes_only_with_attacks(action, frightens):
    actions = {"act": action, "presence": "1 psychic, free action, with attacks"}
    did = told([DUMMY | {"actions": {"a": "1 acid"}}], [DUMMY | {"actions": actions}])
    assert any("presence" in own for own in did.values()) == frightens
    assert "with attacks" in hitmath.creature("adult red dragon").actions["Frightful Presence"]


def test_a_bard_does_not_inspire_itself():
    assert "Bardic Inspiration" not in told(["bard 3"], ["ogre"])["Bard 3"]
    assert "Bardic Inspiration" in told(["bard 3", "fighter 3"], ["ogre"])["Bard 3"]


def test_a_spell_that_holds_nobody_is_cast_again():
    actions = {"nip": "1 acid", "hold": "DC 11 wis, on fail paralyzed (concentration), spell"}
    foe = DUMMY | {"actions": {"maul": "200 acid"}, "hp": 20}
    did = told([{"name": "ogre", "hp": 9999, "max_hp": 9999, "actions": actions}], [foe])
    assert did["Ogre"]["hold"] == pytest.approx(2, abs=0.5)


def test_a_flaming_sphere_rams_again():
    did = told(["druid 4", "fighter 6", "barbarian 6"], ["stone giant"])["Druid 4"]
    assert any("Flaming Sphere" in name and "again" in name for name in did)


def test_a_sleep_deepens_in_a_forecast():
    caster = DUMMY | {"actions": {"lull": "sleep, DC 99"}}
    foe = {"ac": 10, "hp": 9, "actions": {"poke": "1 acid"}}
    story = hitmath.forecast([caster], [foe], rules=NEW, fights=5, seed=1).tell("worst")
    assert "unconscious" in str(story)


def test_a_caster_may_concentrate_on_nothing_at_all():
    actions = {"nip": "1 acid", "hold": "DC 11 wis, on fail paralyzed (concentration), spell"}
    caster = {"name": "ogre", "states": ["concentrating"], "actions": actions}
    assert told([caster], [{"ac": 10, "hp": 9, "saves": {"wis": 0}, "actions": {"maul": "20 acid"}}])["Ogre"]["hold"]


@pytest.mark.parametrize(("holder", "lost"), [("ann", 9), ("bob", 0)])
def test_anothers_grapple_does_not_count(holder, lost):
    fight = fight_of(OLD, Ann=DUMMY, Bob=DUMMY, Prey=DUMMY)
    fight.hit("always grappled (until you drop)", "prey", by=holder)
    view = fight.hit("always prone; 9 acid, needs grappled", "prey", by="ann")
    assert DUMMY["hp"] - view["Prey"].hp == lost


def test_a_forecast_swallows_only_what_it_holds():
    holder = DUMMY | {"name": "ogre", "actions": {"hug": "30 acid, always grappled (until you drop)"}}
    gulper = DUMMY | {"name": "wolf", "actions": {"gulp": "99 acid, needs grappled"}}
    assert "gulp" not in told([DUMMY | {"actions": {"poke": "1 acid"}}], [holder, gulper])["Wolf"]


@pytest.mark.parametrize("monster", ["harpy", "cloaker", "chain devil"])
def test_a_monster_does_not_repeat_what_can_do_nothing(monster):
    found = hitmath.forecast([DUMMY | {"ac": 30, "actions": {"poke": "5 acid"}}], [monster], fights=60, seed=1)
    assert found.combatants[1].did["Multiattack"] > found.mean_rounds / 3


@pytest.mark.parametrize(("states", "lands"), [([], True), (["poisoned"], False)])
def test_a_cunning_strike_needs_its_sneak_attack(states, lands):
    hit = hitmath.hit(
        "rogue 10: cunning strike (trip)", "ogre", attacker={"states": states}, outcome="hit", saved=False, rules=NEW
    )
    assert hit.effects.get("prone", False) == lands


@pytest.mark.parametrize(
    "turn",
    ["9 acid, if raging; always raging, self; 2x 1 acid", "9 acid, if marked; 2x 1 acid, otherwise"],
)
def test_a_line_that_is_left_out_takes_no_target_of_a_split(turn):
    view = fight_of(OLD, Ox=DUMMY, Ann=DUMMY, Bob=DUMMY).hit(turn, "ann", "bob", by="ox", split=True)
    assert [DUMMY["hp"] - view[name].hp for name in ("Ann", "Bob")] == [1, 1]


def test_a_follow_up_leaves_the_dying_alone():
    beast = {"ac": 10, "hp": 1, "initiative": 99, "actions": {"maul": "9 acid; 5 acid, if it hit"}}
    hero = {"ac": 10, "hp": 9, "states": ["character"], "actions": {"poke": "1 acid"}}
    assert hitmath.forecast([hero], [beast], fights=5, seed=1).combatants[1].dealt == 9


def test_a_cube_does_not_engulf_twice():
    fight = fight_of(OLD, Cube="gelatinous cube", Ann=DUMMY)
    first, second = (fight.hit("engulf", "ann", saved=False)["Ann"].hp for _ in range(2))
    assert first == second < DUMMY["hp"]


@pytest.mark.parametrize(("kind", "dealt"), [("undead", 5), ("Undead", 5), ("beast", 0)])
def test_a_target_can_be_given_a_type(kind, dealt):
    assert hitmath.hit("5 acid, against undead", {"type": kind}).total == dealt


def test_a_smite_keeps_its_slot_if_the_first_hit_kills():
    fight = fight_of(NEW, Pal="paladin 5", Imp={"ac": 5, "hp": 1}, Ogre="ogre")
    view = fight.hit("attack; divine smite", "imp", "ogre", outcome="hit", split=True)
    assert view["Imp"].hp == 0
    assert view["Pal"].spent == []


@pytest.mark.parametrize("rules", [OLD, NEW])
@pytest.mark.parametrize(("target", "is_hurt"), [("balor", False), ("ogre", True)])
def test_a_fiend_is_hurled_through_hell_unhurt(rules, target, is_hurt):
    ruling = {"saved": False} if rules == NEW else {}
    sturdy = {"name": target, "hp": 900, "max_hp": 900}
    hit = hitmath.hit("warlock 14: hurl through hell", sturdy, rules=rules, outcome="hit", **ruling)
    assert hit.effects == {"incapacitated": True}
    assert ("psychic" in hit.by_type) == is_hurt


@pytest.mark.parametrize(("defenses", "is_held"), [("", True), ("immunity (poisoned)", False)])
def test_what_comes_with_a_poison_is_stopped_with_it(defenses, is_held):
    fight = fight_of(OLD, Chuul="chuul", Ann=DUMMY | {"defenses": defenses})
    assert ("paralyzed" in fight.hit("tentacles", "ann", saved=False)["Ann"].states) == is_held


@pytest.mark.parametrize("rules", [OLD, NEW])
def test_a_lasting_area_takes_newcomers_with_no_slot(rules):
    fight = fight_of(rules, Cora="cleric 9", Ann=DUMMY, Bob=DUMMY)
    before = fight.hit("spirit guardians, level 5", "ann")["Cora"].spent
    view = fight.hit("spirit guardians, again", "ann", "bob")
    assert view["Cora"].spent == before
    assert ["5d8" in one.defenses for name in ("Ann", "Bob") for one in view[name].effects] == [True, True]
    fight.hit("bless", "cora")
    assert not fight.hit("spirit guardians, again", "bob")["Bob"].effects


def test_a_forecast_does_not_cast_again_what_is_active_with_another_slot():
    found = hitmath.forecast(["cleric 8"], [DUMMY | {"ac": 12, "actions": {"poke": "1 acid"}}], fights=20, seed=1)
    casts = [name for name in found.combatants[0].did if "Spiritual Weapon" in name and "again" not in name]
    assert sum(found.combatants[0].did[name] for name in casts) <= 1 + found.mean_rounds / 10
    did = told(["fighter 8", "rogue 8", "cleric 8"], ["stone golem"])["Cleric 8"]
    assert (did["Spiritual Weapon (level 4)"], "Spiritual Weapon" in did) == (1, False)


@pytest.mark.parametrize(("spell", "takes_it"), [("flaming sphere, ram", True), ("flaming sphere, beside", False)])
def test_ramming_a_new_flaming_sphere_takes_the_bonus_action(spell, takes_it):
    assert ("with bonus action" in hitmath.spell(spell).turn) == takes_it


def test_healing_draws_no_reaction_against_damage():
    fight = fight_of(NEW, Cora="cleric 5", Ash="ranger 20")
    fight.hit("30 acid", "ash")
    assert fight.hit("cure wounds", "ash", reactions={"ash": ["superior defense"]})["Ash"].spent == []


@pytest.mark.parametrize(("damage", "is_told"), [("50 slashing", True), ("50 fire", False)])
def test_a_forecast_says_when_nobody_can_finish_a_troll(damage, is_told):
    found = hitmath.forecast([DUMMY | {"actions": {"poke": damage}}], ["troll"], fights=5, seed=1)
    assert any("always rose again" in note for note in found.assumed) == is_told
