"""Ordinary questions about named characters, spells and monsters, worked out by hand."""

import pytest

import hitmath
from hitmath import Fight, HitmathError

OLD, NEW = "5e-2014", "5e-2024"
AC = {"ac": 15}


def states(*names):
    return {"states": list(names)}


@pytest.mark.parametrize("rules", [OLD, NEW])
@pytest.mark.parametrize(
    ("attacker", "target", "mean"),
    [
        # +7 hits AC 15 on 13 faces of 20. The rapier is 1d8+4, and Sneak Attack 3d6.
        ([], [], 0.65 * 19 + 0.05 * 15),
        (["poisoned"], [], 0.65**2 * 8.5 + 0.05**2 * 4.5),
        ([], ["dodging"], 0.65**2 * 8.5 + 0.05**2 * 4.5),
        (["poisoned"], ["prone"], 0.65 * 19 + 0.05 * 15),
    ],
)
def test_disadvantage_denies_sneak_attack_unless_it_is_cancelled(rules, attacker, target, mean):
    odds = hitmath.odds("rogue 5: rapier", AC | states(*target), attacker=states(*attacker), rules=rules)
    assert odds.mean == pytest.approx(mean)


@pytest.mark.parametrize(
    ("attack", "attacker", "target", "rules", "total"),
    [
        ("1 piercing, sneak attack 10", ["poisoned"], [], OLD, 1),
        ("1 piercing, sneak attack 10", ["shaken"], [], "3.5", 11),
        ("+5 to hit, 1 piercing, sneak attack 10, disadvantage", [], [], "pf1", 11),
        ("+5 to hit, 1 piercing, once 10", ["poisoned"], [], OLD, 11),
        ("+5 to hit, 1 piercing, on hit 10 (if advantage)", [], ["prone"], OLD, 11),
        ("+5 to hit, 1 piercing, on hit 10 (if advantage)", ["poisoned"], ["prone"], OLD, 1),
        ("+5 to hit, 1 piercing, on hit 10 (if advantage), triple advantage", [], [], OLD, 11),
    ],
)
def test_a_stated_hit_keeps_its_advantage_or_disadvantage(attack, attacker, target, rules, total):
    assert hitmath.hit(attack, states(*target), attacker=states(*attacker), outcome="hit", rules=rules).total == total


@pytest.mark.parametrize("attack", ["10 fire, if {}", "0 fire, on hit 10 (if {})"])
@pytest.mark.parametrize(
    ("state", "totals"), [("raging", [10, 0]), ("prone", [0, 10]), ("grappled", [10, 10])], ids=lambda value: str(value)
)
def test_a_rage_is_the_attackers_and_prone_is_the_targets(attack, state, totals):
    sides = ({"attacker": states(state)}, {"target": states(state)})
    assert [hitmath.hit(attack.format(state), **side).total for side in sides] == totals


def test_a_druid_can_be_said_to_be_in_wild_shape():
    assert hitmath.hit("druid 2: beast attack", attacker=states("wild shape"), outcome="hit", rolls=[1, 2]).total == 5


@pytest.mark.parametrize(
    ("attack", "target", "count"),
    [
        ("barbarian 9: rage", None, 0),
        ("barbarian 9: greataxe", None, 1),
        ("barbarian 9: javelin", None, 0),
        ("8 slashing", "barbarian 9", 1),
        ("8 fire", "barbarian 9", 0),
        ("DC 12 str or prone", "barbarian 9", 1),
        ("DC 12 wis or charmed", "barbarian 9", 1),
    ],
)
def test_a_rage_that_is_off_is_named_only_where_it_would_count(attack, target, count):
    assert sum("is off" in note for note in hitmath.hit(attack, target, outcome="hit", seed=1).assumed) == count


def test_a_forecast_does_not_ask_for_states_that_it_sets_itself():
    notes = hitmath.forecast(["barbarian 5"], ["ogre", "spy"], fights=100, seed=1).assumed
    assert [note for note in notes if '"raging"' in note or '"advantage"' in note] == []


def test_a_range_of_foes_may_start_at_none():
    table = hitmath.forecast_table(["fighter 1"], ["orc", "0-1 kobold"], fights=200, seed=1)
    assert [row.count for row in table.rows] == [0, 1]
    assert table.rows[0].win == hitmath.forecast(["fighter 1"], ["orc"], fights=200, seed=1).win


