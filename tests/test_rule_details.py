"""The corners of the rules, where a small slip would give a wrong number or a wrong reason."""

import pytest

import hitmath

CRIT, FAILED, SAVED = {"outcome": "crit"}, {"saved": False}, {"saved": True}
OLD, PF = {"rules": "3.5"}, {"rules": "pf1"}


@pytest.mark.parametrize(
    ("attack", "defenses", "table", "total"),
    [
        ("1d6 fire, once best of 2", "", {"rolls": [2, 5]}, 5),
        ("1d4 fire + 1d6 slashing, once best of 3, once 1d8", "", {"rolls": [1, 2, 6, 3, 7]}, 14),
        ("DC 9 dex, 1d6 fire, once best of 2", "", CRIT | FAILED | {"rolls": [2]}, 2),
        ("1d4*1d6 fire", "", CRIT | {"rolls": [2, 3, 4, 5]}, 26),
        ("{2*(1d6+1),1d4-1d4}kh1 fire", "", CRIT | {"rolls": [1, 4, 1, 2, 3]}, 8),
        ("2d6kh1+1-1d4 slashing, crit x3", "", CRIT | OLD | {"rolls": [6, 1, 5, 1, 4, 1, 1, 1, 2]}, 14),
        ("5 slashing + 1d6 fire", "", CRIT | OLD | {"rolls": [1]}, 11),
        ("1d4 slashing, once 1d6", "", CRIT | OLD | {"rolls": [1, 1, 6]}, 8),
        ("8 slashing, once 3", "immunity (sneak attack)", {}, 8),
        ("8 slashing + 8 silver piercing, magic", "immunity (weapons/magic)", {}, 16),
        ("8 slashing + 8 weapon piercing, spell", "immunity (spells)", {}, 8),
        ("8 slashing + 8 nonmagical piercing, +1 weapon", "immunity (weapons/magic)", {}, 8),
        ("8 slashing + 8 magic piercing, nonmagical", "immunity (weapons from nonmagical)", {}, 8),
        ("3 magic fire + 5 fire - 6 silver fire", "", {}, 2),
        ("20 fire", "threshold 5; threshold 25; threshold 10", {}, 0),
        ("20 fire", "subtract 3 (all); subtract 3 (all); halve (fire); halve (fire)", {}, 0),
        ("20 fire", "subtract 3 (all); subtract 3 (all)", {}, 14),
        ("8 fire", "resistance (fire)", {"rules": {"round_up": True}}, 4),
        ("8 fire, level 1, ignore immunity", "spell immunity 6", {}, 8),
        ("8 poison", "undead traits if midnight", {}, 8),
        ("8 poison", "undead traits", {"overrule": ["Undead Traits"]}, 8),
        ("8 piercing + 8 slashing", "resistance 2 (weapons) and 3 (weapons)", {}, 11),
        ("8 poison", "resistance 5 (energy)", {"rules": {"groups": {"Energy": ["poison"]}}}, 3),
        ("1d4-1 piercing", "", OLD | {"rolls": [2]}, 1),
        ("1d4-1 piercing", "undead traits", PF | {"rolls": [2]}, 1),
        ("1d4-1 piercing", "undead traits", PF | {"rolls": [1]}, 0),
        ("DC 9 dex half, 8 piercing, weapon, DC 9 con half 8 poison", "resistance 4 (weapons)", SAVED, 0),
        ("4 piercing + 9 slashing, DC 9 con 8 poison", "resistance 9 (slashing)", FAILED, 12),
    ],
)
def test_total(attack, defenses, table, total):
    assert hitmath.hit(attack, defenses, **table).total == total


@pytest.mark.parametrize(
    ("attack", "defenses", "table", "steps"),
    [
        ("1 fire - 3 fire", "", {}, [("floor", 2, "never below 0")]),
        ("-1 piercing", "", PF, [("minimum", 1, "at least 1, nonlethal")] * 2),
        (
            "9 fire",
            "absorption (fire)",
            SAVED,
            [("save", -5, "save for half"), ("absorption", -4, "absorption (fire)")],
        ),
        ("9 fire", "uncanny dodge", {"reactions": ["uncanny dodge"]}, [("reaction", -5, "uncanny dodge")]),
        ("9 fire", "halve (cold and fire)", {}, [("halve", -5, "halve (fire)")]),
        ("9 fire", "subtract 2 (energy and poison)", {}, [("subtract", -2, "subtract 2 (energy)")]),
        ("9 fire", "vulnerability (fire)", {}, [("vulnerability", 9, "vulnerability (fire)")]),
        ("9 fire", "hardness 2; threshold 8", {}, [("hardness", -2, "hardness 2"), ("threshold", -7, "threshold 8")]),
        (
            "9 fire, immunity as resistance",
            "immunity (fire, prone)",
            {},
            [("overcome", 0, "immunity (fire)"), ("resistance", -5, "resistance (fire)")],
        ),
        ("9 fire, magic", "immunity (fire/magic)", {}, [("overcome", 0, "immunity (fire/magic)")]),
        ("9 fire, always prone", "immunity (prone)", {}, [("immunity", 0, "immunity (prone)")]),
        ("9 poison", "undead traits", {}, [("immunity", -9, "immunity (poison) [undead traits]")]),
        ("9 fire, nonlethal", "immunity (cold, nonlethal)", OLD, [("immunity", -9, "immunity (cold, nonlethal)")]),
        (
            "2 piercing, DC 9 con 8 poison",
            "resistance 5 (weapons)",
            FAILED,
            [("no wound", -8, "no wound to enter by"), ("resistance", -2, "resistance 5 (weapons)")],
        ),
    ],
)
def test_steps(attack, defenses, table, steps):
    found = hitmath.hit(attack, defenses, **table).steps
    assert [(step.rule, step.change, step.detail) for step in found if step.rule != "roll"] == steps


