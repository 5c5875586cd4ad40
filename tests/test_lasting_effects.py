"""How effects begin, renew and end, and what a hit does for its maker."""

import pytest
from scripted import NEXT, fields_of, hit, play, state

import hitmath

SWORD = "+0 to hit, 10 slashing"
BOND = "always bond {shares damage}"


def by_hero(attack, **fields):
    return hit(attack, "foe", by="hero", **fields)


@pytest.mark.parametrize(
    ("actions", "effects"),
    [
        pytest.param([by_hero("always dodging")], ["dodging"], id="dodging is timed"),
        pytest.param([by_hero("always dodging"), NEXT], [], id="by its own turn, whoever brought it"),
        pytest.param([by_hero("always grappled (until you drop)")], ["grappled"], id="a grip holds"),
        pytest.param([by_hero("always grappled (until you drop)"), state("stunned")], [], id="until it is helpless"),
        pytest.param([state("stunned"), by_hero("always held (until you drop)", force=True)], [], id="or never begins"),
        pytest.param([state("stunned"), by_hero("always a (1 round)", force=True)], ["a"], id="others need no grip"),
        pytest.param([by_hero("always a (concentration)"), state(off=["concentrating"])], [], id="concentration ends"),
        pytest.param([by_hero("always a (until your next turn ends)"), NEXT, NEXT], ["a"], id="it outlasts the start"),
        pytest.param([by_hero("always a (until its next turn ends)"), NEXT, NEXT], [], id="but not the end"),
        pytest.param([by_hero("always a (3 rounds)"), by_hero("always a (1 round)"), NEXT, NEXT], ["a"], id="renewal"),
        pytest.param([by_hero("always a {poisoned}"), by_hero("ends poisoned")], [], id="what grants a state ends"),
        pytest.param([by_hero("always a {+1 ac}, level 4"), by_hero("dispels -20, level 3")], ["a"], id="too high"),
        pytest.param([by_hero("always a {+1 ac}, level 3"), by_hero("dispels -20, level 3")], [], id="dispelled"),
        pytest.param([by_hero("always a {+1 ac}, magic"), by_hero("dispels +20, level 9")], ["a"], id="no spell"),
        pytest.param([by_hero("always a {+1 ac} (until it attacks)"), hit("1 fire", by="foe")], [], id="it attacks"),
        pytest.param([by_hero("always a {advantage} (one roll)"), hit(SWORD, by="foe")], [], id="its own roll"),
        pytest.param([by_hero("always a {advantage} (one roll)"), by_hero(SWORD)], ["a"], id="not another's"),
        pytest.param([by_hero("always a {-1 ac} (one roll)"), by_hero(SWORD)], [], id="a roll against it"),
        pytest.param(
            [by_hero("always a {+1 ac} and b {advantage} (one roll)"), hit(SWORD, by="foe")], ["a"], id="among others"
        ),
        pytest.param([by_hero("20 fire, always a (1 round)")], [], id="nothing begins on the dead"),
        pytest.param(
            [by_hero("always a (2 rounds), level 1"), by_hero("always a (2 rounds), level 2")],
            ["a"],
            id="a higher slot renews",
        ),
        pytest.param([by_hero(BOND), hit("20 fire")], [], id="a bond ends when its bringer drops"),
        pytest.param([by_hero(BOND), hit("19 fire")], ["bond"], id="and no sooner"),
    ],
)
def test_when_an_effect_ends(actions, effects):
    assert [effect.name for effect in play([NEXT, *actions])["foe"].effects] == effects


@pytest.mark.parametrize(("rounds", "effects"), [(1, ["a"]), (3, [])])
def test_an_effect_whose_bringer_has_left_goes_by_the_rounds(rounds, effects):
    third = {"do": "add", "creature": {"hp": 5}, "name": "imp", "initiative": 15}
    curse = hit("always a (2 rounds)", by="imp")
    view = play([third, NEXT, NEXT, curse, NEXT, {"do": "remove", "targets": ["imp"]}, *[NEXT, NEXT] * rounds])
    assert [effect.name for effect in view["hero"].effects] == effects


@pytest.mark.parametrize(
    ("first", "second", "states"),
    [
        ("always exhaustion", "always exhaustion 2", ["exhaustion 3"]),
        ("always exhaustion 2", "ends exhaustion", []),
        ("always exhaustion", "ends exhaustion", []),
        ("always exhaustion 2", "always prone", ["exhaustion 2", "prone"]),
    ],
)
def test_levels_of_exhaustion_add_up_and_end_together(first, second, states):
    assert play([hit(first, "foe"), hit(second, "foe")])["foe"].states == states


@pytest.mark.parametrize(("tag", "chance"), [("nonmagical", 0.5), ("magic", 0.25), ("spell", 0.25)])
def test_magic_resistance_helps_to_end_only_a_magical_effect(tag, chance):
    turn = f"always ongoing 8 fire (DC 11 con ends), {tag}, 1 use"
    assert hitmath.odds(turn, "magic resistance", rounds=2).by_round[2] == pytest.approx(8 * chance)


