"""Printing and parsing, and what the parsers refuse."""

import random
import re

import pytest
import strategies as s
from hypothesis import given

import hitmath
from hitmath import Attack, HitmathError, NotationError, Turn
from hitmath.model.defense import write_defenses
from hitmath.text.notation.defenses import parse_defenses

TURNS = [
    "2x +7+1d4 to hit, 2d6ro<=2+4 slashing + 1d6 magic fire with burning, silver, advantage, once 3d6",
    "DC 15 dex half, 8d6 fire - 1d4 fire, level 3, caster level 5, on fail prone, 2 uses; 2d10 fire, otherwise",
    "+5 to hit, 1d4+2 piercing, always DC 11 con half 2d6 poison or poisoned, always grappled, crit 19 x3",
    "-1 to hit, {2d6,2d6+1}kh1*2 bludgeoning and piercing + (3+1d4!) cold iron slashing, launcher +3 weapon good",
    "+7 to hit, 4d6dl1+d%+1d6rr2rr3min2max5+3d6k=3, on hit 2d8 radiant (2 uses), once best of 2, -5/+10, lucky",
    '8 fire, ignore resistance fire and cold, immunity as resistance, advantage if prone, assumed "A; b, c."',
    "+4 to hit, 2d4+2 slashing, DC 10 con or paralyzed (save ends) and drain necrotic, boost 1d8 (4 uses), 3 targets",
    "DC 15 dex half, 8d6 fire, on fail ongoing d6 fire + 2 cold (DC 9 con ends, 1 minute), recharge 5, save advantage",
    'always "hex #2" {marked 1d6 necrotic; frightened} (concentration, 1 hour), always exhaustion 2; 1 cold with drain',
    "1 fire with prone (until its next turn ends), always slow {-2 ac; -2 to saves (dex)} (until your next turn)",
]
DEFENSES = [
    "supernatural resistance 10 (weapons/silver and good or adamantine) and 3 (cold, fire and electricity)",
    'immunity (poison, poisoned, "mind control"); vulnerability (piercing from good magic weapons) [a Curse]',
    "regeneration 10 (acid, silver and good) from 0 unless sunlight or running water; relentless 7; evasion",
    "resistance (cold) while in dim light; when subjected to (slashing): Split; reaction when damaged: Rebuke",
    'miss chance 20%; halve (all/force); subtract 3 (weapons/-); unread "It says; (this"; destroyed at 0',
    "+2 ac (ranged) unless prone; -1d4 to hit; +1d4 to saves (str and dex) [ring]; +2 damage (melee weapon); misses 20",
    "reaction shield {+5 ac} (until your next turn) (3 uses); retaliate DC 9 dex half d10 fire; on hit d6 cold (melee)",
    "attacked with disadvantage (ranged); hits are critical (melee); fails saves (wis); ongoing 2 acid if raining",
]


@pytest.mark.parametrize("text", TURNS)
def test_a_turn_prints_as_text_that_parses_back(text):
    assert Turn.parse(str(Turn.parse(text))) == Turn.parse(text)


@given(s.joined("; ", s.tiny_attacks, least=1))
def test_any_turn_parses_back(text):
    assert Turn.parse(str(Turn.parse(text))) == Turn.parse(text)


@given(s.joined("; ", s.defenses | s.one_of(DEFENSES)))
def test_any_defenses_parse_back(text):
    assert parse_defenses(write_defenses(parse_defenses(text))) == parse_defenses(text)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("2D6 + 4 Slashing Damage", "2d6+4 slashing"),
        ("d8–1 [Magical Electricity]", "1d8-1 magic lightning"),
        ("1d8+-1 fire", "1d8-1 fire"),
        ("1d8 slashing + 3", "1d8+3 slashing"),
        ("1d8+3 slashing, 1d6 fire", "1d8+3 slashing + 1d6 fire"),
        ("4d6dl force", "4d6kh3 force"),
        ("2d6mi3 fire", "2d6min3 fire"),
        ("DC 15 Dexterity save for half 8d6 fire", "DC 15 dex half, 8d6 fire"),
        ("silvered, 8 piercing, crit 19-20/x3", "8 piercing, silver, crit 19 x3"),
        ("8 piercing, crit 19x3", "8 piercing, crit 19 x3"),
        ("8 fire, recharge 5-6", "8 fire, recharge 5"),
        ("8 fire, always Prone (1 round)", "8 fire, always prone (until your next turn)"),
        ("8 fire, always prone (1 minute, concentration)", "8 fire, always prone (concentration, 10 rounds)"),
        ("8 fire, cantrip", "8 fire, spell, level 0"),
    ],
)
def test_other_spellings(text, plain):
    assert str(Attack.parse(text)) == plain