@pytest.mark.parametrize(
    ("attack", "defenses", "table", "happens"),
    [
        ("8 fire, always prone", "", {"outcome": "miss"}, False),
        ("DC 9 dex half, 8 fire, on fail prone", "", FAILED, True),
        ("DC 9 dex half, 8 fire, on fail prone", "", SAVED, False),
        ("2 piercing, always DC 9 str or prone", "resistance 5 (weapons)", FAILED, True),
        ("8 fire, level 6, always prone", "spell immunity 6", {}, False),
        ("8 fire, level 7, always prone", "spell immunity 6", {}, True),
        ("8 fire, always prone", "spell immunity 6", {}, True),
        ("8 fire, always prone", "immunity (fire, prone)", {"overrule": ["immunity (prone)"]}, True),
        ("8 fire, always prone", "immunity (fire, prone)", {"overrule": ["immunity (fire)"]}, False),
    ],
)
def test_effect(attack, defenses, table, happens):
    assert hitmath.hit(attack, defenses, **table).effects == {"prone": happens}


@pytest.mark.parametrize(
    ("attack", "defenses", "mean"),
    [
        ("advantage", "", 1 - 0.5**2),
        ("triple advantage", "", 1 - 0.5**3),
        ("disadvantage", "", 0.5**2),
        ("advantage, disadvantage", "", 0.5),
        ("advantage, disadvantage, lucky", "", 0.5 + 0.05 * 0.5),
        ("lucky, advantage", "", 1 - (9 * 9 + 19 * 0.5) / 400),
        ("lucky, disadvantage", "", (10 * 10 + 20 * 0.5) / 400),
        ("magic", "miss chance 50 (all/force)", 0.25),
        ("hazard", "miss chance 50", 0.5),
        ("ghost touch", "miss chance 50 (all/ghost touch)", 0.5),
        ("magic", "miss chance 50 (cold); miss chance 20 (fire)", 0.4),
    ],
)
def test_chance_to_hit(attack, defenses, mean):
    assert hitmath.odds(f"+0 to hit, 1 fire, {attack}", {"ac": 11, "defenses": defenses}).mean == pytest.approx(mean)


def test_a_natural_20_always_threatens():
    assert hitmath.odds("+0 to hit, 1 fire", {"ac": 40}, **OLD).crit_chance == pytest.approx(0.05**2)


HERO = {"max_hp": 20, "states": ["character"]}
STABLE = HERO | {"states": ["character", "stable"]}
DRINKER = {"defenses": "absorption (fire)"}


@pytest.mark.parametrize(
    ("attack", "target", "table", "after"),
    [
        ("3 fire", DRINKER | {"hp": 5}, {}, {"hp": 8}),
        ("3 fire", DRINKER | HERO | {"hp": 0, "death_failures": 2}, {}, {"hp": 3, "death_failures": 0}),
        ("3 fire", DRINKER | HERO | {"hp": -5, "nonlethal": 4}, OLD, {"hp": -2, "status": "stable", "nonlethal": 1}),
        (
            "3 fire + 5 cold",
            {"defenses": "absorption (fire); undead fortitude", "hp": 5},
            {},
            {"hp": 3, "triggers": []},
        ),
        ("3 cold", HERO | {"hp": 0, "max_hp": 3, "temp_hp": 9}, {}, {"status": "dead"}),
        ("5 cold", HERO | {"hp": 5, "defenses": "destroyed at 0"}, {}, {"status": "dead"}),
        ("3 cold, nonlethal", STABLE | {"hp": -2, "nonlethal": 1}, OLD, {"status": "stable", "nonlethal": 4}),
        ("3 cold, nonlethal", HERO | {"hp": 20, "nonlethal": 19}, PF, {"hp": 18, "nonlethal": 20}),
        ("30 cold, nonlethal", HERO | {"defenses": "regeneration 5"}, PF, {"hp": 20, "nonlethal": 30}),
        (
            "40 cold",
            {"hp": 5, "defenses": "regeneration 5", "states": ["regeneration stopped"]},
            PF,
            {"status": "dead"},
        ),
        ("8 fire and cold", {"hp": 5, "defenses": "absorption (cold); immunity (fire)"}, {}, {"healed": 0}),
    ],
)
def test_afterwards(attack, target, table, after):
    hit = hitmath.hit(attack, target, **table)
    assert {name: getattr(hit, name) for name in after} == after


