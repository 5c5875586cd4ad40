"""The benchmark's odds in icepool and dyce, each with the quickest method that we found for it.

Both libraries' dice are mappings from outcome to count, with the same operators, so one model serves both.
Every call starts from new dice, so that no cache of theirs is warm.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from math import lcm


class Peer:
    def __init__(self, die):
        self.die = die

    def d(self, sides):
        return self.die(dict.fromkeys(range(1, sides + 1), 1))

    def fixed(self, value):
        return self.die({value: 1})

    def rerolled_d6(self):
        return self.die({1: 1, 2: 1, 3: 4, 4: 4, 5: 4, 6: 4})

    def mix(self, *weighted):
        weighted = [(weight, die, sum(die.values())) for weight, die in weighted if weight]
        common, counts = lcm(*(total for _, _, total in weighted)), Counter()
        for weight, die, total in weighted:
            for outcome, count in die.items():
                counts[outcome] += count * weight * (common // total)
        return self.die(dict(counts))

    def attack(self, ways, hit, crit):
        return self.mix(*zip(ways, (self.fixed(0), hit, crit), strict=True))

    def with_rider(self, count, ways, hit, crit, first_hit, first_crit):
        """Attacks whose first hit deals more."""
        plain, turn = self.attack(ways, hit, crit), self.attack(ways, first_hit, first_crit)
        rest = self.fixed(0)
        for _ in range(count - 1):
            rest += plain
            turn = self.mix((ways[0], turn), (ways[1], first_hit + rest), (ways[2], first_crit + rest))
        return turn

    def one_attack(self):
        d6 = self.d(6)
        two, four = 2 @ d6, 4 @ d6
        return mean(self.attack(d20_ways(7, 16, dice=2), two + 4 + two // 2, four + 4 + four // 2))

    def sneak_attack(self):
        d6, sword = self.d(6), self.rerolled_d6()
        steel, fire = [2 @ sword + 4, 4 @ sword + 4], [d6 // 2, (2 @ d6) // 2]
        plain = [steel[n] // 2 + fire[n] for n in (0, 1)]
        first = [(steel[n] + (5 + 5 * n) @ d6) // 2 + fire[n] for n in (0, 1)]
        return mean(self.with_rider(3, d20_ways(7, 16), *plain, *first))

    def meteors(self, count):
        pool = count @ self.d(6)
        half = pool // 2
        return mean(self.mix((13, half + pool), (7, half // 2 + half)))

    def party_dice(self):
        """For each of the party's four members: attacks, ways to miss, hit and crit, and the damage of the last two."""
        d6, d8, d10, sword, ways = self.d(6), self.d(8), self.d(10), self.rerolled_d6(), d20_ways(9, 18)
        return [
            (3, ways, 2 @ sword + 5, 4 @ sword + 5),
            (2, d20_ways(9, 18, dice=2), d6 + 5, 2 @ d6 + 5, 7 @ d6 + 5, 14 @ d6 + 5),
            (3, ways, d10 + 5, 2 @ d10 + 5),
            (2, ways, d8 + 5 + (2 @ d6) // 2, 2 @ d8 + 5 + (4 @ d6) // 2),
        ]

    def turn(self, count, ways, *damage):
        return self.with_rider(count, ways, *damage) if len(damage) == 4 else count @ self.attack(ways, *damage)

    def party(self, rounds):
        one, two, three, four = (self.turn(*member) for member in self.party_dice())
        each_round, taken, killed = self.capped(one + two + three + four, 256), self.fixed(0), []
        for _ in range(rounds):
            taken = self.capped(taken + each_round, 256)
            killed.append(at_least(taken, 256))
        return killed[2]

    def troll(self, rounds):
        """Only the last member deals fire, and does so whenever it hits."""
        *others, (_, ways, hit, crit) = self.party_dice()
        one, two, three = (self.turn(*member) for member in others)
        cold, landed = one + two + three, self.mix((ways[1], hit), (ways[2], crit))
        misses, hits = ways[0], ways[1] + ways[2]
        burnt = cold + self.mix((2 * misses * hits, landed), (hits * hits, 2 @ landed))
        taken, killed = self.fixed(0), []
        for _ in range(rounds):
            stopped = self.mapped(taken + burnt, lambda total: DEAD if total >= 256 else total)
            healed = self.mapped(taken + cold, lambda total: DEAD if total >= DEAD else max(0, min(total, 256) - 10))
            taken = self.mix((400 - misses**2, stopped), (misses**2, healed))
            killed.append(at_least(taken, DEAD))
        return killed[2]

    def zombie(self, rounds):
        """Hit by hit. A monster's state is its damage taken; a dead one stays at DEAD."""
        members, taken, killed = self.party_dice(), self.fixed(0), []
        for _ in range(rounds):
            for count, ways, *damage in members:
                if len(damage) == 2:
                    for _ in range(count):
                        taken = self.mix((ways[0], taken), (sum(ways[1:]), self.struck(taken, ways, *damage)))
                    continue
                first, hits = self.struck(taken, ways, *damage[2:]), sum(ways[1:])
                both = self.struck(first, ways, *damage[:2])
                taken = self.mix((ways[0] ** 2, taken), (2 * ways[0] * hits, first), (hits**2, both))
            killed.append(at_least(taken, DEAD))
        return killed[2]

    def struck(self, taken, ways, hit, crit):
        counts = Counter()
        for total, count in (taken + hit).items():
            counts[DEAD if total >= 256 else total] += 20 * count
        for amount, chance in hit.items():
            faces = max(0, min(20, 21 - (5 + amount - 7)))
            saves = faces * chance * sum(taken.get(total, 0) for total in range(256 - amount, 256))
            counts[DEAD] -= saves
            counts[255] += saves
        critical = self.mapped(taken + crit, lambda total: DEAD if total >= 256 else total)
        return self.mix((ways[1], self.die(dict(+counts))), (ways[2], critical))

    def full_attack(self):
        """3.5: five swings of a holy, flaming greatsword against AC 34 and DR 15, with confirmed critical hits."""
        d6 = self.d(6)
        extra = 3 @ d6
        hit, crit = (self.mapped((2 * n) @ d6 + 16 * n, lambda total: max(0, total - 15)) + extra for n in (1, 2))
        total = self.fixed(0)
        for bonus in (28, 28, 23, 18, 13):
            hits = sum(d20_ways(bonus, 34)[1:])
            crits = min(hits, 4) * hits
            total += self.attack((400 - 20 * hits, 20 * hits - crits, crits), hit, crit)
        return mean(total)

    def sweep(self, builds, monsters):
        """Mean and the chance of a kill in three rounds. Monsters with the same chances and defenses share the work."""
        cells = []
        for build in builds:
            shared = cache(lambda *key, build=build: self.build_against(build, *key))
            for monster in monsters:
                ways = d20_ways(build.bonus, monster.ac)
                turn, three = shared(ways, *(monster.factor(kind, build.magic) for kind in (build.type, build.extra)))
                cells.append((turn, at_least(three, monster.hp)))
        return cells

    def build_against(self, build, ways, factor, extra_factor):
        die, d6 = self.d(build.sides), self.d(6)
        weapon = [(n * build.dice) @ die + build.modifier for n in (1, 2)]
        extra = [extra_factor((2 * n) @ d6) if build.extra else 0 for n in (1, 2)]
        damage = [factor(weapon[n]) + extra[n] for n in (0, 1)]
        damage += [factor(weapon[n] + (build.once * (n + 1)) @ d6) + extra[n] for n in (0, 1) if build.once]
        turn = self.turn(build.attacks, ways, *damage)
        return mean(turn), 3 @ turn

    def mapped(self, die, change):
        counts = Counter()
        for outcome, count in die.items():
            counts[change(outcome)] += count
        return self.die(dict(counts))

    def capped(self, die, most):
        return self.mapped(die, lambda total: min(total, most))


DEAD = 10_000


def d20_ways(bonus, ac, dice=1):
    """The ways to miss, to hit and to crit."""
    misses = min(19, max(1, ac - bonus - 1)) ** dice
    return misses, 19**dice - misses, 20**dice - 19**dice


def mean(die):
    return float(Fraction(sum(outcome * count for outcome, count in die.items()), sum(die.values())))


def at_least(die, total):
    return sum(count for outcome, count in die.items() if outcome >= total) / sum(die.values())
