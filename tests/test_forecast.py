"""What a forecast is given, and what it answers. Most fights here have no dice, so their outcome is known."""

import json
import pickle
import re

import msgspec
import pytest

import hitmath
from hitmath import HitmathError, LimitError, limits
from hitmath.api import requests
from hitmath.api.forecasts.tally import margin
from hitmath.cli import main
from hitmath.content.xp import difficulty

KNIGHTS, OGRES = ["2 knight", "priest"], ["2 ogre", "ghoul"]


def hero(act="5 force", hp=20, **fields):
    """It goes first."""
    own = {"name": "Brisa", "ac": 10, "hp": hp, "initiative": 50, "states": ["character"]}
    return own | {"actions": act if isinstance(act, dict) else {"Zap": act}} | fields


def brute(act="3 force", hp=12, **fields):
    return {"name": "Skarn", "ac": 10, "hp": hp, "actions": act if isinstance(act, dict) else {"Slam": act}} | fields


def forecast(party, foes, **keywords):
    return hitmath.forecast(party, foes, **{"fights": 50, "seed": 1} | keywords)


def test_each_combatant_has_its_figures():
    found = forecast([hero({"Zap": "3 force", "Blast": "6 force, 1 use"})], [brute()])
    brisa, skarn = found.combatants
    assert (found.win, found.lose, found.draw, found.mean_rounds, found.first_to_drop) == (1, 0, 0, 3, None)
    assert (brisa.hp_left, brisa.dealt, brisa.taken, brisa.did) == (14, 12, 6, {"Zap": 2, "Blast": 1})
    assert (brisa.uses_left["Blast"].left, brisa.uses_left["Blast"].of) == (0, 1)
    assert (skarn.drops, skarn.dies, skarn.hp_left, skarn.did) == (1, 1, 0, {"Slam": 2})
    assert [spread.percentiles[50] for spread in found.party_hp] == [1, 0.85, 0.7, 0.7]
    assert "no map" in found.assumed[0]


def test_the_weakest_drops_first_to_foes_who_focus():
    party = [hero("1 force", hp=30), hero("1 force", hp=4, name="Wren")]
    found = forecast(party, [brute("4 force")], tactics={"foes": "focus"})
    assert (found.first_to_drop, [one.drops_first for one in found.combatants]) == ("Wren", [0, 1, 0])


def test_the_chance_against_foes_who_focus_is_that_of_such_a_forecast():
    party, foes = [hero("4 force", hp=4), hero("1 force", hp=9, name="Wren")], [brute("4 force", hp=13)]
    found = forecast(party, foes, fights=2000)
    assert found.win_if_focused == forecast(party, foes, fights=2000, tactics={"foes": "focus"}).win
    assert found.win > found.win_if_focused + 0.1


@pytest.mark.parametrize(
    ("wins", "fights", "wanted"), [(5000, 10_000, 0.0098), (0, 10, 0.1388), (10, 10, 0.1388), (0, 10_000, 0.0002)]
)
def test_the_margin_is_half_of_wilsons_interval(wins, fights, wanted):
    assert margin(wins, fights) == pytest.approx(wanted, abs=5e-5)


@pytest.mark.parametrize(
    ("levels", "ratings", "xp", "grade"),
    [
        ([1] * 4, [1], 200, "low"),
        ([3] * 5, [2, 2, *[0.125] * 9], 1125, "moderate"),
        ([15] * 6, [17, 17, 9, 9], 46_000, "high"),
        ([1, 20], [21], 33_000, "above high"),
    ],
)
def test_difficulty_is_the_lowest_budget_that_covers_the_xp(levels, ratings, xp, grade):
    assert (difficulty(levels, ratings).xp, difficulty(levels, ratings).grade) == (xp, grade)


def test_difficulty_needs_every_level_and_rating():
    assert forecast([hero(level=5)], ["2 ogre"]).difficulty.xp == 900
    assert forecast([hero(level=5), hero()], ["ogre"]).difficulty is None
    assert forecast([hero(level=5)], [brute()]).difficulty is None