@pytest.mark.parametrize(
    ("attack", "target", "table", "said"),
    [
        ("3 fire", DRINKER | {"hp": 5}, {}, "healing is not capped"),
        ("3 fire", DRINKER | {"hp": 5, "max_hp": 9}, {}, None),
        ("6 cold", {"hp": 5, "states": ["character"]}, {}, "massive damage is not checked"),
        ("6 cold", HERO | {"hp": 5}, {}, None),
        ("6 cold, nonlethal", {"hp": 5}, PF, "never turns lethal"),
        ("6 cold", {"hp": 5}, PF, "Constitution is taken as 10"),
        ("5 cold", {"hp": 5}, PF, None),
        ("6 cold", {"hp": 5}, OLD, None),
        ("6 cold", {"hp": 5, "constitution": 12}, PF, None),
        ("6 cold", {"hp": 5, "defenses": "destroyed at 0"}, PF, None),
        ("6 cold", {"states": ["concentrating"]}, OLD, "taken as level 0"),
        ("6 cold, spell", "spell resistance 15", {}, 'give "caster level N"'),
        ("DC 9 dex, 6 cold", {"defenses": "magic resistance", "saves": {"dex": 1}}, {}, "brings in magic resistance"),
        ("DC 9 dex, 6 cold, spell", {"defenses": "magic resistance", "saves": {"dex": 1}}, {}, None),
        ("DC 9 dex, 6 cold, nonmagical", {"defenses": "greater magic resistance", "saves": {"dex": 1}}, {}, None),
        ("DC 9 dex, 6 slashing", "resistance 5 (weapons)", FAILED, 'nonmagical effect, not an attack; "weapon" would'),
        ("6 cold, magic", "resistance (spells)", {}, 'a magical attack with no weapon; "spell" would'),
        ("6 cold", "spell immunity 6", {}, '"spell" would'),
        ("6 slashing, melee", "resistance 5 (weapons)", {}, 'nonmagical weapon attack; "spell" would'),
        ("6 slashing, +1 weapon", "resistance 5 (weapons)", {}, None),
        ("6 piercing, launcher good", "resistance 5 (weapons from ranged)", {}, None),
        ("6 slashing", {"states": ["raging"]}, {}, None),
    ],
)
def test_assumed(attack, target, table, said):
    assumed = hitmath.hit(attack, target, **table).assumed
    assert [said in sentence for sentence in assumed] == [True] * bool(said)


def test_triggers_at_their_edges():
    target = {"defenses": "when damaged (fire): Panic", "states": ["concentrating"]}
    assert [(one.name, one.dc) for one in hitmath.hit("1 fire", target, **OLD).triggers] == [
        ("Panic", None),
        (None, 11),
    ]


def test_a_tie_spares_the_first_type():
    defenses = "resistance 4 (weapons) and 2 (bludgeoning, piercing and slashing)"
    by_type = hitmath.hit("4 slashing + 4 piercing + 4 bludgeoning", defenses).by_type
    assert by_type == {"bludgeoning": 0, "piercing": 2, "slashing": 2}


@pytest.mark.parametrize(
    ("attack", "target", "table", "message"),
    [
        ("8, hazard", {"defenses": "undead fortitude", "hp": 3}, {}, "Give it a type"),
        ("7, on hit 7 slashing", "resistance (all)", {}, "Give it a type"),
        ("8, ignore resistance slashing", "resistance (all)", {}, "Give it a type"),
        ("+1 to hit, 8 fire, touch", {"ac": 9}, {}, "needs a touch_ac"),
        ("8 fire", "uncanny dodge", {"reactions": ["uncany dodge"]}, "Did you mean uncanny dodge?"),
        ("8 fire", "", {"rules": {"round_up": True, "Round Up": False}}, "twice"),
        ("8 fire", "", {"rules": {"types": ["void"], "materials": ["void"]}}, "already has a meaning"),
    ],
)
def test_refused(attack, target, table, message):
    with pytest.raises(hitmath.HitmathError) as refusal:
        hitmath.hit(attack, target, **table)
    assert message in refusal.value.message