@pytest.mark.parametrize(
    ("attack", "after"),
    [
        ("8 necrotic, regain half", {"hp": 14}),
        ("8 necrotic, regain 3", {"hp": 13}),
        ("8 necrotic, ends prone", {"hp": 10}),
        ("8 necrotic + 2 fire, always drain necrotic, regain drained", {"hp": 18}),
        ("+0 to hit, 8 necrotic, regain 3", {"hp": 10}),
        ("self, 8 necrotic, regain half", {"hp": 2}),
    ],
)
def test_what_an_attacker_regains(attack, after):
    ruling = {"outcome": "miss"} if "to hit" in attack else {}
    assert fields_of(play([hit("10 fire"), by_hero(attack, **ruling)])["hero"], after) == after


def test_shared_damage_is_not_shared_back():
    view = play([by_hero(BOND), hit(BOND, by="foe"), hit("3 fire")])
    assert (view["hero"].hp, view["foe"].hp) == (17, 17)


def test_sharing_damage_does_not_spare_retaliation():
    view = play([by_hero(BOND), by_hero("3 slashing, melee")], foe={"defenses": "retaliate 5 fire"})
    assert view["hero"].hp == 12


MUNDANE = "resistance (slashing from nonmagical attacks)"


@pytest.mark.parametrize(
    ("attack", "own", "defenses", "total"),
    [
        ("8 slashing, nonmagical", "magic attacks", MUNDANE, 8),
        ("8 slashing, nonmagical", "ghost touch attacks", MUNDANE, 4),
        ("8 slashing, hazard", "magic attacks", "resistance (slashing/magic)", 4),
        ("8 slashing, on hit 1 fire", "+2 damage", "", 11),
        ("8 slashing", "on hit 3 fire", "", 11),
        ("8 slashing, melee", "+2 damage (ranged)", "", 8),
    ],
)
def test_what_an_attacker_adds_to_its_attacks(attack, own, defenses, total):
    assert hitmath.hit(attack, defenses, attacker={"defenses": own}).total == total


@pytest.mark.parametrize(
    ("attack", "mean"),
    [
        (f"{SWORD}, advantage, once 4 (if advantage)", 0.75 * 14),
        (f"{SWORD}, advantage, disadvantage, once 4 (if advantage)", 0.5 * 10),
        ("10 slashing, once 4 (if advantage)", 10),
        (f"2x {SWORD}, vex", 5 + 0.5 * 7.5 + 0.5 * 5),
        ("rolled 11 to hit, 10 slashing", 10),
        ("rolled 10 to hit, 10 slashing", 0),
        ("+0 to hit, 10 slashing; +0 to hit, 10 slashing, boost 1", 5 + 5.5),
    ],
)
def test_what_bears_on_an_attack_roll(attack, mean):
    assert hitmath.odds(attack, {"ac": 11}).mean == pytest.approx(mean)


@pytest.mark.parametrize(("turns", "why"), [(2, ["vex"]), (4, [])])
def test_vex_ends_with_the_attacker_s_next_turn(turns, why):
    view = play([NEXT, by_hero(f"{SWORD}, vex", outcome="hit"), *[NEXT] * turns, by_hero(SWORD)])
    assert list(view.result.hits[0].hit.checks[0].why) == why


@pytest.mark.parametrize(
    ("attack", "defenses", "mean"),
    [
        (SWORD, "miss chance 20", 0.5 * 0.8 * 10),
        ("10 slashing", "miss chance 20", 10),
        ("+0 to hit, always prone; 10 fire, if hit, hazard", "miss chance 20", 0.5 * 0.8 * 10),
        ("10 fire, spell, caster level 5", "spell resistance 16", 5),
        ("DC 40 ref, 10 fire, spell, caster level 5", "spell resistance 16", 0.5 * 0.95 * 10),
    ],
)
def test_wards_are_rolled_with_any_other_check(attack, defenses, mean):
    assert hitmath.odds(attack, {"ac": 11, "defenses": defenses}, rules="3.5").mean == pytest.approx(mean)


@pytest.mark.parametrize(
    ("own", "attack", "by_round"),
    [
        ("", "1 fire, costs slot 3", [1, 1, 1]),
        ("slots 2", "1 fire, costs slot 3", [0, 0, 0]),
        ("slots 2", "1 fire, costs 1 ki", [1, 1, 1]),
        ("", "6 fire, recharge 4, 2 uses", [6, 3, 1.5]),
    ],
)
def test_what_a_line_can_pay(own, attack, by_round):
    odds = hitmath.odds(attack, attacker={"defenses": own}, rounds=3)
    assert list(odds.by_round.values()) == pytest.approx(by_round)


def test_a_short_rest_brings_back_a_recharge():
    assert play([by_hero("1 fire, recharge 6"), {"do": "rest", "length": "short"}])["hero"].spent == []


@pytest.mark.parametrize(
    ("attack", "outcome", "effects"),
    [("1 slashing, melee", "hit", ["pitted"]), ("1 slashing, melee", "miss", []), ("1 slashing, magic", "hit", [])],
)
def test_only_a_mundane_weapon_that_hits_is_corroded(attack, outcome, effects):
    view = play(
        [by_hero(f"+0 to hit, {attack}", outcome=outcome)], foe={"defenses": "attackers gain pitted {-1 damage}"}
    )
    assert [effect.name for effect in view["hero"].effects] == effects


