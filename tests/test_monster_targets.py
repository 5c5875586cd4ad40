"""Whom a monster's action can be used on, and what else its stat block gives it."""

import json
from contextlib import suppress

import pytest
from test_hit_points_decide import DUMMY, NEW, OLD, do, fight_of
from test_monster_powers import dealt_in_a_round
from test_monsters import BITE, BITTEN, BLAST, CASTS, bare, newt

import hitmath
from hitmath import HitmathError
from hitmath.inputs import ruleset
from hitmath.inputs.abilities import repertoire

HELD = ("grappled", "incapacitated", "restrained")
SAVE = "Dexterity Saving Throw: DC 12, {}. Failure: 7 (2d6) fire damage."
STING = "Melee Attack Roll: +5, reach 5 ft. Hit: 3 (1d6) acid damage"


def lines(creature, action, rules):
    return hitmath.Turn.parse(hitmath.creature(creature, rules=rules).actions[action]).attacks


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        (BITE.replace("one target", "one prone creature"), "needs prone"),
        (SAVE.format("one creature within 5 feet that has the Prone condition"), "needs prone"),
        (SAVE.format("one creature that is Charmed or Grappled by the newt"), "needs charmed or grappled"),
        (
            SAVE.format("one creature that is Grappled by Old Newt, Prone, or Stunned"),
            "needs grappled or prone or stunned",
        ),
        (SAVE.format("one stunned humanoid grappled by it"), 'assumed "The target is taken to be grappled too."'),
        (SAVE.format("each creature Grappled by the newt"), "needs grappled"),
        (f"The newt squeezes a creature it is grappling. The target {BLAST}", "needs grappled"),
        (SAVE.format("one Humanoid or Beast"), "against humanoid and beast"),
        (f"Each non-plant creature nearby {BLAST}", "not against plant"),
        (f"One creature {BLAST.replace('throw', 'throw against this magic')}", "magic"),
        (SAVE.format("one Small or smaller creature"), 'assumed "The target is taken to be Small or smaller."'),
        (
            f"{BITE} The newt can't bite another target.",
            'assumed "Holding a target is taken not to limit its attacks."',
        ),
    ],
)
def test_what_an_action_asks_of_its_target_is_read(text, clause):
    assert clause in newt(actions={"Trick": text}).actions["Trick"].split(", ")


@pytest.mark.parametrize(
    "text",
    [
        f"{BITE} If the target is a creature that isn't an Undead, it glows.",
        BITE.replace("to hit", "to hit (with Advantage against a creature Grappled by it)"),
        f"If it has no creature grappled by it, each creature nearby {BLAST}",
    ],
)
def test_what_is_no_requirement_is_not_read_as_one(text):
    assert not hitmath.Turn.parse(newt(actions={"Trick": text}).actions["Trick"]).attacks[0].is_choosy


@pytest.mark.parametrize(
    ("rules", "creature", "action", "needs"),
    [
        *[(NEW, name, "Trample", ("prone",)) for name in ("mammoth", "gorgon", "elephant")],
        *[(OLD, name, "Stomp", ("prone",)) for name in ("mammoth", "elephant", "triceratops")],
        *[(rules, name, "Bite", HELD) for rules in (OLD, NEW) for name in ("vampire", "vampire spawn")],
        *[(rules, "otyugh", "Tentacle Slam", ("grappled",)) for rules in (OLD, NEW)],
        *[(rules, "succubus", "Draining Kiss", ("charmed",)) for rules in (OLD, NEW)],
        (NEW, "glabrezu", "Pummel", ("grappled",)),
        (NEW, "kraken", "Fling", ("grappled",)),
        (NEW, "aboleth", "Consume Memories", ("charmed", "grappled")),
        (NEW, "aboleth", "Psychic Drain", ("charmed", "grappled")),
        (OLD, "aboleth", "Psychic Drain", ("charmed",)),
        (OLD, "chuul", "Tentacles", ("grappled",)),
        (OLD, "giant elk", "Hooves", ("prone",)),
    ],
)
def test_a_monsters_action_keeps_its_requirement(rules, creature, action, needs):
    assert lines(creature, action, rules)[0].needs == needs


@pytest.mark.parametrize("states", [[], ["stunned"]])
def test_an_action_that_is_asked_for_alone_is_made(states):
    hit = hitmath.hit("9 acid, needs grappled or incapacitated", DUMMY | {"states": states})
    assert (hit.total, any("taken to qualify" in note for note in hit.assumed)) == (9, not states)
    assert hitmath.odds("9 acid, needs grappled", DUMMY).mean == pytest.approx(9)


