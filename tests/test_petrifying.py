"""Turning to stone, and what follows from it."""

import pytest
from test_charms import ANN
from test_hit_points_decide import DUMMY, NEW, OLD
from test_table_questions import fight_of

import hitmath


@pytest.mark.parametrize(
    ("rules", "monster", "action"),
    [
        (OLD, "cockatrice", "bite"),
        (OLD, "basilisk", "gaze"),
        (OLD, "medusa", "gaze"),
        (NEW, "gorgon", "breath"),
        (NEW, "cockatrice", "bite"),
    ],
)
def test_the_petrified_do_not_begin_to_turn_to_stone_again(rules, monster, action):
    fight = fight_of(rules, Beast=monster, Ann=ANN | {"saves": {"con": -30}})
    for _ in range(2):
        view = fight.hit(action, "ann", outcome="hit", saved=False, force=True)
        fight.do("next", to="beast")
    assert set(view["Ann"].states) == {"petrified"}
    assert view.result.hits[0].hit.effects["restrained"] is False


def test_a_bad_failure_petrifies_with_no_later_save():
    fight = fight_of(OLD, Medusa="medusa", Ann=ANN | {"saves": {"con": -30}})
    assert set(fight.hit("gaze", "ann")["Ann"].states) == {"petrified"}


def test_a_net_stays_on_the_petrified():
    fight = fight_of(OLD, Beast=DUMMY, Ann=ANN)
    assert set(fight.hit("always restrained and petrified", "ann")["Ann"].states) == {"petrified", "restrained"}


@pytest.mark.parametrize(
    ("total", "states"), [(14, set()), (13, {"restrained"}), (10, {"restrained"}), (9, {"petrified"})]
)
def test_a_saves_total_says_how_badly_it_failed(total, states):
    fight = fight_of(OLD, Beast="medusa", Ann=ANN)
    assert set(fight.hit("gaze", "ann", saves={"ann": total})["Ann"].states) == states
    assert not fight.do("amend", saves={"ann": 20})["Ann"].states


@pytest.mark.parametrize("attack", ["8 fire", "8 fire, DC 10 con or prone, DC 15 str or stunned"])
def test_a_total_needs_one_dc(attack):
    with pytest.raises(hitmath.HitmathError, match="total says nothing"):
        fight_of(OLD, Ann=ANN).hit(attack, "ann", saves={"ann": 12})


def test_a_forecast_tells_of_the_petrified_and_leaves_them_behind():
    gazer = {"ac": 1, "hp": 5, "initiative": 99, "actions": {"gaze": "always petrified, 1 use"}}
    party = [DUMMY | {"name": name, "actions": {"poke": "5 acid"}} for name in ("Ann", "Bob")]
    day = hitmath.forecast_day(party, [[gazer], [DUMMY | {"hp": 50, "actions": {"poke": "1 acid"}}]], fights=40, seed=1)
    first, second = day.encounters
    assert (day.anyone_petrified, first.anyone_petrified, day.anyone_dies) == (1, 1, 0)
    assert sum(one.petrified for one in first.combatants) == 1
    assert second.mean_rounds == 10
    assert not any(one.dies for one in second.combatants[:2])
    assert "left petrified in 100%" in day.explain()


@pytest.mark.parametrize(
    ("state", "by_rests"),
    [
        ("petrified", [True, True, True]),
        ("petrified (12 hours)", [True, True, False]),
        ("petrified (1 minute)", [False, False, False]),
        ("petrified (DC 30 con ends)", [False, False, False]),
    ],
)
def test_stone_is_carried_to_the_next_fight_for_as_long_as_it_lasts(state, by_rests):
    before, after = hitmath.Fight("before"), hitmath.Fight("after")
    before.add("fighter 3", name="Ann")
    before.do("state", targets=["ann"], on=[state])
    views = [after.add("fighter 3", name="Ann", carry="before"), *[after.do("rest", length="long") for _ in range(2)]]
    assert ["petrified" in view["Ann"].states for view in views] == by_rests
