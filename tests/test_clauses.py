"""The clauses that spells, class features and monsters are written in."""

import pytest
from msgspec.structs import replace

import hitmath
from hitmath import Fight, HitmathError

ROLL = "+9 to hit"
"""It hits AC 20 half the time."""
SMITES = "2x 1 slashing, on hit 30 radiant (costs slot 2), else 20 radiant (costs slot 1)"


@pytest.mark.parametrize(
    ("turn", "attacker", "means"),
    [
        ("5 fire, costs 2 ki", "pool 5 ki (short rest)", [5, 5, 0]),
        ("5 fire, costs 2 ki", "pool 2 ki (each turn)", [5, 5, 5]),
        ("5 fire, costs 2 ki", "", [5, 5, 5]),
        ("5 fire, costs slot 2; 1 cold, otherwise", "slots 4/1", [5, 1, 1]),
        ("5 fire, costs slot 3", "slots 4/1", [0, 0, 0]),
        ("5 fire, costs slot 1", "slots 1; slots 1 (short rest)", [5, 5, 0]),
        (SMITES, "slots 2/1", [52, 22, 2]),
        (SMITES.replace("on hit", "once"), "slots 1/1", [32, 22, 2]),
        ("1 slashing, on hit 4 fire (1 use), else 2 cold", "", [5, 3, 3]),
        ("2x 1 slashing, DC 99 con 10 poison (costs 1 ki, once)", "pool 2 ki", [12, 12, 2]),
        ("1 slashing, on hit 10 (if charging)", "situation charging", [1, 1, 1]),
        ("1 slashing, on hit 10 (if charging)", {"defenses": "situation charging", "states": ["charging"]}, [11] * 3),
        ("9 acid, if grappled; 1 slashing, always grappled", "", [1, 10, 10]),
        (f"{ROLL}, 9 acid, half on miss", "", [6.5] * 3),
        (f"{ROLL}, 4 cold, vex on miss", "", [2, 2.5, 2.375]),
        (f"{ROLL}, 4 cold, vex on crit", "", [2, 2.05, 2.052375]),
        (f"always lit {{attacked with advantage}} (one roll), 1 use; 2x {ROLL}, 4 cold", "", [5, 4, 4]),
        (f"always angry {{+6 damage}} (2 rounds), self, 1 use; {ROLL}, 4 slashing", "", [5, 5, 2]),
        ("1 acid, always sting {ongoing at end 6 acid} (until its next turn ends), 1 use", "", [7, 0, 0]),
        ("always dread {on fail 8 psychic} (DC 11 wis ends), 1 use", "", [4, 2, 1]),
        (f"{ROLL}, 4 cold; {ROLL}, 4 cold, if hit another", "", [2, 2, 2]),
        ("1d2+1 fire, empowered", "", [3.5] * 3),
        ("DC 11 wis, 4 fire, immune on save", "", [2, 1, 0.5]),
        ("always dread {worsens to doom {ongoing 8 fire}} (DC 11 wis ends), 1 use", "", [0, 4, 4]),
        (f"{ROLL}, 4 cold, on hit 4 (if advantage)", "advantage", [6] * 3),
        (f"{ROLL}, 4 cold, on hit 4 (if advantage)", "", [2] * 3),
    ],
)
def test_the_mean_of_each_round(turn, attacker, means):
    odds = hitmath.odds(turn, {"ac": 20}, attacker=attacker, rounds=3)
    assert list(odds.by_round.values()) == pytest.approx(means)