def test_a_pasted_action_keeps_its_requirement():
    assert hitmath.Attack.parse(BITE.replace("one target", "one prone creature")).needs == ("prone",)


def test_a_later_line_needs_what_the_earlier_ones_brought():
    turn = "DC 11 str, on fail grappled; 10 acid, needs grappled or restrained"
    assert hitmath.odds(turn, DUMMY).mean == pytest.approx(5)
    assert hitmath.odds(turn, DUMMY, attacker={"states": ["restrained"]}).mean == pytest.approx(5)
    assert dealt_in_a_round({"ac": 10, "hp": 9, "actions": {"turn": turn}}, DUMMY) == pytest.approx(5, abs=0.3)


@pytest.mark.parametrize(("states", "dealt"), [([], 1), (["charmed"], 21)])
def test_a_forecast_takes_an_action_only_on_a_target_that_qualifies(states, dealt):
    actions = {"nip": "1 acid", "kiss": "20 acid, bonus action, needs charmed or prone"}
    assert dealt_in_a_round({"ac": 10, "hp": 9, "actions": actions}, DUMMY | {"states": states}) == dealt


def test_a_forecast_brings_the_state_that_a_better_action_needs():
    actions = {"nip": "1 acid", "charm": "always charmed", "kiss": "100 acid, needs charmed"}
    found = hitmath.forecast(
        [DUMMY | {"actions": {"poke": "1 acid"}}], [{"ac": 10, "hp": 99, "actions": actions}], fights=20, seed=1
    )
    assert found.mean_rounds == 6


def test_a_vampire_can_grapple_and_then_bite():
    bite = hitmath.odds("vampire: bite", DUMMY | {"ac": 20}).mean
    assert hitmath.odds("vampire: multiattack (grapple)", DUMMY | {"ac": 20}).mean == pytest.approx(bite / 2)


@pytest.mark.parametrize(
    ("more", "meant"),
    [
        (
            ", and the next attack roll made against the target before the start of Bo's next turn has Advantage.",
            "always distracted {attacked with advantage} (one roll, until your next turn)",
        ),
        (
            ", or 7 (2d6) acid damage if the eft moved 10+ feet straight toward the target immediately before the hit.",
            "instead 2d6 acid (if charging)",
        ),
    ],
)
def test_a_rider_is_read(more, meant):
    assert meant in newt(actions={"Sting": STING + more}).actions["Sting"]


@pytest.mark.parametrize(
    ("rules", "creature", "action", "meant"),
    [
        (NEW, "balor", "Death Throes", "DC 20 dex half, 9d6 fire + 9d6 force"),
        (NEW, "aboleth", "Psychic Drain", "DC 16 int half, 3d6 psychic"),
        (NEW, "aboleth", "Psychic Drain", "; heal 1d10"),
        (OLD, "aboleth", "Psychic Drain", "costs 2 legendary actions"),
        (NEW, "adult copper dragon", "Giggling Magic", "{-1d6 to hit}"),
        (NEW, "fire elemental", "Fire Aura", "always burning"),
        (NEW, "ice devil", "Ice Spear", "{no reactions; one action}"),
        (NEW, "swarm of ravens", "Cacophony", "deafened {disadvantage}"),
        (NEW, "allosaurus", "Claws (follow-up)", "2d10+4 piercing"),
        (NEW, "tarrasque", "World-Shaking Movement", "always prone"),
        (NEW, "incubus", "Nightmare", "same uses"),
        (NEW, "roper", "Multiattack (tentacle)", "always poisoned"),
        (NEW, "scout", "Multiattack (longbow)", "2x +4 to hit"),
        (OLD, "tarrasque", "Frightful Presence", "save ends at disadvantage"),
        (OLD, "unicorn", "Shimmering Shield", "{+2 ac}"),
        (OLD, "lich", "Disrupt Life", "not against undead"),
        (OLD, "dust mephit", "Death Burst", "save ends"),
    ],
)
def test_a_monsters_action_has_all_its_parts(rules, creature, action, meant):
    assert meant in hitmath.creature(creature, rules=rules).actions[action]


def test_a_succubus_charms_at_will():
    assert hitmath.creature("succubus", rules=NEW).casting[0].spells == {"dominate person": "at will, level 8"}


