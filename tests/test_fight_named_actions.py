"""Actions by name, with counts and semicolons, mean the same in a fight as in the odds."""

import pytest

import hitmath
from hitmath import Fight, HitmathError

BREATH_OR_CLAWS = "adult red dragon: breath; adult red dragon: multiattack, otherwise"
PROSE = "As it falls, each creature must succeed on a DC 12 Dexterity saving throw or take 7 (2d6) fire damage."


@pytest.fixture
def lair():
    fight = Fight()
    fight.add("adult red dragon", initiative=20)
    fight.add("goblin", 4, initiative=10)
    fight.add({"hp": 900, "ac": 10}, name="Wall", initiative=1)
    fight.next()
    return fight


def attacks_made(fight, attack):
    (struck,) = fight.hit(attack, "wall", seed=1).result.hits
    return len(struck.hit.hits)


@pytest.mark.parametrize(
    ("attack", "count"),
    [
        ("breath", 1),
        ("wing", 1),
        ("multi #2", 1),
        ("2x claw, advantage", 2),
        ("bite; 2x claw; 1d4 fire", 4),
        ("1d4 fire; dragon: tail", 2),
        ("2x dragon: multiattack", 6),
        ("4x goblin: scimitar", 4),
        ("2x goblin: 2x scimitar; goblin: shortbow", 5),
        ("3x wolf: bite", 3),
        ("2 fire", 1),
        ("advantage, +5 to hit, 1d6 fire", 1),
        (PROSE, 1),
    ],
)
def test_names_counts_and_semicolons(lair, attack, count):
    assert attacks_made(lair, attack) == count


def test_a_bare_word_spends_the_action_that_the_full_name_does(lair):
    lair.hit("breath", "wall")
    with pytest.raises(HitmathError, match="Fire Breath has not recharged"):
        lair.hit("dragon: fire breath", "wall")


@pytest.mark.parametrize(("fallback", "count"), [("bite", 1), ("multiattack", 3), ("2x multiattack", 6)])
def test_otherwise_stands_for_a_whole_action(lair, fallback, count):
    attack = f"dragon: breath; dragon: {fallback}, otherwise"
    assert lair.hit(attack, "wall", rolls=[1] * 18, saved=False)["wall"].hp == 882
    assert attacks_made(lair, attack) == count


def test_the_odds_of_a_breath_or_else_a_multiattack():
    bite, claw = 0.95 * 26 + 0.05 * 18, 0.95 * 15 + 0.05 * 7
    odds = hitmath.odds(BREATH_OR_CLAWS, {"ac": 15}, rounds=2)
    assert odds.by_round == pytest.approx({1: 63, 2: 63 / 3 + (bite + 2 * claw) * 2 / 3})


def test_the_odds_of_a_crowd():
    assert hitmath.odds("4x goblin: scimitar", {"ac": 15}).mean == pytest.approx(4 * (0.5 * 5.5 + 0.05 * 3.5))


def test_a_crowd_does_not_share_the_conditions_of_the_one_whose_turn_it_is(lair):
    lair.next()
    lair.do("state", on=["stunned"], targets=["goblin 1"])
    assert attacks_made(lair, "3x goblin: scimitar") == 3


@pytest.mark.parametrize(
    ("attack", "message"),
    [
        ("goblin: scimitar; adult red dragon: bite", "one attacker"),
        ("2x adult red dragon: breath", "only once"),
        ("adult red dragon: breath; adult red dragon: breath", "only once"),
        ("4x goblin: scimitar, once 2d6", "one attacker or several"),
        ("999x goblin: 999x scimitar", "at most 1,000"),
    ],
)
def test_what_cannot_be_one_turn_is_refused(lair, attack, message):
    with pytest.raises(HitmathError, match=message):
        lair.hit(attack, "wall")
    with pytest.raises(HitmathError, match=message):
        hitmath.odds(attack, {"ac": 10})


def test_one_attack_of_an_action_brings_its_rider():
    fight = Fight(rules="5e-2024")
    fight.add("minotaur skeleton", name="Bull")
    fight.do("state", targets=["bull"], on=["charging"])
    fight.add({"hp": 900, "ac": 10}, name="Wall")
    view = fight.hit("bull: gore #1", "wall", outcome="hit")
    assert (view["Wall"].states, list(view["Bull"].attacks)) == (["prone"], ["Gore", "Slam"])


@pytest.mark.parametrize(
    ("turn", "first"),
    [
        ("5 acid; if it hit, 2 fire; 1 cold", 7),
        ("5 acid; 1 cold; if it hit, 2 fire", 5),
        ("2x 5 acid; if 2 hits, 2 fire", 5),
    ],
)
def test_a_rider_goes_only_with_the_one_attack_that_earns_it(lair, turn, first):
    lair.add({"hp": 9}, name="Imp", actions={"Combo": turn})
    assert lair.hit("imp: combo #1", "wall")["Wall"].hp == 900 - first


def test_a_rider_on_any_earlier_hit_keeps_a_number_of_its_own(lair):
    lair.add({"hp": 9}, name="Imp", actions={"Combo": "5 acid; 1 cold; if hit, 2 fire"})
    assert [lair.hit(f"imp: combo #{number}", "wall").result.hits[0].hit.total for number in (1, 2, 3)] == [5, 1, 2]


def test_a_prompt_numbers_an_attack_as_the_hit_shows_it():
    fight = Fight(rules="5e-2024")
    fight.add("warlock 14", name="Wyn")
    fight.add("pit fiend", name="Fiend")
    view = fight.hit("wyn: hurl through hell", "fiend", outcome="hit", saved=False)
    assert len(view.result.hits[0].hit.hits) == 4
    assert [prompt.text for prompt in view.prompts] == [
        "Does Fiend use Legendary Resistance, to make the save against attack 4?"
    ]
    assert "incapacitated" in view["Fiend"].states
    assert "incapacitated" not in fight.do("answer", choice="yes")["Fiend"].states


def test_what_its_maker_gains_is_not_numbered_as_an_attack():
    turn, rogue = "always keen (this turn), self; 10 fire; 4 cold", {"hp": 50, "defenses": "uncanny dodge"}
    assert hitmath.hit(turn, rogue, reactions=["uncanny dodge #2"]).total == 12
