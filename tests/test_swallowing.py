"""A swallowed creature is no longer grappled, is cut off from all outside, and stays until it is brought up."""

import pytest
from test_hit_points_decide import DUMMY, NEW, OLD
from test_table_questions import fight_of

import hitmath
from hitmath import HitmathError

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
    assert on_ann(fight.hit(grab, "ann", outcome="hit", force=True)) == {"swallowed"}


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


def swallowed_by_a_worm():
    """On Ann's turn. Bob is inside too."""
    fight = fight_of(OLD, Worm="purple worm", Ann=PREY, Bob=PREY, Imp=DUMMY)
    fight.hit("bite", "ann", "bob", outcome="hit", saved=False)
    fight.next()
    return fight


def test_the_swallowed_reach_only_their_swallower():
    fight = swallowed_by_a_worm()
    with pytest.raises(HitmathError, match="Ann is swallowed, and cannot reach those outside"):
        fight.hit("1 fire", "imp", by="ann")
    assert [one.name for one in fight.hit("1 fire", "imp", "worm", by="ann").result.hits] == ["Worm"]
    assert [one.name for one in fight.hit("1 fire", "imp", by="ann", force=True).result.hits] == ["Imp"]


def test_in_a_forecast_the_swallowed_strike_their_swallower_and_not_the_weakest():
    beast = {"ac": 10, "hp": 30, "initiative": 99, "actions": {"gulp": f"1 acid, 1 use, {GULP}"}}
    imp = {"ac": 10, "hp": 10, "initiative": -99, "actions": {"nip": "1 acid, 1 use", "hiss": "0 acid"}}
    ann = PREY | {"name": "Ann", "actions": {"poke": "10 acid"}}
    found = hitmath.forecast([ann], [beast, imp], fights=5, seed=1)
    assert (found.mean_rounds, found.combatants[0].taken) == (4, 2)


@pytest.mark.parametrize(("blow", "left"), [("always stunned", {"swallowed"}), ("999 force", {"prone"})])
def test_only_its_swallowers_fall_frees_a_creature(blow, left):
    view = swallowed_by_a_worm().hit(blow, "worm", by="imp")
    assert set(view["Ann"].states) & {"swallowed", "prone"} == left


@pytest.mark.parametrize(
    ("blows", "by", "comes_up"), [("2x 15 fire", "ann", True), ("29 fire", "ann", False), ("50 fire", "imp", False)]
)
def test_enough_damage_from_inside_in_one_turn_brings_everyone_up(blows, by, comes_up):
    fight = swallowed_by_a_worm()
    fight.hit("always weak {fails saves}", "worm", by="imp")
    assert "swallowed" in fight.hit(blows, "worm", by=by)["Ann"].states
    view = fight.next()
    assert ["swallowed" in view[name].states for name in ("Ann", "Bob")] == [not comes_up] * 2
    assert ("prone" in view["Ann"].states, view["Ann"].spent) == (comes_up, [])


@pytest.mark.parametrize(("own_turn", "other_turn", "comes_up"), [(0, 30, True), (20, 20, False)])
def test_damage_from_inside_counts_on_anothers_turn_too(own_turn, other_turn, comes_up):
    fight = swallowed_by_a_worm()
    fight.hit("always weak {fails saves}", "worm", by="imp")
    for amount in (own_turn, other_turn):
        fight.hit(f"{amount} fire", "worm", by="ann")
        view = fight.next()
    assert ("swallowed" in view["Ann"].states) != comes_up


def test_damage_from_inside_is_not_carried_to_a_later_turn():
    fight = swallowed_by_a_worm()
    fight.hit("always weak {fails saves}", "worm", by="imp")
    for _ in range(2):
        fight.hit("20 fire", "worm", by="ann")
        view = fight.do("next", to="ann")
    assert "swallowed" in view["Ann"].states


@pytest.mark.parametrize(("poke", "chance"), [("2x 5 acid", 1 / 2), ("1d12 acid", 1 / 8), ("9 acid", 0)])
def test_a_forecast_regurgitates_as_often_as_the_dice_say(poke, chance):
    """The beast digests for two rounds, unless it brings its prey up after the first."""
    gulp = "always swallowed {ongoing 1 acid; regurgitated at 10 DC 11 con} (2 rounds), 1 use"
    beast = {"ac": 10, "hp": 9000, "saves": {"con": 0}, "initiative": 99, "actions": {"gulp": gulp}}
    found = hitmath.forecast([PREY | {"actions": {"poke": poke}}], [beast], fights=4000, seed=1)
    assert found.combatants[0].taken == pytest.approx(2 - chance, abs=0.03 if chance else 0)


