"""A forecast agrees with the two other runners: the exact odds, and fights played one roll at a time at the table."""

import random
from math import sqrt
from statistics import fmean, pstdev

import pytest

import hitmath
from hitmath.inputs import ruleset
from hitmath.rules import arrival, spending, turn
from hitmath.rules.lines import lines_of
from hitmath.rules.sides import look_of
from hitmath.run.forecast.machine import Machine
from hitmath.run.table.cup import Cup
from hitmath.run.table.dice import Roller
from hitmath.run.table.scene import Table

SIGMAS = 4
SWORD = "+5 to hit, 1d8+3 slashing, melee"


@pytest.mark.parametrize(
    ("rules", "attack", "defenses"),
    [
        ("5e-2014", "2x +6 to hit, 2d6+4 slashing, once 2d6, crit 19", "resistance 2 (slashing)"),
        ("5e-2014", "+6 to hit, 2d8+4 bludgeoning", "undead fortitude"),
        ("5e-2024", "2x +6 to hit, 1d8+3 piercing, vex, DC 13 con or poisoned (save ends)", "uncanny dodge"),
        ("5e-2024", "DC 14 dex half, 6d6 fire, recharge 5; +6 to hit, 1d10 cold, otherwise", "evasion"),
        ("5e-2014", "+6 to hit, 1d6 fire, always ongoing 1d6 fire (3 rounds)", "vulnerability (fire)"),
        ("3.5", "+9 to hit, 1d8+6 slashing, crit 19; +4 to hit, 1d8+6 slashing, crit 19", "DR 5/magic"),
        ("pf1", "2x +8 to hit, 1d12+6 slashing, crit x3", "DR 2/-"),
        ({"base": "5e-2024", "round_up": True}, "3x +6 to hit, 1d6+2 fire", "resistance (fire)"),
    ],
)
def test_a_one_sided_forecast_agrees_with_killed_by(rules, attack, defenses):
    target = {"ac": 14, "hp": 48, "saves": {"dex": 2, "con": 3}, "defenses": defenses}
    reactions = ["uncanny dodge"] if "dodge" in defenses else []
    exact = hitmath.odds(attack, target, rules=rules, rounds=50, reactions=reactions).killed_by
    attacker = {"ac": 10, "hp": 1000, "initiative": 30, "actions": {"go": attack}}
    found = hitmath.forecast(
        [attacker], [target | {"actions": {"flail": "1 force"}}], rules=rules, fights=20_000, seed=1
    )
    assert len(found.party_hp) > 4
    for spread in found.party_hp[1:]:
        chance = exact[spread.round]
        assert spread.over == pytest.approx(chance, abs=SIGMAS * sqrt(chance * (1 - chance) / found.fights) + 2e-4)


class OneFight(Table):
    """Both sides focus, and take every reaction. Nobody has more than one action of each timing."""

    def __init__(self, rules, party, foes, dice):
        creatures = dict(enumerate([*party, *foes], 1))
        roller = Roller(dice.random)
        super().__init__(rules, {}, {}, creatures, {}, Cup(lambda _: roller))
        for who, creature in creatures.items():
            self.sheets[who] = arrival.sheet_of_creature(rules, creature)
            self.bodies[who] = arrival.body_of(rules, creature)
            self.statuses[who] = arrival.status_of(self.sheets[who], creature, who)[0]
        self.party, self.burst = range(1, len(party) + 1), set()
        self.order = sorted(creatures, key=lambda who: dice.randint(1, 20) + creatures[who].initiative + dice.random())
        self.order.reverse()

    def chooses(self, who, name):
        return True

    def postpones(self, kind, roll):
        return False

    def standing(self, in_party):
        side = [who for who in self.creatures if (who in self.party) == in_party]
        return [who for who in side if look_of(self.sheets[who], self.statuses[who]).standing]

    def is_on(self):
        return self.standing(True) and self.standing(False)

    def step(self, step):
        self.play([step])
        for who in [who for who in self.creatures if self.statuses[who].dead and who not in self.burst]:
            self.burst.add(who)
            self.act(who, "burst")

    def act(self, who, name):
        if name not in self.creatures[who].actions:
            return
        attacks, lines = parsed(self.creatures[who].actions[name], name)
        if spending.all_spent(self, who, lines):
            return
        for attack, line in zip(attacks, lines, strict=True):
            for number in range(attack.count):
                foes = sorted(self.standing(who not in self.party), key=lambda foe: self.bodies[foe].hp)
                victims = tuple(foes[: attack.targets or 1])
                if line.gated and not number:
                    self.step(turn.Step(turn.Open(who, line, victims)))
                if victims and (name == "burst" or self.is_on()):
                    self.step(turn.Step(turn.Swing(who, line, victims), attack))
        self.step(turn.Step(turn.Close(who)))

    def rounds(self):
        for number in range(1, 51):
            for who in self.order:
                for step in [*turn.opening(who), "act", *turn.closing(who), *self.creatures]:
                    if isinstance(step, turn.Step):
                        self.step(step)
                    elif step == "act" and self.can_act(who):
                        self.act(who, "act")
                    elif step not in ("act", who) and self.can_act(step) and not self.statuses[who].dead:
                        self.act(step, "legendary")
                    if not self.is_on():
                        return number
        return 50


PARSED = {}


def parsed(text, name):
    if text not in PARSED:
        whole = hitmath.Turn.parse(text)
        PARSED[text] = whole.attacks, lines_of(whole, [name] * len(whole.attacks))
    return PARSED[text]


def hero(act=SWORD, hp=20, **fields):
    return hitmath.Creature(ac=14, hp=hp, max_hp=hp, states=("character",), actions={"act": act}, **fields)