@pytest.mark.parametrize(
    ("build", "is_named"), [("fighter 5", True), ("wizard 5", True), ("rogue 5", False), ("fighter 5: attack", False)]
)
def test_a_usual_turn_says_that_it_spends_nothing(build, is_named):
    assert any("spends no slot" in note for note in hitmath.odds(build, AC).assumed) == is_named


@pytest.mark.parametrize(
    ("target", "message"), [("ac 15", "--ac 15"), ("pool 2 ki; recovers 1 qi (short rest)", 'no pool of "qi"')]
)
def test_a_target_that_cannot_be_meant_is_refused(target, message):
    with pytest.raises(HitmathError, match=message):
        hitmath.hit("8 fire", target)


@pytest.mark.parametrize(
    ("turn", "action", "is_told"),
    [("Vex", "tail", True), ("Vex", "tail attack", False), ("Vex", "bite", False), ("Dragon", "tail", False)],
)
def test_a_plain_attack_out_of_turn_says_that_it_is_not_the_legendary_one(turn, action, is_told):
    fight = Fight()
    fight.add("adult red dragon", name="Dragon", initiative=10)
    fight.add("rogue 20", name="Vex", initiative=5)
    fight.do("next", to=turn)
    events = fight.hit(f"dragon: {action}", "vex", seed=1).result.events
    assert any('"Tail Attack"' in event for event in events) == is_told


def test_spoils_that_wait_for_a_save_are_named():
    hit = hitmath.hit("30 fire", "zombie", attacker="spoils 6")
    assert any("6 temporary" in note for note in hit.assumed)


def fight_of(rules, **named):
    """In this order, on the turn of the first."""
    fight = Fight(rules=rules)
    for place, (name, creature) in enumerate(named.items()):
        fight.add(creature, name=name, initiative=20 - place)
    fight.do("next")
    return fight


def total(view):
    return sum(one.hit.total for one in view.result.hits)


def test_sneak_attack_comes_once_a_turn_whatever_its_dice():
    fight = fight_of(NEW, Vex="rogue 5", Ogre="ogre")
    assert total(fight.hit("cunning strike (trip)", "ogre", outcome="hit", saved=True, rolls=[1, 1, 1])) == 7
    assert total(fight.hit("rapier", "ogre", outcome="hit", rolls=[1])) == 5


def test_an_action_with_a_number_in_its_name_needs_no_owner():
    fight = fight_of(OLD, Bram="paladin 5", Ogre="ogre")
    assert total(fight.hit("smite (level 1)", "ogre", outcome="hit", rolls=[1] * 6)) == 2 * (7 + 2)


@pytest.mark.parametrize(
    ("spell", "target", "note"),
    [
        ("hold person, DC 15", "ogre", "The target's type spares it: it works only on humanoid."),
        ("blight, DC 15", "zombie", "The target's type spares it."),
        ("blight, DC 15", "shambling mound", ""),
    ],
)
def test_a_spell_says_so_only_if_the_targets_type_spares_it(spell, target, note):
    assert "".join(hitmath.hit(spell, target, seed=1).assumed) == note


@pytest.mark.parametrize(
    ("rules", "target", "mean"),
    [
        # Two attacks at +7 on AC 15. In 2014 each has 1d8+6 and a level 2 slot; in 2024, 1d8+4 and one smite.
        (OLD, "ogre", 2 * (0.65 * 6 + 0.7 * 4.5 * 4)),
        (OLD, "zombie", 2 * (0.65 * 6 + 0.7 * 4.5 * 5)),
        (OLD, "lemure", 2 * (0.65 * 6 + 0.7 * 4.5 * 5)),
        (OLD, None, 2 * (0.65 * 6 + 0.7 * 4.5 * 4)),
        (NEW, "ogre", 2 * (0.65 * 4 + 0.7 * 4.5) + 1.35 * 0.7 * 4.5 * 3),
        (NEW, "zombie", 2 * (0.65 * 4 + 0.7 * 4.5) + 1.35 * 0.7 * 4.5 * 4),
    ],
)
def test_a_smite_has_a_die_more_against_fiends_and_undead(rules, target, mean):
    odds = hitmath.odds("paladin 5: smite", AC | {"name": target}, rules=rules)
    assert (odds.mean, any("type is not known" in note for note in odds.assumed)) == (pytest.approx(mean), not target)


