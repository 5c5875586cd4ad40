"""How combatants choose, and whom their damage is put down to."""

import pytest

import hitmath

POST = {"name": "Post", "ac": 10, "hp": 30, "actions": {"Wobble": "0 force"}}


def hero(**fields):
    return {"name": "Hero", "ac": 10, "hp": 20, "states": ["character"]} | fields


def test_ongoing_damage_is_dealt_by_whoever_brought_it():
    party = [hero(actions={"Torch": "always ongoing 10 fire"}), hero(name="Idler", actions={"Wave": "0 force"})]
    found = hitmath.forecast(party, [POST], fights=50, seed=1)
    assert [one.dealt for one in found.combatants] == [30, 0, 0]


@pytest.mark.parametrize(("rest", "blasts"), [("no rest", [1, 1]), ("short rest", [1, 1]), ("long rest", [2, 2])])
def test_a_pool_is_shared_out_among_the_encounters_before_it_refills(rest, blasts):
    caster = hero(defenses="pool 2 sparks", actions={"Blast": "10 fire, costs 1 sparks", "Poke": "2 piercing"})
    day = [[POST], [POST]] if rest == "no rest" else [[POST], rest, [POST]]
    found = hitmath.forecast_day([caster], day, fights=20, seed=1)
    assert [stage.combatants[0].did["Blast"] for stage in found.encounters] == blasts


def test_a_rage_that_is_on_is_not_paid_for_again():
    turn = "always angry {+1 damage} (1 minute), self, costs 1 rage; 5 slashing"
    found = hitmath.forecast([hero(defenses="pool 3 rage", actions={"Rage": turn})], [POST], fights=20, seed=1)
    assert (found.mean_rounds, found.combatants[0].uses_left["rage"].left) == (5, 2)


@pytest.mark.parametrize(
    "idle",
    ["if grappled, always swallowed {restrained; ongoing 20 acid}", "self, always invisible (concentration, one roll)"],
)
def test_a_blow_is_not_passed_over_for_what_cannot_be_done_or_does_not_last(idle):
    brute = {"name": "Brute", "ac": 15, "hp": 90, "actions": {"Idle": idle, "Claw": "+6 to hit, 2d8+4 slashing"}}
    party = [hero(hp=60, actions={"Sword": "+5 to hit, 1d8+3 slashing"}, name=name) for name in ("Ada", "Bo")]
    assert set(hitmath.forecast(party, [brute], fights=50, seed=1).combatants[-1].did) == {"Claw"}


def test_a_blow_that_dispels_ends_what_another_caster_left_burning():
    burner = hero(initiative=40, actions={"Burn": "always ongoing 10 fire, spell, level 1, 1 use"})
    purger = hero(name="Purger", initiative=20, actions={"Purge": "1 force, dispels +4, spell, level 3"})
    found = hitmath.forecast([burner, purger], [POST], fights=20, seed=1)
    assert [one.dealt for one in found.combatants] == [0, 30, 0]


def party_of(level):
    return [f"{name} {level}" for name in ("fighter", "rogue", "cleric", "wizard")]


def test_a_turning_is_worth_all_that_it_destroys():
    found = hitmath.forecast(party_of(5), ["20 zombie"], fights=300, seed=1)
    assert found.combatants[2].did["Turn Undead"] > 0.95
    assert found.mean_rounds < 4.3


@pytest.mark.parametrize("rules", ["5e-2014", "5e-2024"])
def test_an_aura_is_carried_to_the_next_foes_and_not_cast_anew(rules):
    did = hitmath.forecast(party_of(5), ["7 ogre"], rules=rules, fights=300, seed=1).combatants[2].did
    assert did["Spirit Guardians"] < 1.1
    assert did["Spirit Guardians (again)"] > 0.8


def test_a_ghost_does_not_weigh_every_foe_as_the_one_that_fear_hinders_most():
    ghost = hitmath.forecast(party_of(2), ["2 ghost"], fights=300, seed=1).combatants[-1]
    assert ghost.did.get("Horrifying Visage", 0) < 0.05


def test_an_effect_is_not_weighed_for_those_who_are_safe_from_it():
    """The wail is worth more than the claw on three or four foes, and half of them save each time."""
    wail = "DC 15 wis, immune on save, 4 targets, on fail stunned (until your next turn)"
    hag = {"ac": 10, "hp": 120, "initiative": 99, "actions": {"Wail": wail, "Claw": "6 slashing"}}
    party = [hero(count=4, hp=900, actions={"Poke": "5 acid"}, saves={"wis": 4})]
    assert hitmath.forecast(party, [hag], fights=200, seed=1).combatants[-1].did["Wail"] < 1.6


def test_sleepers_are_no_reason_for_an_area():
    lull = "2 targets, always asleep {incapacitated} (until hurt), 1 use"
    mage = hero(name="Zapper", initiative=20, actions={"Zap": "10 fire", "Blast": "6 fire, 2 targets"})
    party = [hero(initiative=40, actions={"Lull": lull}), mage]
    found = hitmath.forecast(party, [POST | {"count": 2, "hp": 10, "initiative": -40}], fights=20, seed=1)
    assert found.combatants[1].did == {"Zap": 2}
    assert any("Lull: Its targets are not spared" in note for note in found.assumed)