@pytest.mark.parametrize(
    ("rules", "attack", "own", "defenses", "told", "total"),
    [
        ("5e-2014", f"{SWORD}, half on miss", "+2 damage", "", {"outcome": "miss"}, 5),
        ("5e-2014", f"{SWORD}, advantage, once 4 (if advantage)", "", "", {"outcome": "hit"}, 14),
        ("5e-2014", f"{SWORD}, advantage, disadvantage, once 4 (if advantage)", "", "", {"outcome": "hit"}, 10),
        ("3.5", f"{SWORD}, on crit 4 fire", "", "crit immunity", {"outcome": "hit"}, 10),
        ("3.5", f"{SWORD}, on crit 4 fire", "", "crit immunity", {"outcome": "crit"}, 14),
        ("3.5", "DC 15 ref, 10 fire, spell, caster level 1", "", "spell resistance 40", {"saved": False}, 10),
        ("3.5", f"{SWORD}, spell, caster level 1", "", "spell resistance 40", {"outcome": "hit"}, 10),
    ],
)
def test_what_a_stated_result_brings(rules, attack, own, defenses, told, total):
    assert hitmath.hit(attack, defenses, attacker={"defenses": own}, rules=rules, **told).total == total


@pytest.mark.parametrize(
    ("attack", "own", "defenses", "by_round"),
    [
        pytest.param("DC 11 wis, 8 psychic, immune on save", "", "", [4, 2], id="one who saves is passed over"),
        pytest.param("rolled 10 to hit, 8 fire", "+5 to hit", "", [0, 0], id="a rolled total holds every bonus"),
        pytest.param(f"{SWORD}, boost 1", "boost 5", "", [5.5, 5.5], id="a line's own boost comes first"),
        pytest.param(
            "2x +0 to hit, 1d2 slashing, crit 20, once best of 2",
            "",
            "crit immunity",
            [1.5 + 0.75 * 0.25] * 2,
            id="a miss does not use up the better roll",
        ),
        pytest.param(
            "1 piercing, DC 40 con 8 poison; DC 40 con, 8 fire",
            "",
            "resistance 5 (piercing); legendary resistance 1",
            [0, 8],
            id="no Legendary Resistance goes on a save that is skipped",
        ),
    ],
)
def test_what_a_line_uses_up(attack, own, defenses, by_round):
    odds = hitmath.odds(attack, {"ac": 11, "defenses": defenses}, attacker={"defenses": own}, rounds=2)
    assert list(odds.by_round.values()) == pytest.approx(by_round)


HIDDEN = state("invisible (until it attacks)")


@pytest.mark.parametrize(
    ("actions", "states"),
    [
        pytest.param([HIDDEN, hit("1 fire", "foe")], ["invisible"], id="an unnamed attacker stays hidden"),
        pytest.param([HIDDEN, by_hero("heal 1, ally")], ["invisible"], id="so does one who helps"),
        pytest.param([by_hero("always a (concentration, 1 round)"), NEXT, NEXT], [], id="a spell runs out"),
        pytest.param(
            [by_hero("always a (concentration, 1 round) and b (concentration)"), NEXT, NEXT],
            ["concentrating"],
            id="while part of it holds",
        ),
        pytest.param(
            [state("concentrating"), by_hero("always a (1 round)"), NEXT, NEXT], ["concentrating"], id="another ends"
        ),
        pytest.param([state("exhaustion 1", "blinded"), hit("ends exhaustion")], ["blinded"], id="only it ends"),
        pytest.param([hit("1 fire, DC 11 con or poisoned, always prone", saved=True)], ["prone"], id="one of two"),
    ],
)
def test_what_the_hero_is_left_with(actions, states):
    assert play([NEXT, *actions])["hero"].states == ["character", *states]


@pytest.mark.parametrize(("effect", "status"), [("poisoned", "dying"), ("poisoned (stable at 0)", "stable")])
def test_only_an_effect_that_says_so_leaves_the_fallen_stable(effect, status):
    assert play([hit(f"20 fire, always {effect}")])["hero"].status == status


@pytest.mark.parametrize(
    ("line", "saved"),
    [
        ("1 slashing, +1 weapon, DC 11 con or stunned (save ends)", 0.5),
        ("1 slashing, +1 weapon, save advantage, DC 11 con or stunned (save ends)", 0.75),
        ("1 slashing, +1 weapon, DC 11 con 1 fire or stunned (save ends)", 0.75),
        ("1 slashing, spell, DC 11 con or stunned (save ends)", 0.75),
    ],
)
def test_a_magic_weapon_does_not_make_a_stun_magical(line, saved):
    target = {"ac": 10, "saves": {"con": 0}, "defenses": "magic resistance"}
    found = hitmath.odds(["9 acid, if stunned", f"{line}, 1 use"], target, rounds=2)
    assert (found.attacks[1].saved, found.by_round[2]) == pytest.approx((saved, 9 * (1 - saved) ** 2))