@pytest.mark.parametrize(
    ("turn", "target", "hp", "status"),
    [
        ("heal 7", {}, 17, "up"),
        ("heal 70", {}, 30, "up"),
        ("heal 7", {"defenses": "immunity (all); vulnerability (all)"}, 17, "up"),
        ("heal 7", {"defenses": "no healing"}, 10, "up"),
        ("heal 7", {"hp": 0, "states": ["character"]}, 7, "up"),
        ("stabilizes", {"hp": 0, "states": ["character"]}, 0, "stable"),
        ("temp hp 5; temp hp 4; 6 fire", {}, 9, "up"),
        ("raise hp 5; raise hp 5; heal 99", {}, 35, "up"),
        ("50 necrotic, leaves 1 hp", {}, 1, "up"),
        ("10 force, kills at 0", {"states": ["character"]}, 0, "dead"),
        ("10 force, kills at 0", {"defenses": "regeneration 5 from 0"}, 0, "dead"),
        ("9 force, kills at 0", {}, 1, "up"),
        ("always dead, if 10 hp or fewer", {}, 0, "dead"),
        ("always dead, if 9 hp or fewer", {}, 10, "up"),
        ("always dead, if 9 hp or fewer; 3 psychic, otherwise", {}, 7, "up"),
        ("always dead", {"states": ["ward {death ward}"]}, 10, "up"),
        ("20 fire", {"states": ["ward {death ward}"]}, 1, "up"),
        ("20 fire; 1 fire", {"states": ["ward {death ward}"]}, 0, "dead"),
        ("4 necrotic, not against undead", {"name": "zombie"}, 10, "up"),
        ("4 necrotic, against humanoid", {"name": "zombie"}, 10, "up"),
        ("4 necrotic, against undead or fiend", {"name": "zombie"}, 6, "up"),
        ("rolled 15 to hit, 4 fire", {"ac": 10, "defenses": "ac at least 16"}, 10, "up"),
        ("rolled 16 to hit, 4 fire", {"ac": 10, "defenses": "ac at least 16; +2 ac"}, 6, "up"),
    ],
)
def test_what_it_leaves_of_10_hit_points_in_30(turn, target, hp, status):
    target = {"hp": 10, "max_hp": 30} | target
    hit = hitmath.hit(turn, target)
    assert (hit.hp, hit.status) == (hp, status)
    assert hitmath.odds(turn, target).killed_by[1] == (0 in (hp, target["hp"]))


@pytest.mark.parametrize(("condition", "mean"), [("frightened", 1), ("poisoned", 2)])
def test_a_save_has_advantage_against_the_conditions_named(condition, mean):
    odds = hitmath.odds(f"DC 11 wis, 4 fire, on fail {condition}", "save advantage against (charmed, frightened)")
    assert odds.mean == pytest.approx(mean)


def test_a_heal_is_told_as_one():
    hit = hitmath.hit("heal 1d8+3", {"hp": 10, "max_hp": 30}, rolls=[8])
    assert (hit.total, hit.by_type, hit.healed) == (0, {}, 11)
    assert hit.line() == "11 healing (healing 1d8+3 [8] = 11). Now at 21 HP."


def test_a_line_that_is_left_out_says_why():
    assert "100 HP or fewer" in hitmath.hit("always dead, if 100 hp or fewer").assumed[0]
    assert "charging" in hitmath.odds("1 slashing, on hit 10 (if charging)").assumed[0]
    assert "pool" in hitmath.odds("1 slashing, costs 1 ki").assumed[0]


def pair(defenses=""):
    fight = Fight()
    fight.add({"hp": 10, "max_hp": 40, "ac": 12, "defenses": defenses}, name="Ada", initiative=9, character=True)
    fight.add({"hp": 30, "ac": 12, "states": ["blinded"]}, name="Orc", initiative=5)
    fight.next()
    return fight


@pytest.mark.parametrize(
    ("turn", "hp"),
    [("9 necrotic, regain half", 14), ("3 piercing + 9 necrotic, always drain necrotic, regain drained", 19)],
)
def test_an_attacker_feeds(turn, hp):
    assert pair().hit(turn, "Orc", by="Ada").combatants[0].hp == hp


def test_a_line_can_end_a_condition():
    assert pair().hit("ends blinded and deafened", "Orc", by="Ada").combatants[1].states == []


def test_a_grip_ends_when_its_holder_drops():
    fight = pair()
    assert "grappled" in fight.hit("always grappled (until you drop)", "Orc", by="Ada").combatants[1].states
    assert "grappled" not in fight.hit("10 fire", "Ada").combatants[1].states


def test_a_reaction_takes_the_lowest_slot_that_is_left():
    fight = pair("slots 1/1; reaction shield {+5 ac} (costs slot 1)")
    for _ in range(2):
        view = fight.hit("rolled 13 to hit, 1 fire", "Ada", reactions={"Ada": ["shield"]})
        assert view.combatants[0].hp == 10
        fight.next()
        fight.next()
    with pytest.raises(HitmathError, match="no use of shield left"):
        fight.hit("rolled 13 to hit, 1 fire", "Ada", reactions={"Ada": ["shield"]})


