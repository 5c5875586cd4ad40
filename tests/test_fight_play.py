"""`hitmath fight play`, line by line."""

import io
import json
import shlex

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

import hitmath
from hitmath.cli import main
from hitmath.cli.fight_keys import Completions, line_reader

TABLE = """\
add Bram --character --hp 50 --ac 15 --action "Axe: +7 to hit, 1d12+4 slashing, melee" \
--action "Flurry: 2x +7 to hit, 1d6+4 bludgeoning, melee" --action "Brand: +7 to hit, 1d8 slashing + 2d6 fire, melee" \
--action "Second Wind: heal 1d10+5, self"
add mage --as Mira --character --hp 30 --max-hp 40
add 2 zombie, fire elemental, adult white dragon
init bram=20 mira=15 dragon=10 zombie=5 fire=1

"""
DRAGON = "Adult White Dragon"


@pytest.fixture
def play(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HITMATH_HOME", str(tmp_path))

    def run(lines):
        monkeypatch.setattr("sys.stdin", io.StringIO(lines + "\n"))
        assert main(["fight", "play"]) == 0
        return "".join(capsys.readouterr()).partition("q quits.\n")[2]

    run(TABLE.removesuffix("\n"))
    return run


def now():
    return hitmath.Fight().do("show")


def hps():
    return {one.name: one.hp for one in now().combatants}


@pytest.mark.parametrize(
    ("lines", "lost"),
    [
        ("axe dr 18 12", {DRAGON: 12}),
        ("axe dr 17 12", {}),
        ("axe dr 18\n9", {DRAGON: 9}),
        ("axe dr crit 25", {DRAGON: 25}),
        ("axe dr nat 20 25", {DRAGON: 25}),
        ("30 cold mira\n\nnat 20", {"Mira": 29}),
        ("axe dr crit\n25", {DRAGON: 25}),
        ("axe zombie 2 8 7", {"Zombie 2": 7}),
        ("axe z1 8 7", {"Zombie 1": 7}),
        ("3 force fire elemental", {"Fire Elemental": 3}),
        ("brand dr 19 5 slashing 7 fire", {DRAGON: 12}),
        ("flurry #1 dr 19 6", {DRAGON: 6}),
        ("flurry z1 z2 hit 5 9", {"Zombie 1": 5, "Zombie 2": 9}),
        ("\nmagic z1 2; 3; 4", {"Zombie 1": 9}),
        ("8 cold z1", {"Zombie 1": 8}),
        ("\nfireball z1=14 z2=13 20", {"Zombie 1": 10, "Zombie 2": 20}),
        ("\nfireball, level 4 dr=n 54", {DRAGON: 54}),
        ("\nfireball zombie=y 20 fire", {"Zombie 1": 10, "Zombie 2": 10}),
        ("\nfire b z1 12 9", {"Zombie 1": 9}),
        ("next dr\nbreath party=19 30", {"Bram": 15, "Mira": 15}),
        ("next dr\nmulti m b --hit --rolls 1,1,1,1,1,1,1", {"Mira": 9, "Bram": 16}),
        ("z1: slam b hit 4\nsecond 6", {}),
        ("axe dr 18 12\nu", {}),
        ("axe, against undead dr 18", {}),
        ("hitmath fight heal 3 mira", {"Mira": -3}),
        ("q\naxe dr 18 12", {}),
    ],
)
def test_a_line_does_what_the_table_said(play, lines, lost):
    before = hps()
    play(lines)
    after = hps()
    assert {name: before[name] - hp for name, hp in after.items() if hp != before[name]} == lost


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("axe", "Name at least one combatant."),
        ("axe ogre 19", 'Nobody in this fight is named "ogre"'),
        ("axx dr", '"Axe"'),
        ("bite bram", 'write "adult-white-dragon:" first'),
        ("axe dr 19 17", "The range is 5 to 16."),
        ("axe dr 19 5 6", "too many numbers"),
        ("axe dr=14", "has no save"),
        ("wing bram=maybe", "bram=y if it was made"),
        ("flurry dr 19 6", "one at a time: Flurry #1 dr 19 6"),
        ("8 fire z1", 'Write hit "8" fire z1 or hit "8 fire" z1.'),
        ('axe "dr', "not closed"),
        ("14", "No prompt is open."),
        ("heal --nonsense", "usage:"),
        ("axe " + "dr " * 100, "at most 100 words"),
    ],
)
def test_a_line_that_is_unclear_changes_nothing_and_play_goes_on(play, line, message):
    revision = now().revision
    printed = play(f"{line}\nlog 1")
    assert message in printed and "Round 1: Bram's turn." in printed
    assert now().revision == revision


