"""Look-up, search and imports, as a library and as commands."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from rich.cells import cell_len

from hitmath.cli import main
from hitmath.content import catalog, imports
from hitmath.errors import HitmathError
from hitmath.model.creature import Creature
from hitmath.text.notation.attack import parse_turn
from hitmath.text.notation.defenses import parse_defenses

SAMPLES = Path(__file__).with_name("samples")


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("HITMATH_HOME", str(tmp_path))
    return tmp_path / "creatures.json"


def names(bestiary="srd-5.1", **filters):
    return [creature.name for creature in catalog.search(bestiary, **filters)]


@pytest.mark.parametrize(("bestiary", "count"), [("srd-5.1", 334), ("srd-5.2", 330)])
def test_every_shipped_creature_is_whole_and_parses(bestiary, count):
    creatures = catalog.search(bestiary)
    assert len(creatures) == count
    for creature in creatures:
        assert catalog.lookup(creature.name, bestiary) == creature
        assert creature.ac and creature.hp == creature.max_hp and len(creature.saves) == 6 and creature.type
        parse_defenses(creature.defenses)
        spells = [casting.as_action(name) for casting in creature.casting for name in casting.spells]
        assert all(
            turn.startswith("unread") or turn in spells or parse_turn(turn) for turn in creature.actions.values()
        )


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("  ADULT red-dragon ", "Adult Red Dragon"),
        ("werewolf", "Werewolf, Human Form"),
        ("werewolf hybrid", "Werewolf, Hybrid Form"),
        ("vampire", "Vampire, Vampire Form"),
        ("giant rat", "Giant Rat"),
        ("deep gnome", "Deep Gnome (Svirfneblin)"),
        ("incubus", "Succubus/Incubus"),
        ("will o’ wisp", "Will-o'-Wisp"),
        ("troll limb (srd-5.2)", "Troll Limb"),
    ],
)
def test_ways_to_write_a_name(typed, found):
    assert catalog.find(typed, "srd-5.1").name == found


def test_an_unknown_name():
    assert catalog.lookup("resistance (fire)", "srd-5.1") is None
    assert catalog.lookup("troll", None) is None
    for typed, offered in (("trol", "troll"), ("red dragon", "adult red dragon"), ("troll limb", r"\(srd-5.2\)")):
        with pytest.raises(HitmathError, match=f"Did you mean .*{offered}"):
            catalog.find(typed, "srd-5.1")


def test_a_name_of_the_other_edition_gets_its_kin_in_this_one():
    with pytest.raises(HitmathError, match=r'"goblin minion", "goblin warrior" or "goblin \(srd-5.1\)"'):
        catalog.find("goblin", "srd-5.2")
    with pytest.raises(HitmathError, match='Did you mean "young red dragon"'):
        catalog.find("dragons, young red", "srd-5.2")


def test_corrections_are_in_the_data():
    assert [catalog.find(name, "srd-5.1").ac for name in ("azer", "basilisk", "lizardfolk")] == [17, 15, 15]
    assert catalog.find("cult fanatic", "srd-5.1").max_hp == 33
    assert catalog.find("kraken", "srd-5.1").actions["Bite"].startswith("+17 to hit")
    assert "Ice Devil" in names(immune="cold")
    assert catalog.find("troll", "srd-5.2").defenses.startswith("regeneration 15 (acid, fire) from 0")


def test_filters():
    assert names(name="drag red", cr="10-17", immune="fire") == ["Adult Red Dragon", "Young Red Dragon"]
    assert names(cr="1/4", type="undead", vulnerable="bludgeoning") == ["Skeleton"]
    assert names(cr="30-") == ["Tarrasque"]
    assert names(defense="undead fortitude") == ["Ogre Zombie", "Zombie"]
    assert "Specter" in names(resists="fire, electricity", immune="prone")
    for filters, message in (({"cr": "high"}, "not a challenge"), ({"resists": "fier"}, "Did you mean fire")):
        with pytest.raises(HitmathError, match=message):
            names(**filters)


def test_an_action_by_some_of_its_name():
    dragon = catalog.find("adult red dragon", "srd-5.1")
    assert catalog.find_action(dragon, "BREATH") == "Fire Breath"
    with pytest.raises(HitmathError, match=r'Choose "Bite"'):
        catalog.find_action(dragon, "bitte")


def test_choosing_from_a_file():
    small, large = Creature(name="Eel", hp=5), Creature(name="Eel", hp=50)
    assert catalog.choose([small, small], None) == small
    assert catalog.choose([small, large], "eel #2").hp == 50
    for name in (None, "eel", "newt"):
        with pytest.raises(HitmathError, match='"Eel #1" or "Eel #2"'):
            catalog.choose([small, large], name)


def test_an_import_is_seen_at_once_and_can_be_replaced_and_removed():
    assert catalog.lookup("eel", None) is None
    imports.add([Creature(name="Eel", hp=5)])
    assert catalog.lookup("eel", None) == Creature(name="Eel", hp=5, source="imported")
    assert imports.add([Creature(name="EEL", hp=6)]) == (["EEL"], ["EEL"])
    assert catalog.lookup("eel", "srd-5.1").hp == 6
    assert ("EEL" in names(), "EEL" in names(imported=True), names(None)) == (False, True, ["EEL"])
    assert imports.remove(["eel"]) == ["EEL"]
    assert catalog.lookup("eel", None) is None


def test_a_name_in_two_places_is_refused_with_the_choices():
    imports.add([Creature(name="Troll", hp=5)])
    with pytest.raises(HitmathError, match=r'"Troll \(srd-5.1\)" or "Troll \(imported\)"'):
        catalog.lookup("troll", "srd-5.1")
    assert [catalog.find(f"Troll ({source})", "srd-5.1").hp for source in ("imported", "srd-5.1")] == [5, 84]


def test_version_1_is_read(store):
    shutil.copy(SAMPLES / "imports_v1.json", store)
    wisp = catalog.find("fen wisp", None)
    assert (wisp.ac, wisp.cr, wisp.saves["dex"], list(wisp.actions)) == (13, 0.25, 3, ["Spark"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"version":99,"shelves":[]}', "format version 99"),
        (b'{"version":99,"creatures":{}}', "format version 99"),
        (b'{"version":1,"creatures":{"Eel"', "damaged"),
        (b'{"version":1,"creatures":{"Eel":{"hp":"many"}}}', "damaged"),
        (b"", "damaged"),
    ],
)
def test_a_newer_or_damaged_store_is_refused_and_left_alone(store, content, message):
    store.write_bytes(content)
    with pytest.raises(HitmathError, match=message):
        catalog.lookup("eel", None)
    with pytest.raises(HitmathError, match=message):
        imports.add([Creature(name="Newt")])
    assert store.read_bytes() == content


def test_parallel_imports_all_land():
    def run(number):
        command = [sys.executable, "-m", "hitmath", "import", "-"]
        subprocess.run(command, input=f"name,hp\nEel {number},5", text=True, check=True, capture_output=True)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(run, range(6)))
    assert sorted(names(None)) == [f"Eel {number}" for number in range(6)]


def test_a_look_up_imports_nothing_heavy():
    code = "import sys, hitmath.content.catalog as c; c.lookup('troll', 'srd-5.1'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"hitmath.text.readers", "yaml", "openpyxl", "rich", "numpy", "filelock"} & set(loaded)


def test_a_failed_import_changes_nothing(store, capsys):
    assert main(["import", str(SAMPLES / "glass_stalker_2024.txt")]) == 0
    before = store.read_bytes()
    assert main(["import", str(SAMPLES / "fen.csv"), str(SAMPLES / "missing.csv")]) == 2
    assert main(["import", "--remove", "glass stalker", "newt"]) == 2
    assert store.read_bytes() == before
    assert "missing.csv" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["Eel", "Grand Matriarch of the Drowned Choir " * 2, "沼" * 40])
@pytest.mark.parametrize("columns", [60, 200])
def test_a_terminals_table_fits_its_width_and_loses_nothing(capsys, monkeypatch, name, columns):
    imports.add([Creature(name=name.strip(), ac=12, hp=9, defenses="immunity (acid, cold, fire, poison and thunder)")])
    assert main(["creatures", "--imported"]) == 0
    piped = capsys.readouterr().out
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert main(["creatures", "--imported"]) == 0
    shown = capsys.readouterr().out
    assert len(piped.splitlines()) == 3
    assert max(map(cell_len, shown.splitlines())) <= columns
    assert sorted("".join(shown.split())) == sorted("".join(piped.split()))


def test_the_commands(capsys):
    def output(*words):
        assert main(words) == 0
        return capsys.readouterr().out

    assert output("import", str(SAMPLES / "fen.csv")).startswith("Imported 3 creatures")
    imports.add([Creature(name="[bold]Eel :smile:", cr=0.25)])
    assert "  regeneration 5 (fire)\n" in output("creature", "bog hag")
    assert json.loads(output("creature", str(SAMPLES / "fen.csv"), "--name", "fen wisp", "--json"))["hp"] == 9
    table = output("creatures", "--imported", "--cr", "1/4").splitlines()
    assert [line.split(" (")[0] for line in table[1:]] == ["Fen Wisp", "[bold]Eel :smile:", "2 creatures"]
    assert [one["name"] for one in json.loads(output("creatures", "mire", "--json"))] == ["Elder Mire"]
    assert output("import", "--remove-all").startswith("Removed 4 creatures")


def test_changing_a_creatures_actions_leaves_the_bestiary_as_it_was():
    mine = catalog.find("ogre", "srd-5.1")
    mine.actions.clear()
    mine.saves["dex"] = 20
    again = catalog.find("ogre", "srd-5.1")
    assert ("Greatclub" in again.actions, again.saves["dex"]) == (True, -1)