@pytest.mark.parametrize(("length", "back"), [("short", {"ki"}), ("long", {"ki", "luck"})])
def test_a_rest_fills_its_pools(length, back):
    fight = pair("pool 1 ki (short rest); pool 1 luck")
    fight.hit("1 fire, costs 1 ki; 1 fire, costs 1 luck", "Orc", by="Ada")
    spent = fight.do("rest", length=length).combatants[0].spent
    assert {"ki", "luck"} - set(spent) == back


@pytest.mark.parametrize(
    "text",
    [
        SMITES,
        "1 slashing, DC 15 con or stunned (until your next turn ends) (2 uses, costs 1 ki, if prone, once)",
        "heal 2d8+3, ends blinded and poisoned, revives, bonus action, costs slot 3, not against undead and construct",
        "temp hp 1d4+4, self, raise hp 5",
        "always dead, if 100 hp or fewer, if grappled, against humanoid",
        "always held {restrained; ongoing at end 1d6 acid} (one roll, until you drop)",
        "always held {ongoing 1d6 acid on your turn} (until you fall, one at a time), room for 2",
        "always rapt {saves when hurt DC 12 wis with advantage}, always drain, leaves 1 maximum; heal 5, to half",
        "10d6 fire, empowered",
    ],
)
def test_a_turn_prints_as_it_parses(text):
    turn = hitmath.Turn.parse(text)
    assert hitmath.Turn.parse(str(turn)) == turn


def test_resources_print_as_they_parse():
    text = "slots 4/3 (short rest); pool 3 legendary actions (each turn); situation ally near; ac at least 16"
    text += "; reaction shield {+5 ac} (costs slot 1)"
    assert hitmath.creature(text).defenses == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 fire, else 2 cold", "can run out"),
        ("1 fire, costs ki", "costs 2 ki"),
        ("1 fire, costs slot 10", "level of the slot"),
        ("1 fire, on hit 2 (once)", "cannot take that"),
        ("1 fire, half on miss", "attack roll"),
        ("heal 3, temp hp 3", "a line each"),
        ("1 fire, revives", "heal 1"),
        ("1 fire, against undaed", "undead"),
        ("+5 to hit, 1 fire, self", "no attack roll"),
    ],
)
def test_a_clause_that_cannot_work_is_refused(text, message):
    with pytest.raises(hitmath.NotationError, match=message):
        hitmath.Turn.parse(text)


@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("graze", "on miss 4"),
        ("graze 3", "on miss 3"),
        ("graze, +1 weapon", "on miss 3, +1 weapon"),
        ("topple", "DC 17 con or prone"),
        ("topple DC 12", "DC 12 con or prone"),
        ("sap", "always sapped {disadvantage} (one roll, until your next turn)"),
        ("cleave", f"lucky; {ROLL}, 1d12 slashing, lucky, if hit another"),
        ("cleave 3", f"lucky; {ROLL}, 1d12+1 slashing, lucky, if hit another"),
    ],
)
def test_a_mastery_stands_for_its_clauses(word, written):
    short, long = (hitmath.Turn.parse(f"2x {ROLL}, 1d12+4 slashing, lucky, {end}") for end in (word, written))
    assert [replace(attack, assumed=()) for attack in short.attacks] == list(long.attacks)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1d6+3 slashing, sap", "needs an attack roll"),
        (f"{ROLL}, 1d6 slashing, graze", "graze 3"),
        ("rolled 15 to hit, 1d6 slashing, topple", "topple DC"),
    ],
)
def test_a_mastery_that_lacks_its_number_is_refused(text, message):
    with pytest.raises(hitmath.NotationError, match=message):
        hitmath.Turn.parse(text)


@pytest.mark.parametrize(
    ("turn", "defenses", "means"),
    [
        ("DC 11 dex, 16 fire", "save reroll", [4, 4]),
        ("DC 11 dex, 16 fire", "pool 1 luck; save reroll (costs 1 luck)", [4, 6]),
        ("DC 11 dex, 16 fire", "pool 1 luck; save reroll 5 (costs 1 luck)", [2, 5]),
        (f"{ROLL}, 4 cold, advantage", "denies advantage", [2, 2]),
        (f"{ROLL}, 4 cold, advantage, disadvantage", "denies advantage", [1, 1]),
    ],
)
def test_a_defense_changes_the_roll(turn, defenses, means):
    odds = hitmath.odds(turn, {"ac": 20, "defenses": defenses}, rounds=2)
    assert list(odds.by_round.values()) == pytest.approx(means)