def test_each_target_of_a_sweep_or_a_split_meets_the_smite_for_its_type():
    rows = hitmath.sweep(["10 fire, on hit 5 (against undead)"], ["ogre", "zombie", "orc"])
    assert [row.mean for row in rows] == [10, 15, 10]
    fight = fight_of(OLD, Bram="paladin 5", Ogre="ogre", Zombie="zombie")
    view = fight.hit("smite", "ogre", "zombie", split=True, outcome="hit", rolls=[1] * 9)
    assert [one.hit.total for one in view.result.hits] == [7 + 3, 7 + 4]


def test_a_smite_on_its_own_asks_whether_the_hit_was_critical():
    plain, critical = (hitmath.hit("divine smite", "ogre", rules=NEW, outcome=said) for said in (None, "crit"))
    assert [(len(one.rolls), "critical" in "".join(one.assumed)) for one in (plain, critical)] == [
        (2, True),
        (4, False),
    ]


@pytest.mark.parametrize("rules", [OLD, NEW])
def test_a_mark_moves_to_its_next_target(rules):
    fight = fight_of(rules, Rin="ranger 2", Ogre="ogre", Troll="troll")
    fight.hit("hunter's mark", "ogre")
    fight.hit("hunter's mark, again", "troll")
    dice = [len(fight.hit("longbow", one, outcome="hit").result.hits[0].rolls) for one in ("ogre", "troll")]
    assert dice == [1, 2]


def test_a_held_spell_is_used_again():
    fight = fight_of(OLD, Mira="wizard 5", Ogre="ogre")
    rams = [f"flaming sphere, ram{again}" for again in ("", ", again")]
    assert [total(fight.hit(ram, "ogre", by="mira", saved=False, rolls=[3, 4])) for ram in rams] == [7, 7]


@pytest.mark.parametrize("rules", [OLD, NEW])
@pytest.mark.parametrize(
    ("target", "reactions", "mean"),
    [("wizard 5", [], 10.5), ("wizard 5", ["shield"], 0), ("mage", ["shield"], 0), (states("shield {+5 ac}"), [], 0)],
)
def test_shield_stops_magic_missile(rules, target, reactions, mean):
    assert hitmath.odds("magic missile", target, reactions=reactions, rules=rules).mean == pytest.approx(mean)
    assert bool(hitmath.hit("magic missile", target, reactions=reactions, rules=rules).total) == bool(mean)


def test_a_fight_offers_shield_against_magic_missile():
    fight = fight_of(OLD, Mage="mage", Mira="wizard 5")
    fight.hit("magic missile", "mira")
    assert fight.answer(choice="yes")["mira"].hp == 32


@pytest.mark.parametrize(
    ("attack", "mean"),
    [
        ("sacred flame, DC 15", 0.7 * 4.5),
        ("acid splash, DC 15", 0.45 * 3.5),
        ("+4 to hit, 10 fire, ignore cover", 5),
        ("+4 to hit, 10 fire", 2.5),
    ],
)
def test_cover_counts_unless_it_is_ignored(attack, mean):
    assert hitmath.odds(attack, AC | states("three-quarters cover")).mean == pytest.approx(mean)


def test_a_brutal_strike_gives_up_any_advantage():
    standing, prone = (
        hitmath.odds("barbarian 9: brutal strike", AC | states(*own), rules=NEW).mean for own in ([], ["prone"])
    )
    assert prone == pytest.approx(standing)


@pytest.mark.parametrize(("rules", "target", "dice"), [(NEW, "crab", 1), (NEW, "ogre", 2), (OLD, "ogre", 1)])
def test_in_2024_the_grappled_have_disadvantage_against_all_but_the_grappler(rules, target, dice):
    fight = fight_of(rules, Crab="giant crab", Bram="fighter 5", Ogre="ogre")
    fight.hit("claw", "bram", outcome="hit")
    assert len(fight.hit("bram: greatsword", target).result.hits[0].hit.checks[0].dice) == dice


