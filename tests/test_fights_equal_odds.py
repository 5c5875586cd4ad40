"""A fight, played over every face of every die, gives the odds: each round's damage, the hit points and the deaths.

Nothing here knows what a turn holds. It sends a fight its actions, and adds up the chances of the states that follow.
So that whole turns can be enumerated, the d20 of both is loaded: it has four faces.
"""

import os
import random
from collections import Counter
from itertools import product

import msgspec
import pytest
from enumeration import EveryFace, every_roll

import hitmath
from hitmath.fights.actions import read_action
from hitmath.fights.errors import MootError
from hitmath.fights.play import entry_of
from hitmath.fights.state import Setup, State
from hitmath.fights.table import FightTable
from hitmath.run.exact import chances
from hitmath.run.exact.siege import Siege
from hitmath.run.table.cup import Cup

FACES = {20: (1, 8, 13, 20), 100: (10, 50, 51, 100), 6: (2, 5)}
ROUNDS = 3


class Loaded(EveryFace):
    def draw(self, count, sides):
        faces = FACES.get(sides, range(1, sides + 1))
        return [faces[face - 1] for face in super().draw(count, len(faces))]


@pytest.fixture(autouse=True, scope="module")
def _loaded_dice():
    def ways(die):
        rolls = product(FACES[die.sides], repeat=die.count) if die else ()
        return Counter(die.natural(list(faces)) for faces in rolls) or {0: 1}

    def forget():
        chances._chances.cache_clear()
        chances._by_lead.cache_clear()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chances, "ways", ways)
        forget()
        yield
    forget()


class EveryFight:
    """Each state that a fight can be in, with its chance."""

    def __init__(self, rules, turns, target, attacker, reactions):
        self.setup, self.states, self.known = Setup(rules=rules), {msgspec.json.encode(State()): 1.0}, {}
        self.names, self.reactions = [f"ally {number}" for number in range(1, len(turns) + 1)], reactions
        for place, (name, turn) in enumerate(zip(self.names, turns, strict=True)):
            self.do(do="add", name=name, creature=attacker, actions={"go": turn}, initiative=20 - place)
        self.do(do="add", name="foe", creature=target, initiative=0)
        self.do(do="next")

    def do(self, **action):
        after = Counter()
        for state, chance in self.states.items():
            if (key := (state, str(action))) not in self.known:
                self.known[key] = self.outcomes(state, action)
            for new, share in self.known[key].items():
                after[new] += chance * share
        self.states = after

    def outcomes(self, text, fields):
        state, found = msgspec.json.decode(text, type=State), Counter()
        for new, chance in every_roll(lambda roller: self.play(state, fields, roller), Loaded):
            found[new] += chance
        return found

    def play(self, state, fields, roller):
        table = FightTable(self.setup, state, 1, replaying=True)  # As after an amendment, open prompts are rolled.
        table.cup = Cup(lambda _: roller)
        try:
            return msgspec.json.encode(state.after(entry_of(table, state, read_action(fields)).after))
        except MootError:
            return msgspec.json.encode(state)

    def round(self):
        """The actions of a round. It ends as the first ally's next turn starts."""
        for name, then in zip(self.names, [*self.names[1:], "foe"], strict=True):
            yield {"do": "hit", "attack": f"{name}: go", "targets": ["foe"], "reactions": {"foe": self.reactions}}
            yield {"do": "answer", "prompt": "all"}
            yield {"do": "next", "to": then}
        yield {"do": "answer", "prompt": "all"}
        yield {"do": "next", "to": self.names[0]}
        yield {"do": "answer", "prompt": "all"}

    def foes(self):
        for text, chance in self.states.items():
            yield list(msgspec.json.decode(text, type=State).combatants.values())[-1], chance

    def keep(self, wanted):
        """Return the chance of the others."""
        lost = [(text, chance) for text, (foe, chance) in zip(self.states, self.foes(), strict=True) if not wanted(foe)]
        for text, _ in lost:
            del self.states[text]
        return sum(chance for _, chance in lost)


