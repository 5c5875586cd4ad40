"""What an answer of odds offers, sweeps, and charts."""

import csv
import io

import numpy as np
import pytest
import strategies as s
from hypothesis import given

import hitmath
from hitmath import HitmathError

SWORD = "2x +7 to hit, 2d6+4 slashing"


def test_summary_figures():
    odds = hitmath.odds("2d6 fire")
    assert (odds.mean, odds.std**2) == pytest.approx((7, 35 / 6))
    assert [odds.percentile(percent) for percent in (0, 100 / 36, 50, 100)] == [2, 2, 7, 12]
    assert [odds.at_least(total) for total in (-5, 11, 13)] == pytest.approx([1, 3 / 36, 0])
    assert (odds.between(3, 4), odds.pmf[1], odds.killed_by, odds.cut_off) == (pytest.approx(5 / 36), 0, {}, 0)


def test_chances_of_each_attack():
    odds = hitmath.odds(f"{SWORD}, crit 19; DC 15 dex half, 8 fire", {"ac": 15, "saves": {"dex": 4}})
    assert (odds.hit_chance, odds.crit_chance, odds.attacks[1].saved) == (0.65, 0.1, 0.5)


def test_what_each_defense_takes_away():
    defenses = "resistance 3 (weapons); vulnerability (fire); immunity (cold); evasion"
    assert hitmath.odds("8 slashing + 2 fire", defenses).prevented == {
        "resistance 3 (weapons)": 3,
        "vulnerability (fire)": -2,
    }


def test_samples_follow_the_distribution():
    odds = hitmath.odds(SWORD, {"ac": 15})
    totals = odds.sample(50_000, seed=1)
    assert np.array_equal(totals, odds.sample(50_000, seed=1))
    assert (totals.mean(), np.mean(totals == 0)) == pytest.approx((odds.mean, odds.pmf[0]), rel=0.03)


def test_small_tails_are_exact():
    assert hitmath.odds("40d6 fire").at_least(240) == pytest.approx(6.0**-40, rel=1e-9, abs=0)


@pytest.mark.parametrize(("dice", "mean"), [("1d6!", 4.2), ("1000d6", 3500), ("1000d200", 100_500)])
def test_a_cut_tail_is_reported_and_nothing_is_negative(dice, mean):
    odds = hitmath.odds(f"{dice} force")
    assert odds.mean == pytest.approx(mean)
    assert 0 < odds.cut_off < 1e-9
    assert min(odds.pmf.values()) > 0


@pytest.mark.parametrize(
    ("attack", "defenses", "never", "mean_rounds"),
    [
        ("4 fire", "", False, 3),
        ("+0 to hit, 10 fire", "", False, 2),
        ("4 fire", "immunity (fire)", True, None),
        ("1d4 cold", "regeneration 4 (fire)", True, None),
        ("1d20 cold", "regeneration 1 (fire) from 0", True, None),
        ("1d5 cold", "regeneration 4 (fire)", False, None),
    ],
)
def test_the_long_run(attack, defenses, never, mean_rounds):
    odds = hitmath.odds(attack, {"defenses": defenses, "ac": 11, "hp": 10})
    assert (odds.never, odds.mean_rounds) == (never, pytest.approx(mean_rounds))
    assert ("Never" in odds.explain()) == never
    assert list(odds.killed_by) == [1]


@pytest.mark.parametrize(
    ("attack", "message"),
    [
        ("1d8", "Give it a type"),
        ("8 fire, if hit", "earlier attack"),
        ("+5 to hit, 8 fire, advantage if prone", "No attack of this round brings"),
        ([], "from 1 to"),
    ],
)
def test_refused(attack, message):
    with pytest.raises(HitmathError, match=message):
        hitmath.odds(attack, "skeleton")


@pytest.mark.parametrize(("rules", "step"), [("5e-2014", 3), ("5e-2024", 7)])
def test_a_sweep_equals_its_odds(rules, step):
    builds = [
        f"{SWORD} + 1d6 fire, vex, once 1d6 radiant",
        [
            "DC 15 dex half, 4d6 fire + 2d6 lightning, level 3",
            "+5 to hit, 1d8 piercing, DC 12 con or prone, advantage if prone",
        ],
    ]
    creatures = hitmath.bestiary(rules=rules)[::step] + [hitmath.creature(name) for name in ("troll", "zombie", "boar")]
    rows = hitmath.sweep(builds, creatures, rounds=3, rules=rules)
    for row, (build, creature) in zip(rows, ((b, c) for b in builds for c in creatures), strict=True):
        odds = hitmath.odds(build, creature, rounds=3, rules=rules)
        assert (row.target, row.mean, row.killed_by) == (
            creature.name,
            pytest.approx(odds.mean),
            pytest.approx(odds.killed_by),
        )
        # Retaliation cannot hurt these builds, so a sweep does not ask whether they are in its reach.
        moot = {note for note in [*odds.assumed, *row["assumed"].splitlines()] if "retaliate" in note}
        assert set(row["assumed"].splitlines()) - moot == set(odds.assumed) - moot
        assert row["unread"].splitlines() == odds.unread