@pytest.mark.parametrize("build", ["DC 15 con, 9 cold, save disadvantage against undead", "cleric 5: turn undead"])
def test_a_sweep_tells_apart_targets_that_differ_only_in_type_or_rating(build):
    targets = [hitmath.Creature(ac=10, hp=50, type=kind, cr=cr) for kind in ("undead", "giant") for cr in (0, 5)]
    alone = [hitmath.odds(build, target) for target in targets]
    rows = hitmath.sweep([build], targets, rounds=1)
    assert [row.mean for row in rows] == pytest.approx([odds.mean for odds in alone])
    assert [row.killed_by[1] for row in rows] == pytest.approx([odds.killed_by[1] for odds in alone])


@pytest.mark.parametrize(("own", "chance"), [([], 0.55), (["grappled"], 1 - 0.45**2)])
def test_a_monsters_advantage_may_wait_for_a_state_that_it_does_not_bring(own, chance):
    assert hitmath.odds("mimic: pseudopod", AC | states(*own)).hit_chance == pytest.approx(chance)


@pytest.mark.parametrize(("defenses", "chance"), [("", 0.25), ("sees invisible", 0.5)])
def test_the_invisible_are_said_to_be_unseen_where_that_counts(defenses, chance):
    odds = hitmath.odds("+4 to hit, 5 fire", AC | states("invisible"), attacker=defenses)
    assert (odds.hit_chance, any("blindsight" in note for note in odds.assumed)) == (
        pytest.approx(chance),
        not defenses,
    )


@pytest.mark.parametrize("rules", [OLD, NEW])
def test_a_monster_that_is_always_invisible_can_be_unseen(rules):
    seen, unseen = (
        hitmath.odds("+3 to hit, 5 fire", {"name": "invisible stalker"} | states(*own), rules=rules)
        for own in ([], ["unseen"])
    )
    assert (seen.hit_chance, unseen.hit_chance) == pytest.approx((0.5, 0.25))
    assert any('"unseen"' in note for note in seen.assumed)


@pytest.mark.parametrize(
    ("attacker", "total"),
    [
        (states("raging"), 7),
        (states("raging") | {"hp": 10}, 7),
        (states("raging") | {"defenses": "+3 damage"}, 10),
        (states("raging") | {"name": "ogre"}, 5),
    ],
)
def test_an_attacker_with_no_name_keeps_the_features_of_the_actions_owner(attacker, total):
    assert hitmath.hit("barbarian 5: greataxe", attacker=attacker, outcome="hit", rolls=[1]).total == total
    assert hitmath.odds("barbarian 5: greataxe", AC, attacker=attacker).pmf[total] > 0


@pytest.mark.parametrize("rules", [OLD, NEW])
def test_starting_a_rage_ends_concentration(rules):
    fight = fight_of(rules, Grog="barbarian 5")
    assert "concentrating" in fight.do("state", targets=["grog"], on=["concentrating"])["grog"].states
    assert "concentrating" not in fight.hit("grog: rage", "grog")["grog"].states


@pytest.mark.parametrize(("name", "action"), [("warlock 5", "attack"), ("troll", "multiattack"), ("wolf", "bite")])
def test_a_name_alone_hits_with_its_usual_turn(name, action):
    bare, named = (hitmath.hit(attack, "ogre", seed=4) for attack in (name, f"{name}: {action}"))
    assert (bare.steps, bare.checks) == (named.steps, named.checks)


@pytest.mark.parametrize(
    ("attack", "message"),
    [
        ("longsword, crit", 'write "auto crit"'),
        ("longsword, crit, magic", 'write "auto crit"'),
        ("divine smite", 'Choose "Smite"'),
    ],
)
def test_a_near_miss_is_told_what_to_write(attack, message):
    with pytest.raises(HitmathError, match=message):
        hitmath.hit(attack, "ogre", attacker="paladin 5")


@pytest.mark.parametrize(
    ("rules", "damage", "left"),
    [(OLD, 40, (1, 1, "up")), (OLD, 84, (1, 1, "up")), (NEW, 63, (0, 1, "dying")), (NEW, 64, (0, 1, "dead"))],
)
def test_harm_leaves_a_maximum_of_one(rules, damage, left):
    wizard = {"hp": 32, "max_hp": 32, "states": ["character"]}
    hit = hitmath.hit("harm, DC 17", wizard, rules=rules, saved=False, rolls=f"{damage} necrotic")
    assert (hit.hp, hit.max_hp, hit.status) == left