def compare(turns, target, rules="5e-2014", attacker=None, reactions=(), rises=False, rounds=ROUNDS):
    """`rises` says that 0 hit points are not yet the end of it."""
    attacker = {"hp": 500, "max_hp": 500} | (attacker or {})
    target = {"ac": 12, "saves": {"str": 0, "dex": 1, "con": 2, "wis": -1}, "max_hp": target["hp"]} | target
    asked = {"rules": rules, "attacker": attacker, "rounds": rounds, "reactions": reactions}
    odds = hitmath.odds(turns, target, **asked)
    siege = Siege(odds._party, odds._foe)
    chosen = [*reactions, *(["legendary resistance"] if "legendary" in target.get("defenses", "") else [])]
    fight, killed = EveryFight(rules, turns, target, attacker, chosen), 0
    for number in range(1, rounds + 1):
        for action in fight.round():
            fight.do(**action)
            killed += fight.keep(lambda foe: not foe.is_dead and (rises or foe.hp > 0 or foe.status.rising))
        assert odds.killed_by[number] == pytest.approx(killed, abs=1e-12)
        assert siege.next_round() == pytest.approx(killed, abs=1e-12)
        if not siege.never:
            assert hit_points_of(siege) == pytest.approx(hit_points_in(fight), abs=1e-12)
    return odds


def hit_points_of(siege):
    found = Counter()
    for wounds in siege.alive.values():
        bodies = siege._bodies(wounds)
        for column, chance in zip(bodies.columns.T.tolist(), bodies.p, strict=True):
            found[tuple(column[:4])] += chance
    return {numbers: chance for numbers, chance in found.items() if chance}


def hit_points_in(fight):
    found = Counter()
    for foe, chance in fight.foes():
        found[foe.hp, foe.creature.temp_hp, foe.creature.nonlethal, foe.drained] += chance
    return dict(found)


SWORD, TORCH = "+3 to hit, 1d2+2 slashing, melee", "DC 12 dex, 2 fire"
WOUNDED_ORC = {"hp": 4, "max_hp": 10, "defenses": "relentless endurance", "states": ["character"]}
TROLL = "regeneration 3 (acid, fire) from 0"


@pytest.mark.parametrize(
    ("turns", "target", "options"),
    [
        (["2x 1 slashing, once 10"], {"hp": 30}, {}),
        (["1d4*2+1 cold, always drain"], WOUNDED_ORC, {}),
        (["1d4*4 cold, always drain, leaves 1 maximum"], WOUNDED_ORC, {}),
        (["2x +3 to hit, 1 slashing, on hit 4 fire (1 use)"], {"hp": 9}, {}),
        (["1 cold, always paralyzed", SWORD], {"hp": 14}, {}),
        ([f"2x {SWORD}", "+0 to hit, 1 acid, spell"], {"hp": 7, "defenses": TROLL}, {"rises": True}),
        (["6 bludgeoning, nonlethal"], {"hp": 10, "constitution": 10}, {"rules": "pf1", "rounds": 5}),
        (["9 fire, recharge 5; 2 slashing, otherwise"], {"hp": 19}, {}),
        ([SWORD], {"hp": 9}, {"attacker": {"states": ["poisoned"]}}),
        ([SWORD, SWORD], {"hp": 7, "temp_hp": 3}, {}),
        ([SWORD, "1d3-1 radiant"], {"hp": 7, "defenses": "undead fortitude; relentless 3"}, {}),
        (
            [SWORD, "1d4*3 cold"],
            {"hp": 7, "defenses": "relentless endurance; relentless 2", "states": ["character"]},
            {},
        ),
        ([SWORD, TORCH], {"hp": 3, "max_hp": 7, "temp_hp": 6, "defenses": "regeneration 2 (fire)"}, {}),
        ([TORCH, SWORD], {"hp": 7, "defenses": f"{TROLL}; relentless 3"}, {"rises": True}),
        ([SWORD, TORCH], {"hp": 4, "defenses": TROLL, "states": ["character"]}, {"rises": True}),
        (["1d4 cold + 1d3 fire", TORCH], {"hp": 4, "max_hp": 7, "temp_hp": 2, "defenses": "absorption (fire)"}, {}),
        (["2d4 cold + 1d2-1 fire"], {"hp": 7, "defenses": "absorption (fire)", "states": ["character"]}, {}),
        (["2d4 cold + 1d2-1 fire"], {"hp": 7, "defenses": "absorption (fire); undead fortitude"}, {}),
        (
            [SWORD, TORCH],
            {"hp": 4, "defenses": "regeneration 1 (fire)", "constitution": 5},
            {"rules": "pf1", "rises": True},
        ),
        (["1d4*2 cold", "1d3 fire"], {"hp": 7, "defenses": "fast healing 2"}, {"rules": "3.5", "rises": True}),
        ([SWORD, TORCH], {"hp": 4, "defenses": "regeneration 2 (fire)"}, {"rules": "3.5"}),
        (["1d4-2 piercing", "1d3 cold"], {"hp": 5}, {"rules": "pf1"}),
        (["1d4+47 cold"], {"hp": 150}, {"rules": "3.5"}),
        ([f"2x {SWORD}"], {"hp": 12, "defenses": "retaliate 1d2 fire"}, {"attacker": {"hp": 2, "max_hp": 2}}),
        (
            [f"2x {SWORD}"],
            {"hp": 12, "defenses": "reaction ward {+5 ac} (until your next turn)"},
            {"reactions": ["ward"]},
        ),
        ([SWORD, SWORD], {"hp": 9, "defenses": "uncanny dodge"}, {"reactions": ["uncanny dodge"]}),
        ([SWORD], {"hp": 7, "defenses": "resistance (all) if concentrating", "states": ["concentrating"]}, {}),
        (["always hex {marked 2 necrotic} (concentration), 1 use; " + SWORD, SWORD], {"hp": 14}, {}),
        (["always swarm {ongoing DC 12 wis half 4 radiant} (2 rounds), 1 use"], {"hp": 5}, {}),
        (["+3 to hit, 1 cold, always exhaustion 2", TORCH], {"hp": 20}, {"rules": "5e-2024"}),
    ],
)
def test_a_chosen_fight(turns, target, options):
    assert compare(turns, target, **options).killed_by[options.get("rounds", ROUNDS)] > 0