@pytest.mark.parametrize(
    ("party", "foes", "names"),
    [
        (["ogre"], ["2 ogres", "Boss=ogre"], ["Ogre 1", "Ogre 2", "Ogre 3", "Boss"]),
        (["2 fighter 1"], "1-1 ogre", ["Fighter 1 #1", "Fighter 1 #2", "Ogre"]),
        ([hero(name=None)], [brute(count=2), brute(name="Skarn 1")], ["Ally", "Skarn 2", "Skarn 3", "Skarn 1"]),
        ([hitmath.creature("guard")], [{"name": "ogre", "hp": 5}], ["Guard", "Ogre"]),
    ],
)
def test_every_combatant_has_a_name_of_its_own(party, foes, names):
    assert [one.name for one in forecast(party, foes).combatants] == names


@pytest.mark.parametrize(
    ("party", "keywords", "rounds", "hp_left"),
    [
        (hero(), {}, 3, 14),
        (hero(surprised=True), {}, 4, 11),
        (hero(), {"surprised": "party"}, 4, 11),
        (hero(), {"surprised": ["skarn"]}, 3, 17),
        (hero(), {"surprised": ["foes"], "rules": "5e-2024"}, 3, 14),
        (hero({"Poke": "1 force", "Zap": "5 force"}, order=["poke", "poke", "zap"]), {}, 4, 11),
        (hero({"Poke": "2 force", "Zap": "5 force"}), {"orders": {"Brisa": ["Poke"]}}, 6, 5),
        (hero({"Twice": "6 force, 1 use; 1 cold", "Blast": "6 force, 1 use"}), {}, 6, 5),
    ],
)
def test_surprise_orders_and_shared_uses(party, keywords, rounds, hp_left):
    found = forecast([party], [brute()], **keywords)
    assert (found.mean_rounds, found.combatants[0].hp_left) == (rounds, hp_left)


def test_the_back_row_is_safe_from_melee():
    found = forecast([hero("1 force"), hero("1 force", name="Wren")], [brute("3 force, melee")], rows={"wren": "back"})
    assert [one.hp_left for one in found.combatants] == [5, 20, 0]


@pytest.mark.parametrize(("count", "dealt"), [(1, 1), (2, 4)])
def test_an_ally_is_near_only_for_those_who_have_one(count, dealt):
    wolf = brute("1 force, on hit 3 force (if ally near)", defenses="situation ally near", count=count)
    found = forecast([hero("12 force", initiative=-50)], [wolf])
    assert found.combatants[1].dealt == dealt
    assert any("always holds" in note for note in found.assumed) == (count == 2)
    assert any("never holds" in note for note in found.assumed) == (count == 1)


def test_what_is_not_played_is_named():
    actions = {"Slam": "3 force", "Riposte": "2 force, as a reaction", "Gaze": 'unread "It has no numbers."'}
    odd = hitmath.Creature(name="Skarn", ac=10, hp=12, actions=actions, defenses='unread "Aura."', unread=("Lair.",))
    unread = forecast([hero()], [odd, odd]).unread
    assert len(unread) == 4
    for word, note in zip(("Lair", "Aura", "Gaze", "Riposte"), unread, strict=True):
        assert note.startswith("Skarn: ")
        assert word in note


@pytest.mark.parametrize(
    ("attack", "is_said"), [("+5 to hit, 1d6 fire, 2 targets", True), ("+5 to hit, 1d6 fire", False)]
)
def test_a_critical_hit_among_several_targets_is_said_to_be_approximate(attack, is_said):
    assert any("Zap: A critical hit" in note for note in forecast([hero(attack)], [brute(count=2)]).assumed) == is_said