def test_a_word_that_is_no_command_leads_to_the_help(play):
    assert "Type ? for the commands." in play("status")


def test_the_last_blow_says_once_how_to_go_on(play):
    assert "Every foe is dead" not in play("200 radiant zombie dr")
    assert play("200 radiant fire-e\n\n").count("Every foe is dead") == 1


def test_damage_is_asked_for_only_after_a_hit(play):
    assert "Damage" not in play("axe dr 17")
    assert "A hit, for 1d12+4 slashing. Damage" in play("axe dr 18\n")
    assert 200 - 16 <= hps()[DRAGON] <= 200 - 5
    assert now().turn == "Bram"


@pytest.mark.parametrize(("line", "left"), [("tail b", 2), ("dr: tail b", 2), ("wing b", 1), ('hit "dr: tail" b', 3)])
def test_on_anothers_turn_a_legendary_action_is_meant(play, line, left):
    play(line)
    assert now()[DRAGON].pools[0].left == left


def test_a_turn_starts_with_what_can_still_be_done(play):
    assert "Cold Breath (DC 19 con half)" in play("next dr")
    play("breath bram=y 12")
    assert "Cold Breath (" not in play("show")
    assert "legendary: Tail Attack, Wing Attack (DC 19 dex)" in play("")


@pytest.mark.parametrize(("answer", "kept"), [("10", True), ("9", False), ("m 9", False), ("y", True), ("n", False)])
def test_a_prompt_takes_a_short_answer(play, answer, kept):
    assert "[its total, or r to roll]" in play("state concentrating mira\n5 cold mira")
    play(answer)
    assert ("concentrating" in now()["Mira"].states, now().prompts) == (kept, [])


def test_beside_a_roll_yes_takes_the_offer_and_a_number_makes_the_roll(play):
    play('set bram --defenses "uncanny dodge"\nstate concentrating bram\nz1: slam b hit 6\ny\n9')
    assert (hps()["Bram"], now()["Bram"].states, now().prompts) == (47, ["character"], [])


@pytest.mark.parametrize(
    ("words", "failures", "asked"),
    [
        ("mira 9", 1, ["save-ends"]),
        ("9", 1, ["save-ends"]),
        ("mira yes", 0, ["save-ends"]),
        ("mira --d20 1", 2, ["save-ends"]),
    ],
)
def test_a_prompt_that_cannot_wait_wins_over_a_save_that_can(play, words, failures, asked):
    play('state "poisoned (DC 30 con ends)" mira\n30 cold mira\n')
    assert main(["fight", "answer", *words.split()]) == 0
    assert (now()["Mira"].death_failures, [prompt.kind for prompt in now().prompts]) == (failures, asked)


@pytest.mark.parametrize(("words", "code", "hp"), [("zombie 1 27", 0, 1), ("z1 26", 0, 0), ("zombie 27", 2, 0)])
def test_a_number_after_a_group_is_no_total(play, words, code, hp):
    play("22 cold z1")
    assert (main(["fight", "answer", *words.split()]), hps()["Zombie 1"]) == (code, hp)


@pytest.mark.parametrize(
    ("name", "meant"), [("party", ["Bram", "Mira"]), ("foes", ["Zombie 1", "Zombie 2", "Fire Elemental", DRAGON])]
)
def test_a_side_is_a_name(play, name, meant):
    assert [one.name for one in hitmath.Fight().hit("1 force", name).result.hits] == meant


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("fl", ["flurry"]),
        ("second w", ["second wind"]),
        ("un", ["undo"]),
        ("axe zo", ["zombie-1", "zombie-2"]),
        ("mira: fireb", ["fireball"]),
        ("state pron", ["prone"]),
    ],
)
def test_completions(play, typed, offered):
    assert [one.text for one in Completions(["undo"], now).get_completions(Document(typed), None)] == offered