def monster(act=SWORD, hp=20, more=None, **fields):
    return hitmath.Creature(ac=13, hp=hp, max_hp=hp, actions={"act": act} | (more or {}), **fields)


SCENES = {
    "death saves and a reaction": (
        [hero(hp=8), hero(hp=24, defenses="uncanny dodge")],
        [monster(hp=12, defenses="undead fortitude"), monster(hp=14)],
    ),
    "concentration ends as its caster drops": (
        [hero("1 force, always stunned (concentration), 1 use", hp=2, initiative=30), hero("1d6 force", hp=24)],
        [monster("6 force", hp=12), monster("+5 to hit, 2 force", hp=13)],
    ),
    "concentration that is kept or lost": (
        [hero("1 force, always stunned (concentration), 1 use; 2 force, otherwise", hp=30, initiative=30)],
        [monster("9 force", hp=8), monster("1d3 force", hp=9)],
    ),
    "an effect of 10 rounds runs out": (
        [hero("1 force, always stunned (10 rounds), 1 use; 1d2 force, otherwise", hp=9)],
        [monster("4 force", hp=18)],
    ),
    "legendary actions": (
        [hero(hp=22), hero(hp=23), hero(hp=24)],
        [
            monster(
                hp=45,
                defenses="pool 2 legendary actions (each turn)",
                more={"legendary": "+6 to hit, 1d6+3 cold, legendary action, costs 1 legendary actions"},
            )
        ],
    ),
    "a death burst": (
        [hero(hp=18), hero(hp=20)],
        [
            monster("1d4 fire", hp=hp, more={"burst": "DC 12 dex half, 2d6 fire, 2 targets, on death"})
            for hp in (6, 7, 8)
        ],
    ),
    "a grapple ends with its holder": (
        [hero("+0 to hit, 8 force", hp=24, initiative=-30), hero("1 force", hp=25)],
        [
            monster("1 force, always restrained (until you drop)", hp=1, initiative=30),
            monster("+3 to hit, 9 force", hp=26),
        ],
    ),
}


@pytest.mark.parametrize("scene", SCENES)
def test_a_two_sided_forecast_agrees_with_the_table(scene):
    party, foes = SCENES[scene]
    found = hitmath.forecast(party, foes, tactics={"foes": "focus"}, fights=20_000, seed=1)
    wanted = [found.win, found.mean_rounds, *[one.hp_left for one in found.combatants]]
    wanted += [one.dies for one in found.combatants]
    dice, samples = random.Random(1), []
    for _ in range(400):
        fight = OneFight(ruleset("5e-2014"), party, foes, dice)
        rounds = fight.rounds()
        won = bool(fight.standing(True) and not fight.standing(False))
        left = [max(body.hp, 0) for body in fight.bodies.values()]
        samples.append([won, rounds, *left, *[status.dead for status in fight.statuses.values()]])
    assert 0.05 < found.win < 0.95
    for mean, sample in zip(wanted, zip(*samples, strict=True), strict=True):
        assert mean == pytest.approx(fmean(sample), abs=SIGMAS * pstdev(sample) / sqrt(len(sample)) + 0.02)


@pytest.mark.parametrize("rules", ["5e-2014", "pf1"])
def test_those_who_share_a_tree_fare_as_they_would_with_their_own(rules, monkeypatch):
    hero = {"ac": 12, "hp": 12, "states": ["character"], "count": 2}
    party = [
        hero | {"name": "Torch", "hp": 60, "actions": {"Burn": "+5 to hit, 1 fire, always ongoing 2 fire (3 rounds)"}},
        hero | {"name": "Medic", "actions": {"Jab": SWORD, "Mend": "heal 1d4, 1 use"}},
    ]
    actions = {"Bite": f"{SWORD}, always chilled (3 rounds)", "Breath": "2d6 cold, recharge 5, 3 targets"}
    actions["Glare"] = "DC 11 wis half, 1d4 psychic, immune on save, bonus action"
    foes = [{"name": "Drake", "ac": 12, "hp": 35, "count": 2, "actions": actions}]
    shared = hitmath.forecast(party, foes, rules=rules, fights=200, seed=1)
    monkeypatch.setattr(Machine, "_as_seen", lambda own, whole, play: whole)
    assert hitmath.forecast(party, foes, rules=rules, fights=200, seed=1).combatants == shared.combatants


@pytest.mark.parametrize(
    ("attack", "defenses"),
    [
        ("1d6 fire + 1d6 cold", ["immunity (fire)", "immunity (cold)"]),
        ("2d4 fire + 1d6 cold", ["resistance (fire)", "subtract 2 (cold)"]),
        ("1 fire + 1d8 cold", ["", "resistance (cold)"]),
        ("1d4 fire and cold + 1d4 acid", ["resistance (fire)", "immunity (acid)"]),
        ("1d8 fire", ["", "resistance (fire)"]),
    ],
)
def test_the_targets_of_an_area_share_one_roll(attack, defenses):
    caster = monster(f"{attack}, 2 targets", hp=1, initiative=30)
    foes = [monster("1 force", hp=4, defenses=one) for one in defenses]
    found = hitmath.forecast([caster], foes, fights=20_000, seed=1)
    dice, samples = random.Random(1), []
    for _ in range(1000):
        fight = OneFight(ruleset("5e-2014"), [caster], foes, dice)
        fight.act(1, "act")
        dead = [fight.statuses[who].dead for who in (2, 3)]
        samples.append([all(dead), *dead])
    wanted = [found.win, *[one.dies for one in found.combatants[1:]]]
    for mean, sample in zip(wanted, zip(*samples, strict=True), strict=True):
        assert mean == pytest.approx(fmean(sample), abs=SIGMAS * sqrt(mean * (1 - mean) / len(sample)))