def test_the_same_seed_gives_the_same_answer_and_stories():
    first = forecast(KNIGHTS, OGRES, fights=300, seed=None)
    second = forecast(KNIGHTS, OGRES, fights=300, seed=first.seed)
    stories = [first.tell(which) for which in ("typical", "worst", 7)]
    assert str(first) == str(second)
    assert [second.tell(which) for which in (7, "worst", "typical")] == stories[::-1]
    assert forecast(KNIGHTS, OGRES, fights=300, seed=first.seed + 1).combatants != first.combatants


def test_a_forecast_can_be_pickled():
    found = forecast(KNIGHTS, OGRES)
    assert str(pickle.loads(pickle.dumps(found))) == str(found)


def test_one_who_starts_at_0_hp_has_dropped():
    found = forecast([hero(), hero(name="Wren", hp=0, max_hp=9, states=["character", "stable"])], [brute()])
    assert (found.anyone_drops, found.combatants[1].drops) == (1, 1)


def test_a_class_and_level_names_every_one_of_them():
    found = forecast(["2 wizard 5"], [brute()], orders={"wizard 5 #2": ["magic missile"], "wizard 5": ["fire bolt"]})
    assert [list(one.did) for one in found.combatants[:2]] == [["Fire Bolt"], ["Magic Missile"]]


def test_the_told_fights_are_those_that_were_counted():
    party = [hero("+5 to hit, 1d8+3 slashing", initiative=0, count=2)]
    found = forecast(party, [brute("2x +5 to hit, 1d6+3 fire", hp=40)], fights=25)
    wins, rounds, taken = 0, 0, dict.fromkeys([one.name for one in found.combatants], 0)
    for number in range(1, 26):
        story, hp = found.tell(number), {one.name: one.max_hp for one in found.combatants}
        for name, damage, left in re.findall(r"its (Brisa \d|Skarn) for (\d+)\. \[\1 at (\d+)/", str(story)):
            hp[name] = max(hp[name] - int(damage), 0) if hp[name] else max(1 - int(damage), 0)
            taken[name] += int(damage)
            assert hp[name] == int(left)
        wins += story.lines[-1].startswith("The party wins")
        rounds += int(re.search(r"in round (\d+)", story.lines[-1])[1])
    assert (wins / 25, rounds / 25) == (found.win, found.mean_rounds)
    assert [one.taken for one in found.combatants] == pytest.approx([total / 25 for total in taken.values()])
    assert found.tell("worst").lines[-1].startswith("The party loses")
    assert found.tell("best").lines[-1].startswith("The party wins")


def test_a_fight_is_told_blow_by_blow():
    found = forecast([hero("2x 4 force", hp=9)], [brute("DC 30 con, 3 cold, on fail prone")], fights=1)
    assert found.tell().lines == [
        "In order: Brisa at 9/9 HP; Skarn at 12/12 HP.",
        "Round 1",
        "  Brisa, Zap:",
        "    Skarn takes 4. [Skarn at 8/12 HP]",
        "    Skarn takes 4. [Skarn at 4/12 HP]",
        "  Skarn, Slam: Brisa fails its con save. Brisa takes 3. Brisa is prone. [Brisa at 6/9 HP]",
        "Round 2",
        "  Brisa stands up.",
        "  Brisa, Zap: Skarn takes 4. [Skarn at 0/12 HP, dead]",
        "The party wins in round 2. Brisa at 6/9 HP.",
    ]


def test_a_range_of_counts_gives_a_table():
    seen = []
    table = hitmath.forecast_table(KNIGHTS, ["1-3 ogres"], fights=200, seed=1, progress=lambda *told: seen.append(told))
    assert [row.count for row in table.rows] == [1, 2, 3]
    assert table.rows[2].win == forecast(KNIGHTS, ["3 ogre"], fights=200).win
    assert (seen[0], seen[-1]) == ((0, 600), (600, 600))


