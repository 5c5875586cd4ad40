"""The command as a whole process. test_docs.py runs many more commands."""

import json
import subprocess
import sys

import pytest

from hitmath.cli import COMMANDS, main


def hitmath(*words, stdin=""):
    command = [sys.executable, "-m", "hitmath", *words]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False)


def test_one_hit_loads_nothing_heavy():
    script = (
        "import sys; from hitmath.cli import main; main(['hit', '2d6 fire', '--vs', 'troll']);"
        "print(*{'numpy', 'rich', 'yaml', 'sqlite3', 'matplotlib', 'starlette'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").endswith("turn.\n\n")


def test_batch_answers_in_order_and_goes_on():
    hit = json.dumps({"op": "hit", "attack": "8 fire", "target": "resistance 5 (fire)"})
    lines = [hit, "{", "", '{"op": "hti"}', "x" * 3_000_000, '{"op": "odds", "attack": "1d2 fire"}']
    first, broken, misspelt, huge, last = map(json.loads, hitmath("batch", stdin="\n".join(lines)).stdout.splitlines())
    assert (first["total"], last["pmf"]) == (3, {"1": 0.5, "2": 0.5})
    assert "JSON" in broken["error"]["message"]
    assert "Unknown op" in misspelt["error"]["message"]
    assert "limit" in huge["error"]["message"]


def test_batch_answers_before_its_input_ends():
    with subprocess.Popen(
        [sys.executable, "-m", "hitmath", "batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as batch:
        batch.stdin.write(b'{"op": "hit", "attack": "8 fire"}\n')
        batch.stdin.flush()
        assert json.loads(batch.stdout.readline())["total"] == 8


def test_a_target_from_standard_input():
    block = "Cinder Imp\nTiny fiend, neutral\nArmor Class 13\nHit Points 10 (3d4 + 3)\nDamage Resistances fire\n"
    assert json.loads(hitmath("hit", "8 fire", "--vs", "-", "--json", stdin=block).stdout)["hp"] == 6
    assert json.loads(hitmath("hit", "8 fire", "--vs", "-", "--json", stdin="immunity (fire)\n").stdout)["total"] == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["hit", "8 fier"], "Did you mean fire?\n  8 fier\n    ^^^^"),
        (["hit", "8 fire", "--vs", "missing.md"], "No such file"),
        (["hit", "8 fire", "--vs", "troll", "--vs", "ogre"], "one --vs"),
        (["hit", "8 fire", "--rules", "missing.toml"], "No such file"),
        (["hit", "8 fire", "--save", "dex"], "dex=2"),
        (["odds", "8 fire", "--plot", "no/such/folder.png"], "Cannot write"),
        (["compare"], "Give the builds"),
        (["compare", "a=8 fire", "a=9 fire"], "Two builds"),
        (["compare", "8", "--vs", "skeleton"], "8 against Skeleton"),
        (["hitt"], "Did you mean hit?"),
    ],
)
def test_bad_input_exits_with_2(words, message, capsys):
    assert main(words) == 2
    printed = capsys.readouterr()
    assert (printed.out, message in printed.err) == ("", True)


def test_flags_change_a_creature_and_keep_the_rest(capsys):
    main(["hit", "DC 12 dex, 8 fire", "--vs", "troll", "--hp", "5", "--temp-hp", "1", "--seed", "1", "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert (answer["checks"][0]["bonus"], answer["saved"], answer["hp"], answer["assumed"]) == (1, False, 0, [])


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert "hitmath" in capsys.readouterr().out.partition("options:")[2]