def test_what_a_multiattack_may_also_use_is_a_choice():
    actions = {"Multiattack": "It makes two Bite attacks and can use Belch.", "Belch": f"One creature {BLAST}"}
    assert bare(newt(actions=actions).actions["Multiattack (belch)"]) == f"2x {BITTEN}; DC 12 dex half, 2d6 fire"


def test_what_it_cannot_play_is_unread():
    assert newt(actions={"Call": "The newt summons a friend."}).unread


def test_a_legendary_spell_has_its_printed_name():
    flare = {"Flare": "The newt uses Spellcasting to cast Fireball."}
    block = {"name": "Newt", "ac": 12, "hp": 30, "traits": {"Spellcasting": f"{CASTS}1/Day: Fireball"}}
    creature = hitmath.creature({"statblock": json.dumps(block | {"legendary_actions": flare})})
    turns = repertoire(creature, ruleset(None))
    assert (list(turns), str(turns["Flare"].attacks[0].cost)) == (["Flare", "Fireball"], "costs 1 legendary action")


@pytest.mark.parametrize("again", ["sonic boom", "shatter, legendary action"])
def test_a_legendary_spell_is_spent_under_either_name(again):
    fight = fight_of(NEW, Post=DUMMY, Wyrm="adult blue dragon")
    do(fight, "next")
    for attack in ("sonic boom", "tail swipe"):
        do(fight, "hit", by="Wyrm", attack=attack, targets=["Post"])
    with pytest.raises(HitmathError):
        do(fight, "hit", by="Wyrm", attack=again, targets=["Post"])
    do(fight, "hit", by="Wyrm", attack="cloaked flight", targets=["Wyrm"])
    with pytest.raises(HitmathError):
        do(fight, "hit", by="Wyrm", attack="tail swipe", targets=["Post"])


@pytest.mark.parametrize(("states", "chances"), [([], (0.5, 0.05)), (["grappled"], (1, 0))])
def test_a_held_target_is_hit_with_no_roll(states, chances):
    found = hitmath.odds("+0 to hit, 4 acid, hits if grappled", DUMMY | {"ac": 11, "states": states})
    assert (found.hit_chance, found.crit_chance) == pytest.approx(chances)
    assert lines("salamander", "Tail", OLD)[0].hits_if == ("grappled",)


@pytest.mark.parametrize(("trait", "parries"), [("", 1), ("; reactive", 2)])
def test_a_reactive_creature_reacts_once_on_every_turn(trait, parries):
    target = {"ac": 10, "hp": 99, "defenses": "reaction parry {+5 ac}" + trait}
    fight = hitmath.Fight()
    fight.add(target, name="Foe", initiative=1)
    for name in ("Ann", "Bob"):
        fight.add(DUMMY, name=name, initiative=10)
    for _ in range(2):
        fight.next()
        for _ in range(2):
            with suppress(HitmathError):
                assert fight.hit("rolled 12 to hit, 1 acid", "foe", reactions={"foe": ["parry"]})["Foe"].hp == 99
    assert sum("rolled 12" in entry.text for entry in fight.show().log) == parries
    dealt = hitmath.odds(["rolled 12 to hit, 1 acid"] * 2, target, reactions=["parry"]).mean
    assert dealt == pytest.approx(2 - parries)


def test_mind_spike_reveals_its_target_to_the_caster_alone():
    spike = "always spiked {revealed} (1 minute), 1 use; +0 to hit, 1 acid"
    target = DUMMY | {"ac": 11, "states": ["invisible"]}
    means = [hitmath.odds(turns, target).mean for turns in (spike, [spike, "+0 to hit, 1 acid"])]
    assert means == pytest.approx([0.5, 0.75])


@pytest.mark.parametrize(("hp", "goes"), [(123, False), (61, True)])
def test_a_bloodied_golem_may_go_berserk(hp, goes):
    fight = hitmath.Fight(rules=NEW)
    fight.add("clay golem", name="Golem", initiative=1)
    do(fight, "set", targets=["Golem"], to={"hp": hp})
    turns = (fight.do("next", seed=seed)["Golem"] for seed in range(40))
    assert any(effect.name == "berserk" for golem in turns for effect in golem.effects) == goes


def test_the_odds_follow_what_comes_once_it_is_bloodied():
    target = {"hp": 20, "max_hp": 20, "defenses": "each turn lit {ongoing 5 fire} if bloodied"}
    found = hitmath.odds("6 acid", target, rounds=3)
    assert (found.killed_by, found.assumed) == ({1: 0, 2: 0, 3: 1}, [])