@pytest.mark.parametrize(
    ("rest", "rounds", "hp_left"), [([], 4, 8), (["short rest"], 3, 14), (["long rest"], 2, 17)], ids=str
)
def test_a_day_carries_wounds_and_spent_uses(rest, rounds, hp_left):
    actions = {"Zap": "3 force", "Surge": "6 force, costs 1 surge", "Blast": "6 force, 1 use"}
    party = [hero(actions, defenses="pool 1 surge (short rest)")]
    day = hitmath.forecast_day(party, [[brute()], *rest, [brute()]], fights=20, seed=1)
    first, second = day.encounters
    assert (first.mean_rounds, first.combatants[0].hp_left) == (2, 17)
    assert (second.mean_rounds, second.combatants[0].hp_left) == (rounds, hp_left)
    assert (day.win, day.mean_rounds, len(day.assumed)) == (1, 2 + rounds, 3)


def test_a_day_ends_with_its_first_loss():
    day = hitmath.forecast_day([hero()], [[brute("10 force")], [brute()]], fights=20, seed=1)
    assert (day.lose, len(day.encounters)) == (1, 1)
    assert day.tell().lines[-1].startswith("The party loses")


def saved_fight():
    fight = hitmath.Fight("cave")
    actions = {"Zap": "3 force", "Blast": "9 force, 1 use"}
    fight.add({"ac": 10, "hp": 20}, name="Brisa", character=True, initiative=5, actions=actions)
    fight.add({"ac": 10, "hp": 18}, name="Skarn", initiative=15, actions={"Slam": "4 force"})
    return fight


@pytest.mark.parametrize(
    ("actions", "rounds", "hp_left"),
    [
        ([], 4, 4),
        ([{"do": "next"}], 4, 4),
        ([{"do": "next", "to": "Brisa"}], 4, 8),
        ([{"do": "hit", "attack": "Brisa: blast", "targets": ["Skarn"]}], 3, 8),
        ([{"do": "hit", "attack": "1 force, always stunned (2 rounds)", "by": "Brisa", "targets": ["Skarn"]}], 4, 12),
        ([{"do": "state", "on": ["stunned (2 rounds)"], "targets": ["Skarn"]}], 4, 12),
        ([{"do": "next"}, {"do": "state", "on": ["ongoing 3 fire"], "targets": ["Skarn"]}], 3, 12),
        ([{"do": "temp", "amount": 7, "targets": ["Brisa"]}], 4, 11),
    ],
)
def test_a_saved_fight_goes_on_as_it_stands(actions, rounds, hp_left):
    fight = saved_fight()
    for action in actions:
        fight.do(action)
    before = fight.export()
    found = fight.forecast(fights=20)
    assert (found.win, found.mean_rounds, found.combatants[0].hp_left) == (1, rounds, hp_left)
    assert fight.export() == before


def test_a_saved_fights_effects_keep_their_owners():
    fight = hitmath.Fight("cave")
    fight.add("rat", initiative=30)
    fight.add({"ac": 10, "hp": 1}, name="Wisk", initiative=1, actions={"Slam": "1 force"})
    fight.add({"ac": 10, "hp": 5}, name="Skarn", initiative=2, actions={"Slam": "4 force"})
    fight.add({"ac": 10, "hp": 20}, name="Brisa", character=True, initiative=5, actions={"Zap": "5 force"})
    fight.hit("always weak {-4 damage} (until you drop)", "Brisa", by="Wisk")
    fight.do("remove", targets=["rat"])
    found = fight.forecast(fights=20)
    assert (found.mean_rounds, [one.hp_left for one in found.combatants]) == (2, [16, 0, 0])


def warded_fight(ward, slam, odo_hp=30):
    """Odo has cast it on Brisa. Skarn strikes once, at whoever has the fewest hit points, and is then slain."""
    fight = hitmath.Fight("cave")
    fight.add({"ac": 10, "hp": 1}, name="Skarn", initiative=9, actions={"Slam": slam})
    fight.add({"ac": 10, "hp": 20}, name="Brisa", character=True, initiative=5, actions={"Zap": "5 force"})
    fight.add({"ac": 10, "hp": odo_hp}, name="Odo", character=True, initiative=2, actions={"Zap": "5 force"})
    fight.hit(ward, "Brisa", by="Odo")
    return fight