DURATIONS = ["", "", "(until your next turn)", "(until your next turn ends)", "(until its next turn)", "(2 rounds)"]
FIFTH = ["blinded", "prone", "restrained", "stunned", "paralyzed", "baned", "unconscious", "petrified"]
THIRD = ["blinded", "prone", "shaken", "sickened", "stunned", "helpless", "entangled", "flat-footed"]
DEFENSES = [
    *("", "", "resistance (slashing)", "resistance 2 (weapons)", "undead fortitude", "relentless 3", "evasion"),
    *("immunity (prone)", "magic resistance", "legendary resistance 1", "absorption (cold)", "fast healing 1"),
    *("regeneration 2 (fire)", "regeneration 2 (fire) from 0", "retaliate 1 acid", "vulnerability (fire)"),
]


def some_turn(dice, conditions):
    effect = dice.choice([*conditions, "ongoing 2 fire", "ongoing 1 cold", "curse {-2 ac; vulnerability (cold)}"])
    timed = f"{effect} {dice.choice(DURATIONS)}"
    damage = dice.choice(["1d2+1 slashing", "3 piercing", "2 fire", "1 cold + 2 slashing", "3 bludgeoning, nonlethal"])
    riders = [f"always {timed}", f"DC 12 con or {timed}", f"DC 11 wis or {effect} (save ends)", "always drain"]
    rider = dice.choice([*riders, "vex", "once 2", "boost 1d2 (1 use)", "on hit 2 fire (1 use)", "on miss 1"])
    attack = f"+{dice.choice([-2, 3, 4])} to hit, {damage}, {dice.choice(['melee', 'ranged'])}, {rider}"
    save = f"DC 12 {dice.choice(['dex half', 'str', 'wis'])}, {damage}, spell, on fail {timed}"
    limit = dice.choice(["1 use", "2 uses", "recharge 5"])
    more = dice.choice(["1 fire, if hit", "2 slashing", f"2 cold, {limit}"])
    return dice.choice([attack, attack, save, f"{attack}; {more}", f"{save}, {limit}; {attack}, otherwise"])


def some_fight(rules, seed):
    dice = random.Random(f"{rules} {seed}")
    conditions = FIFTH if rules.startswith("5e") else THIRD
    turns = [some_turn(dice, conditions) for _ in range(dice.choice([1, 2, 2]))]
    target = {"hp": dice.randint(4, 9), "temp_hp": dice.choice([0, 0, 2]), "constitution": 3, "flat_footed_ac": 9}
    target |= {
        "defenses": dice.choice(DEFENSES),
        "states": dice.choice([[], [], ["character"], [conditions[seed % 3]]]),
    }
    if "absorption" in target["defenses"] and (not rules.startswith("5e") or "character" in target["states"]):
        target["defenses"] = ""  # Odds stop at the first fall, while this fight would go on to heal the fallen.
    return turns, target, {"states": dice.choice([[], [], ["frightened"], ["invisible"]])}


