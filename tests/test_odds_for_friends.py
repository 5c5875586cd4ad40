"""In odds, what is meant for a friend does nothing for the foe."""

import pytest
from test_hit_points_decide import NEW, OLD

import hitmath


@pytest.mark.parametrize("rules", [OLD, NEW])
@pytest.mark.parametrize(
    "helper",
    [
        "cleric 5: healing word",
        "cleric 5: preserve life",
        "cleric 5: aid",
        "paladin 6: lay on hands",
        "paladin 6: lay on hands, self",
        "paladin 6: aura of protection",
        "wizard 5: haste",
        "deva: healing touch",
    ],
)
def test_help_does_not_reach_the_foe(rules, helper):
    if (rules, helper) == (NEW, "deva: healing touch"):
        helper = "deva: cure wounds"
    others = ["fighter 5", "wizard 5: fireball"]
    helped, alone = (hitmath.odds(turns, "owlbear", rules=rules, rounds=3) for turns in ([helper, *others], others))
    assert helped.by_round == pytest.approx(alone.by_round)
    assert helped.killed_by == pytest.approx(alone.killed_by)


def test_a_build_gains_its_own_help():
    (row,) = hitmath.sweep(["paladin 5: bless, 1 use; attack"], [{"ac": 15}])
    blessed = hitmath.odds("paladin 5", {"ac": 15}, attacker={"states": ["blessed"]})
    assert row.mean_per_round == pytest.approx(blessed.mean)
    assert "lands on its maker" in row["assumed"]


@pytest.mark.parametrize("helper", ["cleric 5: bless", "wizard 7: greater invisibility", "bard 5: bardic inspiration"])
def test_a_party_says_who_gains_what_bears_on_attacks(helper):
    with pytest.raises(hitmath.HitmathError, match="Say who in the party gains"):
        hitmath.odds([helper, "fighter 5"], "ogre")


def test_plain_healing_in_notation_is_the_targets():
    assert hitmath.odds("5 cold; heal 2", {"hp": 8}, rounds=2).killed_by == {1: 0, 2: 1}
    assert hitmath.odds("5 cold; heal 2", {"hp": 9}, rounds=2).killed_by == {1: 0, 2: 0}
