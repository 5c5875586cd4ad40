"""The clauses that span several attacks, against models in icepool that share no code with hitmath."""

import icepool
import pytest
from icepool import Die, d, d4, d6, d8, d20

import hitmath

TARGET = {"ac": 15, "saves": {"con": 2, "dex": 0}}


def roll(bonus=7, die=d20):
    """0 for a miss, 1 for a hit and 2 for a critical hit, which is also how many times the dice are rolled."""
    return die.map(lambda face: 2 if face == 20 else int(face > 1 and face + bonus >= 15))


def sword(times):
    return times @ d8 + 4 if times else Die([0])


def play(start, *attacks):
    """Each attack takes a state, and gives a die of (damage, new state)."""
    result = Die([(0, start)])
    for attack in attacks:
        result = result.map(
            lambda total, state, attack=attack: attack(state).map(lambda more, new: (total + more, new), star=True),
            star=True,
        )
    return result.marginals[0]


def then(damage, state):
    return Die([damage]).map(lambda amount: (amount, state))


def sneak(used):
    return roll().map(lambda n: then(sword(n) + (0 if used else n @ (2 @ d6)), used or n > 0))


def smite(used):
    return roll().map(lambda n: then(sword(n) + (2 @ d8 if n == 2 and not used else 0), used or n == 2))


def vex(edge):
    return roll(die=d20.highest(2) if edge else d20).map(lambda n: then(sword(n), n > 0))


def savage(used):
    return roll().map(lambda n: then(sword(n) if used else icepool.highest(sword(n), sword(n)), used or n > 0))


def topple(prone):
    attack = roll(die=d20.highest(2) if prone else d20)
    return icepool.map(lambda n, fails: then(sword(n), prone or (n > 0 and fails)), attack, d20 + 2 < 14)


def slots(left):
    return roll().map(lambda n: then(sword(n) + (n @ d6 if left else 0), max(0, left - (n > 0))))


def remembers(best):
    return roll().map(lambda n: then(sword(n), max(best, n)))


def follow_up(need):
    return lambda best: roll().map(lambda n: then(n @ d4, best)) if best >= need else then(0, best)


def dodged(used):
    return roll().map(lambda n: then(sword(n) if used else sword(n) // 2, used or n > 0))


SWORD = "+7 to hit, 1d8+4 slashing"
MODELS = {
    f"3x {SWORD}, once 2d6": lambda: play(False, *[sneak] * 3),
    f"{SWORD}, once 2d6; {SWORD}; {SWORD}, once 2d6": lambda: play(False, sneak, sneak) + roll().map(sword),
    f"3x {SWORD}, once on crit 2d8": lambda: play(False, *[smite] * 3),
    f"3x {SWORD}, vex": lambda: play(False, *[vex] * 3),
    f"3x {SWORD}, once best of 2": lambda: play(False, *[savage] * 3),
    f"3x {SWORD}, DC 14 con or prone, advantage if prone": lambda: play(False, *[topple] * 3),
    f"4x {SWORD}, on hit 1d6 (2 uses)": lambda: play(2, *[slots] * 4),
    f"2x {SWORD}; +7 to hit, 1d4 fire, if hit": lambda: play(0, remembers, remembers, follow_up(1)),
    f"2x {SWORD}; +7 to hit, 1d4 fire, if crit": lambda: play(0, remembers, remembers, follow_up(2)),
    f"{SWORD}, -5/+10": lambda: roll(2).map(lambda n: sword(n) + 10 * (n > 0)),
    f"{SWORD}, lucky": lambda: roll(die=d20.reroll([1], depth=1)).map(sword),
    f"{SWORD}, on miss 4": lambda: roll().map(lambda n: sword(n) if n else 4),
    "12d6kh5 force": lambda: d6.highest(12, 5),
    "2d4! force": lambda: 2 @ d4.explode(depth=40),
    "3d10rr<=3 force": lambda: 3 @ (d(7) + 3),
}


def chances(die):
    return {outcome: count / die.denominator() for outcome, count in die.items() if count}


@pytest.mark.parametrize("turn", MODELS)
def test_a_turn(turn):
    pmf, wanted = hitmath.odds(turn, TARGET).pmf, chances(MODELS[turn]())
    assert {total: pmf[total] for total in wanted} == pytest.approx(wanted, abs=1e-13)


def test_uncanny_dodge_halves_the_first_hit_of_a_round():
    odds = hitmath.odds(f"2x {SWORD}", TARGET | {"defenses": "uncanny dodge"}, reactions=["uncanny dodge"])
    assert odds.pmf == pytest.approx(chances(play(False, dodged, dodged)))


def legendary(left):
    return (d20 < 15).map(lambda fails: then(d6 if fails and not left else d6 // 2, max(0, left - fails)))


@pytest.mark.parametrize(
    ("turn", "defenses", "start", "attack"),
    [
        (f"{SWORD}, vex", "", False, vex),
        (f"{SWORD}, on hit 1d6 (2 uses)", "", 2, slots),
        ("DC 15 dex half, 1d6 fire", "legendary resistance 2", 2, legendary),
    ],
)
def test_what_carries_over_to_later_rounds(turn, defenses, start, attack):
    odds = hitmath.odds(turn, TARGET | {"hp": 12, "defenses": defenses}, rounds=4)
    wanted = {n: float(play(start, *[attack] * n).probability(">=", 12)) for n in range(1, 5)}
    assert odds.killed_by == pytest.approx(wanted)


def test_prone_ends_with_the_round_but_helps_the_party():
    tripper = f"{SWORD}, DC 14 con or prone, advantage if prone"
    odds = hitmath.odds([tripper, tripper], TARGET | {"hp": 30}, rounds=2)
    assert odds.killed_by[2] == pytest.approx(float((2 @ play(False, topple, topple)).probability(">=", 30)))


@pytest.mark.parametrize(("hp", "round_"), [(10, 1), (11, 2), (20, 2), (21, 3), (25, 3), (26, 4), (27, 5)])
def test_a_line_with_uses_gives_way_to_the_next(hp, round_):
    odds = hitmath.odds("10 fire, 2 uses; 5 cold, 1 use, otherwise; 1 acid, otherwise", {"hp": hp}, rounds=5)
    assert odds.killed_by == {n: float(n >= round_) for n in range(1, 6)}
