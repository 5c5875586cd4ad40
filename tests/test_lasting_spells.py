"""Spells and features that outlast a turn: how long, on whom, and at what price."""

from contextlib import suppress

import pytest
from test_table_questions import fight_of as under_way

import hitmath
from hitmath import Fight
from hitmath.cli import main

OLD, NEW = "5e-2014", "5e-2024"
HOUR = 600


def fight_of(rules, **members):
    fight = Fight(rules=rules)
    for name, creature in members.items():
        fight.add(creature, name=name)
    return fight


def effects_of(view, name):
    return [effect.name for effect in view[name].effects]


@pytest.mark.parametrize(
    ("spell", "rules", "lasts"),
    [
        ("hex", NEW, f"(concentration, {HOUR} rounds)"),
        ("hex, level 2", NEW, f"(concentration, {4 * HOUR} rounds)"),
        ("hex, level 5", NEW, f"(concentration, {24 * HOUR} rounds)"),
        ("hunter's mark, level 2", OLD, f"(concentration, {HOUR} rounds)"),
        ("hunter's mark, level 4", OLD, f"(concentration, {8 * HOUR} rounds)"),
        ("bestow curse, level 4", OLD, "(concentration, 100 rounds)"),
        ("bestow curse, level 5", NEW, f"({8 * HOUR} rounds)"),
        ("dominate person, level 7", OLD, f"{HOUR} rounds)"),
        ("dominate monster, level 9", NEW, f"{8 * HOUR} rounds)"),
    ],
)
def test_a_higher_slot_lasts_longer(spell, rules, lasts):
    assert lasts in hitmath.spell(spell, rules=rules).turn


def test_a_higher_slot_may_need_no_concentration():
    shown = hitmath.spell("major image, level 6", rules=OLD)
    assert (shown.concentration, shown.duration, "concentration" in shown.turn) == (False, "until ended", False)


@pytest.mark.parametrize(
    ("spell", "saved", "goes_on"),
    [("hex, level 1", None, False), ("hex, level 2", None, True), ("bane", False, False), ("bane", True, False)],
)
@pytest.mark.parametrize("order", [("Wiz", "Ogre"), ("Ogre", "Wiz")])
def test_a_caster_concentrates_after_a_rest_only_if_its_spell_goes_on(spell, saved, goes_on, order):
    fight = fight_of(NEW, **{name: {"Wiz": "wizard 5", "Ogre": "ogre"}[name] for name in order})
    fight.hit(f"wiz: {spell}", "ogre", saved=saved)
    view = fight.do("rest", length="short")
    assert ("concentrating" in view["Wiz"].states, bool(view["Ogre"].effects)) == (goes_on, goes_on)


def dice_on(fight, attack, target):
    return len(fight.hit(attack, target, outcome="hit").result.hits[0].rolls)


def left(fight, name, pool):
    return next(one.left for one in fight.show()[name].pools if one.name == pool)


MARKERS = [
    (OLD, "ranger 2", "marked attack", "longbow", "slot 1"),
    (NEW, "ranger 2", "marked attack", "longbow", "favored enemy"),
    (NEW, "warlock 2", "cursed attack", "dagger", "slot 1"),
]


@pytest.mark.parametrize(("rules", "hero", "marking", "plain", "pool"), MARKERS)
def test_a_mark_is_on_one_target_and_is_paid_for_once(rules, hero, marking, plain, pool):
    fight = fight_of(rules, Hero=hero, One="hill giant", Two="hill giant", Three="hill giant")
    fight.hit(f"hero: {marking}", "one", outcome="miss")
    assert [dice_on(fight, f"hero: {plain}", one) for one in ("one", "two")] == [2, 1]
    fight.hit(f"hero: {marking}", "one", outcome="hit")
    fight.hit("500 force", "one")
    fight.hit(f"hero: {marking}", "two", outcome="miss")
    assert (dice_on(fight, f"hero: {plain}", "two"), left(fight, "Hero", pool)) == (2, 1)
    fight.hit(f"hero: {marking}", "three", outcome="miss")
    assert [dice_on(fight, f"hero: {plain}", one) for one in ("two", "three")] == [1, 2]
    assert left(fight, "Hero", pool) == 0


def test_a_mark_leaves_the_fallen_and_keeps_the_time_of_its_casting():
    fight = fight_of(NEW, Wiz="warlock 3", Troll="troll", Ogre="ogre")
    fight.hit("wiz: hex", "troll")
    fight.do("rest", length="short")
    fight.hit("94 force", "troll")
    view = fight.hit("wiz: hex, again", "ogre")
    assert (effects_of(view, "Troll"), effects_of(view, "Ogre")) == ([], ["hex"])
    assert f"{3 * HOUR:,} more rounds" in view.result.events[-1]


def test_a_mark_lasts_from_fight_to_fight_until_its_time_is_up():
    def means(**day):
        return hitmath.sweep(["ranger 2: marked attack"], [{"ac": 10}], rules=OLD, **day)[0].mean_per_round

    assert means(fights=6) == pytest.approx(means())


def test_a_rangers_features_go_with_the_spell_by_name():
    assert "marked 1d10 force" in hitmath.spell("hunter's mark", caster="ranger 20", rules=NEW).turn
    plain, marked = (
        hitmath.odds(f"ranger 17: {turn}", {"ac": 22}, rules=NEW).pmf[0] for turn in ("attack", "marked attack")
    )
    assert (plain, marked) == pytest.approx((0.4**2, 0.4**4))


