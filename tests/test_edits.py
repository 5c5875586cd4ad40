"""The `edit` request: a front end's buttons change the parsed attack."""

import pytest

from hitmath import HitmathError
from hitmath.api.requests import answer

PRINTED = "Bite. Melee Weapon Attack: +7 to hit, reach 5 ft., one target. Hit: 7 (1d6 + 4) piercing damage."


def edit(attack, change=None, **more):
    return answer({"op": "edit", "attack": attack, "change": change, **more})


@pytest.mark.parametrize(
    ("attack", "change", "edited"),
    [
        ("", {"plus": 1}, "1"),
        ("", {"die": 8}, "1d8"),
        ("", {"type": "fire"}, "1d6 fire"),
        ("8 slashing with injury poison", {"plus": 1}, "9 slashing with injury poison"),
        ("8 slashing with injury poison", {"type": "piercing"}, "8 piercing with injury poison"),
        (PRINTED, {"plus": 1}, "+7 to hit, 1d6+5 piercing, melee, weapon"),
        ("/r 2d6[fire]", {"die": 6}, "3d6 fire"),
        ("1d8-1 cold", {"plus": 1}, "1d8 cold"),
        ("1d8 cold", {"plus": -1}, "1d8-1 cold"),
        ("1d6+2", {"die": 6}, "2d6+2"),
        ("2d6ro<=2 slashing", {"die": 6}, "3d6ro<=2 slashing"),
        ("2d6+4 slashing", {"die": 6}, "2d6+4+1d6 slashing"),
        ("2d6+4+1d6 slashing", {"type": "fire"}, "2d6+4 slashing + 1d6 fire"),
        ("2d6+4 slashing", {"type": "fire"}, "2d6+4 fire"),
        ("{2d6,2d6}kh1 fire", {"plus": 1}, "{2d6,2d6}kh1+1 fire"),
        ("1d8 fire, on crit 1d6", {"plus": 1}, "1d8+1 fire, on crit 1d6"),
        ("4 fire; 5 cold", {"plus": 1}, "4 fire; 6 cold"),
        ("heal 1d8", {"die": 8}, "heal 2d8"),
        ("always prone", {"die": 4}, "1d4, always prone"),
        ("8 FIRE", {"switch": "magic"}, "8 FIRE, magic"),
        ("Magic, 8 FIRE", {"switch": "magic"}, "8 FIRE"),
        ("8 fire", {"switch": "to hit"}, "8 fire, +5 to hit"),
        ("2x +7 to hit, 8 fire", {"switch": "to hit"}, "2x 8 fire"),
        ("rolled 17 to hit, 8 fire", {"switch": "to hit"}, "8 fire"),
        ("DC 15 dex, 8 fire", {"switch": "save"}, "8 fire"),
        ("+5 to hit, 4 fire; 5 cold", {"switch": "advantage"}, "+5 to hit, 4 fire, advantage; 5 cold"),
        ("4 fire; 5 cold", {"switch": "magic"}, "4 fire, magic; 5 cold, magic"),
        ("troll: bite", {"switch": "advantage"}, "troll: bite, advantage"),
    ],
)
def test_a_change_is_made_to_the_parsed_attack(attack, change, edited):
    assert edit(attack, change)["attack"] == edited


@pytest.mark.parametrize(
    ("attack", "edited", "owner"),
    [
        ("troll (srd-5.1): bite", "+7 to hit, 1d6+5 piercing, melee, weapon", "troll (srd-5.1)"),
        ("zombie", "+3 to hit, 1d6+2 bludgeoning, melee, weapon", "zombie"),
    ],
)
def test_an_action_that_is_written_out_keeps_its_owner(attack, edited, owner):
    found = edit(attack, {"plus": 1})
    assert (found["attack"], found["owner"]) == (edited, owner)


def test_types_keep_their_editions_names():
    assert edit("4 sonic", {"plus": 1}, rules="3.5")["attack"] == "5 sonic"


@pytest.mark.parametrize(
    ("attack", "change", "reason"),
    [
        ("8 fire", {"switch": "advantage"}, "needs an attack roll"),
        ("+5 to hit, 8 fire, advantage", {"switch": "to hit"}, "needs an attack roll"),
        ("8 fire, melee", {"switch": "ranged"}, "both melee and ranged"),
        ("", {"switch": "magic"}, "deals nothing"),
        ("heal 1d8", {"type": "fire"}, "no damage type"),
        ("8 fire", {"type": "fier"}, "Did you mean fire"),
        ("8 fire", {"die": 0}, "side"),
        ("8 fier", {"plus": 1}, "Did you mean fire"),
    ],
)
def test_a_change_that_would_spoil_the_attack_is_refused(attack, change, reason):
    with pytest.raises(HitmathError, match=reason):
        edit(attack, change)


@pytest.mark.parametrize(
    ("attack", "rulings"),
    [
        ("8 fire", {"outcome"}),
        ("+5 to hit, 8 fire", {"outcome", "roll"}),
        ("DC 15 dex half, 8d6 fire", {"save"}),
        ("+5 to hit, 4 piercing, DC 11 con half 2d6 poison", {"outcome", "roll", "save"}),
        ("heal 1d8", set()),
    ],
)
def test_an_attack_says_what_the_table_may_rule_on(attack, rulings):
    assert {name for name in ("outcome", "roll", "save") if edit(attack)[name]} == rulings


def test_tags_do_not_make_it_another_attack():
    assert edit("1d8+3 slashing")["core"] == edit("1d8+3 slashing, silver")["core"] != edit("1d8+4 slashing")["core"]