@given(s.tiny_attacks, s.defenses, s.rulesets)
def test_a_sweep_drops_only_defenses_that_change_nothing(attack, defenses, rules):
    target = {"defenses": defenses, "ac": 13, "hp": 6}
    (row,), odds = (
        hitmath.sweep([attack], [target], rounds=2, rules=rules),
        hitmath.odds(attack, target, rounds=2, rules=rules),
    )
    assert (row.mean, row.killed_by) == (pytest.approx(odds.mean), pytest.approx(odds.killed_by))
    assert set(row["assumed"].splitlines()) == set(odds.assumed)


def test_never_is_neither_lost_to_rounding_nor_claimed_for_a_cut_tail():
    assert hitmath.odds("1 fire", {"defenses": "undead fortitude", "hp": 1, "saves": {"con": 5}}).never
    assert not hitmath.odds("1d6! fire", {"defenses": "regeneration 500", "hp": 400}).never


def test_a_default_that_decides_only_middling_rolls_is_named():
    assert hitmath.odds("1d10 slashing, weapon", "resistance 5 (weapons/magic); resistance (slashing)").assumed


def test_overlapping_subtractions_keep_their_order_in_a_sweep():
    attack, target = "4 acid + 1 cold + 4 fire", "subtract 4 (acid and fire); subtract 4 (piercing and acid and cold)"
    assert hitmath.sweep([attack], [target])[0].mean == hitmath.hit(attack, target).total


def test_the_break_even_ac():
    sweep = hitmath.sweep({"plain": SWORD, "power": f"{SWORD}, -5/+10"}, ac=range(10, 22))
    assert [(flip.ac, flip.ahead, flip.behind) for flip in sweep.flips()] == [(18, "plain", "power")]
    assert sweep.leaders()[7:9] == [["power"], ["plain"]]


def test_progress_reaches_the_end():
    seen = []
    hitmath.sweep([SWORD, SWORD], ac=[10, 11], progress=lambda *counts: seen.append(counts))
    assert seen == sorted(set(seen))
    assert len(seen) > 1
    assert seen[-1] == (4, 4)


def test_names_stay_text_in_csv_tables_and_charts():
    name = "=1+1 [red]$x^$<b>\x1b[2J"
    sweep = hitmath.sweep({name: "8 fire"}, [hitmath.Creature(name=name, ac=10)])
    (row,) = csv.DictReader(io.StringIO(sweep.to_csv()))
    assert row["build"] == row["target"] == "'=1+1 [red]$x^$<b>\ufffd[2J"
    assert "[red]$x^$<b>\ufffd[2J" in sweep.explain()
    assert "<b>" not in sweep._repr_svg_()


@pytest.mark.parametrize(
    "answer",
    [
        lambda: hitmath.odds(SWORD, "troll", rounds=5),
        lambda: hitmath.odds("0 fire"),
        lambda: hitmath.sweep([SWORD], ac=range(10, 20)),
        lambda: hitmath.sweep([SWORD, "8 fire"], hitmath.bestiary(cr="5-8")),
    ],
)
def test_charts(answer, tmp_path):
    answer().plot(tmp_path / "chart.png")
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(HitmathError, match="neither"):
        answer().plot(tmp_path / "chart.gif")


def test_an_exact_half_rounds_up_in_a_report():
    assert "6.3%" in hitmath.odds("2x +7 to hit, 1 fire", {"ac": 13}).explain()
    assert "8.38 damage" in hitmath.odds("+7 to hit, 1d12+5 slashing", {"ac": 14}).explain()


@pytest.mark.parametrize(
    ("turn", "chances"),
    [
        ("self, always keen {+2 to hit} (3 rounds); +0 to hit, 1 fire", [1, 0.6]),
        ("+0 to hit, 1 fire, always grappled; +5 to hit, 1 acid, if grappled", [0.5, 0.75]),
    ],
)
def test_an_attack_s_chance_is_of_when_it_is_made(turn, chances):
    assert [one.hit for one in hitmath.odds(turn, {"ac": 11}).attacks] == pytest.approx(chances)


def test_a_line_that_passes_its_target_over_says_so():
    assert "is not made on this target" in hitmath.odds("wizard 5: hold person", "troll").explain()