@pytest.mark.parametrize(
    ("text", "roll20", "foundry", "avrae"),
    [
        ("2d6r<2", "2d6rr<=2", "2d6ro<=1", None),
        ("2d6ro<2", "2d6ro<=2", "2d6ro<=1", "2d6ro<=1"),
        ("2d6ro>5", "2d6ro>=5", "2d6ro>=6", "2d6ro>=6"),
        ("2d6r1r2", "2d6rr<=2", "2d6ro<=1thenro2", None),
        ("4d6k3", "4d6kh3", "4d6kh3", "4d6k=3"),
    ],
)
def test_dialects(text, roll20, foundry, avrae):
    for dialect, plain in ((None, None), ("roll20", roll20), ("Foundry", foundry), ("avrae", avrae)):
        if plain:
            assert str(Attack.parse(text, dialect)) == plain
        else:
            with pytest.raises(NotationError):
                Attack.parse(text, dialect)


@pytest.mark.parametrize(
    ("text", "place", "advice"),
    [
        ("8 fier", "fier", "Did you mean fire?"),
        ("8 fire, advantge", "advantge", "Did you mean advantage?"),
        ("8 slashing magic", "magic", "Put a comma"),
        ("8 slashing with silver", "silver", "clause of its own"),
        ("8 slashing with advantage", "advantage", "clause of its own"),
        ("8 slashing with injury poison silvered", "injury poison silvered", "after a comma"),
        ("8 fire, always poisoned ignore resistance", "poisoned ignore resistance", "after a comma"),
        ("1d8 slashing + 2d6 fire + 3", "+ 3", "Which type is the 3?"),
        ("1d8[slashing]+3+2d6[fire]", "+3+2d6[fire]", "Which type is the 3?"),
        ("1d8 slashing and 1d6 fire", "and", "Join parts with +"),
        ("1d8 slashing, 19-20", "19-20", '"crit 19"'),
        ("+7, 2d6 slashing", "+7", '"+7 to hit"'),
        ("+7 to hit", "+7 to hit", "deals nothing"),
        ("+7 to hit, +5 to hit, 8 fire", "+5 to hit", "Keep one"),
        ("+9/+5 to hit, +9/+4 to hit, 8 fire", "+9/+4 to hit", "Keep one"),
        ("DC 15 dx, 8 fire", "dx", "Did you mean dex?"),
        ("(2d6 fire)", "fire", "after the closing parenthesis"),
        ("4d6kh3ro1 fire", "4d6kh3ro1", "order"),
        ("4d6kh5 fire", "4d6kh5", "at most all"),
        ("4d6!kh3 fire", "4d6!kh3", "braces"),
        ("1d1! fire", "1d1!", "never stops"),
        ("8 fire, spell, nonmagical", "8 fire, spell, nonmagical", "cannot be both"),
        ("8 fire, on fail prone", "8 fire, on fail prone", "needs a save"),
        ("1.5 fire", ".", "Expected"),
        ("1d6+d-eight fire", "d-eight", "dice or a number"),
        ("8 fire (3 rounds)", "(", "follows an effect"),
        ("8 fire, always prone 3 rounds", "prone", "in parentheses"),
        ("8 fire, always prone save ends", "prone save ends", "in parentheses"),
        ("8 fire, always prone (0 rounds)", "0", "from 1"),
        ("8 fire, always prone (for ever)", "for", "a duration"),
        ("8 fire, always prone (2 rounds, 1 minute)", "1 minute", "already has a limit"),
        ("8 fire, always prone (2 uses)", "(", "For the whole line"),
        ("8 fire, always prone (save ends)", None, "needs one save"),
        ("DC 9 con or ill (save ends), DC 8 wis or ill (save ends)", None, "Two saves"),
        ("8 fire, always ongoing fire", "ongoing fire", "needs its amount"),
        ("8 fire, always drain necrotc", "drain necrotc", "Did you mean necrotic?"),
        ("8 fire, always drain (2 rounds)", "drain (2 rounds)", "long rest"),
        ("8 fire, always exhaustion 7", "7", "from 1 to 6"),
        ('8 fire, always "exhaustion 7"', '"exhaustion 7"', "from 1 to 6"),
        ("8 fire, always hex {resistance (frie)}", "frie", "Did you mean fire?"),
        ("8 fire, advantage if prone (2 rounds)", "advantage if prone (2 rounds)", "only a name"),
        ("8 fire, recharge 7", "7", "from 1 to 6"),
        ("8 fire, 0 targets", "0", "from 1"),
        ("8 fire, boost 1d8", None, "needs an attack roll"),
        ("8 fire, save advantage", None, "needs a save"),
        ("DC 15 dex, 8 fire, advantage", None, '"save advantage"'),
    ],
)
def test_a_bad_attack_is_pointed_at(text, place, advice):
    with pytest.raises(NotationError) as refusal:
        Attack.parse(text)
    assert text[refusal.value.start : refusal.value.end] == (place or text)
    assert advice in refusal.value.message


