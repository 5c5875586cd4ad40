"""Spells and features that outlast a turn: how long, on whom, and at what price."""

import pytest

import hitmath
from hitmath import Fight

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
