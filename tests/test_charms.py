"""The charmed spare their charmer, until harm lets them save again."""

import pytest
from test_hit_points_decide import DUMMY, NEW, OLD
from test_table_questions import fight_of

import hitmath
from hitmath import HitmathError

ANN = DUMMY | {"hp": 900, "max_hp": 900}


@pytest.mark.parametrize("rules", [OLD, NEW])
@pytest.mark.parametrize("charm", ["charmed", "charmed (1 minute)", "smitten {charmed}"])
def test_the_charmed_cannot_harm_their_charmer(rules, charm):
    fight = fight_of(rules, Fay=DUMMY, Ann=ANN, Imp=DUMMY)
    fight.hit(f"always {charm}", "ann")
    with pytest.raises(HitmathError, match="Ann is charmed, and cannot harm its charmer"):
        fight.hit("1 fire", "fay", by="ann")
    for attack, force, struck in [("1 fire", False, ["Imp"]), ("1 fire", True, ["Fay", "Imp"])]:
        assert [one.name for one in fight.hit(attack, "fay", "imp", by="ann", force=force).result.hits] == struck
    assert fight.hit("heal 1", "fay", by="ann").result.hits[0].hit.healed == 1


@pytest.mark.parametrize("state", ["charmed", "charmed (3 rounds)", "smitten {charmed}"])
def test_a_state_has_a_charmer_only_if_one_is_named(state):
    fight = fight_of(OLD, Fay=DUMMY, Ann=ANN)
    fight.do("state", targets=["ann"], on=[state])
    assert fight.hit("1 fire", "fay", by="ann").result.hits[0].hit.total == 1
    view = fight.do("state", targets=["ann"], on=[state], by="fay")
    assert "Fay" in [effect.by for effect in view["Ann"].effects]
    with pytest.raises(HitmathError, match="cannot harm its charmer"):
        fight.hit("1 fire", "fay", by="ann")


def test_in_a_forecast_the_charmed_turn_on_the_other_foes():
    fay = {"ac": 10, "hp": 5, "initiative": 99, "actions": {"smile": "1 psychic, always charmed"}}
    oaf = {"ac": 10, "hp": 30, "actions": {"gape": "0 acid"}}
    found = hitmath.forecast([ANN | {"actions": {"poke": "10 acid"}}], [fay, oaf], fights=5, seed=1)
    assert (found.draw, [one.taken for one in found.combatants[1:]]) == (1, [0, 30])


@pytest.mark.parametrize(
    ("rules", "monster", "charm"),
    [
        (OLD, "succubus", "charm"),
        (OLD, "aboleth", "enslave"),
        (OLD, "dryad", "fey charm"),
        (NEW, "aboleth", "dominate mind"),
    ],
)
def test_harm_gives_a_new_save_against_a_charm_and_time_does_not(rules, monster, charm):
    fight = fight_of(rules, Fay=monster, Ann=ANN | {"saves": {"wis": 30}})
    fight.hit(charm, "ann", saved=False)
    assert "charmed" in fight.do("next", to="fay")["Ann"].states
    assert "charmed" not in fight.hit("1 fire", "ann", by="fay")["Ann"].states


@pytest.mark.parametrize(
    ("rules", "monster", "action"),
    [(OLD, "aboleth", "enslave"), (OLD, "dryad", "fey charm"), (OLD, "vampire", "charm"), (NEW, "aboleth", "dominate")],
)
def test_a_charm_ends_with_its_charmer(rules, monster, action):
    fight = fight_of(rules, Beast=monster, Ann=ANN)
    assert "charmed" in fight.hit(action, "ann", saved=False)["Ann"].states
    assert not fight.hit("999 force, magic", "beast")["Ann"].states


@pytest.mark.parametrize(
    ("monster", "action", "state"), [("succubus", "charm", "charmed"), ("crocodile", "bite", "restrained")]
)
def test_what_holds_one_at_a_time_lets_the_last_go(monster, action, state):
    fight = fight_of(OLD, Beast=monster, Ann=ANN, Bob=ANN)
    ruling = {"saved": False} if state == "charmed" else {"outcome": "hit"}
    for name in ("Ann", "Bob", "Bob", "Ann"):
        view = fight.hit(action, name, **ruling)
        assert [one.name for one in view.combatants if state in one.states] == [name]


def test_a_forecast_holds_one_at_a_time():
    beast = {"ac": 1, "hp": 10, "initiative": 99, "actions": {"hold": "always stunned (one at a time)"}}
    heroes = ANN | {"name": "Ann", "count": 2, "actions": {"poke": "1 acid"}}
    found = hitmath.forecast([heroes], [beast], fights=20, seed=1)
    assert (found.win, found.mean_rounds) == (1, 10)
