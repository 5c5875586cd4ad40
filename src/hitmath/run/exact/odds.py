"""The answer to a question of odds."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from math import ceil, floor, log

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from hitmath import limits
from hitmath.errors import HitmathError, LimitError
from hitmath.model.arguments import whole_number
from hitmath.model.attack import Attack, Turn
from hitmath.model.creature import Creature
from hitmath.rules import dying, outlook
from hitmath.rules.choices import UNBIDDEN
from hitmath.rules.days import ONE_FIGHT, Day
from hitmath.rules.guard import is_modifier
from hitmath.rules.lines import CONDITIONAL
from hitmath.rules.narrowing import narrowed_defense
from hitmath.rules.sheet import sheet_of
from hitmath.rules.turn import Step, Swing, acting
from hitmath.run.branches import TARGET, Pair
from hitmath.run.exact import notes
from hitmath.run.exact.distribution import Dist, Work, convolution_cost
from hitmath.run.exact.matchup import Bout, State
from hitmath.run.exact.party import Foe, Party
from hitmath.run.exact.plain import plain_round
from hitmath.run.exact.rounds import Tally
from hitmath.run.exact.siege import Siege

HORIZON = 100
"""The rounds within which `mean_rounds` and `never` must be settled."""
_CERTAIN = 1e-12
"""With less chance of survival than this, later rounds add nothing to the mean."""
_USUAL_FIGHT = 20
_FIGURES = ("pmf", "killed_by", "by_round", "by_fight")


class Chances(Struct, frozen=True):
    """Of one attack, when it is made: with what its maker has just done to itself, but with no earlier hit."""

    attack: str
    hit: float
    """Critical hits included."""
    crit: float
    saved: float | None
    """That the target makes the attack's first save, before any legendary resistance."""
    rolls: bool
    """Whether it has an attack roll. Without one, it always hits."""


def _chances(bout: Bout, swing: Step, state: State) -> Chances:
    paths, chances, _ = bout.weighed(swing, state)
    landings = [(path.strike.landing, p[0]) for path, p in zip(paths, chances, strict=True) if path.strike]
    hit = sum([chance for landing, chance in landings if landing.outcome != "miss"], 0.0)
    crit = sum([chance for landing, chance in landings if landing.outcome == "crit"], 0.0)
    saves = [chance * landing.saves[0] for landing, chance in landings if landing.saves]
    assert swing.attack
    rolls = swing.attack.to_hit is not None
    return Chances(str(swing.attack), min(1.0, hit), crit, sum(saves) / hit if saves else None, rolls)


class Pmf(dict[int, float]):
    """The chance of each total. One that cannot happen has none."""

    def __missing__(self, total: int) -> float:
        return 0.0