@pytest.mark.parametrize("rules", [OLD, NEW])
@pytest.mark.parametrize(("hp", "after"), [(0, 19), (18, 19), (30, 30)])
def test_preserve_life_stops_at_half(rules, hp, after):
    friend = {"hp": hp, "max_hp": 39, "states": ["character"]}
    assert hitmath.hit("cleric 5: preserve life", friend, rules=rules).hp == after


@pytest.mark.parametrize("rules", [OLD, NEW])
@pytest.mark.parametrize(("spell", "dice"), [("hideous laughter", 2), ("dominate monster", 1)])
def test_damage_gives_a_new_save_against_a_spell_that_says_so(rules, spell, dice):
    fight = fight_of(rules, Mage={"hp": 9}, Ann={"hp": 50, "saves": {"wis": 30}})
    fight.hit(f"{spell}, DC 15", "ann", by="mage", saved=False)
    view = fight.hit("5 fire", "ann")
    assert [len(check.dice) for check in view.result.hits[0].hit.aftermath] == [dice]
    assert not view["Ann"].effects


@pytest.mark.parametrize(
    ("spell", "more", "hits"),
    [
        ("ice knife", {"outcome": "hit"}, [2, 1]),
        ("ice knife", {"outcome": "hit", "split": True}, [2, 1]),
        ("magic missile", {}, [1, 2]),
        ("magic missile", {"force": True}, [1, 2]),
        ("magic missile; mira: magic missile", {}, [1, 5]),
        ("magic missile; mira: dagger", {}, [1, 3]),
    ],
)
def test_a_spell_is_shared_among_its_targets_as_it_says(spell, more, hits):
    fight = fight_of(NEW, Mira="wizard 5", Ann="ogre", Bob="ogre")
    assert [len(one.hit.hits) for one in fight.hit(f"mira: {spell}", "ann", "bob", **more).result.hits] == hits


@pytest.mark.parametrize(
    ("outcome", "rolls", "totals"),
    [
        ("hit", "5 piercing; 7 cold", [12, 7]),
        ("hit", [5, 3, 4], [12, 7]),
        ("crit", "15 piercing; 7 cold", [22, 7]),
        ("miss", "7 cold", [7, 7]),
    ],
)
def test_ice_knife_bursts_whatever_its_attack_does(outcome, rolls, totals):
    fight = fight_of(NEW, Mira="wizard 5", Ann="ogre", Bob="ogre")
    struck = fight.hit("mira: ice knife", "ann", "bob", outcome=outcome, saved=False, rolls=rolls).result.hits
    assert [one.hit.total for one in struck] == totals
    assert struck[1].hit.outcome == "hit"


@pytest.mark.parametrize(
    ("attack", "totals"),
    [
        ("8 piercing; DC 12 dex half, 6 cold", [8, 3]),
        ("8 piercing; 4 piercing, DC 12 con 6 poison", [8, 4]),
        ("2x 8", [4, 4]),
    ],
)
def test_a_stated_save_is_for_the_lines_that_have_one(attack, totals):
    assert [one.total for one in hitmath.hit(attack, saved=True).hits] == totals


def test_one_beam_of_a_spell_that_is_not_on_the_list_takes_a_total():
    fight = fight_of(OLD, Mira="wizard 5", Ann="ogre")
    assert total(fight.hit("mira: eldritch blast #1, rolled 18 to hit", "ann", rolls=[7])) == 7


@pytest.mark.parametrize(("said", "damage"), [(18, 28), (True, 14)])
def test_a_total_is_only_a_roll_and_a_ruling_overrides_a_sure_failure(said, damage):
    fight = fight_of(OLD, Ann={"hp": 50, "states": ["paralyzed"]})
    assert fight.hit("fireball, DC 15", "ann", saves={"ann": said}, rolls="28 fire")["Ann"].hp == 50 - damage


def test_a_legendary_action_named_attack_is_not_the_usual_turn():
    assert hitmath.odds("tarrasque", {"ac": 17}).mean == hitmath.odds("tarrasque: multiattack", {"ac": 17}).mean


def test_a_note_on_several_targets_is_said_once():
    view = fight_of(NEW, Count="vampire", Ann="ogre", Bob="ogre").hit("count: bite", "ann", "bob")
    assert sum("taken to qualify" in event for event in view.result.events) == 1


def test_a_forecast_does_not_miss_the_mage_armor_that_an_ac_counts():
    assert not any("Mage Armor" in note for note in hitmath.forecast(["wizard 5"], ["ogre"], fights=1).unread)
