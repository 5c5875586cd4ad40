"""Saved characters and parties: by name, in fights, and from one fight to the next."""

import shlex

import pytest

import hitmath
from hitmath.api.requests import answer
from hitmath.cli import main
from hitmath.content.shelf import IMPORTED, path_of
from hitmath.errors import HitmathError


def run(command):
    return main(shlex.split(command))


def combatants():
    return {one.name: one for one in hitmath.Fight().show().combatants}


@pytest.fixture
def tuesday():
    assert run("party new tuesday Bram=fighter wizard, 2 wolves --level 5") == 0


@pytest.mark.parametrize(
    ("words", "members"),
    [
        ("fighter rogue 4 --level 3", ["fighter 3", "rogue 4"]),
        ("Ash=paladin 6 giant spider wolf", ["Ash", "Giant Spider", "Wolf"]),
        ("Rex=wolf '2 fighter 1'", ["Rex=Wolf", "2 fighter 1"]),
    ],
)
def test_a_party_is_made_of_words(words, members):
    assert run(f"party new friday {words}") == 0
    assert answer({"op": "parties"})["parties"][0]["members"] == members


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("fighter 5", ["Fighter 5"]),
        ("2 fighter 5", ["Fighter 5 #1", "Fighter 5 #2"]),
        ("fighter 5 fighter 5", ["Fighter 5", "Fighter 5 #2"]),
        ("fighter 5 2 ogre wizard 3", ["Fighter 5", "Ogre 1", "Ogre 2", "Wizard 3"]),
        ("druid 2, ogre", ["Druid 2", "Ogre"]),
        ("druid, 2 ogre", ["Druid", "Ogre 1", "Ogre 2"]),
    ],
)
def test_a_number_after_a_class_is_its_level(words, names):
    assert run(f"fight add {words}") == 0
    assert list(combatants()) == names


def test_a_number_that_could_be_either_is_refused(capsys):
    assert run("fight add druid 2 ogre") == 2
    assert '"druid 2, ogre" for the class at that level, or "druid, 2 ogre"' in capsys.readouterr().err


def test_an_import_wins_over_a_class():
    answer({"op": "import", "text": "Fighter 5\nArmor Class 3\nHit Points 7"})
    assert hitmath.creature("fighter 5").hp == 7


def test_a_class_follows_the_rules_and_not_the_bestiary():
    assert "graze" in hitmath.creature("fighter 1", rules="5e-2024", bestiary="srd-5.1").actions["Attack"]


def test_a_partys_round_is_each_members_usual_turn():
    run("party new pair fighter 5 rogue 5")
    alone = sum(hitmath.odds(f"{name} 5: attack", {"ac": 15}).mean for name in ("fighter", "rogue"))
    assert hitmath.odds("pair", {"ac": 15}).mean == pytest.approx(alone)


def test_characters_fall_dying_and_their_animals_die(tuesday):
    run("fight new crypt --party tuesday")
    run("fight hit '44 force' bram wolf")
    assert [one.status for one in combatants().values()] == ["dying", "up", "dead", "dead"]


def test_a_party_carries_its_wounds_and_spent_uses(tuesday):
    run("fight new crypt --party tuesday")
    for command in ("hit 'bram: second wind' bram", "hit '9 force' bram wolf2", "hit '32 force' wizard"):
        assert run(f"fight {command}") == 0
    assert run("fight new vault --party tuesday --carry") == 0
    assert [(one.hp, one.status) for one in combatants().values()] == [(35, "up"), (0, "dying"), (11, "up"), (2, "up")]
    assert run("fight hit 'bram: second wind' bram") == 2
    assert run("fight new fresh --party tuesday") == 0
    assert combatants()["Bram"].hp == 44


def test_a_saved_character_keeps_its_sheet():
    sheet = {"name": "Mira", "class": "wizard 3", "hp": 20, "spells": ["shatter"]}
    assert answer({"op": "import", "sheets": [sheet]})["imported"] == ["Mira"]
    kept = answer({"op": "sheet", "character": "mira"})
    assert answer({"op": "import", "text": kept["toml"].replace("hp = 20", "hp = 21")})["replaced"] == ["Mira"]
    assert hitmath.creature("mira").hp == 21
    assert run("party new friday Mira=wizard 4") == 2


@pytest.mark.parametrize("name", ["E=MC", "Big = Wolf", "7 of Nine", "2 Wolf", "{", "<b>Ash"])
def test_a_saved_name_is_never_taken_for_a_label_a_count_or_markup(name):
    toml = answer({"op": "sheet", "character": {"name": name, "class": "fighter 1"}})["toml"]
    answer({"op": "import", "text": toml, "party": {"party": "friday", "members": [name]}})
    assert run(f"party new monday '{name}'") == 0
    for member in (name, "friday", "monday"):
        fate = hitmath.forecast([member], ["rat"], fights=10).combatants[0]
        assert (fate.name, fate.max_hp) == (name, 12)
    assert (run(f"fight add '{name}'"), list(combatants())) == (0, [name])


def test_a_party_file_saves_its_sheets():
    text = 'party = "friday"\nmembers = ["cleric 3", { name = "Ash", class = "paladin 3" }]'
    assert answer({"op": "import", "text": text})["imported"] == ["Ash", "friday"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"party": {"party": "x", "members": ["Cy=bard 2", "figter 5"]}}, 'Did you mean "fighter 5"'),
        ({"party": {"party": "troll", "members": ["bard 2"]}}, "already names a creature"),
        ({"party": {"party": "x", "members": ["bram", "Bram"]}}, "twice"),
        ({"party": {"party": "x", "members": ["tuesday"]}}, "is a party"),
        ({"party": {"party": "x", "members": ["201 wolf"]}}, "at most 200"),
        ({"party": {"party": "x", "members": []}}, "no members"),
        ({"sheets": [{"name": "Cy", "class": "bard 2"}, {"name": "Di", "class": "bard 21"}]}, "no level 21"),
        ({"sheets": [{"name": "Cy", "class": "bard 2", "actions": {"Kick": "1d4 bludgon"}}]}, "bludgeoning"),
        ({"sheets": [{"class": "bard 2"}]}, "needs a name"),
        ({"sheets": [{"name": "Cy", "class": "bard 2", "actions": {"Kick\ud800": "1 fire"}}]}, "broken character"),
        ({"sheets": [{"name": "Cy", "class": "bard 2", "unread": ["\ud800"]}]}, "broken character"),
        ({"remove": ["bram"]}, "is in the party"),
    ],
)
def test_a_failed_import_changes_nothing(tuesday, fields, message):
    before = path_of(IMPORTED).read_bytes()
    with pytest.raises(HitmathError, match=message):
        answer({"op": "import"} | fields)
    assert path_of(IMPORTED).read_bytes() == before


def test_removing_a_party_keeps_its_characters(tuesday):
    assert run("party remove tuesday") == 0
    assert (answer({"op": "parties"})["parties"], hitmath.creature("bram").level) == ([], 5)


@pytest.mark.parametrize(
    ("start", "name", "kind"), [("tu", "tuesday", "party"), ("br", "Bram", "character"), ("monk 7", "monk 7", "class")]
)
def test_names_are_completed(tuesday, start, name, kind):
    assert answer({"op": "names", "start": start, "limit": 1})["names"] == [{"name": name, "kind": kind}]


def test_replacing_a_character_names_the_other_parties_that_change(capsys):
    run("party new old Pal=paladin 9")
    run("party new other Cora=cleric 9")
    run("party new young Pal=paladin 3")
    assert capsys.readouterr().out.endswith('That also changes the party "old".\n')