def test_the_prompt_reads_keys():
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text("axe z2\x7f1\r")
        assert line_reader([], now)("> ") == "axe z1"


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("fighter 2 wizard 1 --vs 2 dire wolf ogre", ["Dire Wolf 1", "Dire Wolf 2", "Ogre"]),
        ("knight --vs ogre zombie", ["Ogre Zombie"]),
        ("knight --vs ogre, zombie", ["Ogre", "Zombie"]),
        ('knight --vs "2 ogre" zombie', ["Ogre 1", "Ogre 2", "Zombie"]),
    ],
)
def test_a_forecasts_names_need_no_quotes(capsys, words, names):
    assert main(["forecast", *shlex.split(words), "--fights", "2", "--json"]) == 0
    assert [one["name"] for one in json.loads(capsys.readouterr().out)["combatants"] if one["side"] == "foes"] == names


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fight add ghoul troll", "between kinds: ghoul, troll"),
        ("forecast knight --vs druid 2 wolf", '"druid, 2 wolf"'),
    ],
)
def test_words_that_could_be_other_kinds_get_the_spelling(play, capsys, words, message):
    assert main(words.split()) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("attack", "outcome"),
    [("mage: fire bolt, rolled 11 to hit", "hit"), ("troll: bite, rolled 10 to hit", "miss")],
)
def test_the_tables_total_replaces_a_named_actions_roll(attack, outcome):
    assert hitmath.hit(attack, "ogre").outcome == outcome


@pytest.mark.parametrize("attack", ["troll: multiattack", "mage: fireball"])
def test_a_total_to_hit_needs_exactly_one_roll(attack):
    with pytest.raises(hitmath.HitmathError, match="one attack roll"):
        hitmath.hit(f"{attack}, rolled 11 to hit", "ogre")


def test_yes_takes_an_offer_before_a_save_that_can_wait(play):
    play('set bram --defenses "uncanny dodge"\nstate "poisoned (DC 30 con ends)" bram\nz1: slam b hit 6')
    assert (main(["fight", "answer", "bram", "yes"]), hps()["Bram"]) == (0, 47)


def test_a_default_reach_names_its_attack_and_what_it_changes():
    assert hitmath.odds("+7 to hit, 1d8 slashing; +7 to hit, 1d8 fire", {"ac": 15, "states": ["prone"]}).assumed == [
        'Taken as a melee attack; "ranged" would change what prone does to the slashing attack.',
        'Taken as a ranged attack; "melee" would change what prone does to the fire attack.',
    ]


def test_a_forecast_counts_the_notes_that_it_leaves_out(capsys):
    command = ["forecast", "cleric", "9", "wizard", "9", "rogue", "9", "--vs", "lich", "--fights", "20", "--seed", "1"]
    short, whole = ((main([*command, *flag]), capsys.readouterr().out)[1].splitlines() for flag in ([], ["--notes"]))
    counts = [int(line.split(": ")[1].split()[0]) for line in short if "--notes" in line]
    assert counts and len(short) - len(counts) + sum(counts) == len(whole)
    assert [line for line in whole if line.startswith("Not read: Lich") and line not in short] == []


@pytest.mark.parametrize("spell", ["haste bram", "slow, DC 15 dragon"])
def test_a_character_pays_for_a_spell_off_its_list(play, spell):
    play(f"add wizard 5 --as Wyn\nnext wyn\n{spell}")
    (wizard,) = [one for one in now().combatants if one.name == "Wyn"]
    assert {pool.name: pool.left for pool in wizard.pools}["slot 3"] == 1


def test_the_menu_counts_only_attack_rolls(play):
    assert "Flurry of Blows (4 attacks;" in play("add monk 5 --as Mo\nnext mo")


def test_init_also_works_outside_the_prompt(play):
    assert main(["fight", "init", "bram=3"]) == 0
    assert [one.initiative for one in now().combatants if one.name == "Bram"] == [3]


def test_a_total_reaches_the_one_attack_roll_of_a_longer_action(play):
    play("add cleric 5 --as Cy\nnext cy")
    before = hps()[DRAGON]
    play("spiritual weapon dr 25 9")
    assert before - hps()[DRAGON] == 9


@pytest.mark.parametrize(("hero", "action"), [("ranger 5", "marked attack"), ("barbarian 5", "raging attack")])
def test_the_advice_for_several_attacks_can_be_followed(play, hero, action):
    advice = play(f"add {hero} --as Ren\nnext ren\n{action} dr 25 12").partition("one at a time: ")[2]
    before = hps()[DRAGON]
    play(advice.partition("\n")[0].replace(", then ", "\n"))
    assert before - hps()[DRAGON] == 12


def test_the_number_after_sleep_is_its_pool(play):
    play("add 3 goblin\nadd wizard 1 --as Wyn\nnext wyn\nsleep g1 g2 g3 20")
    assert sum("unconscious" in one.states for one in now().combatants) == 2


def test_a_number_that_nothing_rolls_is_refused(play):
    assert "says nothing" in play("add wizard 5 --as Wyn\nnext wyn\nhold person bram 4")


def test_one_total_for_several_darts_is_refused(play):
    assert "a total for each" in play("\nmagic z1 12")