def rises(rules, defenses):
    """The traits that can bring a creature back from 0 hit points, as the manual lists them."""
    if rules.startswith("5e"):
        return "from 0" in defenses
    return "fast healing" in defenses or (rules == "pf1" and "regeneration" in defenses)


SEEDS = range(int(os.environ.get("FIGHT_SEEDS", 25)))


@pytest.mark.parametrize("rules", ["5e-2014", "5e-2024", "3.5", "pf1"])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_fight(rules, seed):
    turns, target, attacker = some_fight(rules, seed)
    compare(turns, target, rules, attacker, rises=rises(rules, target["defenses"]), rounds=2 + (len(turns) == 1))


@pytest.mark.parametrize("rules", ["5e-2014", "5e-2024", "3.5", "pf1"])
@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 4])
def test_the_damage_of_each_round(rules, seed):
    """On a target that never drops, and that nothing heals."""
    turns, target, attacker = some_fight(rules, 100 + seed)
    heals = any(word in target["defenses"] for word in ("regeneration", "healing", "absorption"))
    target |= {"hp": 500, "max_hp": 500, "temp_hp": 0, "ac": 12, "defenses": "" if heals else target["defenses"]}
    turns, attacker = [turn.replace(", nonlethal", "") for turn in turns], attacker | {"hp": 500}
    odds = hitmath.odds(turns, target, rules=rules, attacker=attacker, rounds=2)
    fight = EveryFight(
        rules, turns, target, attacker, ["legendary resistance"] if "legend" in target["defenses"] else []
    )
    for number in (1, 2):
        for action in fight.round():
            fight.do(**action)
        taken = sum(chance * (500 - foe.hp + foe.creature.nonlethal) for foe, chance in fight.foes())
        assert sum(odds.by_round[earlier] for earlier in range(1, number + 1)) == pytest.approx(taken)


POOLS = "pool 2 ki (short rest); slots 1/1; on hit 1 fire if wrath"
CLAUSES = [
    f"{SWORD}, costs 1 ki; 1 cold, otherwise",
    f"{SWORD}, on hit 3 radiant (costs slot 2), else 1 radiant (costs slot 1)",
    f"2x {SWORD}, DC 12 con or stunned (until your next turn ends) (costs 1 ki, once)",
    f"{SWORD}, on hit 2 fire (if prone), always prone (2 rounds)",
    f"{SWORD}; heal 1d2",
    f"temp hp 2, 1 use; {SWORD}",
    f"raise hp 2, 1 use; {SWORD}",
    f"self, always fury {{+2 damage; advantage}} (2 rounds), costs 2 ki; {SWORD}",
    f"self, heal 1d2, costs 1 ki; {SWORD}",
    f"self, always aim {{advantage}} (one roll), 1 use; 2x {SWORD}",
    "+3 to hit, 2 radiant, always lit {attacked with advantage} (one roll)",
    f"{SWORD}, always restrained (until you drop)",
    "+3 to hit, 1 acid, always arrow {ongoing at end 2 acid} (until its next turn ends)",
    "+3 to hit, 1 acid, always leech {ongoing 2 acid} (until you fall, one at a time, 2 rounds)",
    f"{SWORD}, always swallowed {{ongoing 1 acid}} (until you drop), room for 1",
    f"{SWORD}, always drain, leaves 1 maximum",
    f"{SWORD}; heal 2, to half",
    "DC 12 wis, on fail dread {on fail 3 psychic} (save ends), 1 use",
    f"{SWORD}, half on miss, vex on miss",
    f"2x {SWORD}, vex on crit",
    f"{SWORD}, leaves 1 hp",
    f"{SWORD}, kills at 0",
    "2 cold; always dead, if 3 hp or fewer",
    "DC 9 con, on fail dead",
    f"{SWORD}; 3 fire, if 4 hp or fewer",
    "+3 to hit, 3 necrotic, always chill {no healing} (until your next turn)",
    f"{SWORD}, always bleed 1",
    f"2x {SWORD}; 3 slashing, if 2 hits",
    f"{SWORD}; 2 radiant, against undead",
    f"{SWORD}, always grappled; 2 cold, if grappled, ends grappled",
    f"self, always oil {{magic attacks}}, 1 use; {SWORD}",
    "always ward {death ward}, 1 use; 4 cold",
    "always skin {ac at least 16}, 1 use; " + SWORD,
    "DC 12 dex half, 3 fire, on death",
    f"self, always wrath (2 rounds), 1 use; {SWORD}",
    f"{SWORD}, costs slot 2; DC 12 dex, 2 cold, likewise; 1 fire, otherwise",
    f"{SWORD}, DC 14 con or poisoned and unconscious (until hurt) (failed by 5)",
    f"DC 12 wis, on fail paralyzed (2 rounds) (failed by 6), 1 use; {SWORD}",
    f"{SWORD}, always paralyzed (stable at 0)",
    f"{SWORD}, always rust {{-2 ac}} (stacks 2)",
    f"self, always slow {{one attack}} (2 rounds), 1 use; 2x {SWORD}",
    f"self, always slow {{one action}} (2 rounds), free action, 1 use; {SWORD}; 2 cold, bonus action",
    f"always numb {{no reactions}} (until its next turn), 1 use; {SWORD}",
    f"always calm {{ward DC 11 wis}} (2 rounds), 1 use; {SWORD}",
    f"always red {{decoy}} and blue {{decoy}}, 1 use; {SWORD}",
    f"always red {{duplicate}} and blue {{duplicate}}, 1 use; {SWORD}",
    f"always acid {{attackers gain pitted {{-1 damage}} (stacks 2)}}, 1 use; {SWORD}",
    f"self, always invisible (until it attacks), 1 use; 2x {SWORD}",
    f"always invisible, 1 use; self, always keen {{sees invisible}} (2 rounds), 1 use; {SWORD}",
    f"always skin {{+5 ac}}, level 4, 1 use; dispels +2, level 3; {SWORD}",
]
ANSWERS = [
    *("", "", "resistance (weapons/magic)", "undead fortitude", "regeneration 2 (fire)", "swarm", "relentless 3"),
    *("regeneration 2 (fire) from 0", "retaliate 1 acid", "legendary resistance 1", "reaction parry {+2 ac}"),
]