@pytest.mark.parametrize(
    "slam",
    ["9 fire", "2x 6 fire", "8 fire, 2 targets", "1 fire, always ongoing 6 fire"],
)
def test_a_bond_passes_damage_on_as_at_the_table(slam):
    fight = warded_fight("warding bond", slam)
    found = fight.forecast(fights=20, tactics={"foes": "focus"})
    fight.do("hit", attack=slam, by="Skarn", targets=["Brisa", "Odo"] if "targets" in slam else ["Brisa"])
    after = fight.do("next", to="Brisa")
    assert [one.hp_left for one in found.combatants[:2]] == [after["Brisa"].hp, after["Odo"].hp]
    assert after["Odo"].hp < 30
    assert not any("passes on" in note for note in found.assumed)


def test_a_bond_passes_on_what_was_rolled():
    found = warded_fight("warding bond", "2d10 fire").forecast(fights=500, seed=1, tactics={"foes": "focus"})
    assert found.combatants[0].taken == found.combatants[1].taken == pytest.approx(5.25, abs=0.4)
    assert "from warding bond" in str(found.tell("worst"))


def test_an_area_lands_on_all_before_a_fallen_casters_spell_ends():
    fight = warded_fight("always ward {immunity (fire)} (concentration), ally", "19 fire, 2 targets", odo_hp=1)
    found = fight.forecast(fights=20, tactics={"foes": "focus"})
    assert [one.hp_left for one in found.combatants[:2]] == [20, 0]


def test_a_pool_of_hit_points_goes_to_the_weakest_first():
    foes = [brute(hp=hp, name=name) for name, hp in (("Skarn", 9), ("Wisk", 2), ("Nib", 3))]
    found = forecast(foes, [hero("always dead, if 1d2+9 hp in all, 3 targets", hp=1)])
    assert [one.dies for one in found.combatants[:3]] == [0, 1, 1]


def test_a_saved_fights_sides_can_be_named():
    found = saved_fight().forecast("skarn", fights=20)
    assert ([one.side for one in found.combatants], found.combatants[0].name, found.lose) == (
        ["party", "foes"],
        "Skarn",
        1,
    )


def test_an_open_prompt_is_refused_by_name():
    fight = saved_fight()
    fight.add("zombie")
    fight.hit("22 slashing", "zombie")
    with pytest.raises(HitmathError, match="Zombie"):
        fight.forecast()


@pytest.mark.parametrize(
    ("fields", "error", "words"),
    [
        ({"party": []}, HitmathError, "nobody among the party"),
        ({"foes": []}, HitmathError, "nobody among the foes"),
        ({"foes": ["ogr"]}, HitmathError, "Did you mean"),
        ({"foes": [{"name": "ogr", "hp": 9}]}, HitmathError, "Did you mean"),
        ({"foes": [brute(ac=None)]}, HitmathError, "Skarn has no AC"),
        ({"foes": [brute(hp=None)]}, HitmathError, "Skarn has no hit points"),
        ({"foes": [brute({})]}, HitmathError, "Skarn has no action"),
        ({"foes": [brute("3 force, as a reaction")]}, HitmathError, "Skarn has no action"),
        ({"foes": [brute("3 forse")]}, HitmathError, "Skarn, Slam"),
        ({"foes": [brute(states=["pron"])]}, HitmathError, "Skarn: Unknown state"),
        ({"foes": [brute(order=["bite"])]}, HitmathError, "Skarn: "),
        ({"party": [hero(hp=0, max_hp=9)]}, HitmathError, "nobody among the party who can fight"),
        ({"foes": [brute(count=0)]}, HitmathError, "count"),
        ({"foes": ["0 ogre"]}, HitmathError, "count"),
        ({"foes": ["8-1 ogre"]}, HitmathError, "range goes up"),
        ({"foes": ["1-2 ogre", "1-2 orc"]}, HitmathError, "Ogre and Orc"),
        ({"foes": ["1-2 ogre"], "tell": "worst"}, HitmathError, "single count"),
        ({"tell": 10_001}, HitmathError, "1 to 10,000"),
        ({"surprised": ["nobody"]}, HitmathError, "Nobody in this forecast"),
        ({"then": ["short rest"]}, HitmathError, "between two encounters"),
        ({"then": ["short rest", "long rest", ["orc"]]}, HitmathError, "between two encounters"),
        ({"fight": True, "party": [], "foes": []}, HitmathError, "no current fight"),
        ({"fights": 0}, HitmathError, "fights"),
        ({"fights": limits.FORECAST_FIGHTS + 1}, HitmathError, "1,000,000"),
        ({"foes": ["200 zombie"]}, LimitError, "200"),
        ({"foes": [brute(count=10**6)]}, LimitError, "200"),
        ({"foes": ["1-51 rat"]}, LimitError, "50 rows"),
        ({"foes": ["99 zombie"], "fights": 10**6}, LimitError, "500,000 fights"),
        ({"then": [["orc"]] * 20}, LimitError, "20 encounters"),
    ],
)
def test_bad_input_is_named(fields, error, words):
    with pytest.raises(error, match=words):
        requests.answer({"op": "forecast", "party": [hero()], "foes": [brute()]} | fields)


