"""A whole fifth edition block is played: its spells, timing, areas, choices and traits."""

import json

import pytest

import hitmath
from hitmath.content import catalog
from hitmath.inputs import ruleset
from hitmath.inputs.abilities import repertoire
from hitmath.text.readers import read_creatures

BITE = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) piercing damage."
SPIT = "Ranged Weapon Attack: +4 to hit, range 30 ft., one target. Hit: 3 (1d6) acid damage."
BITTEN, SPAT = "+5 to hit, 1d8+3 piercing, melee, weapon", "+4 to hit, 1d6 acid, ranged, weapon"
BLAST = "must make a DC 12 Dexterity saving throw, taking 7 (2d6) fire damage on a failed save, or half as much."
CASTS = "The newt is a 5th-level spellcaster. Its spellcasting ability is Wisdom (spell save DC 14).\n"
LEGENDARY = "legendary action, costs 1 legendary action"


def newt(name="Newt", **sections):
    sections["actions"] = {"Bite": BITE, "Spit": SPIT} | sections.get("actions", {})
    (creature,) = read_creatures(json.dumps({"name": name, "ac": 12, "hp": 30, "cr": 2, "wis": 16, **sections}))
    return creature


def bare(turn):
    return "; ".join(str(attack).partition(', assumed "')[0] for attack in hitmath.Turn.parse(turn).attacks)


@pytest.mark.parametrize(
    ("lists", "spells", "defenses"),
    [
        ("Cantrips (at will): light\n2nd level (3 slots): blur", {"light": "at will", "blur": ""}, "slots 0/3"),
        ("At Will: Bane (level 2 version) 2/Day Each: Web", {"bane": "at will, level 2", "web": "2 uses"}, ""),
        ("1st-3rd level (2 3rd-level slots): bane", {"bane": "level 3"}, "slots 0/0/2 (short rest)"),
        ("3/day: shield", {"shield": "3 uses"}, "reaction shield {+5 ac} (until its next turn) (3 uses)"),
    ],
)
def test_a_list_gives_spells_and_their_price(lists, spells, defenses):
    creature = newt(traits={"Spellcasting": CASTS + lists})
    (casting,) = creature.casting
    assert (casting.dc, casting.to_hit, casting.modifier, casting.caster_level) == (14, 6, 3, 5)
    assert (casting.spells, creature.defenses, creature.unread) == (spells, defenses, ())


def test_a_legendary_spell_is_a_way_of_its_own_to_cast_it():
    flare = {"Flare": "The newt uses Spellcasting to cast Fireball."}
    turns = repertoire(newt(traits={"Spellcasting": f"{CASTS}1/Day: Fireball"}, legendary_actions=flare), ruleset(None))
    usual, legendary = turns["Fireball"].attacks[0], turns["Fireball (legendary action)"].attacks[0]
    assert (usual.uses, usual.cost, legendary.uses, str(legendary.cost)) == (1, None, None, "costs 1 legendary action")


@pytest.mark.parametrize(
    ("section", "text", "meant"),
    [
        ("bonus_actions", SPIT, f"{SPAT}, bonus action"),
        ("legendary_actions", "The newt makes one Bite attack.", f"{BITTEN}, {LEGENDARY}"),
        ("actions", f"Each creature in a 20-foot cone {BLAST}", "DC 12 dex half, 2d6 fire, 4 targets"),
        ("actions", f"One creature within 60 feet {BLAST}", "DC 12 dex half, 2d6 fire"),
        ("actions", "The newt regains 7 (2d6) hit points.", "heal 2d6, self"),
        (
            "traits",
            f"When the newt dies, it explodes. Each creature within 5 feet {BLAST}",
            "DC 12 dex half, 2d6 fire, on death, 2 targets",
        ),
        (
            "traits",
            "At the start of each of Ixa's turns, each creature within 5 feet of her takes 3 (1d6) fire damage.",
            "1d6 fire, hazard, free action, 2 targets",
        ),
        (
            "actions",
            "The newt makes one bite attack against a toad it is grappling. While swallowed, the toad is blinded and "
            "takes 3 (1d6) acid damage at the start of each of the newt's turns.",
            f"{BITTEN}, needs grappled, always swallowed {{blinded; ongoing 1d6 acid on your turn}} (until you drop)",
        ),
    ],
)
def test_an_entry_says_when_it_is_taken_and_on_how_many(section, text, meant):
    creature = newt(**{section: {"Deed": text}})
    assert (bare(creature.actions["Deed"]), creature.unread) == (bare(meant), ())


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("The newt makes two Bite or Spit attacks.", f"2x {SPAT}"),
        ("The newt makes two bite attacks, or it makes three spit attacks.", f"3x {SPAT}"),
        ("The newt makes two Bite attacks. It can replace one attack with a use of Spit.", f"{BITTEN}; {SPAT}"),
    ],
)
def test_each_choice_of_multiattack_is_an_action(text, other):
    actions = newt(actions={"Multiattack": text}).actions
    assert (bare(actions["Multiattack"]), actions["Multiattack (spit)"]) == (f"2x {BITTEN}", other)


def test_a_rolled_number_of_attacks_is_its_average():
    turn = newt(actions={"Multiattack": "The newt makes 1d4 Bite attacks."}).actions["Multiattack"]
    assert bare(turn) == f"2x {BITTEN}"
    assert "average" in turn


@pytest.mark.parametrize(
    ("action", "state", "without", "with_it"),
    [
        ("wolf: bite", "ally near", 3.75, 5.7375),
        ("boar: tusk", "charging", 2.2, 3.95),
        ("spy: shortsword", "ally near", 2.925, 6.775),
    ],
)
def test_a_trait_waits_for_its_situation(action, state, without, with_it):
    name, _, attack = action.partition(": ")
    target = {"ac": 15, "saves": {"str": 0}}
    attackers = ({"name": name, "states": states} for states in ([], [state]))
    means = [hitmath.odds(attack, target, attacker=one, rules="5e-2014").mean for one in attackers]
    assert means == pytest.approx([without, with_it])


@pytest.mark.parametrize(
    ("fields", "meant"),
    [
        ({"traits": {"Dread": "If Ixa takes fire damage, she cowers."}}, "when damaged (fire): Dread"),
        ({"traits": {"Heat": "A creature that hits Ixa with a melee attack takes 1d6 fire damage."}}, "retaliate 1d6"),
        ({"Notes": "takes half damage from acid"}, 'unread "Notes'),
        ({"resistances": "piercing and slashing that is nonmagical"}, "resistance (piercing and slashing/magic)"),
    ],
)
def test_a_defense_is_kept_however_it_is_worded(fields, meant):
    assert meant in newt("Ixa", **fields).defenses


@pytest.mark.parametrize(("bestiary", "rules"), [("srd-5.1", "5e-2014"), ("srd-5.2", "5e-2024")])
def test_every_action_of_a_bestiary_parses_and_runs(bestiary, rules):
    target = {"ac": 12, "hp": 900, "saves": dict.fromkeys(("str", "dex", "con", "int", "wis", "cha"), 0)}
    for creature in catalog.search(bestiary):
        for name, text in creature.actions.items():
            if ", at will" in text:
                assert hitmath.hit(name, target, attacker=creature, rules=rules, seed=1).total >= 0
            elif not text.startswith('unread "'):
                turn = hitmath.Turn.parse(text)
                hit = hitmath.hit(turn, target, attacker=creature, rules=rules, seed=1)
                assert (str(turn), hit.total >= 0) == (text, True), f"{creature.name}: {name}"
