"""What holds for every hit, and a plain second reading of the rules to hold it against."""

import re
from itertools import product

import strategies as s
from hypothesis import given, settings
from hypothesis import strategies as st

import hitmath

fixed_parts = st.lists(st.tuples(st.integers(0, 25), s.types), min_size=1, max_size=4)
sources = s.one_of(["", "magic", "silver", "silver, good", "spell", "hazard"])
many = settings(max_examples=settings.default.max_examples * 5)


def written(parts, source=""):
    return " + ".join(f"{amount} {kind}" for amount, kind in parts) + f", {source}" * bool(source)


@many
@given(s.tiny_attacks, s.defenses, s.rulesets, st.integers(0, 99))
def test_the_steps_add_up_to_the_total(attack, defenses, rules, seed):
    hit = hitmath.hit(attack, {"defenses": defenses, "ac": 10}, rules=rules, seed=seed)
    assert sum(step.change for step in hit.steps) == hit.total == sum(hit.by_type.values())
    assert all(sum(step.change for step in hit.steps if step.type == kind) == n >= 0 for kind, n in hit.by_type.items())
    assert f"{hit.total} damage" in hit.explain()
    assert "\n" not in hit.line()


@many
@given(fixed_parts, st.lists(s.reductions, max_size=5), sources, st.booleans(), st.randoms())
def test_order_does_not_matter(parts, defenses, source, saved, random):
    def by_type():
        return hitmath.hit(written(parts, source), "; ".join(defenses), saved=saved).by_type

    before = by_type()
    random.shuffle(parts)
    random.shuffle(defenses)
    assert by_type() == before


@many
@given(fixed_parts, st.lists(s.reductions, max_size=4), s.resistances, sources)
def test_a_further_resistance_never_raises_the_total(parts, defenses, more, source):
    attack = written(parts, source)
    assert hitmath.hit(attack, "; ".join([*defenses, more])).total <= hitmath.hit(attack, "; ".join(defenses)).total


@given(s.tiny_attacks, s.defenses, st.integers(0, 99))
def test_the_same_rolls_land_the_same_way(attack, defenses, seed):
    target = {"defenses": defenses, "ac": 10}
    first = hitmath.hit(attack, target, seed=seed, outcome="crit", saved=False)
    assert hitmath.hit(attack, target, rolls=first.rolls, outcome="crit", saved=False) == first


def oracle(parts, statements, source, saved):
    """The rules by brute force: try every assignment of resistances to types."""
    tags = set(source.split(", ")) | ({"magic"} if source == "spell" else set())
    weapon = not tags & {"spell", "hazard"}
    defenses = [re.fullmatch(r"([a-z]+) ?(\d*) ?(?:\(([^/]+)/?(.*)\))?", line).groups("") for line in statements]
    amounts = {kind: sum(n for n, other in parts if other == kind) for kind in sorted({kind for _, kind in parts})}

    def holds(defense, kind):
        name, number, covered, slash = defense
        physical = kind in s.PHYSICAL
        named = kind in covered.split() and (weapon or not (physical and name == "resistance" and number))
        groups = {"all": True, "spells": "spell" in tags, "weapons": physical and weapon}
        groups["energy"] = not physical and kind != "poison"
        beaten = any(set(way.split(" and ")) <= tags | {kind} for way in slash.split(" or ") if way)
        return (named or groups.get(covered, False)) and not beaten

    def having(name, kind):
        return [n for n, defense in enumerate(defenses) if defense[0] == name and holds(defense, kind)]

    amounts = {kind: 0 if having("immunity", kind) else n // 2 if saved else n for kind, n in amounts.items()}
    exposed = [kind for kind in amounts if not having("immunity", kind)]
    subtractions = [(d, [k for k in exposed if holds(d, k)]) for d in defenses if d[0] == "subtract"]
    for defense, kinds in sorted(subtractions, key=lambda pair: (len(pair[1]), pair[0])):
        left = int(defense[1])
        for kind in kinds:
            amounts[kind], left = max(0, amounts[kind] - left), max(0, left - amounts[kind])
    totals = []
    for assignment in product(*([None, *having("resistance", kind)] for kind in amounts)):
        pools, total = {n: int(defense[1] or 0) for n, defense in enumerate(defenses)}, 0
        for (kind, amount), n in zip(amounts.items(), assignment, strict=True):
            taken = 0 if n is None else min(amount, pools[n]) if defenses[n][1] else amount - amount // 2
            if n is not None and defenses[n][2] == "weapons":
                pools[n] -= taken
            total += (amount - taken) * (2 if having("vulnerability", kind) else 1)
        totals.append(total)
    return min(totals) * all(min(totals) >= int(d[1]) for d in defenses if d[0] == "threshold")


@many
@given(fixed_parts, st.lists(s.reductions, max_size=6), sources, st.booleans())
def test_against_brute_force(parts, defenses, source, saved):
    total = hitmath.hit(written(parts, source), "; ".join(defenses), saved=saved).total
    assert total == oracle(parts, defenses, source, saved)