@pytest.mark.parametrize(
    ("text", "place", "advice"),
    [
        ("evasion; resistance 5 (frie)", "frie", "Did you mean fire?"),
        ("evasion\nregeneraton 10", "regeneraton", "Did you mean regeneration?"),
        ("resistance 5 (silver)", "silver", "after a slash"),
        ("resistance 5 (weapons/silver, good)", ",", "if one is enough"),
        ("resistance (fire) evasion", "evasion", "semicolon"),
        ("evasion; prone", "prone", "a state, not a defense"),
        ("subtract (fire)", "(", "amount"),
        ("+1d4 ac", "+1d4 ac", "one number"),
        ("+2 fire", "fire", "on hit 1d6 fire"),
        ("+2 ac (melee ranged)", "ranged", "none is both"),
        ("marked 1d6 necrotic", None, "goes in an effect"),
        ("reaction shield", "shield", "says what it does"),
        ("reaction luck {+5 to saves}", None, "raise AC or meet damage"),
    ],
)
def test_a_bad_defense_is_pointed_at(text, place, advice):
    with pytest.raises(NotationError) as refusal:
        parse_defenses(text)
    assert text[refusal.value.start : refusal.value.end] == (place or text)
    assert advice in refusal.value.message


def test_an_error_shows_the_place():
    with pytest.raises(ValueError, match=re.escape("fire?\n  2d6 fier\n      ^^^^")):
        Attack.parse("2d6 fier")


def mangled(texts, count, seed):
    rng = random.Random(seed)
    pieces = [*re.findall(r"\w+|\S", " ".join(texts)), "\ud800", "\x1b[2J", "²", "٣", "İ", "\n", "9" * 30, "0"]
    for _ in range(count):
        tokens = re.findall(r"\w+|\s|\S", rng.choice(texts))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(tokens) + 1)
            tokens[at : at + rng.choice((0, 1, 1, 2, 8, 30))] = rng.choices(pieces, k=rng.randint(0, 2))
        yield "".join(tokens)


@pytest.mark.parametrize("opening", ["", "2x +7 to hit, ", "DC 12 dex half, "])
@pytest.mark.parametrize(
    "damage",
    ["1d8 [fire]", "2d6+4 [slashing] + 1d6 [fire]", "20d12+0 [cold] + 1d4+9999 [cold]; 1d4 [acid]", "1d6 [fire] + 2"],
)
def test_usual_damage_reads_as_it_does_with_its_types_in_brackets(opening, damage):
    assert Turn.parse(opening + re.sub(r"[][]", "", damage)) == Turn.parse(opening + damage)


def test_mangled_attacks_are_read_or_refused(count=3_000, seed=1):
    read = 0
    for text in mangled(TURNS, count, seed):
        try:
            turn = Turn.parse(text)
            assert Turn.parse(str(turn)) == turn, text
            hit = hitmath.hit(turn.attacks[-1], {"ac": 12, "defenses": DEFENSES[0]}, seed=1)
            read += hit.explain().replace("\n", "").isprintable()
        except HitmathError as error:
            assert str(error).replace("\n", "").isprintable(), text
    assert read > count / 100


def test_mangled_defenses_are_read_or_refused(count=3_000, seed=1):
    read = 0
    for text in mangled(DEFENSES, count, seed):
        try:
            defenses = parse_defenses(text)
            assert parse_defenses(write_defenses(defenses)) == defenses, text
            read += hitmath.hit("8 slashing + 8 cold", {"defenses": text, "hp": 9}).line().isprintable()
        except HitmathError as error:
            assert str(error).replace("\n", "").isprintable(), text
    assert read > count / 100
