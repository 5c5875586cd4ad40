"""A swallowed creature is no longer grappled, stays inside, and is out of everyone's reach."""

import pytest
from test_hit_points_decide import DUMMY, NEW, OLD
from test_table_questions import fight_of

import hitmath

PREY = DUMMY | {"ac": 5, "hp": 900, "max_hp": 900}
GULP = "always swallowed {blinded; restrained} (until you drop)"


def on_ann(view):
    return {effect.name for effect in view["Ann"].effects}


@pytest.mark.parametrize(
    ("rules", "monster", "grab", "swallow"),
    [
        (OLD, "tarrasque", "bite", "swallow"),
        (OLD, "giant toad", "bite", "swallow"),
        (OLD, "kraken", "tentacle", "bite"),
        (NEW, "kraken", "tentacle", "swallow"),
        (NEW, "purple worm", "bite", "swallow"),
    ],
)
def test_swallowing_ends_the_grapple(rules, monster, grab, swallow):
    fight = fight_of(rules, Beast=monster, Ann=PREY)
    assert "grappled" in fight.hit(grab, "ann", outcome="hit")["Ann"].states
    ruling = {"saved": False} if rules == NEW else {"outcome": "hit"}
    fight.hit(swallow, "ann", **ruling)
    assert on_ann(fight.hit(grab, "ann", outcome="hit")) == {"swallowed"}


def test_a_save_against_swallowing_leaves_the_grapple():
    fight = fight_of(NEW, Worm="purple worm", Ann=PREY)
    fight.hit("bite", "ann", outcome="hit")
    assert set(fight.hit("swallow", "ann", saved=True)["Ann"].states) == {"grappled", "restrained"}


@pytest.mark.parametrize(("effect", "stays"), [(GULP, True), ("always swallowed {blinded} (1 minute)", False)])
def test_a_cure_does_not_open_a_hold(effect, stays):
    fight = fight_of(OLD, Beast=DUMMY, Ann=PREY)
    fight.hit(effect, "ann", by="beast")
    assert ("swallowed" in on_ann(fight.hit("ends blinded", "ann"))) == stays


def test_a_forecast_passes_over_the_swallowed_to_the_back_row():
    beast = {"ac": 50, "hp": 99, "initiative": 99, "actions": {"gulp": f"1 acid, melee, {GULP}"}}
    party = [PREY | {"name": name, "actions": {"poke": "1 acid, 1 use"}} for name in ("Ann", "Bob")]
    ann, bob, _ = hitmath.forecast(party, [beast], rows={"bob": "back"}, fights=5, seed=1).combatants
    assert (ann.taken, bob.taken, ann.drops) == (1, 1, 0)


def test_a_healer_wastes_no_turn_on_the_swallowed():
    beast = {"ac": 10, "hp": 5, "initiative": 99, "actions": {"gulp": f"8 acid, melee, 1 use, {GULP}"}}
    ann = {"name": "Ann", "ac": 10, "hp": 8, "states": ["character"], "actions": {"poke": "1 acid"}}
    healer = {"name": "Bob", "ac": 10, "hp": 50, "initiative": 50, "actions": {"mend": "heal 5", "poke": "5 acid"}}
    found = hitmath.forecast([ann, healer], [beast], rows={"bob": "back"}, fights=5, seed=1)
    assert found.combatants[1].did == {"poke": 1}