def test_a_forecast_moves_the_mark_for_free():
    dummy = {"name": "Dummy", "hp": 30, "ac": 1, "count": 6, "actions": {"wait": "always watched"}}
    (ranger, *_) = hitmath.forecast(["ranger 2"], [dummy], rules=OLD, fights=200, seed=1).combatants
    assert (ranger.uses_left["slot 1"].left, ranger.did["Marked Attack"]) == (1, 1)
    assert ranger.did["Hunter's Mark (again)"] == 5


@pytest.mark.parametrize(("hero", "turn"), [("barbarian 5", "reckless attack"), ("ranger 5", "marked attack")])
def test_a_line_before_the_attacks_takes_no_target_of_a_split(hero, turn):
    fight = fight_of(OLD, Ulf=hero, One="hill giant", Two="hill giant")
    view = fight.hit(f"ulf: {turn}", "one", "two", outcome="hit", split=True)
    assert all(view[name].hp < view[name].max_hp for name in ("One", "Two"))


@pytest.mark.parametrize(("rules", "pool", "stunned", "spent"), [(OLD, "ki", True, 2), (NEW, "focus", False, 1)])
def test_only_a_2014_monk_tries_to_stun_again_in_a_turn(rules, pool, stunned, spent):
    fight = fight_of(rules, Mo="monk 17", Giant="hill giant")
    for saved in (True, False, False):
        view = fight.hit("mo: stunning strike #1", "giant", outcome="hit", saved=saved)
    assert ("stunned" in view["Giant"].states, 17 - left(fight, "Mo", pool)) == (stunned, spent)


def test_a_sweep_says_when_it_cannot_follow_an_attackers_wounds():
    (row,) = hitmath.sweep(["monk 11: stunning strike"], ["azer"], rules=OLD)
    assert "never to drop" in row["assumed"]


def test_an_aura_reads_as_one():
    view = fight_of(OLD, Pal="paladin 6", Fi="fighter 6").hit("pal: aura of protection", "pal", "fi")
    assert [one.name for one in view.result.hits] == ["Fi"]
    assert "Fi has aura of protection, until Pal drops or is incapacitated." in view.result.events


def test_a_raging_attack_pays_for_one_rage():
    fight = fight_of(NEW, Ulf="barbarian 5", Giant="hill giant")
    for _ in range(2):
        fight.hit("ulf: raging attack", "giant", outcome="miss")
    assert left(fight, "Ulf", "rage") == 2


def test_metamagic_is_paid_for_each_time():
    fight = fight_of(OLD, So="sorcerer 6", Giant="storm giant")
    for _ in range(2):
        fight.hit("so: quickened spell", "giant", outcome="miss")
    assert left(fight, "So", "sorcery") == 2


@pytest.mark.parametrize(("spell", "lands"), [("hold monster", False), ("hold monster, level 7", True)])
def test_spell_immunity_stops_a_spell_that_deals_no_damage(spell, lands):
    assert hitmath.hit(f"bard 20: {spell}", "rakshasa", saved=False, rules=OLD).effects == {"paralyzed": lands}


@pytest.mark.parametrize(("spell", "kept"), [("eyebite", ["unconscious"]), ("flaming sphere, ram", [])])
def test_a_spell_that_is_used_again_is_the_same_casting(spell, kept):
    fight = fight_of(OLD, Wiz="wizard 11", One="hill giant", Two="hill giant")
    fight.hit(f"wiz: {spell}", "one", saved=False)
    for _ in range(3):
        fight.next()
    view = fight.hit(f"wiz: {spell}, again", "two", saved=False)
    assert (effects_of(view, "One"), len(effects_of(view, "Two"))) == (kept, 1)
    for _ in range(30):
        view = fight.next()
    assert "concentrating" not in view["Wiz"].states
    assert {"unconscious", "flaming sphere"}.isdisjoint(effects_of(view, "Two"))


@pytest.mark.parametrize("spell", ["command, DC 99", "stinking cloud, DC 99"])
@pytest.mark.parametrize("rules", [OLD, NEW])
def test_a_spell_can_take_a_turn_away(spell, rules):
    fight = under_way(rules, Cora="cleric 5", Ogre="ogre")
    fight.hit(f"cora: {spell}", "ogre")
    fight.next()
    with suppress(hitmath.HitmathError):
        fight.hit("ogre: greatclub", "cora", outcome="hit")
    assert fight.show()["Cora"].hp == fight.show()["Cora"].max_hp


def test_the_2024_sleep_deepens_on_a_second_failure():
    fight = under_way(NEW, Wiz="wizard 5", Ogre="ogre")
    assert "incapacitated" in fight.hit("wiz: sleep, DC 99", "ogre")["Ogre"].states
    fight.next()
    assert "unconscious" in fight.next()["Ogre"].states


def test_the_2014_false_life_runs_out():
    fight = fight_of(OLD, Wiz="wizard 1")
    assert fight.hit("wiz: false life")["Wiz"].temp_hp
    assert not fight.do("rest", length="short")["Wiz"].temp_hp


def test_a_ranking_is_short_and_names_only_what_can_land(capsys):
    main(["spells", "--by", "wizard 17", "--vs", "adult red dragon", "--rules", OLD])
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) < 20
    assert [line.split(":")[0].strip() for line in lines if "Hold Person" in line] == ["No effect"]
    assert "15.5     0%        1  43.5 at level 9" in next(line for line in lines if "Magic Missile" in line)
    effects = {row.name: row.effects for row in hitmath.rank_spells("bard 20", "rakshasa", rules=OLD).spells}
    assert (effects["Hold Monster"], effects["Hold Monster (level 7)"]) == ([], ["paralyzed"])