class ExactOdds:
    """The damage taken round by round, and the chance of a kill by the end of each."""

    def __init__(
        self,
        turns: Sequence[tuple[Turn, Creature]],
        foe: Foe,
        rounds: int,
        reactions: Sequence[str],
        work: Work | None = None,
        day: Day = ONE_FIGHT,
    ) -> None:
        self._day = day
        self._rules, self._turns, self._foe, self._reactions = foe.sheet.rules, turns, foe, reactions
        self.target, self.rounds = foe.creature, rounds
        self.target_is_character = foe.sheet.character
        self._work = work or Work()
        self._tallied: Tally | None = None
        self._plain = plain_round(turns, foe) if self.target.hp is None and not reactions else None
        self.mean = (self._plain or self._tally).mean
        self.killed_by: dict[int, float] = {}
        """By round number, the chance that the target is at 0 HP for good by that round's end."""
        self._siege, self._pool = None, 0
        if self.target.hp is not None:
            party = self._party
            if outlook.only_counts_down(foe.sheet, foe.status) and party.only_wounds and not self.target.nonlethal:
                self._pool = self.target.hp + self.target.temp_hp
            else:
                self._siege = Siege(party, foe, rounds)
            self._afford()
            self._kills: list[float] = []
            self.killed_by = {number: self._killed_by(number) for number in range(1, rounds + 1)}
        self.cut_off = self._work.cut_off and self._work.cut_off * self._party.count * rounds
        """At most this much probability is missing: the far tail of exploding dice, or of a huge pool."""

    @property
    def _tally(self) -> Tally:
        """A plain round has one only once more than its damage is read."""
        if self._tallied is None:
            self._tallied = Tally(Party(self._rules, self._turns, self._work, self._reactions), self._foe)
        return self._tallied

    @cached_property
    def _dist(self) -> Dist:
        return self._plain.total() if self._plain else self._tally.first

    @property
    def _party(self) -> Party:
        return self._tally.party

    @property
    def lines(self) -> list[Attack]:
        """The lines of all its turns, in the order of `attacks`."""
        return self._party.attacks

    def _afford(self) -> None:
        """Refuse at once a fight that is plainly too long to work out."""
        if self.rounds > 30 and self.target.hp is not None:
            pool, span = max(1, self.target.hp + self.target.temp_hp), len(self._dist.p)
            lasting = min(self.rounds, max(1, int(pool / self.mean))) if self.mean else self.rounds
            width, steps = min(pool, span * int(lasting**0.5)), self._party.count if self._siege else 1
            self._work.afford(lasting * steps * convolution_cost(width, min(span // steps, pool) + 1) / 2)

    def _killed_by(self, number: int) -> float:
        while len(self._kills) < number:
            if self._siege and self._siege.forgot and len(self._kills) >= self._siege.horizon:
                self._siege, self._kills = Siege(self._party, self._foe, self._next_horizon(number)), []
            elif self._siege:
                self._kills.append(self._siege.next_round())
            elif self._kills and self._kills[-1] == 1:
                self._kills.append(1.0)
            else:
                alive, killed = self._tally.totals(len(self._kills) + 1, self._pool).split(self._pool)
                self._kills.append(min(killed.mass, 1.0) if killed.mass < 0.5 else 1.0 - alive.mass)
        return self._kills[number - 1]

    def _next_horizon(self, number: int) -> int:
        """Each new horizon plays every round again, so it is set where the kill should be all but certain.

        A kill's pace mostly rises, and a far horizon is costly, so it goes only so much further at a time.
        """
        before, now = [1 - chance for chance in (0.0, 0.0, *self._kills)[-2:]]
        if not 0 < now < min(before, 0.5):
            return max(2 * number, _USUAL_FIGHT)
        at_this_pace = number + ceil(log(_CERTAIN / now) / log(now / before))
        return max(number, min(at_this_pace, max(4 * number, _USUAL_FIGHT), HORIZON))

    @cached_property
    def by_round(self) -> dict[int, float]:
        """By round number, the mean damage taken in it, ongoing damage included, by a target that never drops."""
        return dict(enumerate(self._tally.means(self.rounds), 1))

    @cached_property
    def by_fight(self) -> dict[int, float]:
        """By the number of a fight in the day, its mean damage a round."""
        return dict(enumerate(self._tally.by_fight(self._day, self.rounds), 1))

    @property
    def mean_per_round(self) -> float:
        return sum(self.by_fight.values()) / len(self.by_fight)

    @cached_property
    def pmf(self) -> Pmf:
        possible = np.flatnonzero(self._dist.p)
        return Pmf(zip((possible + self._dist.low).tolist(), self._dist.p[possible].tolist(), strict=True))

    @cached_property
    def std(self) -> float:
        """The standard deviation."""
        return float(np.sqrt((self._dist.values - self.mean) ** 2 @ self._dist.p))

    def at_least(self, total: float) -> float:
        return min(1.0, self._dist.split(ceil(total))[1].mass)

    def between(self, low: float, high: float) -> float:
        """The chance of a total from `low` to `high`, both included."""
        return min(1.0, self._dist.split(floor(high) + 1)[0].split(ceil(low))[1].mass)

    def percentile(self, percent: float) -> int:
        """The lowest total that this share of rounds stays at or below."""
        if not 0 <= percent <= 100:
            raise HitmathError("A percentile is from 0 to 100.")
        place = np.searchsorted(np.cumsum(self._dist.p), percent / 100 - 1e-12) if percent < 100 else len(self._dist.p)
        return min(self._dist.low + int(place), self._dist.high)

    def sample(self, n: int, seed: int | None = None) -> NDArray[np.int64]:
        """The totals of so many independent rounds."""
        n = whole_number("The number of samples", n, 0, limits.SAMPLES)
        return np.random.default_rng(None if seed is None else abs(seed)).choice(self._dist.values, n, p=self._dist.p)

    @cached_property
    def attacks(self) -> list[Chances]:
        party = Party(self._rules, self._turns, Work(), self._reactions)
        party.choices -= UNBIDDEN
        start, found = outlook.never_dropping(self._foe.sheet, self._foe.status), []
        for attacker in party.attackers:
            bout = Bout(party.matchup(attacker, self._foe, mortal=False), [self.target])
            state = Pair(attacker.status, start), attacker.body
            lines = list(zip(attacker.attacks, attacker.lines, strict=True))
            alone = [[(step, 1) for step in acting(attacker.who, [one], [line], [(TARGET,)])] for one, line in lines]
            for place, (attack, line) in enumerate(lines):
                sure = replace(line.attack, only_if="", needs=(), flags=line.attack.flags - CONDITIONAL)
                due = replace(line, attack=sure) if place else line
                found.append(_chances(bout, Step(Swing(attacker.who, due, (TARGET,)), attack), state))
                if "self" in attack.flags:
                    after = bout.damage(alone[place], state)
                    state = max(after, key=lambda one: after[one].mass)
        return found

    @property
    def hit_chance(self) -> float:
        """Of the first attack."""
        return self.attacks[0].hit

    @property
    def crit_chance(self) -> float:
        """Of the first attack."""
        return self.attacks[0].crit

    @cached_property
    def prevented(self) -> dict[str, float] | None:
        """For each defense that matters, how much higher the mean would be without it. None if too costly."""
        party, sheet = Party(self._rules, self._turns, Work(limits.WORK // 4), self._reactions), self._foe.sheet
        interests, prevented = None if self._foe.status.effects else party.interests, {}
        for defense in dict.fromkeys(sheet.guard(self._foe.status).defenses):
            idle = interests and not narrowed_defense(self._rules, defense, interests)
            if idle or (defense.granted and is_modifier(defense)):
                continue
            without = sheet_of(self._rules, sheet.defenses, sheet.character, (*sheet.overruled, defense))
            try:
                mean = Tally(party, replace(self._foe, sheet=without)).mean
            except HitmathError:
                return None
            if abs(mean - self.mean) > 1e-9:
                prevented[self._rules.named(str(defense))] = mean - self.mean
        return prevented

    @cached_property
    def _long_run(self) -> list[float]:
        chances = list(self.killed_by.values())
        self._work.left = limits.WORK if self._siege and self._siege.may_forget else limits.WORK // 4
        with suppress(LimitError):
            while 0 < len(chances) < HORIZON and 1 - chances[-1] > _CERTAIN and not self._shown_safe(len(chances)):
                chances.append(self._killed_by(len(chances) + 1))
        self._work.left = limits.WORK
        return chances

    def _shown_safe(self, rounds: int) -> bool:
        return self._siege.never if self._siege else not self._kills[-1] and self._tally.has_run_dry(rounds)

    @property
    def mean_rounds(self) -> float | None:
        """The average round of the kill. None without HP, or if it may well not come within 100 rounds."""
        chances = self._long_run
        return 1 + sum(1 - chance for chance in chances) if chances and chances[-1] > 1 - 1e-9 else None

    @property
    def never(self) -> bool:
        """Whether no run of luck, however long, can kill the target."""
        unbounded = self.cut_off > 1e-100 and self.mean > 0  # Exploding dice can outrun any healing.
        undying = dying.comes_back(self._rules, self._foe.sheet.guard(self._foe.status))
        return bool(self._long_run and self._shown_safe(len(self._long_run)) and (undying or not unbounded))

    @cached_property
    def assumed(self) -> list[str]:
        """Defaults that decided the result."""
        self._tally.by_fight(self._day, self.rounds)  # A later round may take a path that the first does not.
        found = [*self._day.assumed, *self._foe.notes, *self._foe.sheet.guard(self._foe.status).assumed]
        for bout in self._tally.bouts:
            found += [*notes.blow_notes(bout.matchup), *notes.path_notes(notes.spoken_in([bout]))]
        found += notes.party_notes(self._party)
        return list(dict.fromkeys([*found, *(notes.siege_notes(self._siege) if self._siege else ())]))

    @property
    def unread(self) -> list[str]:
        """Text that may bear on damage and was not understood."""
        own = [note for attack in self._party.attacks for note in attack.unread]
        return list(dict.fromkeys(own + self._foe.sheet.guard(self._foe.status).unread))

    @cached_property
    def house_rules(self) -> list[str]:
        """The house rules that change these odds, and any that it is too costly to rule out."""
        work, sheet, applied = Work(limits.WORK // 2), self._foe.sheet, []
        for text, rules in self._rules.house_rules:
            foe = replace(self._foe, sheet=sheet_of(rules, sheet.defenses, sheet.character, sheet.overruled))
            with suppress(LimitError):
                other = ExactOdds(self._turns, foe, self.rounds, self._reactions, work, self._day)
                if all(getattr(other, name) == getattr(self, name) for name in _FIGURES):
                    continue
            applied.append(text)
        return applied

    def __repr__(self) -> str:
        return f"<Odds mean={self.mean:.6g} std={self.std:.6g}>"