@pytest.mark.parametrize(
    ("words", "fields"),
    [
        (["--vs", "2 ogre", "--vs", "ghoul", "--tell"], {"foes": OGRES, "tell": "typical"}),
        (["--vs", "2", "giant toad"], {"foes": ["2 giant toad"]}),
        (["--vs", "1-2 ogre", "--foes-tactics", "focus"], {"foes": ["1-2 ogre"], "tactics": {"foes": "focus"}}),
        (
            ["--vs", "ogre", "--rest", "short", "--vs", "orc", "--rest", "none", "--vs", json.dumps(brute())],
            {"foes": ["ogre"], "then": ["short rest", ["orc"], [brute()]]},
        ),
        (
            ["--vs", "ogre", "--surprised", "party", "--back", "priest", "--order", "ogre: javelin, greatclub"],
            {
                "foes": ["ogre"],
                "surprised": ["party"],
                "rows": {"priest": "back"},
                "orders": {"ogre": ["jav", "great"]},
            },
        ),
    ],
)
def test_the_command_is_the_request(words, fields, capsys, tmp_path):
    command = ["forecast", *KNIGHTS, *words, "--fights", "40", "--seed", "3"]
    wanted = requests.answer({"op": "forecast", "party": KNIGHTS, "fights": 40, "seed": 3} | fields)
    assert main([*command, "--json", "--plot", str(tmp_path / "chart.svg")]) == 0
    assert json.loads(capsys.readouterr().out) == json.loads(msgspec.json.encode(wanted))
    assert "party" in (tmp_path / "chart.svg").read_text("utf-8")
    assert main(command) == 0
    assert "There is no map" in capsys.readouterr().out


@pytest.mark.parametrize(("foe", "is_said"), [("troll", True), ("ogre", False)])
def test_a_foe_that_is_beaten_but_not_dead_is_explained(foe, is_said):
    found = forecast([hero("99 fire")], [foe])
    assert (found.win, found.combatants[1].dies) == (1, 0 if is_said else 1)
    assert ("not yet dead at the last blow" in str(found)) == is_said


def test_the_fight_command_is_the_request(capsys):
    saved_fight()
    assert main(["fight", "forecast", "--json", "--seed", "1", "--fights", "9"]) == 0
    wanted = requests.answer({"op": "forecast", "fight": "cave", "seed": 1, "fights": 9})
    assert json.loads(capsys.readouterr().out) == json.loads(msgspec.json.encode(wanted))


def test_a_saved_party_is_a_side():
    assert main(["party", "new", "tuesday", "Mira=wizard 3", "2 guard"]) == 0
    assert [one.name for one in forecast("tuesday", "orc").combatants] == ["Mira", "Guard 1", "Guard 2", "Orc"]