def some_clauses(seed):
    dice = random.Random(seed)
    turns = [CLAUSES[seed % len(CLAUSES)], *dice.sample(CLAUSES, dice.choice([0, 0, 1]))]
    target = {"hp": dice.randint(4, 8), "max_hp": 9, "temp_hp": dice.choice([0, 0, 2]), "ac": 12}
    target |= {"defenses": dice.choice(ANSWERS), "states": dice.choice([[], [], [], ["ward {death ward}"]])}
    return turns, target, {"defenses": POOLS} | dice.choice([{}, {"hp": 2, "max_hp": 3}])


@pytest.mark.parametrize("seed", range(max(len(CLAUSES), len(SEEDS))))
def test_a_fight_of_spells_and_features(seed):
    turns, target, attacker = some_clauses(seed)
    compare(turns, target, attacker=attacker, rises="from 0" in target["defenses"], rounds=2 + (len(turns) == 1))


@pytest.mark.parametrize("seed", range(max(len(CLAUSES), len(SEEDS))))
def test_a_sweep_of_spells_and_features_equals_their_odds(seed):
    turns, target, attacker = some_clauses(seed)
    targets = [
        hitmath.Creature(ac=ac, hp=hp, max_hp=9, type=kind, defenses=target["defenses"], saves={"con": hp - 4})
        for ac, hp, kind in ((12, 3, "undead"), (12, 8, "beast"), (15, 4, "beast"), (12, 7, "undead"))
    ]
    for row, one in zip(hitmath.sweep([turns], targets, attacker=attacker, rounds=3), targets, strict=True):
        odds = hitmath.odds(turns, one, attacker=attacker, rounds=3)
        assert (row.mean, row.mean_per_round) == pytest.approx((odds.mean, odds.mean_per_round))
        assert row.killed_by == pytest.approx(odds.killed_by)
        assert set(row["assumed"].splitlines()) >= {note for note in odds.assumed if "ranged" not in note}


def test_a_sweep_heals_no_swarm():
    (row,) = hitmath.sweep(["2 cold; heal 2"], [{"hp": 4, "defenses": "swarm"}], rounds=2)
    assert row.killed_by == {1: 0, 2: 1}


def test_a_raised_maximum_holds_more_than_the_creature_s_own():
    compare(["raise hp 3, 1 use; 2 cold"], {"hp": 5})
