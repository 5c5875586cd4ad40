"""The petrified have nothing left to save against."""

import pytest
from test_charms import ANN
from test_hit_points_decide import DUMMY, NEW, OLD
from test_table_questions import fight_of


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