def behir_with_ann_inside():
    fight = fight_of(OLD, Behir="behir", Ann=PREY, Bob=PREY)
    fight.hit("constrict", "ann", outcome="hit")
    fight.hit("swallow", "ann", outcome="hit")
    return fight


def test_acid_comes_on_the_swallowers_turn():
    fight = behir_with_ann_inside()
    hp = [fight.show()["Ann"].hp, *[fight.next()["Ann"].hp for _ in range(3)]]
    assert hp[0] == hp[1] == hp[2] > hp[3]


def test_odds_and_forecasts_deal_it_then_too():
    gulp = "always swallowed {ongoing 7 acid on your turn} (until you drop)"
    assert hitmath.odds(f"1 force, {gulp}", PREY, rounds=3).by_round == {1: 1, 2: 7, 3: 7}
    assert hitmath.odds(f"1 force, {gulp}", {"hp": 8}, rounds=2).killed_by == {1: 0, 2: 1}
    beast = {"ac": 1, "hp": 3, "initiative": 99, "actions": {"gulp": f"1 force, {gulp}"}}
    ann = PREY | {"name": "Ann", "actions": {"poke": "1 acid"}}
    assert hitmath.forecast([ann], [beast], fights=5, seed=1).combatants[0].taken == 1 + 7 + 7


@pytest.mark.parametrize(("attack", "by"), [("bite", "behir"), ("8 fire", "bob"), ("heal 5", "bob")])
def test_nobody_reaches_the_swallowed(attack, by):
    fight = behir_with_ann_inside()
    with pytest.raises(HitmathError, match="cannot reach one who is swallowed"):
        fight.hit(attack, "ann", by=by)
    assert fight.hit(attack, "ann", by=by, force=True).result.hits


def test_a_party_cannot_hit_what_one_of_it_has_swallowed():
    assert hitmath.odds(["1 acid, always swallowed", "5 fire"], PREY).mean == 1


def test_an_area_passes_over_the_swallowed():
    hits = behir_with_ann_inside().hit("8 fire", "ann", "behir", by="bob").result.hits
    assert [one.name for one in hits] == ["Behir"]


def test_a_full_swallower_swallows_no_other():
    fight = behir_with_ann_inside()
    fight.hit("constrict", "bob", outcome="hit")
    with pytest.raises(HitmathError, match="full stomach"):
        fight.hit("swallow", "bob", outcome="hit")


@pytest.mark.parametrize("monster", ["giant toad", "giant frog"])
def test_a_2024_toad_does_not_bite_with_its_mouth_full(monster):
    fight = fight_of(NEW, Toad=monster, Ann=PREY, Bob=PREY)
    fight.hit("bite", "ann", outcome="hit")
    fight.hit("swallow", "ann")
    with pytest.raises(HitmathError, match="full stomach"):
        fight.hit("bite", "bob")


@pytest.mark.parametrize("room", [1, 2, 3])
def test_a_forecast_swallows_as_many_as_there_is_room_for(room):
    beast = {"ac": 50, "hp": 99, "actions": {"gulp": f"1 acid, {GULP}, room for {room}"}}
    prey = PREY | {"name": "Ann", "count": 4, "actions": {"poke": "1 acid, 1 use"}}
    assert hitmath.forecast([prey], [beast], fights=5, seed=1).combatants[-1].dealt == room


def test_a_worm_stings_before_it_swallows():
    alone = [hitmath.odds(f"purple worm: {action}", {"ac": 17}).mean for action in ("bite", "tail stinger")]
    assert hitmath.odds("purple worm", {"ac": 17}).mean == pytest.approx(sum(alone))


@pytest.mark.parametrize("action", [{"do": "remove"}, {"do": "hit", "attack": "500 force"}])
def test_one_who_is_set_as_swallowed_comes_out_of_a_swallower_that_is_gone(action):
    fight = fight_of(OLD, Bob=PREY, Behir="behir", Ann=PREY)
    fight.do("state", targets=["ann"], on=["swallowed"], by="behir")
    assert set(fight.do(action | {"targets": ["behir"]})["Ann"].states) == {"prone"}


def test_damage_on_the_turns_of_one_who_has_left_comes_on_the_bearers():
    fight = fight_of(OLD, Hag=PREY, Ann=PREY, Bob=PREY)
    fight.hit("always curse {ongoing 3 acid on your turn}", "ann", by="hag")
    fight.do("remove", targets=["hag"])
    before = fight.do("next", to="bob")["Ann"].hp
    assert fight.next()["Ann"].hp == before - 3
